"""The memory as `jadis serve` holds it: kept warm, and with the further questions that its page asks.

These are no part of the public API.
"""

from jadis.clients.caller import Caller
from jadis.config import Config
from jadis.index.embedder import Embedder
from jadis.index.store import Index
from jadis.index.warm import WarmIndexer, Warmth
from jadis.memory import Memory
from jadis.recall import activity
from jadis.recall.fixes import Fix, latest_fixes
from jadis.recall.project import ProjectHistory, history_of
from jadis.recall.reading import Reading, reading
from jadis.recall.timeline import SessionInfo, Sessions
from jadis.search.question import parse
from jadis.search.results import Results
from jadis.search.spelling import respelled
from jadis.search.typed import completed
from jadis.system.jobs import Reporter


class BrowsableMemory(Memory):
    def __init__(self, reporter: Reporter) -> None:
        # Those who call are elsewhere, so this process's own session and folder say nothing about them.
        super().__init__(reporter=reporter, caller=Caller())
        self._warmth = Warmth()

    def _indexer(self, config: Config) -> WarmIndexer:
        return WarmIndexer(config, self._reporter, self._warmth)

    def choices(self) -> dict[str, list[str]]:
        """Return the values that each filter can take. With nothing in the memory, there is no `kind`."""

        def ask(config: Config, index: Index) -> dict[str, list[str]]:
            has_meaning = Embedder(config, self._reporter).has_vectors()
            return {
                "project": index.catalogue.values_of("project"),
                "agent": index.catalogue.values_of("agent"),
                "kind": index.catalogue.values_of("kind"),
                "collection": [collection.name for collection in config.collections],
                "mode": ["hybrid", "meaning"] * has_meaning,
            }

        return self._read(ask)

    def completed(self, text: str) -> str:
        """Return a question that is being typed, with its last word finished."""
        return self._read(lambda _, index: completed(index, text))

    def close_spellings(self, text: str) -> str:
        """Return the words that a search tries in place of the unknown ones of a text, if nothing matches."""
        return self._read(lambda _, index: " ".join(respelled(index, parse(text))[1].values()))

    def reading(self, reference: str) -> Reading:
        return self._read(lambda config, index: reading(config, index, reference))

    def calendar(self, project: str | None, agent: str | None) -> activity.Calendar:
        return self._read(lambda config, ix: activity.calendar(ix.catalogue, _history(config, ix, project), agent))

    def projects(self, name: str | None = None) -> list[activity.ProjectActivity]:
        return self._read(lambda config, index: activity.projects(_history(config, index, name)))

    def latest_sessions(self, project: str | None, count: int | None) -> list[SessionInfo]:
        def ask(config: Config, index: Index) -> list[SessionInfo]:
            return list(Sessions(index).described(_history(config, index, project).sessions(count)).values())

        return self._read(ask)

    def latest_fixes(self, project: str, count: int) -> Results[Fix]:
        return self._facts(project, lambda index, history: latest_fixes(index.catalogue, history, count))


def _history(config: Config, index: Index, project: str | None) -> ProjectHistory:
    if project:
        return history_of(config, index.catalogue, "", [project])
    return ProjectHistory(config, index.catalogue, None)
