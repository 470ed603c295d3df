"""The session note. docs/formats.md gives its grammar, which is promised for ever."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, cast

from jadis.journal.note import timestamp
from jadis.notes.escape import escape, escape_inline, unescape_inline
from jadis.notes.properties import Properties, Value, format_property, read_properties, set_property
from jadis.sessions.events import event_lists, read_event
from jadis.sessions.model import Event, Role, Turn, count_messages, make_key
from jadis.sessions.overview import Overview, find_overview, overview_text
from jadis.sessions.spans import TurnSpan

FORMAT = 2
MY_NOTES = "## My Notes"
FIRST_TURN = re.compile(rb"\n## .*\n\s*<!-- jadis (?!overview)")
"""It finds, in a note's bytes, the line break before the first turn's heading."""

_MARKER = re.compile(r"<!-- jadis (person|assistant|summary|subagent) (\w+) (\S+) -->")
_MARKER_LINE = re.compile(_MARKER.pattern + ".*")
_TURN_HEADING = re.compile(r"## \w+ · (?:\d{4}-\d\d-\d\d )?\d\d:\d\d(?: · (.*))?")


class Layout(NamedTuple):
    spans: list[TurnSpan]
    own_parts: list[tuple[int, list[str]]]
    """The lines that the user wrote before and after the turns. Each run comes with the number of its first line."""


class SessionNote:
    def __init__(self, text: str, properties: Properties | None = None) -> None:
        self.text = text
        self.properties = properties or read_properties(text)
        self.sequel: list[TurnSpan] = []
        """In a view of some turns, the first few that follow them."""

    @staticmethod
    def describes(properties: Properties) -> bool:
        """A session note is known by its properties, wherever it is and whatever its name."""
        return bool(properties.get("session_id") and properties.get("agent") and properties.get("format"))

    def __getitem__(self, name: str) -> str:
        return self.properties.get(name) or ""

    def time(self, name: str) -> datetime | None:
        return _time(self[name])

    @property
    def is_newer_format(self) -> bool:
        return self["format"] not in ("1", str(FORMAT))

    @property
    def is_first_format(self) -> bool:
        return self["format"] == "1"

    @property
    def is_mid_turn(self) -> bool:
        """Whether the log ended with the assistant at work, as it also does while the session runs."""
        return self["mid_turn"] == "true"

    @cached_property
    def overview(self) -> Overview | None:
        first_turn = _MARKER.search(self.text, self.properties.end)
        return find_overview(self.text, self.properties.end, first_turn.start() if first_turn else len(self.text))

    def spans(self) -> list[TurnSpan]:
        return self.layout.spans

    def turns(self) -> list[Turn]:
        return [span.turn() for span in self.spans()]

    @cached_property
    def layout(self) -> Layout:
        """Find the turns. Their lines are not split yet, so adding to a long note costs little more than copying it."""
        text, start, end = self.text, self.properties.end, self._transcript_end()
        first = line = text.count("\n", 0, start) + 1
        spans: list[TurnSpan] = []
        bodies, exchange = [], 0
        for marker in _MARKER_LINE.finditer(text, start, end):
            at = marker.start()
            if (at == start or text[at - 1] == "\n") and (time := _time(marker[3])):
                heading, label = _heading_before(text, start, at)
                bodies.append(text[start:heading])
                role = cast("Role", marker[1])
                exchange += role == "person" and not (spans and spans[-1].role == "person")
                line, start = line + text.count("\n", start, at) + 1, marker.end() + 1
                spans.append(TurnSpan(marker[2], role, time, label, exchange, line, ""))
                spans[-1].offset = heading
        bodies.append(text[start:end] + "\n" * (start <= end))
        for span, body in zip(spans, bodies[1:], strict=True):
            span.text = body
        last = line + bodies[-1].count("\n") - 1
        return Layout(spans, [(first, self._own_lines(bodies[0])), (last, text[end:].split("\n"))])

    def _own_lines(self, preamble: str) -> list[str]:
        """Return the lines above the turns. The overview only repeats those, unless the user has made it their own."""
        lines = preamble.split("\n")[:-1]
        if (overview := self.overview) and overview.end <= self.properties.end + len(preamble):
            at, length = (
                self.text.count("\n", self.properties.end, overview.start),
                self.text.count("\n", *overview[:2]),
            )
            said = [line[1:].strip() for line in overview.body.split("\n")] if overview.is_edited else []
            lines[at : at + length] = ["", *said, *[""] * (length - len(said) - 1)]
        return lines

    def count_left_out(self, lines: int, exchanges: int) -> None:
        """Number the turns and what follows as in the note's file, of whose first turns this text lacks so much."""
        spans, own_parts = self.layout
        for span in spans:
            span.line, span.exchange = span.line + lines, span.exchange + exchanges
        own_parts[1] = own_parts[1][0] + lines, own_parts[1][1]

    def with_only(self, spans: list[TurnSpan], sequel: Iterable[TurnSpan] = ()) -> "SessionNote":
        """Return a view of the note that has only these turns, for whatever reads it turn by turn."""
        view = SessionNote(self.text, self.properties)
        view.layout, view.sequel = self.layout._replace(spans=spans), list(sequel)
        return view

    def _transcript_end(self) -> int:
        """Return the offset of the My Notes heading. A transcript cannot hold that line, so it is the first one."""
        match = re.compile(rf"\n{MY_NOTES}[ \t]*(?=\n|\Z)").search(self.text, max(self.properties.end - 1, 0))
        return match.start() + 1 if match else len(self.text)

    @property
    def has_users_title(self) -> bool:
        return not self["archived"].endswith(_title_key(self["title"]))

    def takes_title(self, title: str) -> bool:
        """Return whether to replace the title, which is jadis's to set until the user changes it."""
        return title not in ("", self["title"]) and not self.has_users_title

    def extended(self, turns: list[Turn], title: str, ended: datetime | None, last_key: str) -> str:
        """Return the note's text with more turns. The first may be the rest of the note's last one."""
        spans = self.spans()
        end = self._transcript_end()
        body = self.text[:end].rstrip("\n") + "\n"
        if turns and spans and turns[0].key == spans[-1].key:
            body, turns = self._continued(body, turns[0].parts), turns[1:]
        started = self.time("started")
        added = render_turns(_in_local_time(turns), started and started.astimezone(), folds=not self.is_first_format)
        text = body + added + "\n" + (self.text[end:] or MY_NOTES + "\n")

        messages = sum(span.role in ("person", "assistant") for span in spans) + count_messages(turns)
        owned: dict[str, Value] = {"messages": messages}
        if ended:
            owned["ended"] = timestamp(max(ended, self.time("ended") or ended))
        owned["archived"] = f"{last_key}/{self['archived'].rpartition('/')[2]}"
        for name, value in owned.items():
            text = set_property(text, name, value)
        return SessionNote(text).retitled(title) if self.takes_title(title) else text

    def retitled(self, title: str, text: str = "") -> str:
        """Return the note's text, or a `text` made from it, with this title, unless the user has given it another."""
        text = text or self.text
        if not self.takes_title(title):
            return text
        aliases = [title if alias == self["title"] else alias for alias in self.properties.all("aliases")]
        text = set_property(set_property(text, "title", title), "aliases", aliases)
        return set_property(text, "archived", f"{self.last_key}/{_title_key(title)}")

    def _continued(self, body: str, rest: list[str | Event]) -> str:
        """Add to the last turn. Its closing events are written again, since they may fold with the new ones."""
        folds = not self.is_first_format
        if not isinstance(rest[0], Event):
            return body + _render_parts(rest, folds=folds)
        events = self.spans()[-1].closing_events()
        if body.endswith(written := event_lists(events, folds=folds)):
            return body.removesuffix(written) + _render_parts([*events, *rest], folds=folds)
        added = _render_parts(rest, folds=folds)  # The user or a formatter has been there.
        is_same_list = added.startswith("\n- ") and bool(read_event(body[:-1].rpartition("\n")[2]))
        return body + added[is_same_list:]

    def with_overview(self, rows: dict[str, str], links: list[str] | None = None) -> str:
        """Return the note's text with its overview replaced. Given `links`, a note that has none gains one."""
        if (old := self.overview) and not old.is_edited:
            return self.text[: old.start] + overview_text(rows, old.links) + self.text[old.end :]
        if old or links is None:
            return self.text
        head, body = self.text[: self.properties.end], self.text[self.properties.end :]
        return f"{head}\n{overview_text(rows, links)}\n" + body.lstrip("\n")

    def transcript_bounds(self) -> tuple[int, int]:
        """Return where the turns start and end in the text, with the line breaks before the first one's heading."""
        end = self._transcript_end()
        first = re.compile(r"\n## .*\n\s*<!-- jadis ").search(self.text, self.properties.end - 1, end)
        return max(first.start(), self.properties.end) if first else end, end

    def without_turns(self, keys: set[str]) -> str:
        """Return the note's text without these turns and their headings."""
        end = self._transcript_end()
        parts = re.split(r"(?m)^(?=## .*\n\s*<!-- jadis )", self.text[:end])
        kept = (part for part in parts if not ((marker := _MARKER.search(part)) and marker[2] in keys))
        return "".join(kept) + self.text[end:]

    def reworded(self, change: Callable[[str], str]) -> str:
        """Return the note's text with `change` applied to its names and turns. The user's own parts are kept."""
        end = self._transcript_end()
        lines = self.text[:end].split("\n")
        for span in reversed(self.spans()):
            start = span.line - 1
            lines[start : start + len(span.written)] = span.reworded(change)
            if span.label and (label := change(span.label)) != span.label:
                at = start - 2 - (not lines[start - 2].strip())
                lines[at] = " · ".join([*lines[at].split(" · ")[:2], escape_inline(label)])
        text = "\n".join(lines) + self.text[end:]
        if (overview := self.overview) and overview.is_edited:  # It still quotes the turns.
            block = text[overview.start : overview.end]
            text = text.replace(block, block.replace(overview.body, change(overview.body)), 1)
        if (title := change(self["title"])) != self["title"]:
            text = set_property(text, "title", title)
            if not self.has_users_title:
                text = set_property(text, "archived", f"{self.last_key}/{_title_key(title)}")
        aliases = self.properties.all("aliases")
        return text if (changed := list(map(change, aliases))) == aliases else set_property(text, "aliases", changed)

    @property
    def last_key(self) -> str:
        """The key of the last log entry that this note holds."""
        return self["archived"].partition("/")[0]


