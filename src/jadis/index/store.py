"""Where the index lies, and whether it still matches the notes.

Each build goes to a folder of its own and a pointer file then names it, so that searches go on during a rebuild.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jadis.config import Collection, Config
from jadis.config.vault import linked_folders, links_out
from jadis.drives import how_to_accept, is_there
from jadis.index.catalogue import Catalogue
from jadis.notes.copies import without_idle_copies
from jadis.notes.scan import scan
from jadis.places import Places

if TYPE_CHECKING:
    from jadis.index.fulltext import TextIndex

VERSION = 5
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
        name = (home / POINTER).read_text().strip()
    except DAMAGE:
        name = ""
    return home / (name if name.isalnum() and len(name) < 32 else "none")


def open_index(home: Path) -> Index | None:
    """The current index, unless there is none that this version can use."""
    folder = current_folder(home)
    with suppress(*DAMAGE, TypeError), ExitStack() as unless_usable:
        index = unless_usable.enter_context(closing(Index(folder)))
        if index.catalogue.fact("recipe") == recipe():
            unless_usable.pop_all()
            return index
    return None if folder == current_folder(home) else open_index(home)  # a rebuild has just replaced it


def recipe() -> list[object]:
    """What an index depends on beside the notes. Days are local, so the time zone is part of it."""
    return [VERSION, time.timezone, time.altzone]


def list_notes(config: Config, warn: Callable[[str], None]) -> list[Listing]:
    unsearched = set(map(str, config.unsearched))
    listings = []
    for collection in config.collections:
        stamps: dict[str, int] | None = None
        if not collection.built_in and links_out(config.vault, collection.path):
            warn(f"Skipped {collection.path}: it links out of the vault. Remove the collection, and add it again.")
            stamps = {}
        elif is_there(config.places, collection.path):
            root = str(collection.path)
            stamps = without_idle_copies(root, scan(root, collection.mask, warn, skip=unsearched))
        elif not collection.built_in:
            if collection.of_vault or not config.went_with_vault(collection.path):
                warn(absence_of(collection, config.places))
        elif config.archive_is_reachable():
            stamps = {}
        listings.append(Listing(collection, stamps))
    for link in linked_folders(config.vault) if config.vault else ():
        is_added = any(os.path.realpath(link) == os.path.realpath(each.path) for each in config.collections)
        if links_out(config.vault, link) and not is_added and str(link) not in unsearched:
            warn(f"Skipped {link}: it links out of the vault. `jadis collection add` it to search it.")
    return listings


def absence_of(collection: Collection, places: Places) -> str:
    name, path = collection.name, collection.path
    if collection.built_in:
        return f"The archive is not there: {path.parent}. Mount its drive."
    mount = f"Mount its drive, {how_to_accept(places, path)}" if path.is_dir() else "Mount its drive"
    if collection.of_vault:
        return f"The vault is not there: {path}. {mount}, or run `jadis setup` with its new path."
    return (
        f"The folder of the collection {name} is not there: {path}. {mount}, or run `jadis collection remove {name}`."
    )


def fingerprint(listings: list[Listing]) -> int:
    summary = [
        (collection.name, str(collection.path), *collection[2:], stamps and (sum(stamps.values()), "\0".join(stamps)))
        for collection, stamps in listings
    ]
    data = ascii(summary).encode()
    return zlib.crc32(data) << 32 | zlib.adler32(data)
