"""Which facts a search's question asks for. Each kind of fact has a finder, which knows its own questions."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from jadis.clients.caller import Caller
from jadis.config import Config
from jadis.index.queries import DECISION
from jadis.index.store import Index
from jadis.search.facts import Cited, FactFinder
from jadis.search.filters import Names, listed
from jadis.search.keywords import Hit, KeywordRanking
from jadis.search.literals import LITERAL
from jadis.text import count

if TYPE_CHECKING:
    from jadis.recall.asking import Asked

_HERE = " here ici project projet repo repository depot code codebase branch branche current"
_MOST_RULES, _MOST_ITEMS, _MOST_COMMANDS, _MOST_DECISIONS = 6, 8, 3, 2
_DOCUMENTS_WITH_THE_ERROR = 20

_RULES = "rule rules regle regles consigne consignes instructions conventions preferences never always jamais toujours"
_TELLING = "tell told ask asked dit demande interdit forbid"
_OPEN = "left unfinished todo todos remains remaining pending reste restait restent inacheve still open stop leave"
_COMMANDS = "command commands commande commandes run launch lancer lance execute executer"
_DECIDED = "decide decided decision decisions decides decidee chose chosen choisi choisie agreed accepted convenu"
_ERRORS = "failed fail fatal panic cannot denied undefined unknown invalid unexpected found erreur"


def fact_finder(config: Config, index: Index, caller: Caller, project: Names) -> FactFinder:
    def find(ranking: KeywordRanking, hits: list[Hit]) -> list[Cited]:
        words = {"error" if word.endswith(("error", "exception")) else word for word in ranking.question.name.split()}
        if not (finders := [finder for finder, cues in _FINDERS.items() if not words.isdisjoint(cues.split())]):
            return []
        from jadis.recall.asking import Asked

        asked = Asked(config, index, caller, listed(project), ranking, hits)
        return [cited for finder in finders for cited in finder(asked)]

    return find


def _rules(asked: "Asked") -> Iterator[Cited]:
    """Answer "what did I tell you never to do?" and "what are my rules about commits?"."""
    asks_for_ours = asked.says(r"(?:my|our|mes|nos|what are the|quelles sont les|which) (?:standing )?\w+s")
    names_rules = asked.says(r"rules|regles|consignes|instructions|conventions|preferences") and asks_for_ours
    was_told = asked.says(r"(?:i|je|j|ai|avais)(?: \w+){0,3} (?:tell|told|ask|asked|say|said|dit|demande|interdit)")
    if not (names_rules or (was_told and asked.says("never|always|not to|jamais|toujours|ne pas|interdit"))):
        return
    from jadis.recall.rules import load_rules
    from jadis.recall.sources import line_of

    catalogue = asked.index.catalogue
    subject = asked.subject(f"{_RULES} {_TELLING} say said standing faire ai avais follow{_HERE}")
    rules = load_rules(catalogue, asked.history)
    rules = [rule for rule in rules if rule.state != "dropped" and asked.is_about(subject, rule.text)]
    if asked.says("never|not to|jamais|ne pas|interdit"):
        rules.sort(key=lambda rule: (not rule.is_in_force, not rule.forbids))
    for rule in rules[:_MOST_RULES]:
        yield Cited(rule.row.document, [line_of(catalogue, rule.row)])


def _open_work(asked: "Asked") -> Iterator[Cited]:
    """Answer "what is left to do?" and « où en est-on ? »."""
    wordings = (
        "left (?:to do|open|undone|unfinished)|(?:s|is|was) left|unfinished|todos?|to do list|open (?:work|items)"
    )
    wordings += "|still (?:to do|open|pending)|remain(?:s|ing)|leave off|did we stop|where (?:were|are) we"
    if not asked.says(f"{wordings}|rest(?:e|ait|ent)(?: t)?(?: il)? a|inacheve|ou en (?:est|etait|sommes|etions)"):
        return
    from jadis.recall.todo import open_items

    subject = asked.subject(f"{_OPEN} undone work items list tasks faire taches travail etait etions sommes{_HERE}")
    items = [item for item in open_items(asked.history) if item.is_work and (subject or not item.is_faded)]
    for item in [item for item in items if asked.is_about(subject, item.text)][:_MOST_ITEMS]:
        yield Cited(item.row.document, [item.line], "The first passages are work left open; `jadis todo` lists it.")


def _commands(asked: "Asked") -> Iterator[Cited]:
    """Answer "how do we run the tests?" and "what do we run before committing?", but not a question on one occasion."""
    if not asked.says(r"command\w*|(?:what|how) (?:do|should|must) (?:we|i|you)|how to|comment|que|qu est ce qu|quoi"):
        return
    from jadis.facts.fact import COMMAND
    from jadis.recall.commands import TASKS, matching, usages, without_repeats
    from jadis.recall.sources import day_of

    moment = asked.says(r"(?:before|avant)(?: \w+){0,3} (?:commit\w*|push\w*|pousser|pr)")
    wording = (
        f"{_COMMANDS} runs running use used usual usually normally always need must start lancent utilise utiliser"
    )
    wording += f" faut doit dois habituelles habitude suite comment fait faire {moment[0] if moment else ''}{_HERE}"
    words = [term.words[0] for term in asked.subject(wording)]
    if not (asked.says(_COMMANDS.replace(" ", "|")) or any(word in names.split() for word in words for names in TASKS)):
        return
    found = matching(usages(asked.history.facts(COMMAND)), words)
    if moment:
        found = sorted((each for each in found if each.before_commit), key=lambda each: -each.before_commit) or found
    for usage in list(without_repeats(found))[:_MOST_COMMANDS]:
        row, often = usage.latest, count(usage.sessions, "session")
        if usage.sessions * 4 >= found[0].sessions:
            when = f"last in {row.project or 'no project'} on {day_of(row.time)}"
            yield Cited(row.document, [row.line], f"`{usage.command}` passed in {often}, {when}.")


def _decisions(asked: "Asked") -> Iterator[Cited]:
    """Answer "what did we decide about storage?" from answers, accepted plans, remembered lines and decision notes."""
    if not (subject := asked.subject(f"{_DECIDED} propos avait avons plan")):
        return
    from jadis.recall.sources import line_of

    catalogue, ranking = asked.index.catalogue, asked.ranking
    scope = ranking.scope._replace(facets=[*ranking.scope.facets, [DECISION]])
    for match in asked.index.passages.best(ranking.clauses.for_passages(), scope, _MOST_DECISIONS):
        if (passage := catalogue.passage(match.document, match.passage)) and asked.is_about(subject, passage.text):
            for line in catalogue.journal_lines("document", [match.document]):
                if later := line.replaced_by:
                    yield Cited(later.document, [line_of(catalogue, later)])
            yield Cited(match.document, range(passage.line, passage.line + min(passage.text.count("\n") + 1, 12)))


def _fixes(asked: "Asked") -> Iterator[Cited]:
    """Answer a pasted error, with or without "how did we fix" before it, by what made its command pass."""
    from jadis.facts.error_words import ERROR, error_key
    from jadis.recall.sightings import sightings

    key = error_key(re.sub(r"(?i)^.{0,30}\b(?:fix(?:ed)?|solved?|corrig\w+|résolu)\b", "", asked.question.text))
    # A session that holds the very text comes before one whose error only has the same words.
    hits = [hit for hit in asked.hits if LITERAL in hit.parts] or asked.hits
    rows = asked.index.catalogue.facts_in(ERROR, (hit.document for hit in hits[:_DOCUMENTS_WITH_THE_ERROR]))
    for row in sightings(rows, key)[:1] if key.count(" ") > 1 else ():
        if row.details["state"] in ("fixed", "pasted"):
            yield Cited(row.document, [row.line, *row.details["lines"]])


# A finder runs only for a question that holds one of its words, so that other searches load none of this.
_FINDERS: dict[Callable[["Asked"], Iterator[Cited]], str] = {
    _rules: f"{_RULES} {_TELLING}",
    _open_work: f"{_OPEN} list were sommes etions etait est",
    _commands: f"{_COMMANDS} how comment before avant",
    _decisions: _DECIDED,
    _fixes: f"error {_ERRORS}",
}
