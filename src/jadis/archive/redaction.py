"""Apply today's redaction patterns to what this machine archived before."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jadis.archive.forgetting.purge import request_purge
from jadis.archive.forgetting.sweep import remove_temporary_files
from jadis.archive.journal import is_ours, read_journals
from jadis.archive.ledger import Ledger
from jadis.archive.overview import with_overview
from jadis.config import Config
from jadis.journal.note import reworded
from jadis.privacy.redact import redact
from jadis.sessions.note import SessionNote
from jadis.system.files import explain, locked, read_text, write_atomically
from jadis.system.jobs import Reporter
from jadis.system.workers import in_parallel
from jadis.text import count


class _OnOtherMachine(NamedTuple):
    """The outcome for a note that has something to redact, but that only another machine may write."""

    machine: str


def redact_archive(config: Config, ledger: Ledger, reporter: Reporter) -> None:
    """Redact this machine's notes and journals again. The caller holds the archive's lock."""
    machine, hide = config.machine(), partial(redact, extra=config.secret_patterns)
    request_purge(config.places)
    remove_temporary_files(config)
    ledger.look_at_notes(everywhere=True)
    paths = [path for path in ledger.notes() if path.is_file()]
    elsewhere: Counter[str] = Counter()
    with in_parallel(partial(_redact_note, machine, hide), paths) as problems:
        for path, problem in zip(paths, reporter.track(problems, len(paths), "Redacting"), strict=True):
            if isinstance(problem, _OnOtherMachine):
                elsewhere[problem.machine] += 1
            elif problem:
                reporter.warn(f"{path} was not redacted: {problem}.")
    for other, notes in elsewhere.items():
        reporter.warn(f"There is text to redact in {count(notes, 'note')} of {other}. Run this on that machine too.")
    with locked(config.places.state / "journal.lock"):
        for path, text in read_journals(config.actions_folder).items():
            if is_ours(text, machine) and (hidden := reworded(text, hide)) != text:
                write_atomically(path, hidden)


def _redact_note(machine: str, hide: Callable[[str], str], path: Path) -> str | _OnOtherMachine | None:
    """Redact one note, and return what prevented it, if anything did."""
    try:
        note = SessionNote(read_text(path))
        if not SessionNote.describes(note.properties):
            return None
        if note["machine"] != machine:
            return _OnOtherMachine(note["machine"]) if note.reworded(hide) != note.text else None
        if note.is_newer_format:
            return "a newer jadis wrote it. Upgrade, then rebuild again"
        if (text := note.reworded(hide)) != note.text:
            write_atomically(path, with_overview(SessionNote(text)), based_on=note.text)
    except OSError as error:
        return explain(error)
    return None
