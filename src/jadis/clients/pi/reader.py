"""Read a pi log in the order of its events. OpenClaw is built on pi, and its reader extends this one.

The events form a tree, but following one branch would lose rewound turns.
"""

import re
from datetime import UTC, datetime

from jadis.clients.base import Log, UnknownFormatError
from jadis.clients.incremental import IncrementalReader, LogFiles
from jadis.clients.pi import session_id_of, tools
from jadis.clients.records import Record, blocks_of, list_at, parse_time, table_at, text_at, text_of
from jadis.journal.actions import Call
from jadis.sessions.steps import Failure, FileUse, Interruption, Message, SessionInfo, Steps, ToolCall, ToolOutput

_BOOKKEEPING = ("session", "session_info", "reset", "custom", "custom_message", "label", "leaf")
_SKILL = re.compile(r'<skill name="([^"\n]+)" location="[^"\n]*">\n.*?\n</skill>(?:\n\n|\Z)', re.S)


def read_log(log: Log) -> IncrementalReader[Record]:
    return Reader(log)


class Reader(IncrementalReader[Record]):
    def __init__(self, log: Log) -> None:
        self.log, self.source = log, LogFiles(log.path)
        self.header: Record = {}
        self.time = datetime.fromtimestamp(0, UTC)
        self.event_id = self.title = ""
        self.has_content = self.is_understood = self.is_mid_turn = False
        self.scripted_sessions: set[str] = set()
        """Those that the extension marked. A fork copies its origin's mark, so each names its session."""
        # Some models number their calls from zero in each reply, so each call also has a key of its own.
        self.calls: dict[str, tuple[str, str, Record]] = {}

    def take(self, record: Record) -> Steps:
        kind, message = text_at(record, "type"), table_at(record, "message")
        self.time = parse_time(record.get("timestamp")) or self.time
        # A message that is rewritten or migrated gets a new id, but keeps its own time.
        self.event_id = str(message.get("timestamp") or record.get("timestamp") or record.get("id"))
        is_bookkeeping = kind in _BOOKKEEPING or kind.endswith("_change")
        self.has_content |= not is_bookkeeping and message.get("role") not in ("custom", "system")
        return self.event(kind, record, message)

    def finish(self) -> Steps:
        if self.has_content and not self.is_understood:
            raise UnknownFormatError
        yield self.last_info()

    def last_info(self) -> SessionInfo:
        session = text_at(self.header, "id") or session_id_of(self.log)
        return self.info(session, self.title)._replace(scripted=session in self.scripted_sessions)

    def info(self, session: str, title: str) -> SessionInfo:
        cwd = text_at(self.header, "cwd")
        return SessionInfo(session, cwd, title=title, redacts_id=True, is_mid_turn=self.is_mid_turn)

    def event(self, kind: str, event: Record, message: Record) -> Steps:
        role = text_at(message, "role")
        if kind == "session":
            self.header = self.header or event
        elif kind in ("compaction", "branch_summary"):
            yield Message(self.event_id, self.time, "summary", text_at(event, "summary"))
        elif kind == "session_info":
            self.title = text_at(event, "name")
        elif kind == "custom" and event.get("customType") == "jadis":
            self.scripted_sessions.add(text_at(event, "data", "scripted"))
        elif role == "user":
            text = text_of(message.get("content"))
            images = ["(image)" for block in blocks_of(message) if block.get("type") == "image"]
            self.is_understood |= bool(text or images)
            yield self.prompt(message, text, images)
        elif role == "assistant":
            self.is_understood |= bool(text_of(blocks_of(message)))
            yield from self.reply(message)
        elif role == "toolResult":
            yield from self.result(text_at(message, "toolCallId"), message)
        elif role == "bashExecution":
            self.is_understood = True
            yield from self._typed_command(message)

    def prompt(self, message: Record, text: str, images: list[str]) -> Message:
        typed = f"/skill:{skill[1]} {text[skill.end() :]}" if (skill := _SKILL.match(text)) else text
        typed, whole = ("\n\n".join([*images, each]).strip() for each in (typed, text))
        return Message(self.event_id, self.time, "person", typed, keyed_by=whole)

    def reply(self, message: Record) -> Steps:
        for block in blocks_of(message):
            if block.get("type") == "toolCall":
                yield from self.call(text_at(block, "id"), text_at(block, "name"), table_at(block, "arguments"))
            elif block.get("type") == "text":
                yield from self.say(text_at(block, "text"), message)
        yield from self.end_reply(message)

    def say(self, text: str, message: Record) -> Steps:
        yield Message(self.event_id, self.time, "assistant", text)

    def end_reply(self, message: Record) -> Steps:
        ending = message.get("stopReason")
        self.is_mid_turn = ending == "toolUse"
        if ending in ("aborted", "error"):
            yield Interruption(self.event_id, self.time, is_error=ending == "error")

    def call(self, call_id: str, tool: str, arguments: Record) -> Steps:
        key, tool = f"{self.event_id} {call_id}", "Bash" if tool in ("bash", "powershell") else tool
        self.calls[call_id] = key, tool, arguments
        if tool.startswith(("Bash", "mcp__jadis__")):
            yield ToolCall(key, self.time, tool, arguments)

    def result(self, call_id: str, result: Record) -> Steps:
        if call_id not in self.calls:
            return
        key, tool, arguments = self.calls.pop(call_id)
        call = tools.finished(tool, arguments, result)
        yield ToolOutput(call_id, self.time, call)
        yield from self.effects(key, call)
        # The log has a script's output but not that of its calls, so only a lone call can be given it.
        match list_at(table_at(result, "nestedCalls"), "calls"):
            case [{"id": str(inner), "name": str(name), "arguments": dict(inner_arguments), "status": "ok"}]:
                yield from self.call(inner, name, inner_arguments)
                yield from self.result(inner, {"content": result.get("content")})

    def effects(self, key: str, call: Call) -> Steps:
        if call.is_error:
            yield Failure(key, self.time, call.output)
        elif call.tool in ("read", "write", "edit"):
            yield FileUse(key, self.time, "read" if call.tool == "read" else "changed", tools.path_in(call.arguments))

    def _typed_command(self, message: Record) -> Steps:
        command, output = text_at(message, "command"), text_at(message, "output")
        yield ToolCall(self.event_id, self.time, "Bash", {"command": command}, "person")
        call = Call("Bash", {"command": command}, output, bool(message.get("exitCode")))
        yield ToolOutput(self.event_id, self.time, call, "person")
        if call.is_error:
            yield Failure(self.event_id, self.time, output)
