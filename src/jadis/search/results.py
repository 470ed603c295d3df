"""What a search returns."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")


class Result(NamedTuple):
    docid: str
    score: float
    file: str
    path: str
    line: int
    title: str
    heading: str | None
    snippet: str
    collection: str
    kind: str
    date: str | None = None
    context: str | None = None
    session_id: str | None = None
    agent: str | None = None
    project: str | None = None
    pointer: str | None = None
    body: str | None = None
    explain: dict[str, float] | None = None

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}


class Results(list[Item]):
    """A list, with what the reader should know about it."""

    def __init__(self, items: Iterable[Item] = (), notices: Iterable[str | None] = ()) -> None:
        super().__init__(items)
        self.notices = [notice for notice in notices if notice]
