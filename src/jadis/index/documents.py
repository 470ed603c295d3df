"""Read a note, a chat log, a session or a journal into the documents and passages that the index holds."""

from itertools import zip_longest

from jadis.config import ACTIONS, SESSIONS
from jadis.facts.tasks import task_facts
from jadis.index.analysis import Chunk, Extract, analysed, iso, make_id
from jadis.index.journal_rows import action_row, key_of
from jadis.index.properties import property_terms
from jadis.index.queries import DAY
from jadis.index.rows import Document, File, Settled
from jadis.index.sessions import after_settled, from_session
from jadis.journal.note import describe, is_journal, read_lines
from jadis.journal.remembered import NOTE
from jadis.journal.vocabulary import keywords
from jadis.notes.attachments import attachment_text, is_attachment, is_pdf
from jadis.notes.chat import read_chat
from jadis.notes.dates import date_in_path
from jadis.notes.note import Hints, Note, read_note
from jadis.notes.passages import PASSAGE_SIZE, Line, cut, mark_code
from jadis.notes.properties import Properties, read_properties
from jadis.sessions.note import SessionNote
from jadis.system.files import read_text, read_user_text
from jadis.system.limits import LARGEST_NOTE
from jadis.text import shorten

_LONGEST_EXCHANGE = 4000


def extract(file: File, hints: Hints, settled: Settled | None = None) -> Extract:
    if settled and hints.chat is None and (rest := after_settled(file, settled)):
        return rest
    if hints.chat is None and is_attachment(file.relative):
        return _from_attachment(file, hints)
    is_archive = file.collection in (SESSIONS, ACTIONS)
    text = (read_text if is_archive else read_user_text)(file.path, LARGEST_NOTE)
    if hints.chat is not None:
        return _from_chat(file, text, hints)
    properties = read_properties(text)
    if SessionNote.describes(properties):
        return from_session(file, SessionNote(text, properties))
    if is_journal(properties):
        return _from_journal(file, text)
    return _from_note(file, read_note(text, properties, file.relative, hints), properties)


def _from_attachment(file: File, hints: Hints) -> Extract:
    none, is_paged = Properties({}, 0), is_pdf(file.relative)
    note = read_note(attachment_text(file.path), none, file.relative, hints)
    stem, kind = note.names[0], hints.kind or ("pdf" if is_paged else "canvas")
    note = note._replace(title=stem, names=[stem], kind=kind, tags=[] if is_paged else note.tags)
    return _from_note(file, note, none, is_paged=is_paged)


def _from_note(file: File, note: Note, properties: Properties, *, is_paged: bool = False) -> Extract:
    chunks: list[Chunk] = []
    for section, following in zip_longest(note.sections, note.sections[1:]):
        runs = list(cut(section.lines))
        heading = section.headings[-1] if section.headings else ""
        if heading and not runs and not (following and following.headings[:-1] == section.headings):
            runs = [[Line(section.line, heading, False)]]  # no passage stands under it to carry its words
        path = "" if is_paged else " ".join(section.headings)  # "Page 3" says nothing of a subject
        chunks += (Chunk(heading, lines, note.date, path, context=path) for lines in runs)
    if note.details or not chunks:
        chunks.append(Chunk("", [Line(1, note.details[:PASSAGE_SIZE], False)], note.date))
    # A name says what the whole note is about, so it also counts as a heading of the first passage.
    chunks[0] = chunks[0]._replace(keywords=" ".join(dict.fromkeys([*note.names, *note.tags, chunks[0].keywords])))
    document = Document(make_id(file.id), file.id, note.title, note.kind, iso(note.date))
    terms = property_terms(properties.values | ({"tags": note.tags} if note.tags else {})) + [DAY] * note.is_of_a_day
    found = analysed(file, document, note.names, note.tags, chunks, terms)
    tasks = [] if is_paged else [(document.id, fact) for fact in task_facts(note)]
    return found._replace(warning=note.warning and f"{file.path}: {note.warning}.", facts=tasks)


def _from_chat(file: File, text: str, hints: Hints) -> Extract:
    if not (exchanges := read_chat(text, hints.chat or {})):
        problem = f"{file.path} has content but no messages. Name its fields under `fields` in the collection's config."
        return Extract([], [], [], problem if text.strip() else None)
    chunks = []
    for exchange in exchanges:
        lines, asked = mark_code(exchange.text.split("\n"), 1), shorten(exchange.question, 80)
        # Only a very long reply is cut, and each of its parts is still found by the question.
        runs = [lines] if len(exchange.text) <= _LONGEST_EXCHANGE else cut(lines)
        for place, run in enumerate(runs):
            again, day = asked if place else "", exchange.day or date_in_path(file.relative, None)
            chunks.append(
                Chunk(again, [line._replace(number=exchange.line) for line in run], day, again, context=again)
            )
    title = shorten(exchanges[0].question, 80) or file.relative
    document = Document(make_id(file.id), file.id, title, hints.kind or "chat", iso(chunks[0].day))
    return analysed(file, document, [""], [], chunks)


def _from_journal(file: File, text: str) -> Extract:
    found = Extract([], [], [])
    for key, line in {key_of(line): line for line in read_lines(text)}.items():
        (number, day, action, _), row = line, action_row(make_id(file.id, key), line)
        title = action.title or action.pointer or action.action
        document = Document(row.document, file.id, title, "action", str(day), row.session_id, row.agent, row.project)
        lines = [Line(number, f"{day} · {describe(action)}", False)]
        chunk = Chunk("", lines, day, keywords(action.action), is_persons=True, is_decision=action.action == NOTE)
        indexed = analysed(file, document, [title, action.repo or ""], [], [chunk])
        found.documents.extend(indexed.documents)
        found.passages.extend(indexed.passages)
        found.actions.append(row)
    return found
