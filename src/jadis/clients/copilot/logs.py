"""Where Copilot CLI's logs are, and what it notes beside them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jadis.clients.base import Log, LogHeader, file_log
from jadis.clients.records import parse_time, read_records, table_at, text_at
from jadis.errors import JadisError
from jadis.system.files import read_text

AGENT = "copilot"
_SESSIONS, _EVENTS, _WORKSPACE = "session-state", "events.jsonl", "workspace.yaml"


def find(home: Path) -> Iterator[Log]:
    if (sessions := home / _SESSIONS).is_dir():
        paths = (*sessions.glob(f"*/{_EVENTS}"), *sessions.glob("*.jsonl"))  # Early releases made no folder.
        yield from filter(None, map(log_at, paths))


def log_at(name: str | Path) -> Log | None:
    """Return a log that also changes when its session is renamed."""
    return file_log(AGENT, name, Path(name).with_name(_WORKSPACE)) if os.path.isfile(name) else None


def path_of(home: Path, session: str) -> Path:
    return home / _SESSIONS / session / _EVENTS


def session_id(log: Log) -> str:
    path = Path(log.path)
    return path.parent.name if path.name == _EVENTS else path.stem


def name_of(log: str) -> str:
    """Return the session's name, which is its first prompt until the person or the model gives it a better one."""
    from jadis.notes.properties import read_properties

    with suppress(OSError):
        workspace = read_text(Path(log).with_name(_WORKSPACE))
        return read_properties(f"---\n{workspace.strip()}\n---\n").get("name", "summary") or ""
    return ""


def log_header(log: Log) -> LogHeader | None:
    with suppress(OSError, JadisError):  # reading the whole log then reports it
        first = next(read_records(log.path), {})
        if started := parse_time(first.get("timestamp")):
            return LogHeader(text_at(table_at(first, "data"), "context", "cwd"), started)
    return None


def oldest_first(logs: list[Log]) -> list[Log]:
    """Sort by the opening event, which is the only one that a fork dates anew."""
    return sorted(logs, key=lambda log: (header.started.timestamp() if (header := log_header(log)) else 0, log.path))
