"""Claude Code's hook events, which other clients have copied or borrow."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from jadis.clients.base import Moment
from jadis.clients.records import text_at

MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "request",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",  # a chain can open a PR and then fail
    "Stop": "pause",
    "PreCompact": "pause",
    "SessionEnd": "pause",
}
_VARIANTS: dict[tuple[str, str], Moment] = {
    ("SessionStart", "clear"): "cleared",
    ("SessionStart", "compact"): "compacted",
    ("SessionStart", "resume"): "resumed",
    ("SessionStart", "fork"): "resumed",
    ("SessionStart", "branch"): "resumed",
    ("SessionEnd", "clear"): "clearing",
}
_EDITORS_FOLDERS = frozenset(("agent-transcripts", "workspaceStorage", "emptyWindowChatSessions"))


def moment_of(payload: Mapping[str, Any]) -> Moment | None:
    name = text_at(payload, "hook_event_name")
    return _VARIANTS.get((name, text_at(payload, "source") or text_at(payload, "reason"))) or MOMENTS.get(name)


def is_borrowed(payload: Mapping[str, Any]) -> bool:
    """Return whether another client is running the hooks in Claude Code's settings, as Cursor and VS Code do.

    The environment cannot tell, since Claude Code may run in their terminals. Cursor names itself, and the others add
    a time, or name a log of theirs. Should Claude Code add a time too, the place of its log still vouches for it.
    """
    log = PureWindowsPath(text_at(payload, "transcript_path"))  # which reads both kinds of slash
    is_own_log = log.parent.parent.name == "projects"
    is_marked = "timestamp" in payload or not _EDITORS_FOLDERS.isdisjoint(log.parts)
    return "cursor_version" in payload or "conversation_id" in payload or (is_marked and not is_own_log)