def new_note(about: dict[str, str], title: str, turns: list[Turn], ended: datetime, last_key: str) -> str:
    started = turns[0].time.astimezone()
    properties: dict[str, Value] = {
        "type": "session",
        "format": FORMAT,
        "title": title,
        "aliases": [title],
        "date": started.date().isoformat(),
        "started": timestamp(started),
        "ended": timestamp(max(ended, started)),
        "messages": count_messages(turns),
        **about,
        "archived": f"{last_key}/{_title_key(title)}",
    }
    header = "".join(format_property(name, value) for name, value in properties.items())
    return f"---\n{header}---\n{render_turns(_in_local_time(turns), started, folds=True)}\n{MY_NOTES}\n"


def heading_of(role: Role, local_time: datetime, label: str = "", *, dated: bool = False) -> str:
    day, clock = local_time.date(), local_time.time().isoformat("minutes")
    return " · ".join(filter(None, (role.capitalize(), f"{day} {clock}" if dated else clock, label)))


def _title_key(title: str) -> str:
    """Hash a title, so that the one that jadis wrote can be told from one that the user changed."""
    return make_key(title)[:6]


def _time(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(text)
        return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError):
        return None


def _in_local_time(turns: list[Turn]) -> list[Turn]:
    return [turn._replace(time=turn.time.astimezone()) for turn in turns]


