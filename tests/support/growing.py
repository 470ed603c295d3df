"""Compare what updates made of a growing log with what one whole read makes of it."""

import shutil
import sqlite3
from contextlib import closing

from jadis.index.store import CATALOGUE, current_folder


def bookmarked(home):
    return b"".join(path.read_bytes() for path in (home / ".cache/jadis/bookmarks").glob("*"))


def everything(home, memory):
    """Return the archive, the catalogue's rows and what searches find."""
    archive = {path.name: path.read_text() for path in (home / ".local/share/jadis").rglob("*.md")}
    with closing(sqlite3.connect(current_folder(home / ".cache/jadis/index") / CATALOGUE)) as db:
        tables = ("passages", "facts", "touches", "sessions", "documents")
        rows = {table: sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in tables}
    found = [[each.title for each in memory.search(f'"number {number}"')] for number in (4, 61, 119, 124, 131)]
    return archive, rows, found


def assert_as_if_read_whole(home, memory):
    grown = everything(home, memory)
    for folder in (".cache/jadis", ".local/share/jadis"):
        shutil.rmtree(home / folder)
    memory.update()
    for own, whole in zip(grown, everything(home, memory), strict=True):
        assert own == whole
