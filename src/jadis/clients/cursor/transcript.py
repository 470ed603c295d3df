"""Read an agent transcript, in JSON Lines or in the older plain text. It has no results of calls, and few times."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from jadis.clients.cursor.messages import folders_in, has_content, steps_of
from jadis.clients.records import Record, read_records, table_at
from jadis.sessions.steps import SessionInfo, Steps
from jadis.system.files import read_text

_ROLE = re.compile(r"(?m)^(user|assistant|A):[ \t]*\n")
_ASIDE = re.compile(r"(?m)^\[(Thinking|Tool call|Tool result)\] ?(.*)((?:\n+[ \t].*)*)")


def read(file: Path) -> Steps:
    if file.suffix == ".txt":
        records = messages = list(_from_text(read_text(file)))
    else:
        records = list(read_records(str(file)))
        turns = (each for each in records if each.get("type") != "turn_ended")
        messages = [{"role": each.get("role")} | table_at(each, "message") for each in turns]
    project = next(folder.parent.name for folder in file.parents if folder.name == "agent-transcripts")
    cwd = _folder_named(project, folders_in(messages))
    yield from steps_of(messages, _created(file), cwd, lambda _: [])
    is_unknown = not records and file.stat().st_size
    yield SessionInfo(file.stem, cwd, expects="messages" if is_unknown or has_content(messages) else None)


def _from_text(text: str) -> Iterator[Record]:
    _, *parts = _ROLE.split(text)
    for role, body in zip(parts[::2], parts[1::2], strict=True):
        if role == "user":
            yield {"role": role, "content": body}
            continue
        *pieces, last = _ASIDE.split(body)
        for said, kind, name, lines in zip(*[iter(pieces)] * 4, strict=True):
            arguments = dict(re.findall(r"(?m)^  (\w+)(?:: |=)(.*)", lines))
            call = [{"type": "tool_use", "name": name.strip(), "input": arguments}] if kind == "Tool call" else []
            yield {"role": "assistant", "content": [{"type": "text", "text": said}, *call]}
        yield {"role": "assistant", "content": last}


def _created(file: Path) -> datetime:
    """Return the earliest time that the system knows for a transcript, since that moves the least as it grows."""
    own = [file.stat(), *([file.parent.stat()] if file.parent.name == file.stem else [])]
    return datetime.fromtimestamp(
        min(min(each.st_mtime, getattr(each, "st_birthtime", each.st_mtime)) for each in own), UTC
    )


def _dashed(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower()).strip("-")


def _folder_named(project: str, used: Iterable[str]) -> str:
    """Return the folder whose path, with dashes, is this name: one above a file that was used, or one on the disk."""
    name = _dashed(project)
    for folder in used:
        if _dashed(folder) == name:
            return folder
    drive = f"{name[:1].upper()}:/"
    root = drive if os.path.isabs(drive) else "/"
    return _find(root, name) or _guess(root, re.findall("[a-zA-Z0-9]+", project))


def _guess(root: str, words: list[str]) -> str:
    """Take a folder that is gone for a child of the nearest that is there, or of a home, so that it can be excluded."""
    for end in range(len(words) - 1, 1, -1):
        if parent := _find(root, "-".join(words[:end]).lower()):
            return f"{parent}/{'-'.join(words[end:])}"
    is_in_a_home = len(words) > 2 and words[0] in ("home", "Users")
    return f"/{words[0]}/{words[1]}/{'-'.join(words[2:])}" if is_in_a_home else ""


def _find(folder: str, name: str) -> str:
    with suppress(OSError):
        for entry in sorted(os.listdir(folder)):
            path = folder + entry
            if _dashed(path) == name and _dashed(entry) and os.path.isdir(path):
                return path
            if _dashed(entry) and name.startswith(f"{_dashed(path)}-") and (found := _find(f"{path}/", name)):
                return found
    return ""
