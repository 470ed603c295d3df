"""Read a Gemini CLI session, of any version, from all of its files."""

import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path, PureWindowsPath

from jadis.clients.base import Log, UnknownFormatError
from jadis.clients.gemini import logs, markup, tools
from jadis.clients.gemini.history import History, Timed, hashed
from jadis.clients.incremental import IncrementalReader
from jadis.clients.records import Record, described, parse_time, table_at, text_at, todos_in
from jadis.journal.actions import Call
from jadis.sessions.model import ANSWER, REJECTION, Role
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
    Todos,
    ToolCall,
    ToolOutput,
)

_EDITORS = ("write_file", "replace")
_CANCELLED = ("Request cancelled", "User cancelled the request")
_NOT_RUN = ("[Operation Cancelled]", "Tool execution denied", "Tool execution for", "Tool execution blocked", 'Tool "')


def read_log(log: Log) -> Iterable[Step | SessionInfo]:
    """Read every session whose id starts like this log's. The one in the log's own file comes last."""
    headers = {file: next(logs.records(file), {}) for file in logs.session_files(Path(log.path))}
    sessions: dict[str, dict[Path, Record]] = {}
    for file, header in headers.items():
        if session_id := text_at(header, "sessionId"):
            sessions.setdefault(session_id, {})[file] = header
    if not sessions and any(file.stat().st_size for file in headers):
        raise UnknownFormatError
    in_order = sorted(sessions.items(), key=lambda pair: Path(log.path) in pair[1])
    readers = [_Reader(session_id, files) for session_id, files in in_order]
    return readers[0] if len(readers) == 1 else chain(*readers)


