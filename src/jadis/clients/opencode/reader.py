"""Read an opencode session, with its subagents'."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain

from jadis.clients.base import Log
from jadis.clients.incremental import IncrementalReader
from jadis.clients.opencode import markup, store
from jadis.clients.opencode.history import History, is_under_way
from jadis.clients.opencode.messages import Row
from jadis.clients.records import (
    Record,
    blocks_of,
    described,
    list_at,
    parse_milliseconds,
    patched_files,
    table_at,
    text_at,
    text_of,
    todos_in,
)
from jadis.journal.actions import Call
from jadis.sessions.model import ANSWER, REJECTION, Role
from jadis.sessions.steps import (
    Failure,
    FileUse,
    Interruption,
    Message,
    Refusal,
    SessionInfo,
    Step,
    Steps,
    Subagent,
    Todos,
    ToolCall,
    ToolOutput,
)

_BOOKKEEPING = ("synthetic", "system", "idle", "compaction", "-switched")
_TYPED_COMMAND = "The following tool was executed by the user"
_REJECTIONS = ("The user rejected permission", "The user declined this tool call")
_DENIAL = "The user has specified a rule"


def read_log(log: Log) -> Iterable[Step | SessionInfo]:
    with store.of(log) as (found, session):
        header = found.header(session)
    return _Reader(log, (session,)) if header and not header.parent else ()


class _Reader(IncrementalReader[Row]):
    source: History

    def __init__(self, log: Log, lineage: tuple[str, ...]) -> None:
        self.log, self.source = log, History(log, lineage[-1])
        self.lineage = lineage
        """The sessions from the person's down to this one."""
        self.has_content = self.is_mid_turn = False
        self.role: Role = "assistant"
        """Who makes the calls in the next reply. Version 1 stores the person's `!command` as a reply too."""

    def finish(self) -> Steps:
        for row in self.source.last_records():
            yield from self.take(row)
        with store.of(self.log) as (found, session):
            header = found.header(session)
        if not header:  # It has just been deleted.
            return
        info = SessionInfo(session, header.folder, title=markup.title(header.title), is_mid_turn=self.is_mid_turn)
        yield info._replace(expects="entries" if self.has_content else None)

    def take(self, row: Row) -> Iterator[Step]:
        key = row.time.isoformat()
        self.has_content |= not (row.kind.endswith(_BOOKKEEPING) or is_under_way(row))
        if row.kind == "user":
            self.role = "assistant"
            yield _prompt(key, row)
        elif row.kind == "assistant":
            yield from self._reply(key, row)
            self.role = "assistant"
        elif row.kind == "shell":
            yield from _typed_command(key, row)
        elif row.kind == "compaction" and row.data.get("status") == "completed":
            yield Message(key, row.time, "summary", text_at(row.data, "summary"))
        elif row.kind == "idle":
            self.is_mid_turn = False
        elif row.kind == "synthetic" and row.data.get("text") == _TYPED_COMMAND:
            self.role = "person"
        elif row.kind == "synthetic":  # how a subagent in the background reports
            yield from self._subagent(key, row.time, text_at(row.data, "text"))

    def _reply(self, key: str, row: Row) -> Iterator[Step]:
        """Yield results after all the calls and in the order they came, so that new steps only ever come last."""
        error, blocks = text_at(row.data, "error", "type"), blocks_of(row.data)
        self.is_mid_turn = not error and (row.data.get("finish") == "tool-calls" or is_under_way(row))
        for block in blocks:
            if block.get("type") == "text" and not block.get("synthetic"):
                yield Message(key, row.time, "assistant", text_at(block, "text"))
            elif block.get("type") == "tool":
                tool, arguments = _name_of(text_at(block, "name")), table_at(table_at(block, "state"), "input")
                yield ToolCall(f"{key} {text_at(block, 'id')}", row.time, tool, arguments, self.role)
        ended = [
            (parse_milliseconds(table_at(block, "time").get("completed")) or row.time, block)
            for block in blocks
            if text_at(block, "state", "status") in ("completed", "error")
        ]
        ended.sort(key=lambda pair: pair[0])
        for time, block in ended:
            yield from self._result(f"{key} {text_at(block, 'id')}", time, block)
        if error:
            yield Interruption(key, ended[-1][0] if ended else row.time, is_error=error != "aborted")

    def _result(self, key: str, time: datetime, block: Record) -> Iterator[Step]:
        state, tool = table_at(block, "state"), _name_of(text_at(block, "name"))
        arguments, about = table_at(state, "input"), table_at(state, "metadata")
        error = text_at(state, "error", "message")
        if error.startswith((*_REJECTIONS, _DENIAL)) or text_at(state, "error", "type") == "permission.rejected":
            self.is_mid_turn = False
            yield from _refusal(key, time, described(tool, arguments, _path_key(arguments)), error)
            return
        if about.get("status") == "running":  # It went on in the background.
            return
        output = error or markup.output(text_of(state.get("content")))
        call = Call(tool, arguments, output, bool(error) or about.get("exit", 0) != 0)
        if call.is_error:
            yield Failure(key, time, output)
        yield ToolOutput(text_at(block, "id"), time, call, self.role)
        if tool in ("task", "subagent"):
            child = text_at(about, "sessionId") or text_at(about, "sessionID")
            yield from self._subagent(key, time, output, child, text_at(arguments, "description"))
        elif not call.is_error:
            yield from _effects(key, time, call, about)
        # The store has a script's output but not that of its calls, so only a lone call can be given it.
        match about.get("toolCalls"):
            case [{"tool": str(name), "input": dict(inner), "status": "completed"}]:
                yield ToolCall(key, time, _name_of(name), inner)
                yield ToolOutput(text_at(block, "id"), time, Call(_name_of(name), inner, output, False))

    def _subagent(self, key: str, time: datetime, text: str, child: str = "", task: str = "") -> Iterator[Step]:
        session, state, named_task, answer = markup.report(text) or (child, "", "", "")
        if session and state != "running" and session not in self.lineage:
            reader = _Reader(self.log, (*self.lineage, session))
            rows = chain(reader.source.new_records(), reader.source.last_records())
            yield Subagent(key, time, task or named_task, answer, chain.from_iterable(map(reader.take, rows)))


