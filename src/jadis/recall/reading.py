"""Open a note or a session to be read by a person, a page at a time."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from jadis.config import Config
from jadis.errors import JadisError, UsageError
from jadis.index.store import Index
from jadis.notes.passages import mark_code
from jadis.notes.properties import read_properties
from jadis.recall.outline import named_session
from jadis.recall.timeline import SessionInfo, Sessions
from jadis.search.lookup import NoteLookup, NoteText, whole_text
from jadis.sessions.note import MY_NOTES, SessionNote
from jadis.sessions.spans import TurnSpan

_PAGE = 600  # lines


class Prose(NamedTuple):
    """Consecutive lines of Markdown, and the number of the first."""

    line: int
    written: list[str]


Part = TurnSpan | Prose


class Reading(NamedTuple):
    note: NoteText
    parts: list[Part]
    properties: dict[str, list[str]]
    session: SessionInfo | None = None

    def pages(self) -> list[list[Part]]:
        pages: list[list[Part]] = [[]]
        for part in self.parts:
            if pages[-1] and part.line - pages[-1][0].line >= _PAGE:
                pages.append([])
            pages[-1].append(part)
        return pages


def page_holding(pages: Sequence[Sequence[Part]], line: int) -> int:
    """A turn's heading and marker, which are the two lines above it, count as its own."""
    starts = [first.line - 2 * isinstance(first, TurnSpan) for first, *_ in pages[1:]]
    return bisect_right(starts, line)


def reading(config: Config, index: Index, reference: str) -> Reading:
    """`reference` is whatever `get` takes. The note's `line` is the one that it names."""
    notes = NoteLookup(config, index)
    try:
        file, line, _ = notes.locate(reference)
    except UsageError as several:  # A session's id names each of its notes, and is taken for the first.
        try:
            file, line = notes.find(named_session(config, index, reference).file), 1
        except JadisError:
            raise several from None
    note = notes.get(file.uri)._replace(line=line)
    if file.chat_fields is not None:
        return Reading(note, _exchanges(whole_text(file), file.chat_fields), {})
    properties = read_properties(note.body)
    if not (rows := index.catalogue.sessions_in(file.id)):
        first = note.body.count("\n", 0, properties.end) + 1
        return Reading(note, _in_pieces(first, note.body[properties.end :].split("\n")), properties.values)
    (session,) = Sessions(index).described(rows).values()
    return Reading(note, _turns(SessionNote(note.body, properties)), properties.values, session)


def _turns(note: SessionNote) -> list[Part]:
    """Return the turns, between whatever the user wrote above and below them."""
    before, after = (
        _in_pieces(line, lines) if any(each.strip() not in ("", MY_NOTES) for each in lines) else []
        for line, lines in note.layout.own_parts
    )
    return [*before, *note.spans(), *after]


def _exchanges(text: str, fields: dict[str, str]) -> list[Part]:
    from jadis.notes.chat import as_text, read_chat

    return [Prose(exchange.line, [as_text([exchange])]) for exchange in read_chat(text, fields)]


def _in_pieces(first: int, lines: list[str]) -> list[Part]:
    """Cut long text at blank lines outside code or, failing that, anywhere."""
    pieces = [Prose(first, [])]
    for number, text, is_code in mark_code(lines, first):
        length = len(pieces[-1].written)
        if length >= 5 * _PAGE or (length >= _PAGE and not (is_code or text.strip())):
            pieces.append(Prose(number, []))
        pieces[-1].written.append(text)
    return list(pieces)
