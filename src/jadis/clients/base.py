"""What jadis needs from a client: a reader of its logs, and if it allows them, hooks, installing and resuming."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from jadis.clients.records import text_at
from jadis.config import Config
from jadis.errors import JadisError
from jadis.journal.actions import Call
from jadis.system.files import stamp_of
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.sessions.builder import SessionBuilder
    from jadis.sessions.model import Session
    from jadis.sessions.steps import SessionInfo, Step, Steps

SKILL_COMMANDS = (
    "search vsearch query recall actions get multi-get ls remember status rules todo fixes commands".split()
)


class Log(NamedTuple):
    """What a reader reads in one go: a file, or one session's rows in a database."""

    agent: str
    path: str
    stamp: int = 0
    """A number that changes whenever there may be more to read."""
    session: str | None = None
    """The session's key in the database at `path`: None for a plain file, and empty for an unreadable database."""
    first_row: int = 0
    """Where to start among the session's rows, when a hook needs only the latest."""

    @property
    def name(self) -> str:
        """Spell the log as one text, for messages and state files. `Client.log_at` reads it back."""
        if not self.session:
            return self.path
        return f"{self.path}#{self.session}" + (f"#{self.first_row}" if self.first_row else "")


def file_log(agent: str, *files: str | Path, seed: int = 0) -> Log:
    """Return the log that is made of these files. It has the path of the first, and changes when any of them does."""
    for file in files:
        with suppress(OSError):  # gone, or a broken link
            seed += stamp_of(os.stat(file))
    return Log(agent, str(files[0]), seed % 2**63)


class UnknownFormatError(JadisError):
    def __init__(self, message: str = "it has content but no turns, so its format may have changed") -> None:
        super().__init__(message)


def sessions_of(
    agent: str, steps: "Iterable[Step | SessionInfo]", config: Config, builder: "SessionBuilder | None" = None
) -> "list[Session]":
    from jadis.sessions.builder import build_sessions

    if (sessions := build_sessions(agent, steps, config, builder)) is None:
        raise UnknownFormatError
    return sessions


class LogHeader(NamedTuple):
    """The working folder and the start of a log's session."""

    cwd: str
    started: datetime


Moment = Literal["start", "cleared", "compacted", "resumed", "prompt", "request", "tool", "pause", "clearing"]
"""`pause` is any time when the log has more to archive: the end of a turn or session, or just before compaction.

`request` is a prompt, which may get a reminder. `prompt` is the same for clients that can be handed context only with a
prompt: the first also gets the brief, and the first after each compaction what it dropped.
"""


class HookEvent(NamedTuple):
    """One call of `jadis hook`, in words that belong to no client."""

    name: str
    """The event's name, as the client spells it."""
    moment: Moment
    session_id: str
    cwd: str
    log: str
    """The `Log.name` of the session's log."""
    scripted: bool = False
    call_id: str = ""
    call: Call | None = None
    expects_log: bool = True
    """False if the input does not mention a log, as when a script of the user's calls the hook."""
    prompt: str = ""
    failure: str = ""
    """The output of a shell command that failed, if the client can hand context to the agent after it."""

    @classmethod
    def from_payload(cls, payload: Mapping[str, Any], moment: Moment) -> "HookEvent":
        """Read the fields that most clients name as Claude Code does."""
        keys = ("hook_event_name", "session_id", "cwd", "transcript_path", "tool_use_id")
        name, session_id, cwd, log, call_id = (text_at(payload, key) for key in keys)
        event = cls(name, moment, session_id, cwd, log, call_id=call_id, expects_log="transcript_path" in payload)
        return event._replace(prompt=text_at(payload, "prompt"))


class Setting(NamedTuple):
    """One thing to put in one of the client's config files, which is TOML, or JSON with or without comments."""

    file: Path
    keys: tuple[str, ...]
    value: Any
    part: Literal["hooks", "plug-in", "MCP server", "permissions"]
    in_list: bool = False
    """Whether the value is one item of the list under these keys."""


def hook_settings(file: Path, moments: Mapping[str, Moment], tools: str, hook: Mapping[str, Any]) -> list[Setting]:
    """Return a setting for each event, in the layout that most clients share. Tool events fire only for `tools`."""
    return [
        Setting(file, ("hooks", name), {**matcher, "hooks": [dict(hook)]}, "hooks", in_list=True)
        for name, moment in moments.items()
        for matcher in [{"matcher": tools} if moment == "tool" else {}]
    ]


