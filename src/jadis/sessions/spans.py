"""A turn as it stands in its note: its lines, and which of them are events."""

import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property

from jadis.notes.escape import escape, unescape
from jadis.notes.flat import flattened
from jadis.sessions.events import event_line, read_event, unfolded
from jadis.sessions.model import Event, Role, Turn
from jadis.system.list_items import BULLETS, item_at
from jadis.text import is_fence, shorten

_LINES_OF_A_START = 40


class TurnSpan:
    def __init__(self, key: str, role: Role, time: datetime, label: str, exchange: int, line: int, text: str) -> None:
        self.key, self.role, self.time, self.label = key, role, time, label
        self.exchange = exchange
        """A request of the person and all the turns that answer it share this number."""
        self.line, self.text = line, text
        """The number of the first line under the turn's heading and marker, and those lines, still escaped."""
        self.offset = 0
        """Where its heading starts in the note's text."""

    @cached_property
    def written(self) -> list[str]:
        return self.text.split("\n")[:-1]

    @cached_property
    def local_time(self) -> datetime:
        return self.time.astimezone()

    @cached_property
    def events(self) -> dict[int, Event]:
        """The turn's events, by the place of their first line."""
        return {at: event for at, (event, _) in self._events_and_ends.items()}

    @cached_property
    def lines(self) -> list[str]:
        """The written lines, in the same places, but unfolded, and with each event on one line if it was wrapped."""
        lines = self._unfolded.copy()
        for at, (event, end) in self._events_and_ends.items():
            if end > at + 1 or lines[at][0] != "-":
                lines[at:end] = [event_line(event), *[""] * (end - at - 1)]
        return lines

    @cached_property
    def _unfolded(self) -> list[str]:
        return unfolded(self.written)

    @cached_property
    def _events_and_ends(self) -> dict[int, tuple[Event, int]]:
        found = {}
        for at, line in enumerate(self._unfolded):
            if line.startswith(BULLETS):
                item, end = item_at(self._unfolded, at)
                if event := read_event(item):
                    found[at] = event, end
                elif end > at + 1 and (event := read_event(line)):  # with a remark of the user's under it
                    found[at] = event, at + 1
        return found

    def turn(self) -> Turn:
        parts: list[str | Event] = []
        for lines, event in self._runs(self._unfolded):
            text = "\n".join(lines).strip("\n")
            parts += filter(None, (text and unescape(text), event))
        return Turn(self.key, self.role, self.time, parts, self.label)

    def start(self) -> Turn:
        """Return the turn as far as its first lines go, which is quick however long it is."""
        text = "\n".join([*self.written[:_LINES_OF_A_START], ""])
        return TurnSpan(self.key, self.role, self.time, self.label, 0, 0, text).turn()

    def opening(self, size: int, *, last_message: bool = False, tidy: bool = False) -> str:
        """Return the start of the turn's text, or of what it says after its last event, on one line.

        `tidy` rewrites its lists, tables and code for display. Notes and outlines keep the marks as they were typed.
        """
        spoken = [at for at, line in enumerate(self.lines) if line and at not in self.events]
        start = max((at for at in self.events if at < spoken[-1]), default=0) if last_message and spoken else 0
        text = unescape("\n".join([self.lines[at].removeprefix("> ") for at in spoken if at >= start][:30]))
        if tidy:
            return shorten(flattened(text[: size * 3]), size)
        words = (word for word in text[: size * 3].replace("**", "").split() if word.strip("#`"))
        return shorten(" ".join(words), size)

    def reworded(self, change: Callable[[str], str]) -> Iterator[str]:
        """Yield the turn's lines with `change` applied. What it leaves alone keeps its exact spelling."""
        for (lines, event), at in zip(self._runs(self.written), [*self.events, 0], strict=True):
            written = "\n".join(lines)
            plain = unescape(text := written.strip("\n"))
            yield from lines if (changed := change(plain)) == plain else [written.replace(text, escape(changed), 1)]
            if event and (new := Event(event.verb, change(event.subject), change(event.detail))) != event:
                new = new._replace(detail="") if new.verb == "changed" else new  # its link would be broken
                yield self.written[at].removesuffix(self._unfolded[at]) + event_line(new)
            elif event:
                yield from self.written[at : self._events_and_ends[at][1]]

    def plain_lines(self) -> list[str]:
        """Return `lines` without their escapes."""
        return unescape("\n".join(self.lines)).split("\n")

    def paragraphs(self, after: int = 0, before: int = sys.maxsize) -> list[tuple[int, str]]:
        """Return the paragraphs of prose that start between two lines of the note, each with its line."""
        return [(line, unescape("\n".join(lines))) for line, lines in self._paragraphs if after < line < before]

    @cached_property
    def _paragraphs(self) -> list[tuple[int, list[str]]]:
        found: list[tuple[int, list[str]]] = []
        in_code, last = False, -2
        for at, line in enumerate(self.lines):
            if not line or at in self.events or line.isspace():
                continue
            if is_fence(line):
                in_code = not in_code
            elif not in_code:
                if at > last + 1:
                    found.append((self.line + at, []))
                found[-1][1].append(line)
                last = at
        return found

    def closing_events(self) -> list[Event]:
        """Return the events that follow the last of the turn's text."""
        end = max((at for at, line in enumerate(self.lines) if line and at not in self.events), default=-1)
        return [event for at, event in self.events.items() if at > end]

    def _runs(self, lines: list[str]) -> Iterator[tuple[list[str], Event | None]]:
        """Yield each event with the lines of text before it, and then the lines after the last event."""
        start = 0
        for at, (event, end) in self._events_and_ends.items():
            yield lines[start:at], event
            start = end
        yield lines[start:], None
