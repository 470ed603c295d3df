"""Bring the archive up to date with every agent's logs."""

import zlib
from collections import Counter
from collections.abc import Collection, Container
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from jadis import clients
from jadis.archive import journal
from jadis.archive.forgetting.purge import purge_request
from jadis.archive.forgetting.sweep import sweep
from jadis.archive.ledger import Ledger, damage_report, discard_ledger, is_corrupt
from jadis.archive.moving import finish_move
from jadis.archive.recovery.conflicts import (
    journal_was_reverted,
    journals_lost_keys,
    recover_from_copies,
    remember_journals,
)
from jadis.archive.recovery.skipped import save_skipped
from jadis.archive.recovery.vanished import vanished_report
from jadis.archive.strays import all_logs
from jadis.clients.base import Log
from jadis.config import Config
from jadis.sessions.note import FORMAT
from jadis.system.drives import naming_a_full_disk
from jadis.system.files import locked
from jadis.system.jobs import Reporter
from jadis.system.workers import SideJobs


class Archived(NamedTuple):
    new: int = 0
    updated: int = 0
    actions: int = 0
    waiting: int = 0
    """The sessions whose note was damaged, offloaded or being edited. The next update tries them again."""


NamedLog = tuple[str, str]
"""An agent, and the name of one of its logs."""

NoteJobs = SideJobs[Path, Any] | None
"""What the workers that read the logs should also do with each new note, once it is written."""


def update_archive(
    config: Config,
    reporter: Reporter,
    *,
    reread: bool = False,
    named: Collection[NamedLog] = (),
    note_jobs: NoteJobs = None,
) -> Archived:
    """Archive the logs that changed. If some are `named`, and all of those were read before, no other is looked at."""
    with locked(config.places.state / "archive.lock"), naming_a_full_disk(config.places.state):
        config.share()
        # Read again, since `setup` may have moved the archive while this waited.
        config = Config(config.places)
        finish_move(config)
        try:
            return _update(config, reporter, reread, named, note_jobs)
        except Exception as error:
            if not is_corrupt(error):
                raise
        discard_ledger(config.places)
        return _update(config, reporter, reread, named, note_jobs)


def _update(
    config: Config, reporter: Reporter, reread: bool, named: Collection[NamedLog], note_jobs: NoteJobs
) -> Archived:
    config.require_archive()
    _check_rules(config)
    with closing(Ledger(config)) as ledger:
        vanished = ledger.vanished()
        ledger.look_at_notes()
        recover_from_copies(config, ledger)
        sweep(config, ledger)
        if reread:
            from jadis.archive.redaction import redact_archive

            redact_archive(config, ledger, reporter)
        archived = archive_logs(config, reporter, ledger, reread=reread, named=named, note_jobs=note_jobs)
        for problem in vanished_report(config) if ledger.vanished().keys() - vanished.keys() else ():
            reporter.warn(problem)
    return archived


def archive_logs(
    config: Config,
    reporter: Reporter,
    ledger: Ledger,
    *,
    reread: bool = False,
    restoring: Container[str] = (),
    named: Collection[NamedLog] = (),
    note_jobs: NoteJobs = None,
) -> Archived:
    """Archive the logs that changed, and commit the ledger. The caller holds the archive's lock."""
    batch = None
    if journals_lost_keys(config):
        from jadis.archive import bookmarks

        bookmarks.discard_all(config.places)  # They pass over the actions that the journals had.
        reread = reread or journal_was_reverted(config)
    if reread or (named and not all(ledger.has_log(name) for _, name in named)):
        named = ()  # A new log may be a fork, whose origin must be archived first.
    if logs := _changed_logs(config, ledger, reread, named):
        from jadis.archive.batch import Batch

        (batch := Batch(config, ledger, restoring)).archive(logs, reporter, note_jobs)
    for doubt in config.exclusions.new_doubts if config.excluded else ():
        reporter.warn(doubt)
    save_skipped(config.places, batch.skipped if batch else {}, named or None)
    recorded = journal.record(config, batch.actions if batch else [])
    ledger.commit()
    if batch:
        batch.save_bookmarks()
    with suppress(OSError):
        remember_journals(config)
    for problem in damage_report(config) if ledger.damaged() else ():
        reporter.warn(problem)
    outcomes = batch.outcomes if batch else Counter()
    return Archived(outcomes["new"], outcomes["updated"], len(recorded), outcomes["waiting"])


def _check_rules(config: Config) -> None:
    for number, rule in enumerate(config.rules, 1):
        from jadis.journal.rules.user import check_rule

        if problem := check_rule(rule):
            raise config.error(f"has a mistake in rule {number}: {problem.rstrip('.')}")
    _ = config.secret_patterns  # a bad pattern stops the update here, rather than once for each log


def _changed_logs(config: Config, ledger: Ledger, reread: bool, named: Collection[NamedLog]) -> dict[Log, bool]:
    """Return the logs to read, each with whether the ledger vouches for what an earlier update took from it."""
    # A new rule, or a project that is no longer excluded, applies to the logs already read. So does a new format.
    settings = zlib.crc32(ascii([config.rules, config.excluded, FORMAT]).encode())
    # Until a purge has discarded them, bookmarks may hold what was forgotten.
    may_carry_on = not reread and not purge_request(config.places).exists()
    known, changed = ledger.log_stamps(), {}
    for agent in map(clients.load, sorted({agent for agent, _ in named}) or clients.NAMES):
        own = (agent.log_at(name) for owner, name in named if owner == agent.name)
        found = filter(None, own) if named else all_logs(config, agent).values()
        stamps = {log._replace(stamp=log.stamp ^ settings): known.pop(log.name, None) for log in found}
        for log in agent.oldest_first([log for log, last in stamps.items() if last != log.stamp or reread]):
            changed[log] = may_carry_on and stamps[log] is not None
    if not named:
        ledger.drop_logs(known)
    return changed
