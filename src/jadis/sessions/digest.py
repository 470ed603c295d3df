"""What a session did, in brief."""

from typing import TypedDict

from jadis.notes.escape import unescape
from jadis.sessions.events import EVENT_STARTS
from jadis.sessions.note import SessionNote, Span, read_event
from jadis.text import is_slash_command, shorten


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
    """The start of the last reply."""
    stopped: str
    """That, or the last request if it got no answer."""
    acted: bool
    changed: list[str]
    read: list[str]
    """The files that it only read."""
    cwd: str
    commands: int
    scripted: bool
    empty: bool


def digest(note: SessionNote, spans: list[Span]) -> Digest:
    events = [line for span in spans for line in span.lines if line.startswith(EVENT_STARTS)]
    changed = _files(events, "- changed ")
    messages = [span for span in spans if span.role in ("person", "assistant")]
    days: dict[str, Day] = {}
    for span in spans:
        day = _active(days, span.time.astimezone().isoformat())
        day["messages"] += span.role in ("person", "assistant")
        if span.role == "person" and not day["request"]:
            day["request"] = opening(span, 160)
    if spans and (ended := note.time("ended")) and ended > spans[-1].time:  # the last turn may run past midnight
        _active(days, ended.astimezone().isoformat())
    replies = (opening(span, 240, last=True) for span in reversed(spans) if span.role == "assistant")
    outcome = next(filter(None, replies), "")
    unanswered = opening(messages[-1], 200) if messages and messages[-1].role == "person" else ""
    return Digest(
        started=note["started"],
        ended=note["ended"],
        messages=len(messages),
        days=days,
        outcome=outcome,
        stopped=f"unanswered: {unanswered}" if unanswered and not is_slash_command(unanswered) else outcome,
        acted=any(line.startswith("- action ") for line in events),
        changed=list(changed),
        read=[path for path in _files(events, "- read ") if path not in changed],
        cwd=note["cwd"],
        commands=sum(line.startswith(("- ran ", "- failed ")) for line in events),
        scripted=note["scripted"] == "true",
        empty=not any(span.role == "assistant" for span in spans)
        and sum(len(d["request"]) for d in days.values()) < 20,
    )


def _files(events: list[str], start: str) -> dict[str, None]:
    found = (read_event(line) for line in dict.fromkeys(events) if line.startswith(start))
    return dict.fromkeys(event.subject for event in found if event)


def _active(days: dict[str, Day], moment: str) -> Day:
    clock = moment[11:16]
    day = days.setdefault(moment[:10], Day(first=clock, last=clock, messages=0, request=""))
    day["first"], day["last"] = min(day["first"], clock), max(day["last"], clock)
    return day


def opening(span: Span, size: int, *, last: bool = False) -> str:
    """The start of a turn's text on one line; with `last`, of what it says after its last event."""
    lines = span.lines
    spoken = [at for at, line in enumerate(lines) if line and not line.startswith(EVENT_STARTS)]
    if not spoken:
        return ""
    events = (at + 1 for at in range(spoken[-1], -1, -1) if lines[at].startswith(EVENT_STARTS))
    start = next(events, 0) if last else 0
    text = unescape("\n".join([lines[at].removeprefix("> ") for at in spoken if at >= start][:30]))
    words = (word for word in text[: size * 3].replace("**", "").split() if word.strip("#`"))
    return shorten(" ".join(words), size)
