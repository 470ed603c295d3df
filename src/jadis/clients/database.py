"""Read a client's SQLite database while the client runs.

Such a file often holds credentials too, so it is never copied, and a reader names the tables that it may see.
"""

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from jadis.clients.base import Log, file_log


class Database(sqlite3.Connection):
    """A connection whose rows can be read by column name."""

    tables: set[str]
    """The names of all its tables, which tell one release's layout from another's."""


@contextmanager
def opened(path: str | Path, tables: Collection[str]) -> Iterator[Database]:
    """Open a database as it is at this moment, for reading these tables. A query on any other raises an error."""
    # With no write-ahead log or journal nobody is writing, and even a read-only connection could create such a log.
    is_in_use = any(os.path.exists(os.path.realpath(path) + ending) for ending in ("-wal", "-journal"))
    address = f"{Path(path).absolute().as_uri()}?mode=ro" + ("" if is_in_use else "&immutable=1")
    with closing(sqlite3.connect(address, uri=True, timeout=2, factory=Database)) as database:
        database.row_factory = sqlite3.Row
        database.text_factory = lambda text: text.decode(errors="replace")
        database.execute("BEGIN")  # so that every query sees the same state
        database.tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        hidden = database.tables.difference(tables)
        database.set_authorizer(
            lambda action, table, *_: (
                sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_READ and table in hidden else sqlite3.SQLITE_OK
            )
        )
        yield database


def row_stamp(row: sqlite3.Row) -> int:
    """Return a `Log.stamp` that changes when any of the row's values does."""
    return zlib.crc32(ascii(tuple(row)).encode())


def unreadable(agent: str, path: str | Path) -> Log:
    """Return the log to list for a database that raised an error. Reading it should raise that again, for the user."""
    return file_log(agent, path, f"{path}-wal")._replace(session="")
