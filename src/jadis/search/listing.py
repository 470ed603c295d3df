"""An answer that lists notes, newest first, each with a few of its words."""

from itertools import islice

from jadis.index.queries import Everything, Scope
from jadis.index.store import Index
from jadis.search.excerpts import excerpt
from jadis.search.keywords import Hit, KeywordRanking
from jadis.search.opening import opening_words
from jadis.search.packing import CHARACTERS_IN_A_TOKEN
from jadis.search.presenting import Presenter
from jadis.search.results import Listing, Quote

LISTED = 100
"""How many notes a list has, unless a limit is given."""
_LINE_START, _FEWEST, _MOST = 60, 100, 400  # characters: of a note's date and address, and of its words


def everything_in(index: Index, scope: Scope) -> list[Hit]:
    if not scope.roles:
        found = dict.fromkeys(match.document for match in index.documents.best(Everything(), scope))
        return [Hit(document, None, {}) for document in found]
    said = {match.document: match.passage for match in reversed(index.passages.best(Everything(), scope))}
    return [Hit(document, passage, {}) for document, passage in said.items()]


def listing(
    index: Index, presenter: Presenter, keywords: KeywordRanking, hits: list[Hit], limit: int, budget: int
) -> Listing:
    """The notes share the budget, but each gets a line. It quotes the hit's passage, or else the opening words."""
    by_document = {hit.document: hit for hit in hits}
    newest = [by_document[document] for document in index.catalogue.newest_first(by_document)]
    shown = list(islice(presenter.results(keywords, newest, 1), limit + 1))
    size = min(max(budget * CHARACTERS_IN_A_TOKEN // (len(shown[:limit]) or 1) - _LINE_START, _FEWEST), _MOST)
    found = Listing()
    for hit, result, _ in shown[:limit]:
        passage = index.catalogue.passage(hit.document, hit.passage)
        if passage and hit.passage and (passage.line > 1 or passage == index.catalogue.passage(hit.document, None)):
            line, words = excerpt(passage, keywords.weights, size)
        else:  # Nothing matched but the note's properties, which are not its words.
            line, words = opening_words(index.catalogue, hit.document, size)
        role, time = (passage.role, passage.time) if passage else (None, None)
        quotes = (Quote(line, role, time, words),) if words else ()
        found.append(result._replace(score=round(hit.score, 2) or 1.0, line=line, snippet=words, passages=quotes))
    if len(shown) > limit:
        found.notices.append(f"These are the newest of {len(hits):,}. Narrow the filters, or give a higher limit.")
    return found
