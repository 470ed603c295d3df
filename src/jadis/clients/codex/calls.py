"""Make steps from the model's own calls and their outputs, which is all that older logs have of its commands."""

import posixpath
from datetime import datetime
from typing import NamedTuple

from jadis.clients.codex import items, outputs, scripts
from jadis.clients.codex.items import Concluded, Spawned, ThreadSteps
from jadis.clients.codex.outputs import Output
from jadis.clients.records import Record, list_at, parse_json, patched_files, table_at, text_at, todos_in
from jadis.journal.actions import Call
from jadis.sessions.model import ANSWER
from jadis.sessions.steps import Failure, FileUse, Message, Refusal, Todos, ToolCall, ToolOutput, ToolResult

_SHELLS = ("exec_command", "shell", "shell_command", "container.exec", "local_shell_call")
_MOST_OUTPUT = 200_000


class _OpenCall(NamedTuple):
    id: str
    tool: str
    arguments: Record
    text: str
    """A command, a patch or a script."""
    so_far: str = ""


class Calls:
    def __init__(self) -> None:
        self._open: dict[str, _OpenCall] = {}
        self._running: dict[tuple[str, str], _OpenCall] = {}

    def begin(self, item: Record, time: datetime, *, has_items: bool) -> ThreadSteps:
        """Start a call. With `has_items`, commands, edits and MCP calls are left to the log's items, which say more."""
        call, tool = text_at(item, "call_id"), text_at(item, "name") or text_at(item, "type")
        if (namespace := text_at(item, "namespace")).startswith("mcp__"):
            tool = f"{namespace.removesuffix('__')}__{tool}"
        elif "__" in tool and not tool.startswith("mcp__"):
            tool = f"mcp__{tool}"
        arguments = parse_json(item.get("arguments") or item.get("action"))
        arguments = arguments if isinstance(arguments, dict) else {}
        text = text_at(item, "input") or text_at(arguments, "input")
        if tool in _SHELLS:
            text = items.script_of(arguments.get("cmd") or arguments.get("command"))
            tool = "apply_patch" if text.startswith(("apply_patch", "applypatch")) else "Bash"
        if tool == "update_plan":
            yield Todos(call, time, todos_in(arguments, "plan", "step"))
        elif tool == "exec" and (plan := scripts.plan(text)):
            yield Todos(call, time, plan)
        if has_items and (tool in ("Bash", "apply_patch", "exec") or tool.startswith("mcp__")):
            return
        self._open[call] = _OpenCall(call, tool, arguments, text)
        for n, command in enumerate([text] if tool == "Bash" else scripts.commands(text) if tool == "exec" else []):
            yield ToolCall(f"{call}/{n}" if n else call, time, "Bash", {"command": command})

    def end(self, item: Record, time: datetime, cwd: str) -> ThreadSteps:
        if not (call := self._open.pop(text_at(item, "call_id"), None)):
            return
        output = outputs.unwrap(item.get("output"))
        if call.tool == "write_stdin":
            call = self._running.pop(("process", str(call.arguments.get("session_id"))), call)
        elif call.tool == "wait":
            call = self._running.pop(("cell", str(call.arguments.get("cell_id"))), call)
        if call.tool == "Bash":
            yield from self._command(call, time, output)
        elif call.tool == "exec":
            yield from self._script(call, time, output, cwd)
        elif call.tool == "apply_patch":
            if output.text.startswith("Success"):
                yield from _changes(call.id, time, call.text, text_at(call.arguments, "workdir") or cwd)
        elif call.tool.startswith("mcp__"):
            yield ToolCall(call.id, time, call.tool, call.arguments)
            yield ToolResult(call.id, time, output.text)
        else:
            yield from _dialogue(call, time, parse_json(output.text))

    def _command(self, call: _OpenCall, time: datetime, output: Output) -> ThreadSteps:
        if outputs.was_refused(output.text):
            yield Refusal(call.id, time, call.text if "rejected by user" in output.text else "")
            return
        text = (call.so_far + output.text)[-_MOST_OUTPUT:]
        if output.running:
            self._running["process", output.running] = call._replace(so_far=text)
        is_partial = bool(output.running) or output.text.startswith("aborted by user")
        if output.failed and not is_partial:
            yield Failure(call.id, time, text)
        # As far as the rules know, a partial output is a failure's: they then trust only what it prints.
        yield ToolOutput(call.id, time, Call("Bash", {"command": call.text}, text, output.failed or is_partial))

    def _script(self, call: _OpenCall, time: datetime, output: Output, cwd: str) -> ThreadSteps:
        """Finish a script. It prints what it likes, so an exit code is known only if it printed a whole result."""
        text = call.so_far + output.text
        if output.running:
            self._running["cell", output.running] = call._replace(so_far=text)
            return
        for patch in () if output.failed else scripts.patches(call.text):
            yield from _changes(call.id, time, patch, cwd)
        commands = scripts.commands(call.text)
        result = Output(text.removeprefix("Script error:\n"), True) if output.failed else outputs.unwrap(text)
        if len(commands) == 1:
            yield from self._command(_OpenCall(call.id, "Bash", {}, commands[0]), time, result)
        elif commands:
            yield ToolOutput(
                f"{call.id}/all", time, Call("Bash", {"command": "\n".join(commands)}, text, output.failed)
            )
        elif earlier := self._running.pop(("process", scripts.process_polled(call.text)), None):
            yield from self._command(earlier, time, result)


def _changes(call: str, time: datetime, patch: str, folder: str) -> ThreadSteps:
    for path in patched_files(patch):
        has_drive = path[1:2] == ":"
        yield FileUse(call, time, "changed", path if has_drive else posixpath.normpath(posixpath.join(folder, path)))


def _dialogue(call: _OpenCall, time: datetime, answer: object) -> ThreadSteps:
    """Yield the steps of a call that talks to a subagent or to the person."""
    if call.tool == "spawn_agent" and (thread := text_at(answer, "agent_id")):
        yield Spawned(time, thread, text_at(call.arguments, "message"))
    elif call.tool in ("wait", "wait_agent"):
        for thread, status in table_at(answer, "status").items():
            if text := text_at(status, "completed"):
                yield Concluded(time, thread, text)
    elif call.tool == "request_user_input":
        for question in list_at(call.arguments, "questions"):
            if chosen := list_at(table_at(table_at(answer, "answers"), text_at(question, "id")), "answers"):
                text = f"> {text_at(question, 'question')}\n\n{', '.join(map(str, chosen))}"
                yield Message("", time, "person", text, label=ANSWER)
