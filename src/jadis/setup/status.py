"""The state of the memory, and what needs attention."""

import os
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from jadis import clients
from jadis.archive.ledger import damage_report
from jadis.archive.recovery.conflicts import copies_report
from jadis.archive.recovery.skipped import skipped_logs
from jadis.archive.recovery.vanished import vanished_report
from jadis.clients.base import Client, Installable, WithHooks
from jadis.config import ACTIONS, Config
from jadis.config.schema import Embedding
from jadis.errors import NoVectorsError
from jadis.index.embedder import Embedder
from jadis.index.store import Index, list_notes
from jadis.models import prepared
from jadis.models.specs import RERANKER
from jadis.notes.attachments import is_pdf
from jadis.reminders.known import said_lately
from jadis.setup.health import background_failures, last_runs
from jadis.setup.installation import inspect, is_by_plugin
from jadis.setup.skill import Skill
from jadis.system.drives import is_full
from jadis.system.jobs import Reporter
from jadis.system.places import Places
from jadis.text import count


class CollectionInfo(NamedTuple):
    name: str
    path: str
    mask: str
    kind: str | None
    notes: int
    built_in: bool

    def as_dict(self) -> dict[str, Any]:
        return self._asdict()


class AgentInfo(NamedTuple):
    name: str
    logs: int
    sessions: int
    hooks_installed: bool
    last_run: str | None
    last_error: str | None


class MeaningInfo(NamedTuple):
    obstacle: str | None
    """Why search by meaning is not in use, and what to do. It is None when it is in use."""
    embedded: int = 0
    passages: int = 0

    def describe(self) -> str:
        return self.obstacle or f"{self.embedded:,} of {self.passages:,} passages embedded"


class Status(NamedTuple):
    config: str
    archive: str
    index: str  # type: ignore[assignment]  # hides tuple.index
    updated: str | None
    """When the index last changed, or None if there is none yet."""
    notes: int
    passages: int
    meaning: MeaningInfo
    collections: list[CollectionInfo]
    skipped: list[str]
    """The vault's folders that are not searched."""
    agents: list[AgentInfo]
    problems: list[str]
    """What needs attention, each with its fix."""
    reminders: Mapping[str, int] = {}
    """How many were given in the last 30 days, on a `prompt` and on a `failure`."""

    def as_dict(self) -> dict[str, Any]:
        nested = {name: [item._asdict() for item in getattr(self, name)] for name in ("collections", "agents")}
        return self._asdict() | nested | {"meaning": self.meaning._asdict()}


def collections(config: Config, problems: list[str]) -> list[CollectionInfo]:
    return [
        CollectionInfo(each.name, str(each.path), each.mask, each.kind, len(stamps or ()), each.built_in)
        for each, stamps in list_notes(config, problems.append)
        if stamps != {} or not each.of_vault  # leaves out a vault's folder that holds no note, such as attachments
    ]


def stale_skips(config: Config) -> list[str]:
    return [
        f"The skipped folder {name} is not there. If it was renamed or moved, its notes are searched now. "
        f"Correct `skip_folders` in {config.places.config_file}."
        for folder, name in config.skipped.items()
        if not config.vault_is_missing and not folder.exists()
    ]


