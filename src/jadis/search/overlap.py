"""A note that several collections hold has an address in each."""

import os
from pathlib import Path

from jadis.config import Collection, Config
from jadis.index.catalogue import File
from jadis.index.store import Index


def entries_of(config: Config, index: Index, file: File) -> list[File]:
    """The file as each collection has it, from the widest to the nearest."""
    holders = [each for each in config.collections if _may_hold(each, file.path)]
    if len(holders) < 2:
        return [file]
    found = []
    for each in sorted(holders, key=lambda each: len(each.path.parts)):
        relative = os.fsencode(Path(file.path).relative_to(each.path).as_posix())
        found += index.catalogue.files("collection = ? AND relative = ?", each.name, relative)
    return [each for each in found if each.path == file.path] or [file]


def best_known(config: Config, entries: list[File]) -> File:
    """In the nearest collection that the user named, or else in the vault's own."""
    named = {each.name for each in config.collections if not each.of_vault}
    return next((each for each in reversed(entries) if each.collection in named), entries[-1])


def _may_hold(collection: Collection, path: str) -> bool:
    folder = os.path.join(collection.path, "")
    return path.startswith(folder) and not (collection.mask == "*.md" and os.sep in path[len(folder) :])
