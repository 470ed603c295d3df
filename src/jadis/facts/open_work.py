"""What a session left unfinished, and what it finished that an earlier one may have left."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Literal, NamedTuple, TypedDict

from jadis.facts.command_lines import is_check, is_in_project, steps_of
from jadis.facts.fact import WORK, Fact
from jadis.journal.note import from_description
from jadis.sessions.events import has_events
from jadis.sessions.model import IN_BACKGROUND, TODO_VERBS, Event
from jadis.sessions.note import SessionNote
from jadis.sessions.spans import TurnSpan
from jadis.text import is_slash_command, sentences, shorten

CutShort = Literal["interrupted", "stopped mid-turn", "unanswered"]

# An agent that commits this many requests after it last touched its to-do list has stopped keeping the list.
_REQUESTS_TO_FORGET_A_LIST = 5
REQUESTS_FOR_OPEN_TODOS = 60
_SWITCH = re.compile(r"git (?:checkout|switch)(?: -q)?(?: -[bBcC] ([\w./+-]+).*| (?![\da-f]{7,}$|HEAD)(\w[\w/+-]*\w))")
_LEAVES_NOTHING = re.compile(r"git (?:commit|\w+ --(?:continue|abort)|reset --hard|(?:checkout|restore)(?: --)? \.$)")
_REMOVES = re.compile(r"rm |git (?:rm|restore|checkout (?:\S+ )?--) ")
_OUTSIDE = re.compile(r"[/~]|\.\./|[A-Za-z]:")
# Agents often forget to tick the last items. Those that only ask for one of these are closed by its being done.
_ASKS_FOR = {
    "commit.created": r"(?:\w+ and )?commit",
    "pushed": r"(?:commit and )?push",
    "pr.created": r"(?:push and )?(?:create|open) (?:a |the )?(?:pr|pull request)",
    "check": r"(?:re-?)?run (?:\S+ ){0,3}(?:test|lint|check|build)",
}
_PLEASANTRY = re.compile(
    r"(?i)any(?:thing)? (?:else|other|specific|further)|(?:how|what) can i|what(?:.s| do you want).*next"
    r"|what would you like|like me to (?:explain|elaborate)|more detail|does (?:this|that)|make sense|autre chose"
)


class Said(NamedTuple):
    text: str
    time: float
    line: int


class Work(TypedDict):
    """Each `Said` is read back from the index as a plain list."""

    branches: list[str]
    """Those that it worked on. The last is the fact's key."""
    todos: list[Said]
    finished: list[str]
    """The items that it closed, and the titles of its commits and pull requests."""
    changed: list[Said]
    """The files that it changed after its last commit."""
    commit: Said | None
    check: Said | None
    """Its last test, lint or build."""
    check_failed: bool
    edited_since_check: bool
    cut_short: CutShort | None
    request: Said | None
    question: Said | None
    """The agent's closing question, which got no answer."""


def work_facts(note: SessionNote, earlier: Work | None = None) -> Iterator[Fact]:
    """Yield the state of the work. `earlier` is its state before the turns that a view of a note has."""
    if spans := note.spans():
        work = open_work(note, earlier)
        yield Fact(WORK, work["branches"][-1], spans[-1].time.timestamp(), spans[-1].line, work)


def open_todos(note: SessionNote) -> list[Said]:
    """Return the open items of the note's latest requests. They are worked out at each update, so not from them all."""
    spans = note.spans()
    recent = [span for span in spans if span.exchange > spans[-1].exchange - REQUESTS_FOR_OPEN_TODOS]
    since_first_item = list(dropwhile(lambda span: not has_events(span.text, "to do"), recent))
    return list(_progress_of(note.with_only(since_first_item)).todos.values())


def _progress_of(note: SessionNote, earlier: Work | None = None) -> "_Progress":
    progress, listed_in = _Progress(note, earlier), next((span.exchange for span in note.spans()), 0)
    for span in note.spans():
        time = span.time.timestamp()
        for at, event in span.events.items():
            if event.verb == "read":
                continue
            progress.follow(event, Said(event.subject, time, span.line + at))
            listed_in = span.exchange if event.verb in TODO_VERBS else listed_in
            if span.exchange > listed_in + _REQUESTS_TO_FORGET_A_LIST and event.subject.startswith("commit.created"):
                progress.todos.clear()
    return progress


def open_work(note: SessionNote, earlier: Work | None = None) -> Work:
    progress, spans, cut_short = _progress_of(note, earlier), note.spans(), how_cut_short(note)
    requests = (span for span in reversed(spans) if span.role == "person" and not is_slash_command(span.opening(80)))
    request = next((_said(span, text) for span in requests if (text := span.opening(160))), None) if cut_short else None
    is_in_git = note["branch"] or note["repository"] or progress.commit
    return Work(
        branches=progress.branches,
        todos=list(progress.todos.values()),
        finished=progress.finished,
        changed=list(progress.changed.values()) if is_in_git else [],
        commit=progress.commit,
        check=progress.check,
        check_failed=progress.check_failed,
        edited_since_check=progress.edited_since_check,
        cut_short=cut_short,
        request=request,
        question=None if cut_short else closing_question(note),
    )


