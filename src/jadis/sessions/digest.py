"""A summary of what a session did, computed once when its note is indexed."""

from typing import TypedDict

from jadis.journal.note import from_description
from jadis.sessions.note import SessionNote
from jadis.text import is_slash_command, shorten

_OUTCOME_SIZE = 240
_WORK = ("ran", "failed", "read", "changed", "action", "rejected")


class Day(TypedDict):
    """A session's part of one local day."""

    first: str
    last: str
    messages: int
    request: str


class Digest(TypedDict):
    started: str
    ended: str
    messages: int
    days: dict[str, Day]
    outcome: str
    """The start of the last closing reply, or the work of a turn that has none."""
    stopped: str
    """The same as `outcome`, or the last request if it got no answer."""
    acted: bool
    changed: list[str]
    read: list[str]
    """The files that it only read."""
    cwd: str
    repository: str
    first_commit: str
    commands: int
    scripted: bool
    empty: bool


def digest(note: SessionNote, earlier: Digest | None = None, *, is_last: bool = True) -> Digest:
    """Summarise a note's turns. Of a view of a long note, `earlier` is the summary of the turns before it."""
    spans = note.spans()
    events = [event for span in spans for event in span.events.values()]
    changed = dict.fromkeys(earlier["changed"] if earlier else ())
    changed |= dict.fromkeys(path for verb, path, _ in events if verb == "changed")
    read = [*(earlier["read"] if earlier else ()), *(path for verb, path, _ in events if verb == "read")]
    messages = [span for span in spans if span.role in ("person", "assistant")]
    days = {name: day.copy() for name, day in earlier["days"].items()} if earlier else {}
    for span in spans:
        day = _extend_day(days, span.local_time.isoformat())
        day["messages"] += span.role in ("person", "assistant")
        if span.role == "person" and _says_nothing(day["request"]):
            day["request"] = max(day["request"], span.opening(160, tidy=True), key=len)
    # The last turn may run past midnight.
    if is_last and spans and (ended := note.time("ended")) and ended > spans[-1].time:
        _extend_day(days, ended.astimezone().isoformat())
    outcome = outcome_of(note, tidy=True) or (earlier["outcome"] if earlier else "")
    unanswered = messages[-1].opening(200) if messages and messages[-1].role == "person" else ""
    return Digest(
        started=note["started"],
        ended=note["ended"],
        messages=len(messages) + (earlier["messages"] if earlier else 0),
        days=days,
        outcome=outcome,
        stopped=f"unanswered: {unanswered}" if unanswered and not is_slash_command(unanswered) else outcome,
        acted=any(event.verb == "action" for event in events) or bool(earlier and earlier["acted"]),
        changed=list(changed),
        read=list(dict.fromkeys(path for path in read if path not in changed)),
        cwd=note["cwd"],
        repository=note["repository"],
        first_commit=note["first_commit"],
        commands=sum(event.verb in ("ran", "failed") for event in events) + (earlier["commands"] if earlier else 0),
        scripted=note["scripted"] == "true",
        empty=not earlier
        and not any(span.role == "assistant" for span in spans)
        and sum(len(d["request"]) for d in days.values()) < 20,
    )


def outcome_of(note: SessionNote, *, tidy: bool = False) -> str:
    """Return the start of the last closing reply. A turn that has none tells only of plans, so its work serves."""
    spans, announced = note.spans(), ""
    for span in reversed(spans):
        if span.role != "assistant":
            continue
        reply = span.opening(_OUTCOME_SIZE, last_message=True, tidy=tidy)
        # The agent often ticks its last item, or is interrupted, after it has said all.
        works_on = any(event.verb in _WORK for event in span.closing_events())
        if any(map(str.isalnum, reply)) and not works_on and not (note.is_mid_turn and span is spans[-1]):
            return reply
        actions = [from_description(event.subject) for event in span.events.values() if event.verb == "action"]
        changed = (event.subject for event in span.events.values() if event.verb == "changed")
        files = dict.fromkeys(path.rpartition("/")[2] for path in changed)
        work = [f"{each.action} {each.title or each.pointer}" for each in actions[-1:]]
        if work := work + [f"changed {', '.join(files)}"] * bool(files):
            return shorten(" · ".join(work), _OUTCOME_SIZE)
        announced = announced or reply
    return announced


def _says_nothing(request: str) -> bool:
    """A command such as `/init` or `/model opus` gives way to the request that follows it."""
    return not request or (request.startswith("/") and request.count(" ") < 2)


def _extend_day(days: dict[str, Day], moment: str) -> Day:
    clock = moment[11:16]
    day = days.setdefault(moment[:10], Day(first=clock, last=clock, messages=0, request=""))
    day["first"], day["last"] = min(day["first"], clock), max(day["last"], clock)
    return day
