"""Read a conversation from the editor's database: one row for itself, and one for each message, or bubble."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path

from jadis.clients import editors
from jadis.clients.base import LogHeader, file_log
from jadis.clients.cursor.listing import AGENT, TABLE, blob_at
from jadis.clients.cursor.tools import Outcome, Tools, arguments_of
from jadis.clients.database import Database, opened
from jadis.clients.records import (
    Record,
    list_at,
    parse_json,
    parse_milliseconds,
    parse_record,
    parse_time,
    table_at,
    text_at,
    text_of,
)
from jadis.sessions.steps import Message, SessionInfo, Step, Steps, Subagent

_PERSON, _ASSISTANT = 1, 2
_UNFINISHED = ("generating", "aborted")
_USED = "type text rawText createdAt timestamp timingInfo toolFormerData workspaceUris isSimulatedMsg isThought".split()


def read(file: Path, session_id: str) -> Steps:
    with opened(file, [TABLE]) as database:
        chat = _Chat(database, session_id)
        if not session_id or chat.is_subagent:  # The first is listed for an unreadable database, and raises above.
            return
        bubbles = list(chat.bubbles())
        has_content = chat.is_damaged or chat.has_messages
        cwd = _folder(file, session_id, chat.record, bubbles) if bubbles else ""
        timed = list(_timed(bubbles, _started(file, chat.record)))
        is_mid_turn = bool(timed) and chat.record.get("status") in _UNFINISHED and editors.may_go_on(timed[-1][0])
        yield from chat.steps(_settled(timed) if is_mid_turn else timed, cwd)
    info = SessionInfo(session_id, cwd, title=text_at(chat.record, "name"), is_mid_turn=is_mid_turn)
    yield info._replace(branch=text_at(chat.record, "createdOnBranch"), expects="messages" if has_content else None)


def log_header(file: Path, session_id: str) -> LogHeader | None:
    with opened(file, [TABLE]) as database:
        chat = _Chat(database, session_id)
        first = [] if chat.is_subagent else list(islice(chat.bubbles(), 1))
    return LogHeader(_folder(file, session_id, chat.record, first), _started(file, chat.record)) if first else None


def _started(file: Path, record: Record) -> datetime:
    return parse_milliseconds(record.get("createdAt")) or datetime.fromtimestamp(file.stat().st_mtime, UTC)


class _Chat:
    def __init__(self, database: Database, session_id: str, parents: tuple[str, ...] = ()) -> None:
        self.database, self.id, self.parents = database, session_id, parents
        value = self._value(f"composerData:{session_id}")
        self.record = parse_record(value) or {}
        self.is_damaged = bool(value) and not self.record
        is_child = self.record.get("subagentInfo") or session_id.startswith("task-")
        self.is_subagent = is_child and not self.record.get("isBestOfNSubcomposer")
        self.has_messages = False

    def _value(self, key: str) -> bytes:
        return blob_at(self.database, f"SELECT CAST(value AS BLOB) FROM {TABLE} WHERE key = ?", key)

    def _keys(self, kind: str) -> list[str]:
        query = f"SELECT key FROM {TABLE} WHERE key > ? AND key < ? ORDER BY key"
        start = f"{kind}:{self.id}".encode(errors="replace").decode()
        return [key for (key,) in self.database.execute(query, [f"{start}:", f"{start};"])]

    def bubbles(self) -> Iterator[Record]:
        """Yield the bubbles in order. Their list was first in the conversation's row, and now has rows of its own."""
        pages = (parse_json(self._value(key).decode(errors="replace")) for key in self._keys("composerConvHeaders"))
        headers = [header for page in pages if isinstance(page, list) for header in page]
        headers = headers or list_at(self.record, "fullConversationHeadersOnly") or list_at(self.record, "conversation")
        self.has_messages = bool(headers or self._keys("bubbleId"))
        for header in (header for header in headers if isinstance(header, dict)):
            bubble = header | (parse_record(self._value(f"bubbleId:{self.id}:{text_at(header, 'bubbleId')}")) or {})
            yield {key: bubble[key] for key in _USED if key in bubble}  # The rest may hold whole files.

    def steps(self, bubbles: list[tuple[datetime, Record]], cwd: str) -> Iterator[Step]:
        tools = Tools(cwd)
        for time, bubble in bubbles:
            text, call = text_at(bubble, "text") or text_at(bubble, "rawText"), table_at(bubble, "toolFormerData")
            if bubble.get("type") == _PERSON and not bubble.get("isSimulatedMsg"):
                yield Message("", time, "person", text)
            elif bubble.get("type") == _ASSISTANT and not bubble.get("isThought"):
                yield Message("", time, "assistant", text)
            arguments = arguments_of(call.get("rawArgs")) | arguments_of(call.get("params"))
            result = parse_json(call.get("result"))
            if (name := text_at(call, "name")) == "task_v2":
                child = text_at(call, "additionalData", "subagentComposerId") or text_at(result, "agentId")
                work = self._work_of(child or f"task-{text_at(call, 'toolCallId')}", time, cwd)
                yield Subagent("", time, text_at(arguments, "description"), "", work)
            elif name:
                todos = {"todos": final, "merge": False} if (final := list_at(result, "finalTodos")) else {}
                yield from tools.steps(time, name, arguments | todos, _outcome(call, result))

    def _work_of(self, child_id: str, time: datetime, cwd: str) -> list[Step]:
        if child_id in (parents := (*self.parents, self.id)):
            return []
        child = _Chat(self.database, child_id, parents)
        return list(child.steps(list(_timed(list(child.bubbles()), time)), cwd))