def render_turns(turns: list[Turn], started: datetime | None, *, folds: bool) -> str:
    """Write turns, each in the time zone that its time has."""
    first_day, rendered = started and started.date(), []
    for key, role, time, parts, label in turns:
        heading = heading_of(role, time, label and escape_inline(label), dated=time.date() != first_day)
        marker = f"<!-- jadis {role} {key} {time.isoformat(timespec='seconds')} -->"
        rendered.append(f"\n## {heading}\n{marker}\n{_render_parts(parts, folds=folds)}")
    return "".join(rendered)


def _render_parts(parts: list[str | Event], *, folds: bool) -> str:
    rendered = []
    for kind, run in groupby(parts, type):
        if kind is Event:
            rendered.append(event_lists(cast("list[Event]", list(run)), folds=folds))
        else:
            rendered += (f"\n{escape(str(text))}\n" for text in run)
    return "".join(rendered)


def _heading_before(text: str, start: int, marker: int) -> tuple[int, str]:
    """Return where the heading above a marker starts, and its label. One that has none starts with its marker."""
    end = marker - 1
    at = max(text.rfind("\n", start, end) + 1, start)
    if at > start and not text[at:end].strip():  # formatters add a blank line
        end = at - 1
        at = max(text.rfind("\n", start, end) + 1, start)
    if at >= marker or not text.startswith("## ", at):
        return marker, ""
    heading = _TURN_HEADING.fullmatch(text, at, end)
    return at, unescape_inline(heading[1]) if heading and heading[1] else ""
