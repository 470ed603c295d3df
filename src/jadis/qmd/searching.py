"""`search`, `vsearch` and `query`."""

import re
from argparse import Namespace
from contextlib import suppress

from jadis.cli.terminal import complain
from jadis.errors import NoVectorsError, UsageError
from jadis.memory import Memory
from jadis.qmd.options import require
from jadis.qmd.results import show
from jadis.search.options import SearchOptions
from jadis.search.results import Result, Results

_TYPED_LINE = re.compile(r"(lex|vec|hyde|intent|expand):(.*)", re.I)


def search(given: Namespace, memory: Memory) -> None:
    show(memory.search(_text(given, "search"), **_options(given)), given)


def vsearch(given: Namespace, memory: Memory) -> None:
    try:
        show(memory.vsearch(_as_prose(_text(given, "vsearch")), **_options(given)), given)
    except NoVectorsError as error:  # for qmd this is no failure
        show(Results([], [str(error)]), given)


def query(given: Namespace, memory: Memory) -> None:
    text, options = _text(given, "query"), _options(given)
    lines = _typed_lines(text)
    keywords = [words for kind, words in lines if kind == "lex"]
    meaning = "\n".join(words for kind, words in lines if kind in ("vec", "hyde"))
    if keywords:
        find = memory.query if meaning else memory.search
        options["meaning"] = meaning
        searches = [find(words, **options) for words in keywords]
        if meaning and any('"' in words for words in keywords):  # a phrase binds its own line alone
            with suppress(NoVectorsError):
                searches.append(memory.vsearch(_as_prose(meaning), **options))
        found = _best_of(searches, options["limit"])
    elif meaning:
        found = _by_meaning(memory, _as_prose(meaning), options)
    else:
        found = memory.query(lines[0][1] if lines else text, **options)
    show(found, given)


def _text(given: Namespace, command: str) -> str:
    return " ".join(require(given, 1, f"{command} [OPTIONS] TEXT"))


def _options(given: Namespace) -> SearchOptions:
    usual = 20 if given.format in ("json", "files") else 5
    return SearchOptions(
        collection=given.collection,
        limit=None if given.all else given.n or usual,
        min_score=given.min_score or 0,
        full=True,  # snippets are cut from it
        explain=given.explain,
    )


def _typed_lines(text: str) -> list[tuple[str, str]]:
    """Each line's kind and words, or nothing for plain text."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    matches = [_TYPED_LINE.fullmatch(line) for line in lines]
    if not any(matches):
        return []
    typed = []
    for line, match in zip(lines, matches, strict=True):
        if not match or not match[2].strip():
            raise UsageError(f"The line {line!r} needs lex:, vec:, hyde: or intent:, and then some words.")
        typed.append((match[1].lower(), match[2].strip()))
    kinds = {kind for kind, _ in typed}
    if kinds == {"intent"}:
        raise UsageError("An intent: line searches for nothing. Add a lex: or vec: line.")
    if "expand" in kinds and len(typed) > 1:
        raise UsageError("An expand: line must be the whole query. Remove it, or the other lines.")
    return typed


def _as_prose(text: str) -> str:
    """With no exact phrase or exclusion."""
    return re.sub(r'["«»“”]|(?<!\S)-', " ", text)


def _by_meaning(memory: Memory, text: str, options: SearchOptions) -> Results[Result]:
    try:
        return memory.vsearch(text, **options)
    except NoVectorsError as error:
        complain(f"By keyword only. {error}")
        return memory.search(text, **options)


def _best_of(searches: list[Results[Result]], limit: int | None) -> Results[Result]:
    """Lines are alternatives, so each result keeps the best score that one of them gave it."""
    best: dict[tuple[str, str | None], Result] = {}
    for result in sorted((each for found in searches for each in found), key=lambda each: -each.score):
        best.setdefault((result.path, result.pointer), result)
    return Results(list(best.values())[:limit], dict.fromkeys(each for found in searches for each in found.notices))
