"""Where Gemini CLI's logs are, and which folder each was written in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jadis.clients.base import Log, LogHeader, file_log
from jadis.clients.records import Record, parse_time, read_json, read_records, table_at, text_at
from jadis.system.files import read_text

AGENT = "gemini"
_SUFFIXES = (".json", ".jsonl")


def find(home: Path) -> Iterator[Log]:
    """List a log for each session, which may have several files."""
    return (file_log(AGENT, *files) for chats in home.glob("tmp/*/chats") for files in _by_session(chats).values())


def _by_session(chats: Path) -> dict[str, list[str]]:
    sessions: dict[str, list[str]] = {}
    with suppress(OSError):
        for name in sorted(os.listdir(chats)):
            if name.startswith("session-") and name.endswith(_SUFFIXES):
                sessions.setdefault(_short_id(name), []).append(os.path.join(chats, name))
    return sessions


def _short_id(name: str) -> str:
    return name.rpartition(".")[0][-8:]


def session_files(log: Path) -> list[Path]:
    """Return all of a session's files. Compressing or resuming may start a new one, whose name ends the same way."""
    return list(map(Path, _by_session(log.parent).get(_short_id(log.name), ()))) or [log]


def subagent_logs(log: Path, session_id: str) -> dict[str, Path]:
    """Return the logs of a session's subagents, by their ids."""
    files = log.with_name(session_id).glob("*") if re.fullmatch(r"[\w-]{1,100}", session_id, re.ASCII) else ()
    return {file.stem: file for file in sorted(files) if file.suffix in _SUFFIXES}


def records(file: Path) -> Iterator[Record]:
    """Yield a file's records, header first. In the older format that is the only record, and holds the messages."""
    if file.suffix == ".jsonl":
        yield from read_records(str(file))
    elif document := _read_table(file):
        yield document


def _read_table(file: Path) -> Record:
    return document if isinstance(document := read_json(file), dict) else {}


def log_header(log: Log) -> LogHeader | None:
    header = next(records(file := Path(log.path)), {})
    started = parse_time(header.get("startTime"))
    return LogHeader(folder_of(file, header), started) if started and header.get("kind") != "subagent" else None


def folder_of(log: Path, header: Record) -> str:
    """Return a session's working folder. Older releases keep only its hash, so likely folders are tried."""
    with suppress(OSError):
        if folder := read_text(log.parent.parent / ".project_root").strip():
            return folder
    from hashlib import sha256

    wanted = text_at(header, "projectHash")
    with suppress(OSError, IndexError):
        for folder in _likely_folders(log):
            if sha256(folder.encode(errors="replace")).hexdigest() == wanted:
                return folder
    return ""


def _likely_folders(log: Path) -> Iterator[str]:
    """Yield the folders that the client knows, then those above any path that the session mentions."""
    home = log.parents[3]
    yield from table_at(_read_table(home / "projects.json"), "projects")
    yield from _read_table(home / "trustedFolders.json")
    for file in session_files(log):
        with file.open("rb") as opened:
            start = opened.read(20_000_000).decode(errors="replace")
        paths = re.findall(r'(?<![\w./])(?:/|[A-Za-z]:\\\\)(?:[^"\\\n]|\\\\){1,300}', start)
        for path in dict.fromkeys(path.replace("\\\\", "\\") for path in paths):
            yield from (path[: end.start()] for end in re.finditer(r"(?<=.)(?:[/\\ ]|$)", path))
