"""The index's Tantivy half. Passages and whole documents are indexed apart, since BM25 compares like with like.

Text arrives already cut into terms (see `terms`), so Tantivy only splits it at spaces.
"""

import math
import os
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from jadis.index.terms import fold

# Each text field, and whether it keeps its terms' positions.
_FIELDS = {
    "passages": {"stems": True, "words": True, "code_stems": True, "code_words": True, "headings": True},
    "documents": {"stems": False, "code_stems": False, "persons_stems": False, "name_stems": True, "name_words": True},
}
_WRITER_MEMORY = 48_000_000


def facet(name: str, value: str) -> str:
    """The term by which a filter finds this value."""
    return f"{name}:{fold(value)}"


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
    return _open(folder).writer(_WRITER_MEMORY, 1)


class TextIndex:
    """One of the two, open for searching."""

    def __init__(self, folder: Path) -> None:
        index = _open(folder) if os.access(folder, os.W_OK) else _open_read_only(folder)
        self.schema = index.schema
        self.searcher = index.searcher()

    def match(self, field: str, terms: Sequence[str], slop: int = 0) -> Query:
        """These terms one after the other, give or take `slop` places."""
        if len(terms) == 1:
            return Query.term_query(self.schema, field, terms[0], "freq")
        return Query.phrase_query(self.schema, field, list(terms), slop)

    def among(self, field: str, values: Iterable[object]) -> Query:
        return Query.term_set_query(self.schema, field, list(values))

    def between(self, first: date, last: date) -> Query:
        return Query.range_query(self.schema, "day", tantivy.FieldType.Integer, first.toordinal(), last.toordinal())

    def rarity(self, stem: str, field: str = "stems") -> float:
        """BM25's inverse document frequency."""
        found = self.searcher.doc_freq(field, stem)
        return math.log(1 + (max(self.searcher.num_docs - found, 0) + 0.5) / (found + 0.5))

    def best(self, query: Query, limit: int | None = None) -> list[tuple[float, int, int]]:
        """The score, document and passage id of the best matches."""
        most = max(self.searcher.num_docs, 1)  # Tantivy panics at 0, and sets memory aside for the whole limit
        hits = self.searcher.search(query, min(limit or most, most), count=False).hits
        addresses = [address for _, address in hits]
        documents, ids = (self.searcher.fast_field_values(field, addresses) for field in ("document", "id"))
        return [(hit[0], int(doc or 0), int(key or 0)) for hit, doc, key in zip(hits, documents, ids, strict=True)]

    def documents(self, query: Query) -> set[int]:
        """All that match."""
        return {document for _, document, _ in self.best(Query.const_score_query(query, 1))}


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def restricted(query: Query, required: Sequence[Query], excluded: Sequence[Query] = ()) -> Query:
    """The query within filters, which add nothing to its scores."""
    if not required and not excluded:
        return query
    clauses = [(Occur.Must, query), *((Occur.Must, Query.const_score_query(each, 0)) for each in required)]
    return Query.boolean_query(clauses + [(Occur.MustNot, each) for each in excluded])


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
