"""A log's events, from a file or from an agent's database."""

import io
from collections.abc import Iterable, Iterator

from jadis.clients.base import Log
from jadis.clients.incremental import LogFiles, Source
from jadis.clients.openclaw import store
from jadis.clients.records import Record, parse_record, read_lines, text_at


def events_of(log: Log) -> Source[Record]:
    return _InFile(log.path) if log.session is None else _InDatabase(log.path, log.session, log.first_row)


class _InFile(LogFiles):
    def new_records(self) -> Iterator[Record]:
        return _events(super().new_records())


class _InDatabase(Source[Record]):
    def __init__(self, path: str, session: str, first_row: int) -> None:
        self.paths, self._id, self._next_row = [path], session, first_row
        self._checksum: int | None = None
        """That of the rows that were read. An archived transcript has none."""

    def new_records(self) -> Iterator[Record]:
        return _events(map(parse_record, self._lines()))

    def _lines(self) -> Iterator[bytes]:
        with store.opened(self.paths[0]) as found:
            if not self._id:
                found.sessions()  # raises what kept its sessions from being listed
            elif ".jsonl" in self._id:
                yield from read_lines(io.BufferedReader(io.BytesIO(found.archive(self._id))))
            else:
                if self._next_row and not self.records_read:
                    yield found.header(self._id)
                for row, event in found.events(self._id, self._next_row):
                    self._next_row, self.records_read = row + 1, self.records_read + 1
                    yield event
                self._checksum = found.checksum(self._id, self._next_row)

    def can_go_on(self) -> bool:
        with store.opened(self.paths[0]) as found:
            return self._checksum is not None and self._checksum == found.checksum(self._id, self._next_row)


def _events(records: Iterable[Record | None]) -> Iterator[Record]:
    for record in records:
        is_row = record and "kind" in record and "type" not in record  # cold storage keeps table rows
        if event := parse_record(text_at(record, "row", "event_json").encode(errors="replace")) if is_row else record:
            yield event
