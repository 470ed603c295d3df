"""Build sessions from any reader's steps. All text passes through here, and so is cleaned and redacted."""

import re
from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from itertools import islice

from jadis.config import Config
from jadis.errors import JadisError
from jadis.journal.actions import Action, Call
from jadis.journal.listed_titles import listed_titles
from jadis.journal.note import ActionRecord, describe
from jadis.journal.recognise import recognise
from jadis.journal.servers import with_server
from jadis.notes.escape import clean
from jadis.privacy.redact import redact
from jadis.sessions.action_details import completed, title_for
from jadis.sessions.model import (
    BY_AN_ERROR,
    BY_THE_PERSON,
    IN_BACKGROUND,
    PLAN,
    Entry,
    Event,
    Role,
    Session,
    Verb,
    make_key,
)
from jadis.sessions.outcomes import error_lines, hides_a_failure, quiet_commits
from jadis.sessions.recalled import asks_jadis, without_recalled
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
    ToolResult,
)
from jadis.system.limits import LONGEST_CONVERSATION
from jadis.text import shorten

_LINE_SIZE = 200
_ENTRY_SIZE = 100  # a turn's heading and marker
_PLAN_AS_PROMPT = re.compile(r"(?:Implement the following plan|PLEASE IMPLEMENT THIS PLAN):|Implement the plan\.\Z")
_CLOSED: dict[str, Verb] = {"completed": "done", "cancelled": "dropped"}
_DONE_ONCE = frozenset(
    f"{thing}.created" for thing in ("issue", "pr", "release", "gist", "repo", "document", "payment_link")
) | {"pr.merged"}


class NeedsWholeLogError(Exception):
    """The end of a log was read, and what it holds cannot be archived without the rest."""


def build_sessions(
    agent: str, steps: Iterable[Step | SessionInfo], config: Config, builder: "SessionBuilder | None" = None
) -> list[Session] | None:
    """Make a session of the steps before each `SessionInfo`. Return None if one lacks what its log should give.

    A `builder` that has taken the log's earlier steps carries on with these.
    """
    sessions, builder = [], builder or SessionBuilder(config)
    for step in _pair_results(steps, builder.open_calls):
        if not isinstance(step, SessionInfo):
            builder.add(step)
            continue
        session = builder.finish(agent, step)
        if step.expects and not any(step.expects == "entries" or isinstance(e.content, str) for e in session.entries):
            return None
        if step.id:
            sessions.append(session)
    return sessions


def _pair_results(steps: Iterable[Step | SessionInfo], calls: dict[str, ToolCall]) -> Steps:
    """Replace each `ToolResult` by the steps that it stands for. `calls` holds those that may await theirs."""
    for step in steps:
        if isinstance(step, ToolCall):
            calls[step.id] = step
        elif isinstance(step, ToolOutput):
            calls.pop(step.id, None)
        if isinstance(step, ToolResult) and (call := calls.pop(step.id, None)):
            if step.is_error:
                yield Failure(step.id, step.time, step.output)
            yield ToolOutput(step.id, step.time, Call(call.tool, call.arguments, step.output, step.is_error), call.role)
        else:
            yield step


