"""A client's database is read while the client runs, and only the tables that hold its conversations."""

import sqlite3
from contextlib import closing

import pytest

from jadis.clients.database import opened


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_only_the_named_tables_are_read_and_nothing_is_written(tmp_path, journal):
    path = tmp_path / "odd #1?.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as client:
        client.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE chat (text); CREATE TABLE account (token)")
        client.executescript("INSERT INTO chat VALUES ('said'); BEGIN; INSERT INTO chat VALUES ('half said')")
        with opened(path, ["chat"]) as database:
            assert [row["text"] for row in database.execute("SELECT text FROM chat")] == ["said"]
            for refused in ("SELECT token FROM account", "DELETE FROM chat"):
                with pytest.raises(sqlite3.Error):
                    database.execute(refused)
    with opened(path, ["chat"]) as database:
        assert database.tables == {"chat", "account"}
    assert list(tmp_path.glob("odd*")) == [path]
