"""What a session already knows, so that nothing is said to it twice. A compaction makes it forget."""

import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from jadis.clients.caller import Caller
from jadis.periods import now
from jadis.reminders.reminder import Reminder
from jadis.system.files import make_private_folder
from jadis.system.places import Places

_KEPT_FOR = 30 * 86_400  # seconds
_LOG_READ = 4_000_000  # bytes
_COMPACTED = "compaction"


class Said(NamedTuple):
    """One line of a session's record. It holds addresses and keys, and no text of the past or of the prompt."""

    time: str
    occasion: str
    """`prompt` or `failure`."""
    session_id: str
    sources: list[str]
    keys: list[str]
    log_size: int = 0

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("time", "occasion", "session_id", "sources")}


class Known:
    def __init__(self, places: Places, caller: Caller, log: str = "", brief: Callable[[], str] = str) -> None:
        self.session_id, self._log, self._brief = caller.session_id, log, cache(brief)
        name = re.sub(r"[^\w-]", "_", f"{caller.agent}-{caller.session_id}")[:150]
        self._record = _folder(places) / f"{name}.jsonl"

    def has(self, key: str, text: str) -> bool:
        """Return whether the session was told of this key, or has this text in its brief or its own log."""
        if any(key in said.keys for said in self._since_compaction if said.occasion != _COMPACTED):
            return True
        # A run of plain words is spelled the same in any client's log.
        sample = max(re.findall(r"[A-Za-z0-9 ]{30,}", text), key=len, default="").strip()[:60]
        return bool(sample) and (sample.encode() in self._context or sample in self._brief())

    def add(self, occasion: str, reminder: Reminder) -> None:
        keys, addresses = zip(*reminder.sources, strict=True)
        self._append(Said(_now(), occasion, self.session_id, list(addresses), list(keys)))

    def forget_all(self) -> None:
        size = os.path.getsize(self._log) if os.path.isfile(self._log) else 0
        self._append(Said(_now(), _COMPACTED, self.session_id, [], [], size))

    @cached_property
    def _since_compaction(self) -> list[Said]:
        record = _read(self._record)
        return record[max((at for at, said in enumerate(record) if said.occasion == _COMPACTED), default=0) :]

    @cached_property
    def _context(self) -> bytes:
        with suppress(OSError), open(self._log, "rb") as log:
            start = self._since_compaction[0].log_size if self._since_compaction else 0
            log.seek(max(start, os.fstat(log.fileno()).st_size - _LOG_READ))
            return log.read()
        return b""

    def _append(self, said: Said) -> None:
        make_private_folder(self._record.parent)
        if not self._record.exists():
            for old in self._record.parent.iterdir():
                with suppress(OSError):
                    if time.time() - old.stat().st_mtime > _KEPT_FOR:
                        old.unlink()
        with open(os.open(self._record, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "a") as record:
            record.write(f"\n{json.dumps(said)}")  # The line end comes first, in case one was cut short.


def said_lately(places: Places) -> list[Said]:
    """Return the reminders of the sessions of the last 30 days, newest first."""
    said = (said for path in _folder(places).glob("*.jsonl") for said in _read(path) if said.occasion != _COMPACTED)
    return sorted(said, reverse=True)


def _folder(places: Places) -> Path:
    return places.state / "reminders"


def _now() -> str:
    return now().isoformat(timespec="seconds")


def _read(path: Path) -> list[Said]:
    found = []
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                found.append(Said(*json.loads(line)))
    return found
