"""Gathers a log's entries for any client. All text passes through here, and so is cleaned and redacted."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from jadis.redact import redact
from jadis.sessions.escape import clean
from jadis.sessions.model import Entry, Event, Role, make_key
from jadis.text import shorten

_LINE_SIZE = 200
_TELLING = re.compile(
    r"(?:Error|Exception): |(?i:not found|no such|cannot|can't"
    r"|\b(?:error|erreur|fail(?:ed|ure)?|fatal|panic|denied|unknown|undefined|invalid)\b(?! [{(]))"
)


class Transcript:
    def __init__(self, secret_patterns: Sequence[re.Pattern[str]] = ()) -> None:
        self.entries: list[Entry] = []
        self.last_prompt = ""
        self._secret_patterns = secret_patterns
        self._keys: set[str] = set()
        self._commands: dict[str, int] = {}
        self._files: set[Event] = set()

    def safe(self, text: str) -> str:
        return redact(clean(text), self._secret_patterns)

    def line(self, text: str, size: int = _LINE_SIZE) -> str:
        """Text made safe, then short: cutting first could leave half a secret."""
        return shorten(self.safe(text), size)

    def said(self, role: Role, source: str, time: datetime, text: str, label: str = "") -> None:
        """`source` tells this message from another with the same words."""
        if text := clean(text):
            entry = Entry(make_key(source, text), role, time, redact(text, self._secret_patterns), label)
            if self._add(entry._replace(label=self.line(label, 80)) if label else entry):
                self._files.clear()
                if role == "person":
                    self.last_prompt = str(entry.content)

    def ran(self, call: str, time: datetime, command: str, role: Role = "assistant") -> None:
        if (line := self.line(command)) and self._add(Entry(make_key(call), role, time, Event("ran", line))):
            self._commands[call] = len(self.entries) - 1

    def failed(self, call: str, time: datetime, output: str) -> None:
        if (entry := self.withdraw(call)) and isinstance(entry.content, Event):
            event = Event("failed", entry.content.subject, _telling_end(self.safe(output)))
            self._add(Entry(make_key(call, "failed"), entry.role, time, event))

    def withdraw(self, call: str) -> Entry | None:
        """Take back a command's `ran` line."""
        if (at := self._commands.pop(call, None)) is None:
            return None
        entry = self.entries[at]
        self.entries[at] = entry._replace(content=None)
        return entry

    def touched(
        self, verb: Literal["read", "changed"], call: str, time: datetime, path: str, role: Role = "assistant"
    ) -> None:
        """Ten edits in a row to one file make one line."""
        event = Event(verb, self.line(path, 500))
        if event.subject and event not in self._files:
            self._files.add(event)
            self._add(Entry(make_key(call, path), role, time, event))

    def _add(self, entry: Entry) -> bool:
        is_new = entry.key not in self._keys
        if is_new:
            self._keys.add(entry.key)
            self.entries.append(entry)
        return is_new


def _telling_end(output: str) -> str:
    """The last lines that name a fault, or else simply the last ones."""
    lines = [line.strip()[:400] for line in output.rsplit("\n", 60)[-60:] if any(map(str.isalnum, line))]
    chosen: list[str] = []
    for line in reversed([line for line in lines if _TELLING.search(line)] or lines):
        if chosen and (len(chosen) == 3 or sum(map(len, chosen)) + len(line) > _LINE_SIZE):
            break
        if line not in chosen:
            chosen.insert(0, line)
    return shorten(" ⏎ ".join(chosen), _LINE_SIZE + 40)
