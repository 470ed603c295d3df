"""Open and list notes by the references that searches give. Nothing outside the collections can be named."""

import os
import re
from typing import Any, NamedTuple

from jadis.config import Config
from jadis.errors import JadisError, NotFoundError, UsageError
from jadis.files import explain, read_text
from jadis.index.catalogue import File
from jadis.index.store import Index
from jadis.index.terms import fold
from jadis.notes.scan import matcher
from jadis.search.filters import known_collections

_SCHEME = r"^(?:jadis|qmd)://"


class NoteInfo(NamedTuple):
    docid: str
    file: str
    path: str
    title: str
    collection: str
    kind: str
    date: str | None

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}


class NoteText(NamedTuple):
    docid: str
    file: str
    path: str
    title: str
    line: int
    """The number of the first line of `body`."""
    total_lines: int
    body: str
    context: str | None

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}


class Shelf:
    def __init__(self, config: Config, index: Index) -> None:
        self._config, self._catalogue = config, index.catalogue

    def get(self, reference: str, line: int | None = None, count: int | None = None) -> NoteText:
        """`reference` may end in `:LINE` or `:LINE:COUNT`."""
        if position := re.search(r":(\d{1,9})(?::(\d{1,9}))?$", reference):
            reference = reference[: position.start()]
            line = line or int(position[1])
            count = int(position[2]) if count is None and position[2] else count
        return self._read(self.find(reference), line or 1, count)

    def get_many(self, pattern: str, count: int | None = None) -> list[NoteText]:
        """The notes that match a glob, or a comma-separated list of globs and references."""
        files = self._catalogue.files("1 ORDER BY collection, relative")
        found: list[File] = []
        for item in re.split(r",(?![^{]*\})", pattern):
            if re.search(r"[*?{]", item):
                matches = matcher(re.sub(_SCHEME, "", os.path.expanduser(item.strip())))
                found += (file for file in files if any(map(matches, (_short(file), file.relative, file.path))))
            elif item.strip():
                found.append(self.find(item))
        return [self._read(file, 1, count) for file in {file.path: file for file in found}.values()]

    def notes(self, under: str | None = None) -> list[NoteInfo]:
        """The notes of a collection, or of one of its folders."""
        name, _, folder = re.sub(_SCHEME, "", under or "").partition("/")
        names = known_collections(self._config, name)
        documents = {document.file: document for document in self._catalogue.documents()}
        return [
            NoteInfo("#" + file.docid, file.uri, file.path, found.title, file.collection, found.kind, found.date)
            for file in self._catalogue.files("1 ORDER BY collection, relative")
            if (found := documents.get(file.id)) and (not names or file.collection in names)
            if fold(file.relative).startswith(fold(folder))
        ]

    def find(self, reference: str) -> File:
        """By docid, address or path; else by the end of its path, its title, or its session's id."""
        wanted = re.sub(_SCHEME, "", reference.strip()).removeprefix("[[").removesuffix("]]")
        wanted = wanted.encode(errors="replace").decode()
        exact = "docid = ? OR CAST(collection || '/' || relative AS TEXT) = ?"
        files = self._catalogue.files(exact, wanted.lstrip("#"), wanted) or self._find_loosely(wanted)
        choices = list({file.path: file for file in files}.values())
        if not choices:
            raise NotFoundError(f"No note matches {reference!r}. `jadis search` and `jadis ls` give the notes' names.")
        if len(choices) > 1:
            listing = "".join(f"\n  #{file.docid}  {file.uri}" for file in choices[:8])
            raise UsageError(f"{len(choices)} notes match {reference!r}. Name one:{listing}")
        return choices[0]

    def _find_loosely(self, wanted: str) -> list[File]:
        files = self._catalogue.files()
        path = os.path.abspath(os.path.expanduser(wanted.replace("\0", "")))
        endings = tuple(f"/{fold(wanted)}{suffix}" for suffix in ("", ".md"))
        named = "title = ?1 OR short_id = ?1 OR (length(?1) > 5 AND instr(session_id, ?1) = 1)"
        return (
            [file for file in files if file.path == path]
            or [file for file in files if ("/" + fold(_short(file))).endswith(endings)]
            or list(self._catalogue.files_by_id(d.file for d in self._catalogue.documents(named, wanted)).values())
        )

    def _read(self, file: File, line: int, count: int | None) -> NoteText:
        if count is not None and count < 1:
            raise UsageError(f"The number of lines must be 1 or more, not {count}.")
        try:
            text = read_text(file.path)
        except OSError as error:
            raise JadisError(f"{file.path} cannot be read: {explain(error)}.") from error
        lines = re.findall(r"[^\n]*\n|[^\n]+", text)
        if not 1 <= line <= max(len(lines), 1):
            raise UsageError(f"{file.uri} has {len(lines)} lines, so there is no line {line}.")
        body = "".join(lines[line - 1 :][:count])
        title = next((document.title for document in self._catalogue.documents("file = ?", file.id)), file.relative)
        context = self._config.context_of(file.collection, file.relative)
        return NoteText("#" + file.docid, file.uri, file.path, title, line, len(lines), body, context)


def _short(file: File) -> str:
    return f"{file.collection}/{file.relative}"
