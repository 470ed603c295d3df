"""The types that every client's log is read into."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from hashlib import blake2b
from typing import Literal, NamedTuple

from jadis.journal.note import ActionRecord

Role = Literal["person", "assistant", "summary", "subagent"]
Verb = Literal[
    "ran",  # The command is not known to have failed.
    "failed",  # It exited with an error, or it is a check that printed a failure while a pipe hid its exit code.
    "read",
    "changed",  # It is left out only if the same file was changed since the last message, command or action.
    "action",  # `from_description` reads its subject. A quiet commit whose hash was not printed has no pointer.
    "to do",  # The item joined the agent's to-do list, or was opened again.
    "done",
    "dropped",  # The item left the list unfinished.
    "accepted",  # The person accepted the plan with this title. Its text, if the log has it, comes just before.
    "rejected",  # The person rejected this command, edit or plan.
    "interrupted",  # The turn was cut short, `BY_THE_PERSON` or `BY_AN_ERROR`.
]
TODO_VERBS = ("to do", "done", "dropped")
BY_THE_PERSON, BY_AN_ERROR = "by the person", "by an error"
IN_BACKGROUND = "in the background"

# The labels of a person's turn that is not a plain request.
ANSWER = "Answer"
"""It answers the agent's questions. Each question is a line that starts with `> `, and its answer follows."""
REJECTION = "Rejection"
"""It is the reason given for the `rejected` event before it."""
PLAN = "Plan"
"""It is the agent's own plan, which the client sent as a prompt once the person had accepted it."""

_PASTED = re.compile(r"<pasted_content\b[^<>\n]*>.*?(?:</pasted_content\b[^<>\n]*>|\Z)", re.S)


class Event(NamedTuple):
    """Something that happened besides talk, which a note shows as one line."""

    verb: Verb
    subject: str
    """A command, a path, an action's description, a to-do item or a plan's title."""
    detail: str = ""
    """How a command failed, `IN_BACKGROUND` for one that was only started, or the wikilink of a changed note."""


class Entry(NamedTuple):
    """One message or event of a log. Its key is the same each time the log is read, and in a fork's copy."""

    key: str
    role: Role
    time: datetime
    content: str | Event | None
    """None keeps the place of an entry that a later one replaced, since a note may have been archived up to it."""
    label: str = ""
    """What a subagent was asked to do, or what kind of message a person's is."""
    is_addition: bool = False
    """Format 1 has no such entry. It never opens a turn, so that turns have the same keys in every format."""
    former: str | Event | None = None
    """What a note may hold in its place: a command's `ran` line, taken while it ran, or a message in its wrapping.

    It is only for comparing with a note, and a message's is not redacted.
    """


class Turn(NamedTuple):
    """What one speaker said and did before another spoke."""

    key: str
    role: Role
    time: datetime
    parts: list[str | Event]
    label: str = ""

    @property
    def text(self) -> str:
        return "\n\n".join(part for part in self.parts if isinstance(part, str))

    @property
    def typed(self) -> str:
        """The person's own words: no plan, no question of the agent's, and nothing that the log marks as pasted."""
        if self.role != "person" or self.label == PLAN:
            return ""
        text = _PASTED.sub("", self.text)
        return (re.sub(r"(?m)^> .*\n*", "", text) if self.label == ANSWER else text).strip()

    @property
    def events(self) -> list[Event]:
        return [part for part in self.parts if isinstance(part, Event)]


class Session(NamedTuple):
    """The log of one session, cleaned and redacted."""

    agent: str
    id: str
    entries: list[Entry]
    actions: list[ActionRecord]
    cwd: str = ""
    branch: str = ""
    title: str = ""
    scripted: bool = False
    is_fragment: bool = False
    """Whether all that is left of the session is a subagent's log."""
    forked_from: str = ""
    """The id of its origin, for a fork that names it and replays none of it."""
    is_mid_turn: bool = False
    """Whether the log ends while the assistant is at work."""
    pr_titles: Mapping[str, str] = {}
    """The titles of the pull requests that it listed or viewed, by number."""
    last_request: str = ""
    compactions: int = 0
    earlier: list[ActionRecord] | None = None
    """None if the log was read whole. Otherwise `entries` are only its last turns and `actions` only the new ones, and
    these are the earlier actions that a later one may take its title or its address from."""


def make_key(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=6).hexdigest()


def short_id(agent: str, session_id: str) -> str:
    """Return a session's short id. It is a hash, because some clients' ids begin with a clock."""
    return make_key(agent, session_id)[:8]


def group_turns(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Group entries by turn. An assistant's turn lasts until someone else speaks, and events join the last turn."""
    turns: list[list[Entry]] = []
    role, early = None, list[Entry]()  # what the assistant did before its turn had an entry to open it
    for entry in entries:
        if entry.is_addition and (early or role != entry.role == "assistant"):
            early.append(entry)
        elif entry.is_addition or (role == entry.role and (role == "assistant" or not isinstance(entry.content, str))):
            if turns:
                turns[-1] += [*early, entry]
            early = []
        else:
            if turns and entry.role != "assistant":
                turns[-1] += early
                early = []
            turns.append([*early, entry])
            role, early = entry.role, []
    if turns:
        turns[-1] += early
    return turns


def opener(group: list[Entry]) -> Entry:
    """Return the entry that gives a turn its key, role, time and label."""
    return next(entry for entry in group if not entry.is_addition)


def count_messages(turns: Iterable[Turn]) -> int:
    return sum(turn.role in ("person", "assistant") for turn in turns)
