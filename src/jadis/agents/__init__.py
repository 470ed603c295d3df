"""All that knows a client. Each has one folder here, whose `agent` is an `Agent`."""

from importlib import import_module
from typing import TYPE_CHECKING

from jadis.errors import UsageError

if TYPE_CHECKING:
    from jadis.agents.base import Agent

NAMES = ("claude-code",)


def load(name: str) -> "Agent":
    if name not in NAMES:
        raise UsageError(f"There is no agent named {name!r}. The agents are: {', '.join(NAMES)}.")
    agent: Agent = import_module(f"{__name__}.{name.replace('-', '_')}").agent
    return agent
