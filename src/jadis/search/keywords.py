"""Rank by keywords: BM25 of a document's best passage, plus BM25 of the whole, plus what its name says."""

from collections.abc import Iterable
from typing import NamedTuple

from tantivy import Query

from jadis.index.fulltext import TextIndex, any_of, restricted
from jadis.index.store import Index
from jadis.search.clauses import Clauses
from jadis.search.filters import Filters
from jadis.search.question import Question, Term, Words

# The parts of a score. Each is first scaled by the best that any document has.
WEIGHTS = {"passage": 1.0, "document": 1.5, "name": 0.65, "person": 0.65}
_PERIOD_BONUS = 0.5
_IDENTIFIER_BONUS = 4.0
_LEAST_OF_NAME = 0.6  # the share of the question that a name must hold to earn its full weight
_CANDIDATES = 100

Scores = dict[int, tuple[float, int]]
"""For each document, its best score and the passage that has it."""


class Hit(NamedTuple):
    document: int
    passage: int | None
    """None if only its name matched."""
    parts: dict[str, float]

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    def plus(self, part: str, score: float) -> "Hit":
        return self._replace(parts=self.parts | {part: score})


class KeywordRanking:
    def __init__(self, index: Index, question: Question, filters: Filters) -> None:
        self._passages, self._documents = index.passages, index.documents
        self.question, self._filters = question, filters
        self.clauses = Clauses(index, question)
        self.rarities = {
            each: term.weight * index.passages.rarity(each)
            for term in question.terms
            for each in term.stems or term.words
        }
        """How telling each of the question's terms is."""
        self._required = [self._containing(Term(phrase, ())) for phrase in question.phrases]
        self._excluded = [self._containing(term) for term in question.excluded]

    def best(self, limit: int, also: Iterable[int] = ()) -> list[Hit]:
        """Any document that does well on one part is a candidate, and each is then scored on every part."""
        question, passages, documents = self.question, self._passages, self._documents
        if not question.terms:
            return []
        depth = max(_CANDIDATES, 2 * limit)
        in_passages, in_documents = self.clauses.for_passages(), self.clauses.for_documents()
        named = self._search(documents, documents.match("names", [question.name]), depth)
        whole = [self._containing(identifier) for identifier in question.identifiers]
        timely = self._in_period(in_passages, 2 * depth)

        candidates = {*also, *named, *timely, *self._search(passages, in_passages, 2 * depth)}
        for part in ("document", "name"):
            candidates.update(self._search(documents, in_documents[part], depth))
        for holders in whole:
            candidates.update(self._search(passages, in_passages, depth, passages.among("document", holders)))

        best = self._search(passages, in_passages, None, passages.among("document", candidates))
        among = documents.among("document", candidates)
        scores = {part: self._search(documents, query, None, among) for part, query in in_documents.items()}
        parts = self._scaled({"passage": best, **scores})
        for document, (score, _) in timely.items():
            own = parts.setdefault(document, {})
            share = score / best[document][0] if document in best else 0
            own["period"] = _PERIOD_BONUS * (sum(own.values()) * share or 1)
        for document in parts:
            if held := sum(document in holders for holders in whole):
                parts[document]["identifier"] = _IDENTIFIER_BONUS * held / max(len(question.terms) - 3, 1)
        top = max((sum(own.values()) for own in parts.values()), default=1)
        for document in named:
            parts.setdefault(document, {})["exact name"] = top

        if self._filters.is_dated:  # a document found by its name alone must show a passage of those days
            by_name = passages.among("document", {*named, *scores["name"]} - best.keys())
            best |= self._search(passages, by_name, None)
        best |= timely
        hits = [
            Hit(document, best[document][1] if document in best else None, own)
            for document, own in parts.items()
            if document in best or "name" in own or "exact name" in own
        ]
        return sorted(hits, key=lambda hit: (-round(hit.score, 5), hit.document))

    def allowed(self, documents: Iterable[int]) -> set[int]:
        """Those that pass the filters, hold the phrases and none of the excluded words."""
        return set(self._search(self._documents, self._documents.among("document", documents), None))

    def all_allowed(self) -> set[int] | None:
        """None if nothing restricts them."""
        if self._filters.facets or self._required or self._excluded:
            return set(self._search(self._documents, Query.all_query(), None))
        return None

    def _in_period(self, query: Query, limit: int) -> Scores:
        """The matches in the period that the question names. If it names nothing else, all of that period."""
        if not (period := self.question.period):
            return {}
        if self.question.asks_only_when:
            query = any_of([query, Query.const_score_query(Query.all_query(), 0)])
        return self._search(self._passages, query, limit, self._passages.between(*period))

    def _scaled(self, scores: dict[str, Scores]) -> dict[int, dict[str, float]]:
        parts: dict[int, dict[str, float]] = {}
        for part, found in scores.items():
            top = max((score for score, _ in found.values()), default=0)
            if part == "name":
                top = max(top, _LEAST_OF_NAME * self.clauses.ideal_name_score())
            for document, (score, _) in found.items():
                parts.setdefault(document, {})[part] = WEIGHTS[part] * score / top
        return parts

    def _search(self, text: TextIndex, query: Query, limit: int | None, *within: Query) -> Scores:
        required = [*within, *self._filters.queries(text), *(text.among("document", each) for each in self._required)]
        query = restricted(query, required, [text.among("document", each) for each in self._excluded])
        best: Scores = {}
        for score, document, passage in text.best(query, limit):
            best.setdefault(document, (score, passage))
        return best

    def _containing(self, term: Term) -> set[int]:
        """The documents that hold these words, or these stems, in a row."""
        forms: list[tuple[str, Words]] = [form for form in (("words", term.words), ("stems", term.stems)) if form[1]]
        in_text = (self._passages.match(kind + field, terms) for field, terms in forms for kind in ("", "code_"))
        in_name = (self._documents.match("name_" + field, terms) for field, terms in forms)
        return self._passages.documents(any_of(in_text)) | self._documents.documents(any_of(in_name))
