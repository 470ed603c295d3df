"""Which session took over from one that was cleared. An MCP server outlasts `/clear`, and only hooks hear of it."""

import json
import time
from contextlib import suppress
from typing import NamedTuple

from jadis.clients.caller import Caller
from jadis.system.files import write_atomically
from jadis.system.places import Places

JUST_CLEARED = 3600  # seconds
_MOST_KEPT = 200


class _Clear(NamedTuple):
    agent: str
    session_id: str
    folder: str
    time: float
    successor: str = ""


def follow_clear(places: Places, caller: Caller, moment: str) -> None:
    """Note a session that is being cleared, or give the one last cleared in this folder its successor."""
    if moment not in ("clearing", "cleared"):
        return
    clears = _read(places)
    if moment == "clearing":
        clears.append(_Clear(*caller, time.time()))
    else:
        here = (each for each in reversed(clears) if (each.agent, each.folder) == (caller.agent, caller.folder))
        if not (last := next(here, None)) or last.successor or time.time() - last.time > JUST_CLEARED:
            return
        clears[clears.index(last)] = last._replace(successor=caller.session_id)
    write_atomically(places.state / "clears.json", json.dumps(clears[-_MOST_KEPT:]), durable=False)


def latest_of(places: Places, caller: Caller, since: float) -> Caller:
    """Return the caller as it is now, after the clears since that time. An older clear was another process's."""
    for agent, session_id, _, cleared_at, successor in _read(places):
        if (agent, session_id) == caller[:2] and successor and cleared_at >= since:
            caller = caller._replace(session_id=successor)
    return caller


def _read(places: Places) -> list[_Clear]:
    with suppress(OSError, ValueError, TypeError):
        return [_Clear(*each) for each in json.loads((places.state / "clears.json").read_bytes())]
    return []
