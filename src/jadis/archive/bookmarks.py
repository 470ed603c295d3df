"""Read a long log from where the last update stopped.

A bookmark holds a place in the log, with the reader and the builder as they were there. It only saves time: whenever it
is missing or does not fit, the log is read whole.
"""

import io
import os
import pickle
import shutil
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from jadis import clients
from jadis.clients.base import Log, sessions_of
from jadis.clients.incremental import IncrementalReader
from jadis.config import Config
from jadis.notes.escape import clean
from jadis.privacy.redact import redact
from jadis.sessions.builder import SessionBuilder
from jadis.sessions.model import Session, make_key
from jadis.sessions.steps import Steps
from jadis.system.files import make_private_folder, stamp_of
from jadis.system.places import Places

_FEWEST_RECORDS = 1000  # A shorter log is read whole in no time.
_KEPT_FOR = 30 * 86_400  # seconds


class Reading(NamedTuple):
    sessions: list[Session]
    bookmark: bytes = b""
    """It is to be saved only once the sessions are archived, and their actions are in the journal."""


def read_whole(config: Config, log: Log, *, makes_bookmark: bool = True) -> Reading:
    steps = clients.load(log.agent).steps(log)
    if isinstance(steps, IncrementalReader):
        return _read_on(config, log, steps, SessionBuilder(config), makes_bookmark)
    return Reading(sessions_of(log.agent, steps, config))


def read_from_bookmark(config: Config, log: Log, *, makes_bookmark: bool = True) -> Reading:
    """Read what a log has gained. Its first session may then have only its last turns, and an `earlier`."""
    with suppress(Exception):  # If the fault is the log's and not the bookmark's, the whole read reports it.
        if place := _saved_place(config, log):
            return _read_on(config, log, *place, makes_bookmark)
    return read_whole(config, log, makes_bookmark=makes_bookmark)


def save(places: Places, bookmarks: dict[Log, bytes]) -> None:
    """Save these bookmarks, and delete those that have not served for long."""
    with suppress(OSError):
        for log, bookmark in bookmarks.items():
            make_private_folder((file := _file(places, log)).parent)
            file.write_bytes(_checksum(bookmark) + bookmark)
        for file in _folder(places).iterdir() if bookmarks else ():
            if time.time() - file.stat().st_mtime > _KEPT_FOR:
                file.unlink()


def discard_all(places: Places) -> None:
    shutil.rmtree(_folder(places), ignore_errors=True)


def _read_on(
    config: Config, log: Log, reader: IncrementalReader[Any], builder: SessionBuilder, makes_bookmark: bool
) -> Reading:
    bookmark = b""

    def steps() -> Steps:
        nonlocal bookmark
        yield from reader.read_on()
        if makes_bookmark and reader.source.records_read >= _FEWEST_RECORDS and reader.source.can_go_on():
            bookmark = _bookmark(config, reader, builder)
        yield from reader.finish()

    return Reading(sessions_of(log.agent, steps(), config, builder), bookmark)


def _bookmark(config: Config, reader: IncrementalReader[Any], builder: SessionBuilder) -> bytes:
    """A reader's text is raw, so there is no bookmark while it holds a secret."""
    pickler = _TextCollector(stream := io.BytesIO())
    pickler.dump((reader, builder.abridged(), _fingerprint(config, reader)))
    return b"" if _has_a_secret(list(pickler.texts), config) else stream.getvalue()


def _saved_place(config: Config, log: Log) -> tuple[IncrementalReader[Any], SessionBuilder] | None:
    if not isinstance(fresh := clients.load(log.agent).steps(log), IncrementalReader):
        return None
    # A log is listed from its start, but a hook may name its last file, or its last rows.
    saved = _file(config.places, log._replace(path=fresh.source.paths[0], first_row=0)).read_bytes()
    if _checksum(saved[4:]) != saved[:4]:
        return None
    reader, builder, fingerprint = pickle.loads(saved[4:])
    builder.configure(config)
    return (reader, builder) if fingerprint == _fingerprint(config, fresh) and reader.source.can_go_on() else None


def _has_a_secret(texts: list[str], config: Config) -> bool:
    """The texts are joined, which is far quicker, except that one of the user's patterns may ask for a whole text."""
    patterns = config.secret_patterns
    joined = "\n\n. . .\n\n".join(texts)  # One must not pass for the value of a name that ends another.
    matching = (text for pattern in patterns for text in filter(pattern.search, texts))
    return any(redact(text, patterns) != text for text in map(clean, (joined, *matching)))


class _TextCollector(pickle.Pickler):
    """A pickler that notes each text that it writes, and each field of a record as JSON would spell it."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.texts: dict[str, None] = {}

    def persistent_id(self, value: object) -> None:
        if isinstance(value, str):
            self.texts[value] = None
        elif type(value) is dict:  # A password is often known only by its name.
            for name, text in value.items():
                if isinstance(text, str) and isinstance(name, str) and " " not in name:
                    self.texts[f'"{name}": "{text}"'] = None


def _fingerprint(config: Config, reader: IncrementalReader[Any]) -> int:
    """Return a number that changes if the log would now be read otherwise: from other files, or by other code."""
    code = (str(sys.modules[each.__module__].__file__) for each in (type(reader), SessionBuilder))
    stamps = [stamp_of(os.stat(path)) for path in code]
    patterns = [each.pattern for each in config.secret_patterns]
    return zlib.crc32(ascii([reader.source.paths, reader.premises, stamps, config.rules, patterns]).encode())


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _folder(places: Places) -> Path:
    return places.cache / "bookmarks"


def _file(places: Places, log: Log) -> Path:
    return _folder(places) / make_key(log.agent, log.name)
