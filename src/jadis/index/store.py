"""Where the index lies, and whether it still matches the notes.

Each build goes to a folder of its own and a pointer file then names it, so that searches go on during a rebuild.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jadis.config import Collection, Config
from jadis.config.masks import searched_mask
from jadis.config.vault import links_out, top_folders
from jadis.index.catalogue import Catalogue
from jadis.notes.copies import without_redundant_copies
from jadis.notes.scan import is_inside, scan
from jadis.system.drives import advice_for_missing, is_there
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.index.fulltext import TextIndex

VERSION = 12
CATALOGUE, POINTER = "catalogue.sqlite", "current"
UNSETTLED = "unsettled"
"""The name of a file that exists only between the first and the last of an update's three commits."""

DAMAGE = (OSError, ValueError, sqlite3.DatabaseError)
"""The errors that SQLite and Tantivy raise for an index that is missing or corrupt."""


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
        """Return known words, with the number of places that hold each. The commonest of prose come first."""
        fields = ((self.passages, "words"), (self.passages, "code_words"), (self.documents, "name_words"))
        counts: dict[str, int] = {}
        for text, field in fields:
            for word, count in text.terms_starting(field, start, limit):
                counts[word] = counts.get(word, 0) + count
        return counts

    def close(self) -> None:
        self.catalogue.close()
        for opened in ("passages", "documents"):
            vars(self).pop(opened, None)

    def matches(self, listings: list[Listing]) -> bool:
        return self.catalogue.state("notes") == fingerprint(listings) and not (self.folder / UNSETTLED).exists()


def home_of(places: Places) -> Path:
    return places.cache / "index"


def current_folder(home: Path) -> Path:
    try:
        name = (home / POINTER).read_text().strip()
    except DAMAGE:
        name = ""
    return home / (name if name.isalnum() and len(name) < 32 else "none")


def new_folder(home: Path) -> Path:
    return home / f"{time.time_ns():x}"


def open_index(home: Path) -> Index | None:
    """Open the current index, unless there is none that this version can use."""
    folder = current_folder(home)
    with suppress(*DAMAGE, TypeError), ExitStack() as unless_usable:
        index = unless_usable.enter_context(closing(Index(folder)))
        if index.catalogue.state("recipe") == recipe():
            unless_usable.pop_all()
            return index
    return None if folder == current_folder(home) else open_index(home)  # a rebuild has just replaced it


def recipe() -> list[object]:
    """List what an index depends on beside the notes. Days are local, so the time zone is part of it."""
    return [VERSION, time.timezone, time.altzone]


def list_notes(config: Config, warn: Callable[[str], None], known: Iterable[Listing] = ()) -> list[Listing]:
    """List every collection. Those that have a `known` listing are not scanned again."""
    unsearched = set(map(str, config.unsearched))
    listings = []
    for collection in config.collections:
        stamps: dict[str, int] | None = None
        if refusal := _refusal_of(collection, config):
            warn(refusal)
            stamps = {}
        elif same := [each.stamps for each in known if each.collection == collection]:
            stamps = same[0]
        elif is_there(config.places, collection.path):
            root = str(collection.path)
            stamps = without_redundant_copies(
                root, scan(root, searched_mask(config, collection), warn, skip=unsearched)
            )
        elif not collection.built_in:
            if collection.of_vault or not config.is_in_missing_vault(collection.path):
                warn(absence_of(collection, config.places))
        elif config.archive_is_reachable():
            stamps = {}
        listings.append(Listing(collection, stamps))
    for link in _unsearched_links(config):
        warn(f"Skipped {link}: it links out of the vault's visible folders. `jadis collection add` it to search it.")
    return listings


def _unsearched_links(config: Config) -> list[Path]:
    if not (config.vault and (links := top_folders(config.vault, links=True))):
        return []
    wanted = (config.archive, *config.unsearched, *(each.path for each in config.collections))
    known = set(map(os.path.realpath, wanted))
    return [
        link for link in links if os.path.realpath(link) not in known and not is_inside(str(link), str(config.vault))
    ]


def left_out(config: Config, listings: list[Listing]) -> str | None:
    """Say why an answer lacks a whole collection, if it does."""
    for collection, stamps in listings:
        if stamps is None:
            return absence_of(collection, config.places)
        if not stamps and (refusal := _refusal_of(collection, config)):
            return refusal
    return None


def _refusal_of(collection: Collection, config: Config) -> str | None:
    if collection.built_in or collection.of_vault or not links_out(config.vault, collection.path):
        return None
    return f"Skipped {collection.path}: it links out of the vault. Remove {collection.name}, and add its folder again."


def absence_of(collection: Collection, places: Places) -> str:
    name, path = collection.name, collection.path
    if collection.built_in:
        return f"The archive is not there: {path.parent}. Mount its drive."
    mount = advice_for_missing(places, path)
    if collection.of_vault:
        return f"The vault is not there: {path}. {mount}, or run `jadis setup` with its new path."
    return (
        f"The folder of the collection {name} is not there: {path}. {mount}, or run `jadis collection remove {name}`."
    )


def fingerprint(listings: list[Listing]) -> int:
    summary = [
        (collection.name, str(collection.path), *collection[2:], stamps and (sum(stamps.values()), len(stamps)))
        for collection, stamps in listings
    ]
    data = os.fsencode("\0".join([ascii(summary), *("\0".join(stamps or ()) for _, stamps in listings)]))
    return zlib.crc32(data) << 32 | zlib.adler32(data)
