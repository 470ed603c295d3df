"""Read a Copilot CLI log, in which the events of a session and of its subagents are mixed."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime

from jadis.clients.base import Log
from jadis.clients.copilot import logs, tools
from jadis.clients.incremental import IncrementalReader, LogFiles
from jadis.clients.records import Record, described, list_at, parse_time, patched_files, table_at, text_at
from jadis.journal.actions import Call
from jadis.sessions.model import ANSWER, REJECTION
from jadis.sessions.steps import (
    Acceptance,
    Failure,
    FileUse,
    Interruption,
    Message,
    Refusal,
    SessionInfo,
    Step,
    Steps,
    Subagent,
    ToolCall,
    ToolOutput,
)

_BOOKKEEPING = ("session.", "hook.", "model.", "system.", "skill.", "mcp.", "subagent.", "permission.")
_EDITORS = ("create", "edit", "apply_patch", "str_replace_editor")


def read_log(log: Log) -> IncrementalReader[Record]:
    return _Reader(log)


class _Reader(IncrementalReader[Record]):
    def __init__(self, log: Log) -> None:
        self.source, self.session_id = LogFiles(log.path), logs.session_id(log)
        self.time = datetime.fromtimestamp(os.path.getmtime(log.path), UTC)
        self.cwd = self.branch = self.first_prompt = ""
        self.is_mid_turn = self.has_content = False
        self.calls: dict[str, ToolCall] = {}
        self.running: dict[str, ToolCall] = {}
        """The commands that went on in the background, by the id of their shell."""
        self.tasks: dict[str, str] = {}
        self.subagents: dict[str, list[Step]] = {}
        """The steps of each subagent that is at work, by its id."""

    def take(self, record: Record) -> Steps:
        self.time = parse_time(record.get("timestamp")) or self.time
        kind, data = text_at(record, "type"), table_at(record, "data")
        self.has_content |= not kind.startswith(_BOOKKEEPING)
        steps = self._steps(kind, text_at(record, "id") or self.time.isoformat(), data)
        call_id = text_at(data, "toolCallId")
        agent = text_at(record, "agentId") or text_at(data, "parentToolCallId")
        if kind == "subagent.started":
            self.tasks[call_id] = text_at(data, "agentDescription")
        elif kind in ("subagent.completed", "subagent.failed"):
            work = self.subagents.pop(agent or call_id, [])
            yield Subagent(call_id, self.time, self.tasks.get(call_id, ""), "", work)
        elif agent:
            self.subagents.setdefault(agent, []).extend(steps)
        else:
            self._note_context(kind, data)
            yield from steps

    def finish(self) -> Steps:
        for work in self.subagents.values():  # Those that have not reported back have no place in the note.
            yield from (step._replace(role=None) for step in work if isinstance(step, ToolOutput))
        name = logs.name_of(self.source.paths[0])
        # A name that only quotes the first prompt would stay, where jadis finds a better title as the session goes on.
        is_quote = " ".join(self.first_prompt.split()).startswith(" ".join(name.split()).rstrip(".…"))
        info = SessionInfo(self.session_id, self.cwd, self.branch, "" if is_quote else name)
        yield info._replace(is_mid_turn=self.is_mid_turn, expects="entries" if self.has_content else None)

    def _note_context(self, kind: str, data: Record) -> None:
        if kind in ("session.start", "session.resume", "session.context_changed"):
            context = table_at(data, "context") or data
            self.cwd, self.branch = self.cwd or text_at(context, "cwd"), text_at(context, "branch") or self.branch
        elif kind == "user.message":
            self.first_prompt = self.first_prompt or text_at(data, "content")
        elif kind in ("assistant.message", "abort", "session.task_complete"):
            self.is_mid_turn = bool(data.get("toolRequests"))

    def _steps(self, kind: str, source: str, data: Record) -> Iterator[Step]:
        match kind:
            case "user.message" if _is_typed(data):
                yield Message(source, self.time, "person", text_at(data, "content"))
            case "assistant.message":
                yield Message(source, self.time, "assistant", text_at(data, "content"))
            case "session.task_complete":
                yield Message(source, self.time, "assistant", text_at(data, "summary"))
            case "session.compaction_complete":
                yield Message(source, self.time, "summary", text_at(data, "summaryContent"))
            case "abort" | "session.error":
                yield Interruption(source, self.time, is_error=kind != "abort")
            case "tool.execution_start" | "tool.user_requested":
                yield from self._call(source, data, is_typed=kind == "tool.user_requested")
            case "tool.execution_complete" if call := self.calls.pop(text_at(data, "toolCallId"), None):
                yield from self._result(call, data)
            case "permission.completed" if text_at(data, "result", "kind").startswith("denied"):
                yield from self._refusal(text_at(data, "toolCallId"), table_at(data, "result"))

    def _call(self, source: str, data: Record, *, is_typed: bool) -> Iterator[Step]:
        tool, server = text_at(data, "toolName"), text_at(data, "mcpServerName")
        if server:
            tool = f"mcp__{server}__{text_at(data, 'mcpToolName') or tool.removeprefix(f'{server}-')}"
        tool = "Bash" if tool in tools.SHELLS else tool
        arguments = table_at(data, "arguments") or {"input": text_at(data, "arguments")}  # A patch is bare text.
        if arguments.get("mode") == "async" or arguments.get("detach"):
            arguments["is_background"] = True
        call_id = text_at(data, "toolCallId")  # Some models number their calls from zero in each reply.
        call = ToolCall(f"{source} {call_id}", self.time, tool, arguments, "person" if is_typed else "assistant")
        self.calls[call_id] = call
        yield call

    def _refusal(self, call_id: str, verdict: Record) -> Iterator[Step]:
        if call := self.calls.pop(call_id, None):
            is_rejected = verdict["kind"] == "denied-interactively-by-user"
            yield Refusal(call.id, self.time, described(call.tool, call.arguments, "path") if is_rejected else "")
            yield Message(call.id, self.time, "person", text_at(verdict, "feedback"), label=REJECTION)

    def _result(self, call: ToolCall, data: Record) -> Iterator[Step]:
        output = tools.without_hook_context(text_at(data, "result", "content") or text_at(data, "error", "message"))
        is_error = data.get("success") is False
        if text_at(data, "error", "code") in ("denied", "rejected"):
            yield Refusal(call.id, self.time)
        elif call.tool == "Bash" or call.tool.removeprefix("read_") in tools.SHELLS:
            yield from self._shell(call, output, is_error or bool(table_at(data, "shellExecution").get("exitCode")))
        elif call.tool.startswith("mcp__"):
            if is_error:
                yield Failure(call.id, self.time, output)
            yield ToolOutput(call.id, self.time, Call(call.tool, call.arguments, output, is_error))
        elif not is_error:
            yield from self._effect(call, output, data)

    def _shell(self, call: ToolCall, output: str, is_error: bool) -> Iterator[Step]:
        """Read a command's result, or a later look at the output of one in the background."""
        result = tools.shell_result(output)
        if call.tool != "Bash":
            if result.shell_id not in self.running:
                return
            call = self.running[result.shell_id]
        if result.is_finished:
            self.running.pop(result.shell_id, None)
        else:
            self.running[result.shell_id] = call
        if is_error := is_error or result.has_failed:
            yield Failure(call.id, self.time, result.output)
        if result.is_finished or result.output:
            call_id = result.call_id(self.session_id) if result.shell_id else call.id
            yield ToolOutput(call_id, self.time, Call("Bash", call.arguments, result.output, is_error), call.role)

    def _effect(self, call: ToolCall, output: str, data: Record) -> Iterator[Step]:
        path = text_at(call.arguments, "path")
        if call.tool == "view" or call.arguments.get("command") == "view":
            yield FileUse(call.id, self.time, "read", path)
        elif call.tool in _EDITORS:
            edits = [text_at(edit, "path") for edit in list_at(data, "fileEdits")]
            for changed in edits or patched_files(text_at(call.arguments, "input")) or [path]:
                yield FileUse(call.id, self.time, "changed", changed)
        elif call.tool == "exit_plan_mode" and output.startswith("Plan approved"):
            yield Acceptance(call.id, self.time, text_at(call.arguments, "summary") or "the plan")
        elif call.tool == "exit_plan_mode" and output.startswith("Plan not approved"):
            yield Refusal(call.id, self.time, "the plan")
            feedback = output.partition("User feedback:")[2].strip().partition("\n\n")[0]
            yield Message(call.id, self.time, "person", feedback, label=REJECTION)
        elif call.tool == "ask_user" and output.startswith(("User selected: ", "User responded: ")):
            question = text_at(call.arguments, "question") or text_at(call.arguments, "message")
            yield Message(call.id, self.time, "person", f"> {question}\n\n{output.partition(': ')[2]}", label=ANSWER)


def _is_typed(message: Record) -> bool:
    """Tell the person's prompts from those that skills, other agents and the autopilot send in their name."""
    return text_at(message, "source") in ("", "user") and not message.get("isAutopilotContinuation")
