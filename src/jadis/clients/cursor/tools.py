"""Read Cursor's tool calls, whose names and arguments differ between its stores and its releases."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from jadis.clients import editors
from jadis.clients.records import Record, list_at, parse_json, patched_files, text_at
from jadis.sessions.steps import FileUse, Refusal, Step, Todos, ToolCall, ToolResult

# These names are in lower case, without underscores or a version.
_SHELLS = ("shell", "runterminalcmd", "runterminalcommand")
_EDITORS = (
    "write edit editfile searchreplace strreplace multistrreplace multiedit editnotebook applypatch delete deletefile"
).split()
_READERS = ("read", "readfile")
_PATHS = ("path", "file_path", "target_file", "targetFile", "target_notebook", "relativeWorkspacePath")


class Outcome(NamedTuple):
    output: str = ""
    is_error: bool = False
    is_rejected: bool = False


class Tools:
    """Makes the steps of one conversation's calls."""

    def __init__(self, cwd: str) -> None:
        self._cwd = cwd
        self._todos: dict[str, tuple[str, str]] = {}

    def steps(self, time: datetime, name: str, arguments: Record, outcome: Outcome | None) -> Iterator[Step]:
        """Yield a call's steps. It has no outcome if it never ended, or if the store keeps none."""
        kind = name.lower().removesuffix("_v2").replace("_", "")
        call = ToolCall("", time, *(("Bash", arguments) if kind in _SHELLS else _as_mcp(name, arguments)))
        yield call
        if outcome and outcome.is_rejected:
            yield Refusal("", time, text_at(arguments, "command") or f"{name} {''.join(paths_in(arguments)[:1])}")
        elif kind not in (*_EDITORS, *_READERS, "todowrite"):
            yield from [ToolResult("", time, outcome.output, outcome.is_error)] if outcome else ()
        elif outcome and outcome.is_error:
            return
        elif kind == "todowrite":
            yield Todos("", time, self._todos_after(arguments))
        else:
            for path in paths_in(arguments):
                yield FileUse("", time, "read" if kind in _READERS else "changed", editors.path_of(path, self._cwd))

    def _todos_after(self, arguments: Record) -> list[tuple[str, str]]:
        """Return the whole list. A call that merges names only the items that change, and maybe not their text."""
        self._todos = self._todos if arguments.get("merge") else {}
        for item in list_at(arguments, "todos"):
            key = text_at(item, "id") or text_at(item, "content")
            text = text_at(item, "content") or self._todos.get(key, ("", ""))[0]
            self._todos[key] = text, text_at(item, "status").lower().removeprefix("todo_status_")
        return list(self._todos.values())


def arguments_of(given: object) -> Record:
    """Return arguments as a table. They may be JSON in a string, or a bare patch."""
    return parsed if isinstance(parsed := parse_json(given), dict) else {"patch": given} if given else {}


def paths_in(arguments: Record) -> list[str]:
    named = [path for key in _PATHS if (path := text_at(arguments, key))]
    return patched_files(text_at(arguments, "patch")) or named[:1]


def _as_mcp(name: str, arguments: Record) -> tuple[str, Record]:
    """Name an MCP tool as the journal's rules do, and take its own arguments out. Any other is left as it is."""
    if name in ("CallMcpTool", "CallDynamicTool"):
        server = text_at(arguments, "server") or text_at(arguments, "namespace")
        tool, given = text_at(arguments, "toolName"), arguments.get("arguments")
    elif tool := text_at(first := next(iter(list_at(arguments, "tools")), None), "name"):
        server, given = text_at(first, "serverName"), text_at(first, "parameters")
    elif name.startswith(("mcp_", "mcp-")):
        (server, _, tool), given = name[4:].partition(name[3]), arguments
    else:
        return name, arguments
    return f"mcp__{server.removeprefix('user-')}__{tool}", arguments_of(given)