class SessionBuilder:
    def __init__(self, config: Config) -> None:
        self.open_calls: dict[str, ToolCall] = {}
        self.configure(config)
        self._start_session()

    def _start_session(self) -> None:
        self.open_calls.clear()  # in place, since `_pair_results` holds it
        self.actions: list[ActionRecord] = []
        self.pr_titles: dict[str, str] = {}
        self.last_request = ""
        self._entries: list[Entry] = []
        self._last_typed_key = ""
        self._is_scripted = False
        self._size = self._compactions = 0
        self._keys: set[str] = set()
        self._command_positions: dict[str, int] = {}
        self._files_since_message: set[tuple[str, str]] = set()
        self._edits_since_command: set[str] = set()
        self._unfinished_calls: dict[str, str] = {}
        """The id of each command's latest call, by the command's key, since some clients give its output another."""
        self._todos: dict[str, Verb] = {}
        self._last_reply = ""
        self._dropped_keys = b""
        """The keys of the entries that `abridged` left out. One run of bytes is far quicker to store than a set."""
        self._earlier_actions = 0

    def configure(self, config: Config) -> None:
        self._secret_patterns, self._rules = tuple(config.secret_patterns), config.rules

    def add(self, step: Step) -> None:
        match step:
            case ToolOutput():
                self._add_output(step)
            case ToolCall():
                self._add_command(step)
            case Message():
                self._add_message(step)
            case FileUse():
                self._add_file(step)
            case Failure():
                self._add_failure(step)
            case Refusal():
                self._withdraw_command(step.id)
                self._add_event(step, Event("rejected", self._line(step.rejected)))
            case Todos():
                self._add_todos(step)
            case Acceptance():
                self._add_event(step, Event("accepted", self._line(_plan_title(step.plan))))
            case Interruption():
                self._add_event(step, Event("interrupted", BY_AN_ERROR if step.is_error else BY_THE_PERSON), "person")
            case Subagent():
                self._add_subagent(step)
            case ToolResult() if self._dropped_keys:  # Its call may be among what `abridged` left out.
                raise NeedsWholeLogError

    def finish(self, agent: str, info: SessionInfo) -> Session:
        """Return the session of the steps so far. Any later steps begin another."""
        session = Session(
            agent=info.agent or agent,
            id=self._line(info.id) if info.redacts_id else info.id,
            entries=self._entries,
            actions=self.actions[self._earlier_actions :],
            cwd=self._line(info.cwd, 1000),
            branch=self._line(info.branch),
            title=self._line(info.title, 120),
            scripted=info.scripted or self._is_scripted,
            is_fragment=info.is_fragment,
            forked_from=self._line(info.forked_from),
            is_mid_turn=info.is_mid_turn,
            pr_titles=self.pr_titles,
            last_request=self.last_request,
            compactions=self._compactions,
            earlier=self.actions[: self._earlier_actions] if self._dropped_keys else None,
        )
        self._start_session()
        return session

    def abridged(self) -> "SessionBuilder":
        """Return a copy that would carry on as this one, but holds only the last two requests and what followed.

        It must be given `configure` again, since a pattern may spell out the very secret that it hides.
        """
        short = copy(self)
        del short._secret_patterns, short._rules
        requests = (at for at in range(len(self._entries) - 1, 0, -1) if _is_request(self._entries[at]))
        if not (start := next(islice(requests, 1, None), 0)) and not self._dropped_keys:
            return short
        short._entries = self._entries[start:]
        short.open_calls = {key: call for key, call in self.open_calls.items() if call.time >= short._entries[0].time}
        short._keys = {entry.key for entry in short._entries}
        short._dropped_keys += "".join([f"{entry.key} " for entry in self._entries[:start]]).encode()
        short._command_positions = {call: at - start for call, at in self._command_positions.items() if at >= start}
        made = [each for each in self.actions if each.action.action.endswith(".created")]
        commits = [each for each in made if each.action.action == "commit.created"]
        short.actions = [each for each in made if each.action.action != "commit.created" or each is commits[-1]]
        short._earlier_actions = len(short.actions)
        return short

    def redacted(self, text: str) -> str:
        return _redacted(text, self._secret_patterns)

    def _line(self, text: str, size: int = _LINE_SIZE) -> str:
        """Redact the text and only then shorten it, since cutting first could leave half a secret."""
        redacted = _redacted_again if len(text) <= size else _redacted
        return shorten(redacted(text, self._secret_patterns), size) if text else ""

    def _add_message(self, message: Message) -> None:
        self._is_scripted |= message.is_scripted and not self._entries
        text = clean(without_recalled(message.text))
        if not (keyed_by := clean(without_recalled(message.keyed_by)) if message.keyed_by else text):
            return
        self._require_room(text)  # before the work of redacting it
        key = make_key((message.is_queued and self._last_typed_key) or message.id, keyed_by)
        content = redact(text, self._secret_patterns)
        plan = _PLAN_AS_PROMPT.match(content) if message.role == "person" else None
        entry = Entry(key, message.role, message.time, content or None, PLAN if plan else self._line(message.label, 80))
        entry = entry if keyed_by == text else entry._replace(former=keyed_by)
        if self._append(entry, is_relayed=message.is_relayed) and content:
            self._files_since_message.clear()
            if message.role == "person" and (text.count(" ") > 2 or not self.last_request):  # "yes" asks for nothing
                self.last_request = content
            elif message.role == "assistant":
                self._last_reply = content
            if plan:
                title = _plan_title(content[plan.end() :] or self._last_reply)
                self._add_event(message._replace(id=key), Event("accepted", self._line(title)), "person")

    def _add_event(self, step: Step, event: Event, role: Role = "assistant") -> None:
        """Add one of the events that format 1 lacks."""
        if event.subject and self._entries:
            key = make_key(step.id, event.verb, event.subject)
            self._append(Entry(key, role, step.time, event, is_addition=True))

    def _add_todos(self, todos: Todos) -> None:
        """Add only what changed, since clients send the whole list each time."""
        before, self._todos = self._todos, {}
        for text, status in todos.items:
            if self._todos.get(text) != "to do":
                self._todos[text] = _CLOSED.get(status, "to do")
        changes = {text: verb for text, verb in self._todos.items() if before.get(text) != verb}
        changes |= {text: "dropped" for text, verb in before.items() if verb == "to do" and text not in self._todos}
        for text, verb in changes.items():
            self._add_event(todos, Event(verb, self._line(text)))

    def _add_command(self, call: ToolCall) -> None:
        if call.role not in ("person", "assistant") or not (line := self._line(command := _command_of(call))):
            return
        is_left = any(map(call.arguments.get, ("run_in_background", "is_background", "background")))
        if self._append(Entry(make_key(call.id), call.role, call.time, Event("ran", line, IN_BACKGROUND * is_left))):
            self._command_positions[call.id] = len(self._entries) - 1
            self._unfinished_calls[make_key(command)] = call.id
            self._edits_since_command.clear()

    def _add_output(self, output: ToolOutput) -> None:
        call = output.call
        actions = recognise(call, self._rules)
        if call.tool != "Bash" or not isinstance(command := call.arguments.get("command"), str):
            command = ""
        self.pr_titles |= {number: self._line(title) for number, title in listed_titles(call).items()}
        call_id = self._unfinished_calls.pop(make_key(command), None) if command else None
        if call_id and not call.is_error and hides_a_failure(command, call.output):
            self._add_failure(Failure(call_id, output.time, call.output), is_addition=True)
        if not any(each.action == "commit.created" for each in actions):
            self._add_actions(output, quiet_commits(command, call), is_addition=True)
        self._add_actions(output, actions)

    def _add_failure(self, failure: Failure, *, is_addition: bool = False) -> None:
        if (entry := self._withdraw_command(failure.id)) and isinstance(entry.content, Event):
            command = entry.content.subject
            event = Event("failed", command, "" if asks_jadis(command) else error_lines(self.redacted(failure.output)))
            self._append(Entry(make_key(failure.id, "failed"), entry.role, failure.time, event, "", is_addition))

    def _withdraw_command(self, call_id: str) -> Entry | None:
        """Take back a command's `ran` line, and return it."""
        if (at := self._command_positions.pop(call_id, None)) is None:
            if self._was_dropped(make_key(call_id)):  # It ran in the background, many requests ago.
                raise NeedsWholeLogError
            return None
        entry = self._entries[at]
        self._entries[at] = entry._replace(content=None, former=entry.content)
        return entry

    def _add_file(self, use: FileUse) -> None:
        """Add a file's line once between two messages, and again if it is edited after a command or an action."""
        is_repeat = (use.verb, use.path) in self._files_since_message
        if is_repeat and (use.verb == "read" or use.path in self._edits_since_command):
            return
        if line := self._line(use.path, 500):
            self._files_since_message.add((use.verb, use.path))
            if use.verb == "changed":
                self._edits_since_command.add(use.path)
            self._append(Entry(make_key(use.id, use.path), use.role, use.time, Event(use.verb, line), "", is_repeat))

    def _add_subagent(self, subagent: Subagent) -> None:
        """Add its answer and then its work. The work waits in memory, so only outputs that hold an action are kept."""
        last_reply, work = "", list[Step]()
        for step in _pair_results(subagent.steps, {}):
            if isinstance(step, Message) and step.role == "assistant":
                last_reply = step.text
            elif (isinstance(step, FileUse) and step.verb == "changed") or (
                isinstance(step, ToolOutput) and recognise(step.call, self._rules)
            ):
                work.append(step._replace(role="subagent"))
        answer = subagent.answer or last_reply
        self._add_message(Message(subagent.id, subagent.time, "subagent", answer, label=subagent.task))
        for step in work:
            self.add(step)

    def _add_actions(self, output: ToolOutput, actions: Iterable[Action], *, is_addition: bool = False) -> None:
        call_id, time, call, role = output
        for found in actions:
            placed = with_server(found, call)
            repo, title = (self._line(field) if field else None for field in (placed.repo, placed.title))
            action = completed(Action(placed.action, self._line(placed.pointer, 1000), repo, title), call, self.actions)
            # An address names one thing for ever. A deploy's, or a bare number, may come again.
            is_unique = "/" in found.pointer and action.action in _DONE_ONCE
            # The key uses the pointer as it was found, so that a new redaction pattern changes no key.
            key = make_key(action.action, found.pointer, "" if is_unique else call_id)
            title = action.title or title_for(action, self.actions, self.last_request, self.pr_titles)
            self.actions.append(ActionRecord(key, time, action._replace(title=title)))
            if role:
                self._append(
                    Entry(make_key(call_id, key), role, time, Event("action", describe(action)), "", is_addition)
                )
                self._edits_since_command.clear()

    def _append(self, entry: Entry, *, is_relayed: bool = False) -> bool:
        if is_new := entry.key not in self._keys and not self._was_dropped(entry.key):
            text = " ".join(entry.content) if isinstance(entry.content, Event) else entry.content or ""
            self._size += _ENTRY_SIZE + self._require_room(text)
            self._keys.add(entry.key)
            self._compactions += entry.role == "summary"
            self._entries.append(entry)
            if entry.role == "person" and not is_relayed and not entry.is_addition:
                self._last_typed_key = entry.key
        return is_new

    def _was_dropped(self, key: str) -> bool:
        return bool(self._dropped_keys) and key.encode() in self._dropped_keys

    def _require_room(self, text: str) -> int:
        """Return the text's size, or raise if it would not fit. This bounds the memory that one log can take."""
        size = len(text) if text.isascii() else len(text.encode(errors="replace"))
        if self._size + size > LONGEST_CONVERSATION:
            raise JadisError(
                f"its conversation is over {LONGEST_CONVERSATION / 1e6:g} MB, too much for one note. "
                "Go on in a new session: what was archived stays"
            )
        return size


def _is_request(entry: Entry) -> bool:
    """Return whether the entry is a message of the person's, which always opens a turn."""
    return entry.role == "person" and isinstance(entry.content, str)


def _redacted(text: str, patterns: tuple[re.Pattern[str], ...]) -> str:
    return redact(clean(text), patterns)


_redacted_again = lru_cache(maxsize=1024)(_redacted)  # the same paths and short commands come again and again


def _command_of(call: ToolCall) -> str:
    """Return the command line that a call stands for, or nothing if the note does not show such calls."""
    if call.tool.startswith("mcp__jadis__"):
        texts = (value for value in call.arguments.values() if isinstance(value, str))
        return " ".join(["jadis", call.tool.removeprefix("mcp__jadis__"), *texts])
    return command if call.tool == "Bash" and isinstance(command := call.arguments.get("command"), str) else ""


def _plan_title(plan: str) -> str:
    """Return a plan's first line, without the marks of a heading."""
    return re.sub(r"^#+ *(?:Plan: )?", "", plan.lstrip().partition("\n")[0])
