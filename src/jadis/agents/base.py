"""What jadis needs from a client."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from jadis.config import Config
from jadis.journal.actions import Call
from jadis.places import Places

if TYPE_CHECKING:
    from jadis.sessions.model import Session


class Log(NamedTuple):
    agent: str
    path: str
    stamp: int = 0
    """Changes whenever there may be more to read."""


class Glance(NamedTuple):
    """What the first lines of a log tell."""

    cwd: str
    started: datetime


Moment = Literal["start", "cleared", "compacted", "resumed", "tool", "pause", "clearing"]
"""`pause` is any time when the log has more to archive: the end of a turn or session, or just before compaction."""


class HookEvent(NamedTuple):
    name: str
    """As the client calls it."""
    moment: Moment
    session_id: str
    cwd: str
    log: str
    scripted: bool = False
    call_id: str = ""
    call: Call | None = None


class Setting(NamedTuple):
    """One thing to put in one of the client's config files."""

    file: Path
    keys: tuple[str, ...]
    value: Any
    part: Literal["hooks", "MCP server", "permissions"]
    in_list: bool = False
    """The value is an item of the list under these keys."""


class Agent(ABC):
    name: str
    title: str

    @abstractmethod
    def folder(self, places: Places) -> Path:
        """Its own folder, which is there if the client is in use."""

    # Logs

    @abstractmethod
    def find_logs(self, config: Config) -> Iterable[Log]: ...

    @abstractmethod
    def oldest_first(self, logs: list[Log], /) -> list[Log]:
        """The logs in an order that puts a session before its forks, as far as that can be told."""

    @abstractmethod
    def glance(self, log: Log) -> Glance | None:
        """None if the log is no session of its own."""

    @abstractmethod
    def read(self, log: Log, config: Config) -> "list[Session]": ...

    # Hooks

    @abstractmethod
    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None: ...

    def hook_reply(self, event: HookEvent, context: str) -> Mapping[str, Any]:
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}

    # Installing

    @abstractmethod
    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        """What wires in a jadis that is started by `command`, with its skill under this name."""

    @abstractmethod
    def skills_folder(self, places: Places) -> Path: ...

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        """Where else than in the skills folder the user may have something called by this name."""
        return []

    def obstacles(self, places: Places) -> list[str]:
        """What keeps installed hooks from running, each with its fix."""
        return []
