"""Read a chat from the CLI's store, where each blob is named by its hash.

Messages are JSON. Their order is in the root blob, a Protocol Buffers message that lists their hashes.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import md5
from pathlib import Path

from jadis.clients import editors
from jadis.clients.cursor.listing import blob_at
from jadis.clients.cursor.messages import folders_in, has_content, steps_of
from jadis.clients.database import opened
from jadis.clients.records import Record, parse_milliseconds, parse_record, read_json, said_in, text_at
from jadis.sessions.steps import SessionInfo, Step, Steps

_MESSAGES, _TURNS, _WORKSPACES, _SUMMARISED = 1, 8, 9, 13  # the numbers of the root's fields
_UNNAMED = "New Agent"


def read(file: Path) -> Steps:
    chat = _Chat(file)
    if chat.about.get("subagentInfo"):
        return
    created = parse_milliseconds(chat.about.get("createdAt"))
    started, cwd = created or datetime.fromtimestamp(file.parent.stat().st_mtime, UTC), chat.folder()

    def work_of(agent_id: str) -> list[Step]:
        child = file.parents[1] / agent_id / file.name
        is_there = re.fullmatch(r"[\w-]{1,100}", agent_id) and child.is_file()
        return list(steps_of(_Chat(child).messages, started, cwd, lambda _: [])) if is_there else []

    yield from steps_of(chat.messages, started, cwd, work_of)
    title = text_at(chat.about, "name")
    info = SessionInfo(file.parent.name, cwd, title="" if title == _UNNAMED else title)
    yield info._replace(expects="messages" if chat.has_content() else None)


class _Chat:
    def __init__(self, file: Path) -> None:
        self._file = file
        with opened(file, ["meta", "blobs"]) as self._database:
            is_made = bool(self._database.tables)
            query = "SELECT CAST(value AS BLOB) FROM meta WHERE key = ?"
            self._meta = blob_at(self._database, query, "0") if is_made else b""
            self.about: Record = {}
            with suppress(ValueError):
                self.about = parse_record(bytes.fromhex(self._meta.decode())) or {}
            self._root = self._blob(text_at(self.about, "latestRootBlobId")) if is_made else b""
            self.messages = list(self._messages())
            if not any(self.messages) and self.about.get("latestRootBlobId") != "" and is_made:
                self.messages = self._as_written() or self.messages

    def has_content(self) -> bool:
        """Return whether anything was said, even if it cannot be read. A chat that was only opened names no root."""
        if self.messages:
            return has_content(self.messages)
        is_unused = not self._meta or self.about.get("latestRootBlobId") == ""
        return not is_unused and (not self._root or bool(_hashes(self._root, _TURNS)))

    def folder(self) -> str:
        told = re.search(r"(?m)^Workspace Path: (.*\S)", "\n".join(map(said_in, self.messages[:3])))
        named = (value.decode(errors="replace") for field, value in _fields(self._root) if field == _WORKSPACES)
        listed = text_at(read_json(self._file.with_name("meta.json")), "cwd")
        return editors.path_of(listed or (told and told[1]) or next(named, "")) or self._hashed_folder()

    def _hashed_folder(self) -> str:
        """Return the folder above a used file whose MD5 names the folder that the chat is kept in."""
        for folder in folders_in(self.messages):
            if md5(folder.encode(errors="replace"), usedforsecurity=False).hexdigest() == self._file.parents[1].name:
                return folder
        return ""

    def _blob(self, name: str) -> bytes:
        return blob_at(self._database, "SELECT CAST(data AS BLOB) FROM blobs WHERE id = ?", name)

    def _as_written(self) -> list[Record]:
        """Return every message in the order of its row, for when the root is lost or has another layout."""
        rows = self._database.execute("SELECT CAST(data AS BLOB) FROM blobs ORDER BY rowid")
        records = (parse_record(data) for (data,) in rows if data and data.startswith(b"{"))
        return [record for record in records if record and "role" in record]

    def _messages(self) -> Iterator[Record]:
        """Yield the messages, beginning with those that summaries have replaced. An unreadable one is empty."""
        waiting: list[str] = []
        for blob in [*map(self._blob, _hashes(self._root, _SUMMARISED)), self._root]:
            earlier = set(waiting)  # A summary keeps the latest messages, which are then listed twice.
            waiting += (name for name in _hashes(blob, _MESSAGES) if name not in earlier)
        waiting.reverse()
        opened_lists = set()
        while waiting:
            blob = self._blob(name := waiting.pop())
            if blob.startswith(b"{") or not (inner := _hashes(blob, _MESSAGES)):
                yield parse_record(blob) or {}
            elif name not in opened_lists:  # Older releases nest their lists.
                opened_lists.add(name)
                waiting += reversed(inner)


def _hashes(data: bytes, field: int) -> list[str]:
    return [value.hex() for number, value in _fields(data) if number == field and len(value) == 32]


def _fields(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the number and the bytes of each field of a Protocol Buffers message, as far as it is well formed."""
    at = 0

    def number() -> int:
        nonlocal at
        start = at
        while data[at] > 127:
            at += 1
        at += 1
        return sum((byte & 127) << 7 * place for place, byte in enumerate(data[start:at][:10]))

    with suppress(LookupError):  # its end, or a kind of field that does not exist
        while True:
            field, kind = divmod(number(), 8)
            if kind == 0:
                number()
                continue
            size = number() if kind == 2 else {1: 8, 5: 4}[kind]
            yield field, data[at : at + size]
            at += size
