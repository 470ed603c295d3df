"""What the three searches take beside their text."""

from typing import TypedDict

from jadis.search.filters import Day, Names


class FilterOptions(TypedDict, total=False):
    collection: Names
    kind: Names
    tag: Names
    since: Day
    until: Day
    project: Names
    agent: Names
    session: str | None


class SearchOptions(FilterOptions, total=False):
    limit: int | None
    """8 by default. None returns every match."""
    min_score: float
    full: bool
    explain: bool
    meaning: str | None
    """For `query`: other words than the keywords, to search by meaning."""
