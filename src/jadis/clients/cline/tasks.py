"""Read a task of the older extension, from the messages that it exchanged with the model.

A tool call is a block, or XML in the reply's text. What comes back is text under a header that names the tool, and
whatever the person says after the first request is inside such a result.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from jadis.clients import editors
from jadis.clients.cline.tools import answer
from jadis.clients.records import (
    Record,
    blocks_of,
    inside,
    parse_json,
    parse_milliseconds,
    patched_files,
    read_json,
    said_in,
    table_at,
    text_at,
    text_of,
)
from jadis.sessions.model import REJECTION
from jadis.sessions.steps import FileUse, Message, Refusal, SessionInfo, Step, Steps, Todos, ToolCall, ToolResult

_EDITORS = ("write_to_file", "replace_in_file", "apply_patch", "new_rule")
_REPLIES = ("attempt_completion", "plan_mode_respond", "plan_mode_response", "act_mode_respond")
_SUMMARIES = ("summarize_task", "condense", "new_task")
_QUESTION = "ask_followup_question"
_OTHERS = (
    "execute_command read_file use_mcp_tool access_mcp_resource search_files list_files list_code_definition_names "
    "browser_action web_fetch web_search load_mcp_documentation report_bug use_skill use_subagents generate_explanation"
).split()
_TAGS = "|".join([*_EDITORS, *_REPLIES, *_SUMMARIES, _QUESTION, *_OTHERS, "thinking", "task_progress"])
_XML = re.compile(rf"(?s)(?<!`)<({_TAGS})>(.*?)(?:</\1>|\Z)")
_ARGUMENTS = (
    "command path absolutePath input result response question context server_name tool_name arguments task_progress"
)
_HEADER = re.compile(r"\[(\w+)(?: for .*?)?\] Result:\s*", re.S)
_SAID = re.compile(r"(?ms)^<(task|feedback|answer|user_message)>(\n?)(.*?)\2</\1>")
_FEEDBACK = re.compile(r"(?s)The user (?:\w+ ){0,4}provided the following feedback:\n<feedback>\n(.*?)\n</feedback>")
_DENIED = "The user denied this operation"
_FAILED = ("Command failed", "Command terminated", "The tool execution failed", "Error:")


def read_task(file: Path) -> Steps:
    messages = read_json(file)
    reader = _Reader(file)
    for number, message in enumerate(messages if isinstance(messages, list) else ()):
        if isinstance(message, dict):
            yield from reader.take(number, message)
    has_content = messages != [] and file.stat().st_size
    yield SessionInfo(file.parent.name, reader.cwd, expects="messages" if has_content else None)


class _Reader:
    def __init__(self, file: Path) -> None:
        self.task_id = file.parent.name
        started = parse_milliseconds(int(self.task_id)) if self.task_id.isdecimal() else None
        listed = _listed(file)
        started = started or parse_milliseconds(listed.get("ts"))
        self.time = started or datetime.fromtimestamp(file.stat().st_mtime, UTC)
        self.times = _request_times(file.with_name("ui_messages.json"))
        self.cwd = editors.path_of(text_at(listed, "cwdOnTaskInitialization"))
        self.calls: list[ToolCall] = []
        self.tools: dict[str, str] = {}
        """The tool of each call in the last reply that has an id."""

    def take(self, number: int, message: Record) -> Iterator[Step]:
        known = parse_milliseconds(message.get("ts")) or self.times.get(number)
        self.time = known or self.time
        # Restoring a checkpoint frees the later numbers, so the time is part of an id.
        source = f"{self.task_id}/{number}/{known and known.timestamp()}"
        if message.get("role") == "assistant":
            yield from self._assistant(source, message)
        elif message.get("role") == "user":
            yield from self._user(source, blocks_of(message))

    def _assistant(self, source: str, message: Record) -> Iterator[Step]:
        text, blocks = said_in(message), blocks_of(message)
        yield Message(
            source, self.time, "assistant", re.sub(r"\[Response interrupted by [^\]\n]*\]", "", _XML.sub("", text))
        )
        calls = [(name, {key: inside(key, body) for key in _ARGUMENTS.split()}) for name, body in _XML.findall(text)]
        calls += ((text_at(each, "name"), table_at(each, "input")) for each in blocks if each.get("type") == "tool_use")
        self.tools = {text_at(each, "id"): text_at(each, "name") for each in blocks if text_at(each, "id")}
        self.calls = [ToolCall(f"{source}/{at}", self.time, *call) for at, call in enumerate(calls)]
        for call in self.calls:
            yield from _started(call)

    def _user(self, source: str, blocks: list[Record]) -> Iterator[Step]:
        said = list(map(self._text, blocks))
        is_denied = any(_DENIED in text for text in said)
        # What the person said about a call may come before its result.
        texts = iter(sorted(said, key=lambda text: bool(_FEEDBACK.match(text))))
        for text in texts:
            if header := _HEADER.match(text):
                output = text[header.end() :] or next(texts, "")  # It used to be a block of its own.
                if call := next((call for call in self.calls if call.tool == header[1]), None):
                    self.calls.remove(call)
                    yield from self._ended(call._replace(time=self.time), output)
            elif text.startswith("<environment_details>"):
                folder = re.search(r"(?m)^# Current Working Directory \((.+)\) Files", text)
                self.cwd = self.cwd or editors.path_of(folder and folder[1])
            else:
                label = REJECTION if is_denied and _FEEDBACK.match(text) else ""
                yield Message(source, self.time, "person", _said(text), label=label)

    def _text(self, block: Record) -> str:
        """Return a block's text. A result that is tied to its call by an id alone is given the usual header."""
        text = text_at(block, "text") or text_of(block.get("content"))
        tool = self.tools.get(text_at(block, "tool_use_id"))
        return f"[{tool}] Result:\n{text}" if tool and text and not _HEADER.match(text) else text

    def _ended(self, call: ToolCall, output: str) -> Iterator[Step]:
        source, time, tool, arguments, _ = call
        path = text_at(arguments, "path") or text_at(arguments, "absolutePath")
        if tool == _QUESTION:
            yield answer(call, _said(output))
            return
        if tool in (*_REPLIES, *_SUMMARIES):
            yield Message(source, time, "person", _said(output))
            return
        if is_denied := output.startswith(_DENIED):
            yield Refusal(source, time, text_at(arguments, "command") or f"{tool} {path}")
        elif tool not in (*_EDITORS, "read_file"):
            yield ToolResult(source, time, re.sub(r"\ACommand .*\nOutput:\n", "", output), output.startswith(_FAILED))
        elif not output.startswith(_FAILED):
            for each in patched_files(text_at(arguments, "input")) or [path]:
                yield FileUse(source, time, "changed" if tool in _EDITORS else "read", editors.path_of(each, self.cwd))
        if (feedback := _FEEDBACK.search(output)) and (is_denied or feedback.end() == len(output.rstrip())):
            yield Message(source, time, "person", feedback[1], label=REJECTION if is_denied else "")


