"""Read a Cline session. Its folder has a manifest, its messages, its last compaction and its subagents' messages."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from jadis.clients import editors
from jadis.clients.base import Log
from jadis.clients.cline import TASK_FILE, tools
from jadis.clients.cline.tasks import read_task
from jadis.clients.records import (
    Record,
    blocks_of,
    list_at,
    parse_json,
    parse_milliseconds,
    parse_time,
    read_json,
    said_in,
    table_at,
    text_at,
    text_of,
)
from jadis.sessions.steps import Message, SessionInfo, Step, Steps, Subagent, ToolCall, ToolResult

_AFTER_A_TASK = re.compile(r"(?m)^Warning: this is a legacy conversation, which means tool names may have changed")
_OWN_MESSAGES = ("[TASK RESUMPTION]", "[SYSTEM]", "<hook_context", "The user approved switching to act mode.")


def read_log(log: Log) -> Steps:
    file = Path(log.path)
    return read_task(file) if file.name == TASK_FILE else _Reader(file).read()


class _Reader:
    def __init__(self, file: Path) -> None:
        self.file, self.session_id = file, file.parent.name
        self.manifest = read_json(file.with_name(f"{self.session_id}.json"))
        self.cwd = editors.path_of(text_at(self.manifest, "cwd") or text_at(self.manifest, "workspace_root"))
        self.time = parse_time(text_at(self.manifest, "started_at"))
        others = (each for each in sorted(file.parent.glob("*.messages.json")) if each != file)
        self.subagents = [messages for each in others if (messages := _messages_in(read_json(each)))]
        self.calls: dict[str, ToolCall] = {}

    def read(self) -> Steps:
        document = read_json(self.file)
        messages = _messages_in(document)
        times = (parse_milliseconds(message.get("ts")) for message in messages)
        time = self.time or next(filter(None, times), datetime.fromtimestamp(self.file.stat().st_mtime, UTC))
        is_mid_turn = bool(messages) and any(
            text_at(each, "type").startswith("tool_") for each in blocks_of(messages[-1])
        )
        # A task of the older extension goes on in a session of the same id, which begins with a copy of it.
        copied = next((at for at, each in enumerate(messages, 1) if _AFTER_A_TASK.search(said_in(each))), 0)
        compaction = read_json(self.file.with_name(f"{self.session_id}.compaction.json"))
        if summaries := [each for each in _messages_in(compaction) if _is_summary(each)]:
            at = count if isinstance(count := compaction.get("source_message_count"), int) else len(messages)
            messages.insert(min(max(at, copied), len(messages)), summaries[-1])
        yield from self._steps(messages[copied:], time)
        while self.subagents:  # Teammates do not report back in a call, but their actions are real.
            for step in self._steps(self.subagents.pop(0), time):
                if isinstance(step, ToolCall | ToolResult):
                    yield step._replace(role=None) if isinstance(step, ToolCall) else step
        is_empty = (
            copied or not self.file.stat().st_size or (isinstance(document, dict) and document.get("messages") == [])
        )
        title = text_at(self.manifest, "metadata", "title")
        is_prompt = " ".join(_typed(text_at(self.manifest, "prompt")).split()).startswith(title.rstrip(".…"))
        yield SessionInfo(
            self.session_id,
            self.cwd,
            branch=text_at(table_at(self.manifest, "metadata"), "git", "branch"),
            title="" if is_prompt else title,
            expects=None if is_empty else "messages",
            is_mid_turn=is_mid_turn,
            scripted=text_at(document, "agent") in ("subagent", "teammate"),  # Another agent wrote its prompts.
        )

    def _steps(self, messages: list[Record], time: datetime) -> Iterator[Step]:
        for number, message in enumerate(messages):
            # Only replies are sure to have a time. A later prompt is nearer to its own reply than to the one before.
            near = messages[number : number + 2] if number else [message]
            time = next(filter(None, (parse_milliseconds(each.get("ts")) for each in near)), time)
            source, text = text_at(message, "id") or f"{self.session_id}/{number}", said_in(message)
            if _is_summary(message):
                yield Message(self.session_id, time, "summary", text.removeprefix("Context summary:"))
            elif text_at(message, "metadata", "displayRole") in ("system", "status"):
                pass
            elif message.get("role") == "assistant":
                yield Message(source, time, "assistant", text)
            elif message.get("role") == "user":
                yield Message(source, time, "person", _typed(text))
            for block in blocks_of(message):
                yield from self._tool(block, source, time)

    def _tool(self, block: Record, source: str, time: datetime) -> Iterator[Step]:
        if block.get("type") == "tool_use":
            arguments = given if isinstance(given := block.get("input"), dict) else {"input": given}
            # Some models number their calls from zero in each reply.
            call = ToolCall(f"{source} {text_at(block, 'id')}", time, text_at(block, "name"), arguments)
            self.calls[text_at(block, "id")] = call
            yield from tools.started(call)
        elif block.get("type") == "tool_result" and (ended := self.calls.pop(text_at(block, "tool_use_id"), None)):
            if ended.tool == "spawn_agent":
                report = parse_json(content := block.get("content"))
                yield self._subagent(
                    ended, time, text_at(report, "text") if isinstance(report, dict) else text_of(content)
                )
            else:
                yield from tools.ended(ended._replace(time=time), block, self.cwd)

    def _subagent(self, call: ToolCall, time: datetime, answer: str) -> Subagent:
        """Find a subagent's messages by its task, since nothing else ties them to the call."""
        task = text_at(call.arguments, "task").strip()
        found = (at for at, each in enumerate(self.subagents) if _typed(said_in(each[0])) == task)
        messages = [] if (at := next(found, None)) is None else self.subagents.pop(at)
        return Subagent(call.id, time, task, answer, list(self._steps(messages, time)))


def _messages_in(document: object) -> list[Record]:
    return [message for message in list_at(document, "messages") if isinstance(message, dict)]


def _is_summary(message: Record) -> bool:
    return text_at(message, "metadata", "kind") == "compaction_summary"


def _typed(text: str) -> str:
    """Return what the person typed, without the tags and the notices that Cline puts around it."""
    if start := re.search(r"(?m)(?:^|(?<=>))<user_(?:input|command)\b", text):
        end = re.match(r"(?s).*</user_(?:input|command)>", text)
        text = text[start.start() : end and end.end()]
    text = re.sub(r"<mode_notice>[^<]*</mode_notice>", "", text)
    text = re.sub(r'<user_command slash="([^"<>]*)">', r"/\1 ", text)
    text = re.sub(r"<user_input\b[^<>]*>|</user_(?:input|command)>", "", text).strip()
    return "" if text.startswith(_OWN_MESSAGES) else text
