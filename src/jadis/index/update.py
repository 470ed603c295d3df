"""Bring the index up to date with the notes."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from jadis.config import Collection
from jadis.index import store
from jadis.index.analysis import Extract
from jadis.index.catalogue import Catalogue
from jadis.index.rows import File, Settled
from jadis.index.store import Index, Listing
from jadis.index.writer import IndexWriter
from jadis.notes.attachments import is_pdf
from jadis.notes.note import Hints, kinds_in_names
from jadis.notes.obsidian import daily_note_format
from jadis.system.drives import naming_a_full_disk
from jadis.system.files import explain, make_private_folder, write_atomically
from jadis.system.jobs import Reporter
from jadis.system.workers import in_parallel

# What can be indexed in about a second.
_QUICK_FILES, _QUICK_BYTES, _QUICK_PDFS = 300, 2_000_000, 4
# Tantivy's scores go on counting deleted entries, and no merge can be forced. Past this share we build afresh.
_MOST_DEAD = 0.25
# A rebuild takes as long as the passages are many, so a few long sessions count as more documents than they are.
_PASSAGES_IN_A_DOCUMENT = 25


class Indexed(NamedTuple):
    added: int = 0
    changed: int = 0
    removed: int = 0
    total: int = 0


class Plan:
    """The difference between the notes and an index of them."""

    def __init__(self, home: Path, listings: list[Listing], *, rebuild: bool = False, in_a_hurry: bool = False) -> None:
        self.home, self.listings = home, listings
        self.folder: Path | None = None
        self._begun: Path | None = None
        self._known: dict[int, File] = {}
        self._dead = self._size = 0
        if not rebuild and (index := store.open_index(home)):
            with closing(index), suppress(*store.DAMAGE):
                self._compare_with(index)
        self._wanted = {file.id: file for listing in listings for file in self._files_of(listing)}
        self.removed, self.stale = self._difference(self._known)
        added = sum(file.id not in self._known for file in self.stale)
        self.outcome = Indexed(added, len(self.stale) - added, len(self.removed), len(self._wanted))

        has_many_dead = self._dead + self.outcome.changed + self.outcome.removed > _MOST_DEAD * self._size
        is_large = added > max(len(self._known), _QUICK_FILES)  # too much for one transaction to hold in memory
        may_rebuild = not in_a_hurry and all(listing.stamps is not None for listing in listings)
        if not self.folder or (may_rebuild and (has_many_dead or is_large)):
            self.folder, self.removed, self.stale = None, [], list(self._wanted.values())

    def taking_over(self, begun: Path | None) -> "Plan":
        """If the plan is to build afresh, go on from the index that a `HeadStart` left in this folder."""
        if begun and not self.folder:
            # Another process may have cleared it away since.
            with suppress(*store.DAMAGE), closing(Catalogue(begun / store.CATALOGUE)) as catalogue:
                self.removed, self.stale = self._difference({file.id: file for file in catalogue.files()})
                self._begun = begun
        return self

    def _difference(self, indexed: dict[int, File]) -> tuple[list[File], list[File]]:
        """Return the files to remove from an index of these, and those to put in it."""
        removed = [file for file in indexed.values() if file.id not in self._wanted]
        return removed, [file for file in self._wanted.values() if indexed.get(file.id) != file]

    def _compare_with(self, index: Index) -> None:
        self._known = {file.id: file for file in index.catalogue.files()}
        self._size = max(index.documents.size, index.passages.size // _PASSAGES_IN_A_DOCUMENT)
        self._dead = _count_dead(index.folder / "documents")
        if index.passages.size == index.catalogue.state("passages"):
            self.folder = None if (index.folder / store.UNSETTLED).exists() else index.folder

    def _files_of(self, listing: Listing) -> list[File]:
        collection, stamps = listing
        name, root = collection.name, str(collection.path)
        if stamps is None:
            under = root + os.sep if collection.of_vault else None  # a missing vault's folders cannot be listed
            known = self._known.values()
            return [f for f in known if (f.collection, f.root) == (name, root) or (under and f.root.startswith(under))]
        return files_in(collection, stamps)

    def is_quick(self) -> bool:
        if (
            len(self.stale) + len(self.removed) > _QUICK_FILES
            or sum(is_pdf(f.relative) for f in self.stale) > _QUICK_PDFS
        ):
            return False
        return sum(os.path.getsize(file.path) for file in self.stale if os.path.exists(file.path)) <= _QUICK_BYTES

    def carry_out(self, reporter: Reporter) -> Indexed:
        """Write the difference to the index. The caller holds the index's lock."""
        make_private_folder(self.home)
        if not self._begun:
            self._remove_leftovers()
        try:
            with naming_a_full_disk(self.home):
                folder = self.folder or self._begun or store.new_folder(self.home)
                self._write(folder, reporter)
            if not self.folder:
                write_atomically(self.home / store.POINTER, folder.name)
        finally:
            self._remove_leftovers()
        return self.outcome

    def _write(self, folder: Path, reporter: Reporter) -> None:
        make_private_folder(folder)
        with closing(IndexWriter(folder, is_unpublished=not self.folder)) as writer:
            if self.stale or self.removed:
                import_module("jadis.index.documents")  # once, before the workers are forked
                settled = writer.settled(file.id for file in self.stale)
                with in_parallel(extract_safely, [(file, settled.get(file.id)) for file in self.stale]) as extracts:
                    for file, found in self._changes(extracts, reporter):
                        writer.put(file, found)
            writer.commit(recipe=store.recipe(), notes=store.fingerprint(self.listings), updated=time.time())

    def _changes(self, extracts: Iterator[Extract], reporter: Reporter) -> Iterator[tuple[File, Extract | None]]:
        yield from ((file, None) for file in self.removed)
        for file, found in zip(self.stale, reporter.track(extracts, len(self.stale), "Indexing"), strict=True):
            if found.warning:
                reporter.warn(found.warning)
            is_unread = found.warning and not found.documents and not _can_be_read(file)
            yield file._replace(stamp=0) if is_unread else file, found  # with no stamp, it is tried again

    def _remove_leftovers(self) -> None:
        """Delete replaced indexes, builds that were cut short, and Tantivy's temporary files."""
        current = store.current_folder(self.home)
        for other in self.home.iterdir():
            if other.is_dir() and other != current:
                shutil.rmtree(other, ignore_errors=True)
        for temporary in current.glob("*/.tmp*"):
            temporary.unlink(missing_ok=True)


