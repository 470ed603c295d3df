"""The ledger: a database of what has been archived, and where.

The notes say nearly all of this themselves, and a lost ledger is made again from them. It spares reading them, and
remembers the notes that the user deleted. In `files`, a damaged note has a session (empty until known) and no machine,
and a note that has vanished has the stamp `_VANISHED`.
"""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from jadis.archive.recovery import damage
from jadis.config import DEFAULT_MASK, Config
from jadis.notes.properties import read_properties
from jadis.notes.scan import scan
from jadis.sessions.note import SessionNote
from jadis.system.files import joined, make_private_folder, placeholder_of, read_text, stamp_of, write_atomically
from jadis.system.limits import LARGEST_NOTE
from jadis.system.places import Places

_FILE, _VERSION = "archive.sqlite", 1
_VANISHED = -1
_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
_SCHEMA = f"""
CREATE TABLE archive (folder TEXT);
CREATE TABLE logs (path BLOB PRIMARY KEY, stamp INTEGER) WITHOUT ROWID;
CREATE TABLE files (path BLOB PRIMARY KEY, stamp INTEGER, session TEXT, machine TEXT) WITHOUT ROWID;
CREATE INDEX files_by_session ON files (session);
CREATE TABLE sessions (session TEXT PRIMARY KEY, last_key TEXT) WITHOUT ROWID;
CREATE TABLE turns (key TEXT PRIMARY KEY, session TEXT) WITHOUT ROWID;
PRAGMA user_version = {_VERSION};
"""


def session_name(agent: str, session_id: str) -> str:
    return f"{agent}/{session_id}"


def discard_ledger(places: Places) -> None:
    for name in (_FILE, f"{_FILE}-journal"):
        (places.state / name).unlink(missing_ok=True)


def is_corrupt(error: Exception) -> bool:
    """Return whether an error means a corrupt ledger. A busy database or a full disk is no reason to discard it."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return isinstance(error, sqlite3.DatabaseError) and code in _CORRUPT


def move_ledger(places: Places, old: str, new: str) -> None:
    """Point the ledger from one sessions folder to another. It is safe to do twice."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(places.state / _FILE)) as db, db:
        if db.execute("UPDATE archive SET folder = ? WHERE folder = ?", (new, old)).rowcount:
            db.execute("DELETE FROM files")


class KnownFile(NamedTuple):
    path: Path
    stamp: int
    session: str
    machine: str | None

    @property
    def has_vanished(self) -> bool:
        return self.stamp == _VANISHED and not self.path.exists()


def read_files(config: Config) -> list[KnownFile]:
    """Return the session notes as the last update saw them. It writes nothing, so it needs no lock."""
    rows = []
    address = f"{(config.places.state / _FILE).absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True, timeout=0.2)) as db:
        rows = db.execute("SELECT path, stamp, session, machine FROM files WHERE session IS NOT NULL").fetchall()
    return [KnownFile(Path(os.fsdecode(name)), *rest) for name, *rest in rows]


def damage_report(config: Config) -> list[str]:
    """Describe each damaged note and its fix, as the files are now."""
    report = []
    for path, stamp, session, machine in read_files(config):
        with suppress(OSError):
            if (machine is None or stamp != stamp_of(path.stat())) and damage.is_damaged(path, text := read_text(path)):
                report.append(damage.describe(path, text, session, machine or config.machine()))
    return sorted(report)


def _is_offloaded(note: Path) -> bool:
    return not note.exists() and placeholder_of(note).exists()