class _Reader(IncrementalReader[Timed]):
    source: History

    def __init__(self, session_id: str, headers: dict[Path, Record]) -> None:
        self.session_id, self.first_file = session_id, next(iter(headers))
        self.cwd = logs.folder_of(self.first_file, headers[self.first_file])
        # Some releases kept subagents beside their session, under its id.
        self.subagents_beside = {file.name: file for file, its in headers.items() if its.get("kind") == "subagent"}
        self.source = History(file for file in headers if file.name not in self.subagents_beside)
        self.premises = self.cwd, list(self.subagents_beside)
        self.subagents_read: set[str] = set()
        self.messages_said: set[int] = set()
        self.calls_read: set[int] = set()
        self.is_mid_turn = False

    def finish(self) -> Steps:
        # Subagents that have not reported back have no place in the note, but their actions are real.
        for agent_id, log in self._unread_subagents().items():
            yield from self._read_subagent(agent_id, log, None)
        info = SessionInfo(self.session_id, self.cwd, title=self.source.title, is_mid_turn=self.is_mid_turn)
        yield info._replace(expects="entries" if self.source.has_unknown_records else None)

    def take(self, record: Timed) -> Iterator[Step]:
        """Read what is new in a message, which is written again each time one of its calls moves on."""
        time, message = record
        source = text_at(message, "id") or time.isoformat()
        if hashed(source) not in self.messages_said and (texts := markup.texts(message["content"])):
            self.messages_said.add(hashed(source))
            if message["type"] == "gemini":
                yield Message(source, time, "assistant", "".join(texts))
            elif message["type"] == "user":
                yield from self._user(source, time, markup.typed(message))
            elif texts[0].startswith(_CANCELLED):
                yield Interruption(source, time)
        if message["type"] == "gemini":
            self.is_mid_turn = bool(message.get("toolCalls"))
        yield from self._calls(time, message, "assistant")

    def _user(self, source: str, time: datetime, text: str) -> Iterator[Step]:
        if summary := markup.summary(text):
            yield Message(source, time, "summary", summary)
        elif ran := markup.shell_command(text):
            yield ToolCall(source, time, "Bash", {"command": ran[0]}, "person")
            yield ToolOutput(source, time, Call("Bash", {"command": ran[0]}, ran[1]), "person")
        else:
            yield Message(source, time, "person", text)

    def _calls(self, time: datetime, message: Record, role: Role | None) -> Iterator[Step]:
        for number, call in enumerate(markup.parts(message.get("toolCalls"))):
            source = text_at(call, "id") or f"{text_at(message, 'id')}/{number}"
            if call.get("status") in ("success", "error", "cancelled") and hashed(source) not in self.calls_read:
                self.calls_read.add(hashed(source))
                yield from self._call(source, parse_time(call.get("timestamp")) or time, call, role)

    def _call(self, source: str, time: datetime, record: Record, role: Role | None) -> Iterator[Step]:
        outcome = _outcome(record)
        tool, arguments, output, is_error = outcome.call
        if record["status"] == "cancelled" or (is_error and output.startswith(_NOT_RUN)):
            if role == "assistant" and re.search("User (?:denied|did not allow)", output):
                yield Refusal(source, time, described(tool, arguments))
            return
        if role == "assistant":
            yield from self._main_call(source, time, outcome.call, text_at(record, "agentId"))
        if outcome.is_finished and tool not in _EDITORS:
            yield ToolOutput(outcome.call_id(self.session_id), time, outcome.call, role)
        if role and not is_error and (tool in _EDITORS or (tool == "read_file" and role == "assistant")):
            path = text_at(arguments, "file_path") or text_at(arguments, "absolute_path")
            if path and not PureWindowsPath(path).drive:  # the log may come from another system
                path = os.path.normpath(os.path.join(self.cwd, path)).replace(os.sep, "/")
            yield FileUse(source, time, "changed" if tool in _EDITORS else "read", path, role)

    def _main_call(self, source: str, time: datetime, call: Call, agent_id: str) -> Iterator[Step]:
        tool, arguments, output, is_error = call
        if tool == "Bash" or tool.startswith("mcp__jadis__"):
            yield ToolCall(source, time, tool, arguments)
            if is_error and tool == "Bash":
                yield Failure(source, time, output)
        elif tool == "ask_user":
            yield Message(source, time, "person", markup.answers(arguments, output), label=ANSWER)
        elif tool == "write_todos" and not is_error:
            yield Todos(source, time, todos_in(arguments, "todos", "description"))
        elif tool == "exit_plan_mode":
            if output.startswith("Plan approved"):
                plan = text_at(arguments, "plan_filename") or text_at(arguments, "plan_path")
                yield Acceptance(source, time, plan or "the plan")
            elif output.startswith("Plan rejected"):
                yield Refusal(source, time, "the plan")
            yield Message(source, time, "person", markup.plan_feedback(output), label=REJECTION)
        elif output.startswith("Subagent '") and (conclusion := markup.conclusion(output)):
            task = text_at(arguments, "prompt") or text_at(arguments, "objective") or text_at(arguments, "request")
            log = self._unread_subagents().get(agent_id)
            work = self._read_subagent(agent_id, log, "subagent") if log else ()
            yield Subagent(source, time, task, conclusion, work)

    def _unread_subagents(self) -> dict[str, Path]:
        found = logs.subagent_logs(self.first_file, self.session_id) | self.subagents_beside
        return {agent_id: log for agent_id, log in found.items() if agent_id not in self.subagents_read}

    def _read_subagent(self, agent_id: str, log: Path, role: Role | None) -> Iterator[Step]:
        self.subagents_read.add(agent_id)
        for time, message in History([log]).new_records():
            yield from self._calls(time, message, role)


def _outcome(call: Record) -> tools.Outcome:
    responses = [table_at(part, "functionResponse") for part in markup.parts(call.get("result"))]
    # A parallel call's result may have been replaced by those of its whole batch.
    own = next((each for each in responses if each.get("id") == call.get("id")), responses[0] if responses else {})
    result = text_at(own, "response", "output") or text_at(own, "response", "error")
    mcp = re.fullmatch(r"(\S+) \((.+) MCP Server\)", text_at(call, "displayName"))
    tool = tools.name_of(text_at(call, "name"), *(mcp.group(2, 1) if mcp else ()))
    shown = text_at(call, "resultDisplay")
    return tools.outcome(tool, table_at(call, "args"), result or shown, shown, call["status"] == "error")