def _started(call: ToolCall) -> Iterator[Step]:
    source, time, tool, arguments, _ = call
    if items := re.findall(r"(?m)^\s*- \[([ xX])\] (.+)", text_at(arguments, "task_progress")):
        yield Todos(source, time, [(text.strip(), "" if mark == " " else "completed") for mark, text in items])
    if tool == "execute_command":
        yield call._replace(tool="Bash")
    elif tool == "use_mcp_tool":
        given = parse_json(arguments.get("arguments"))
        name = f"mcp__{text_at(arguments, 'server_name')}__{text_at(arguments, 'tool_name')}"
        yield ToolCall(source, time, name, given if isinstance(given, dict) else {})
    elif tool in _REPLIES:
        yield Message(source, time, "assistant", text_at(arguments, "result") or text_at(arguments, "response"))
    elif tool in _SUMMARIES:
        yield Message(source, time, "summary", text_at(arguments, "context"))


def _said(text: str) -> str:
    """Return the person's words. The files that they mention follow the closing tag, and are left out."""
    said = _SAID.search(text)
    return re.sub(r"'([^'\n]+)' \(see below for [a-z ]+\)", r"@\1", said[3]) if said else ""


def _request_times(file: Path) -> dict[int, datetime]:
    """Return when each message was sent or answered, by its number. Most releases note that only for the display."""
    times = {}
    for shown in listed if isinstance(listed := read_json(file), list) else ():
        time = text_at(shown, "say") == "api_req_started" and parse_milliseconds(shown.get("ts"))
        if time and isinstance(last := shown.get("conversationHistoryIndex"), int):
            times[last + 1] = times[last + 2] = time
    return times


def _listed(file: Path) -> Record:
    """Return the task's entry in the extension's history."""
    with suppress(OSError):
        listed = read_json(file.parents[2] / "state" / "taskHistory.json")
        for task in listed if isinstance(listed, list) else ():
            if text_at(task, "id") == file.parent.name:
                return dict(task)
    return {}
