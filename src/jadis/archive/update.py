"""Bring the archive up to date with every agent's logs."""

from collections import Counter
from contextlib import closing
from functools import partial
from typing import NamedTuple

from jadis import agents
from jadis.agents.base import Log
from jadis.archive.ledger import Ledger
from jadis.archive.writer import NoteWriter
from jadis.config import Config
from jadis.errors import JadisError
from jadis.files import explain, locked
from jadis.sessions.model import Session
from jadis.work import Reporter, in_parallel


class Archived(NamedTuple):
    new: int = 0
    updated: int = 0


def update_archive(config: Config, reporter: Reporter, *, reread: bool = False) -> Archived:
    if not config.archive_is_reachable():
        raise JadisError(
            f"The archive's place, {config.archive.parent}, is not there. Mount its drive, "
            f"or correct `archive` in {config.places.config_file}."
        )
    with locked(config.places.state / "archive.lock"), closing(Ledger(config)) as ledger:
        ledger.look_at_notes()
        logs = _changed_logs(config, ledger, reread)
        writer = NoteWriter(config, ledger)
        outcomes: Counter[str | None] = Counter()
        with in_parallel(partial(_read, config), logs) as results:
            for log, sessions in zip(logs, reporter.track(results, len(logs), "Archiving sessions"), strict=True):
                try:
                    if isinstance(sessions, JadisError):
                        raise sessions
                    outcomes.update(map(writer.archive, sessions))
                    ledger.set_log(log.path, log.stamp)
                except JadisError as error:
                    reporter.warn(f"Skipped {log.path}: {error}.")
        ledger.commit()
    return Archived(outcomes["new"], outcomes["updated"])


def _changed_logs(config: Config, ledger: Ledger, reread: bool) -> list[Log]:
    known = ledger.log_stamps()
    changed = []
    for agent in map(agents.load, agents.NAMES):
        found = [log for log in agent.find_logs(config) if known.pop(log.path, None) != log.stamp or reread]
        changed += agent.oldest_first(found)
    ledger.drop_logs(known)
    return changed


def _read(config: Config, log: Log) -> list[Session] | JadisError:
    try:
        return agents.load(log.agent).read(log, config)
    except Exception as error:  # no log, whatever is in it, may keep the others from being archived
        return JadisError(explain(error))
