"""List the conversations in the editor's database, which may be gigabytes, without reading their messages."""

import json
import os
import re
import sqlite3
import zlib
from contextlib import suppress
from pathlib import Path

from jadis.clients.base import Log, file_log
from jadis.clients.database import Database, opened, unreadable
from jadis.clients.records import list_at, read_json
from jadis.system.files import write_atomically

AGENT = "cursor"
TABLE = "cursorDiskKV"
# The messages are counted in the index of keys alone. A row that is written again gets a higher number.
_CONVERSATIONS = f"""
    SELECT substr(key, 14), CAST(value AS BLOB),
        (SELECT count(*) || '/' || max(rowid) FROM {TABLE} AS bubble
            WHERE bubble.key > 'bubbleId:' || substr(chat.key, 14) || ':'
            AND bubble.key < 'bubbleId:' || substr(chat.key, 14) || ';')
    FROM {TABLE} AS chat WHERE key > 'composerData:' AND key < 'composerData;' AND length(CAST(value AS BLOB))
"""


def conversations(database: Path, cache: Path | None) -> list[tuple[Log, bool]]:
    """Return each conversation's log, and whether it has messages. An unchanged database is not opened again."""
    stamp = file_log(AGENT, database, f"{database}-wal").stamp
    saved = cache / f"cursor-{zlib.crc32(os.fsencode(database)):08x}.json" if cache and cache.is_dir() else None
    with suppress(OSError, ValueError, TypeError):
        if saved and (rows := list_at(read_json(saved), str(stamp))):
            return _logs(database, rows)
    try:
        rows = _rows(database)
    except sqlite3.Error:
        return [(unreadable(AGENT, database), True)]
    if saved:
        with suppress(OSError):
            write_atomically(saved, json.dumps({stamp: rows}), durable=False)
    return _logs(database, rows)


def _rows(database: Path) -> list[tuple[str, int, bool]]:
    with opened(database, [TABLE]) as found:
        return [
            (session, zlib.crc32(f"{bubbles}".encode(), zlib.crc32(value)), bool(bubbles or _has_inline(value)))
            for session, value, bubbles in (found.execute(_CONVERSATIONS) if TABLE in found.tables else ())
        ]


def _has_inline(value: bytes) -> bool:
    return bool(re.search(rb'"conversation":\s*\[\s*\{', value))


def _logs(database: Path, rows: list[tuple[str, int, bool]]) -> list[tuple[Log, bool]]:
    return [(Log(AGENT, str(database), stamp, session), has_messages) for session, stamp, has_messages in rows]


def blob_at(database: Database, query: str, key: str) -> bytes:
    """Return the value that a query gives for a key, or nothing. The key comes from a record, and may be damaged."""
    row = database.execute(query, [key.encode(errors="replace").decode()]).fetchone()
    return (row and row[0]) or b""
