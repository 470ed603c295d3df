"""The sessions that must stay out of the archive. Each machine lists its own, in a note that the others read.

A session that is *kept out* gets nothing more archived. One that is *forgotten* also loses what was archived.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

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
_LINE = re.compile(r"(?m)^[-*+] (session|forgotten) `([^`\s]+)`(?: <!-- jadis turns((?: \w+)*) -->)?")


def forgotten_sessions(config: Config) -> set[str]:
    """Those kept out and those forgotten, each as `agent/session id`."""
    paths = (*config.forgotten_folder.glob("*.md"), config.places.state / _LOCAL)
    return {session for _, session, _ in _read(paths)}


def forgotten_turns(config: Config, *, here: bool = False) -> dict[str, set[str]]:
    """The keys of each forgotten session's turns. With `here`, only what this machine listed."""
    found: dict[str, set[str]] = {}
    for kind, session, keys in _read([_own_list(config)] if here else config.forgotten_folder.glob("*.md")):
        if kind == "forgotten":
            found.setdefault(session, set()).update(keys)
    return found


def list_as_forgotten(config: Config, session: str, keys: set[str]) -> None:
    turns = f" <!-- jadis turns {' '.join(sorted(keys))} -->" if keys else ""
    with locked(config.places.state / "journal.lock"):
        _add(_own_list(config), f"- forgotten `{quote(session, safe='/:@')}`{turns}")


def keep_out(config: Config, session: str) -> None:
    if session in forgotten_sessions(config):
        return
    config.require_archive()
    with locked(config.places.state / "journal.lock", wait=1):
        _add(_own_list(config), f"- session `{session}`")


def keep_out_locally(places: Places, session: str) -> None:
    """For when the archive cannot be reached. The session's log is on this machine alone."""
    with locked(places.state / "forgotten.lock", wait=5):
        _add(places.state / _LOCAL, f"- session `{session}`")


def _own_list(config: Config) -> Path:
    return config.forgotten_folder / f"{config.machine_in_file_names()}.md"


def _read(paths: Iterable[Path]) -> Iterator[tuple[str, str, list[str]]]:
    for path in paths:
        with suppress(FileNotFoundError):
            for kind, session, keys in _LINE.findall(read_text(path)):
                yield kind, unquote(session) if kind == "forgotten" else session, keys.split()


def _add(path: Path, line: str) -> None:
    text = read_text(path).rstrip("\n") + "\n" if path.exists() else _HEADER
    if line not in text.split("\n"):
        write_atomically(path, f"{text}{line}\n")
