"""`/api/note` and `/api/note/page`: what the reader shows of a note or a session."""

from collections.abc import Iterator

from jadis.journal.note import from_description
from jadis.memory.browsing import BrowsableMemory
from jadis.notes.flat import in_lines
from jadis.recall.reading import Part, Prose, Reading, page_holding
from jadis.search.typed import matching_words
from jadis.serve.endpoints import Json
from jadis.serve.markdown import line_to_html, to_html
from jadis.sessions.model import PLAN, Event
from jadis.sessions.spans import TurnSpan


def note(memory: BrowsableMemory, /, ref: str, line: int | None = None, q: str = "") -> Json:
    """Return what is said about it, and the page that holds a line. `q` is the search whose words to mark."""
    read = memory.reading(ref)
    line = line or read.note.line
    about = {"file": read.note.file, "path": read.note.path, "title": read.note.title, "line": line}
    return about | {"properties": read.properties, "session": _session(read), "page": _page(read, line, q)}


def note_page(memory: BrowsableMemory, /, ref: str, line: int, q: str = "") -> Json:
    return _page(memory.reading(ref), line, q)


def _session(read: Reading) -> Json | None:
    if not (session := read.session):
        return None
    turns = (part for part in read.parts if isinstance(part, TurnSpan))
    requests = (turn for turn in turns if turn.role == "person" and turn.label != PLAN)
    return session.as_dict() | {
        "outcome": line_to_html(in_lines(session.outcome)),
        "changed": session.changed,
        "commands": session.commands,
        "notes": [session.file, *(later.file for later in session.continued)],
        "requests": [{"line": turn.line, "text": turn.opening(110)} for turn in requests],
    }


def _page(read: Reading, line: int, question: str) -> Json:
    """`earlier` and `later` are lines of the pages on each side, if there are any."""
    pages = read.pages()
    at = page_holding(pages, line)
    return {
        "parts": [_part(part, read.note.file) for part in pages[at]],
        "earlier": pages[at - 1][0].line if at else None,
        "later": pages[at + 1][0].line if pages[at + 1 :] else None,
        "marks": matching_words(question, (text for part in pages[at] for text in part.written)),
    }


def _part(part: Part, address: str) -> Json:
    if isinstance(part, Prose):
        return {"line": part.line, "html": to_html("\n".join(part.written), part.line, address)}
    about = {"line": part.line, "role": part.role, "time": part.local_time.isoformat(), "label": part.label}
    return about | {"items": list(_items(part))}


def _items(turn: TurnSpan) -> Iterator[Json]:
    """Yield a turn's stretches of text and its events, in order."""
    lines, start = turn.plain_lines(), 0
    for at, event in [*turn.events.items(), (len(lines), None)]:
        if (text := "\n".join(lines[start:at])).strip():
            yield {"html": to_html(text, turn.line + start)}
        if event:
            yield _event(event) | {"line": turn.line + at}
        start = at + 1


def _event(event: Event) -> Json:
    return event._asdict() | (from_description(event.subject)._asdict() if event.verb == "action" else {})