class Ledger:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._path = config.places.state / _FILE
        self._checked_stamp = self._path.with_suffix(".checked")
        self._db = self._open(self._path)

    def close(self) -> None:
        self._db.close()
        with suppress(OSError):
            write_atomically(self._checked_stamp, str(stamp_of(self._path.stat())), durable=False)

    def commit(self) -> None:
        self._db.commit()

    def _open(self, path: Path) -> sqlite3.Connection:
        make_private_folder(path.parent)
        folder = self._config.sessions_folder
        db = sqlite3.connect(path)
        try:
            known = db.execute("SELECT folder, user_version FROM archive, pragma_user_version").fetchone()
            if known == (str(folder), _VERSION) and folder.is_dir() and self._is_intact(db):
                return db
        except sqlite3.DatabaseError as error:
            if not is_corrupt(error):
                db.close()
                raise
        db.close()
        discard_ledger(self._config.places)
        db = sqlite3.connect(path)
        db.executescript(f"BEGIN; {_SCHEMA}")
        db.execute("INSERT INTO archive VALUES (?)", (str(folder),))
        return db

    def _is_intact(self, db: sqlite3.Connection) -> bool:
        """Check the whole database unless it is exactly as we left it, since damage may raise no error."""
        with suppress(OSError, ValueError):
            if int(self._checked_stamp.read_bytes()) == stamp_of(self._path.stat()):
                return True
        return db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]

    def log_stamps(self) -> dict[str, int]:
        return {os.fsdecode(path): stamp for path, stamp in self._db.execute("SELECT path, stamp FROM logs")}

    def has_log(self, path: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM logs WHERE path = ?", (os.fsencode(path),)).fetchone())

    def set_log(self, path: str, stamp: int) -> None:
        self._db.execute("REPLACE INTO logs VALUES (?, ?)", (os.fsencode(path), stamp))

    def drop_logs(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM logs WHERE path = ?", ((os.fsencode(path),) for path in paths))

    def notes_of(self, session: str, machine: str | None = None) -> list[Path]:
        """Return a session's notes, or those of one machine. The shortest name, an original's, comes first."""
        query = "SELECT path FROM files WHERE session = ?1 AND machine = coalesce(?2, machine)"
        paths = (Path(os.fsdecode(name)) for (name,) in self._db.execute(query, (session, machine)))
        return sorted(filter(Path.is_file, paths), key=lambda path: (len(path.name), path))

    def is_offloaded(self, session: str) -> bool:
        """Return whether iCloud has taken one of the session's notes off the disk."""
        rows = self._db.execute("SELECT path FROM files WHERE session = ?", (session,))
        return any(_is_offloaded(Path(os.fsdecode(name))) for (name,) in rows)

    def vanished(self) -> dict[Path, str]:
        """Return the session of each note that is gone without having been moved, by where it was."""
        rows = self._db.execute("SELECT path, session FROM files WHERE stamp = ? ORDER BY path", (_VANISHED,))
        return {Path(os.fsdecode(name)): session for name, session in rows}

    def dismiss(self, session: str) -> None:
        """Take a session's vanished notes as deleted on purpose."""
        self._db.execute("DELETE FROM files WHERE session = ? AND stamp = ?", (session, _VANISHED))

    def drop(self, session: str) -> None:
        """Drop what is known of a session, so that its log gives again whatever its remaining notes lack."""
        remaining = self.notes_of(session)
        self._db.execute("DELETE FROM files WHERE session = ?", (session,))
        self._read_logs_again(session)
        for path in remaining:
            with suppress(OSError):
                self._read_note(str(path), stamp_of(path.stat()))

    def notes(self, *, only_several: bool = False) -> dict[Path, tuple[str, str]]:
        """Return the session and the machine of every note, copies included, by where it was last seen.

        With `only_several`, the sessions that have a single note are left out.
        """
        several = "AND session IN (SELECT session FROM files GROUP BY 1 HAVING count(*) > 1)" * only_several
        query = f"SELECT path, session, machine FROM files WHERE machine IS NOT NULL {several} ORDER BY path"
        rows = self._db.execute(query)
        return {Path(os.fsdecode(path)): (session, machine) for path, session, machine in rows}

    def damaged(self) -> dict[Path, str]:
        """Return the damaged notes, each with its session if that is known."""
        rows = self._db.execute("SELECT path, session FROM files WHERE session IS NOT NULL AND machine IS NULL")
        return {path: session for name, session in rows if (path := Path(os.fsdecode(name))).is_file()}

    def damaged_notes_of(self, session: str, keys: Collection[str]) -> list[Path]:
        """Return a session's damaged notes. One that names no session counts if its file name or its turns fit."""
        query = "SELECT path, stamp, session FROM files WHERE session IN (?, '') AND machine IS NULL"
        found = []
        for name, stamp, owner in self._db.execute(query, (session,)).fetchall():
            with suppress(OSError):
                text = read_text(path := Path(os.fsdecode(name)))
                if damage.is_damaged(path, text) and (owner or damage.is_note_of(session, keys, path, text)):
                    self._set_file(str(path), stamp, session, None)
                    self.claim(session, damage.turn_keys(text))
                    found.append(path)
        return found

    def sessions(self) -> set[str]:
        """Return every session that was ever archived, though its note may be gone."""
        return {session for (session,) in self._db.execute("SELECT session FROM sessions")}

    def turns_of(self, session: str) -> set[str]:
        return {key for (key,) in self._db.execute("SELECT key FROM turns WHERE session = ?", (session,))}

    def last_key(self, session: str) -> str | None:
        row = self._db.execute("SELECT last_key FROM sessions WHERE session = ?", (session,)).fetchone()
        return row[0] if row else None

    def owners(self, keys: list[str]) -> dict[str, str]:
        """Return the session in whose note each of these turns was first archived."""
        query = "SELECT key, session FROM turns WHERE key IN (SELECT value FROM json_each(?))"
        return dict(self._db.execute(query, (json.dumps(keys),)))

    def record(self, path: Path, session: str, machine: str, last_key: str, keys: Iterable[str]) -> None:
        self._set_file(str(path), stamp_of(path.stat()), session, machine)
        self._db.execute("REPLACE INTO sessions VALUES (?, ?)", (session, last_key))
        self.claim(session, keys)

    def claim(self, session: str, keys: Iterable[str]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO turns VALUES (?, ?)", ((key, session) for key in keys))

    def look_at_notes(self, *, everywhere: bool = False) -> None:
        """Learn of notes that arrived, moved, changed or went. People also move them out to their own folders."""
        known = {os.fsdecode(path): stamp for path, stamp in self._db.execute("SELECT path, stamp FROM files")}
        folders, seen = {self._config.sessions_folder}, set()
        if everywhere := everywhere or not known:
            folders |= {self._config.archive, *(collection.path for collection in self._config.collections)}
        for folder in folders:
            for relative, stamp in scan(str(folder), DEFAULT_MASK, warn=lambda _: None).items():
                if (path := joined(folder, relative)) not in seen and known.get(path) != stamp:
                    with suppress(OSError):  # indexing names the files that cannot be read
                        self._read_note(path, stamp)
                seen.add(path)
        missing = []
        for name, stamp in self._db.execute("SELECT path, stamp FROM files WHERE session IS NOT NULL").fetchall():
            if (path := os.fsdecode(name)) not in seen:
                with suppress(OSError):
                    if os.path.exists(path) and (now := stamp_of(os.stat(path))) != stamp:
                        self._read_note(path, now)
                    elif stamp != _VANISHED and not os.path.exists(path) and not _is_offloaded(Path(path)):
                        missing.append(name)
        if missing and not everywhere:
            self.look_at_notes(everywhere=True)
        else:
            for name in missing:
                self._note_missing(name)

    def _note_missing(self, name: bytes) -> None:
        """Mark a note as vanished, unless it was only moved, or was a copy."""
        row = self._db.execute("SELECT session, machine FROM files WHERE path = ?", (name,)).fetchone()
        if row and row[0] and not self.notes_of(*row):
            self._db.execute("UPDATE files SET stamp = ? WHERE path = ?", (_VANISHED, name))
        else:
            self._db.execute("DELETE FROM files WHERE path = ?", (name,))

    def _read_note(self, path: str, stamp: int) -> None:
        text = read_text(path, LARGEST_NOTE)
        if "session_id" in text[:20_000] and damage.is_whole(text, properties := read_properties(text)):
            note = SessionNote(text, properties)
            session, machine = session_name(note["agent"], note["session_id"]), note["machine"]
            if self._session_at(path) != session:  # a note that vanished has turned up elsewhere
                query = "DELETE FROM files WHERE session = ? AND machine = ? AND stamp = ?"
                self._db.execute(query, (session, machine, _VANISHED))
            elif machine == self._config.machine() and note.last_key != self.last_key(session):
                self._db.execute("DELETE FROM logs")  # a sync may have put an older version in its place
            self.record(Path(path), session, machine, note.last_key, (span.key for span in note.spans()))
            return
        if not text and (emptied := self._session_at(path)):  # a power cut can leave a new file empty
            self._read_logs_again(emptied)
        self._set_file(path, stamp, self._session_if_damaged(Path(path), text), None)

    def _session_if_damaged(self, path: Path, text: str) -> str | None:
        known = self._session_at(path)
        in_place = known is not None or path.is_relative_to(self._config.sessions_folder)
        if not damage.is_damaged(path, text, in_a_notes_place=in_place):
            return None
        note, keys = damage.read_despite_damage(text), damage.turn_keys(text)
        named = note["agent"] and note["session_id"] and session_name(note["agent"], note["session_id"])
        if session := named or known or next(iter(self.owners(keys[:1]).values()), ""):
            self.claim(session, keys)
        return session

    def _session_at(self, path: str | Path) -> str | None:
        row = self._db.execute("SELECT session FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()
        return row[0] if row else None

    def _read_logs_again(self, session: str) -> None:
        self._db.execute("UPDATE sessions SET last_key = '' WHERE session = ?", (session,))
        self._db.execute("DELETE FROM turns WHERE session = ?", (session,))
        self._db.execute("DELETE FROM logs")

    def _set_file(self, path: str, stamp: int, session: str | None, machine: str | None) -> None:
        self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", (os.fsencode(path), stamp, session, machine))
