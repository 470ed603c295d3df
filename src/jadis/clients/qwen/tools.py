"""Read a tool call of Qwen Code, in the same way for hooks and for logs. Its shell reports as Gemini CLI's does."""

import re

from jadis.clients.gemini import tools as gemini
from jadis.clients.records import Record, table_at, text_at
from jadis.journal.actions import Call

_UNFINISHED = ("Background shell started", "Foreground command", "Command was cancelled by user")


def unwrapped(tool: str, arguments: Record) -> tuple[str, Record]:
    """Return a call as the journal's rules name it. The tools that the model has to look up go through `tool_call`."""
    if tool == "tool_call":
        tool, arguments = text_at(arguments, "name"), table_at(arguments, "arguments")
    return "Bash" if tool == gemini.SHELL else tool, arguments


def finished(tool: str, arguments: Record, result: str, shown: object, is_error: bool) -> Call | None:
    """Read a call from `result`, which the model got, and `shown`, which the person saw. It is None if it goes on."""
    tool, arguments = unwrapped(tool, arguments)
    if tool != "Bash":
        return Call(tool, arguments, result, is_error)
    if result.startswith(_UNFINISHED):
        return None
    report = result.removeprefix(f"Command: {text_at(arguments, 'command')}\n")
    if ending := re.match(r"(?s).*\nProcess Group PGID: [^\n]*", report):  # what hooks add comes after it
        report = ending[0]
    call = gemini.outcome(tool, arguments, report, "", is_error).call
    whole = shown if isinstance(shown, str) else text_at(shown, "output")
    return call._replace(output=whole) if whole and result.startswith("Tool output was too large") else call
