"""Put a chat together from its file, which is one JSON document or a log of the changes made to one."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from jadis.clients.records import Record, list_at, read_json, read_records, text_at

_WHOLE, _SET, _EXTEND, _DELETE = range(4)


def read_chat(file: Path) -> Record:
    """Return the chat as it stands, and with the requests that were undone, as far as the log still has them."""
    if file.suffix == ".json":
        return document if isinstance(document := read_json(file), dict) else {}
    chat: Any = {}
    requests: dict[object, Any] = {}
    for change in read_records(str(file)):
        keys = list_at(change, "k")
        if change.get("kind") == _WHOLE:
            chat = change.get("v")
        else:
            with suppress(LookupError, TypeError):  # It follows a line that was damaged.
                _apply(chat, keys, change)
        if len(keys) < 3:  # A deeper change alters a request that is already known.
            requests |= {text_at(each, "requestId") or at: each for at, each in enumerate(list_at(chat, "requests"))}
    if not isinstance(chat, dict):
        return {}
    return chat | {"requests": list(requests.values())} if requests else chat


def _apply(holder: Any, keys: list[Any], change: Record) -> None:
    for key in keys[:-1]:
        holder = holder[key]
    kind, key = change.get("kind"), keys[-1]
    if kind == _EXTEND:
        old = holder.get(key) if isinstance(holder, dict) else holder[key]
        holder[key] = (old or [])[: change.get("i")] + list_at(change, "v")
    elif kind in (_SET, _DELETE):
        holder[key] = change.get("v")