def _timed(bubbles: list[Record], time: datetime) -> Iterator[tuple[datetime, Record]]:
    """Yield each bubble with its time, or else with that of the one before."""
    for bubble in bubbles:
        numbers = (
            bubble.get("createdAt"),
            bubble.get("timestamp"),
            table_at(bubble, "timingInfo").get("clientRpcSendTime"),
        )
        time = parse_time(bubble.get("createdAt")) or next(filter(None, map(parse_milliseconds, numbers)), time)
        yield time, bubble


def _settled(bubbles: list[tuple[datetime, Record]]) -> list[tuple[datetime, Record]]:
    """Leave out what may still change in a reply: its last bubble, and all from a call that is running."""
    start = max((at for at, (_, each) in enumerate(bubbles, 1) if each.get("type") == _PERSON), default=0)
    states = [text_at(each, "toolFormerData", "status") for _, each in bubbles[start:-1]]
    return bubbles[: start + [*states, "loading"].index("loading")]


def _outcome(call: Record, result: object) -> Outcome | None:
    status, details = call.get("status"), result if isinstance(result, dict) else {}
    # An MCP server's answer is JSON, in a string, in more JSON.
    answer = text_of(list_at(parse_json(details.get("result")), "content")) or text_at(details, "result")
    bare = "" if isinstance(result, dict) or call.get("result") == "null" else text_of(result or call.get("result"))
    printed = text_at(details, "output") or text_at(details, "stdout") or bare
    output = printed or answer or text_at(parse_json(call.get("error")), "modelVisibleErrorMessage")
    is_rejected = bool(details.get("rejected")) or call.get("userDecision") == "rejected"
    if status == "loading" or (status == "cancelled" and "command" in str(call.get("params")) and not is_rejected):
        return None
    has_failed = status in ("error", "cancelled") or details.get("exitCodeV2") or details.get("exitCode")
    return Outcome(output, bool(has_failed), is_rejected)


def _folder(file: Path, session_id: str, record: Record, bubbles: list[Record]) -> str:
    """Return the folder that a conversation was held in, which each release has noted in another place."""
    user_folder = file.parents[1]
    named = (editors.path_of(uri) for bubble in bubbles for uri in list_at(bubble, "workspaceUris"))
    return (
        _workspace_of(record, user_folder)
        or next(named, "")
        or _listed_folders(user_folder, file_log(AGENT, file, f"{file}-wal").stamp).get(session_id, "")
    )


def _workspace_of(record: object, user_folder: Path) -> str:
    workspace = table_at(record, "workspaceIdentifier")
    storage = user_folder / "workspaceStorage" / text_at(workspace, "id")
    return editors.path_of(workspace.get("uri")) or editors.workspace_folder(storage)


@lru_cache(maxsize=1)
def _listed_folders(user_folder: Path, _stamp: int) -> dict[str, str]:
    """Return each conversation's folder, from the lists that the editor and its workspaces keep for the sidebar."""
    # This table also holds the user's access tokens, so only these two keys are ever asked for.
    keys = "composer.composerData", "composer.composerHeaders"
    folders = {}
    for file in [*user_folder.glob("workspaceStorage/*/state.vscdb"), user_folder / "globalStorage" / "state.vscdb"]:
        with suppress(sqlite3.Error), opened(file, ["ItemTable"]) as database:
            own = editors.workspace_folder(file.parent)
            rows = database.execute("SELECT CAST(value AS TEXT) FROM ItemTable WHERE key IN (?, ?)", keys)
            for each in (each for (text,) in rows for each in list_at(parse_json(text), "allComposers")):
                if folder := own or _workspace_of(each, user_folder):
                    folders[text_at(each, "composerId")] = folder
    return folders
