"""The extractors that run when a session is indexed. Changing what one yields needs a new index `VERSION`."""

from collections.abc import Callable, Iterable

from jadis.facts.commands import command_facts
from jadis.facts.fact import Fact
from jadis.facts.fixes import error_facts
from jadis.facts.rules import rule_facts
from jadis.sessions.note import SessionNote

EXTRACTORS: list[Callable[[SessionNote], Iterable[Fact]]] = [
    rule_facts,
    error_facts,
    command_facts,
]
"""Each is given one part of a long session at a time. Open work is not among them, as it goes from part to part."""


def facts_of(note: SessionNote) -> list[Fact]:
    return [fact for extractor in EXTRACTORS for fact in extractor(note)]
