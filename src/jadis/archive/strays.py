"""Logs that a hook named outside their client's usual folder, where an update would not look."""

import os
import zlib
from collections.abc import Iterator

from jadis.agents.base import Log
from jadis.files import stamp_of, write_atomically
from jadis.places import Places


def note_stray(places: Places, agent: str, log: str) -> None:
    """A file for each, so that hooks need no lock."""
    note = places.state / "strays" / f"{agent}.{zlib.crc32(os.fsencode(log)):08x}"
    if not note.exists():
        write_atomically(note, log, durable=False)


def stray_logs(places: Places, agent: str) -> Iterator[Log]:
    for note in (places.state / "strays").glob(f"{agent}.*"):
        try:
            log = note.read_text("utf-8", "replace")
            yield Log(agent, log, stamp_of(os.stat(log)))
        except (OSError, ValueError):  # the client has deleted it
            note.unlink(missing_ok=True)
