"""The index's SQLite half: which files were read, and what was found in them. All its queries are named here."""

import json
import os
import sqlite3
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from jadis.index.rows import (
    ActionRow,
    Document,
    FactRow,
    File,
    Passage,
    PassageSize,
    SessionRow,
    Settled,
    TaskRow,
    with_replacements,
)
from jadis.journal.remembered import REMEMBERED, REPLACES

if TYPE_CHECKING:
    from jadis.sessions.touches import Touch

_AMONG = "IN (SELECT value FROM json_each(?))"


class Catalogue:
    """It keeps SQLite's rollback journal, because a write-ahead log cannot be opened in a read-only home."""

    def __init__(self, path: Path, mode: str = "ro", wait: float = 10) -> None:
        escaped = str(path).replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        self._db = sqlite3.connect(f"file:{escaped}?mode={mode}", uri=True, timeout=wait)

    def close(self) -> None:
        self._db.close()

    def is_sound(self) -> bool:
        return self._db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]

    def state(self, name: Literal["recipe", "notes", "passages", "updated"]) -> Any:
        row = self._db.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else None

    # Files

    def files(self) -> list[File]:
        return self._files("1")

    def files_by_id(self, ids: Iterable[int]) -> dict[int, File]:
        return {file.id: file for file in self._files(f"id {_AMONG}", json.dumps(list(ids)))}

    def files_at(self, collection: str, relative: str) -> list[File]:
        return self._files("collection = ? AND relative = ?", collection, os.fsencode(relative))

    def files_named(self, name: str) -> list[File]:
        """Find files by their docid, or by `collection/relative/path`."""
        return self._files("docid = ? OR CAST(collection || '/' || relative AS TEXT) = ?", name.lstrip("#"), name)

    def files_without_documents(self) -> list[File]:
        return self._files("id NOT IN (SELECT file FROM documents)")

    # Documents

    def notes(self) -> list[tuple[File, Document]]:
        """Return each file that could be read, by address, with its document or the last of them."""
        documents = {document.file: document for document in self._documents("1")}
        files = self._files("1 ORDER BY collection, relative")
        return [(file, documents[file.id]) for file in files if file.id in documents]

    def documents_by_id(self, ids: Iterable[int]) -> dict[int, Document]:
        return {document.id: document for document in self._documents(f"id {_AMONG}", json.dumps(list(ids)))}

    def newest_first(self, documents: Iterable[int]) -> list[int]:
        """Sort documents by date. Those that have none come last, by title."""
        query = f"SELECT id FROM documents WHERE id {_AMONG} ORDER BY date DESC, title, id"
        return [document for (document,) in self._db.execute(query, (json.dumps(list(documents)),))]

    def notes_between(self, first: date, last: date, limit: int) -> list[Document]:
        """Return the user's notes of these days, newest first."""
        where = "date BETWEEN ? AND ? AND NOT is_session AND kind NOT IN ('action', 'chat') ORDER BY date DESC LIMIT ?"
        return self._documents(where, first.isoformat(), last.isoformat(), limit)

    def documents_in(self, file: int) -> list[Document]:
        return self._documents("file = ?", file)

    def documents_named(self, name: str) -> list[Document]:
        """Find documents by their title, a session's short id, or six characters or more of a session's id."""
        short = "id IN (SELECT document FROM sessions WHERE short_id = ?1)"
        return self._documents(f"title = ?1 OR {short} OR (length(?1) > 5 AND instr(session_id, ?1) = 1)", name)

    def values_of(self, column: Literal["kind", "agent", "project"]) -> list[str]:
        query = f"SELECT DISTINCT {column} FROM documents WHERE {column} IS NOT NULL ORDER BY 1"
        return [value for (value,) in self._db.execute(query)]

    # Sessions, in the order in which they started

    def sessions(self) -> list[SessionRow]:
        return self._sessions("1")

    def sessions_between(self, start: float, end: float) -> list[SessionRow]:
        return self._sessions("last_turn >= ? AND first_turn <= ?", start, end)

    def sessions_beside(self, start: float, end: float) -> list[SessionRow]:
        """Return the last session to end before this time, and the first to start after it."""
        before = "SELECT document FROM sessions WHERE last_turn < ?1 ORDER BY last_turn DESC LIMIT 1"
        after = "SELECT document FROM sessions WHERE last_turn > ?2 AND first_turn > ?2 ORDER BY first_turn LIMIT 1"
        return self._sessions(f"id IN (({before}), ({after}))", start, end)

    def sessions_by_id(self, session_ids: Iterable[str | None]) -> list[SessionRow]:
        return self._sessions(f"session_id {_AMONG}", json.dumps(list(session_ids)))

    def sessions_with_several_notes(self, short_ids: Iterable[str]) -> list[SessionRow]:
        """Return every note of those of these sessions that have more than one."""
        several = f"SELECT short_id FROM sessions WHERE short_id {_AMONG} GROUP BY 1 HAVING count(*) > 1"
        return self._sessions(f"short_id IN ({several})", json.dumps(list(short_ids)))

    def sessions_in(self, file: int) -> list[SessionRow]:
        return self._sessions("file = ?", file)

    def sessions_touching(self, file_name: str) -> list[SessionRow]:
        """Find the sessions that read or changed a file of this name, in any folder."""
        return self._sessions("id IN (SELECT document FROM touches WHERE name = ?)", file_name)

    def latest_sessions(self, projects: list[str] | None, *, routine: bool, limit: int) -> list[SessionRow]:
        """Return sessions that are not empty, newest first. A routine one is scripted, and did no action."""
        where = f"{_of_projects(projects)} AND NOT is_empty AND is_routine = ?"
        return self._sessions(where, json.dumps(projects), routine, order=f"last_turn DESC LIMIT {limit}")

    def projects_of(self, repository: str) -> list[str]:
        """Return the project names that a repository's sessions have."""
        query = """SELECT DISTINCT project FROM sessions JOIN documents ON id = document
            WHERE json_extract(digest, '$.repository') = ? AND project IS NOT NULL"""
        return [name for (name,) in self._db.execute(query, (repository,))]

    def session_titles(self, start: str) -> dict[str, str]:
        """Return the title of each session whose id or short id starts so. Its note may not be archived yet."""
        short = "id IN (SELECT document FROM sessions WHERE instr(short_id, ?1) = 1)"
        found = self._documents(f"instr(session_id, ?1) = 1 OR {short} ORDER BY is_session", start)
        return {str(document.session_id): document.title for document in found}

    def settled(self, files: Iterable[int]) -> dict[int, Settled]:
        """Return what is settled of the long sessions among these files."""
        rows = self._db.execute(f"SELECT file, settled FROM settled WHERE file {_AMONG}", (json.dumps(list(files)),))
        return {file: Settled(*json.loads(settled)) for file, settled in rows}

    def count_sessions(self) -> dict[str, int]:
        """Count the sessions of each agent."""
        query = "SELECT agent, count(DISTINCT session_id) FROM documents WHERE is_session GROUP BY 1"
        return dict(self._db.execute(query))

    def touches(self, file_name: str, documents: Iterable[int]) -> "dict[int, list[Touch]]":
        """Return what each of these sessions did to files of this name, in order."""
        from jadis.journal.actions import Action
        from jadis.sessions.touches import Touch, across_parts

        found: dict[int, list[Touch]] = {document: [] for document in documents}
        query = f"SELECT document, touch FROM touches WHERE name IN (?, '') AND document {_AMONG} ORDER BY rowid"
        for document, stored in self._db.execute(query, (file_name, json.dumps(list(found)))):
            touch = Touch(*json.loads(stored))
            found[document].append(touch._replace(actions=[Action(*each) for each in touch.actions]))
        return {document: across_parts(own) for document, own in found.items()}

    # Actions

    def actions_between(self, first: date, last: date, *, minor: bool) -> list[ActionRow]:
        """Return the journal lines of these days, newest first. With `minor`, commits and pushes come too."""
        where = "date BETWEEN ? AND ? AND (? OR NOT is_minor) ORDER BY date DESC, time DESC, is_minor, rowid DESC"
        return self._actions(where, first.isoformat()[:10], last.isoformat()[:10], minor)

    def journal_lines(
        self, column: Literal["document", "action", "pointer", "session_id"], values: Iterable[object]
    ) -> list[ActionRow]:
        """Return the journal lines that have one of these values in this column, oldest first."""
        return self._actions(f"{column} {_AMONG} AND NOT is_minor ORDER BY time, rowid", json.dumps(list(values)))

    @cached_property
    def replacing_lines(self) -> list[ActionRow]:
        """The journal lines that replace an older one, oldest first."""
        query = f"SELECT * FROM actions WHERE action {_AMONG} AND instr(pointer, ?) = 1 ORDER BY time, rowid"
        return [ActionRow(*row) for row in self._db.execute(query, (json.dumps(REMEMBERED), REPLACES))]

    def latest_journal_lines(self, projects: list[str] | None, limit: int) -> list[ActionRow]:
        where = f"{_of_projects(projects)} AND NOT is_minor ORDER BY time DESC, rowid DESC LIMIT ?"
        return self._actions(where, json.dumps(projects), limit)

    # Facts, newest first

    def facts(self, kind: str, projects: list[str] | None = None, limit: int = -1) -> list[FactRow]:
        """Return the facts of a kind, from the projects with these names or, given None, from all."""
        return self._facts(f"facts.kind = ? AND {_of_projects(projects)}", kind, json.dumps(projects), limit=limit)

    def facts_in(self, kind: str, documents: Iterable[int]) -> list[FactRow]:
        return self._facts(f"+facts.kind = ? AND facts.document {_AMONG}", kind, json.dumps(list(documents)), limit=-1)

    def tasks(self, limit: int = -1) -> list[TaskRow]:
        """Return the notes' open checkboxes. Those of undated notes come last."""
        query = """SELECT id, file, key, line, title, date FROM facts JOIN documents ON id = document
            WHERE facts.kind = 'task' ORDER BY date DESC, title, id, line LIMIT ?"""
        return list(map(TaskRow._make, self._db.execute(query, (limit,))))

    # Passages

    def passage(self, document: int, passage: int | None) -> Passage | None:
        """Return one of a document's passages or, given None, its first."""
        where = "id = ?" if passage else "? IS NULL ORDER BY rowid LIMIT 1"
        return next(iter(self._passages(f"document = ? AND {where}", document, passage)), None)

    def passage_at(self, document: int, line: int) -> Passage | None:
        """Return the passage that holds a line of a document."""
        return next(iter(self._passages("document = ? AND line <= ? ORDER BY line DESC LIMIT 1", document, line)), None)

    def first_passages(self, document: int, count: int) -> list[Passage]:
        first = "SELECT rowid FROM passages WHERE document = ? ORDER BY rowid LIMIT ?"
        return self._passages(f"rowid IN ({first}) ORDER BY rowid", document, count)

    def passage_before(self, passage: Passage) -> Passage | None:
        """Return the last passage that has a meaning, among the eight before this one in its document."""
        own = "(SELECT rowid FROM passages WHERE document = ?1 AND id = ?2)"
        where = f"rowid BETWEEN {own} - 8 AND {own} - 1 AND +document = ?1 AND context IS NOT NULL"
        found = self._passages(f"{where} ORDER BY rowid DESC LIMIT 1", passage.document, passage.id)
        return next(iter(found), None)

    def passages_around(self, document: int, ids: Iterable[int]) -> list[Passage]:
        """Return these passages of a document in order, with their neighbours and the rest of their exchanges."""
        own = f"FROM passages WHERE document = ?1 AND id {_AMONG.replace('?', '?2')}"
        near = f"rowid IN (SELECT own.at + step.value FROM (SELECT rowid AS at {own}) own, json_each('[-1,0,1]') step)"
        where = f"document = ?1 AND (+{near} OR exchange IN (SELECT exchange {own})) ORDER BY line, rowid"
        return self._passages(where, document, json.dumps(list(ids)))

    def passages_by(self, roles: Iterable[str]) -> list[int]:
        """Return the ids of all the passages that have one of these roles."""
        query = f"SELECT id FROM passages WHERE role {_AMONG}"
        return [passage for (passage,) in self._db.execute(query, (json.dumps(list(roles)),))]

    def still_holding(self, passages: dict[int, int]) -> set[int]:
        """Given a passage for each of some documents, return the documents that still have it."""
        query = "SELECT document FROM json_each(?) j JOIN passages p ON document = j.key + 0 AND p.id = j.value"
        return {document for (document,) in self._db.execute(query, (json.dumps(passages),))}

    def meaningful_passages(self) -> list[PassageSize]:
        query = "SELECT id, document, date, length(text) FROM passages WHERE context IS NOT NULL"
        return list(map(PassageSize._make, self._db.execute(query)))

    def _files(self, where: str, *values: object) -> list[File]:
        rows = self._db.execute(f"SELECT * FROM files WHERE {where}", values)
        return [File(row[0], row[1], os.fsdecode(row[2]), os.fsdecode(row[3]), *row[4:]) for row in rows]

    def _documents(self, where: str, *values: object) -> list[Document]:
        return list(map(Document._make, self._db.execute(f"SELECT * FROM documents WHERE {where}", values)))

    def _sessions(self, where: str, *values: object, order: str = "first_turn, id") -> list[SessionRow]:
        query = f"""SELECT documents.*, short_id, first_turn, last_turn, digest
            FROM sessions JOIN documents ON id = document WHERE {where} ORDER BY {order}"""
        rows = self._db.execute(query, values)
        return [SessionRow(Document._make(row[:-4]), row[-4], row[-3], row[-2], json.loads(row[-1])) for row in rows]

    def _actions(self, where: str, *values: object) -> list[ActionRow]:
        rows = [ActionRow(*row) for row in self._db.execute(f"SELECT * FROM actions WHERE {where}", values)]
        return with_replacements(rows, self.replacing_lines) if any(row.id for row in rows) else rows

    def _facts(self, where: str, *values: object, limit: int) -> list[FactRow]:
        query = f"""SELECT facts.*, session_id, agent, project, short_id, cwd, repository, first_commit, is_scripted
            FROM facts JOIN documents ON id = facts.document JOIN sessions ON sessions.document = id
            WHERE {where} ORDER BY time DESC, line DESC LIMIT {limit}"""
        return list(map(FactRow._make, self._db.execute(query, values)))

    def _passages(self, where: str, *values: object) -> list[Passage]:
        rows = self._db.execute(f"SELECT * FROM passages WHERE {where}", values)
        return [Passage._make((*row, dict(json.loads(events)) if events else {})) for *row, events in rows]


def _of_projects(projects: list[str] | None) -> str:
    return "? IS NOT NULL" if projects is None else f"project {_AMONG}"
