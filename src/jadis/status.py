"""The state of the memory, and what needs attention."""

from datetime import datetime
from typing import Any, NamedTuple

from jadis import agents
from jadis.config import Config
from jadis.index.store import Index, list_notes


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


class Status(NamedTuple):
    config: str
    archive: str
    index_folder: str
    updated: str | None
    """When the index last changed, or None if there is none yet."""
    notes: int
    passages: int
    collections: list[CollectionInfo]
    agents: list[AgentInfo]
    problems: list[str]
    """Each with its fix."""

    def as_dict(self) -> dict[str, Any]:
        nested = {name: [item._asdict() for item in getattr(self, name)] for name in ("collections", "agents")}
        return self._asdict() | nested


def collections(config: Config, problems: list[str]) -> list[CollectionInfo]:
    return [
        CollectionInfo(each.name, str(each.path), each.mask, each.kind, len(stamps or ()), each.built_in)
        for each, stamps in list_notes(config, problems.append)
    ]


def status(config: Config, index: Index | None) -> Status:
    problems = list(config.warnings)
    found = collections(config, problems)
    if not config.archive_is_reachable():
        problems.append(f"The archive is not there: {config.archive}. Mount its drive.")
    if not index:
        problems.append("There is no index yet. Run `jadis update`.")
    sessions = index.catalogue.count_sessions() if index else {}
    updated = index and datetime.fromtimestamp(index.catalogue.fact("updated")).astimezone()
    return Status(
        config=str(config.places.config_file),
        archive=str(config.archive),
        index_folder=str(config.places.cache / "index"),
        updated=updated.isoformat(timespec="seconds") if updated else None,
        notes=sum(collection.notes for collection in found),
        passages=index.catalogue.fact("passages") if index else 0,
        collections=found,
        agents=[
            AgentInfo(name, len(list(agents.load(name).find_logs(config))), sessions.get(name, 0))
            for name in agents.NAMES
        ],
        problems=problems,
    )
