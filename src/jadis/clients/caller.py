"""Identify who is calling the memory. Every search needs to know, so this loads no client."""

import os
from contextlib import suppress
from typing import NamedTuple

# The variable in which each client gives its session's id to the commands that it runs.
_SESSION_VARIABLES = {
    "claude-code": "CLAUDE_CODE_SESSION_ID",
    "codex": "CODEX_THREAD_ID",
    "copilot": "COPILOT_AGENT_SESSION_ID",
    "gemini": "GEMINI_SESSION_ID",
    "opencode": "OPENCODE_SESSION_ID",
    "pi": "PI_SESSION_ID",
    "qwen": "QWEN_CODE_SESSION_ID",
}


class Caller(NamedTuple):
    """The agent and session that a call comes from, and its working folder. Whatever is unknown is empty."""

    agent: str = ""
    session_id: str = ""
    folder: str = ""

    @classmethod
    def from_environment(cls) -> "Caller":
        folder = ""
        with suppress(OSError):  # the folder was deleted
            folder = os.getcwd()
        sessions = ((agent, os.environ[name]) for agent, name in _SESSION_VARIABLES.items() if os.environ.get(name))
        return cls(*next(sessions, ("", "")), folder)


def is_switched_off() -> bool:
    """Return whether `JADIS_OFF` asks that nothing of this session be kept."""
    return os.environ.get("JADIS_OFF", "").strip().lower() not in ("", "0", "false", "no")
