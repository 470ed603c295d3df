"""A client that keeps nothing on this machine. Its conversations come from a data export, through `jadis import`."""

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, cast

from jadis.clients.base import Client, Log
from jadis.clients.records import Record
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.clients.chats import Conversation


class Importable(Client):
    """A client whose export holds JSON files, each an array of conversations."""

    export_files: tuple[str, ...]
    """Globs, in lower case, for the names of those files, and of the ZIPs that they may be in."""

    def conversation(self, record: Record) -> "Conversation | None":
        """Read one item of the array with `read_conversation` from the client's `reader.py`. Another's gives None."""
        return cast("Conversation | None", import_module(f"{self.__module__}.reader").read_conversation(record))

    def folder(self, places: Places) -> Path:
        return Path(os.devnull)  # It is never a folder, so the client is never taken to be installed.

    def logs_in(self, folder: Path, /) -> Iterable[Log]:
        return ()
