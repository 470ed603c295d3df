"""Read the result of a tool call."""

import re

from jadis.clients.records import Record, text_at, text_of
from jadis.journal.actions import Call

_EXIT = re.compile(r"\s*\(?(?:Command|Process) exited with code (\d+)[.)]?\s*\Z")


def finished(tool: str, arguments: Record, result: Record) -> Call:
    """Read a call's result. A command's exit code is only in the last line of its output."""
    output, has_failed = text_of(result.get("content")), bool(result.get("isError"))
    if tool == "Bash" and (ending := _EXIT.search(output, max(len(output) - 60, 0))):
        output, has_failed = output[: ending.start()], has_failed or int(ending[1]) > 0
    return Call(tool, arguments, "" if output == "(no output)" else output, has_failed)


def path_in(arguments: Record) -> str:
    return text_at(arguments, "path") or text_at(arguments, "file_path")
