"""Invented stores of Cursor, VS Code and Cline, and what the tests of all three ask of them."""

import json
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from hashlib import sha256

from hypothesis import strategies as st
from support.helpers import read_note, session_paths

from jadis import clients
from jadis.clients.base import UnknownFormatError
from jadis.config import Config
from jadis.system.places import Places

START = 1_793_178_000_000  # 28 October 2026, at 9:00 UTC
CWD = "/home/ana/code/orchard"
FILING, ISSUE = "gh issue create --title Ladder", "https://github.com/ana/orchard/issues/7"
FILED = f"action issue.created · ana/orchard · {ISSUE} · Ladder"
_JUNK = st.sampled_from([None, True, 7, -1, "", "\0", "\ud800", "../..", "[", [], {}, [None], [[]], [{}], {"text": 1}])


def save(path, *records):
    """Write one JSON document, or a line for each of several."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def iso(seconds):
    return datetime.fromtimestamp(START / 1000 + seconds, UTC).isoformat()


def only_note(home):
    (path,) = session_paths(home)
    return read_note(path)


def story(home):
    """The only note, as a line for each message and event."""
    return [
        f"{turn.role}: {part}" if isinstance(part, str) else " ".join(filter(None, part))
        for turn in only_note(home).turns()
        for part in turn.parts
    ]


def pointers(cli):
    return [line["pointer"] for line in cli("actions", "--since", "2026-01-01", "--json").json]


def _places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places_in(value[key])


def garbled(data, value):
    """A copy of some records, with junk in a few places."""
    copy = json.loads(json.dumps(value))
    for holder, key in data.draw(st.lists(st.sampled_from(list(_places_in(copy))), max_size=12)):
        holder[key] = json.loads(json.dumps(data.draw(_JUNK)))
    return copy


def assert_readable(name):
    """Check that each of a client's logs gives sound sessions, or is reported as unknown."""
    agent, config = clients.load(name), Config(Places())
    logs = list(agent.find_logs(config))
    assert logs
    for log in logs:
        with suppress(UnknownFormatError):
            for session in agent.read(log, config):
                assert len({entry.key for entry in session.entries}) == len(session.entries)


def put_rows(file, table, rows):
    """Set rows in one of the two tables of an editor's database, in place. None deletes a row."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        for each in ("ItemTable", "cursorDiskKV"):
            database.execute(f"CREATE TABLE IF NOT EXISTS {each} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
        for key, value in rows.items():
            if value is None:
                database.execute(f"DELETE FROM {table} WHERE key = ?", [key])
            else:
                upsert = f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
                database.execute(upsert, [key, value if isinstance(value, bytes) else json.dumps(value)])
    return file


def cursor_store(home, session, messages, summarised=(), **about):
    """Write a chat of Cursor's CLI, whose root also has a number and a field of fixed size."""
    blobs = {}

    def field(number, data):
        blobs[(name := sha256(data).digest()).hex()] = data
        return bytes([number << 3 | 2, 32]) + name

    def listed(some):
        return b"".join(field(1, each if isinstance(each, bytes) else json.dumps(each).encode()) for each in some)

    root = b"\x50\x81\x01\x5d\x0a\x20\0\0" + listed(messages) + (field(13, listed(summarised)) if summarised else b"")
    about = {"name": "New Agent", "createdAt": START, "latestRootBlobId": field(1, root)[2:].hex()} | about
    (file := home / ".cursor/chats/0f3a" / session / "store.db").parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB)")
        database.execute("CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT)")
        database.executemany("INSERT INTO blobs VALUES (?, ?)", sorted(blobs.items()))
        database.execute("INSERT INTO meta VALUES ('0', ?)", [json.dumps(about).encode().hex()])
    return file
