"""How plainly a passage bears on a prompt: how much it holds of the prompt's rare words, and what share that is."""

import math
import re
from typing import NamedTuple

from jadis.index.queries import Scope, SumOf, Terms
from jadis.index.rows import Document, Passage
from jadis.index.store import Index
from jadis.index.terms import analyse
from jadis.reminders.gate import FEWEST_WORDS

PLAIN, CLOSE = 1.0, 0.5
"""The strengths from which a passage is worth a reminder, and from which its meaning may make it so."""

_LONGEST_PROMPT, _MOST_WORDS, _CANDIDATES = 2000, 60, 16
# Everyday words ("commit this and push") hold all of a prompt and weigh little. A long paste does the opposite.
_LEAST_WEIGHT, _LEAST_SHARE = 1.45, 0.3

_REACH = 60  # telling words. In a long passage, any few words meet by chance
# People say these of any work. Some are rare in the record, only because most of it is the assistant's.
_CHAT = frozenset(
    """ok okay cool sure yeah yes yep no please thanks let lets go now right just still already also maybe think see
    look want need like try get got make give know take use using used add fix check change update write create run new
    commit push pr merge branch test tests file files code thing things something way work works bit actually really
    instead first next last previous different anymore
    oui merci stp faut veux peux ajoute corrige fais fichier""".split()
)


class Bearing(NamedTuple):
    document: Document
    passage: Passage
    words: list[str]
    """The prompt's telling words that it holds."""
    weight: float
    """Their summed rarity, where a word that was said only once weighs 1."""
    share: float

    @property
    def strength(self) -> float:
        """Weight times share. With one word too few it is at most a close call, and with fewer it is none."""
        lacking = FEWEST_WORDS - len(self.words)
        if lacking > 1 or self.weight < _LEAST_WEIGHT or self.share < _LEAST_SHARE:
            return min(self.weight * self.share, CLOSE - 0.01)
        return min(self.weight * self.share, PLAIN - 0.01) if lacking == 1 else self.weight * self.share


def subject_of(prompt: str) -> str:
    """Return a prompt without addresses, folders and numbers, which any two prompts of a project may share."""
    words = (word.rstrip("/").rpartition("/")[2] for word in prompt[:_LONGEST_PROMPT].split() if "://" not in word)
    return re.sub(r'\b\d+\b|"|(?<!\S)-+', " ", " ".join(words))


def telling_words(subject: str) -> dict[str, str]:
    """Return each telling word by its stem."""
    stems = ((analyse(word)[1].partition(" ")[0], word) for word in analyse(subject)[0].split() if word not in _CHAT)
    return dict(list({stem: word for stem, word in stems if stem}.items())[:_MOST_WORDS])


def bearings(index: Index, words: dict[str, str], scope: Scope) -> list[Bearing]:
    """Return the best passage of each likely document, the strongest first."""
    rarest = math.log(1 + index.passages.size / 1.5) or 1
    rarities = {stem: min(index.passages.rarity(stem) / rarest, 1) for stem in words}
    matches = index.passages.best(SumOf([Terms("stems", [stem]) for stem in words]), scope, _CANDIDATES)
    documents, found = index.catalogue.documents_by_id(match.document for match in matches), []
    for match in matches:
        if passage := index.catalogue.passage(match.document, match.passage):
            named = words.keys() & analyse(documents[match.document].title)[1].split()
            held = _best_together(analyse(passage.without_events())[1].split(), rarities, named)
            weight = sum(rarity for stem, rarity in rarities.items() if stem in held)
            shared = [word for stem, word in words.items() if stem in held]
            found.append(Bearing(documents[match.document], passage, shared, weight, weight / sum(rarities.values())))
    best: dict[int, Bearing] = {}
    for bearing in sorted(found, key=lambda each: -each.strength):
        best.setdefault(bearing.document.id, bearing)
    return list(best.values())


def _best_together(stems: list[str], rarities: dict[str, float], named: set[str]) -> set[str]:
    """Return the weightiest set of the prompt's stems that stand near each other. Those of the title stand anywhere."""
    starts = (at for at, stem in enumerate(stems) if stem in rarities)
    sets = (named | (rarities.keys() & stems[at : at + _REACH]) for at in starts)
    return max(sets, key=lambda held: sum(map(rarities.__getitem__, held)), default=named)
