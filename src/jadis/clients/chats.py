"""What the readers of exported chats share: choosing a branch, and wording what is not plain text."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from jadis.errors import JadisError
from jadis.sessions.model import Role
from jadis.sessions.steps import Message, SessionInfo, Steps

_UUID_LENGTH = 36


class Conversation(NamedTuple):
    id: str
    title: str
    created: datetime | None
    """When it was started, or split off from another whose messages it repeats."""
    messages: list[tuple[str, datetime | None, Role, str]]
    """The id, time, speaker and text of each. Any but the speaker may be missing."""

    def steps(self) -> Steps:
        time = self.created or next((time for _, time, _, _ in self.messages if time), None)
        for number, (name, own_time, role, text) in enumerate(self.messages):
            # A UUID that two conversations share marks a fork. Any other id is only known to be unique in its own.
            key = name if len(name) >= _UUID_LENGTH else f"{self.id} {name or number}"
            # The key leaves the text out, since a later export may spell the same message differently.
            if text.strip():
                if not (time := own_time or time):
                    raise JadisError("it has no date")
                yield Message(key, time, role, text, keyed_by=key)
        yield SessionInfo(self.id, title=self.title)


def branch(parents: Mapping[str, str], last: str) -> list[str]:
    """Return the messages that lead to the last one, in order. The others were edited or retried away."""
    path: dict[str, None] = {}
    while last in parents and last not in path:
        path[last], last = None, parents[last]
    return list(reversed(path))


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(text.strip("\n") for text in texts if text.strip())


def placeholder(kind: str, name: str = "") -> str:
    """Stand for an image or a file whose content the note does not hold."""
    return f"({kind}: {name})" if name else f"({kind})"


def document(title: str, text: str, language: str | None = None) -> str:
    """Word what the assistant wrote beside the chat. It is prose unless it has a language, even an unknown one."""
    if not text.strip():
        return ""
    if language is not None:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
        text = "\n".join([fence + re.sub(r"\W", "", language), text.strip("\n"), fence])
    return paragraphs([placeholder("document", title), text])


def sources(addresses: Iterable[str]) -> str:
    """Word a citation, to follow the sentence that it supports."""
    listed = " ".join(dict.fromkeys(filter(None, addresses)))
    return listed and f" ({listed})"
