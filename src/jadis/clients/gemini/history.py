"""Recover what was said in a session from its logs, which record edits to its history.

Replaying the edits would give the model's context: rewinding, resuming and compressing all remove real turns. So
nothing is ever removed here, and the copies that a compression adds under new ids are left out.
"""

import os
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from heapq import merge
from itertools import chain
from pathlib import Path

from jadis.clients.gemini import logs, markup
from jadis.clients.incremental import LogFile, Source
from jadis.clients.records import Record, parse_time, table_at, text_at
from jadis.sessions.model import make_key

Timed = tuple[datetime, Record]

_EDITS = {"$set", "$patch", "$rewindTo", "sessionId"}
_TYPES = ("user", "gemini", "info", "error", "warning")
_PARTS = {"text", "functionCall", "functionResponse", "inlineData", "fileData"}
_COPYING = timedelta(seconds=1)  # copies are written in one burst


class History(Source[Timed]):
    """Each write of a message. Files are merged by time, since an earlier one may be resumed later."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._files = [_File(str(file)) for file in files]
        self.paths = [file.path for file in self._files]
        self.title = ""
        self.has_unknown_records = False
        self._last_file: _File | None = None
        self._prompts: dict[int, int] = {}
        """The id under which each text was first sent. Both are hashed, so that a bookmark holds no prompt."""
        self._copies: set[str] = set()
        self._copying_until: datetime | None = None

    def new_records(self) -> Iterator[Timed]:
        for time, record, file in merge(*(file.timed() for file in self._files), key=lambda each: each[0]):
            self._last_file, self.records_read = file, self.records_read + 1
            if not _EDITS.isdisjoint(record):
                self.title = text_at(record, "summary") or text_at(record, "$set", "summary") or self.title
                if "$patch" in record or "messages" in table_at(record, "$set"):
                    self._copying_until = None
            elif not _is_message(record):
                self.has_unknown_records = True
            elif not self._is_copy(record, time):
                yield time, record

    def can_go_on(self) -> bool:
        """Only the file that the merge ended with may grow. What another gains may belong among the records read."""
        return all(file.can_go_on() if file is self._last_file else file.is_unchanged() for file in self._files)

    def _is_copy(self, message: Record, time: datetime) -> bool:
        if message["type"] == "gemini":
            # The client's own replies, and its copies of the model's, are lists of parts by no model.
            is_copy = isinstance(message["content"], list) and not (message.get("model") or message.get("toolCalls"))
            self._copying_until = self._copying_until if is_copy else None
            return is_copy
        name, text = text_at(message, "id"), "\n".join(markup.texts(message["content"]))
        is_repeated = self._prompts.setdefault(hashed(text), hashed(name)) != hashed(name)
        if is_repeated and not message.get("displayContent") and self._copying_until and time <= self._copying_until:
            self._copies.add(name)
        if text.startswith("<session_context>") or markup.summary(text):
            self._copying_until = time + _COPYING
        return name in self._copies


def _is_message(record: Record) -> bool:
    content = record.get("content")
    is_readable = content == [] or any(_PARTS & part.keys() for part in markup.parts(content))
    return record.get("type") in _TYPES and is_readable


def hashed(text: str) -> int:
    """Return a number for a text. A bookmark stores thousands of those far more quickly, as none can be a secret."""
    return int(make_key(text), 16)


class _File(LogFile):
    _time: datetime | None = None

    def timed(self) -> Iterator[tuple[datetime, Record, "_File"]]:
        """Yield the new records and the messages inside them. One with no time of its own takes the previous one's."""
        for record in self.new_records():
            time = self._time or parse_time(record.get("startTime")) or self._modified()
            inner = record.get("messages") or table_at(record, "$set").get("messages")
            for each in chain(markup.parts(inner), [record]):
                self._time = time = parse_time(each.get("timestamp")) or time
                yield time, each, self

    def _modified(self) -> datetime:
        return datetime.fromtimestamp(os.path.getmtime(self.path), UTC)

    def _rest(self) -> Iterator[Record]:
        return super()._rest() if self.path.endswith(".jsonl") else logs.records(Path(self.path))
