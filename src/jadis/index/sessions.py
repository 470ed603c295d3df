"""Read a session's note into the documents and passages that the index holds.

A long session is indexed in parts, which depend on its note alone. All but the last are settled: while the note keeps
them as they are, an update reads only what follows them.
"""

import zlib
from collections.abc import Iterator
from datetime import date
from itertools import groupby, pairwise, zip_longest

from jadis.facts.decisions import decision_lines
from jadis.facts.extractors import facts_of
from jadis.facts.fixes import MOST_EXCHANGES
from jadis.facts.open_work import open_work, work_facts
from jadis.index.analysis import Chunk, Extract, analysed, make_id
from jadis.index.properties import property_terms
from jadis.index.rows import ActionRow, Document, File, SessionRow, Settled
from jadis.journal.actions import MINOR
from jadis.journal.note import from_description
from jadis.notes.note import tags_of
from jadis.notes.passages import Line, cut, mark_code, sections
from jadis.sessions.digest import digest
from jadis.sessions.model import short_id
from jadis.sessions.note import FIRST_TURN, SessionNote, heading_of
from jadis.sessions.recalled import asks_jadis
from jadis.sessions.spans import TurnSpan
from jadis.sessions.touches import touches
from jadis.system.files import as_text, read_bytes
from jadis.system.limits import LARGEST_NOTE

_REQUESTS_IN_A_PART = 60
_FEWEST_IN_THE_LAST = 10  # How a session ended is read from its last part, which must hold enough for that.


def from_session(file: File, note: SessionNote) -> Extract:
    return _Session(file, note).extract(None)


def after_settled(file: File, settled: Settled) -> Extract | None:
    """Extract what follows the settled parts, without decoding those. Return None if they have changed."""
    data = read_bytes(file.path, LARGEST_NOTE)
    if not (first_turn := FIRST_TURN.search(data)):
        return None
    start = first_turn.start() + 1
    end, (sequel_size, sequel_checksum) = start + settled.size, settled.sequel
    if zlib.crc32(memoryview(data)[start:end]) != settled.checksum:
        return None
    if zlib.crc32(data[end : end + sequel_size]) != sequel_checksum:
        return None
    note = SessionNote(as_text(data[:start] + data[end:], file.path))
    if not (SessionNote.describes(note.properties) and (spans := note.spans()) and spans[0].role == "person"):
        return None
    first_line = spans[0].line
    note.count_left_out(settled.lines, settled.parts * _REQUESTS_IN_A_PART)
    session = _Session(file, note, first_line)
    is_same = session.setting == settled.setting and _number_of_last_part(spans) >= settled.parts
    return session.extract(settled)._replace(keeps_settled=True) if is_same else None


def _number_of_last_part(spans: list[TurnSpan]) -> int:
    return max(spans[-1].exchange - _FEWEST_IN_THE_LAST, 0) // _REQUESTS_IN_A_PART if spans else 0


