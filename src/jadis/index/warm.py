"""The way to the index for a process that stays, and is asked many times a second.

Most of a warm search would go to checking that no archived note has changed. jadis and the tools that sync files
replace a note by renaming, which shows in its folder's stamp, so for a while only the archive's folders are checked.
The user's own notes are always checked one by one.
"""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from jadis.config import Config
from jadis.index import store
from jadis.index.access import Indexer
from jadis.index.store import Index, Listing
from jadis.system.files import stamp_of
from jadis.system.jobs import Reporter

_TRUSTED_FOR = 30  # seconds. It is how late an edit that was made in place, in an archived note, may be found.
_FEWEST_NOTES = 500  # Fewer are checked in no time.
_BETWEEN_UPDATES = 5  # seconds


class KeptListing(NamedTuple):
    listing: Listing
    folders: dict[str, int]
    expires: float

    def still_holds(self) -> bool:
        with suppress(OSError):
            return time.monotonic() < self.expires and self.folders == _stamps(list(self.folders))
        return False


class Warmth:
    """What one question leaves for the next."""

    def __init__(self) -> None:
        self.listings: list[KeptListing] = []
        self.next_update = 0.0


class WarmIndexer(Indexer):
    def __init__(self, config: Config, reporter: Reporter, warmth: Warmth) -> None:
        super().__init__(config, reporter)
        self._warmth = warmth

    def _list_notes(self, index: Index) -> list[Listing]:
        """A kept listing only ever confirms the index. Whatever is indexed is listed afresh."""
        if kept := [each.listing for each in self._warmth.listings if each.still_holds()]:
            listings = store.list_notes(self._config, lambda _: None, kept)
            if index.matches(listings):
                return listings
        listings = super()._list_notes(index)
        large = (each for each in listings if each.collection.built_in and len(each.stamps or ()) >= _FEWEST_NOTES)
        with suppress(OSError):
            self._warmth.listings = list(map(_kept, large))
        return listings

    def _start_update(self) -> None:
        """While the index is behind, each question would otherwise start a process."""
        if (now := time.monotonic()) >= self._warmth.next_update:
            self._warmth.next_update = now + _BETWEEN_UPDATES
            super()._start_update()


def _kept(listing: Listing) -> KeptListing:
    inner = {"", *(relative.rpartition("/")[0] for relative in listing.stamps or ())}
    folders = _stamps([os.path.join(listing.collection.path, each) for each in inner])
    return KeptListing(listing, folders, time.monotonic() + _TRUSTED_FOR)


def _stamps(folders: list[str]) -> dict[str, int]:
    return {folder: stamp_of(os.stat(folder)) for folder in folders}
