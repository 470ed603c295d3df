"""Find a rule or a remembered line by its id, to pin, drop or replace it."""

from collections.abc import Mapping
from typing import TypeVar

from jadis.archive.remembering import record_verdict
from jadis.clients.caller import Caller
from jadis.config import Config
from jadis.errors import NotFoundError, UsageError
from jadis.index.catalogue import Catalogue
from jadis.index.rows import ActionRow
from jadis.journal.actions import Action
from jadis.journal.remembered import DROPPED, EVERYWHERE, REMEMBERED, RULE
from jadis.recall.project import ProjectHistory, history_of
from jadis.recall.rules import Rule, load_rules

Named = TypeVar("Named")

_SHORTEST_ID = 4


def decide(config: Config, catalogue: Catalogue, caller: Caller, rule_id: str, *, keeps: bool) -> Rule:
    """Pin or drop a rule of any project. Of two namesakes' rules that have one id, the caller's is meant."""
    histories = ProjectHistory(config, catalogue, None), history_of(config, catalogue, caller.folder)
    rules = {rule.id: rule for history in histories for rule in load_rules(catalogue, history)}
    rule = _named(rules, rule_id, "rule", "jadis rules --all")
    decided = rule._replace(state="remembered" if keeps else "dropped")
    if decided.state != rule.state:
        row, kept = rule.row, EVERYWHERE if rule.everywhere else RULE
        mark = row.mark if isinstance(row, ActionRow) else ""
        origin = row.agent or "", row.session_id or "", row.project or ""
        record_verdict(config, rule.id, Action(kept if keeps else DROPPED, "", None, rule.text), origin, mark)
    return decided.described(catalogue)


def line_to_replace(config: Config, catalogue: Catalogue, typed: str) -> tuple[str, str]:
    """Return the whole id of a remembered line or a noticed rule, and the action that it stands for."""
    actions = {rule.id: RULE for rule in load_rules(catalogue, ProjectHistory(config, catalogue, None))}
    lines = catalogue.journal_lines("action", REMEMBERED)
    actions |= {line.id: line.action for line in lines if line.id and line.action != DROPPED}
    return _named({each[0]: each for each in actions.items()}, typed, "remembered line", 'jadis actions "WORDS"')


def _named(by_id: Mapping[str, Named], typed: str, what: str, listing: str) -> Named:
    start = typed.strip().lstrip("#").lower()
    found = [each for each in by_id if each.startswith(start)] if len(start) >= _SHORTEST_ID else []
    if not found:
        raise NotFoundError(f"No {what} has the id {typed!r}. `{listing}` gives the ids.")
    if len(found) > 1:
        raise UsageError(f"Several ids start with {typed!r}: {', '.join(found)}. Give all of one.")
    return by_id[found[0]]
