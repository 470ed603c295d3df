"""The index's Tantivy half. Passages and whole documents are indexed apart, since BM25 compares like with like.

Text arrives already cut into terms (see `terms`), so Tantivy only splits it at spaces.
"""

import math
import os
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from jadis.index import queries
from jadis.index.queries import LOOKUP, AnyTerm, BestOf, Counted, Match, Scope, SumOf, Terms, facet

# Each text field, and whether it keeps its terms' positions.
_FIELDS = {
    "passages": {"stems": True, "words": True, "code_stems": True, "code_words": True, "headings": True},
    "documents": {"stems": False, "code_stems": False, "persons_stems": False, "name_stems": True, "name_words": True},
}
_WRITER_MEMORY = 48_000_000


def create(folder: Path) -> None:
    for name, fields in _FIELDS.items():
        schema = tantivy.SchemaBuilder()
        for field in ("id", "document", "day"):
            schema.add_integer_field(field, indexed=True, fast=True)
        for field in ("facets", "names"):
            schema.add_text_field(field, tokenizer_name="raw", index_option="basic")
        for field, positions in fields.items():
            schema.add_text_field(field, tokenizer_name="whitespace", index_option="position" if positions else "freq")
        (folder / name).mkdir()
        tantivy.Index(schema.build(), str(folder / name))


def open_writer(folder: Path) -> tantivy.IndexWriter:
    from jadis.system.workers import is_sparing_memory

    return _open(folder).writer(_WRITER_MEMORY // 2 if is_sparing_memory() else _WRITER_MEMORY, 1)


class TextIndex:
    """The index of passages, or that of whole documents, open for searching."""

    def __init__(self, folder: Path) -> None:
        index = _open(folder) if os.access(folder, os.W_OK) else _open_read_only(folder)
        self._schema, self._searcher = index.schema, index.searcher()
        self._holds_passages = folder.name == "passages"
        self.size: int = self._searcher.num_docs

    def count(self, field: str, term: str) -> int:
        return self._searcher.doc_freq(field, term)

    def rarity(self, stem: str, field: str = "stems") -> float:
        """Return BM25's inverse document frequency."""
        found = self.count(field, stem)
        return math.log(1 + (max(self.size - found, 0) + 0.5) / (found + 0.5))

    def terms_starting(self, field: str, start: str, limit: int | None) -> list[tuple[str, int]]:
        return self._searcher.terms_with_prefix(field, start, limit=limit)

    def best(self, query: queries.Query, scope: Scope, limit: int | None = None) -> list[Match]:
        return self._run(self._restricted(self._compile(query), scope), limit)

    def documents(self, query: queries.Query) -> set[int]:
        """Return every document that matches."""
        return {match.document for match in self._run(Query.const_score_query(self._compile(query), 1), None)}

    def _run(self, query: Query, limit: int | None) -> list[Match]:
        most = max(self.size, 1)  # Tantivy panics at 0, and sets memory aside for the whole limit
        hits = self._searcher.search(query, min(limit or most, most), count=False).hits
        addresses = [address for _, address in hits]
        documents, ids = (self._searcher.fast_field_values(field, addresses) for field in ("document", "id"))
        return [Match(hit[0], int(doc or 0), int(key or 0)) for hit, doc, key in zip(hits, documents, ids, strict=True)]

    def _compile(self, query: queries.Query) -> Query:
        match query:
            case Terms(field, [term], weight):
                return Query.boost_query(Query.term_query(self._schema, field, term, "freq"), weight)
            case Terms(field, terms, weight, slop):
                return Query.boost_query(Query.phrase_query(self._schema, field, list(terms), slop), weight)
            case AnyTerm(field, terms):
                return Query.term_set_query(self._schema, field, list(terms))
            case SumOf(parts):
                return Query.boolean_query([(Occur.Should, self._compile(part)) for part in parts])
            case Counted(parts):
                return Query.boolean_query(
                    [(Occur.Should, Query.const_score_query(self._compile(p), 1)) for p in parts]
                )
            case BestOf(parts):
                return Query.disjunction_max_query(list(map(self._compile, parts)))
        return Query.const_score_query(Query.all_query(), 0)

    def _restricted(self, query: Query, scope: Scope) -> Query:
        schema, integer = self._schema, tantivy.FieldType.Integer
        roles = [[facet("role", role) for role in scope.roles]] if scope.roles and self._holds_passages else []
        required = [
            *(Query.term_set_query(schema, "document", list(each)) for each in scope.within),
            *(Query.term_set_query(schema, "facets", list(each)) for each in (*scope.facets, *roles)),
            *(Query.range_query(schema, "day", integer, a.toordinal(), b.toordinal()) for a, b in scope.periods),
        ]
        clauses = [(Occur.Must, Query.const_score_query(each, 0)) for each in required]
        if scope.excluded:
            clauses.append((Occur.MustNot, Query.term_set_query(schema, "document", list(scope.excluded))))
        if scope.without_lookups:
            clauses.append((Occur.MustNot, Query.term_query(schema, "facets", LOOKUP, "basic")))
        return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query


def _open(folder: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")  # or a thread would keep watching the folder
    return index


def _open_read_only(folder: Path) -> tantivy.Index:
    """Tantivy takes a lock file even to read, so it is shown the index through links in a temporary folder."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="jadis-") as mirror:
        for file in folder.iterdir():
            if file.suffix != ".lock":
                Path(mirror, file.name).symlink_to(file)
        return _open(Path(mirror))  # its files are then mapped, and outlive the links
