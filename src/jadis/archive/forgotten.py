"""The sessions that must stay out of the archive. Each machine lists its own, in a note that the others read."""

import re
from contextlib import suppress

from jadis.config import Config
from jadis.files import locked, read_text, write_atomically

_HEADER = """\
---
type: forgotten
format: "1"
---
jadis keeps these sessions out of the archive.

"""
_LINE = re.compile(r"(?m)^- session `([^`\s]+)`")


def forgotten_sessions(config: Config) -> set[str]:
    """Each as `agent/session id`."""
    found = set()
    for path in config.forgotten_folder.glob("*.md"):
        with suppress(FileNotFoundError):
            found.update(_LINE.findall(read_text(path)))
    return found


def keep_out(config: Config, session: str) -> None:
    if session in forgotten_sessions(config):
        return
    config.require_archive()
    path = config.forgotten_folder / f"{config.machine_in_file_names()}.md"
    with locked(config.places.state / "journal.lock", wait=5):
        text = read_text(path).rstrip("\n") + "\n" if path.exists() else _HEADER
        write_atomically(path, f"{text}- session `{session}`\n")
