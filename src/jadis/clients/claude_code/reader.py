"""Read a Claude Code log, of any version, in the order of its lines.

The records form a tree, but following one branch would lose rewound turns and parallel results.
"""

import re
from datetime import UTC, datetime
from pathlib import Path

from jadis.clients.base import Log
from jadis.clients.claude_code import channels, logs, markup, tasks, tools
from jadis.clients.incremental import IncrementalReader, LogFiles
from jadis.clients.records import Record, blocks_of, inside, parse_time, read_records, table_at, text_at, text_of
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
    Steps,
    Subagent,
    Todos,
    ToolCall,
    ToolOutput,
)

_EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_READERS = ("Read", "NotebookRead")
_TITLES = {"custom-title": "customTitle", "ai-title": "aiTitle"}  # the first is preferred
_BOOKKEEPING = ("system", "attachment", "queue-operation", "api-request", "progress")
_CONTENT_KEYS = {"message", "text", "content", "role"}
_SILENT_REPLIES = ("No response requested.", "(no content)")


def read_log(log: Log) -> Steps | IncrementalReader[Record]:
    reader = _Reader(Path(log.path))
    return reader.read_orphan() if logs.is_subagent(reader.path) else reader


class _Reader(IncrementalReader[Record]):
    def __init__(self, path: Path) -> None:
        self.path, self.source = path, LogFiles(str(path), parse=logs.parse_line)
        self.is_in_note = True
        self.has_unknown_records = False
        self.time = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        self.cwd = self.branch = self.entrypoint = self.version = self.typed_command = ""
        self.last_context: object = None
        self.titles: dict[str, str] = {}
        self.summaries: dict[str, str] = {}
        self.uuids = bytearray()
        """The id of each record, on a line of its own."""
        self.calls: dict[str, tuple[str, Record]] = {}
        self.early_results: dict[str, tuple[Record, object]] = {}
        self.background: dict[str, tuple[str, Record]] = {}
        self.subagents_read: dict[Path, int] = {}
        """The size that each subagent's log had when it was read. One may be given more work after its report."""
        self.subagent_tasks: dict[str, str] = {}
        self.queue: list[str] = []
        self.pending_prompts: dict[str, datetime] = {}
        self.delivered: list[str] = []
        self.channels = channels.Channels()
        self.tasks = tasks.Tasks()
        self.is_mid_turn = False

    def finish(self) -> Steps:
        if not self.uuids:  # a whole line that is no JSON counts, but a first line may be half written
            with self.path.open("rb") as log:
                self.has_unknown_records = b"\n" in log.read(1 << 20).lstrip()
        self.is_in_note = False  # subagents that have not reported back have no place there, but their actions are real
        for subagent in sorted({*logs.subagent_logs(self.path), *filter(Path.exists, self.subagents_read)}):
            if subagent.stat().st_size != self.subagents_read.get(subagent):
                yield from self._read_subagent(subagent)
        yield from self._queued_messages()
        yield self._info(self.path.stem)

    def _info(self, session_id: str) -> SessionInfo:
        title = next((self.titles[kind] for kind in _TITLES if self.titles.get(kind)), "") or self._summary()
        info = SessionInfo(session_id, self.cwd, self.branch, title, scripted=self.entrypoint.startswith("sdk"))
        return info._replace(expects="entries" if self.has_unknown_records else None, is_mid_turn=self.is_mid_turn)

    def _summary(self) -> str:
        """Find the title that older releases tie to one of the session's records, in this log or a later one."""
        is_old = re.fullmatch(r"(?:[01]\.\d+|2\.0)\.\d+|2\.1\.[0-3]?\d", self.version)
        summaries = (logs.opening_summaries(self.path.parent) if is_old else {}) | self.summaries
        uuids = reversed(self.uuids.decode().split()) if summaries else ()
        return next(filter(None, map(summaries.get, uuids)), "")

    def take(self, record: Record) -> Steps:
        kind = record.get("type")
        self.uuids += f"{record.get('uuid') or ''}\n".encode(errors="replace")
        if kind in ("user", "assistant"):
            message = table_at(record, "message")
            self.has_unknown_records |= message.get("content") is None
            self._note_context(record)
            if record.get("isSidechain"):
                yield from self._subagent_record(record)
            elif kind == "assistant":
                yield from self._assistant(record, blocks_of(message))
            else:
                yield from self._user(record, blocks_of(message))
        elif kind == "attachment" and text_at(record, "attachment", "type") == "queued_command":
            self._note_context(record)
            yield from self._queued_prompt(record["attachment"])
        elif kind == "queue-operation":
            yield from self._queue_operation(record)
        elif kind == "system" and record.get("subtype") == "local_command":
            self._note_context(record)
            yield from self._prompt(text_at(record, "uuid"), [text_at(record, "content")])
        elif kind == "summary":  # it may be the title of another session
            self.summaries[text_at(record, "leafUuid")] = text_at(record, "summary")
        elif isinstance(kind, str) and kind in _TITLES:
            self.titles[kind] = text_at(record, _TITLES[kind])
        if kind not in ("user", "assistant") and not str(kind).startswith(_BOOKKEEPING):
            self.has_unknown_records |= not _CONTENT_KEYS.isdisjoint(record)

    def _note_context(self, record: Record) -> None:
        self.time = parse_time(record.get("timestamp")) or self.time
        self.cwd = self.cwd or text_at(record, "cwd")
        context = record.get("gitBranch"), record.get("version"), record.get("entrypoint")
        if context != self.last_context and not record.get("isSidechain"):  # every record repeats it
            self.last_context = context
            self.branch = text_at(record, "gitBranch") or self.branch
            self.version = text_at(record, "version")
            self.entrypoint = text_at(record, "entrypoint") or self.entrypoint

    # The person

    def _user(self, record: Record, blocks: list[Record]) -> Steps:
        texts = []
        for block in blocks:
            if (kind := block.get("type")) == "tool_result":
                yield from self._result(block, record.get("toolUseResult"), "assistant")
            elif kind in ("text", "image", "document"):
                texts.append(text_at(block, "text") if kind == "text" else f"({kind})")
        if not texts:
            return
        source = text_at(record, "uuid") or text_at(record, "timestamp")
        if texts[0].startswith(markup.INTERRUPTED):
            self.is_mid_turn = False
            yield Interruption(source, self.time)
        if record.get("isCompactSummary"):
            yield Message(source, self.time, "summary", markup.summary("\n".join(texts)))
        elif texts[0].lstrip().startswith("<task-notification>"):
            yield from self._notification("\n".join(texts))
        elif _is_human(record):
            yield from self._prompt(source, texts)
        elif _is_from_channel(record, texts[0]) and (said := self.channels.received("\n".join(texts))):
            yield from self._queued_messages()
            yield Message(source, self.time, "person", said, is_relayed=True)

    def _prompt(self, source: str, texts: list[str]) -> Steps:
        if texts[0].startswith("<bash-input>"):
            self.typed_command = inside("bash-input", texts[0])
            yield ToolCall(source, self.time, "Bash", {"command": self.typed_command}, "person")
        elif texts[0].startswith("<bash-stdout>"):
            output = "\n".join(inside(stream, texts[0]) for stream in ("bash-stdout", "bash-stderr"))
            yield ToolOutput(source, self.time, Call("Bash", {"command": self.typed_command}, output), "person")
        elif text := "\n\n".join(filter(None, map(markup.typed, texts))):
            self.pending_prompts.pop(text, None)
            yield from self._queued_messages()
            yield self._said(source, self.time, text)

    def _said(self, source: str, time: datetime, text: str) -> Message:
        """Make the person's message of a prompt, which may be in a channel's tags."""
        if text.startswith(channels.OPENING + "source="):
            return Message(source, time, "person", self.channels.received(text), keyed_by=text)
        return Message(source, time, "person", text)

    def _queue_operation(self, record: Record) -> Steps:
        """Follow the queue of prompts typed while a tool runs. Old logs have such a prompt nowhere else."""
        operation, content = record.get("operation"), text_of(record.get("content"))
        if operation == "enqueue":
            self.queue.append(content)
        elif operation == "popAll":
            self.queue.clear()
        elif operation in ("remove", "dequeue") and self.queue:
            content = self.queue.pop(self.queue.index(content) if content in self.queue else 0)
            if operation == "dequeue":
                return
            self.time = parse_time(record.get("timestamp")) or self.time
            if content.startswith("<task-notification>"):
                yield from self._notification(content)
            elif (text := markup.typed(content)) in self.delivered:
                self.delivered.remove(text)
            elif text:
                self.pending_prompts[text] = self.time

    def _queued_prompt(self, attachment: Record) -> Steps:
        content = text_of(attachment.get("prompt"))
        if content.startswith("<task-notification>"):
            yield from self._notification(content)
            return
        is_chat = content.startswith(channels.OPENING) and self.channels.received(content)
        if (is_chat or _is_human(attachment)) and (text := markup.typed(content)) not in self.pending_prompts:
            self.pending_prompts[text] = self.time
            self.delivered.append(text)

    def _queued_messages(self) -> Steps:
        """Yield the queued prompts that the model has now read. Each has two records, and forks copy only one."""
        for text, time in self.pending_prompts.items():
            yield self._said(self.path.stem, time, text)._replace(is_queued=True)
        self.pending_prompts.clear()

    # The assistant and its tools

    def _assistant(self, record: Record, blocks: list[Record]) -> Steps:
        if self.pending_prompts:
            yield from self._queued_messages()
        if record.get("isApiErrorMessage"):
            yield Interruption(text_at(record, "uuid"), self.time, is_error=True)
            return
        for block in blocks:
            if (kind := block.get("type")) == "tool_use":
                self.is_mid_turn = True
                yield from self._call(block, "assistant")
            elif kind == "text" and (text := text_at(block, "text")) not in _SILENT_REPLIES:
                source = text_at(record, "uuid") or text_at(record, "timestamp")
                self.is_mid_turn = text_at(record, "message", "stop_reason") == "tool_use"
                yield Message(source, self.time, "assistant", text)

    def _call(self, block: Record, role: Role) -> Steps:
        call, tool, arguments = text_at(block, "id"), tools.name_of(text_at(block, "name")), table_at(block, "input")
        self.calls[call] = tool, arguments
        if role == "assistant" and tool == "ExitPlanMode":
            yield Message(call, self.time, role, text_at(arguments, "plan"))
        elif tool.startswith(("Bash", "mcp__jadis__")):
            yield ToolCall(call, self.time, tool, arguments, role)
        if call in self.early_results:
            yield from self._result(*self.early_results.pop(call), role)

    def _result(self, block: Record, details: object, role: Role) -> Steps:
        call = text_at(block, "tool_use_id")
        if call not in self.calls:
            self.early_results[call] = block, details
            return
        tool, arguments = self.calls.pop(call)
        if tool not in _EDITORS:
            yield from self._actions(call, tool, arguments, block, details, role)
        if block.get("is_error"):
            yield from self._error(call, text_of(block.get("content")), tools.described(tool, arguments), role)
        elif self.is_in_note and (tool in _EDITORS or (tool in _READERS and role == "assistant")):
            path = text_at(arguments, "file_path") or text_at(arguments, "notebook_path")
            yield FileUse(call, self.time, "changed" if tool in _EDITORS else "read", path, role)
        elif tool == "AskUserQuestion":
            yield Message(
                call, self.time, "person", markup.answers(details, text_of(block.get("content"))), label=ANSWER
            )
        elif tool in tasks.TOOLS and role == "assistant":
            yield Todos(call, self.time, self.tasks.after(tool, arguments, text_of(block.get("content"))))
        elif tool == "ExitPlanMode" and role == "assistant":
            yield Acceptance(call, self.time, text_at(arguments, "plan") or text_at(details, "plan") or "the plan")
        elif tool in ("Task", "Agent") and role == "assistant":
            yield from self._subagent_answer(text_at(arguments, "description"), text_of(block.get("content")), details)
        elif tool == "TaskOutput":
            yield from self._task_output(table_at(details, "task"))
        elif role == "assistant" and tool.startswith("mcp__"):
            yield Message(call, self.time, role, self.channels.sent(tool, arguments))

    def _actions(self, call: str, tool: str, arguments: Record, block: Record, details: object, role: Role) -> Steps:
        """Look for actions in a result, which may also be the output of an earlier command in the background."""
        output = text_of(block.get("content"))
        whole = Call(tool, arguments, tools.full_output(output, details), bool(block.get("is_error")))
        yield ToolOutput(call, self.time, whole, role if self.is_in_note else None)
        if tool == "Bash" and (task := tools.background_task(output, details)):
            self.background[task] = call, arguments
        elif self.background and (task := tools.task_looked_at(arguments, self.background)):
            yield from self._background_output(task, tools.task_output(output), role)

    def _background_output(self, task: str, output: str, role: Role | None) -> Steps:
        call, arguments = self.background[task]
        if output.strip():
            yield ToolOutput(call, self.time, Call("Bash", arguments, output), role if self.is_in_note else None)

    def _error(self, call: str, output: str, described: str, role: Role) -> Steps:
        is_reason = markup.is_bare_reason(output, self.version)
        if is_reason or markup.was_not_run(output):
            is_rejected = role == "assistant" and (is_reason or markup.was_rejected(output))
            yield Refusal(call, self.time, described if is_rejected else "")
            reason = output if is_reason else markup.rejection_reason(output)
            yield Message(call, self.time, "person", reason, label=REJECTION)
        else:
            output = markup.without_injections(output)
            yield Failure(call, self.time, re.sub(r"\AExit code \d+\n(?=\s*\S)", "", output))

    def _notification(self, text: str) -> Steps:
        task, summary = inside("task-id", text), inside("summary", text)
        if task in self.background:
            if inside("status", text) == "failed":
                yield Failure(self.background[task][0], self.time, summary.rpartition('" ')[2])
            yield from self._background_output(task, inside("result", text), "assistant")
            # The output file is soon gone, so what it adds goes to the journal alone.
            yield from self._background_output(task, tools.saved_output(inside("output-file", text), task), None)
        elif not summary.startswith("Dynamic workflow"):  # whose result is a dump of JSON
            self.subagent_tasks.setdefault(task, "".join(re.findall(r'"(.*)"', summary)))
            yield from self._conclude(task, inside("result", text))

    # Subagents

    def _subagent_answer(self, task: str, output: str, details: object) -> Steps:
        agent_id = text_at(details, "agentId") or "".join(re.findall(r"(?m)^agentId: (\w+)", output)[:1])
        self.subagent_tasks[agent_id] = task
        if not output.startswith(("Async agent launched", "Spawned successfully")):
            yield from self._conclude(agent_id, output)

    def _task_output(self, task: Record) -> Steps:
        if task.get("status") == "completed" and (agent_id := text_at(task, "task_id")) in self.subagent_tasks:
            yield from self._conclude(agent_id, text_at(task, "result") or text_at(task, "output"))

    def _conclude(self, agent_id: str, output: str) -> Steps:
        """Yield a subagent's answer, followed by its changes and actions."""
        if not (text := markup.conclusion(output)):
            return
        source = agent_id or self.time.isoformat()
        yield Subagent(source, self.time, self.subagent_tasks.get(agent_id, ""), text)
        if log := logs.subagent_log(self.path, agent_id):
            yield from self._read_subagent(log)

    def _read_subagent(self, log: Path) -> Steps:
        self.subagents_read[log] = log.stat().st_size
        reported = self.time
        for record in read_records(str(log)):
            self.time = parse_time(record.get("timestamp")) or self.time
            yield from self._subagent_record(record)
        self.time = reported

    def _subagent_record(self, record: Record) -> Steps:
        for block in blocks_of(table_at(record, "message")):
            if block.get("type") == "tool_use":
                yield from self._call(block, "subagent")
            elif block.get("type") == "tool_result":
                yield from self._result(block, record.get("toolUseResult"), "subagent")

    def read_orphan(self) -> Steps:
        """Read a subagent's log as a fragment of its session, if that session's own log is gone."""
        session_id = answer = ""
        self.is_in_note = False
        for number, record in enumerate(read_records(str(self.path))):
            session_id = session_id or text_at(record, "sessionId")
            text = text_of(table_at(record, "message").get("content"))
            if not number and (
                text == "Warmup" or record.get("type") != "user" or self.path.with_name(f"{session_id}.jsonl").exists()
            ):
                return
            self._note_context(record)
            yield from self._subagent_record(record)
            answer = text if record.get("type") == "assistant" else answer
        yield Message(self.path.stem.removeprefix("agent-"), self.time, "subagent", answer)
        yield self._info(session_id)._replace(is_fragment=True)


def _is_human(record: Record) -> bool:
    return not record.get("isMeta") and text_at(record, "origin", "kind") in ("", "human")


def _is_from_channel(record: Record, text: str) -> bool:
    return text_at(record, "origin", "kind") == "channel" or text.lstrip().startswith(channels.OPENING)
