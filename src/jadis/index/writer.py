"""Write what was extracted from a file to both halves of the index."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import tantivy

from jadis.index import fulltext
from jadis.index.analysis import Extract, make_id, to_json
from jadis.index.catalogue import Catalogue
from jadis.index.rows import File
from jadis.index.store import CATALOGUE, UNSETTLED

_SCHEMA = """
CREATE TABLE state (name TEXT PRIMARY KEY, value);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, collection TEXT, root BLOB, relative BLOB, docid TEXT, stamp INTEGER, hints TEXT
);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, file INTEGER, title TEXT, kind TEXT, date TEXT,
    session_id TEXT, agent TEXT, project TEXT, is_session INTEGER
);
CREATE TABLE sessions (
    document INTEGER PRIMARY KEY, short_id TEXT, first_turn REAL, last_turn REAL,
    is_empty INTEGER, is_routine INTEGER, is_scripted INTEGER, cwd TEXT, repository TEXT, first_commit TEXT, digest TEXT
);
CREATE TABLE settled (file INTEGER PRIMARY KEY, parts INTEGER, last_rows TEXT, settled TEXT);
CREATE TABLE facts (document INTEGER, kind TEXT, key TEXT, time REAL, line INTEGER, details TEXT);
CREATE TABLE touches (document INTEGER, name TEXT, touch TEXT);
CREATE TABLE passages (
    id INTEGER, document INTEGER, line INTEGER, heading TEXT, date TEXT, context TEXT, text TEXT,
    role TEXT, time TEXT, exchange INTEGER, starts_in_code INTEGER, events TEXT
);
CREATE TABLE actions (
    document INTEGER, key TEXT, date TEXT, time REAL, action TEXT, repo TEXT, pointer TEXT, title TEXT,
    session_id TEXT, agent TEXT, project TEXT, is_minor INTEGER
);
CREATE INDEX actions_by_document ON actions (document);
CREATE INDEX sessions_by_repository ON sessions (json_extract(digest, '$.repository'));
CREATE INDEX actions_by_project ON actions (project, time);
CREATE INDEX documents_by_date ON documents (date);
CREATE INDEX documents_by_file ON documents (file);
CREATE INDEX documents_by_project ON documents (project);
CREATE INDEX documents_by_session ON documents (session_id);
CREATE INDEX facts_by_document ON facts (document, kind);
CREATE INDEX facts_by_kind ON facts (kind, time);
CREATE INDEX sessions_by_end ON sessions (last_turn, first_turn);
CREATE INDEX sessions_by_short_id ON sessions (short_id);
CREATE INDEX touches_by_document ON touches (document, name);
CREATE INDEX passages_by_document ON passages (document, id);
"""
_TABLES_OF_PARTS = ("passages", "actions", "touches", "facts")
_IN_FILE = "document IN (SELECT id FROM documents WHERE file = ?)"


class IndexWriter(Catalogue):
    def __init__(self, folder: Path, *, is_unpublished: bool) -> None:
        is_new = is_unpublished and not (folder / CATALOGUE).exists()
        super().__init__(folder / CATALOGUE, "rwc" if is_new else "rw")
        self._folder = folder
        self._text_writers: list[tantivy.IndexWriter] = []
        if is_unpublished:  # nobody reads it before it is whole
            self._db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA page_size = 16384")
        else:  # spilling would lock readers out until the commit
            self._db.execute("PRAGMA cache_spill = OFF")
        if is_new:
            fulltext.create(folder)
            self._db.executescript(_SCHEMA)
        self._passage_count: int = self.state("passages") or 0

    def put(self, file: File, found: Extract | None) -> None:
        """Put an extract in the place of what the index holds of its file. None removes the file."""
        if not self._text_writers:
            self._text_writers = [fulltext.open_writer(self._folder / name) for name in ("passages", "documents")]
        passages, documents = self._text_writers
        kept_parts, last_rows = self._settled_rows(file.id) if found and found.keeps_settled else (0, {})
        parts = [*found.newly_settled, found] if found else []
        query = f"SELECT id FROM passages WHERE {_IN_FILE} AND rowid > ?"
        old = {key for (key,) in self._db.execute(query, (file.id, last_rows.get("passages", 0)))}
        new = {passage.id: fields for part in parts for passage, fields in part.passages}
        for gone in old - new.keys():
            passages.delete_documents_by_term("id", gone)
        for fields in (fields for key, fields in new.items() if key not in old):
            passages.add_json(fields)
        # A journal line is all in its one passage, so the lines that a journal already had stay as they are.
        lines = found.passages if found and not found.session and found.actions else []
        same = {passage.document for passage, _ in lines if passage.id in old}
        for document in (each for each in self.documents_in(file.id) if each.id not in same):
            term = ("id", make_id(document.id, kept_parts)) if kept_parts else ("document", document.id)
            documents.delete_documents_by_term(*term)
        for fields in (fields for part in parts for own, fields in part.documents if own.id not in same):
            documents.add_json(fields)
        self._remove(file.id, last_rows)
        if found:
            self._add(file, found)
        self._passage_count += len(new) - len(old)

    def close(self) -> None:
        self._text_writers = []  # Tantivy releases its locks as they are dropped.
        super().close()

    def commit(self, **state: object) -> None:
        if self._text_writers:
            (self._folder / UNSETTLED).touch()
        for writer in self._text_writers:
            writer.commit()
            writer.wait_merging_threads()
        for name, value in (state | {"passages": self._passage_count}).items():
            self._db.execute("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))
        self._db.commit()
        (self._folder / UNSETTLED).unlink(missing_ok=True)

    def _settled_rows(self, file: int) -> tuple[int, dict[str, int]]:
        """Return how many parts of a session are settled, and the row of each table up to which they go."""
        parts, rows = self._db.execute("SELECT parts, last_rows FROM settled WHERE file = ?", (file,)).fetchone()
        return parts, json.loads(rows)

    def _remove(self, file: int, last_rows: dict[str, int]) -> None:
        if self._db.execute("DELETE FROM files WHERE id = ?", (file,)).rowcount:
            for table in (*_TABLES_OF_PARTS, "sessions"):
                self._db.execute(f"DELETE FROM {table} WHERE {_IN_FILE} AND rowid > ?", (file, last_rows.get(table, 0)))
            for table in ("documents", "settled"):
                self._db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def _add(self, file: File, found: Extract) -> None:
        self._insert("files", [(*file[:2], os.fsencode(file.root), os.fsencode(file.relative), *file[4:])])
        self._insert("documents", [document for document, _ in found.documents])
        for part in found.newly_settled:
            self._add_part(part)
        if found.settled:  # A new row comes after all others, so those of the last part can be told by their place.
            last = {table: self._last_row(table) for table in _TABLES_OF_PARTS}
            self._insert("settled", [(file.id, found.settled.parts, to_json(last), to_json(found.settled))])
        self._add_part(found)
        if session := found.session:
            own, digest = session.document.id, session.digest
            is_routine = digest["scripted"] and not digest["acted"]
            origin = digest["scripted"], digest["cwd"], digest["repository"], digest["first_commit"]
            self._insert("sessions", [(own, *session[1:4], digest["empty"], is_routine, *origin, to_json(digest))])

    def _add_part(self, found: Extract) -> None:
        self._insert("actions", [row[:-1] for row in found.actions])
        self._insert("facts", [(document, *fact[:-1], to_json(fact.details)) for document, fact in found.facts])
        passages = [(*row[:-1], to_json([*row.events.items()]) if row.events else None) for row, _ in found.passages]
        self._insert("passages", passages)
        for document, _ in found.documents[:1]:
            self._insert("touches", [(document.id, _name(touch.file), to_json(touch)) for touch in found.touches])

    def _last_row(self, table: str) -> int:
        return self._db.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] or 0

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _name(path: str) -> str:
    return normalize("NFC", path.replace("\\", "/").rpartition("/")[2])
