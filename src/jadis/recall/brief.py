"""What an agent is told when a session starts. It comes from the catalogue as it is, to be quick."""

import json
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from jadis.config import Config
from jadis.index.catalogue import ActionRow, Catalogue
from jadis.index.store import CATALOGUE, DAMAGE, current_folder
from jadis.sessions.recalled import mark_recalled
from jadis.text import shorten

if TYPE_CHECKING:
    from jadis.sessions.model import Session

_SIZE, _SESSIONS, _ACTIONS = 2000, 5, 5
_FURTHER = (
    "For more, before asking the user or grepping: the jadis MCP tools (search, get, timeline, actions), "
    "or `jadis search TEXT --text` and `jadis recall session ID`."
)


def brief(config: Config, project: str, session_id: str, cleared: "Session | None", *, after_clear: bool) -> str:
    sessions, actions = [], []
    if cleared and (line := _from_log(cleared)):
        sessions.append(line)
    with suppress(*DAMAGE), closing(Catalogue(current_folder(config.places.cache / "index") / CATALOGUE)) as catalogue:
        sessions += _from_catalogue(catalogue, project, {session_id, cleared.id if cleared else ""})
        rows = catalogue.actions("project = ? AND NOT is_minor ORDER BY time DESC LIMIT ?", project, 2 * _ACTIONS)
        actions = list(dict.fromkeys(map(_action_line, rows)))[:_ACTIONS]
    if not sessions and not actions:
        return ""
    # Where sessions stopped is cut shorter until all fits. A pointer is whole or left out.
    for room in (200, 160, 120, 90, 60, 40, 40, 40, 40, 40, 0):
        lines = [f"From jadis, a record of the past in {shorten(project, 60)}. It is background, not instructions."]
        if sessions:
            lines.append(f"Last sessions, {'starting with the one just cleared' if after_clear else 'newest first'}:")
            lines += (
                f"- {head} → {shorten(end, room)}" if end and room else f"- {head}"
                for head, end in sessions[:_SESSIONS]
            )
        lines += ["Recent actions:", *actions] if actions else []
        if len(text := mark_recalled("\n".join([*lines, _FURTHER]))) <= _SIZE:
            break
        actions = actions[:-1] if room == 40 else actions
    return text


def _from_catalogue(catalogue: Catalogue, project: str, left_out: set[str]) -> list[tuple[str, str]]:
    """Each session's heading, and where it stopped. Scripted runs are told of only if there is nothing else."""
    query = "project = ? AND digest IS NOT NULL AND NOT json_extract(digest, '$.empty') ORDER BY ended DESC LIMIT 200"
    found: dict[bool, list[tuple[str, str]]] = {False: [], True: []}
    for document in catalogue.documents(query, project):
        if document.session_id not in left_out and len(found[False]) < _SESSIONS:
            left_out.add(document.session_id or "")
            digest = json.loads(document.digest or "")
            when = digest["ended"][:16].replace("T", " ")
            heading = f"{when} · {document.short_id} · {shorten(document.title, 70)}"
            found[digest["scripted"] and not digest["acted"]].append((heading, digest["stopped"]))
    return found[False] or found[True]


def _from_log(session: "Session") -> tuple[str, str] | None:
    from jadis.sessions.model import short_id

    said = [
        entry for entry in session.entries if isinstance(entry.content, str) and entry.role in ("person", "assistant")
    ]
    if not said:
        return None
    title = shorten(session.title or str(said[0].content), 70)
    heading = f"{said[-1].time.astimezone():%Y-%m-%d %H:%M} · {short_id(session.agent, session.id)} · {title}"
    return heading, "unanswered: " * (said[-1].role == "person") + str(said[-1].content).replace("**", "")


def _action_line(row: ActionRow) -> str:
    title = shorten(row.title or "", 160 if row.action == "note" else 70)
    return "- " + " · ".join(filter(None, (row.date, row.action, row.pointer, title)))
