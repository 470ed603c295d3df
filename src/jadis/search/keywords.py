"""Rank by keywords: BM25 of a document's best passage, plus BM25 of the whole, plus what its name says."""

from collections.abc import Iterable
from typing import NamedTuple

from tantivy import Query

from jadis.index.fulltext import TextIndex, any_of, restricted
from jadis.index.store import Index
from jadis.search.filters import Filters
from jadis.search.question import Question, Term, Words

# Within a passage's score, against 1 for a stem in its prose.
PAIR, EXACT_WORD, HEADING, CODE, COMPLETION = 0.3, 0.3, 0.5, 0.3, 0.3
# The parts of a document's score. Each is first scaled by the best that any document has.
PASSAGE, DOCUMENT, NAME, PERSON, PERIOD, IDENTIFIER = 1.0, 1.0, 0.5, 0.5, 0.5, 3.0

_CANDIDATES = 100
_SHORTEST_START = 4


class Hit(NamedTuple):
    document: int
    passage: int | None
    """None if only its name matched."""
    parts: dict[str, float]

    @property
    def score(self) -> float:
        return sum(self.parts.values())


class KeywordRanking:
    def __init__(self, index: Index, question: Question, filters: Filters) -> None:
        self._passages, self._documents = index.passages, index.documents
        self._question, self._filters = question, filters
        self.completions = {term: self._complete(term) for term in question.terms}
        self._required = [self._containing(phrase, ()) for phrase in question.phrases]
        self._excluded = [self._containing(term.words, term.stems) for term in question.excluded]

    def best(self, limit: int) -> list[Hit]:
        question = self._question
        if not question.terms:
            return []
        depth = max(_CANDIDATES, 2 * limit)
        in_passages = self._passage_query()
        in_documents = {
            "document": self._stems_query({"stems": 1, "code_stems": CODE}),
            "name": self._name_query(),
            "person": self._stems_query({"persons_stems": 1}),
        }
        is_named = self._documents.match("names", [question.name])
        named = self._search(self._documents, is_named, depth)
        whole = [self._containing(term.words, term.stems) for term in question.identifiers]

        # Any document that does well on one part is a candidate, and all candidates are then scored on every part.
        candidates = {*named, *self._search(self._passages, in_passages, 2 * depth)}
        candidates.update(self._search(self._documents, in_documents["document"], depth))
        candidates.update(self._search(self._documents, in_documents["name"], depth))
        for found in whole:
            candidates.update(self._search(self._passages, in_passages, depth, self.among(self._passages, found)))
        timely = {}
        if question.period:
            timely = self._search(self._passages, in_passages, 2 * depth, self._passages.between(*question.period))
            candidates.update(timely)

        passages = self._search(self._passages, in_passages, None, self.among(self._passages, candidates))
        scores = {"passage": passages} | {
            part: self._search(self._documents, query, None, self.among(self._documents, candidates))
            for part, query in in_documents.items()
        }
        weights = {"passage": PASSAGE, "document": DOCUMENT, "name": NAME, "person": PERSON}
        scale = {part: weights[part] / max((score for score, _ in scores[part].values()), default=1) for part in scores}
        hits = []
        for document in candidates:
            parts = {part: found[document][0] * scale[part] for part, found in scores.items() if document in found}
            if document in timely:
                parts["period"] = PERIOD * sum(parts.values()) * timely[document][0] / passages[document][0]
            if share := sum(document in found for found in whole):
                parts["identifier"] = IDENTIFIER * share / max(len(question.terms) - 2, 1)
            if document in named:
                parts["exact name"] = 2 * sum(weights.values())
            if document in passages or document in named or self._matches_by_name_alone(parts):
                hits.append(Hit(document, (timely.get(document) or passages.get(document) or (0, None))[1], parts))
        return sorted(hits, key=lambda hit: (-round(hit.score, 5), hit.document))

    def _matches_by_name_alone(self, parts: dict[str, float]) -> bool:
        return "name" in parts

    @staticmethod
    def among(text: TextIndex, documents: Iterable[int]) -> Query:
        return text.among("document", documents)

    def _search(self, text: TextIndex, query: Query, limit: int | None, *within: Query) -> dict[int, tuple[float, int]]:
        """The best score in each document, with the passage that has it."""
        required = [*within, *self._filters.queries(text), *(self.among(text, found) for found in self._required)]
        query = restricted(query, required, [self.among(text, found) for found in self._excluded])
        best: dict[int, tuple[float, int]] = {}
        for score, document, passage in text.best(query, limit or text.searcher.num_docs):
            best.setdefault(document, (score, passage))
        return best

    def _containing(self, words: Words, stems: Words) -> set[int]:
        """The documents that hold these words, or these stems, in a row."""
        forms = [("words", words), ("stems", stems)]
        in_text = (
            self._passages.match(kind + field, terms) for field, terms in forms for kind in ("", "code_") if terms
        )
        in_name = (self._documents.match("name_" + field, terms) for field, terms in forms if terms)
        return self._passages.documents(any_of(in_text)) | self._documents.documents(any_of(in_name))

    def _passage_query(self) -> Query:
        text, clauses = self._passages, []
        for term in self._question.terms:
            clauses += _weighted(text, term.words, {"words": EXACT_WORD, "code_words": EXACT_WORD * CODE}, term.weight)
            clauses.append(self._stem_clause(text, term, {"stems": 1, "code_stems": CODE, "headings": HEADING}))
        for pair in self._question.pairs:
            clauses += _weighted(text, pair, {"stems": PAIR, "code_stems": PAIR * CODE})
        for words in (*self._question.phrases, *(term.words for term in self._question.identifiers)):
            clauses += _weighted(text, words, {"words": 1, "code_words": CODE})
        return any_of(clauses)

    def _stems_query(self, fields: dict[str, float]) -> Query:
        """Whole documents keep no positions, so a pair of CJK characters is looked for as two."""
        single = (term._replace(stems=(stem,)) for term in self._question.terms for stem in term.stems)
        return any_of(self._stem_clause(self._documents, term, fields) for term in single)

    def _name_query(self) -> Query:
        text = self._documents
        clauses = [self._stem_clause(text, term, {"name_stems": 1}) for term in self._question.terms]
        return any_of(
            clauses + [each for pair in self._question.pairs for each in _weighted(text, pair, {"name_stems": PAIR})]
        )

    def _stem_clause(self, text: TextIndex, term: Term, fields: dict[str, float]) -> Query:
        """The stem, or failing that a longer word that it starts."""
        own = any_of(_weighted(text, term.stems, fields, term.weight))
        longer = [any_of(_weighted(text, (stem,), fields, weight)) for stem, weight in self.completions.get(term, ())]
        return Query.disjunction_max_query([own, *longer]) if longer else own

    def _complete(self, term: Term) -> list[tuple[str, float]]:
        """Longer stems that start with this word. However rare, none may outweigh the word itself."""
        word = term.words[0]
        if len(word) < _SHORTEST_START or len(term.stems) != 1 or term.weight < 1 or word.isdigit():
            return []
        if any(word in phrase for phrase in self._question.phrases):
            return []
        from jadis.index.terms import stem

        fields = ((self._passages, "words"), (self._passages, "code_words"), (self._documents, "name_words"))
        longer = (
            found for text, field in fields for found, _ in text.searcher.terms_with_prefix(field, word, limit=12)
        )
        stems = [each for each in dict.fromkeys(map(stem, longer)) if each != term.stems[0]][:12]
        rarity = self._passages.rarity(term.stems[0])
        return [(each, COMPLETION * min(rarity / self._passages.rarity(each), 1)) for each in stems]


def _weighted(text: TextIndex, terms: Words, fields: dict[str, float], weight: float = 1) -> list[Query]:
    return [Query.boost_query(text.match(field, terms), boost * weight) for field, boost in fields.items() if terms]
