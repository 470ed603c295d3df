"""A session's messages, of which the last may still change."""

from collections.abc import Iterator

from jadis.clients.base import Log
from jadis.clients.incremental import Source
from jadis.clients.opencode import store
from jadis.clients.opencode.messages import Row
from jadis.clients.records import blocks_of, table_at, text_at


class History(Source[Row]):
    def __init__(self, log: Log, session: str) -> None:
        self.paths, self._log, self._id = [log.path], log, session
        self._counts: dict[int, int] = {}
        self._checksum: object = None

    def new_records(self) -> Iterator[Row]:
        """Yield the messages before the last reply. They seldom change, and `can_go_on` tells if one has."""
        with store.of(self._log) as (found, _):
            held: list[Row] = []
            for row in found.messages(self._id, self._counts):
                if _ends_what_came_before(row):
                    self._counts |= dict(each.place for each in held)
                    self.records_read += len(held)
                    yield from held
                    held = []
                held.append(row)
            self._checksum = found.checksum(self._id, self._counts)

    def last_records(self) -> Iterator[Row]:
        """Yield the others, but for the last words of a reply under way, and any prompt that waits behind it."""
        with store.of(self._log) as (found, _):
            rows = list(found.messages(self._id, self._counts))
        last = max((at for at, row in enumerate(rows) if _ends_what_came_before(row)), default=0)
        if rows and is_under_way(reply := rows[last]):
            blocks = blocks_of(reply.data)
            is_writing = blocks and text_at(blocks[-1], "state", "status") not in ("running", "completed", "error")
            rows[last:] = [reply._replace(data=reply.data | {"content": blocks[:-1] if is_writing else blocks})]
        yield from rows

    def can_go_on(self) -> bool:
        with store.of(self._log) as (found, _):
            return self._checksum is not None and self._checksum == found.checksum(self._id, self._counts)


def is_under_way(row: Row) -> bool:
    is_over = table_at(row.data, "time").get("completed") or text_at(row.data, "error", "type")
    return row.kind == "assistant" and not is_over


def _ends_what_came_before(row: Row) -> bool:
    return row.kind in ("assistant", "idle")
