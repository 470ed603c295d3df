"""The endpoints of the page's timeline, projects and graph."""

from typing import Literal

from jadis.errors import NotFoundError
from jadis.journal.remembered import RULE_ACTIONS
from jadis.memory.browsing import BrowsableMemory
from jadis.notes.flat import flattened
from jadis.periods import today
from jadis.recall.activity import ProjectActivity
from jadis.recall.rules import Rule
from jadis.recall.timeline import SessionInfo
from jadis.serve.endpoints import Json
from jadis.serve.markdown import line_to_html

_LATEST, _MOST_LISTED = 8, 100
_SESSIONS_DRAWN = 60


def choices(memory: BrowsableMemory, /) -> Json:
    return {**memory.choices()}


def timeline(
    memory: BrowsableMemory, /, period: str | None = None, project: str | None = None, agent: str | None = None
) -> Json:
    """Return the calendar, and each day of a period: by default, of the last month in which anything happened."""
    calendar, now = memory.calendar(project, agent), str(today())
    latest = max((day for day in (*calendar.sessions, *calendar.notes) if day <= now), default=now)
    found = memory.recall(period or latest[:7], project=project, agent=agent, everything=True)
    first, last = map(str, found.period)
    parts = [part for session in found for part in _days_of(session) if first <= part["day"] <= last]
    shown = {"first": first, "last": last, "today": now, "nearest": found.nearest_day and str(found.nearest_day)}
    return shown | {"calendar": calendar, "sessions": parts, "notes": found.notes, "notices": found.notices}


def recent(memory: BrowsableMemory, /, project: str | None = None) -> list[Json]:
    """Return the latest sessions, each dated by its last day."""
    return [
        last | {"messages": session.messages, "actions": session.actions}
        for session in memory.latest_sessions(project, _LATEST)
        for last in _days_of(session)[-1:]
    ]


def _days_of(session: SessionInfo) -> list[Json]:
    """Describe each day of a session, with the actions of that day."""
    about = {name: getattr(session, name) for name in ("title", "file", "project", "agent", "is_minor")}
    days = []
    for part in session.activity:
        said = session.outcome if part is session.activity[-1] else part.request
        actions = [action for action in session.actions if action.date == str(part.day)]
        day = {"day": str(part.day), "time": part.first, "messages": part.messages}
        days.append(about | day | {"said": line_to_html(said), "actions": actions})
    return days


def projects(memory: BrowsableMemory, /) -> list[ProjectActivity]:
    return memory.projects()


def project(memory: BrowsableMemory, /, name: str) -> Json:
    if not (found := memory.projects(name)):
        raise NotFoundError(f"No project is named {name!r}.")
    actions = [each for each in memory.actions(project=name) if each.action not in RULE_ACTIONS]
    fixes = memory.latest_fixes(name, _MOST_LISTED)
    return found[0].as_dict() | {
        "rules": memory.rules(project=name, everything=True),
        "todo": memory.todo(project=name)[:_MOST_LISTED],
        "commands": memory.commands(project=name)[:_MOST_LISTED],
        "fixes": [fix._replace(explanation=line_to_html(flattened(fix.explanation))) for fix in fixes],
        "actions": actions[:_MOST_LISTED],
        "recent": recent(memory, name),
    }


def set_rule(memory: BrowsableMemory, /, rule: str, verdict: Literal["pin", "drop"]) -> Rule:
    return memory.pin_rule(rule) if verdict == "pin" else memory.drop_rule(rule)


def graph(memory: BrowsableMemory, /, period: str | None = None, project: str | None = None) -> Json:
    """With no period, it draws all of a project, or else the latest sessions, so that it is never empty."""
    if not period and (latest := memory.latest_sessions(project, None if project else _SESSIONS_DRAWN)):
        days = [part.day for session in latest for part in session.activity[0 if project else -1 :]] or [today()]
        period = f"{min(days)} to {max(days)}"
    return {"html": memory.graph(period, project=project, served=True)}
