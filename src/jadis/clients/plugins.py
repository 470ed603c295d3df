"""For clients that run no shell hooks: a JavaScript plug-in calls `jadis hook` for them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jadis.clients.base import HookEvent
from jadis.clients.claude_code.hooks import moment_of
from jadis.clients.records import table_at, text_at
from jadis.journal.actions import Call
from jadis.system.files import read_text


def plugin_source(agent: str, command: Sequence[str]) -> str:
    """Return a plug-in as one file: `plugins.js`, and then the `plugin.js` in the client's folder."""
    here = Path(__file__).parent
    shared = read_text(here / "plugins.js").replace('["jadis"]', json.dumps(list(command)))
    return f"{shared}\n{read_text(here / agent / 'plugin.js')}"


def plugin_event(payload: Mapping[str, Any]) -> HookEvent | None:
    """Read what a plug-in sends. It is shaped like Claude Code's input, so the hook can drop an ordinary call at once.

    A call's output is under `error` if it failed, and else under `tool_response`.
    """
    if not (moment := moment_of(payload)):
        return None
    tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
    call = Call(tool, table_at(payload, "tool_input"), error or text_at(payload, "tool_response"), "error" in payload)
    return HookEvent.from_payload(payload, moment)._replace(
        scripted=payload.get("scripted") is True,
        call=call if moment == "tool" else None,
        failure=error if tool == "Bash" else "",
    )
