"""A period's sessions, and one session's outline."""

from collections import Counter
from datetime import date
from typing import TYPE_CHECKING

from jadis.recall.timeline import Activity, SessionInfo, Timeline
from jadis.text import count, shorten
from jadis.views.page import Page, styled

if TYPE_CHECKING:
    from jadis.recall.outline import Outline

_ROOMY = 15  # past this many sessions, each gets one line


def show_timeline(page: Page, timeline: Timeline) -> None:
    total = len(timeline) + len(timeline.folded)
    page.say(styled(f"{timeline.period.describe()}: {count(total, 'session') if total else 'no sessions'}.", "bold"))
    if timeline.nearest_day:
        page.say(f"The nearest day with sessions is {timeline.nearest_day:%A %Y-%m-%d}.")
    shown, folded = _by_day(timeline, timeline), _by_day(timeline, timeline.folded)
    width = min(max((len(session.project or "-") for session in timeline), default=0), 24)
    for day in sorted(shown | folded):
        page.say()
        if timeline.period.first != timeline.period.last:
            page.say(styled(f"{day:%A %Y-%m-%d}", "bold"))
        for activity, session in shown.get(day, ()):
            _session_line(page, session, activity, width)
            if len(timeline) <= _ROOMY:
                _session_details(page, session, activity)
            for action in session.actions:
                if action.date == str(day):
                    page.say("      ", action.action, styled(action.pointer, "accent"), shorten(action.title or "", 70))
        if day in folded:
            kinds = Counter("scripted" if session.scripted else "empty" for _, session in folded[day])
            summary = " and ".join(f"{number} {kind}" for kind, number in sorted(kinds.items(), reverse=True))
            page.say(styled(f"+ {summary} session{'s' * (kinds.total() > 1)} (--all shows them)", "dim"))
    if timeline:
        page.say(styled("\n`jadis recall session ID` outlines one.", "dim"))


def _by_day(timeline: Timeline, sessions: list[SessionInfo]) -> dict[date, list[tuple[Activity, SessionInfo]]]:
    days: dict[date, list[tuple[Activity, SessionInfo]]] = {}
    for activity, session in sorted((part, each) for each in sessions for part in each.activity):
        if timeline.period.first <= activity.day <= timeline.period.last:
            days.setdefault(activity.day, []).append((activity, session))
    return days


def _session_line(page: Page, session: SessionInfo, activity: Activity, width: int) -> None:
    resumed = " (continued)" * (activity is not session.activity[0])
    page.say(
        activity.first,
        styled(session.short_id, "dim"),
        styled(f"{session.project or '-':<{width}}", "accent"),
        styled(f"{session.agent} {activity.messages:>3} msg", "dim"),
        shorten(session.title, 72) + resumed,
        styled(f"({count(len(session.changed), 'file')} changed)" if session.changed else "", "dim"),
        between="  ",
    )


def _session_details(page: Page, session: SessionInfo, activity: Activity) -> None:
    if activity is not session.activity[0] and activity.request:
        page.say("      ", styled("asked", "dim"), activity.request)
    if activity is session.activity[-1] and session.outcome:
        page.say("      ", styled("→", "dim"), shorten(session.outcome, 140))


def show_outline(page: Page, outline: "Outline") -> None:
    session = outline.session
    page.say(styled(session.title, "bold"))
    page.say(session.project, session.agent, count(session.messages, "message"), session.session_id, between=" · ")
    page.say(styled(session.file, "accent"))
    day = ""
    for step in outline.steps:
        if step.time[:10] != day:
            day = step.time[:10]
            page.say(styled(f"\n{day}", "bold"))
        text = styled(step.text, "bold") if step.role == "person" else step.text
        page.say(step.time[11:16], styled(f"{f':{step.line}':<6}{step.role:<9}", "dim"), text)
        failed = f" ({step.failed} failed)" * bool(step.failed)
        more = f" and {len(step.changed) - 4} more" * (len(step.changed) > 4)
        done = [f"ran {count(step.commands, 'command')}{failed}"] * bool(step.commands)
        done += [f"changed {', '.join(step.changed[:4])}{more}"] * bool(step.changed)
        for line in filter(None, ("; ".join(done), *step.actions)):
            page.say(" " * 21, styled(line, "dim"))
