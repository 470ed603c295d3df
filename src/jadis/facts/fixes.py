"""The errors that a session met, each with what was done before the same command passed."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypedDict

from jadis.facts.command_lines import Step, is_check, steps_of, unwrapped, without_runner
from jadis.facts.error_words import ERROR, error_key, likeness
from jadis.facts.fact import Fact
from jadis.sessions.model import IN_BACKGROUND, PLAN, Event
from jadis.sessions.note import SessionNote
from jadis.sessions.outcomes import ERROR_WORDS
from jadis.sessions.spans import TurnSpan
from jadis.text import shorten

State = Literal["fixed", "retried", "unsolved", "pasted"]

MOST_EXCHANGES, _MOST_EVENTS = 2, 200  # A pass that comes later than this is the fruit of other work.
_MOST_PASTED_LINES, _EXPLANATION_SIZE = 4, 300
_READS = re.compile(r"(?:ls|cat|nl|sed -n|head|tail|e?grep|rg|find|wc|which|echo|test|diff|git (?:log|show|diff))\b")
# Options that change what is printed, and not what is done.
_VERBOSITY = re.compile(r" (?:-(?:v+|q|s|x|xvs|count=\d+)|--(?:verbose|quiet|tb=\w+|no-header))(?!\S)")
# The commands that can mend something. Any other that runs between a failure and a pass is a probe.
_MENDS = re.compile(
    r"""(?:rm|mv|cp|ln|mkdir|touch|chmod|chown|p?kill|export|source|sed|perl|gofmt|prettier|black)\b | .*\ >>?\ ?[\w.]
    | git\ (?:stash|checkout(?!\ -b)|restore|reset|rebase|merge|pull|fetch|config|submodule|remote|rm|mv)\b
    | (?:\S+\ ){1,3}(?:
        i|ci|install|add|remove|uninstall|get|sync|tidy|update|upgrade|generate|migrate|fmt|format|trust|login|clean
        | init|start|restart|up|use
    )(?![\w/.-]) | .*\ --(?:fix|write)\b""",
    re.X,
)
_GIVES_A_CAUSE = re.compile(
    r"\b(?:(?:issue|problem|error|failure|bug|fix|cause)s? (?:is|was|are|were)|because|root cause|caused by|due to"
    r"|fixed|needs? to|missing|mismatch|instead of|expects?|requires?|does(?:n.t| not)|is(?:n.t| not)|no longer"
    r"|(?:le problème|l.erreur) (?:est|vient)|parce qu|car|à cause|manque)"
)


class Sighting(TypedDict):
    state: State
    """`retried` passed with nothing changed. `pasted` is the person's, so no command can tell whether it is gone."""
    error: str
    command: str
    changed: list[str]
    ran: list[str]
    passed_as: str
    """The command that passed, if it was not spelled like the one that failed."""
    explanation: str
    lines: list[int]
    """Those of the explanation and of the first change."""


class _Moment(NamedTuple):
    event: Event
    span: TurnSpan
    line: int


def error_facts(note: SessionNote) -> Iterator[Fact]:
    """The fix of a part's last errors may be in its sequel, whose own errors are left to the next part."""
    spans = note.spans() + note.sequel
    has_failures = any("failed `" in span.text for span in note.spans())
    events = ((event, span, at) for span in spans if has_failures for at, event in span.events.items())
    moments = [_Moment(event, span, span.line + at) for event, span, at in events if event.verb != "read"]
    failures: dict[int | None, list[tuple[int, Step, str]]] = {}  # by the run that passed
    for at, (event, _, _) in enumerate(moments):
        if event.verb == "failed" and (task := _task(event.subject)) and (key := error_key(event.detail)):
            passed = _next_pass(moments, at, task)
            # Of several attempts that ended alike, what followed the last one is the fix.
            others = [each for each in failures.get(passed, [])[-_MOST_EVENTS:] if likeness(each[2], key) < 1]
            failures[passed] = [*others, (at, task, key)]
    for passed, own in failures.items():
        for at, task, key in (each for each in own if moments[each[0]].span not in note.sequel):
            sighting = _sighting(moments[at : (passed or at) + 1], task, spans)
            yield Fact(ERROR, key, moments[at].span.time.timestamp(), moments[at].line, sighting)
    for at, span in enumerate(note.spans()):
        if span.role == "person" and span.label != PLAN:
            yield from _pasted(span, spans[at + 1 : at + 6])


@lru_cache(maxsize=4096)
def _task(command: str) -> Step | None:
    """Return the step that a command is run for. A file that `cat` or `grep` did not find is no error to remember."""
    steps = [step for step in steps_of(command) if step.purpose != "setting" and not _READS.match(unwrapped(step.text))]
    return max(reversed(steps), key=lambda step: (step.purpose == "work", step.purpose != "looking"), default=None)


@lru_cache(maxsize=4096)
def _plain(step: Step) -> str:
    """Return a step without what may differ between two runs of it."""
    return _VERBOSITY.sub("", without_runner(step.text)).replace('"', "'")


def _is_rerun(task: Step, step: Step) -> bool:
    failed, again = _plain(task), _plain(step)
    if failed.endswith("…") or again.endswith("…"):  # A note cuts long commands.
        length = min(len(failed), len(again)) - 1
        return failed[:length] == again[:length] and " " in again
    # A wider check covers a narrower one. Anything else may pass once it has more options.
    covers = failed.startswith(f"{again} ") if is_check(task) else again.startswith(f"{failed} -")
    return again == failed or (covers and " " in again)


