"""Read the tool calls of a Cline session. One call may run several commands, or read several files."""

import json
import re
import shlex
from collections.abc import Iterator

from jadis.clients import editors
from jadis.clients.records import Record, described, list_at, parse_json, patched_files, text_at, text_of
from jadis.sessions.model import ANSWER
from jadis.sessions.steps import FileUse, Message, Refusal, Step, ToolCall, ToolResult

_DENIAL = re.compile(r'User denied the tool|The user denied this edit|Tool "[^"]*" was denied by user')


def started(call: ToolCall) -> Iterator[Step]:
    if call.tool == "run_commands":
        for number, command in enumerate(_commands(call.arguments)):
            yield ToolCall(f"{call.id}/{number}", call.time, "Bash", {"command": command})
    elif call.tool == "submit_and_exit":
        yield Message(call.id, call.time, "assistant", text_at(call.arguments, "summary"))
    elif "__" in call.tool:
        yield call._replace(tool=f"mcp__{call.tool}")


def ended(call: ToolCall, result: Record, cwd: str) -> Iterator[Step]:
    source, time, tool, arguments, _ = call
    content, is_error = result.get("content"), bool(result.get("is_error"))
    outcomes = _listed(parse_json(content))
    output = text_at(parse_json(content), "error") or text_of(content) or text_of(list_at(content, "content"))
    is_denied = is_error and bool(_DENIAL.match(output))
    if tool == "run_commands":
        for number, command in enumerate(_commands(arguments)):
            own = outcomes[number] if number < len(outcomes) else None
            text = text_at(own, "result") or text_at(own, "error") or output
            ending = ToolResult(f"{source}/{number}", time, text, is_error or _has_failed(own))
            yield Refusal(ending.id, time, command) if is_denied else ending
    elif is_denied:
        yield Refusal(source, time, described(tool, arguments, "path"))
    elif "__" in tool:
        yield ToolResult(source, time, output or json.dumps(content), is_error)
    elif tool == "ask_question" and not is_error:
        yield answer(call, output)
    elif not is_error and not any(map(_has_failed, outcomes)):
        for path in _files(tool, arguments):
            yield FileUse(source, time, "read" if tool == "read_files" else "changed", editors.path_of(path, cwd))


def answer(call: ToolCall, text: str) -> Message:
    question = " ".join(text_at(call.arguments, "question").split())
    return Message(call.id, call.time, "person", text and f"> {question}\n\n{text}", label=ANSWER)


def _commands(arguments: Record) -> list[str]:
    """List a call's commands. Models give them in several shapes, and Cline takes them all."""
    commands = []
    for each in _listed(arguments.get("commands") or arguments.get("cmd") or arguments.get("input") or arguments):
        words = shlex.join(map(str, list_at(each, "args")))
        commands.append(each if isinstance(each, str) else f"{text_at(each, 'command')} {words}".strip())
    return commands


def _files(tool: str, arguments: Record) -> list[object]:
    if tool == "apply_patch":
        return list(patched_files(text_at(arguments, "input")))
    named = arguments.get("files") or arguments.get("file_paths") or arguments.get("input") or arguments
    return _listed(named) if tool in ("editor", "read_files") else []


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _has_failed(outcome: object) -> bool:
    return isinstance(outcome, dict) and outcome.get("success") is False
