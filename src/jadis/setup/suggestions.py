"""What to try first, taken from the user's own history."""

from collections.abc import Iterable
from datetime import date

from jadis.index.stopwords import STOP_WORDS
from jadis.index.terms import fold
from jadis.periods.days import today

_WORDS, _SHORTEST, _SHORT_TITLE = 3, 4, 7


def search_for(titles: Iterable[str]) -> str:
    """From the first title that says enough. A short one names its subject, where a long one is a prompt's start."""
    best = max(titles, key=lambda title: (len(_subject(title)), len(title.split()) <= _SHORT_TITLE), default="")
    return " ".join(_subject(best))


def _subject(title: str) -> list[str]:
    """Whole words only: a piece of a link, a path, a contraction or a word cut short reads as a mistake."""
    words = (word.strip('.,;:!?()"“”«»*') for word in title.split() if not word.endswith("..."))
    plain = {fold(word): word for word in words if word.isalpha() and len(word) >= _SHORTEST}
    return [word for folded, word in plain.items() if folded not in STOP_WORDS][:_WORDS]


def name_of(day: date) -> str:
    return {0: "today", 1: "yesterday"}.get((today() - day).days, day.isoformat())
