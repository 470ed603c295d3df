"""Read the logs that changed, on every core, and write their sessions' notes in order."""

from collections import Counter
from collections.abc import Container
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from jadis import clients
from jadis.archive import bookmarks
from jadis.archive.bookmarks import Reading
from jadis.archive.ledger import Ledger
from jadis.archive.writer import NoteWriter, Outcome
from jadis.clients.base import Log
from jadis.config import Config
from jadis.errors import JadisError
from jadis.sessions.builder import NeedsWholeLogError
from jadis.system.files import explain
from jadis.system.jobs import Reporter
from jadis.system.workers import SideJobs, in_parallel


class Batch:
    def __init__(self, config: Config, ledger: Ledger, restoring: Container[str]) -> None:
        self._config, self._ledger = config, ledger
        self._writer = NoteWriter(config, ledger, restoring)
        self._bookmarks: dict[Log, bytes] = {}
        self.actions = self._writer.actions
        self.outcomes: Counter[Outcome] = Counter()
        self.skipped: dict[Log, str] = {}
        """Why each log that could not be archived was skipped."""

    def archive(self, logs: dict[Log, bool], reporter: Reporter, note_jobs: SideJobs[Path, Any] | None) -> None:
        """Archive these logs. Each comes with whether it may be read from its bookmark."""
        with in_parallel(partial(_read, self._config), list(logs.items()), note_jobs) as readings:
            for log, reading in zip(logs, reporter.track(readings, len(logs), "Archiving sessions"), strict=True):
                try:
                    try:
                        self._write(log, reading)
                    except NeedsWholeLogError:
                        self._write(log, _read(self._config, (log, False)))
                except JadisError as error:
                    reporter.warn(f"Skipped {log.name}: {error}.")
                    self.skipped[log] = str(error)
                while note_jobs and self._writer.new_notes:
                    note_jobs.add(self._writer.new_notes.pop())

    def save_bookmarks(self) -> None:
        bookmarks.save(self._config.places, self._bookmarks)

    def _write(self, log: Log, reading: Reading | JadisError) -> None:
        if isinstance(reading, JadisError):
            raise reading
        self.outcomes.update(done := [self._writer.archive(session) for session in reading.sessions])
        if "waiting" in done:  # for a note's repair, so the log is read again
            self._ledger.drop_logs([log.name])
            return
        self._ledger.set_log(log.name, log.stamp)
        # A bookmark holds the text of the last session alone.
        if reading.bookmark and reading.sessions and self._writer.may_cache(reading.sessions[-1]):
            self._bookmarks[log] = reading.bookmark


def _read(config: Config, job: tuple[Log, bool]) -> Reading | JadisError:
    log, may_carry_on = job
    try:
        return (bookmarks.read_from_bookmark if may_carry_on else bookmarks.read_whole)(config, log)
    except Exception as error:  # no log, whatever is in it, may keep the others from being archived
        return Reading([]) if _is_excluded(config, log) else JadisError(explain(error))


def _is_excluded(config: Config, log: Log) -> bool:
    with suppress(Exception):
        if config.excluded and (header := clients.load(log.agent).log_header(log)):
            return config.excludes(config.projects.of(header.cwd).name, header.cwd)
    return False
