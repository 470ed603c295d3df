"""Recover what only a sync tool's conflict copies hold, before the user deletes those."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from jadis.archive.journal import is_ours, read_journals
from jadis.archive.ledger import Ledger, read_files
from jadis.config import Config
from jadis.journal import note as journal
from jadis.notes.copies import lines_only_in, original_of
from jadis.sessions.model import Turn, make_key
from jadis.sessions.note import MY_NOTES, SessionNote
from jadis.system.files import EditedError, locked, read_text, visible_notes, write_atomically
from jadis.text import count, shorten

_KEYS = "journals.json"


def recover_from_copies(config: Config, ledger: Ledger) -> None:
    """Add to this machine's notes and journals what only their conflict copies hold. The copies stay as they are."""
    machine, notes = config.machine(), ledger.notes(only_several=True)
    for path, copy_path in _copies({path: owner for path, owner in notes.items() if owner[1] == machine}):
        with suppress(FileNotFoundError, EditedError):
            old, copy = SessionNote(read_text(path)), SessionNote(read_text(copy_path))
            if not _is_copy(old, copy) or old.is_newer_format or copy.is_newer_format:
                continue
            note = _extended_from_copy(old, copy) or old
            if _add_once(config, path, old.text, note.text, _remarks_only_in(copy, note), _own_lines(copy)):
                ledger.record(path, notes[path][0], machine, note.last_key, (span.key for span in note.spans()))
    if any(map(_original, visible_notes(config.actions_folder))):
        with locked(config.places.state / "journal.lock"), suppress(EditedError):
            _recover_actions(config, read_journals(config.actions_folder))


def copies_report(config: Config) -> list[str]:
    """Name the conflict copies that hold something that their original lacks, such as a tag or an edited turn."""
    notes = {file.path: (file.session, file.machine) for file in read_files(config) if file.machine}
    journals = [(path, copy) for copy in visible_notes(config.actions_folder) if (path := _original(copy))]
    report = []
    for path, copy_path in (*_copies(notes), *journals):
        with suppress(OSError):
            note, copy = SessionNote(read_text(path)), SessionNote(read_text(copy_path))
            lines = lines_only_in(copy.text, note.text) if _is_copy(note, copy) else []
            if copy["title"] and not copy.has_users_title:
                lines = [line for line in lines if not (line.startswith(("title:", "- ")) and copy["title"] in line)]
            if lines:
                report.append(
                    f"The conflict copy {copy_path} has {count(len(lines), 'line')} that {path.name} lacks, "
                    f'such as "{shorten(lines[0], 60)}". Copy over what you want to keep, and then delete it.'
                )
    return report


def journals_lost_keys(config: Config) -> bool:
    """Return whether one of our journals was deleted, or replaced by a version that lacks some of its actions."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        known, now = json.loads((config.places.state / _KEYS).read_bytes()), _keys_by_journal(config)
        return any(set(keys).difference(now.get(name, ())) for name, keys in known.items())
    return False


def journal_was_reverted(config: Config) -> bool:
    """Return whether an older version has replaced one of our journals. No edit takes a key from a journal's list."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        known = json.loads((config.places.state / _KEYS).read_bytes())
        return any(set(keys) < set(known.get(name, ())) for name, keys in _keys_by_journal(config).items())
    return False


def remember_journals(config: Config) -> None:
    path, keys = config.places.state / _KEYS, json.dumps(_keys_by_journal(config), sort_keys=True)
    if not path.exists() or path.read_bytes() != keys.encode():
        write_atomically(path, keys, durable=False)


def _keys_by_journal(config: Config) -> dict[str, list[str]]:
    paths = config.actions_folder.glob(f"????-??-{config.machine_in_file_names()}.md")
    return {path.name: sorted(journal.written_keys(read_text(path))) for path in paths}


def _original(copy: Path) -> Path | None:
    name = original_of(copy.name)
    return copy.with_name(name) if name != copy.name else None


def _copies(notes: Mapping[Path, object]) -> Iterator[tuple[Path, Path]]:
    """Pair the notes that share an owner and a folder. The one with the shortest name is the original."""
    originals: dict[object, Path] = {}
    for path in sorted(notes, key=lambda path: len(path.name)):
        if (original := originals.setdefault((notes[path], os.path.dirname(path)), path)) is not path:
            yield original, path