class _Progress:
    """The state of the work, as a session's events go by."""

    def __init__(self, note: SessionNote, earlier: Work | None) -> None:
        self._cwd, self.branches = note["cwd"], [note["branch"]]
        self.todos: dict[str, Said] = {}
        self.finished: list[str] = []
        self.changed: dict[str, Said] = {}
        self.commit: Said | None = None
        self.check: Said | None = None
        self.check_failed = self.edited_since_check = self._follows_check = False
        if earlier:
            self.branches, self.finished = list(earlier["branches"]), list(earlier["finished"])
            self.todos = {said[0]: Said(*said) for said in earlier["todos"]}
            self.changed = {said[0]: Said(*said) for said in earlier["changed"]}
            self.commit, self.check = (said and Said(*said) for said in (earlier["commit"], earlier["check"]))
            self.check_failed, self.edited_since_check = earlier["check_failed"], earlier["edited_since_check"]

    def follow(self, event: Event, said: Said) -> None:
        verb, subject, _ = event
        follows_check, self._follows_check = self._follows_check, False
        if verb in ("ran", "failed"):
            self._command(event, said)
        elif verb == "changed" and not _OUTSIDE.match(subject):
            self.changed[subject] = said
            self.edited_since_check |= not subject.endswith((".md", ".rst"))
        elif verb == "action":
            self._action(said)
        elif verb == "to do":
            self.todos[subject] = said
        elif verb in TODO_VERBS:
            self.todos.pop(subject, None)
            self.finished += [subject] * (verb == "done")
        elif verb == "interrupted" and follows_check and not self.check_failed:
            self.check = None  # It may not have ended.

    def _command(self, event: Event, said: Said) -> None:
        steps = steps_of(event.subject)
        if event.detail == IN_BACKGROUND or not is_in_project(steps, self._cwd):
            return
        # A filter such as `grep FAIL` fails, and prints nothing, precisely when all is well.
        is_unclear = event.verb == "failed" and "|" in event.subject and event.detail in ("", "Exit code 1")
        if (checks := [step.text for step in steps if is_check(step)]) and not is_unclear:
            self.check, self._follows_check = said._replace(text=" && ".join(checks)), True
            self.check_failed, self.edited_since_check = event.verb == "failed", False
            if not self.check_failed:
                self._tick("check")
        for text in (step.text for step in steps if event.verb == "ran" and step.purpose == "chore"):
            if _LEAVES_NOTHING.match(text):
                self._commit(said._replace(text=""))
            elif _REMOVES.match(text):
                self.changed = {path: each for path, each in self.changed.items() if path not in text}
            elif switch := _SWITCH.fullmatch(text):
                self.branches.append(switch[1] or switch[2])

    def _action(self, said: Said) -> None:
        action = from_description(said.text)
        if action.action == "commit.created":
            self._commit(said._replace(text=action.pointer[:7]))
        if action.action in ("commit.created", "pr.created") and action.title:
            self.finished.append(action.title)
        self._tick("pushed" if action.action.endswith(".pushed") else action.action)

    def _commit(self, commit: Said) -> None:
        self.commit, self.changed = commit, {}

    def _tick(self, deed: str) -> None:
        """Close the item that asks for this, if no other comes before it."""
        first = next(iter(self.todos), "")
        if deed in _ASKS_FOR and re.match(_ASKS_FOR[deed], first, re.I):
            del self.todos[first]


def _said(span: TurnSpan, text: str) -> Said:
    first = next((at for at, line in enumerate(span.lines) if line), 0)
    return Said(text, span.time.timestamp(), span.line + first)


def how_cut_short(note: SessionNote) -> CutShort | None:
    """Return how the last exchange failed to end. A slash command, or one run with `!`, asks the assistant nothing."""
    for span in reversed(note.spans()):
        closing = span.closing_events()
        if any(event.verb == "interrupted" for event in closing) or (closing and closing[-1].verb == "rejected"):
            return "interrupted"
        if span.role == "assistant":
            break
        if span.role == "person" and (request := span.opening(80)) and not is_slash_command(request):
            return "stopped mid-turn" if closing and note.is_mid_turn else "unanswered"
    return "stopped mid-turn" if note.is_mid_turn else None


def closing_question(note: SessionNote) -> Said | None:
    span = next(reversed(note.spans()), None)
    if not span or span.role != "assistant" or "?" not in "".join(span.written[-6:]) or span.closing_events():
        return None
    if not (paragraphs := span.paragraphs(after=span.line + len(span.lines) - 12)):
        return None
    line, text = paragraphs[-1]
    asked = [each for each in sentences(text.replace("**", "")) if each.endswith("?") and not _PLEASANTRY.search(each)]
    return Said(shorten(asked[0], 200), span.time.timestamp(), line) if asked else None
