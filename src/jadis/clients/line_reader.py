"""The kind of reader that can stop at the end of a log, and later carry on from there."""

from abc import ABC, abstractmethod

from jadis.clients.records import Record, read_records
from jadis.sessions.steps import Steps


class LineReader(ABC):
    """A reader of one session's JSON Lines, which keeps all that it knows in attributes that can be pickled."""

    files: list[str]
    """The log's files, in order. Only the last may grow."""

    @abstractmethod
    def take(self, record: Record) -> Steps:
        """Yield the steps of the next record."""

    @abstractmethod
    def finish(self) -> Steps:
        """Yield the steps that wait for the end of the log, and then its `SessionInfo`."""

    def __iter__(self) -> Steps:
        for file in self.files:
            for record in read_records(file):
                yield from self.take(record)
        yield from self.finish()
