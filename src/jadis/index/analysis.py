"""From a document's passages to its rows in the catalogue and its fields in the full-text index."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import blake2b
from typing import NamedTuple

import orjson

from jadis.facts.fact import Fact
from jadis.index.queries import DECISION, LOOKUP, facet
from jadis.index.rows import ActionRow, Document, File, Passage, SessionRow, Settled
from jadis.index.terms import analyse
from jadis.notes.passages import Line
from jadis.sessions.spans import TurnSpan
from jadis.sessions.touches import Touch
from jadis.text import is_fence

_SEPARATOR = " \x01 "  # a term that no query holds, so that no phrase runs across it


class Chunk(NamedTuple):
    """A run of lines, about to become a passage."""

    heading: str
    lines: list[Line]
    day: date | None = None
    keywords: str = ""
    """The words that it is found by beside its text, such as its headings."""
    is_persons: bool = False
    """The user wrote or said it, in a session or the journal."""
    context: str = ""
    turn: TurnSpan | None = None
    is_lookup: bool = False
    """It holds a question that was put to the memory."""
    is_decision: bool = False
    """It is found as a decision, though its document is of another kind."""


class Extract(NamedTuple):
    """A file's rows for the catalogue, each with its JSON for the full-text index."""

    documents: list[tuple[Document, str]]
    passages: list[tuple[Passage, str]]
    actions: list[ActionRow]
    warning: str | None = None
    session: SessionRow | None = None
    touches: Sequence[Touch] = ()
    facts: Sequence[tuple[int, Fact]] = ()
    """Each comes with the id of its document."""
    settled: Settled | None = None
    """Given this, the other fields hold only the last part of a long session."""
    newly_settled: "Sequence[Extract]" = ()
    keeps_settled: bool = False
    """Whether the parts that the index has settled still stand, and come before `newly_settled`."""


def analysed(
    file: File,
    document: Document,
    names: list[str],
    tags: list[str],
    chunks: list[Chunk],
    own_terms: Sequence[str] = (),
    part: int = 0,
    own_days: Iterable[date] = (),
) -> Extract:
    """The document has `own_terms` and `own_days`, which its passages do not carry. A long session has many parts."""
    facets = _facets(file, document, tags)
    identity = make_id(document.id, facets) + part
    passages = []
    prose_stems, code_stems, persons_stems = [], [], []
    heading_stems: dict[str, None] = {}
    repeats: Counter[int] = Counter()
    in_code = False
    for chunk in chunks:
        text = "\n".join([line.text for line in chunk.lines])
        words, stems = analyse(" ".join([line.text for line in chunk.lines if not line.is_code]))
        code_words, code = analyse(" ".join([line.text for line in chunk.lines if line.is_code]))
        heading_words, heading = analyse(chunk.keywords)
        prose_stems.append(stems)
        code_stems.append(code)
        heading_stems[heading] = None
        if chunk.is_persons:
            persons_stems.append(stems)

        # The id stands for all that is indexed, so a passage that did not change is never indexed again.
        content = make_id(
            identity, text, chunk.day, chunk.keywords, chunk.is_persons, len(code), *[DECISION] * chunk.is_decision
        )
        repeats[content] += 1
        # A word or two, such as a property's value, lie near every short question.
        embedded = (stems and words) if document.is_session else f"{chunk.context} {words} {code_words}"
        has_meaning = len(embedded.split(maxsplit=2)) > 2
        passage = Passage(
            id=content + repeats[content],
            document=document.id,
            line=chunk.lines[0].number,
            heading=chunk.heading,
            date=iso(chunk.day),
            context=chunk.context if has_meaning else None,
            text=text,
            starts_in_code=(in_code := in_code and chunk.lines[0].is_code),
        )
        if turn := chunk.turn:
            start = passage.line - turn.line
            events = {at: turn.events[start + at].verb for at in range(len(chunk.lines)) if start + at in turn.events}
            passage = passage._replace(
                role=turn.role, time=turn.local_time.isoformat(), exchange=turn.exchange, events=events
            )
        in_code ^= ("```" in text or "~~~" in text) and sum(is_fence(line.text) for line in chunk.lines) % 2 == 1
        own_facets = [
            facet("role", passage.role or "none"),
            *[LOOKUP] * chunk.is_lookup,
            *[DECISION] * chunk.is_decision,
        ]
        fields = {"id": passage.id, "document": document.id, "facets": facets + own_facets, "day": _ordinals(chunk.day)}
        if heading_words:
            words, stems = heading_words + _SEPARATOR + words, heading + _SEPARATOR + stems
        fields |= {"stems": stems, "words": words}
        fields |= {"code_stems": code, "code_words": code_words, "headings": heading}
        passages.append((passage, to_json(fields)))

    name_words, name_stems = zip(*map(analyse, [*names, *tags]), strict=True)
    own_terms = [*own_terms, *[DECISION] * any(chunk.is_decision for chunk in chunks)]
    days = _ordinals(*own_days, *[chunk.day for chunk in chunks])
    fields = {"document": document.id, "facets": [*facets, *own_terms], "day": days}
    fields |= {"stems": " ".join([*prose_stems, *heading_stems]), "code_stems": " ".join(code_stems)}
    fields |= {"persons_stems": " ".join(persons_stems), "name_words": _SEPARATOR.join(name_words)}
    fields["name_stems"] = " ".join(dict.fromkeys(name_stems))
    if part:
        fields["id"] = make_id(document.id, part)
    if not document.is_session and document.kind != "action":
        fields["names"] = [" ".join(words.split()) for words in name_words[: len(names)]]
    return Extract([(document, to_json(fields))], passages, [])


def _facets(file: File, document: Document, tags: list[str]) -> list[str]:
    nested = {"/".join(parts[: depth + 1]) for parts in (tag.split("/") for tag in tags) for depth in range(len(parts))}
    values = [("collection", file.collection), ("kind", document.kind), *(("tag", tag) for tag in sorted(nested))]
    values += [("project", document.project or ""), ("agent", document.agent or "")]
    values += [("session", document.session_id or "")]
    return [facet(name, value) for name, value in values if value]


def to_json(value: object) -> str:
    return orjson.dumps(value, default=list).decode()


def iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _ordinals(*days: date | None) -> list[int]:
    return sorted({day.toordinal() for day in days if day})


def make_id(*parts: object) -> int:
    data = "\0".join(map(str, parts)).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 2
