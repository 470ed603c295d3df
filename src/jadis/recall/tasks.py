"""The vault's open checkboxes, and whether the subject of an old one ever came up again."""

import re
from datetime import date, timedelta
from typing import Any, NamedTuple

from jadis.facts.tasks import OPEN_CHECKBOX
from jadis.index.queries import Scope, SumOf, Terms
from jadis.index.rows import Passage, TaskRow
from jadis.index.store import Index
from jadis.index.terms import analyse, fold
from jadis.periods import now
from jadis.recall.sources import Source, flattened, source_in
from jadis.search.results import Results

_LISTED = 20
_OLD = 14  # days
_MOST_WORDS, _CANDIDATES = 12, 6
_LEAST_SHARE = 0.6  # of a task's words, where rare ones count for more
# Tags, addresses, dates and fields, as plug-ins for tasks add them, are not its subject.
_NOT_ITS_SUBJECT = re.compile(r"(?<!\S)#\S+|\S+://\S+|\d{4}-\d\d-\d\d|\[\w+::[^\]]*\]|\^\w+$")


class Task(NamedTuple):
    kind: str
    """Always `task`, which tells it from the sessions' open work in the same list."""
    text: str
    state: str
    """`came up again` or `never came up again`. It is empty for a recent task."""
    note: str
    age_days: int | None
    came_up: Source | None
    source: Source

    def as_dict(self) -> dict[str, Any]:
        return flattened(self._asdict() | {"came_up": self.came_up and self.came_up._asdict()})


def open_tasks(index: Index, text: str, projects: list[str], *, everything: bool) -> Results[Task]:
    """Return the tasks that hold these words, newest first. A project's are those that name it, or whose note does."""
    words, names = fold(text).split(), list(map(fold, projects))
    rows = index.catalogue.tasks(-1 if everything or words or names else 10 * _LISTED)
    files = index.catalogue.files_by_id({row.file for row in rows})
    distinct: dict[tuple[str, int], TaskRow] = {}  # A note may be in two collections.
    for row in rows:
        said = fold(f"{row.text} {row.title} {files[row.file].relative}") if words or names else ""
        if all(word in said for word in words) and (not names or any(name in said for name in names)):
            distinct.setdefault((files[row.file].path, row.line), row)
    shown = list(distinct.values())[: None if everything else _LISTED]
    notice = f"These are the notes' {_LISTED} latest tasks. --all lists every one." * (len(shown) < len(distinct))
    return Results((_task(index, row, files[row.file].uri) for row in shown), [notice])


def _task(index: Index, row: TaskRow, address: str) -> Task:
    age = (now().date() - date.fromisoformat(row.date)).days if row.date else None
    source = Source(row.date, None, None, address, row.line)
    if age is not None and age < _OLD:
        return Task("task", row.text, "", row.title, age, None, source)
    later = _later_mention(index, row)
    return Task("task", row.text, "came up again" if later else "never came up again", row.title, age, later, source)


def _later_mention(index: Index, row: TaskRow) -> Source | None:
    """Find a later note, session or journal line on a task's subject, or else a note that has no date."""
    stems = list(dict.fromkeys(analyse(_NOT_ITS_SUBJECT.sub(" ", row.text))[1].split()))[:_MOST_WORDS]
    rarities = {stem: index.passages.rarity(stem) for stem in stems}
    anywhere = Scope(excluded=[row.document], without_lookups=True)
    later = [anywhere.during((date.fromisoformat(row.date) + timedelta(1), date.max))] if row.date else []
    # Some undated note holds nearly any one word.
    for scope in [*later, anywhere] if len(stems) > 1 else later * len(stems):
        for match in index.passages.best(SumOf([Terms("stems", [stem]) for stem in stems]), scope, _CANDIDATES):
            passage = index.catalogue.passage(match.document, match.passage)
            is_later = passage and (not passage.date or not row.date or passage.date > row.date)
            if passage and is_later and (line := _line_about(passage, rarities)):
                return source_in(index.catalogue, match.document, passage.date, line)
    return None


def _line_about(passage: Passage, rarities: dict[str, float]) -> int | None:
    """A task that was only copied to another day, and is still open there, has not come up."""
    for at, line in enumerate(passage.text.split("\n")):
        held = rarities.keys() & analyse(line)[1].split()
        is_about = sum(map(rarities.__getitem__, held)) >= _LEAST_SHARE * sum(rarities.values())
        if is_about and len(held) >= min(2, len(rarities)) and not OPEN_CHECKBOX.match(line):
            return passage.line + at
    return None
