"""How events stand in a session note, written and read back. No other code knows how they are spelled."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import cast

from jadis.notes.escape import code_span, escape_inline, from_code_span, unescape_inline
from jadis.sessions.model import TODO_VERBS, Event, Verb
from jadis.text import count

_CODE = r"[^`]++(?:`++[^`]++)*?"  # as little as reaches the closing backticks
_EVENT = re.compile(
    rf"[-*+] +(ran|failed|read|changed) (`++)(?>({_CODE})\2(?!`))(?: → (`++)(?>({_CODE})\4(?!`))| \[\[(.+)\]\])? *"
    r"|[-*+] +(action|to do|done|dropped|accepted|rejected|interrupted) · (.+)",
)
_FOLD = re.compile(r"> \[!example\][-+]? \d[\d,]* (?:command|file|to-do)")
_ROUTINE = {"ran": "command", "read": "file read"} | dict.fromkeys(TODO_VERBS, "to-do")
_FEWEST_FOLDED = 3


def event_line(event: Event) -> str:
    verb, subject, detail = event
    if verb not in ("ran", "failed", "read", "changed"):
        return f"- {verb} · {escape_inline(subject)}"
    if detail:
        detail = f" [[{detail}]]" if verb == "changed" else f" → {code_span(detail)}"
    return f"- {verb} {code_span(subject)}{detail}"


@lru_cache(maxsize=4096)  # Sessions read the same files, and run the same commands, again and again.
def read_event(line: str) -> Event | None:
    if not (match := _EVENT.fullmatch(line)):
        return None
    verb, _, subject, _, detail, link, verb_of_prose, prose = match.groups()
    if verb_of_prose:
        return Event(cast("Verb", verb_of_prose), unescape_inline(prose))
    detail = from_code_span(detail) if detail else link or ""
    return Event(cast("Verb", verb), from_code_span(subject), detail)


def has_events(text: str, verb: Verb) -> bool:
    """Return False if a text surely has no event of one of the verbs that take prose. Nothing is parsed."""
    return f" {verb} ·" in text


def changed_files(transcript: str) -> set[str]:
    """Return the files that a transcript's events changed, without parsing its turns."""
    return {path for _, path in re.findall(r"\n[-*+] +changed\s+(`+)(.+?)\1(?!`)", transcript)}


def lasting_events(note: bytes, start: int, end: int) -> list[bytes]:
    """Find the lines of changes, commits, pull requests and plans. Each comes once, with the break before it."""
    kinds = r"\n[-*+] +(?:changed `|action · (?:pr|commit)\.created|accepted · ).*"
    return list(dict.fromkeys(re.compile(kinds.encode()).findall(note, start, end)))


def event_lists(events: list[Event], *, folds: bool) -> str:
    """Write a run of events. With `folds`, each long run of routine ones is a callout that Obsidian shows closed."""
    blocks = [""]
    for is_routine, group in groupby(events, lambda event: folds and event.verb in _ROUTINE):
        if len(run := list(group)) >= _FEWEST_FOLDED and is_routine:
            blocks += [f"> [!example]- {_tally(run)}\n" + "".join([f"> {event_line(each)}\n" for each in run]), ""]
        else:
            blocks[-1] += "".join([f"{event_line(each)}\n" for each in run])
    return "".join([f"\n{block}" for block in blocks if block])


def _tally(events: list[Event]) -> str:
    kinds = Counter([_ROUTINE[event.verb] for event in events])
    return ", ".join(count(number, kind) for kind, number in kinds.items()).replace("file reads", "files read")


def unfolded(written: list[str]) -> list[str]:
    """Return the lines, in the same places, without the markup of folds."""
    return list(_unfold(written)) if "[!example]" in "".join(written) else written


def _unfold(written: list[str]) -> Iterator[str]:
    is_folded = False
    for line in written:
        if not line.startswith(">"):
            is_folded = False
            yield line
        elif _FOLD.match(line):
            is_folded = True
            yield ""
        else:
            yield line[1:].removeprefix(" ") if is_folded else line
