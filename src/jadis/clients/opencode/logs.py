"""List the sessions of a database as logs. A subagent has a session too, which is read with its parent's."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from jadis.clients.base import HookEvent, Log, LogHeader
from jadis.clients.database import unreadable
from jadis.clients.opencode import markup, store
from jadis.clients.records import text_at

_AGENT = "opencode"


def find(database: Path) -> list[Log]:
    try:
        with store.opened(database) as found:
            return [Log(_AGENT, str(database), stamp, session) for session, stamp in found.stamps().items()]
    except sqlite3.Error:  # reading this one tells the user what is wrong
        return [unreadable(_AGENT, database)]


def session_stamp(database: str, session: str) -> int | None:
    with suppress(sqlite3.Error), store.opened(database) as found:
        return found.stamps(session).get(session)
    return None


def is_of_version_2(database: Path) -> bool:
    with suppress(sqlite3.Error), store.opened(database) as found:
        return "session_v2" in found.tables
    return False


def log_header(log: Log) -> LogHeader | None:
    with suppress(sqlite3.Error, OSError), store.of(log) as (found, session):
        if (header := found.header(session)) and header.started and not header.parent:
            return LogHeader(header.folder, header.started)
    return None


def placed(event: HookEvent, databases: Iterable[Path]) -> HookEvent | None:
    """Complete an event with what only the database knows. Of a subagent, only the calls count, as its parent's."""
    for database in databases:
        with suppress(sqlite3.Error), store.opened(database) as found:
            if not (session := found.root_of(event.session_id)):
                continue
            if session != event.session_id and event.moment != "tool":
                return None
            first = next((text_at(each.data, "text") for each in found.messages(session) if each.kind == "user"), None)
            return event._replace(
                moment="resumed" if event.moment == "start" and first is not None else event.moment,
                session_id=session,
                log=Log(_AGENT, str(database), session=session).name,
                scripted=markup.is_from_run(event.prompt if first is None else first),
                prompt=markup.unquoted(event.prompt),
            )
    return event._replace(expects_log=True)  # opencode keeps this session in memory alone
