"""Read an OpenClaw log, which is pi's with more in it, as one session for each reset."""

from pathlib import Path

from jadis.clients.base import Log
from jadis.clients.openclaw import logs, markup, senders, tools
from jadis.clients.openclaw.events import events_of
from jadis.clients.pi.reader import Reader
from jadis.clients.records import Record, blocks_of, patched_files, table_at, text_at, todos_in
from jadis.journal.actions import Call
from jadis.sessions.steps import FileUse, Message, SessionInfo, Steps, Todos, ToolOutput

_ECHO_MODELS = ("delivery-mirror", "gateway-injected")  # the "models" of notices, and of copies of what was sent


def read_log(log: Log) -> Reader:
    return _Reader(log)


class _Reader(Reader):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.source = events_of(log)
        self.reset: Record | None = None
        self.chore = ""
        self.background: dict[str, tuple[str, str, Record]] = {}

    def conversation(self, title: str) -> SessionInfo:
        session = text_at(self.header, "id") or (self.log.session or Path(self.log.path).name).partition(".jsonl")[0]
        return self.info(logs.conversation_id(session, self.reset), title)

    def last_info(self) -> SessionInfo:
        # A label outlives resets, so it says nothing of one conversation among several.
        return self.conversation(self.title if self.reset else logs.label(self.log) or self.title)

    def event(self, kind: str, event: Record, message: Record) -> Steps:
        if kind == "reset":
            yield self.conversation(self.title)
            self.is_mid_turn = False
            self.reset, self.title, self.chore, self.calls, self.background = event, "", "", {}, {}
        elif text_at(message, "customType").startswith("openclaw.nested-tool."):
            yield from self._nested_call(table_at(message, "details"))
        else:
            yield from super().event(kind, event, message)

    def prompt(self, message: Record, text: str, images: list[str]) -> Message:
        own, is_scripted = markup.unwrapped(text), markup.is_scripted(text)
        self.chore = own if markup.is_chore(own) else ""
        is_routed = text_at(message, "provenance", "kind") in ("inter_session", "internal_system")
        is_typed = not (self.chore or markup.is_wake_up(own) or (is_routed and not is_scripted))
        own = "\n\n".join([*images, own]).strip() if is_typed else ""
        if not is_scripted and (sender := senders.other_sender(message, text.removesuffix(own))):
            # A note has no role for other people. A subagent's is the one for words that only inform the assistant.
            return Message(self.event_id, self.time, "subagent", own, label=f"Message from {sender}")
        return Message(self.event_id, self.time, "person", own, is_scripted=is_scripted)

    def reply(self, message: Record) -> Steps:
        if message.get("model") not in _ECHO_MODELS:
            yield from super().reply(message)

    def say(self, text: str, message: Record) -> Steps:
        """Yield a reply. During OpenClaw's own chores, such as heartbeats, only an alert is kept."""
        if not (self.chore.startswith(markup.GREETING) or (self.chore and message.get("stopReason") == "toolUse")):
            yield from super().say(markup.reply(text, bool(self.chore)), message)

    def end_reply(self, message: Record) -> Steps:
        if not self.chore:
            yield from super().end_reply(message)
            # Sending a message may be the whole of an answer.
            self.is_mid_turn &= not any(block.get("name") == "message" for block in blocks_of(message))

    def call(self, call_id: str, tool: str, arguments: Record) -> Steps:
        started = list(super().call(call_id, tools.name_of(tool, arguments), arguments))
        if tool == "message" and arguments.get("action") in ("send", "reply", "thread-reply"):
            yield from self.say(text_at(arguments, "message"), {})  # in many chats this is the only way to answer
        elif tool == "heartbeat_respond" and arguments.get("notify"):
            yield from self.say(text_at(arguments, "notificationText"), {})
        elif not self.chore:
            yield from started

    def _nested_call(self, details: Record) -> Steps:
        """Read a call made through a wrapper, whose own result only repeats this one's under warnings."""
        call_id = text_at(details, "toolCallId")
        yield from self.call(call_id, text_at(details, "toolName"), table_at(details, "input"))
        yield from self.result(call_id, table_at(details, "result") | {"isError": details.get("isError")})

    def result(self, call_id: str, result: Record) -> Steps:
        """Read a result. That of a command in the background comes later, from the `process` tool."""
        if call_id not in self.calls:
            return
        key, tool, arguments = self.calls.pop(call_id)
        if tool == "Bash" and tools.is_pending(result):
            self.background[text_at(result, "details", "sessionId")] = call_id, key, arguments
            return
        if tool == "process" and (task := text_at(arguments, "sessionId")) and task in self.background:
            if arguments.get("action") not in ("poll", "log") or result.get("isError"):
                return
            tool, (call_id, key, arguments) = "Bash", self.background[task]
        call = tools.finished(tool, arguments, result)
        if not tools.is_pending(result) or "://" in call.output:
            yield ToolOutput(call_id, self.time, call)
        if call.is_error or not self.chore:
            yield from self.effects(key, call)

    def effects(self, key: str, call: Call) -> Steps:
        yield from super().effects(key, call)
        if call.is_error:
            return
        if call.tool in ("update_plan", "progress_card") and "plan" in call.arguments:
            yield Todos(key, self.time, todos_in(call.arguments, "plan", "step"))
        elif call.tool == "apply_patch":
            for path in patched_files(text_at(call.arguments, "input")):
                yield FileUse(key, self.time, "changed", path)
