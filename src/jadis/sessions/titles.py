"""Make titles from the person's requests, for sessions and actions that have none."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from jadis.journal.note import from_description
from jadis.sessions.hearts import fitted, heart_of, says_enough
from jadis.sessions.model import PLAN
from jadis.sessions.spans import TurnSpan
from jadis.text import TITLE_SIZE, is_slash_command, shorten

UNTITLED = "Untitled session"
_ROOT = r"(?:file:/|[~.]?/|[A-Za-z]:[\\/]|\\\\)"
# A file that was dropped or pasted into the prompt, as terminals and clients spell it. Some leave bare the spaces in a
# name such as "Screenshot 2026-10-28 at 10.00.00.png".
_ATTACHMENT = re.compile(
    rf"""\s*(?:
        \((?:image|document)\) | \[(?:Image|Pasted)[^\]\n]*\] | \[[^\]\n]*\]\({_ROOT}[^\n]*?\)(?!\S)
        | (?:&[ ]|@)?(?P<quote>['"`]){_ROOT}[^\n]*?(?P=quote)(?![^\s'":,])
        | @?{_ROOT}(?=\S*[\\/])(?:
            \S+(?:[^\S\n](?:[A-Z\d(][^\s\\/]*?|\w\w?|d.écran)){{1,6}}?\.(?:png|jpe?g|mov|pdf)\b
            | (?:\\[ ]|\S){{20,}}
        )
    )[:,]?""",
    re.VERBOSE,
)


def title_from(spans: list[TurnSpan]) -> str:
    """Make a title from the first request. If that says little, the session's pull request, commit or plan serves."""
    requests = list(islice((span for span in spans if span.role == "person" and any(span.lines)), 3))
    hearts = (heart for span in requests if (heart := _heart_of_turn(span)))
    if says_enough(first := next(hearts, "")):
        return first
    others = (span.label or heart_of(span.opening(400)) for span in spans if not requests)
    first_fits = len(first.split()) > 2 and not is_slash_command(first)  # A later request may be about something else.
    choices = chain(
        map(fitted, filter(None, _work_done(spans))), () if first_fits else filter(says_enough, hearts), [first], others
    )
    return next(filter(None, choices), "") or next((span.opening(TITLE_SIZE) for span in requests), "") or UNTITLED


def _work_done(spans: list[TurnSpan]) -> Iterator[str | None]:
    """Yield the titles of the pull requests, the commits and the plans. Only the turns that name one are parsed."""
    for kind in ("pr.created", "commit.created", "accepted"):
        for verb, what, _ in (event for span in spans if kind in span.text for event in span.events.values()):
            if verb == kind:
                yield what
            elif verb == "action" and (action := from_description(what)).action == kind:
                yield action.title


def _heart_of_turn(span: TurnSpan) -> str:
    plans = (event.subject for event in span.events.values() if event.verb == "accepted" and span.label == PLAN)
    if plan := next(plans, ""):
        return fitted(plan)
    start = span.start()
    text = (start.typed or start.text)[:2000]
    return "" if text.startswith("/model ") else heart_of(_after_attachments(text) or text)


def quotes_a_request(title: str, spans: list[TurnSpan]) -> bool:
    """Return whether a title is words of one of the first requests, as format 1 made them, and not the client's."""
    requests = [span.opening(2000) for span in spans if span.role == "person"][:3]
    return re.sub(r"\W", "", title) in re.sub(r"\W", "", "".join(requests))


@lru_cache(maxsize=16)  # One request leads to many actions.
def request_as_title(request: str) -> str:
    """Make of a request the title of an action that has none."""
    return heart_of((_after_attachments(request) or request)[:2000]) or shorten(request, TITLE_SIZE)


def _after_attachments(request: str) -> str:
    """Return a request from its first words on. A short path stays, since it is often the sentence's subject."""
    at = 0
    while found := _ATTACHMENT.match(request, at, at + 1000):
        at = found.end()
    return request[at:].lstrip()