def files_in(collection: Collection, stamps: dict[str, int]) -> list[File]:
    name, root = collection.name, str(collection.path)
    kinds = {} if collection.kind or collection.built_in or collection.chat else kinds_in_names(stamps)
    daily_format = None if collection.built_in else daily_note_format(collection.path)
    origin = f"{name}/" if collection.built_in else name  # ids, which break ties, are the same on every machine
    chat = dict(collection.fields) if collection.chat else None
    hints = {each: json.dumps(Hints(collection.kind or each, daily_format, chat)) for each in (None, *kinds.values())}
    files = []
    for relative, stamp in stamps.items():
        number = _hash(origin, relative)
        files.append(File(number, name, root, relative, f"{number:016x}"[-8:], stamp, hints[kinds.get(relative)]))
    return files


def extract_safely(job: tuple[File, Settled | None]) -> Extract:
    from jadis.index.documents import extract

    file, settled = job
    try:
        return extract(file, Hints(*json.loads(file.hints)), settled)
    except Exception as error:  # no file, whatever is in it, may keep the others from being indexed
        return Extract([], [], [], f"Skipped {file.path}: {explain(error)}.")


def _can_be_read(file: File) -> bool:
    with suppress(OSError), open(file.path, "rb") as opened:
        opened.read(1)
        return True
    return False


def _count_dead(folder: Path) -> int:
    segments = json.loads((folder / "meta.json").read_bytes())["segments"]
    return sum(segment["deletes"]["num_deleted_docs"] for segment in segments if segment.get("deletes"))


def _hash(*parts: str) -> int:
    return int.from_bytes(blake2b(os.fsencode("\0".join(parts)), digest_size=8).digest()) >> 2
