"""How much happened on each day, and in each project."""

from collections import Counter
from datetime import date
from typing import Any, NamedTuple

from jadis.index.catalogue import Catalogue
from jadis.index.rows import SessionRow
from jadis.recall.project import ProjectHistory


class Calendar(NamedTuple):
    """The number of sessions, and of the user's notes, on each day that has any."""

    sessions: dict[str, int]
    notes: dict[str, int]

    def as_dict(self) -> dict[str, Any]:
        return self._asdict()


class ProjectActivity(NamedTuple):
    name: str
    sessions: int
    agents: list[str]
    latest: str
    """The title of its last session."""
    days: dict[str, int]

    def as_dict(self) -> dict[str, Any]:
        return self._asdict()


def calendar(catalogue: Catalogue, history: ProjectHistory, agent: str | None) -> Calendar:
    """Like a timeline, it leaves out scripted and empty sessions, and has notes only if nothing is filtered."""
    rows = [row for row in history.sessions() if agent in (None, row.document.agent)]
    notes = catalogue.notes_between(date.min, date.max, -1) if history.names is None and not agent else []
    return Calendar(_by_day(rows), Counter(str(note.date) for note in notes))


def projects(history: ProjectHistory) -> list[ProjectActivity]:
    """Return the projects, the latest first. Those that have only scripted sessions, or journal lines, come last."""
    rows: dict[str | None, list[SessionRow]] = {}
    for row in history.sessions():
        rows.setdefault(row.document.project, []).append(row)
    for row in history.sessions(routine=True):
        rows.setdefault(row.document.project, [])
    for line in history.journal_lines():
        rows.setdefault(line.project, [])
    return [_project(name, own) for name, own in rows.items() if name]


def _project(name: str, rows: list[SessionRow]) -> ProjectActivity:
    agents = [agent for agent, _ in Counter(row.document.agent or "" for row in rows).most_common()]
    latest = rows[0].document.title if rows else ""
    return ProjectActivity(name, len({row.short_id for row in rows}), agents, latest, _by_day(rows))


def _by_day(rows: list[SessionRow]) -> dict[str, int]:
    """A session's note may have copies, so each day counts short ids."""
    return Counter(day for day, _ in {(day, row.short_id) for row in rows for day in row.digest["days"]})
