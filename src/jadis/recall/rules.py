"""A project's rules: those in the journal, and those noticed in the person's words, less what was dropped."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from jadis.facts.fact import NOTICED
from jadis.index.catalogue import Catalogue
from jadis.index.rows import ActionRow, FactRow
from jadis.journal.remembered import DROPPED, EVERYWHERE, REMEMBERED, REPLACES, RULE_ACTIONS, id_of, rule_words
from jadis.recall.project import ProjectHistory
from jadis.recall.sources import Source, day_of_row, flattened, source_of
from jadis.text import count

if TYPE_CHECKING:
    from jadis.recall.sections import Briefed

State = Literal["remembered", "noticed", "doubtful", "dropped"]

_STATES: tuple[State, ...] = get_args(State)
_SEVERAL = 3  # A correction that was made in this many sessions is standing.
_ROOM_FOR_NOTICED = 600  # characters


class Rule(NamedTuple):
    id: str
    text: str
    state: State
    """A pinned rule is `remembered`. Only those and the `noticed` ones are in force."""
    everywhere: bool
    sessions: int
    """How many sessions it was noticed in."""
    source: Source

    def as_dict(self) -> dict[str, Any]:
        return flattened(self._asdict())


class RuleRow(NamedTuple):
    """A rule, with the row that it was read from."""

    id: str
    text: str
    state: State
    everywhere: bool
    sessions: int
    row: ActionRow | FactRow

    @property
    def is_in_force(self) -> bool:
        return self.state in ("remembered", "noticed")

    @property
    def forbids(self) -> bool:
        return not {"never", "dont", "no", "not", "stop", "jamais", "pas"}.isdisjoint(rule_words(self.text).split())

    def described(self, catalogue: Catalogue) -> Rule:
        return Rule(self.id, self.text, self.state, self.everywhere, self.sessions, source_of(catalogue, self.row))


def listed_rules(catalogue: Catalogue, history: ProjectHistory, *, everything: bool) -> list[Rule]:
    return [rule.described(catalogue) for rule in load_rules(catalogue, history) if everything or rule.is_in_force]


def load_rules(catalogue: Catalogue, history: ProjectHistory) -> list[RuleRow]:
    return _rules_of(history, catalogue.journal_lines("action", REMEMBERED))


def _rules_of(history: ProjectHistory, lines: list[ActionRow]) -> list[RuleRow]:
    """Return the rules by state, then newest first. `lines` are all the remembered journal lines, oldest first."""
    rules = {rule.id: rule for rule in _noticed(history.facts(NOTICED))}
    replaced = {line.pointer: line.time for line in lines if line.pointer}
    for rule in rules.values():
        if replaced.get(f"{REPLACES}{rule.id}", 0) >= rule.row.time:
            rules[rule.id] = rule._replace(state="dropped")
    lines = [line for line in lines if line.action in RULE_ACTIONS]
    own = {line.key for line in history.own_lines(lines)}
    for line in lines:
        before, everywhere = rules.get(line.id or ""), line.action == EVERYWHERE or not line.project
        if line.action == DROPPED:
            if before and (before.everywhere or line.key in own):
                rules[before.id] = before._replace(state="dropped")
        elif line.id and line.title and (everywhere or line.key in own):
            state: State = "dropped" if line.replaced_by else "remembered"
            rules[line.id] = RuleRow(line.id, line.title, state, everywhere, before.sessions if before else 0, line)
    ordered = sorted(rules.values(), key=lambda rule: (-_STATES.index(rule.state), rule.row.time))[::-1]
    # What the person says and the agent then records for every project is one rule.
    recorded = {rule_words(rule.text) for rule in ordered if rule.everywhere and rule.is_in_force}
    return [rule for rule in ordered if isinstance(rule.row, ActionRow) or rule.row.key not in recorded]


def _noticed(rows: list[FactRow]) -> Iterable[RuleRow]:
    alike: dict[str, list[FactRow]] = {}
    for row in rows:
        alike.setdefault(id_of(row.project or "", row.key), []).append(row)
    for rule_id, same in alike.items():
        standing = [row for row in same if row.details["is_standing"]]
        corrected = {row.short_id for row in same if row.details["is_correction"]}
        state: State = "noticed" if standing or len(corrected) >= _SEVERAL else "doubtful"
        row = (standing or same)[0]
        yield RuleRow(rule_id, row.details["text"], state, False, len({row.short_id for row in same}), row)


def rules_in_force(briefed: "Briefed", room: int) -> list[str]:
    """Return the brief's lines. A rule is given whole or not at all, and the remembered ones come first."""
    history = briefed.history if briefed.history.project else briefed.history_of_its_folder()
    rules = [rule for rule in _rules_of(history, briefed.remembered) if rule.is_in_force]
    rules = [rule for rule in rules if rule.state == "remembered" or not briefed.knows(rule.row.session_id)]
    lines = ["Rules, which are the user's and still hold (the later wins):"]
    more = "  {} not shown: ask the jadis `rules` tool or command."
    room -= len(lines[0]) + len(more) + 12
    for rule in rules:
        origin = "everywhere" if rule.everywhere else "recorded" if rule.state == "remembered" else "said"
        line = f"  {rule.text} ({origin}, {day_of_row(rule.row)})"
        room = min(room, _ROOM_FOR_NOTICED) if rule.state == "noticed" else room
        if len(line) < room:
            lines.append(line)
            room -= len(line) + 1
    left_out = len(rules) + 1 - len(lines)
    return [*lines, *[more.format(count(left_out, "more rule"))] * bool(left_out)] if rules else []
