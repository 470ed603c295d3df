"""Add to a long note without decoding or parsing its middle, which is only copied.

In the note's text, one turn stands in for the middle. It has the few events that the title and the counts depend on.
"""

from pathlib import Path
from typing import NamedTuple

from jadis.facts.open_work import REQUESTS_FOR_OPEN_TODOS
from jadis.notes.properties import set_property
from jadis.sessions.events import lasting_events
from jadis.sessions.note import SessionNote
from jadis.system.files import as_text

_FIRST_REQUESTS = 12  # The title and the overview quote one of the first.
_LEAST_HIDDEN = 100_000  # bytes
_REQUEST = b"\n<!-- jadis person "
_STAND_IN = b"## Summary\n<!-- jadis summary middle 1970-01-02T00:00:00+00:00 -->\n"


class Abridged(NamedTuple):
    note: SessionNote
    data: bytes
    """The whole file, of which `note` lacks the bytes from `start` to `end`."""
    start: int
    end: int
    stand_in: bytes

    def whole(self, text: str) -> bytes:
        """Put the middle back in a text that was made from the note's."""
        hidden = self.data.count(_REQUEST, self.start, self.end)
        hidden += self.data.count(b"\n<!-- jadis assistant ", self.start, self.end)
        text = set_property(text, "messages", int(SessionNote(text)["messages"]) + hidden)
        before, after = text.encode(errors="replace").split(self.stand_in)
        return b"".join([before, memoryview(self.data)[self.start : self.end], after])


def abridged(path: Path, data: bytes) -> Abridged | None:
    """Abridge a note, unless it is short, or is no longer laid out as it was written."""
    start, end = 0, data.find(b"\n## My Notes")
    if b"\r" in data or end < 0:
        return None
    for _ in range(_FIRST_REQUESTS):
        if (start := data.find(_REQUEST, start + 1)) < 0:
            return None
    requests = 0
    while requests <= REQUESTS_FOR_OPEN_TODOS and end > start:
        end = data.rfind(_REQUEST, start, end)
        # Several messages in a row make one request.
        requests += not data.startswith(_REQUEST, data.rfind(b"\n<!-- jadis ", 0, max(end, 0)))
    start, end = (data.rfind(b"\n", 0, max(marker, 0)) + 1 for marker in (start, end))
    if end - start < _LEAST_HIDDEN or not (data.startswith(b"## ", start) and data.startswith(b"## ", end)):
        return None
    stand_in = _STAND_IN + b"".join(lasting_events(data, start, end)) + b"\n\n"
    text = as_text(data[:start] + stand_in + data[end:], path)
    if stand_in not in text.encode(errors="replace"):  # An editor has left bytes in it that are not UTF-8.
        return None
    return Abridged(SessionNote(text), data, start, end, stand_in)