def _prompt(key: str, row: Row) -> Message:
    stored = markup.before_upgrade(text_at(row.data, "text"))
    images = ["(image)" for file in list_at(row.data, "files") if text_at(file, "mime").startswith("image/")]
    skills = " ".join(f"@{text_at(skill, 'name')}" for skill in list_at(row.data, "skills"))
    text = "\n\n".join([*images, text_at(row.data, "command") or markup.typed(stored) or skills])
    return Message(key, row.time, "person", text, is_scripted=markup.is_from_run(stored), keyed_by=stored)


def _typed_command(key: str, row: Row) -> Iterator[Step]:
    arguments, output = {"command": text_at(row.data, "command")}, text_at(row.data, "output", "output")
    yield ToolCall(key, row.time, "Bash", arguments, "person")
    if row.data.get("exit"):
        yield Failure(key, row.time, output)
    if row.data.get("status") != "running":
        yield ToolOutput(key, row.time, Call("Bash", arguments, output, row.data.get("exit") != 0), "person")


def _refusal(key: str, time: datetime, what: str, error: str) -> Iterator[Step]:
    """Read a call that a rule or the person refused. Only version 1 marks the person's reason as theirs."""
    yield Refusal(key, time, what if error.startswith(_REJECTIONS) else "")
    yield Message(key, time, "person", error.partition(" with the following feedback: ")[2], label=REJECTION)


def _effects(key: str, time: datetime, call: Call, about: Record) -> Iterator[Step]:
    if call.tool in ("read", "write", "edit", "multiedit"):
        path = text_at(call.arguments, _path_key(call.arguments))
        yield FileUse(key, time, "read" if call.tool == "read" else "changed", path)
    elif call.tool in ("patch", "apply_patch"):
        yield from (FileUse(key, time, "changed", path) for path in patched_files(text_at(call.arguments, "patchText")))
    elif call.tool == "todowrite":
        yield Todos(key, time, todos_in(call.arguments, "todos", "content"))
    elif call.tool == "question":
        pairs = zip(list_at(call.arguments, "questions"), list_at(about, "answers"), strict=False)
        answers = (
            f"> {text_at(question, 'question')}\n\n{', '.join(map(str, chosen))}"
            for question, chosen in pairs
            if chosen and isinstance(chosen, list)
        )
        yield Message(key, time, "person", "\n\n".join(answers), label=ANSWER)


def _name_of(tool: str) -> str:
    """Name a tool as the journal's rules do. An MCP tool is `server_tool`, or `server.tool` in a script."""
    if tool in ("bash", "shell"):
        return "Bash"
    server, _, name = tool.partition("." if "." in tool else "_")
    return f"mcp__{server}__{name}" if name and tool != "apply_patch" else tool


def _path_key(arguments: Record) -> str:
    return "path" if "path" in arguments else "filePath"
