"""Read a tool call from what VS Code saved in order to draw it."""

from collections.abc import Iterator
from datetime import datetime

from jadis.clients import editors
from jadis.clients.records import Record, list_at, parse_json, table_at, text_at, todos_in
from jadis.sessions.steps import FileUse, Refusal, Step, Todos, ToolCall, ToolResult

_DENIED, _SKIPPED = {"type": 0}, {"type": 5}


def steps(source: str, time: datetime, part: Record, outputs: dict[str, list[str]]) -> Iterator[Step]:
    data, details, name = table_at(part, "toolSpecificData"), table_at(part, "resultDetails"), text_at(part, "toolId")
    output = "\n".join(text_at(each, "value") for each in list_at(details, "output"))
    is_error = bool(details.get("isError"))
    if data.get("kind") == "terminal" or "commandLine" in data:
        asked = text_at(data, "commandLine", "original") or text_at(data, "command")
        command = text_at(data, "commandLine", "userEdited") or asked
        call = ToolCall(source, time, "Bash", {"command": command, "background": data.get("isBackground")})
        given = outputs[asked].pop(0) if outputs.get(asked) else output
        output = text_at(data, "terminalCommandOutput", "text") or given
        is_error |= bool(table_at(data, "terminalCommandState").get("exitCode"))
    else:
        arguments = data.get("rawInput") or parse_json(details.get("input"))
        call = ToolCall(source, time, _name_of(name), arguments if isinstance(arguments, dict) else {})
    yield call
    if (verdict := part.get("isConfirmed")) is False or verdict in (_DENIED, _SKIPPED):
        yield Refusal(source, time, text_at(call.arguments, "command") or name)
    elif data.get("kind") == "todoList":
        yield Todos(source, time, todos_in(data, "todoList", "title"))
    elif name == "copilot_readFile":
        for address in table_at(table_at(part, "invocationMessage"), "uris").values():
            yield FileUse(source, time, "read", editors.path_of(address))
    else:
        yield ToolResult(source, time, output, is_error)


def _name_of(tool: str) -> str:
    """Name an MCP tool as the journal's rules do. Its id is `mcp_`, its server's name cut short, and its own."""
    return "mcp__" + tool.removeprefix("mcp_").replace("_", "__", 1) if tool.startswith("mcp_") else tool


def outputs_in(metadata: Record) -> dict[str, list[str]]:
    """Return what the model was told each time that it ran a command. Older releases keep the output nowhere else."""
    outputs: dict[str, list[str]] = {}
    for call in (call for each in list_at(metadata, "toolCallRounds") for call in list_at(each, "toolCalls")):
        if command := text_at(parse_json(text_at(call, "arguments")), "command"):
            result = table_at(table_at(metadata, "toolCallResults"), text_at(call, "id"))
            outputs.setdefault(command, []).append(
                "\n".join(text_at(each, "value") for each in list_at(result, "content"))
            )
    return outputs
