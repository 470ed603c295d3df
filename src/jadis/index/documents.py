"""What a file puts in the index.

A document is what a search returns once: a note, a session or a journal line. An excerpt comes from one of its
passages.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from hashlib import blake2b
from itertools import zip_longest
from typing import NamedTuple

import orjson

from jadis.files import explain, read_text
from jadis.index.catalogue import ActionRow, Document, File, Passage
from jadis.index.fulltext import facet
from jadis.index.terms import analyse
from jadis.journal.actions import MINOR
from jadis.journal.note import JournalLine, describe, from_description, is_journal, read_lines
from jadis.journal.vocabulary import keywords
from jadis.notes.escape import unescape
from jadis.notes.note import Hints, read_note, tags_of
from jadis.notes.passages import PASSAGE_SIZE, Line, cut, mark_code, sections
from jadis.notes.properties import Properties, read_properties
from jadis.sessions.digest import digest
from jadis.sessions.model import short_id
from jadis.sessions.note import EVENT_STARTS, SessionNote, Span, heading_of, read_event
from jadis.sessions.recalled import asks_jadis

_LARGEST_FILE = 100_000_000
_SEPARATOR = " \x01 "  # a term that no query holds, so that no phrase runs across it


class Draft(NamedTuple):
    """A passage that has no id yet."""

    heading: str
    lines: list[Line]
    day: date | None = None
    keywords: str = ""
    """What it is found by beside its text: its headings."""
    is_persons: bool = False
    context: str = ""


class Extract(NamedTuple):
    """A file's rows for the catalogue, each with its JSON for the full-text index."""

    documents: list[tuple[Document, str]]
    passages: list[tuple[Passage, str]]
    actions: list[ActionRow]
    warning: str | None = None


def extract(file: File, hints: Hints) -> Extract:
    try:
        text = read_text(file.path, _LARGEST_FILE)
    except OSError as error:
        return Extract([], [], [], f"Skipped {file.path}: {explain(error)}.")
    properties = read_properties(text)
    if SessionNote.describes(properties):
        return _from_session(file, SessionNote(text, properties))
    if is_journal(properties):
        return _from_journal(file, text)
    return _from_note(file, text, properties, hints)


def _from_note(file: File, text: str, properties: Properties, hints: Hints) -> Extract:
    note = read_note(text, properties, file.relative, hints)
    drafts: list[Draft] = []
    for section, following in zip_longest(note.sections, note.sections[1:]):
        runs = list(cut(section.lines))
        heading = section.headings[-1] if section.headings else ""
        if heading and not runs and not (following and following.headings[:-1] == section.headings):
            runs = [[Line(section.line, heading, False)]]  # no passage stands under it to carry its words
        path = " ".join(section.headings)
        drafts += (Draft(heading, lines, note.date, path, context=path) for lines in runs)
    if note.details or not drafts:
        drafts.append(Draft("", [Line(1, note.details[:PASSAGE_SIZE], False)], note.date))
    # A name says what the whole note is about, so it also counts as a heading of the first passage.
    drafts[0] = drafts[0]._replace(keywords=" ".join(dict.fromkeys([*note.names, *note.tags, drafts[0].keywords])))
    document = Document(_id(file.id), file.id, note.title, note.kind, _iso(note.date))
    found = _analysed(file, document, note.names, note.tags, drafts)
    return found._replace(warning=note.warning and f"{file.path}: {note.warning}.")


def _from_session(file: File, note: SessionNote) -> Extract:
    spans, own_parts = note.layout()
    own_lines = [mark_code(lines, first) for first, lines in own_parts]
    lookups = [_is_lookup(span, reply) for span, reply in zip_longest(spans, spans[1:])]
    drafts = [draft for span, is_lookup in zip(spans, lookups, strict=True) for draft in _from_turn(span, is_lookup)]
    day = drafts[-1].day if drafts else None
    for section in (section for lines in own_lines for section in sections(lines)):
        heading = section.headings[-1] if section.headings else ""
        drafts += (Draft(heading, lines, day, is_persons=True) for lines in cut(section.lines))
    document = Document(
        id=_id(file.id),
        file=file.id,
        title=note["title"] or file.relative,
        kind="session",
        date=note["date"][:10] or None,
        session_id=note["session_id"],
        short_id=short_id(note["agent"], note["session_id"]),
        agent=note["agent"],
        project=note["project"] or None,
        started=min((span.time.timestamp() for span in spans), default=None),
        ended=max((span.time.timestamp() for span in spans), default=None),
        digest=_json(digest(note, spans)),
    )
    names = list(dict.fromkeys([note["title"], *note.properties.all("aliases")]))
    if any(lookups[:1]) and not note.has_users_title:  # it only repeats the question
        names = [""]
    tags = tags_of(note.properties, own_lines[0] + own_lines[1])
    found = _analysed(file, document, names, tags, drafts or [Draft("", [Line(1, "", False)])])
    return found._replace(actions=list(_minor_actions(document, spans)))


def _is_lookup(span: Span, reply: Span | None) -> bool:
    """A question put to the memory. It weighs as little as a command, or it would outrank its own answer."""
    if span.role != "person" or len(span.lines) > 6:
        return False
    text = "".join(span.lines).strip()
    asked = reply and any(line.startswith(EVENT_STARTS) and asks_jadis(line) for line in reply.lines)
    return text.startswith(("/recall", "/jadis", "$recall")) or bool(asked and "?" in text)