def _is_copy(note: SessionNote, other: SessionNote) -> bool:
    """Tell a copy from a note in which the session went on."""
    return note.time("started") == other.time("started")


def _add_once(config: Config, path: Path, old: str, new: str, remarks: list[str], source: list[str]) -> bool:
    """Write `new` with the user's remarks at its end, and return whether the file changed.

    Remarks are taken from the same `source` only once, so that the user can then edit or delete them.
    """
    receipt = config.places.state / "recovered" / make_key(path.name, *source)
    if remarks and not receipt.exists():
        new = new.rstrip("\n") + "\n\n" + "\n".join(remarks).strip("\n") + "\n"
    if new != old:
        write_atomically(path, new, based_on=old)
    if source and not receipt.exists():
        write_atomically(receipt, "", durable=False)
    return new != old


def _own_lines(note: SessionNote) -> list[str]:
    """Return what the user wrote above and below the transcript."""
    text = "\n".join(line for _, lines in note.layout.own_parts for line in lines if line.strip() != MY_NOTES)
    return text.strip("\n").split("\n") if text.strip() else []


def _remarks_only_in(copy: SessionNote, note: SessionNote) -> list[str]:
    """Return the copy's own lines from the first that the note lacks to the last, with any code block kept whole."""
    lines = _own_lines(copy)
    lacking = set(lines_only_in("\n".join(lines), "\n".join(_own_lines(note))))
    if not (places := [at for at, line in enumerate(lines) if line.strip() in lacking]):
        return []
    has_code = any(line.lstrip().startswith(("```", "~~~")) for line in lines)
    remarks = lines if has_code else lines[places[0] : places[-1] + 1]
    return remarks if f"\n{MY_NOTES}" in note.text else [MY_NOTES, "", *remarks]


def _extended_from_copy(note: SessionNote, copy: SessionNote) -> SessionNote | None:
    """Extend a note by what its copy holds after the note's end, so that what the user deleted stays deleted."""
    ended, later = note.time("ended"), copy.time("ended")
    if not (ended and later and later > ended):
        return None
    held = note.turns()
    keys = {turn.key for turn in held}
    turns: list[Turn] = []
    for turn in copy.turns():
        if turn.key not in keys and turn.time >= ended:
            turns.append(turn)
        elif held and turn.key == held[-1].key and (rest := _rest(held[-1], turn)):
            turns.append(rest)
    from jadis.archive.overview import with_overview

    return SessionNote(with_overview(SessionNote(note.extended(turns, "", later, copy.last_key))))


def _rest(start: Turn, whole: Turn) -> Turn | None:
    """Return what `whole` adds to the end of the turn `start`. Either may have lines that the other's format lacks."""
    from difflib import SequenceMatcher

    from jadis.archive.migration import joined, paragraphs

    held, pieces = paragraphs(start.parts), paragraphs(whole.parts)
    *matches, _ = SequenceMatcher(None, held, pieces, autojunk=False).get_matching_blocks()
    at_held, at, size = matches[-1] if matches else (0, 0, 0)
    reworded = sum(isinstance(piece, str) for piece in held[at_held + size :])
    parts = joined(pieces[at + size + reworded :])
    return whole._replace(parts=parts) if parts else None


def _recover_actions(config: Config, journals: dict[Path, str]) -> None:
    for copy, text in journals.items():
        if (path := _original(copy)) and path in journals and is_ours(journals[path], config.machine()):
            old, lines = read_text(path), list(journal.read_lines(text))
            keys, written = journal.written_keys(old), journal.lines_as_written(text)
            records = [
                line.origin._replace(link=_link_in(written[line.number]))
                for line in lines
                if line.origin and line.origin.key not in keys
            ]
            by_hand = [written[line.number] for line in lines if not line.origin]
            new = journal.with_actions(old, records) if records else old
            _add_once(config, path, old, new, lines_only_in("\n".join(by_hand), old), by_hand)


def _link_in(line: str) -> str:
    link = re.search(r"\[\[([^\[\]]*)\]\] <!-- jadis", line)
    return link[1] if link else ""