def _next_pass(moments: list[_Moment], at: int, task: Step) -> int | None:
    for later in range(at + 1, min(len(moments), at + _MOST_EVENTS)):
        event, span, _ = moments[later]
        if span.exchange > moments[at].span.exchange + MOST_EXCHANGES:
            break
        if event.subject.startswith("commit.created") and task.purpose != "chore":
            break  # The session has moved on.
        is_cut_off = later + 1 < len(moments) and moments[later + 1].event.verb == "interrupted"
        has_passed = event.verb == "ran" and event.detail != IN_BACKGROUND and not is_cut_off
        if has_passed and any(_is_rerun(task, step) for step in steps_of(event.subject)):
            return later
    return None


def _sighting(moments: list[_Moment], task: Step, spans: list[TurnSpan]) -> Sighting:
    """Describe a failure from the moments that lead from it to a pass. One that never passed is alone."""
    failure, *later = moments
    _, command, error = failure.event
    own = {step.text for step in steps_of(command)}
    changed, ran, lines, passed_as = list[str](), list[str](), list[int](), ""
    for (verb, subject, _), _, line in later:
        steps = steps_of(subject) if verb in ("ran", "failed") else ()
        mends = [shorten(step.text, 120) for step in steps if verb == "ran" and step.text not in own and _mends(step)]
        changed += [subject] * (verb == "changed")
        ran += mends
        lines += [line] * bool(mends or verb == "changed")
        if rerun := next((step for step in steps if _is_rerun(task, step)), None):
            is_respelled = _runner(rerun) != _runner(task) or (not lines and _plain(rerun) != _plain(task))
            passed_as = subject * is_respelled
            if lines or passed_as:
                lines += [line] * (not lines)
                break  # If it failed again, this error is gone all the same, and what follows is for the next one.
    if changed:  # Formatting then only tidies the edit.
        ran = [text for text in ran if not re.search(r"fmt|format|prettier", text)]
    # What the assistant meant to do before the person refused it explains nothing.
    refusals = (each.line for each in later if each.event.verb == "rejected" and lines and each.line < lines[0])
    start = max(refusals, default=failure.line)
    line, explanation = _explanation(spans, start, lines[0], lines[-1]) if lines else (0, "")
    if not line:  # A silent fix is often explained once it has passed.
        after = failure.span.paragraphs(failure.line, failure.line + 20)[:2]
        line, explanation = next(filter(_gives_a_cause, after), (0, ""))
    return Sighting(
        state="fixed" if lines else "retried" if later else "unsolved",
        error=error,
        command=command,
        changed=list(dict.fromkeys(changed)),
        ran=list(dict.fromkeys(ran)),
        passed_as=passed_as,
        explanation=_quoted(explanation),
        lines=[each for each in (line, *lines[:1]) if each],
    )


@lru_cache(maxsize=4096)
def _runner(step: Step) -> str:
    return step.text.removesuffix(without_runner(step.text))


def _quoted(paragraph: str) -> str:
    return shorten(paragraph.replace("**", ""), _EXPLANATION_SIZE)


@lru_cache(maxsize=4096)
def _mends(step: Step) -> bool:
    return step.purpose != "looking" and bool(_MENDS.match(unwrapped(step.text)))


def _explanation(spans: list[TurnSpan], start: int, first_change: int, end: int) -> tuple[int, str]:
    """Choose what the assistant said between two lines: a cause if it gave one, and as near to the change as may be."""
    first, last = (bisect(spans, line, key=lambda span: span.line) for line in (start, end))
    replies = (span for span in spans[max(first - 1, 0) : last] if span.role == "assistant")
    said = [paragraph for span in replies for paragraph in span.paragraphs(start, end)]
    said.sort(key=lambda paragraph: (paragraph[0] > first_change, abs(paragraph[0] - first_change)))
    return next(filter(_gives_a_cause, said), said[0] if said else (0, ""))


def _gives_a_cause(paragraph: tuple[int, str]) -> bool:
    return bool(_GIVES_A_CAUSE.search(paragraph[1][:_EXPLANATION_SIZE].lower()))


def _pasted(request: TurnSpan, following: list[TurnSpan]) -> Iterator[Fact]:
    """Yield the errors in a request, with what its reply changed and said."""
    numbered = [(at, line) for at, line in enumerate(request.written[:200]) if ":" in line and len(line) < 400]
    if not (places := [at for at, line in numbered if ERROR_WORDS.search(line) and at not in request.events]):
        return
    plain = request.plain_lines()
    error = " ⏎ ".join(dict.fromkeys(shorten(plain[at], 200) for at in places[:_MOST_PASTED_LINES]))
    reply = [span for span in following if span.exchange == request.exchange and span.role == "assistant"]
    edits = [
        (span.line + at, what) for span in reply for at, (verb, what, _) in span.events.items() if verb == "changed"
    ]
    # With no edit, the reply's first paragraphs are the likeliest to give the cause.
    end = reply[-1].line + len(reply[-1].lines) if reply else 0
    line, text = _explanation(reply, request.line, edits[0][0] if edits else request.line, end)
    sighting = Sighting(
        state="pasted",
        error=error,
        command="",
        changed=list(dict.fromkeys(path for _, path in edits)),
        ran=[],
        passed_as="",
        explanation=_quoted(text),
        lines=[line] * bool(line),
    )
    if key := error_key(error):
        yield Fact(ERROR, key, request.time.timestamp(), request.line + places[0], sighting)
