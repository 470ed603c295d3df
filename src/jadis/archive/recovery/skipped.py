"""The logs that the last update could not archive, for `status`. Every update tries them again."""

import json
from collections.abc import Container
from contextlib import suppress

from jadis.clients.base import Log
from jadis.system.files import write_atomically
from jadis.system.places import Places

_FILE = "skipped.json"


def save_skipped(places: Places, skipped: dict[Log, str], tried: Container[tuple[str, str]] | None) -> None:
    """Record the logs that were skipped. If only some were `tried`, what is recorded of the others stays."""
    path = places.state / _FILE
    others = [each for each in _saved(places) if (each[0], each[1]) not in tried] if tried is not None else []
    if rows := others + [(log.agent, log.name, why) for log, why in skipped.items()]:
        write_atomically(path, json.dumps(rows), durable=False)
    else:
        path.unlink(missing_ok=True)


def skipped_logs(places: Places, agent: str) -> list[tuple[str, str]]:
    """Return the name of each log of this agent that was skipped, with the reason."""
    return [(path, why) for name, path, why in _saved(places) if name == agent]


def _saved(places: Places) -> list[tuple[str, str, str]]:
    with suppress(OSError, ValueError):
        return [(name, path, why) for name, path, why in json.loads((places.state / _FILE).read_bytes())]
    return []
