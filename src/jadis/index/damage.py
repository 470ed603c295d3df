"""Detect a damaged index. Some damage raises nothing, and would only make searches miss."""

import json
import os
import sqlite3
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path

from jadis.index.catalogue import Catalogue
from jadis.index.store import CATALOGUE, DAMAGE
from jadis.system.drives import lacks_room
from jadis.system.files import is_failure, is_panic, stamp_of, write_atomically

_SEAL = "checked"
_TRUSTED_FOR = 86_400  # seconds
_SEGMENT_PARTS = ("term", "idx", "pos", "fast", "fieldnorm", "store")


def shows_damage(error: BaseException, folder: Path) -> bool:
    """Return whether the index in this folder is the cause of an error."""
    if lacks_room(error) or not is_failure(error):
        return False
    return is_panic(error) or isinstance(error, (ValueError, sqlite3.DatabaseError)) or not _is_sound(folder)


def passes_check(folder: Path) -> bool:
    """Check the index. Its files are read through once a day, and after anything but an update has written to them."""
    with suppress(*DAMAGE, LookupError, TypeError):
        path = folder / _SEAL
        if path.read_text() == _stamps(folder) and time.time() - path.stat().st_mtime < _TRUSTED_FOR:
            return True
    if is_sound := _is_sound(folder):
        (folder / _SEAL).unlink(missing_ok=True)  # the day starts again
    return is_sound


def seal(folder: Path) -> None:
    """Record the state of a sound index after an update. The seal's own time stays that of the last full check."""
    path = folder / _SEAL
    with suppress(OSError):
        checked = path.stat().st_mtime if path.exists() else time.time()
        write_atomically(path, _stamps(folder), durable=False)
        os.utime(path, (checked, checked))


def _stamps(folder: Path) -> str:
    return str(sum(stamp_of(path.stat()) for path in (folder / CATALOGUE, *_segment_files(folder))))


def _is_sound(folder: Path) -> bool:
    try:
        with closing(Catalogue(folder / CATALOGUE)) as catalogue:
            return catalogue.is_sound() and all(map(_matches_footer, _segment_files(folder)))
    except (*DAMAGE, LookupError, TypeError):
        return False


def _segment_files(folder: Path) -> list[Path]:
    return [
        half / f"{segment['segment_id'].replace('-', '')}.{part}"
        for half in (folder / "passages", folder / "documents")
        for segment in json.loads((half / "meta.json").read_bytes())["segments"]
        for part in (*_SEGMENT_PARTS, *([f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else ()))
    ]


def _matches_footer(path: Path) -> bool:
    """Check a file against its footer: JSON that has its checksum, then the JSON's length and a magic number."""
    data = memoryview(path.read_bytes())
    end = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    return bool(json.loads(bytes(data[end:-8]))["crc"] == zlib.crc32(data[:end]))
