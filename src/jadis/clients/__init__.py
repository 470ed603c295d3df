"""The supported clients. Each has one folder here, whose `agent` is a `Client`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from jadis.errors import UsageError

if TYPE_CHECKING:
    from jadis.clients.base import Client

Part = TypeVar("Part", bound="Client")

_FIRST = ("claude-code", "codex", "gemini", "openclaw")  # Programs rely on their places in `Status.agents`.
_FOLDERS = {name.replace("_", "-") for name in os.listdir(__path__[0]) if name[0] != "_" and "." not in name}
NAMES = (*_FIRST, *sorted(_FOLDERS.difference(_FIRST)))
"""The clients' names, which are those of the folders here."""


def load(name: str) -> "Client":
    if name not in NAMES:
        raise UsageError(f"There is no agent named {name!r}. The agents are: {', '.join(NAMES)}.")
    client: Client = import_module(f"{__name__}.{name.replace('-', '_')}").agent
    return client


def load_as(name: str, part: type[Part]) -> Part:
    """Load a client for one of its optional parts: `WithHooks`, `Installable` or `Resumable`."""
    client = load(name) if name in NAMES else None
    if not isinstance(client, part):
        problem = f"jadis cannot do that for {client.title}" if client else f"There is no agent named {name!r}"
        raise UsageError(f"{problem}. Name one of these agents: {', '.join(names_of(part))}.")
    return client


def having(part: type[Part]) -> list[Part]:
    """Load every client that has this optional part."""
    return [client for client in map(load, NAMES) if isinstance(client, part)]


def names_of(part: "type[Client]") -> list[str]:
    return [client.name for client in having(part)]
