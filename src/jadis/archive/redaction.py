"""Apply today's redaction patterns to what this machine archived before."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from jadis.archive.journal import is_ours, read_journals
from jadis.archive.ledger import Ledger
from jadis.archive.purge import request_purge
from jadis.archive.sweep import remove_drafts
from jadis.config import Config
from jadis.files import explain, locked, read_text, write_atomically
from jadis.journal.note import reworded
from jadis.redact import redact
from jadis.sessions.note import SessionNote
from jadis.work import Reporter, in_parallel


def redact_archive(config: Config, ledger: Ledger, reporter: Reporter) -> None:
    """The caller holds the archive's lock."""
    machine, hide = config.machine(), partial(redact, extra=config.secret_patterns)
    request_purge(config.places)
    remove_drafts(config)
    ledger.look_at_notes(everywhere=True)
    paths = [path for path, (_, by) in ledger.notes().items() if by == machine and path.is_file()]
    with in_parallel(partial(_redact_note, machine, hide), paths) as problems:
        for path, problem in zip(paths, reporter.track(problems, len(paths), "Redacting"), strict=True):
            if problem:
                reporter.warn(f"{path} was not redacted: {problem}.")
    with locked(config.places.state / "journal.lock"):
        for path, text in read_journals(config.actions_folder).items():
            if is_ours(text, machine) and (hidden := reworded(text, hide)) != text:
                write_atomically(path, hidden)


def _redact_note(machine: str, hide: Callable[[str], str], path: Path) -> str | None:
    """Returns what kept it from being done."""
    try:
        note = SessionNote(read_text(path))
        if note["machine"] != machine or not SessionNote.describes(note.properties):
            return None
        if note.is_newer_format:
            return "a newer jadis wrote it. Upgrade, then rebuild again"
        if (text := note.reworded(hide)) != note.text:
            write_atomically(path, text)
    except OSError as error:
        return explain(error)
    return None