def _parts(spans: list[TurnSpan]) -> list[list[TurnSpan]]:
    last = _number_of_last_part(spans)
    parts = groupby(spans, lambda span: min(max(span.exchange - 1, 0) // _REQUESTS_IN_A_PART, last))
    return [list(part) for _, part in parts] or [[]]


class _Session:
    def __init__(self, file: File, note: SessionNote, first_line: int = 0) -> None:
        self._file, self._note = file, note
        self._own_lines = [mark_code(lines, first) for first, lines in note.layout.own_parts]
        self._tags = tags_of(note.properties, self._own_lines[0] + self._own_lines[1])
        self._document = Document(
            id=make_id(file.id),
            file=file.id,
            title=note["title"] or file.relative,
            kind="session",
            date=note["date"][:10] or None,
            session_id=note["session_id"],
            agent=note["agent"],
            project=note["project"] or None,
            is_session=True,
        )
        first_line = first_line or next((span.line for span in note.spans()), 0)
        used = [note[name] for name in ("agent", "session_id", "project", "cwd", "branch", "repository", "scripted")]
        self.setting = zlib.crc32(ascii([file.collection, self._tags, first_line, used]).encode())

    def extract(self, settled: Settled | None) -> Extract:
        """Return the extract of the last part, with those of the parts before it that were not yet `settled`."""
        parts, newly_settled = _parts(self._note.spans()), []
        for spans, following in pairwise(parts):
            # An error's fix may come a few requests later, and so in the next part.
            sequel = [span for span in following if span.exchange <= spans[-1].exchange + MOST_EXCHANGES]
            view, number = self._note.with_only(spans, sequel), settled.parts if settled else 0
            found = analysed(self._file, self._document, [""], self._tags, _chunks(spans), part=number)
            newly_settled.append(self._with_rows(found, view))
            settled = self._settled_with(view, following[len(sequel)], settled)
        last = self._last_part(self._note.with_only(parts[-1]), settled)
        return last._replace(settled=settled, newly_settled=newly_settled)

    def _settled_with(self, view: SessionNote, after_sequel: TurnSpan, earlier: Settled | None) -> Settled:
        parts, size, lines, checksum = earlier[:4] if earlier else (0, 0, 0, 0)
        bounds = pairwise(span.offset for span in (view.spans()[0], view.sequel[0], after_sequel))
        data, sequel = (view.text[start:end].encode(errors="replace") for start, end in bounds)
        times = _times(view.spans(), earlier)
        return Settled(
            parts=parts + 1,
            size=size + len(data),
            lines=lines + data.count(b"\n"),
            checksum=zlib.crc32(data, checksum),
            sequel=(len(sequel), zlib.crc32(sequel)),
            setting=self.setting,
            first_turn=min(times),
            last_turn=max(times),
            opens_with_lookup=_opens_with_lookup(view.spans(), earlier),
            digest=digest(view, earlier and earlier.digest, is_last=False),
            work=open_work(view, earlier and earlier.work),
        )

    def _last_part(self, view: SessionNote, settled: Settled | None) -> Extract:
        """The last part also has whatever may change as the session goes on: names, properties and the user's notes."""
        note, document, spans = self._note, self._document, view.spans()
        chunks = _chunks(spans)
        day = chunks[-1].day if chunks else None
        for section in (section for lines in self._own_lines for section in sections(lines)):
            heading = section.headings[-1] if section.headings else ""
            chunks += (Chunk(heading, lines, day, is_persons=True) for lines in cut(section.lines))
        names = list(dict.fromkeys([note["title"], *note.properties.all("aliases")]))
        if _opens_with_lookup(spans, settled) and not note.has_users_title:  # it only repeats the question
            names = [""]
        chunks, terms = chunks or [Chunk("", [Line(1, "", False)])], property_terms(note.properties.values)
        # A search within any of the session's days must find its names.
        part, days = (settled.parts, settled.digest["days"]) if settled else (0, {})
        found = analysed(self._file, document, names, self._tags, chunks, terms, part, map(date.fromisoformat, days))
        times = _times(spans, settled)
        row = SessionRow(
            document,
            short_id(note["agent"], note["session_id"]),
            min(times, default=None),
            max(times, default=None),
            digest(view, settled and settled.digest),
        )
        found = self._with_rows(found, view)
        work = [(document.id, fact) for fact in work_facts(view, settled and settled.work)]
        return found._replace(session=row, facts=[*found.facts, *work])

    def _with_rows(self, found: Extract, view: SessionNote) -> Extract:
        spans, facts = view.spans(), [(self._document.id, fact) for fact in facts_of(view)]
        return found._replace(actions=list(_minor_actions(self._document, spans)), touches=touches(spans), facts=facts)


def _times(spans: list[TurnSpan], earlier: Settled | None) -> list[float]:
    return [span.time.timestamp() for span in spans] + ([earlier.first_turn, earlier.last_turn] if earlier else [])


def _opens_with_lookup(spans: list[TurnSpan], earlier: Settled | None) -> bool:
    return earlier.opens_with_lookup if earlier else bool(spans) and _is_lookup(*spans[:2])


def _chunks(spans: list[TurnSpan]) -> list[Chunk]:
    return [
        chunk for span, reply in zip_longest(spans, spans[1:]) for chunk in _from_turn(span, _is_lookup(span, reply))
    ]


def _is_lookup(span: TurnSpan, reply: TurnSpan | None = None) -> bool:
    """Return whether a turn is a question put to the memory. Weighed like prose, it would outrank its own answer."""
    if span.role != "person" or len(span.lines) > 6:
        return False
    text = "".join(span.lines).strip()
    asked = reply and any(asks_jadis(event.subject) for event in reply.events.values())
    return text.startswith(("/recall", "/jadis", "$recall")) or bool(asked and "?" in text)


def _minor_actions(session: Document, spans: list[TurnSpan]) -> Iterator[ActionRow]:
    for span in spans:
        for event in span.events.values():
            if event.verb == "action" and (action := from_description(event.subject)).action in MINOR:
                key, time = f"{span.key} {event.subject}", span.local_time
                what = action.action, action.repo, action.pointer, action.title
                where = session.session_id, session.agent, session.project
                yield ActionRow(session.id, key, str(time.date()), time.timestamp(), *what, *where, True)


def _from_turn(span: TurnSpan, is_lookup: bool) -> Iterator[Chunk]:
    plain = span.plain_lines()
    lines = mark_code(span.lines, span.line)
    for at, (number, written, is_code) in enumerate(lines):
        is_minor = is_lookup or at in span.events
        if is_minor or written != plain[at]:
            lines[at] = Line(number, plain[at], is_code or is_minor)
    heading, day = heading_of(span.role, span.local_time, span.label), span.local_time.date()
    task = "" if span.role == "person" else span.label
    asking = [span.line + at for at, event in span.events.items() if asks_jadis(event.subject)]
    decisions = decision_lines(span)
    for run in cut(lines):
        decides = any(run[0].number < each.stop and each.start <= run[-1].number for each in decisions)
        asks = is_lookup or any(run[0].number <= number <= run[-1].number for number in asking)
        yield Chunk(heading, run, day, task, span.role == "person", turn=span, is_lookup=asks, is_decision=decides)
