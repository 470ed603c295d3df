"""Give version 1's messages the shape of version 2's, so that one reader serves both.

Each gets the time and the text that an upgrade gives it, since the note's keys are made from those.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from jadis.clients.records import Record, parse_milliseconds, table_at, text_at


class Row(NamedTuple):
    """A message. It has no id here, because a fork gives its copy a new one, and keeps only the time."""

    kind: str
    time: datetime
    data: Record
    place: tuple[int, int] = (0, 0)
    """The version whose table holds it, and its number there among the session's messages."""


def unreadable(message: Record) -> Row:
    """Stand for a message with no time. It gives no step, but counts as content that was not understood."""
    return Row("unknown", datetime.fromtimestamp(0, UTC), message)


def from_version_1(messages: Iterable[tuple[Record, list[Record]]], skipped: int = 0) -> Iterator[Row]:
    compacting = None
    for number, (message, parts) in enumerate(messages, skipped + 1):
        times, rows = table_at(message, "time"), list[Row]()
        if not (time := parse_milliseconds(times.get("created"))):
            rows = [unreadable(message)]
        elif any(part.get("type") == "compaction" for part in parts):
            compacting = time
        elif message.get("role") == "user":
            rows = list(_prompt(time, parts))
        elif message.get("summary") is True:
            if times.get("completed") and not message.get("error"):
                rows = [Row("compaction", compacting or time, {"status": "completed", "summary": _text(parts)})]
            compacting = None
        else:
            error = text_at(message, "error", "name").replace("MessageAbortedError", "aborted")
            content = [_tool(part) if part.get("type") == "tool" else part for part in parts]
            rows = [Row(text_at(message, "role"), time, message | {"content": content, "error": {"type": error}})]
        yield from (row._replace(place=(1, number)) for row in rows)


def _prompt(time: datetime, parts: list[Record]) -> Iterator[Row]:
    """Split a person's message from what opencode and plug-ins added to it."""
    typed = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
    files = [part for part in parts if part.get("type") == "file"]
    if (text := _text(typed)) or files:
        commands = (text_at(table_at(part, "metadata"), "jadis", "typed") for part in typed)
        yield Row("user", time, {"text": text, "files": files, "command": "".join(commands)})
    elif command := "".join(text_at(part, "command") for part in parts if part.get("type") == "subtask"):
        yield Row("user", time, {"command": f"/{command}"})
    yield from (Row("synthetic", time, part) for part in parts if part.get("synthetic"))


def _text(parts: list[Record]) -> str:
    return "\n\n".join(text for part in parts if part.get("type") == "text" and (text := text_at(part, "text")))


def _tool(part: Record) -> Record:
    state = table_at(part, "state")
    return {
        "type": "tool",
        "id": part.get("callID"),
        "name": part.get("tool"),
        "state": state | {"content": state.get("output"), "error": {"message": state.get("error")}},
        "time": {"completed": table_at(state, "time").get("end")},
    }
