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
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

from jadis import clients
from jadis.clients.base import Log, sessions_of
from jadis.clients.line_reader import LineReader
from jadis.clients.records import parse_record, read_lines, read_records
from jadis.config import Config
from jadis.notes.escape import clean
from jadis.privacy.redact import redact
from jadis.sessions.builder import SessionBuilder
from jadis.sessions.model import Session, make_key
from jadis.sessions.steps import SessionInfo, Step, Steps
from jadis.system.files import make_private_folder, stamp_of
from jadis.system.places import Places

_FEWEST_LINES = 1000  # A shorter log is read whole in no time.
_SAMPLE_SIZE = 16_384
_KEPT_FOR = 30 * 86_400  # seconds


class Reading(NamedTuple):
    sessions: list[Session]
    bookmark: bytes = b""
    """It is to be saved only once the sessions are archived, and their actions are in the journal."""


def read_whole(config: Config, log: Log) -> Reading:
    steps = clients.load(log.agent).steps(log)
    if isinstance(steps, LineReader) and steps.files[-1].endswith(".jsonl"):  # A compressed log no longer grows.
        return _Place(steps, SessionBuilder(config)).read_on(config, log)
    return Reading(sessions_of(log.agent, steps, config))


def read_from_bookmark(config: Config, log: Log) -> Reading:
    """Read what a log has gained. Its session then has only its last turns, and an `earlier`."""
    with suppress(Exception):  # If the fault is the log's and not the bookmark's, the whole read reports it.
        if place := _saved_place(config, log):
            return place.read_on(config, log)
    return read_whole(config, log)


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


class _Place:
    """A reader and a builder that have taken a log's last file up to `offset`."""

    def __init__(self, reader: LineReader, builder: SessionBuilder, offset: int = 0, lines: int = 0) -> None:
        self.reader, self.builder, self.offset, self.lines = reader, builder, offset, lines

    def read_on(self, config: Config, log: Log) -> Reading:
        bookmark = b""

        def steps() -> Steps:
            nonlocal bookmark
            unfinished = yield from self._whole_lines()
            bookmark = self._bookmark(config) if self.lines >= _FEWEST_LINES and self.offset else b""
            if (record := parse_record(unfinished)) is not None:
                yield from self.reader.take(record)
            yield from self.reader.finish()

        return Reading(sessions_of(log.agent, steps(), config, self.builder), bookmark)

    def _whole_lines(self) -> Generator[Step | SessionInfo, None, bytes]:
        """Yield the steps of the lines that are left, and return a last line that may be half written."""
        *earlier, last = self.reader.files
        for path in () if self.offset else earlier:
            for taken in read_records(path):
                self.lines += 1
                yield from self.reader.take(taken)
        with io.BufferedReader(io.FileIO(last), 1 << 18) as file:
            file.seek(self.offset)
            for line in read_lines(file):
                if not line.endswith(b"\n"):
                    return line
                self.offset += len(line)
                self.lines += 1
                if (record := parse_record(line)) is not None:
                    yield from self.reader.take(record)
        return b""

    def _bookmark(self, config: Config) -> bytes:
        """Return this place as bytes. A reader's text is raw, so there is no bookmark while it holds a secret."""
        if not (builder := self.builder.abridged()):
            return b""
        pickler = _TextCollector(stream := io.BytesIO())
        place = _Place(self.reader, builder, self.offset, self.lines)
        pickler.dump((place, _fingerprint(config, self.reader, self.offset)))
        return b"" if _has_a_secret(list(pickler.texts), config) else stream.getvalue()


def _saved_place(config: Config, log: Log) -> _Place | None:
    if not isinstance(reader := clients.load(log.agent).steps(log), LineReader):
        return None
    # A log is listed under its first file, but a hook may name its last.
    saved = _file(config.places, log._replace(path=reader.files[0])).read_bytes()
    if _checksum(saved[4:]) != saved[:4]:
        return None
    place, fingerprint = cast("tuple[_Place, int]", pickle.loads(saved[4:]))
    place.builder.configure(config)
    return place if _fingerprint(config, reader, place.offset) == fingerprint else None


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


def _fingerprint(config: Config, reader: LineReader, offset: int) -> int:
    """Return a number that changes if the log was rewritten before `offset`, or if it would now be read otherwise."""
    with open(reader.files[-1], "rb") as file:
        start = file.read(min(offset, _SAMPLE_SIZE))
        file.seek(offset - len(start))
        end = file.read(len(start))
    code = (str(sys.modules[each.__module__].__file__) for each in (type(reader), SessionBuilder))
    stamps = [stamp_of(os.stat(path)) for path in (*code, *reader.files[:-1])]
    patterns = [each.pattern for each in config.secret_patterns]
    return zlib.crc32(start + end + ascii([reader.files, stamps, config.rules, patterns]).encode())


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _folder(places: Places) -> Path:
    return places.cache / "bookmarks"


def _file(places: Places, log: Log) -> Path:
    return _folder(places) / make_key(log.agent, log.name)
