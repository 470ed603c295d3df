"""Where the index lies, and whether it still matches the notes.

Each build goes to a folder of its own and a pointer file then names it, so that searches go on during a rebuild.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jadis.config import Collection, Config
from jadis.index.catalogue import Catalogue
from jadis.notes.scan import scan

if TYPE_CHECKING:
    from jadis.index.fulltext import TextIndex

VERSION = 4
CATALOGUE, POINTER = "catalogue.sqlite", "current"
UNSETTLED = "unsettled"
"""A file that is there from the first of an update's three commits to the last."""

DAMAGE = (OSError, ValueError, sqlite3.DatabaseError)
"""What SQLite and Tantivy raise for an index that is missing or corrupt."""


class Listing(NamedTuple):
    collection: Collection
    stamps: dict[str, int] | None
    """None if the folder is not there. Its drive may not be mounted, so its notes stay in the index."""


class Index:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.catalogue = Catalogue(folder / CATALOGUE, "rw" if os.access(folder, os.W_OK) else "ro")

    @cached_property
    def passages(self) -> "TextIndex":
        return self._text_index("passages")

    @cached_property
    def documents(self) -> "TextIndex":
        return self._text_index("documents")

    def _text_index(self, name: str) -> "TextIndex":
        from jadis.index.fulltext import TextIndex

        return TextIndex(self.folder / name)

    def words_starting(self, start: str, limit: int | None = None) -> dict[str, int]:
        """Known words, with the number of places that hold each. The commonest of prose come first."""
        fields = ((self.passages, "words"), (self.passages, "code_words"), (self.documents, "name_words"))
        counts: dict[str, int] = {}
        for text, field in fields:
            for word, count in text.searcher.terms_with_prefix(field, start, limit=limit):
                counts[word] = counts.get(word, 0) + count
        return counts

    def close(self) -> None:
        self.catalogue.close()
        for opened in ("passages", "documents"):
            vars(self).pop(opened, None)

    def matches(self, listings: list[Listing]) -> bool:
        return self.catalogue.fact("notes") == fingerprint(listings) and not (self.folder / UNSETTLED).exists()


def current_folder(home: Path) -> Path:
    try:
        return home / (home / POINTER).read_text().strip()
    except DAMAGE:
        return home / "none"


def open_index(home: Path) -> Index | None:
    """The current index, unless there is none that this version can use."""
    try:
        index = Index(current_folder(home))
        if index.catalogue.fact("recipe") == recipe():
            return index
        index.close()
    except DAMAGE:
        pass
    return None


def recipe() -> list[object]:
    """What an index depends on beside the notes. Days are local, so the time zone is part of it."""
    return [VERSION, time.timezone, time.altzone]


def list_notes(config: Config, warn: Callable[[str], None]) -> list[Listing]:
    unsearched = set(map(str, config.unsearched))
    listings = []
    for collection in config.collections:
        stamps: dict[str, int] | None = None
        if collection.path.is_dir():
            stamps = scan(str(collection.path), collection.mask, warn, skip=unsearched)
        elif collection.of_vault:
            warn(f"The vault is not there: {collection.path}. Mount its drive, or run `jadis setup` with its new path.")
        elif not collection.built_in:
            warn(
                f"The folder of the collection {collection.name} is not there: {collection.path}. "
                f"Mount its drive, or run `jadis collection remove {collection.name}`."
            )
        elif config.archive_is_reachable():
            stamps = {}
        listings.append(Listing(collection, stamps))
    return listings


def fingerprint(listings: list[Listing]) -> int:
    summary = [
        (collection.name, str(collection.path), *collection[2:], stamps and (sum(stamps.values()), "\0".join(stamps)))
        for collection, stamps in listings
    ]
    data = ascii(summary).encode()
    return zlib.crc32(data) << 32 | zlib.adler32(data)
