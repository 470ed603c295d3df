"""Where OpenClaw's logs are.

A log is a JSON Lines file, or a session or an archived transcript in an agent's database. Hooks read a session from its
last reset on, since one session id can hold months of conversations.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jadis.clients.base import Log
from jadis.clients.database import unreadable
from jadis.clients.openclaw import store
from jadis.clients.records import Record, parse_record, text_at
from jadis.system.files import stamp_of

AGENT = "openclaw"
_DATABASE = "openclaw-agent.sqlite"
# Trajectories, checkpoints and backups lie beside the transcripts, and only repeat them.
_TRANSCRIPT = re.compile(r"(?!.*\.(?:trajectory|checkpoint|acp-stream)\.).+\.jsonl(?:\.zst|\.(?:reset|deleted)\..+)?")


def find(home: Path) -> Iterator[Log]:
    for agent in home.glob("agents/*/"):
        files = {file.name: file for place in ("sessions", "sessions/cold") for file in agent.glob(f"{place}/*.jsonl*")}
        for name, file in files.items():
            if _TRANSCRIPT.fullmatch(name) and not name.endswith((".tmp", ".lock")):
                with suppress(OSError):  # gone, or a broken link
                    yield Log(AGENT, str(file), stamp_of(file.stat()))
        if (database := agent / "agent" / _DATABASE).is_file():
            yield from _stored_logs(database, set(files))


def _stored_logs(database: Path, files: set[str]) -> list[Log]:
    try:
        with store.opened(database) as found:
            stamps = {name: stamp for name, (stamp, _) in found.sessions().items()} if found.has_transcripts else {}
            stamps |= {name: 0 for name in found.archive_names() if name not in files}
    except sqlite3.Error:  # reading this one tells the user what is wrong
        return [unreadable(AGENT, database)]
    return [Log(AGENT, str(database), stamp, name) for name, stamp in stamps.items()]


def session_stamp(database: str, session: str) -> int | None:
    with suppress(sqlite3.Error, KeyError), store.opened(database) as found:
        return found.sessions(session)[session][0]
    return None


def current(agent: Path, session: str, *, whole: bool) -> tuple[str, str]:
    """Return the id of a session's current conversation, and the name of its log, or of the `whole` session's."""
    database, file = agent / "agent" / _DATABASE, agent / "sessions" / f"{session}.jsonl"
    with suppress(sqlite3.Error), store.opened(database) as found:
        if found.has_transcripts:
            first, reset = found.last_reset(session)
            log = Log(AGENT, str(database), session=session, first_row=0 if whole else first)
            return conversation_id(session, parse_record(reset)), log.name
    return session, str(file)  # in the days of files, a reset took a new id


def live_key(home: Path, conversation: str) -> str | None:
    """Return the key that reopens a conversation, unless a reset has ended it."""
    session = conversation.rpartition(".")[2]
    for agent in home.glob("agents/*/"):
        with suppress(sqlite3.Error), store.opened(agent / "agent" / _DATABASE) as found:
            if (key := found.key(session)) and current(agent, session, whole=True)[0] == conversation:
                return key
    return None


def conversation_id(session: str, reset: Record | None) -> str:
    """Join a reset's id and its session's. The reset is first, so that the start of an id tells them apart."""
    return f"{text_at(reset, 'id') or text_at(reset, 'timestamp')}.{session}" if reset else session


def label(log: Log) -> str:
    if log.session is None:
        return ""
    with store.opened(log.path) as found:
        return next((label for _, label in found.sessions(log.session).values()), "")
