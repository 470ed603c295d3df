"""opencode's sessions, from any of the three ways in which it has kept them.

Version 2 has `session_v2` and `session_message`. Version 1 has `session`, `message` and `part`, and before that it kept
the same three as folders of JSON files.
"""

import heapq
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from jadis.clients import database
from jadis.clients.base import Log
from jadis.clients.opencode.messages import Row, from_version_1, unreadable
from jadis.clients.records import Record, parse_milliseconds, parse_record, table_at, text_at

_TABLES = ("session", "message", "part", "session_v2", "session_message", "session_part")
# What changes when a session does. Each is one look-up in an index, so no message is read to list a database.
_LATEST = {
    "session": {"message": "time_created DESC, id DESC", "part": "rowid DESC"},
    "session_v2": {"session_message": "seq DESC", "session_part": "message_id DESC, ordinal DESC"},
}

Counts = Mapping[int, int]
"""A number of a session's first messages, for each version's table."""
_NONE: Counts = {}


class Header(NamedTuple):
    parent: str
    """The session whose subagent this is."""
    folder: str
    title: str
    started: datetime | None


class Store(ABC):
    @abstractmethod
    def header(self, session: str) -> Header | None: ...

    @abstractmethod
    def messages(self, session: str, skipped: Counts = _NONE) -> Iterator[Row]: ...

    def checksum(self, session: str, counts: Counts) -> object:
        """Return a value that changes when a session's first messages do, or None if they can gain no more."""
        return None


class _Database(Store):
    def __init__(self, connection: database.Database) -> None:
        self._query, self.tables = connection.execute, connection.tables
        self._session_tables = [table for table in ("session_v2", "session") if table in self.tables]
        if self.tables and not self._session_tables:
            raise sqlite3.DatabaseError("it has no table of sessions, so its format may have changed")

    def stamps(self, only: str | None = None) -> dict[str, int]:
        """Return the stamp of every session that is no subagent's, or of only one, by its id."""
        stamps: dict[str, int] = {}
        for table in self._session_tables:
            latest = (
                f"(SELECT time_updated FROM {rows} WHERE session_id = s.id ORDER BY {order} LIMIT 1)"
                for rows, order in _LATEST[table].items()
                if rows in self.tables
            )
            query = (
                f"SELECT {', '.join(['id, title, time_updated', *latest])} FROM {table} AS s WHERE parent_id IS NULL"
            )
            for row in self._query(query) if only is None else self._query(f"{query} AND id = ?", [only]):
                stamps[str(row["id"])] = stamps.get(str(row["id"]), 0) + database.row_stamp(row)
        return stamps

    def header(self, session: str) -> Header | None:
        for table in self._session_tables:
            query = f"SELECT parent_id, directory, title, time_created FROM {table} WHERE id = ?"
            for *texts, started in self._query(query, [session]):
                parent, folder, title = (str(text or "") for text in texts)
                return Header(parent, folder, title, parse_milliseconds(started))
        return None

    def root_of(self, session: str) -> str | None:
        """Return the session that the person started, which is this one unless it is a subagent's."""
        seen = set()
        while (header := self.header(session)) and header.parent and session not in seen:
            seen.add(session)
            session = header.parent
        return session if header else None

    def messages(self, session: str, skipped: Counts = _NONE) -> Iterator[Row]:
        """Yield the messages of both versions, each once.

        Upgrading copies a session under the same ids, and either version can then add to its own tables. The original
        is preferred, since the copy lacks the output of old calls.
        """
        old = self._version_1(session, skipped.get(1, 0)) if "session" in self.tables else ()
        new = self._version_2(session, skipped.get(2, 0)) if "session_v2" in self.tables else ()
        return heapq.merge(old, new, key=lambda row: row.time)

    def checksum(self, session: str, counts: Counts) -> object:
        """Version 1 goes on adding statistics to its old prompts, so there only the replies' changes count."""
        columns = {
            1: """CASE WHEN instr(data, '"assistant"') THEN time_updated ELSE time_created END""",
            2: "time_updated",
        }
        summing = "SELECT count(*), sum(time) FROM (SELECT {} AS time {} LIMIT ?)"
        return [
            tuple(self._query(summing.format(columns[version], self._rows_of(version)), [session, count]).fetchone())
            for version, count in counts.items()
        ]

    def _rows_of(self, version: int) -> str:
        """Return the end of a query for a session's messages, in order."""
        if version == 1:
            return "FROM message WHERE session_id = ? ORDER BY time_created, id"
        is_own = "AND NOT EXISTS (SELECT 1 FROM message WHERE message.id = m.id)" if "message" in self.tables else ""
        return f"FROM session_message AS m WHERE session_id = ? {is_own} ORDER BY seq"

    def _version_1(self, session: str, skipped: int) -> Iterator[Row]:
        messages = self._query(f"SELECT id, data {self._rows_of(1)} LIMIT -1 OFFSET ?", [session, skipped])
        parts = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
        return from_version_1(((_parsed(data), self._records(parts, key)) for key, data in messages), skipped)

    def _version_2(self, session: str, skipped: int) -> Iterator[Row]:
        query = f"SELECT id, type, time_created, data {self._rows_of(2)} LIMIT -1 OFFSET ?"
        parts = "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal"
        for number, (key, kind, created, text) in enumerate(self._query(query, [session, skipped]), skipped + 1):
            data = _parsed(text)
            # A reply's content may be in rows of its own.
            if kind == "assistant" and "session_part" in self.tables and (content := self._records(parts, key)):
                data["content"] = content
            row = Row(str(kind), time, data) if (time := parse_milliseconds(created)) else unreadable(data)
            yield row._replace(place=(2, number))

    def _records(self, query: str, key: str) -> list[Record]:
        return [_parsed(data) for (data,) in self._query(query, [key])]


class _Files(Store):
    def __init__(self, project: Path) -> None:
        self._project, self._storage = project, project.parent.parent

    def header(self, session: str) -> Header:
        about = parse_record((self._project / f"{session}.json").read_bytes())
        parent, folder, title = (text_at(about, key) for key in ("parentID", "directory", "title"))
        return Header(parent, folder, title, parse_milliseconds(table_at(about, "time").get("created")))

    def messages(self, session: str, skipped: Counts = _NONE) -> Iterator[Row]:
        messages = islice(self._records("message", session), first := skipped.get(1, 0), None)
        with_parts = ((data, [part for _, part in self._records("part", key)]) for key, data in messages)
        return from_version_1(with_parts, first)

    def _records(self, kind: str, owner: str) -> Iterator[tuple[str, Record]]:
        """Yield the messages of a session, or the parts of a message, with their ids, which sort by time."""
        for file in sorted((self._storage / kind / Path(owner).name).glob("*.json")):
            yield file.stem, parse_record(file.read_bytes()) or {}


@contextmanager
def opened(path: str | Path) -> Iterator[_Database]:
    with database.opened(path, _TABLES) as connection:
        yield _Database(connection)


@contextmanager
def of(log: Log) -> Iterator[tuple[Store, str]]:
    """Open a log's store, and give the id of its session too."""
    if log.session is None:
        yield _Files(Path(log.path).parent), Path(log.path).stem
        return
    with opened(log.path) as found:
        if not log.session:
            found.stamps()  # raises what kept its sessions from being listed
        yield found, log.session


def _parsed(data: Any) -> Record:
    return parse_record(data if isinstance(data, bytes) else str(data).encode()) or {}
