"""The files that a session read or changed, each with the request behind it and what came of it."""

from typing import NamedTuple

from jadis.journal.actions import Action
from jadis.journal.note import from_description
from jadis.sessions.spans import TurnSpan


class Touch(NamedTuple):
    """What one request did to one file."""

    verb: str
    """`changed` or `read`."""
    time: str
    line: int
    file: str
    request: str
    actions: list[Action]
    """The first commit and the first pull request that followed a change."""


def touches(spans: list[TurnSpan]) -> list[Touch]:
    """Return each file's first read, and its first change for each request.

    In the later parts of a long session, a touch of no file comes first. It stands for the changes of earlier parts.
    """
    earlier = [Touch("changed", "", 0, "", "", [])] if spans and spans[0].exchange > 1 else []
    found: dict[tuple[str, int | None], Touch] = {}
    awaiting = {"commit.created": [*earlier], "pr.created": [*earlier]}
    request, asked_at = "", 0
    for span in spans:
        if span.role == "person" and ((text := span.opening(200)).count(" ") > 2 or not request):
            request, asked_at = text, span.line  # "yes" asks for nothing
        for at, (verb, subject, _) in span.events.items():
            if verb in ("read", "changed") and (key := (subject, asked_at if verb == "changed" else None)) not in found:
                found[key] = Touch(verb, span.local_time.isoformat(), span.line + at, subject, request, [])
                for changes in awaiting.values() if verb == "changed" else ():
                    changes.append(found[key])
            elif verb == "action":
                changes = awaiting.get((action := from_description(subject)).action, [])
                while changes:
                    changes.pop().actions.append(action)
    return [*earlier, *found.values()]


def across_parts(in_order: list[Touch]) -> list[Touch]:
    """Give each of a session's changes the commit and the pull request that only came in a later part."""
    found: list[Touch] = []
    for touch in in_order:
        if touch.file:
            found.append(touch)
            continue
        for change in (each for each in found if each.verb == "changed"):
            kinds = {done.action for done in change.actions}
            change.actions.extend(done for done in touch.actions if done.action not in kinds)
    return found
