"""The kind of reader that can stop at the end of a log, and later carry on from there.

A reader and its source keep all that they know in attributes that can be pickled, and hold nothing open between reads.
Nothing is saved while an attribute reads as a secret, as a random id does under a name such as `session` or `token`.
"""

import io
import os
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from jadis.clients.records import Record, parse_record, read_lines
from jadis.sessions.steps import Steps
from jadis.system.files import stamp_of

Item = TypeVar("Item")
Parse = Callable[[bytes], Record | None]

_SAMPLE_SIZE = 16_384


class Source(ABC, Generic[Item]):
    """A log's records, with a memory of how far they were read."""

    paths: list[str]
    """Its files. The log is listed under the first."""
    records_read = 0

    @abstractmethod
    def new_records(self) -> Iterator[Item]:
        """Yield the records that were not yet read."""

    @abstractmethod
    def can_go_on(self) -> bool:
        """Return whether the log can gain records, and still starts with those that were read."""


class IncrementalReader(ABC, Generic[Item]):
    source: Source[Item]
    premises: object = None
    """What it learnt from outside the log as it was made. If a new reader learns otherwise, the log is read whole."""

    @abstractmethod
    def take(self, record: Item, /) -> Steps:
        """Yield the steps of the next record."""

    @abstractmethod
    def finish(self) -> Steps:
        """Yield the steps that wait for the end of the log, and then its `SessionInfo`."""

    def read_on(self) -> Steps:
        for record in self.source.new_records():
            yield from self.take(record)

    def __iter__(self) -> Steps:
        yield from self.read_on()
        yield from self.finish()


class LogFile:
    """A file of JSON Lines, with the place that its reading has reached."""

    def __init__(self, path: str, parse: Parse = parse_record) -> None:
        self.path, self._parse = path, parse
        self._offset = self._stamp = self._sample = 0

    def new_records(self) -> Iterator[Record]:
        if (stamp := stamp_of(os.stat(self.path))) != self._stamp:
            yield from self._rest()
            self._stamp, self._sample = stamp, self._checksum()

    def _rest(self) -> Iterator[Record]:
        with io.BufferedReader(io.FileIO(self.path), 1 << 18) as file:
            file.seek(self._offset)
            for line in read_lines(file):
                if (record := self._parse(line)) is not None:
                    yield record
                elif not line.endswith(b"\n"):  # It is half written, and is read again next time.
                    return
                self._offset += len(line)

    def is_unchanged(self) -> bool:
        return stamp_of(os.stat(self.path)) == self._stamp

    def can_go_on(self) -> bool:
        """A file that was compressed, or set aside under another name, no longer grows."""
        return self.path.endswith(".jsonl") and self._checksum() == self._sample

    def _checksum(self) -> int:
        """Sum up the start and the end of what was read, of which a rewriting all but surely changes one."""
        with open(self.path, "rb") as file:
            start = file.read(min(self._offset, _SAMPLE_SIZE))
            file.seek(self._offset - len(start))
            return zlib.crc32(start + file.read(len(start)))


class LogFiles(Source[Record]):
    """Files that follow one another, of which only the last may grow."""

    def __init__(self, *paths: str, parse: Parse = parse_record) -> None:
        self.paths, self._files = list(paths), [LogFile(path, parse) for path in paths]

    def new_records(self) -> Iterator[Record]:
        for file in self._files:
            for record in file.new_records():
                self.records_read += 1
                yield record

    def can_go_on(self) -> bool:
        *earlier, last = self._files
        return all(file.is_unchanged() for file in earlier) and last.can_go_on()