def status(config: Config, index: Index | None) -> Status:
    problems = [*config.warnings, *(config.exchange.pending() if config.exchange else ())]
    found = collections(config, problems)
    if not config.archive_is_reachable() and not config.is_in_missing_vault(config.archive):
        problems.append(
            f"The archive is not there: {config.archive}. "
            "Mount its drive, or run `jadis setup --archive` with its new path."
        )
    problems += stale_skips(config)
    problems += config.exclusions.doubts() if config.excluded else ()
    problems += (
        f"The disk that holds {folder} is full, so nothing new is kept. Free some room, and run `jadis update`."
        for folder in list(filter(is_full, (config.archive, config.places.state, config.places.cache)))[:1]
    )
    problems += [*damage_report(config), *copies_report(config), *vanished_report(config)]
    if not index:
        problems.append("There is no index yet. Run `jadis update`.")
    problems += _unindexed(index) if index else ()
    sessions = index.catalogue.count_sessions() if index else {}
    problems += (
        f"The last {run.event} in the background failed at {run.time[:16]}: {run.error} Run `jadis {run.event}`."
        for run in background_failures(config.places)
    )
    known = [_agent(config, clients.load(name), sessions.get(name, 0), problems) for name in clients.NAMES]
    meaning = _meaning(config, index)
    if meaning.obstacle and config.semantic is not False and config.embedding != Embedding():
        problems.append(f"Search is by keyword only. {meaning.obstacle}")
    if config.rerank and (obstacle := prepared.obstacle(RERANKER, config.places)):
        problems.append(f"`rerank` is set, and has no effect. {obstacle}")
    updated = index and datetime.fromtimestamp(index.catalogue.state("updated")).astimezone()
    return Status(
        config=str(config.places.config_file),
        archive=str(config.archive),
        index=str(config.places.cache / "index"),
        updated=updated.isoformat(timespec="seconds") if updated else None,
        notes=sum(collection.notes for collection in found),
        passages=index.catalogue.state("passages") if index else 0,
        meaning=meaning,
        collections=found,
        skipped=list(config.skipped.values()),
        agents=known,
        problems=problems,
        reminders={"prompt": 0, "failure": 0} | Counter(said.occasion for said in said_lately(config.places)),
    )


def _unindexed(index: Index) -> list[str]:
    """Report the files that gave the index nothing, since the update that warned of them may have run unseen."""
    found = [file for file in index.catalogue.files_without_documents() if file.collection != ACTIONS]
    found = [file for file in found if not is_pdf(file.relative)]  # A vault's scans are no problem to mend.
    files = [file for file in found if os.path.isfile(file.path) and os.path.getsize(file.path) > 2]
    problems = [
        f"{file.path} has content but no messages. Name its `fields` in the config."
        for file in files
        if file.chat_fields is not None
    ]
    if notes := [file.path for file in files if file.chat_fields is None]:
        problems.append(
            f"{count(len(notes), 'note')} could not be indexed, such as {notes[0]}. "
            "`jadis update --rebuild` names each, and says why."
        )
    return problems


def _meaning(config: Config, index: Index | None) -> MeaningInfo:
    embedder = Embedder(config, Reporter())
    if (obstacle := embedder.obstacle()) or not index:
        return MeaningInfo("off" if config.semantic is False else obstacle)
    from jadis.index.backlog import Backlog

    backlog = Backlog(embedder.provider, config.places, index)
    if config.embedding.url:
        try:
            embedder.vector_of("Does the endpoint answer?")
        except NoVectorsError as error:
            obstacle = str(error)
    return MeaningInfo(obstacle, backlog.total - len(backlog.waiting), backlog.total)


def _has_skill(agent: Installable, places: Places) -> bool:
    return bool(Skill(agent, places).installed_as()) or is_by_plugin(agent, places)


def _agent(config: Config, agent: Client, sessions: int, problems: list[str]) -> AgentInfo:
    installed, faults = inspect(agent, config.places) if isinstance(agent, Installable) else (False, [])
    if installed and isinstance(agent, Installable) and not _has_skill(agent, config.places):
        faults.append("the skill is not installed. Run `jadis setup` again.")
    if skipped := skipped_logs(config.places, agent.name):
        faults.append(
            f"{count(len(skipped), 'log')} could not be archived, such as {skipped[-1][0]}: {skipped[-1][1]}. "
            "Keep a copy, since the client may delete it, and upgrade jadis."
        )
    faults += (
        f"its folder {folder} is not there. Correct `logs` in the config."
        for folder in config.log_folders(agent.name)
        if not folder.is_dir() and not config.is_in_missing_vault(folder)
    )
    runs = last_runs(config.places, agent.name)
    failed = next((run for run in runs if run.error), None)
    # Input that could not be read has no event of its own to clear it, so any later run does.
    if failed and (failed is runs[0] or failed.event != "input"):
        faults.append(f"its {failed.event} hook failed: {failed.error} `jadis update` catches up on what it missed.")
    problems += (f"{agent.title}: {fault}" for fault in faults)
    error = f"{failed.time[:16]} {failed.event}: {failed.error}" if failed else None
    logs = len(list(agent.find_logs(config)))
    has_hooks = installed and isinstance(agent, WithHooks)
    return AgentInfo(agent.name, logs, sessions, has_hooks, runs[0].time if runs else None, error)
