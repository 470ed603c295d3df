"""`/api/search`, which answers with what `jadis search --json` prints, and the same for the page to show."""

from typing import Any, Literal

from jadis.errors import UsageError
from jadis.memory import Memory
from jadis.memory.browsing import BrowsableMemory
from jadis.search.options import SearchOptions
from jadis.search.results import Result, Results
from jadis.search.typed import matching_words
from jadis.serve.endpoints import Json, Names, checked
from jadis.serve.markdown import to_html

Mode = Literal["keywords", "hybrid", "meaning"]

_MOST_RESULTS, _MOST_TOKENS = 200, 50_000


def search(
    memory: Memory,
    /,
    q: str = "",
    mode: Mode = "keywords",
    collection: Names = None,
    kind: Names = None,
    tag: Names = None,
    where: Names = None,
    project: Names = None,
    agent: Names = None,
    role: Names = None,
    session: str | None = None,
    since: str | None = None,
    until: str | None = None,
    limit: int | None = None,
    budget: int | None = None,
    min_score: float = 0,
    rerank: bool | None = None,
) -> Results[Result]:
    options = SearchOptions(collection=collection, kind=kind, tag=tag, where=where, project=project, agent=agent)
    options |= SearchOptions(role=role, session=session, since=since, until=until)
    if not q.strip() and not any(options.values()):
        raise UsageError("Say what to look for, as in /api/search?q=video+workflow.")
    options |= SearchOptions(min_score=min_score, rerank=rerank)
    if limit is not None:
        options["limit"] = min(limit, _MOST_RESULTS)
    if budget is not None:
        options["budget"] = min(budget, _MOST_TOKENS)
    return {"keywords": memory.search, "hybrid": memory.query, "meaning": memory.vsearch}[mode](q, **options)


_checked_search = checked(search)


def results(memory: BrowsableMemory, /, q: str = "", **options: Any) -> Json:
    """Search for words that are still being typed. Passages come as HTML, with a list of the words to mark."""
    asked = q if options.get("mode") == "meaning" else memory.completed(q)
    found = _checked_search(memory, q=asked, **options)
    texts = [text for each in found for text in (each.title, each.snippet, *(quote.text for quote in each.passages))]
    marks = matching_words(asked, texts)
    if found and asked.strip() and not marks:
        marks = matching_words(memory.close_spellings(asked), texts)
    return {"asked": asked, "results": list(map(_rendered, found)), "marks": marks, "notices": found.notices}


def _rendered(result: Result) -> Json:
    has_lines = result.file.endswith(".md")  # A chat log's passage is all on one line of its file.
    address = "" if result.is_session else result.file
    passages = [
        quote.as_dict() | {"html": to_html(quote.text, quote.line if has_lines else None, address)}
        for quote in result.passages
    ]
    return result.as_dict() | {"passages": passages}
