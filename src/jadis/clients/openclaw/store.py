"""The session tables of an agent's database."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jadis.clients import database
from jadis.clients.records import parse_record, text_at

_ARCHIVE_TABLES = ("session_transcript_archives", "session_transcript_cold_archives")
_TABLES = ("session_windows", "session_nodes", "transcript_events", *_ARCHIVE_TABLES)
_SESSIONS = """
    SELECT session_id, transcript_updated_at,
        (SELECT max(seq) FROM transcript_events AS e WHERE e.session_id = w.session_id) AS last,
        (SELECT label FROM session_nodes AS n WHERE n.session_key = w.session_key AND current_session_id = w.session_id)
            AS label
    FROM session_windows AS w WHERE last IS NOT NULL
"""


class Store:
    def __init__(self, connection: database.Database) -> None:
        self._query, self._tables = connection.execute, connection.tables

    @property
    def has_transcripts(self) -> bool:
        """Return whether sessions are stored here. Earlier releases kept only credentials and caches."""
        return any("transcript" in table for table in self._tables)

    def sessions(self, only: str | None = None) -> dict[str, tuple[int, str]]:
        """Return the stamp and the label of every session, or of only one, by its id."""
        rows = self._query(_SESSIONS) if only is None else self._query(f"{_SESSIONS} AND session_id = ?", [only])
        return {row["session_id"]: (database.row_stamp(row), str(row["label"] or "")) for row in rows}

    def key(self, session: str) -> str | None:
        rows = self._query("SELECT session_key FROM session_nodes WHERE current_session_id = ?", [session])
        return next((str(key) for (key,) in rows), None)

    def header(self, session: str) -> bytes:
        return next((event for _, event in self.events(session, 0)), b"")

    def events(self, session: str, first: int) -> Iterator[tuple[int, bytes]]:
        """Yield a session's events from the row `first` on, each with its row's number."""
        # Not every release has the column for compressed events, hence the star.
        rows = "SELECT * FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq"
        return ((row["seq"], _body(row)) for row in self._query(rows, [session, first]))

    def checksum(self, session: str, end: int) -> int:
        """Return a number that changes if the rows before `end` are rewritten. Only the first and the last are read."""
        counting = "SELECT count(*) FROM transcript_events WHERE session_id = ? AND seq < ?"
        last = next((event for _, event in self.events(session, end - 1)), b"")
        return zlib.crc32(self.header(session) + last, self._query(counting, [session, end]).fetchone()[0])

    def last_reset(self, session: str) -> tuple[int, bytes]:
        """Return the row number and the event of the last reset, which is too short ever to be compressed."""
        rows = "SELECT * FROM transcript_events WHERE session_id = ? AND instr(event_json, ?) ORDER BY seq DESC"
        found = ((row["seq"], _body(row)) for row in self._query(rows, [session, '"reset"']))
        return next((each for each in found if text_at(parse_record(each[1]), "type") == "reset"), (0, b""))

    def archive_names(self) -> Iterator[str]:
        """Yield the names of deleted and cold sessions, each of which is kept as one blob."""
        for table in self._tables.intersection(_ARCHIVE_TABLES):
            yield from (name for (name,) in self._query(f"SELECT archive_name FROM {table} WHERE length(archive_blob)"))

    def archive(self, name: str) -> bytes:
        for table in self._tables.intersection(_ARCHIVE_TABLES):
            for (blob,) in self._query(f"SELECT archive_blob FROM {table} WHERE archive_name = ?", [name]):
                return bytes(blob or b"")
        return b""


@contextmanager
def opened(path: str | Path) -> Iterator[Store]:
    with database.opened(path, _TABLES) as connection:
        yield Store(connection)


def _body(row: sqlite3.Row) -> bytes:
    if row["event_json"] is not None:
        return str(row["event_json"]).encode()
    import zstandard

    try:
        return zstandard.ZstdDecompressor().decompressobj().decompress(row["event_zstd"])
    except (zstandard.ZstdError, TypeError):  # one damaged row must not cost the session
        return b""