class Client(ABC):
    """A coding agent whose logs jadis can read. It may also inherit from any of the three optional parts below."""

    name: str
    title: str

    @abstractmethod
    def folder(self, places: Places) -> Path:
        """Return the client's own folder, which exists if the client is in use."""

    def find_logs(self, config: Config) -> Iterable[Log]:
        """List the logs in the client's own folder, and in those that the config names."""
        folders = dict.fromkeys([self.folder(config.places), *config.log_folders(self.name)])
        return (log for folder in folders for log in self.logs_in(folder))

    @abstractmethod
    def logs_in(self, folder: Path, /) -> Iterable[Log]:
        """List the logs in a folder that is laid out like the client's own, and may not exist."""

    def steps(self, log: Log) -> "Iterable[Step | SessionInfo]":
        """Read the log with `read_log` from the client's `reader.py`, which a hook then need not import."""
        return cast("Steps", import_module(f"{self.__module__}.reader").read_log(log))

    def read(self, log: Log, config: Config) -> "list[Session]":
        """Build the log's sessions. Raise `UnknownFormatError` if its content gave no turn."""
        return sessions_of(self.name, self.steps(log), config)

    def log_at(self, name: str) -> Log | None:
        """Return the log with this `Log.name`, as a hook or a state file gives it, if it exists."""
        if os.path.isfile(name):
            return file_log(self.name, name)
        if parts := re.fullmatch(r"(.*\.(?:sqlite|db|vscdb))#([^#]*)(?:#(\d+))?", name, re.S):
            stamp = self.session_stamp(parts[1], parts[2])
            return None if stamp is None else Log(self.name, parts[1], stamp, parts[2], int(parts[3] or 0))
        return None

    def session_stamp(self, database: str, session: str) -> int | None:
        """Return a stored session's stamp, or None if it is not there. Only hooks that name a database need this."""
        return None

    def is_copy_of(self, log: Log, session_id: str, /) -> bool:
        """Return whether the log began as an import of this session of another client."""
        return False

    def oldest_first(self, logs: list[Log], /) -> list[Log]:
        """Sort the logs so that a session comes before its forks, which repeat its turns. The default is by name."""
        return sorted(logs, key=lambda log: os.path.basename(log.name))

    def by_start(self, logs: list[Log]) -> list[Log]:
        """Sort the logs by their `log_header`, for a client whose names do not tell their order."""
        return sorted(logs, key=lambda log: found.started.timestamp() if (found := self.log_header(log)) else 0)

    def log_header(self, log: Log) -> LogHeader | None:
        """Return where and when the log's session began, or None if it has none. The default reads the whole log."""
        from jadis.sessions.steps import SessionInfo

        started = None
        for step in self.steps(log):
            if isinstance(step, SessionInfo):
                return LogHeader(step.cwd, started) if started else None
            started = started or step.time
        return None


class WithHooks(Client):
    """A client that calls `jadis hook` during a session."""

    has_projects = True
    """False for a general assistant, whose brief then covers every project."""

    @abstractmethod
    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None: ...

    def hook_reply(self, event: HookEvent, context: str) -> Mapping[str, Any]:
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


class Resumable(Client):
    """A client that `jadis resume` can start."""

    @abstractmethod
    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        """Return the command that reopens a session, or None if the client no longer has it."""

    @abstractmethod
    def start_command(self, prompt: str) -> list[str]:
        """Return the command that opens a new session on this prompt."""


class Installable(Client):
    """A client whose settings `jadis setup` can change."""

    hooks_name = "hooks"
    reads_comments = False
    """Whether its JSON files may be JSON5."""

    @abstractmethod
    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        """Return the settings that connect a jadis started by `command`, whose skill has this name."""

    def is_in_use(self, places: Places) -> bool:
        """Return whether `setup` should connect it without being asked to."""
        return self.folder(places).is_dir()

    def has_plugin(self, places: Places) -> bool:
        """Return whether the marketplace's plugin is enabled, which brings the hooks, the server and the skill."""
        return False

    def files(self, places: Places, command: Sequence[str]) -> dict[Path, str]:
        """Return whole files to install, such as a plug-in's, with their text."""
        return {}

    @abstractmethod
    def skills_folder(self, places: Places) -> Path: ...

    def skill_prefix(self, places: Places) -> str:
        """Return what users type before a skill's name."""
        return "/"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        """Return the paths, outside the skills folder, where the user may already have a skill of this name."""
        return []

    def obstacles(self, places: Places) -> list[str]:
        """Describe whatever keeps installed hooks from running, each with its fix."""
        return []
