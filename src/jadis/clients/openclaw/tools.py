"""Read tool calls, which the log and the plug-in give in the same shape."""

from jadis.clients.pi import tools as pi
from jadis.clients.records import Record, table_at, text_at
from jadis.journal.actions import Call


def name_of(tool: str, arguments: Record) -> str:
    """Name a tool as the journal's rules do. In code mode `exec` runs a script, whose calls are logged singly."""
    if tool in ("exec", "bash") and "code" not in arguments:
        return "Bash"
    return f"mcp__{tool}" if "__" in tool and not tool.startswith("mcp__") else tool


def finished(tool: str, arguments: Record, result: Record) -> Call:
    """Read a call's result. A failed command is not marked as an error, and a long output loses its details."""
    call, details = pi.finished(tool, arguments, result), table_at(result, "details")
    has_failed = bool(details.get("exitCode")) or details.get("status") in ("failed", "error")
    return call._replace(is_error=call.is_error or has_failed)


def is_pending(result: Record) -> bool:
    """Return whether the command is still in the background, or waits for approval, and so has no result yet."""
    return text_at(result, "details", "status") in ("running", "approval-pending", "approval-unavailable")
