"""Read a Qwen Code log in the order of its lines. A rewind only adds a line, so the rewound turns are still read."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from jadis.clients.base import Log
from jadis.clients.gemini import markup
from jadis.clients.incremental import IncrementalReader, LogFiles
from jadis.clients.qwen import logs, tools
from jadis.clients.records import (
    Record,
    described,
    inside,
    list_at,
    parse_time,
    read_records,
    table_at,
    text_at,
    todos_in,
)
from jadis.journal.actions import Call
from jadis.sessions.model import ANSWER, Role
from jadis.sessions.steps import (
    Acceptance,
    Failure,
    FileUse,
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

_EDITORS = ("write_file", "edit", "replace", "notebook_edit")
_TYPED = ("", "mid_turn_user_message")  # The other subtypes of a user's record are the client's own words.
_INJECTED = ("<qwen:", "<system-reminder>")


def read_log(log: Log) -> IncrementalReader[Record]:
    return _Reader(Path(log.path), "assistant")


class _Reader(IncrementalReader[Record]):
    def __init__(self, path: Path, role: Role | None) -> None:
        self.source, self.path, self.role = LogFiles(str(path)), path, role
        self.time = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        self.cwd = self.branch = self.title = ""
        self.is_mid_turn = self.has_unknown_records = False
        # Some models number their calls from zero in each reply, so each call also has a key of its own.
        self.calls: dict[str, tuple[str, str, Record]] = {}
        self.tasks: dict[str, str] = {}
        """What each subagent was asked to do, by the id of its call."""
        self.reported: dict[str, int] = {}
        """The size of each subagent's log at its report, after which it may be given more work."""

    def take(self, record: Record) -> Iterator[Step]:
        self.time = parse_time(record.get("timestamp")) or self.time
        self.cwd, self.branch = self.cwd or text_at(record, "cwd"), text_at(record, "gitBranch") or self.branch
        kind, source = record.get("type"), text_at(record, "uuid") or self.time.isoformat()
        parts = markup.parts(table_at(record, "message").get("parts"))
        if kind == "system":
            yield from self._system(source, text_at(record, "subtype"), table_at(record, "systemPayload"))
        elif kind == "user" and parts:
            yield from self._user(source, record, markup.texts(parts))
        elif kind == "assistant":
            yield from self._assistant(source, parts)
        elif kind == "tool_result":
            for part in parts:
                yield from self._result(table_at(part, "functionResponse"), table_at(record, "toolCallResult"))
        else:
            self.has_unknown_records = True

    def finish(self) -> Steps:
        for call_id, log in logs.subagent_logs(self.path).items():
            # Work that was not reported has no place in the note, but its actions are real.
            if log.stat().st_size != self.reported.get(call_id):
                yield from (step for step in _work_in(log, None) if isinstance(step, ToolOutput))
        info = SessionInfo(self.path.stem, self.cwd, self.branch, self.title, is_mid_turn=self.is_mid_turn)
        yield info._replace(expects="entries" if self.has_unknown_records else None)

    def _system(self, source: str, subtype: str, payload: Record) -> Iterator[Step]:
        if subtype == "custom_title":
            self.title = text_at(payload, "customTitle")
        elif subtype == "chat_compression":
            history = markup.parts(payload.get("compressedHistory"))
            opening = "\n".join(markup.texts(history[0].get("parts"))) if history else ""
            snapshot = "".join(opening.rpartition("</state_snapshot>")[:2])  # instructions for the model follow it
            yield Message(source, self.time, "summary", markup.summary(snapshot))

    def _user(self, source: str, record: Record, texts: list[str]) -> Iterator[Step]:
        if text_at(record, "subtype") in _TYPED:
            # `displayText` is the prompt before skills and files were expanded, but it leaves out a long paste.
            shown = text_at(record, "systemPayload", "displayText")
            sent = "\n".join(text for text in texts if not text.lstrip().startswith(_INJECTED))
            typed = shown if shown and "[Pasted Content" not in shown else sent
            yield Message(source, self.time, "person", typed.partition("--- Content from referenced files ---")[0])
            return
        for notice in re.findall(r"(?s)<task-notification>.*?</task-notification>", "\n".join(texts)):
            if (call := inside("tool-use-id", notice)) in self.tasks:
                yield from self._subagent(call, html.unescape(inside("result", notice)))

    def _assistant(self, source: str, parts: list[Record]) -> Iterator[Step]:
        yield Message(source, self.time, "assistant", "".join(markup.texts(parts)))
        calls = [call for part in parts if (call := table_at(part, "functionCall"))]
        self.is_mid_turn = bool(calls)
        for call in calls:
            call_id = text_at(call, "id")
            tool, arguments = tools.unwrapped(text_at(call, "name"), table_at(call, "args"))
            self.calls[call_id] = (key := f"{source} {call_id}"), tool, arguments
            if tool == "exit_plan_mode":
                yield Message(key, self.time, "assistant", text_at(arguments, "plan"))
            elif tool == "Bash" or tool.startswith("mcp__jadis__"):
                yield ToolCall(key, self.time, tool, arguments, self.role)

    def _result(self, response: Record, details: Record) -> Iterator[Step]:
        if (call_id := text_at(response, "id") or text_at(details, "callId")) not in self.calls:
            return
        key, tool, arguments = self.calls.pop(call_id)
        error, shown = text_at(response, "response", "error"), details.get("resultDisplay")
        if details.get("executionStatus") == "not_started" or "[Operation Cancelled]" in error[:200]:
            what = "the plan" if tool == "exit_plan_mode" else described(tool, arguments)
            yield Refusal(key, self.time, what if "User did not allow" in error else "")
            return
        call = tools.finished(tool, arguments, error or text_at(response, "response", "output"), shown, bool(error))
        if not call:
            return
        if call.is_error:
            yield Failure(key, self.time, call.output)
        if tool not in _EDITORS:
            yield ToolOutput(call_id, self.time, call, self.role)
        if not call.is_error:
            yield from self._effect(key, call_id, call, shown)

    def _effect(self, key: str, call_id: str, call: Call, shown: object) -> Iterator[Step]:
        """Yield what a successful call means for the note, if it is more than its output."""
        tool, arguments, output, _ = call
        if tool in (*_EDITORS, "read_file"):
            path = text_at(arguments, "file_path") or text_at(arguments, "notebook_path")
            yield FileUse(key, self.time, "changed" if tool in _EDITORS else "read", path)
        elif tool == "todo_write":
            yield Todos(key, self.time, todos_in(arguments, "todos", "content"))
        elif tool == "exit_plan_mode" and output.startswith("User approved"):
            yield Acceptance(key, self.time, text_at(arguments, "plan") or "the plan")
        elif tool == "ask_user_question":
            pairs = (
                f"> {text_at(each, 'question')}\n\n{text_at(each, 'answer')}" for each in list_at(shown, "answers")
            )
            yield Message(key, self.time, "person", "\n\n".join(pairs), label=ANSWER)
        elif tool in ("agent", "task"):
            self.tasks[call_id] = text_at(arguments, "description")
            if text_at(shown, "status") != "background":  # or else a notification will bring its answer
                yield from self._subagent(call_id, text_at(shown, "result") or output)

    def _subagent(self, call_id: str, answer: str) -> Iterator[Step]:
        log = logs.subagent_logs(self.path).get(call_id)
        self.reported[call_id] = log.stat().st_size if log else 0
        yield Subagent(call_id, self.time, self.tasks[call_id], answer, _work_in(log, "subagent") if log else ())


def _work_in(subagent_log: Path, role: Role | None) -> Iterator[Step]:
    reader = _Reader(subagent_log, role)
    return (step for record in read_records(str(subagent_log)) for step in reader.take(record))
