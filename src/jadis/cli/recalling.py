"""`recall`."""

from collections import Counter
from datetime import date

from jadis.cli.parser import Parser
from jadis.cli.terminal import complain, say, say_json, styled
from jadis.errors import UsageError
from jadis.memory import Memory
from jadis.recall.timeline import Activity, SessionInfo, Timeline
from jadis.text import count, shorten

_FORMS = """\
forms:
  jadis recall [PERIOD]     today, yesterday, last week, 3 days ago, 2026-09, hier, lundi dernier...
                            By default, the last 7 days.
  jadis recall session ID   one session's outline"""
_ROOMY = 15  # past this many sessions, each gets one line


def recall(parser: Parser, memory: Memory) -> None:
    parser.epilog = _FORMS
    parser.add_argument("--project", action="append", metavar="NAME")
    parser.add_argument("--agent", action="append", metavar="NAME")
    parser.flag("--all", does="show scripted and empty sessions too")
    parser.json_flag()
    given = parser.parse_with_text("WHAT", "a period, or one of the forms below")
    if given.words[:1] == ["session"]:
        _session(memory, given.words[1:], given.json)
        return
    timeline = memory.recall(given.text, project=given.project, agent=given.agent, everything=given.all)
    for notice in timeline.notices:
        complain(notice)
    if given.json:
        say_json([session.as_dict() for session in timeline])
    else:
        _timeline(timeline)


def _timeline(timeline: Timeline) -> None:
    total = len(timeline) + len(timeline.folded)
    say(styled(f"{timeline.period.describe()}: {count(total, 'session') if total else 'no sessions'}.", "bold"))
    if timeline.nearest_day:
        say(f"The nearest day with sessions is {timeline.nearest_day:%A %Y-%m-%d}.")
    shown, folded = _by_day(timeline, timeline), _by_day(timeline, timeline.folded)
    width = min(max((len(session.project or "-") for session in timeline), default=0), 24)
    for day in sorted(shown | folded):
        say()
        if timeline.period.first != timeline.period.last:
            say(styled(f"{day:%A %Y-%m-%d}", "bold"))
        for activity, session in shown.get(day, ()):
            _session_line(session, activity, width)
            if len(timeline) <= _ROOMY:
                _session_details(session, activity)
        if day in folded:
            kinds = Counter("scripted" if session.scripted else "empty" for _, session in folded[day])
            summary = " and ".join(f"{number} {kind}" for kind, number in sorted(kinds.items(), reverse=True))
            say(styled(f"+ {summary} session{'s' * (kinds.total() > 1)} (--all shows them)", "dim"))
    if timeline:
        say(styled("\n`jadis recall session ID` outlines one.", "dim"))


def _by_day(timeline: Timeline, sessions: list[SessionInfo]) -> dict[date, list[tuple[Activity, SessionInfo]]]:
    days: dict[date, list[tuple[Activity, SessionInfo]]] = {}
    for activity, session in sorted((part, each) for each in sessions for part in each.activity):
        if timeline.period.first <= activity.day <= timeline.period.last:
            days.setdefault(activity.day, []).append((activity, session))
    return days


def _session_line(session: SessionInfo, activity: Activity, width: int) -> None:
    resumed = " (continued)" * (activity is not session.activity[0])
    say(
        activity.first,
        styled(session.short_id, "dim"),
        styled(f"{session.project or '-':<{width}}", "accent"),
        styled(f"{session.agent} {activity.messages:>3} msg", "dim"),
        shorten(session.title, 72) + resumed,
        styled(f"({count(len(session.changed), 'file')} changed)" if session.changed else "", "dim"),
        between="  ",
    )


def _session_details(session: SessionInfo, activity: Activity) -> None:
    if activity is not session.activity[0] and activity.request:
        say("      ", styled("asked", "dim"), activity.request)
    if activity is session.activity[-1] and session.outcome:
        say("      ", styled("→", "dim"), shorten(session.outcome, 140))


def _session(memory: Memory, words: list[str], as_json: bool) -> None:
    if len(words) != 1:
        raise UsageError("Give one session's id, or its start: `jadis recall session 3f9a1c2b`.")
    outline = memory.recall_session(words[0])
    if as_json:
        say_json(outline.as_dict())
        return
    session = outline.session
    say(styled(session.title, "bold"))
    say(session.project, session.agent, count(session.messages, "message"), session.session_id, between=" · ")
    say(styled(session.file, "accent"))
    day = ""
    for step in outline.steps:
        if step.time[:10] != day:
            day = step.time[:10]
            say(styled(f"\n{day}", "bold"))
        text = styled(step.text, "bold") if step.role == "person" else step.text
        say(step.time[11:16], styled(f"{f':{step.line}':<6}{step.role:<9}", "dim"), text)
        failed = f" ({step.failed} failed)" * bool(step.failed)
        more = f" and {len(step.changed) - 4} more" * (len(step.changed) > 4)
        done = [f"ran {count(step.commands, 'command')}{failed}"] * bool(step.commands)
        done += [f"changed {', '.join(step.changed[:4])}{more}"] * bool(step.changed)
        for line in filter(None, ("; ".join(done), *step.actions)):
            say(" " * 21, styled(line, "dim"))
