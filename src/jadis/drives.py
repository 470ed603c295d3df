"""Drives that are full, or not mounted."""

import errno
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jadis.errors import JadisError
from jadis.files import write_atomically
from jadis.places import Places

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SAYS_NO_ROOM = ("disk is full", *map(os.strerror, _NO_ROOM))
_LITTLE_ROOM = 256_000  # bytes


def is_there(places: Places, folder: Path) -> bool:
    return folder.is_dir() and not is_bare_mount_point(places, folder)


def is_bare_mount_point(places: Places, folder: Path) -> bool:
    """An empty folder, where another one was before. One whose notes were deleted is still the same folder."""
    try:
        with os.scandir(folder) as entries:
            if any(entry.name != ".DS_Store" for entry in entries):
                return False
        return _record(places, folder).read_bytes() not in (b"", _identity(folder).encode())
    except OSError:
        return False


def remember(places: Places, folder: Path) -> None:
    """Which folder this is, to tell it later from the empty one that an unmounted drive leaves."""
    record = _record(places, folder)
    with suppress(OSError):
        if is_there(places, folder) and not (record.exists() and record.read_bytes() == _identity(folder).encode()):
            write_atomically(record, _identity(folder), durable=False)


def _record(places: Places, folder: Path) -> Path:
    return places.state / "folders" / f"{zlib.crc32(os.fsencode(folder)):08x}"


def _identity(folder: Path) -> str:
    status = folder.stat()
    return f"{status.st_dev} {status.st_ino}"


def is_full(folder: Path) -> bool:
    from shutil import disk_usage

    with suppress(OSError):
        return disk_usage(next(up for up in (folder, *folder.parents) if up.exists())).free < _LITTLE_ROOM
    return False


def lacks_room(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in _NO_ROOM


@contextmanager
def naming_a_full_disk(folder: Path) -> Iterator[None]:
    """SQLite, Tantivy and NumPy each have their own words for it, and some have none."""
    try:
        yield
    except Exception as error:
        if isinstance(error, JadisError) or (isinstance(error, OSError) and error.filename):
            raise
        if lacks_room(error) or any(words in str(error) for words in _SAYS_NO_ROOM) or is_full(folder):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder)) from error
        raise
