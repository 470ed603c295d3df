"""All that knows a client. Each has one folder here, whose `agent` is an `Agent`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from jadis.errors import UsageError

if TYPE_CHECKING:
    from jadis.agents.base import Agent

# Each agent, and where the commands that it runs find their session's id. Every search reads this, and loads no agent.
_SESSION_VARIABLES = {
    "claude-code": "CLAUDE_CODE_SESSION_ID",
    "codex": "CODEX_THREAD_ID",
    "gemini": "GEMINI_SESSION_ID",
    "openclaw": "",
}
NAMES = tuple(_SESSION_VARIABLES)


def asking_session() -> tuple[str, str]:
    """The agent and session whose command or MCP call this is, if they say."""
    for name, variable in _SESSION_VARIABLES.items():
        if session_id := os.environ.get(variable):
            return name, session_id
    return "", ""


def load(name: str) -> "Agent":
    if name not in NAMES:
        raise UsageError(f"There is no agent named {name!r}. The agents are: {', '.join(NAMES)}.")
    agent: Agent = import_module(f"{__name__}.{name.replace('-', '_')}").agent
    return agent
