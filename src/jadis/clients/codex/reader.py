"""Read a Codex thread, with its subagents."""

import os
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice

from jadis.clients.base import Log
from jadis.clients.codex import logs
from jadis.clients.codex.items import Concluded, Spawned
from jadis.clients.codex.thread import Thread
from jadis.clients.incremental import IncrementalReader, LogFiles
from jadis.clients.records import Record, text_at
from jadis.sessions.steps import Message, SessionInfo, Step, Steps, Subagent, ToolCall, ToolOutput, ToolResult


def read_log(log: Log) -> Steps | IncrementalReader[Record]:
    thread = Thread(logs.files_of(log.path))
    if thread.header.is_subagent:
        return _read_subagent(thread, logs.store_of(log.path))
    if thread.copy.claude_session:
        return chain(_read_copy(Thread(thread.files)), _Reader(thread, log.path))
    return _Reader(thread, log.path)


class _Reader(IncrementalReader[Record]):
    def __init__(self, thread: Thread, path: str) -> None:
        self._thread, self._path, self.source = thread, path, LogFiles(*thread.files)
        self._names: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._steps_taken: Counter[str] = Counter()

    def take(self, record: Record) -> Steps:
        for step in self._thread.take(record):
            if isinstance(step, Spawned):
                self._names[step.thread], self._ids[step.name] = step.name, step.thread
            elif isinstance(step, Concluded):
                agent = self._ids.get(step.agent, step.agent)
                task = _label(self._names.get(agent, ""))
                yield Subagent(agent, step.time, task, step.text, self._work_until(step.time, agent))
            else:
                yield step

    def _work_until(self, end: datetime, agent: str) -> Iterator[Step]:
        """Yield a subagent's steps since its last report and up to this one. It may be given more work afterwards."""
        files = logs.store_of(self._path).files.get(agent)
        for step in islice(Thread(files).steps(), self._steps_taken[agent], None) if files else ():
            if step.time > end:
                return
            self._steps_taken[agent] += 1
            if not isinstance(step, Spawned | Concluded):
                yield step

    def finish(self) -> Steps:
        thread = self._thread
        yield from thread.finish()
        is_unreadable = not thread.header.meta and os.path.getsize(self._path)
        info = _info(thread.header, logs.store_of(self._path))._replace(is_mid_turn=thread.is_mid_turn)
        if thread.copy.messages:  # its title is the original's too, and would outlive `forget`
            yield info._replace(title="", forked_from=thread.copy.claude_session or info.forked_from)
        else:
            yield info._replace(expects="messages" if thread.has_content or is_unreadable else None)


def _read_copy(thread: Thread) -> Steps:
    """Give an import to the session that it copies. It serves only if that one was never archived, nor kept out."""
    for _ in thread.steps():
        pass
    yield from thread.copy.messages
    yield thread.copy.original(thread.header.cwd)


def _read_subagent(thread: Thread, store: logs.Store) -> Steps:
    """Give its actions to its session, even if it never reports back. Its answer serves if that log is gone."""
    own = root = thread.header
    if not own.parent:  # Codex's own housekeeping
        return
    seen = {own.id}
    while root.is_subagent and root.parent not in seen and (files := store.files.get(root.parent)):
        seen.add(root.parent)
        root = logs.header(files[0])
    step, answer = None, ""
    for step in thread.steps():
        if isinstance(step, ToolCall | ToolOutput):
            yield step._replace(role=None)
        elif isinstance(step, ToolResult):
            yield step
        elif isinstance(step, Message) and step.role == "assistant":
            answer = step.text
    if root.is_subagent:
        session = text_at(root.meta, "session_id")
        root = root._replace(id=root.parent if session in ("", root.id) else session, forked_from="")
        if step and "thread_spawn" in str(own.meta["source"]):  # the others only judge or summarise
            yield Subagent(own.id, step.time, _label(text_at(own.meta, "agent_path")), answer)
    yield _info(root, store)._replace(is_fragment=True)


def _info(header: logs.Header, store: logs.Store) -> SessionInfo:
    title = store.titles.get(header.id, "")
    return SessionInfo(header.id, header.cwd, header.branch, title, header.scripted, forked_from=header.forked_from)


def _label(name: str) -> str:
    return name.removeprefix("/root/").replace("_", " ") if name.startswith("/root/") else name
