"""Walk a thread's records in the order they were written, turns that a rewind abandoned included."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from jadis.clients.codex import items, logs, markup
from jadis.clients.codex.calls import Calls
from jadis.clients.codex.goals import Goals
from jadis.clients.codex.imports import Copy
from jadis.clients.codex.items import Concluded, ThreadSteps
from jadis.clients.records import Record, parse_json, parse_time, read_records, table_at, text_at, text_of
from jadis.sessions.model import make_key
from jadis.sessions.steps import Interruption, Message, Refusal, Todos

_BARE_ITEMS = ("message", "function_call", "function_call_output", "local_shell_call")
_CONTEXT = ("turn_context", "world_state", "token_usage_record", "inter_agent_communication_metadata")


class Thread:
    def __init__(self, files: list[str]) -> None:
        self.header = header = logs.header(files[0])
        self.has_content = False
        """Whether something was logged that should have made a turn."""
        self.is_mid_turn = False
        self.copy = Copy(logs.store_of(files[0]).sources.get(header.id, ""))
        self._goals = Goals()
        self.files = files
        self._time = header.started or datetime.fromtimestamp(os.stat(files[0]).st_mtime, UTC)
        self._cwd = header.cwd
        self._calls = Calls()
        self._has_items = header.is_paginated
        # Older forks replay their origin's history, under new times.
        self._author = header.id if "history_base" in header.meta else header.forked_from or header.id
        self._lineage = {header.id, self._author}
        self._last_call = self._last_text = ""
        self._just_said: tuple[str, str] | None = None
        self._repeats: Counter[str] = Counter()

    def steps(self) -> ThreadSteps:
        for file in self.files:
            for record in read_records(file):
                yield from self.take(record)
        yield from self.finish()

    def take(self, record: Record) -> ThreadSteps:
        self._time = parse_time(record.get("timestamp")) or self._time
        for step in self._steps_of(record):
            if self._is_inherited(record):
                continue
            if isinstance(step, Message) and step.role == "person":
                self._goals.saw_prompt(step.text)
            if self._goals.waiting and not isinstance(step, Todos | Interruption | Refusal):
                yield from self._goals.release()
            yield from self._with_id(step) if isinstance(step, Message) else (step,)

    def finish(self) -> Iterator[Message]:
        return self._goals.release()

    def _is_inherited(self, record: Record) -> bool:
        """Return whether a record belongs to the copy of its parent's log that a subagent's may open with."""
        start, ordinal = self.header.meta.get("subagent_history_start_ordinal"), record.get("ordinal")
        if isinstance(start, int) and isinstance(ordinal, int):
            return ordinal < start
        return self.header.is_subagent and self._author != self.header.id

    def _with_id(self, message: Message) -> ThreadSteps:
        """Identify a message by what came just before it, since migrations and forks change its id and its time."""
        text = message.keyed_by or message.text
        if text and (message.role, text) != self._just_said:  # a review logs its request twice
            place = make_key(self._author, self._last_call, self._last_text, text)
            self._repeats[place] += 1
            self._just_said, self._last_text = (message.role, text), text
            yield self.copy.sort(message._replace(id=f"{place}/{self._repeats[place]}"))

    def _saw_objective(self, objective: str) -> None:
        if objective:
            self._goals.saw_objective(objective, make_key(self._author, self._last_call, self._last_text), self._time)

    def _steps_of(self, record: Record) -> ThreadSteps:
        kind, payload = text_at(record, "type"), table_at(record, "payload")
        if kind == "event_msg":
            yield from self._event(payload)
        elif kind == "response_item":
            yield from self._response(payload)
        elif kind == "compacted":
            summary = re.sub(r"\AAnother language model started .*\n", "", text_at(payload, "message"))
            yield Message("", self._time, "summary", summary)
        elif kind == "session_meta":
            if (thread := text_at(payload, "id")) and thread not in self._lineage:
                self._lineage.add(thread)
                self._author = thread
        elif kind in _CONTEXT:
            self._cwd = text_at(payload, "cwd") or self._cwd
        elif "payload" not in record and kind in _BARE_ITEMS:
            yield from self._bare(record)
        elif kind or not record.keys() & {"record_type", "instructions"}:
            self.has_content = True

    def _event(self, event: Record) -> ThreadSteps:
        if event.get("type") == "task_started":
            self._just_said = None
            # Both ids begin with a clock, so a turn belongs to the last thread that began before it.
            turn = text_at(event, "turn_id")
            self._author = max((thread for thread in self._lineage if thread <= turn), default=self._author)
            self.copy.start_turn(event)
        elif event.get("type") == "thread_goal_updated":
            self._saw_objective(text_at(event, "goal", "objective"))
        item = table_at(event, "item") if event.get("type") == "item_completed" else event
        if item.get("type") in ("UserMessage", "AgentMessage", "Reasoning"):
            # A migration numbers the items that it makes, and makes none for commands.
            self._has_items = not text_at(item, "id").startswith("item-")
        if item.get("type") in ("AgentMessage", "agent_message", "Plan", "task_complete", "turn_aborted"):
            self.is_mid_turn = item.get("phase") == "commentary"
        return items.steps(item, self._time)

    def _response(self, item: Record) -> ThreadSteps:
        kind = text_at(item, "type")
        if kind in ("function_call", "custom_tool_call", "local_shell_call"):
            self._last_call, self._just_said = text_at(item, "call_id"), None
            self.is_mid_turn = True
            self._goals.saw_call(text_at(item, "name"), text_at(item, "input"))
            yield from self._calls.begin(item, self._time, has_items=self._has_items)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            yield from self._calls.end(item, self._time, self._cwd)
        elif item.get("role") == "assistant":
            self.has_content = True
        elif kind == "agent_message" or item.get("role") in ("user", "developer"):
            text = text_of(item.get("content"))
            self._saw_objective(markup.objective_in(text))
            yield from _report(self._time, text, text_at(item, "author"))

    def _bare(self, item: Record) -> ThreadSteps:
        """Read a record of the oldest logs, which have no events, only what the model saw."""
        if item.get("role") == "user":
            yield items.typed(item, self._time)
        elif item.get("role") == "assistant":
            self.is_mid_turn = False
            yield Message("", self._time, "assistant", text_of(item.get("content")))
        else:
            yield from self._response(item)


def _report(time: datetime, text: str, author: str) -> ThreadSteps:
    """Yield a subagent's answer, if this message hands one to the model."""
    if author and text.startswith("Message Type: FINAL_ANSWER"):
        yield Concluded(time, author, text.partition("Payload:\n")[2])
    elif text.startswith("<subagent_notification>"):
        notice = parse_json(text.partition(">")[2].rpartition("<")[0])
        if answer := text_at(notice, "status", "completed"):
            yield Concluded(time, text_at(notice, "agent_id") or text_at(notice, "agent_path"), answer)
