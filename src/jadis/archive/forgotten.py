"""The sessions that must stay out of the archive. Each machine lists its own, in a note that the others read."""

import re
from contextlib import suppress
from pathlib import Path

from jadis.config import Config
from jadis.files import locked, read_text, write_atomically
from jadis.places import Places

_HEADER = """\
---
type: forgotten
format: "1"
---
jadis keeps these sessions out of the archive.

"""
_LOCAL = "forgotten.md"
_LINE = re.compile(r"(?m)^- session `([^`\s]+)`")


def forgotten_sessions(config: Config) -> set[str]:
    """Each as `agent/session id`."""
    found = set()
    for path in (*config.forgotten_folder.glob("*.md"), config.places.state / _LOCAL):
        with suppress(FileNotFoundError):
            found.update(_LINE.findall(read_text(path)))
    return found


def keep_out(config: Config, session: str) -> None:
    if session in forgotten_sessions(config):
        return
    config.require_archive()
    with locked(config.places.state / "journal.lock", wait=1):
        _add(config.forgotten_folder / f"{config.machine_in_file_names()}.md", session)


def keep_out_locally(places: Places, session: str) -> None:
    """For when the archive cannot be reached. The session's log is on this machine alone."""
    with locked(places.state / "forgotten.lock", wait=5):
        _add(places.state / _LOCAL, session)


def _add(path: Path, session: str) -> None:
    text = read_text(path).rstrip("\n") + "\n" if path.exists() else _HEADER
    if session not in _LINE.findall(text):
        write_atomically(path, f"{text}- session `{session}`\n")
