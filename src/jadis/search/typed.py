"""What a search needs while it is being typed: the end of its last word, and the words to mark in the answer."""

import re
from collections.abc import Iterable

from jadis.index.store import Index
from jadis.index.terms import analyse, fold, is_unspaced, split, terms_of
from jadis.periods import period_in
from jadis.search.question import parse

_LAST_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,40}\Z")


def completed(index: Index, text: str) -> str:
    """Return the text with its last word finished as the memory most often does, unless it is a word already."""
    if not (last := _LAST_WORD.search(text)) or text.count('"') % 2 or is_unspaced(last[0]) or period_in(text):
        return text
    stem = analyse(last[0])[1]
    counts = index.words_starting(fold(last[0]), 5)
    if not stem or not counts or fold(last[0]) in counts or index.documents.count("stems", stem):
        return text
    return text[: last.start()] + max(counts, key=counts.__getitem__)


def matching_words(question: str, texts: Iterable[str]) -> list[str]:
    """Return the words of these texts, as they are written there, that a search for the question counts."""
    terms = [term for term in parse(question).terms if term.weight == 1]
    unspaced = {"".join(term.words) for term in terms if is_unspaced(term.words[0])}
    wanted = {each for term in terms if not is_unspaced(term.words[0]) for each in (*term.words, *term.stems)}
    chunks = {chunk for text in texts for chunk in text.split()} if wanted else ()
    words = {word for chunk in chunks for word in split(chunk)}
    return sorted(unspaced | {word for word in words if not wanted.isdisjoint(terms_of(word))})
