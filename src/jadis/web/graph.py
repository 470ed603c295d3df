"""Show a period's sessions, files and actions as one self-contained web page."""

import json
import os
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple, TypeVar

from jadis import clients
from jadis.clients.base import Resumable
from jadis.config import Config
from jadis.index.rows import File as IndexedFile
from jadis.index.stopwords import STOP_WORDS
from jadis.journal.vocabulary import keywords
from jadis.notes.flat import in_lines
from jadis.recall.actions import ActionInfo
from jadis.recall.timeline import Timeline
from jadis.search.headers import replaced
from jadis.web.file_groups import File, FileGrouper
from jadis.web.project_names import with_project_names

Key = TypeVar("Key")

_STYLES = ("base.css", "colours.css", "page.css", "header.css", "footer.css", "panel.css")
_SCRIPTS = """model colours layout coasts camera labels paint prose panel notes search days filters gestures history
main""".split()
_POLICY = (
    "default-src 'none'; script-src {script}; style-src {style}; img-src data:; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'"
)


class GraphPage(str):
    """The page's HTML."""

    counts: dict[str, int]
    notices: list[str]


class Hashes(NamedTuple):
    script: str
    style: str


def hashes() -> Hashes:
    """Return the `script-src` and `style-src` values that allow the page. They are the same for every graph."""
    return Hashes(_hash(_script()), _hash(_style()))


def graph_page(timeline: Timeline, config: Config, readable: Iterable[IndexedFile] | None = None) -> GraphPage:
    """Return the page. Given the notes that a server's reader can open, it links to that reader."""
    graph = graph_of(timeline, config)
    if readable is not None:
        _add_addresses(graph, timeline, readable)
    policy = _POLICY.format(**hashes()._asdict())
    data = json.dumps(graph, separators=(",", ":")).replace("<", "\\u003c")  # No text can close the script.
    page = GraphPage(
        Template(static_file("page.html")).substitute(policy=policy, style=_style(), script=_script(), data=data)
    )
    page.counts = {name: len(graph[name]) for name in ("sessions", "files", "actions")}
    page.notices = timeline.notices
    return page


def _add_addresses(graph: dict[str, Any], timeline: Timeline, readable: Iterable[IndexedFile]) -> None:
    real = cache(os.path.realpath)  # A session may have reached the vault through a link.
    addresses = {os.path.join(real(file.root), file.relative): file.uri for file in readable}
    graph["served"] = True
    for node, session in zip(graph["sessions"], timeline, strict=True):
        node["address"] = session.file
    for note in graph["notes"]:
        note["address"] = note["file"]
    for file in graph["files"]:
        if file["note"]:
            file["address"] = addresses.get(real(file["note"]))


def _style() -> str:
    return "".join(map(static_file, _STYLES))


def _script() -> str:
    return '"use strict";\n' + "\n".join(static_file(f"{name}.js") for name in _SCRIPTS)


def static_file(name: str) -> str:
    return (files("jadis.web") / "static" / name).read_text("utf-8")


def _hash(source: str) -> str:
    """Return the hash by which the page's Content Security Policy allows this script or style."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def graph_of(timeline: Timeline, config: Config) -> dict[str, Any]:
    """Return the page's data. A session refers to its files and actions by their index in the lists."""
    named = with_project_names(timeline, config.projects)
    grouper, (first, last) = FileGrouper(config, named), timeline.period
    files: dict[File, int] = {}
    actions: dict[ActionInfo, int] = {}
    sessions = []
    for session in named:
        changed = _numbered(files, (grouper.file(session, path) for path in session.changed))
        read = _numbered(files, (grouper.file(session, path) for path in session.read))
        sessions.append(
            {
                "id": session.short_id,
                "title": session.title,
                "project": session.project or "",
                "agent": session.agent,
                "note": session.path,
                "messages": session.messages,
                "commands": session.commands,
                "days": [
                    {"day": str(part.day), "first": part.first, "last": part.last}
                    for part in session.activity
                    if first <= part.day <= last
                ],
                "requests": [in_lines(part.request) for part in session.activity if part.request],
                "outcome": in_lines(session.outcome),
                "changed": changed,
                "read": [number for number in read if number not in changed],
                "actions": _numbered(actions, session.actions),
            }
        )
    return {
        "period": timeline.period.describe(),
        "nearestDay": timeline.nearest_day and str(timeline.nearest_day),
        "sessions": sessions,
        "agents": agents(),
        "actionWords": {each.action: keywords(each.action) for each in actions},
        "stopWords": sorted(STOP_WORDS),
        "notes": [note.as_dict() for note in timeline.notes],
        "files": [file._asdict() for file in files],
        "actions": [
            {"action": each.action, "day": each.date, "repo": each.repo, "pointer": each.pointer, "title": _title(each)}
            for each in actions
        ],
    }


def agents() -> dict[str, dict[str, Any]]:
    """Return what a page says of each agent, by its name."""
    known = map(clients.load, clients.NAMES)
    return {each.name: {"title": each.title, "resumable": isinstance(each, Resumable)} for each in known}


def _title(action: ActionInfo) -> str | None:
    return f"{action.title} {replaced(action.replaced_by)}" if action.replaced_by else action.title


def _numbered(numbers: dict[Key, int], keys: Iterable[Key]) -> list[int]:
    return [numbers.setdefault(key, len(numbers)) for key in dict.fromkeys(keys)]