def _minor_actions(session: Document, spans: list[Span]) -> Iterator[ActionRow]:
    for span in spans:
        for event in (read_event(line) for line in span.lines if line.startswith("- action ")):
            if event and (action := from_description(event.subject)).action in MINOR:
                key, time = f"{span.key} {event.subject}", span.time.astimezone()
                what = action.action, action.repo, action.pointer, action.title
                where = session.session_id, session.agent, session.project
                yield ActionRow(session.id, key, str(time.date()), time.timestamp(), *what, *where, True)


def _from_journal(file: File, text: str) -> Extract:
    found = Extract([], [], [])
    for key, (number, day, action, origin) in {_key(line): line for line in read_lines(text)}.items():
        agent, session_id, project = (field or None for field in origin[3:6]) if origin else (None, None, None)
        title = action.title or action.pointer or action.action
        document = Document(_id(file.id, key), file.id, title, "action", str(day), session_id, None, agent, project)
        draft = Draft("", [Line(number, f"{day} · {describe(action)}", False)], day, keywords(action.action))
        line = _analysed(file, document, [title, action.repo or ""], [], [draft._replace(is_persons=True)])
        time = origin.time if origin else datetime(day.year, day.month, day.day, tzinfo=UTC)
        what = action.action, action.repo, action.pointer or None, action.title
        found.documents.extend(line.documents)
        found.passages.extend(line.passages)
        found.actions.append(
            ActionRow(document.id, key, str(day), time.timestamp(), *what, session_id, agent, project, False)
        )
    return found


def _key(line: JournalLine) -> str:
    return f"{line.origin.key if line.origin else line.day} {describe(line.action)}"


def _from_turn(span: Span, is_lookup: bool) -> Iterator[Draft]:
    plain = unescape("\n".join(span.lines)).split("\n")
    lines = mark_code(span.lines, span.line)
    for at, (number, written, is_code) in enumerate(lines):
        is_minor = is_lookup or written.startswith(EVENT_STARTS)
        if is_minor or written != plain[at]:
            lines[at] = Line(number, plain[at], is_code or is_minor)
    heading, day = heading_of(span.role, span.time, span.label), span.time.astimezone().date()
    return (Draft(heading, run, day, span.label, span.role == "person") for run in cut(lines))


def _analysed(file: File, document: Document, names: list[str], tags: list[str], drafts: list[Draft]) -> Extract:
    facets = _facets(file, document, tags)
    identity = _id(document.id, facets)
    passages = []
    prose_stems, code_stems, persons_stems = [], [], []
    heading_stems: dict[str, None] = {}
    repeats: Counter[int] = Counter()
    for draft in drafts:
        text = "\n".join([line.text for line in draft.lines])
        words, stems = analyse(" ".join([line.text for line in draft.lines if not line.is_code]))
        code_words, code = analyse(" ".join([line.text for line in draft.lines if line.is_code]))
        heading_words, heading = analyse(draft.keywords)
        prose_stems.append(stems)
        code_stems.append(code)
        heading_stems[heading] = None
        if draft.is_persons:
            persons_stems.append(stems)

        # The id stands for all that is indexed, so a passage that did not change is never indexed again.
        content = _id(identity, text, draft.day, draft.keywords, draft.is_persons, len(code))
        repeats[content] += 1
        has_meaning = len(stems.split(maxsplit=2)) > 1 if document.kind == "session" else bool(stems or code or heading)
        passage = Passage(
            id=content + repeats[content],
            document=document.id,
            line=draft.lines[0].number,
            heading=draft.heading,
            date=_iso(draft.day),
            context=draft.context if has_meaning else None,
            text=text,
        )
        fields = {"id": passage.id, "document": document.id, "facets": facets, "day": _ordinals([draft])}
        if heading_words:
            words, stems = heading_words + _SEPARATOR + words, heading + _SEPARATOR + stems
        fields |= {"stems": stems, "words": words}
        fields |= {"code_stems": code, "code_words": code_words, "headings": heading}
        passages.append((passage, _json(fields)))

    name_words, name_stems = zip(*map(analyse, [*names, *tags]), strict=True)
    fields = {"document": document.id, "facets": facets, "day": _ordinals(drafts)}
    fields |= {"stems": " ".join([*prose_stems, *heading_stems]), "code_stems": " ".join(code_stems)}
    fields |= {"persons_stems": " ".join(persons_stems), "name_words": _SEPARATOR.join(name_words)}
    fields["name_stems"] = " ".join(dict.fromkeys(name_stems))
    if not document.short_id and document.kind != "action":
        fields["names"] = [" ".join(words.split()) for words in name_words[: len(names)]]
    return Extract([(document, _json(fields))], passages, [])


def _facets(file: File, document: Document, tags: list[str]) -> list[str]:
    nested = {"/".join(parts[: depth + 1]) for parts in (tag.split("/") for tag in tags) for depth in range(len(parts))}
    values = [("collection", file.collection), ("kind", document.kind), *(("tag", tag) for tag in sorted(nested))]
    values += [("project", document.project or ""), ("agent", document.agent or "")]
    values += [("session", document.session_id or "")]
    return [facet(name, value) for name, value in values if value]


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _ordinals(drafts: Iterable[Draft]) -> list[int]:
    return sorted({draft.day.toordinal() for draft in drafts if draft.day})


def _id(*parts: object) -> int:
    data = "\0".join(map(str, parts)).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 2
