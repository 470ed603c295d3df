"""The times that an error was seen, and what fixed it."""

from typing import Any, NamedTuple

from jadis.errors import UsageError
from jadis.facts.error_words import ERROR, error_key
from jadis.facts.fixes import Sighting, State
from jadis.index.catalogue import Catalogue
from jadis.index.rows import FactRow
from jadis.recall.project import ProjectHistory
from jadis.recall.sightings import sightings
from jadis.recall.sources import Source, flattened, source_of
from jadis.search.results import Results

_ALIKE = 0.75


class Fix(NamedTuple):
    """One time that an error was seen."""

    state: State
    error: str
    command: str
    """The command that failed. An error that the person pasted has none."""
    changed: list[str]
    ran: list[str]
    passed_as: str
    explanation: str
    source: Source

    def as_dict(self) -> dict[str, Any]:
        return flattened(self._asdict())


def fixes(catalogue: Catalogue, history: ProjectHistory, error: str) -> Results[Fix]:
    """Return the sightings of an error: those that were fixed first, and among them the latest."""
    if not (asked := error_key(error)):
        raise UsageError('Give the words of an error, as in `jadis fixes "No module named requests"`.')
    rows = history.facts(ERROR)
    same = sightings(rows, asked)
    alike = [] if same else sightings(rows, asked, _ALIKE)
    notices = ["This very error was not seen. These are worded much like it."] * bool(alike)
    return Results((_fix(catalogue, row) for row in same or alike), notices)


def latest_fixes(catalogue: Catalogue, history: ProjectHistory, count: int) -> list[Fix]:
    """Return the errors that were fixed, newest first, each with its last fix."""
    latest: dict[str, FactRow] = {}
    for row in history.facts(ERROR):
        if len(latest) < count and row.details["state"] in ("fixed", "pasted"):
            latest.setdefault(row.key, row)
    return [_fix(catalogue, row) for row in latest.values()]


def _fix(catalogue: Catalogue, row: FactRow) -> Fix:
    seen: Sighting = row.details
    what = seen["state"], seen["error"], seen["command"]
    return Fix(*what, seen["changed"], seen["ran"], seen["passed_as"], seen["explanation"], source_of(catalogue, row))
