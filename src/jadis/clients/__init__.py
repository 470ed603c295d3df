"""The supported clients. Each has one folder here, whose `agent` is a `Client`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from jadis.errors import UsageError

if TYPE_CHECKING:
    from jadis.clients.base import Client

Part = TypeVar("Part", bound="Client")

NAMES = tuple(sorted(name.replace("_", "-") for name in os.listdir(__path__[0]) if name[0] != "_" and "." not in name))
"""The clients' names, which are those of the folders here."""


def load(name: str) -> "Client":
    if name not in NAMES:
        raise UsageError(f"There is no agent named {name!r}. The agents are: {', '.join(NAMES)}.")
    client: Client = import_module(f"{__name__}.{name.replace('-', '_')}").agent
    return client


def load_as(name: str, part: type[Part]) -> Part:
    """Load a client for one of its optional parts: `WithHooks`, `Installable` or `Resumable`."""
    if not isinstance(client := load(name), part):
        able = ", ".join(each.name for each in having(part))
        raise UsageError(f"jadis only reads the logs of {client.title}. Name one of these agents: {able}.")
    return client


def having(part: type[Part]) -> list[Part]:
    """Load every client that has this optional part."""
    return [client for client in map(load, NAMES) if isinstance(client, part)]
