"""Keep the config file and the archive's `Settings.md` in step.

Each machine remembers its settings as they were at the last exchange. What differs from that is its own change, and
goes to the note; for all else the note decides. So a machine writes the note only for a change of its own or a missing
line, and two never undo each other. Nothing that a note says, or lacks, lifts an exclusion or a pattern.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from jadis.config import LAST_EXCHANGE, note
from jadis.config.note import PRIVACY_SETTINGS, Changes, Details, Key, SettingsNote
from jadis.config.portable import Portable
from jadis.config.rewriting import rewrite
from jadis.system.drives import is_there
from jadis.system.files import explain, write_atomically
from jadis.system.places import Places


class Exchange:
    """An exchange compares the config with `Settings.md`, and holds the changes due in each direction."""

    def __init__(self, places: Places, vault: Path | None, archive: Path, values: dict[str, Any], last: bytes) -> None:
        self._places, self._vault, self._where = places, vault, [str(vault), str(archive)]
        self._portable = Portable(places, vault, values)
        self._last = _settings_in(last, self._where)
        self.is_first = self._last is None
        self.note, self.exists = _read(archive / note.NAME)
        self.copies = note.read_copies(archive)
        self.problems = list(self.note.mistakes)
        if self.note.obstacle:
            self.problems = [f"{self.note.path} {self.note.obstacle}. Until then, changes here stay here."]
        self.incoming: Changes = {}
        self.outgoing: Changes = {}
        self._remarks = [f"{copy.path} is a conflict copy. Compare it, then delete it." for copy in self.copies]
        # A copy only adds what neither side mentions, so an old one undoes nothing.
        offered = {
            key: details for copy in self.copies for key, details in copy.settings.items() if details is not None
        }
        in_notes = {key: offered[key] for key in offered if key not in self._portable.settings} | self.note.settings
        self._theirs = {
            key: details for key, details in in_notes.items() if key[0] in PRIVACY_SETTINGS or not self.note.obstacle
        }
        for key in filter(self._portable.is_shared, self._portable.settings | (self._last or {}) | self._theirs):
            self._reconcile(key)

    def _reconcile(self, key: Key) -> None:
        ours, theirs = self._portable.settings.get(key), self._theirs.get(key)
        # At its first exchange a machine follows the note, except that it keeps its own privacy settings.
        is_our_change = ours != (self._last or {}).get(key) and (not self.is_first or key[0] in PRIVACY_SETTINGS)
        if is_our_change or key not in self._theirs:
            theirs = ours
        elif theirs is None and ours is not None and key[0] in PRIVACY_SETTINGS:
            self._remarks.append(
                f"`{key[0]}` {key[1]!r} is struck out in {self.note.path}, and still applies on this machine. "
                f"To lift it here too, remove it from {self._places.config_file}."
            )
        elif theirs != ours:
            if fault := _fault(key, theirs):
                self.problems.append(f"{self.note.path}: {key[1]!r} is ignored: {fault}.")
                return
            self.incoming[key] = theirs
        if theirs != self.note.settings.get(key) or theirs != self._theirs.get(key):
            if fault := _fault(key, theirs):
                self._remarks.append(f"{self._places.config_file}: {key[1]!r} stays on this machine: {fault}.")
            else:
                self.outgoing[key] = theirs

    @property
    def notes(self) -> list[Path]:
        """Return the files that hold settings, which are not searched."""
        return [each.path for each in (self.note, *self.copies) if each.is_ours]

    @property
    def is_due(self) -> bool:
        """Whether an update has something to write, to the note or to the config file."""
        return bool(self.incoming or self.outgoing or not self.exists)

    def pending(self) -> list[str]:
        """Return what `status` should mention besides the problems, such as changes that are not shared yet."""
        if not self.outgoing or not self._can_publish():
            return self._remarks
        return [*self._remarks, f"{self.note.path} lacks changes made here. Run `jadis update`, if it can be written."]

    def adopt(self, document: Any) -> None:
        self._portable.apply(self.incoming, document)

    def publish(self) -> None:
        """Write this machine's changes to the note, unless the note is damaged or the archive is missing."""
        if self._can_publish() and (self.outgoing or not self.exists):
            rewrite(self.note.path, self.note.changed(self.outgoing))

    def remember(self, values: dict[str, Any]) -> None:
        """Save the settings as they are after this exchange. Call it last, so that an interrupted one is redone."""
        now = Portable(self._places, self._vault, values).settings
        if not self._can_publish():  # Our own changes are not published yet, so they must still count as changes.
            if self._last is None:
                return
            kept = {key: details for key, details in self._last.items() if key not in self.incoming}
            now = kept | {key: now[key] for key in self.incoming if key in now}
        if now != self._last:
            rows = [(*key, details) for key, details in now.items()]
            write_atomically(self._places.state / LAST_EXCHANGE, json.dumps([self._where, rows]))

    def _can_publish(self) -> bool:
        return not self.note.obstacle and is_there(self._places, self.note.path.parent)


def _settings_in(saved: bytes, where: list[str]) -> dict[Key, Details] | None:
    with suppress(TypeError, ValueError):
        place, rows = json.loads(saved)
        if place == where:
            return {(word, value): details for word, value, details in rows}
    return None


def _read(path: Path) -> tuple[SettingsNote, bool]:
    try:
        return note.read(path), True
    except (FileNotFoundError, NotADirectoryError):
        return SettingsNote(path, note.NEW), False
    except OSError as error:
        unreadable = SettingsNote(path, "")
        unreadable.obstacle = f"cannot be read ({explain(error)}). Correct that, or delete it"
        return unreadable, True


def _fault(key: Key, details: Details | None) -> str | None:
    if details is None:
        return None
    try:
        if key[0] == "redact":
            re.compile(key[1])
    except (re.error, OverflowError, RecursionError) as error:
        return f"it is no regular expression ({error})"
    return note.fault_in(key, details)
