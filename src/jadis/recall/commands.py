"""The commands that work in a project, by how many sessions used them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from jadis.facts.fact import CHORE, COMMAND
from jadis.index.catalogue import Catalogue
from jadis.index.rows import FactRow
from jadis.recall.project import ProjectHistory
from jadis.recall.sources import Source, flattened, source_of

if TYPE_CHECKING:
    from jadis.facts.commands import Uses
    from jadis.recall.sections import Briefed

_ROWS_FOR_THE_BRIEF = 400
_FAILING_SESSIONS = 2  # A command that no run passed in this many of its latest sessions has stopped working.
_MOST_USUAL = 4

# What people call a task, and the words that its commands hold.
TASKS = {
    "test tests testing tester": "test spec jest",
    "lint linter linters linting": "lint ruff clippy vet",
    "format formatter formatting formater formatage": "fmt format prettier black",
    "build compile compiler construire": "build make compile",
    "typecheck types typage": "typecheck tsc mypy pyright",
    "deploy deployer deploiement": "deploy",
    "install installer dependencies dependances": "install sync",
}


class WorkingCommand(NamedTuple):
    command: str
    sessions: int
    """How many sessions saw it pass."""
    passed: int
    failed: int
    source: Source
    """Its last run that passed."""

    def as_dict(self) -> dict[str, Any]:
        return flattened(self._asdict())


class Usage(NamedTuple):
    command: str
    sessions: int
    passed: int
    failed: int
    before_commit: int
    """How many sessions ran it between their last edit and a commit."""
    latest: FactRow


def working_commands(catalogue: Catalogue, history: ProjectHistory, text: str) -> list[WorkingCommand]:
    """Return the commands that hold these words. Uses of git and the like come only if there are words."""
    rows = history.facts(COMMAND) + (history.facts(CHORE) if text.strip() else [])
    return [
        WorkingCommand(*each[:4], source_of(catalogue, each.latest)) for each in matching(usages(rows), text.split())
    ]


def _together(rows: list[FactRow]) -> "tuple[FactRow, Uses]":
    """Add up a session's uses of a command, under the row of the last that passed."""
    uses: list[Uses] = [row.details for row in rows]
    latest = next((row for row, own in zip(rows, uses, strict=True) if own["passed"]), rows[0])
    passed, failed = sum(own["passed"] for own in uses), sum(own["failed"] for own in uses)
    return latest, {"passed": passed, "failed": failed, "before_commit": any(own["before_commit"] for own in uses)}


def usages(rows: Iterable[FactRow]) -> list[Usage]:
    """Return the commands that work, the most used first. The rows must come newest first."""
    by_command: dict[str, dict[str, list[FactRow]]] = {}
    for row in rows:
        # A long session has a row for each of its parts. A copy of its note has the same rows again.
        parts = by_command.setdefault(row.key, {}).setdefault(row.short_id, [])
        parts += [row] * (not parts or parts[0].document == row.document)
    found = []
    for command, by_session in by_command.items():
        uses: list[tuple[FactRow, Uses]] = list(map(_together, by_session.values()))
        if any(own["passed"] for _, own in uses[:_FAILING_SESSIONS]):
            passing = [row for row, own in uses if own["passed"]]
            passed, failed = sum(own["passed"] for _, own in uses), sum(own["failed"] for _, own in uses)
            before_commit = sum(own["before_commit"] for _, own in uses)
            found.append(Usage(command, len(passing), passed, failed, before_commit, passing[0]))
    return sorted(found, key=lambda each: (-each.sessions, -each.passed, -each.latest.time))


def matching(found: list[Usage], words: Iterable[str]) -> list[Usage]:
    """Keep the commands that hold each word, or a word for the same task: `fmt` for "format"."""
    for word in map(str.casefold, words):
        spellings = [word, *(each for names, held in TASKS.items() if word in names.split() for each in held.split())]
        found = [each for each in found if any(spelling in each.command.casefold() for spelling in spellings)]
    return found


def without_repeats(found: Iterable[Usage]) -> Iterator[Usage]:
    """Leave out each command whose steps were all given already."""
    given: set[str] = set()
    for usage in found:
        if not given.issuperset(steps := usage.command.split(" && ")):
            given.update(steps)
            yield usage


def usual_commands(briefed: "Briefed", room: int) -> list[str]:
    """Return the brief's line. A command is usual once two sessions have used it, and is given whole or not at all."""
    found = usages(briefed.history.facts(COMMAND, _ROWS_FOR_THE_BRIEF)) if briefed.history.project else []
    heading, shown = "Usual commands: ", list[str]()
    for usage in without_repeats(each for each in found if each.sessions > 1):
        item = f"`{usage.command}` ({usage.sessions}{'' if shown else ' sessions'})"
        if len(shown) < _MOST_USUAL and len(heading + " · ".join([*shown, item])) <= room:
            shown.append(item)
    return [heading + " · ".join(shown)] if shown else []
