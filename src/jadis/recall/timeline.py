"""The sessions of a period, by local day."""

import json
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from jadis.index.catalogue import Document
from jadis.index.store import Index
from jadis.index.terms import fold
from jadis.periods import Period
from jadis.recall.actions import ActionInfo, distinct
from jadis.search.filters import Names, doubtful_projects, known_agents, listed

_SLACK = 2 * 86_400  # seconds. The catalogue finds sessions roughly by time, and their days then decide


class Activity(NamedTuple):
    """A session's part of one day."""

    day: date
    first: str
    last: str
    messages: int
    request: str


class SessionInfo(NamedTuple):
    session_id: str
    short_id: str
    agent: str
    project: str | None
    title: str
    started: str
    ended: str
    messages: int
    path: str
    file: str
    actions: list[ActionInfo]
    outcome: str
    stopped: str
    acted: bool
    changed: list[str]
    read: list[str]
    cwd: str
    commands: int
    scripted: bool
    empty: bool
    activity: list[Activity]

    @property
    def is_minor(self) -> bool:
        return (self.scripted or self.empty) and not self.actions

    def as_dict(self) -> dict[str, Any]:
        hidden = ("stopped", "acted", "changed", "read", "cwd", "commands", "empty", "activity")
        fields = self._asdict() | {"actions": [action.as_dict() for action in self.actions]}
        return {name: value for name, value in fields.items() if name not in hidden}


class Timeline(list[SessionInfo]):
    """Sessions in the order in which they started."""

    def __init__(self, period: Period, sessions: Iterable[SessionInfo], folded: Iterable[SessionInfo]) -> None:
        super().__init__(sessions)
        self.period = period
        self.folded = list(folded)
        """The scripted and empty sessions that were left out."""
        self.nearest_day: date | None = None
        """Set if the period has no session."""
        self.notices: list[str] = []


class Sessions:
    """The archived sessions of some projects and agents."""

    def __init__(self, index: Index, project: Names = None, agent: Names = None) -> None:
        self._catalogue = index.catalogue
        self.doubts = doubtful_projects(index, project)
        self._projects = set(map(fold, listed(project)))
        self._agents = set(known_agents(index, agent)) if agent else set()

    def timeline(self, period: Period, *, everything: bool = False) -> Timeline:
        start, end = (_timestamp(day) for day in period)
        active = [
            session
            for session in self.where("ended >= ? AND started <= ?", start - _SLACK, end + _SLACK)
            if any(period.first <= activity.day <= period.last for activity in session.activity)
        ]
        folded = [session for session in active if session.is_minor and not everything]
        timeline = Timeline(period, (session for session in active if everything or not session.is_minor), folded)
        timeline.notices += self.doubts
        if not active:
            days = (activity.day for session in self.where("1") for activity in session.activity)
            timeline.nearest_day = min(
                days, key=lambda day: (max(period.first - day, day - period.last), day), default=None
            )
        return timeline

    def where(self, condition: str, *values: object) -> list[SessionInfo]:
        """Of the copies of one session's note, the fullest stands for it."""
        documents = [
            document
            for document in self._catalogue.documents(f"{condition} AND digest IS NOT NULL ORDER BY started", *values)
            if not self._projects or fold(document.project or "") in self._projects
            if not self._agents or document.agent in self._agents
        ]
        files = self._catalogue.files_by_id(document.file for document in documents)
        fullest: dict[str, SessionInfo] = {}
        for document in documents:
            session = _info(document, files[document.file].path, files[document.file].uri)
            other = fullest.setdefault(session.short_id, session)
            if (session.messages, -len(session.path)) > (other.messages, -len(other.path)):
                fullest[session.short_id] = session
        by_id = {session.session_id: session for session in fullest.values()}
        journalled = "NOT is_minor AND session_id IN (SELECT value FROM json_each(?)) ORDER BY time"
        for row in distinct(self._catalogue.actions(journalled, json.dumps(list(by_id)))):
            by_id[row.session_id or ""].actions.append(ActionInfo.of(row))
        return list(fullest.values())


def _info(document: Document, path: str, uri: str) -> SessionInfo:
    digest = json.loads(document.digest or "{}")
    activity = [Activity(date.fromisoformat(day), **facts) for day, facts in sorted(digest.pop("days").items())]
    return SessionInfo(
        session_id=document.session_id or "",
        short_id=document.short_id or "",
        agent=document.agent or "",
        project=document.project,
        title=document.title,
        path=path,
        file=uri,
        actions=[],
        activity=activity,
        **digest,
    )


def _timestamp(day: date) -> float:
    return (datetime(day.year, day.month, day.day) - datetime(1970, 1, 1)).total_seconds()
