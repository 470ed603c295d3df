"""Remind the agent of a past session, a note or a journal line that plainly bears on a prompt."""

from collections.abc import Iterator
from contextlib import suppress

from jadis.config import ACTIONS, SESSIONS, Config
from jadis.errors import JadisError
from jadis.index.queries import Scope, facet
from jadis.index.rows import Passage
from jadis.index.store import Index
from jadis.index.terms import analyse
from jadis.recall.project import ProjectHistory
from jadis.recall.sources import source_in
from jadis.reminders.bearing import CLOSE, PLAIN, Bearing, bearings, subject_of, telling_words
from jadis.reminders.gate import FEWEST_WORDS
from jadis.reminders.known import Known
from jadis.reminders.reminder import Reminder, Source, worded
from jadis.text import count, first_few, shorten

_MOST_SOURCES, _ROOM_FOR_QUOTES = 2, 950
_LIKELY = 0.85  # how likely the model must find it that a passage answers the prompt, to settle a close call
# Summaries and subagents' reports touch on everything. A note or a journal line has no speaker.
_ROLES = ("person", "assistant", "none")


def remind_of_prompt(config: Config, index: Index, history: ProjectHistory, prompt: str, known: Known) -> Reminder:
    words = telling_words(subject := subject_of(prompt))
    if len(words) < FEWEST_WORDS:
        return Reminder(f"The prompt has {count(len(words), 'telling word')}, and a reminder takes {FEWEST_WORDS}.")
    found = bearings(index, words, _scope(config, index, history, known.session_id))
    found = [each for each in found if _may_be_quoted(config, index, history, each)]
    if not found:
        return Reminder("Nothing in this project's past, or in the notes, has the prompt's words.")
    chosen, remark = [each for each in found if each.strength >= PLAIN], ""
    if not chosen and found[0].strength >= CLOSE:
        chosen, remark = _settled_by_meaning(config, index, subject, [each for each in found if each.strength >= CLOSE])
    best = (chosen or found)[0]
    reason = (
        f"{_address(index, best)} holds {len(best.words)} of the prompt's {len(words)} telling words "
        f"({first_few(best.words, 12)}). They weigh {best.weight:.2f}, which is {best.share:.0%} of the prompt, "
        f"for a strength of {best.strength:.2f}; a reminder takes {PLAIN}.{remark}"
    )
    if not chosen:
        return Reminder(reason)
    # Once the best has been said, a weaker one on the same subject would only repeat it.
    if known.has(_source(index, best).key, best.passage.text):
        return Reminder(f"{reason} The session has been told of it already.")
    chosen = [best, *(each for each in chosen[1:] if not known.has(_source(index, each).key, each.passage.text))]
    chosen = [each for each in chosen if each.strength >= 0.7 * best.strength][:_MOST_SOURCES]
    lines = [line for each in chosen for line in _quoted(index, each, words, _ROOM_FOR_QUOTES // len(chosen))]
    text = worded("From jadis, the user's memory. This may bear on the request:", lines, _address(index, best))
    return Reminder(reason, text, tuple(_source(index, each) for each in chosen))


def _scope(config: Config, index: Index, history: ProjectHistory, session_id: str) -> Scope:
    """Look in the project's other sessions, in its journal lines, and in the user's notes."""
    notes = [facet("collection", each.name) for each in config.collections if each.name not in (SESSIONS, ACTIONS)]
    facets = [] if history.names is None else [[*(facet("project", name) for name in history.names), *notes]]
    own = [row.document.id for row in index.catalogue.sessions_by_id([session_id])]
    own += (row.document for row in index.catalogue.journal_lines("session_id", [session_id]))
    return Scope(facets, excluded=own, roles=_ROLES, without_lookups=True)


def _may_be_quoted(config: Config, index: Index, history: ProjectHistory, bearing: Bearing) -> bool:
    """Rule out a namesake's past, a scripted run, what no longer holds, and what the user has kept out since."""
    document = bearing.document
    if document.is_session:
        rows = index.catalogue.sessions_by_id([document.session_id])
        is_excluded = any(config.excludes(document.project or "", row.digest["cwd"]) for row in rows)
        return not is_excluded and any(history.has_session(row) and not row.digest["scripted"] for row in rows)
    if lines := index.catalogue.journal_lines("document", [document.id]):
        # A rule is in the brief for as long as it holds.
        return bool(history.own_lines(lines)) and not lines[0].replaced_by and not lines[0].action.startswith("rule")
    from jadis.search.excluded import ExcludedFiles

    return not ExcludedFiles(config, index).hides(document.id)


def _settled_by_meaning(config: Config, index: Index, subject: str, close: list[Bearing]) -> tuple[list[Bearing], str]:
    """Keep the close calls that the local model also finds near. A hook sends no prompt to an endpoint."""
    from jadis.index.embedder import Embedder
    from jadis.system.jobs import Reporter

    embedder = Embedder(config, Reporter())
    if not config.embedding.url and not embedder.obstacle() and embedder.has_vectors():
        from jadis.search.filters import Filters
        from jadis.search.keywords import Hit
        from jadis.search.meaning import MeaningRanking

        with suppress(JadisError):
            meaning = MeaningRanking(embedder, index, subject, Filters(), {each.document.id for each in close})
            odds = [meaning.likelihood_of([Hit(each.document.id, None, {})]) for each in close]
            kept = [each for each, own in zip(close, odds, strict=True) if own >= _LIKELY]
            return kept, f" It is a close call: by meaning it is {max(odds):.0%} likely, and needs {_LIKELY:.0%}."
    return [], " It is a close call, which local vectors could settle."


def _address(index: Index, bearing: Bearing) -> str:
    return source_in(index.catalogue, bearing.document.id, bearing.passage.date, bearing.passage.line).address


def _source(index: Index, bearing: Bearing) -> Source:
    document = bearing.document
    return Source(str(document.session_id if document.is_session else document.id), _address(index, bearing))


def _quoted(index: Index, bearing: Bearing, words: dict[str, str], room: int) -> Iterator[str]:
    """Quote the passage and, for a request, how it was answered."""
    document, passage = bearing.document, bearing.passage
    if not document.is_session:
        note = " · ".join(filter(None, (passage.date, f"note “{shorten(document.title, 80)}”")))
        yield "The journal" if document.kind == "action" else note  # A journal line starts with its date.
        yield f"  {_best_of(passage, words, room)}"
        return
    short_id = index.catalogue.sessions_by_id([document.session_id])[0].short_id
    yield f"{passage.date} · session {short_id} · {shorten(document.title, 80)}"
    said = [passage]
    if passage.role == "person":
        exchange = index.catalogue.passages_around(document.id, {passage.id})
        replies = [each for each in exchange if (each.role, each.exchange) == ("assistant", passage.exchange)]
        said += [each for each in replies if _best_of(each, words, room)][-1:]
    for each in said:
        share = room // 3 if each is not said[-1] else room - room // 3 * (len(said) - 1)
        yield f"  {'The assistant' if each.role == 'assistant' else 'The user'}: {_best_of(each, words, share)}"


def _best_of(passage: Passage, words: dict[str, str], room: int) -> str:
    """Return a passage's prose on one line. If it is too long, it starts at its line that has the most of the words."""
    lines = [line for line in passage.without_events().split("\n") if line.strip()]
    if lines and sum(map(len, lines)) > room:
        held = [len(words.keys() & analyse(line)[1].split()) for line in lines]
        start = held.index(max(held))
        while start and sum(map(len, lines[start - 1 :])) <= room:
            start -= 1
        lines = ["…"] * bool(start) + lines[start:]
    return shorten(" ".join(lines).replace("**", ""), room)
