"""One search, from the question to its results."""

import os
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from jadis import agents
from jadis.config import Config
from jadis.errors import UsageError
from jadis.files import read_text
from jadis.index.catalogue import Document, File
from jadis.index.store import Index
from jadis.index.terms import terms_of
from jadis.search.actions import with_actions_first
from jadis.search.excerpts import excerpt
from jadis.search.filters import Filters
from jadis.search.keywords import Hit, KeywordRanking
from jadis.search.question import Question, parse
from jadis.search.results import Result, Results
from jadis.text import shorten

DEFAULT_LIMIT = 8


class Options(NamedTuple):
    limit: int | None = DEFAULT_LIMIT
    min_score: float = 0
    full: bool = False
    explain: bool = False


class Search:
    def __init__(self, config: Config, index: Index, filters: Filters, options: Options) -> None:
        if options.limit is not None and options.limit < 1:
            raise UsageError(f"The limit must be 1 or more, not {options.limit}.")
        self._config, self._index, self._filters, self._options = config, index, filters, options
        self._limit = min(options.limit or 1 << 30, 1 << 30)

    def by_keywords(self, text: str) -> Results[Result]:
        question, notices = parse(text), []
        ranking = KeywordRanking(self._index, question, self._filters)
        hits = ranking.best(self._limit)
        if question.terms:
            hits = with_actions_first(self._index, question, ranking, hits, self._config.places.home)
        if not hits and question.terms:
            from jadis.search.spelling import respelled

            question, changes = respelled(self._index, question)
            ranking = KeywordRanking(self._index, question, self._filters)
            if changes and (hits := ranking.best(self._limit)):
                tried = ", ".join(f"{old} → {new}" for old, new in changes.items())
                notices.append(f"Nothing matched, so close spellings were tried: {tried}.")
        if question.excluded and not question.terms:
            notices.append("The query only excludes. Add a word to look for.")
        if self._filters.is_dated:
            notices.append("Undated notes are left out.")
        elif question.period and hits:
            notices.append(f"Favouring {question.period.describe()}.")
        hits = self._without_echo(hits)
        results = self._results(hits, question, self._weights(question, ranking))
        return Results(islice(takewhile(lambda r: r.score >= self._options.min_score, results), self._limit), notices)

    def _without_echo(self, hits: list[Hit]) -> list[Hit]:
        """The session that is asking holds the question's very words, and already knows what it said."""
        _, asking = agents.asking_session()
        own = self._index.catalogue.documents("session_id = ? AND digest IS NOT NULL", asking) if asking else []
        ids = {document.id for document in own}
        others = [hit for hit in hits if hit.document not in ids]
        if not others or len(others) == len(hits):
            return hits
        ceiling = others[min(len(others), 3) - 1].score * 0.9
        echoes = (hit.plus("asking session", min(ceiling - hit.score, 0)) for hit in hits if hit.document in ids)
        return sorted([*others, *echoes], key=lambda hit: -hit.score)

    def _weights(self, question: Question, ranking: KeywordRanking) -> dict[str, float]:
        """How telling each term is."""
        weights = {}
        for term in question.terms:
            for each in term.stems or term.words:
                weights[each] = term.weight * self._index.passages.rarity(each)
        return {stem: weight for longer in ranking.clauses.relatives.values() for stem, weight in longer} | weights

    def _results(self, hits: list[Hit], question: Question, weights: dict[str, float]) -> Iterator[Result]:
        confidence = None
        for hit, document, file in self._distinct(hits):
            passage = self._index.catalogue.passage(document.id, hit.passage)
            if not passage:  # an update is under way
                continue
            if confidence is None:
                text = f"{document.title} {passage.heading} {passage.text}"
                confidence = 0.9 if "action" in hit.parts else _confidence(question, weights, text)
            action = next(iter(self._index.catalogue.actions("document = ? AND NOT is_minor", document.id)), None)
            line, snippet = (passage.line, shorten(passage.text, 600)) if action else excerpt(passage, weights)
            yield Result(
                docid="#" + file.docid,
                score=max(round(confidence * hit.score / hits[0].score, 2), 0.01),
                file=file.uri,
                path=file.path,
                line=line,
                title=document.title,
                heading=passage.heading or None,
                snippet=snippet,
                collection=file.collection,
                kind=document.kind,
                date=passage.date,
                context=self._config.context_of(file.collection, file.relative),
                session_id=document.session_id,
                agent=document.agent,
                project=document.project,
                pointer=action.pointer if action else None,
                body=(passage.text if action else read_text(file.path)) if self._options.full else None,
                explain={part: round(score, 3) for part, score in hit.parts.items()} if self._options.explain else None,
            )

    def _distinct(self, hits: list[Hit]) -> Iterator[tuple[Hit, Document, File]]:
        """A file in two collections comes once, and so does a session with two notes."""
        catalogue, seen = self._index.catalogue, set()
        for hit in hits:
            for document in catalogue.documents("id = ?", hit.document):
                for file in catalogue.files("id = ?", document.file):
                    identity = document.short_id or file.path
                    for line in catalogue.actions("document = ? AND NOT is_minor", document.id):
                        identity = line.key
                    if identity not in seen and os.path.exists(file.path):
                        seen.add(identity)
                        yield hit, document, file


def _confidence(question: Question, weights: dict[str, float], best_text: str) -> float:
    """The best result's score, which follows how much of the question it holds. The others are scored against it."""
    found = set(terms_of(best_text))
    asked = {each: weights[each] for term in question.terms for each in term.stems or term.words}
    return 0.2 + 0.75 * sum(weight for each, weight in asked.items() if each in found) / sum(asked.values())
