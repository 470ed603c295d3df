"""Read a chat of VS Code: its requests, each with the parts of its response in the order that they were shown."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from jadis.clients import editors
from jadis.clients.base import Log
from jadis.clients.records import Record, list_at, parse_milliseconds, table_at, text_at
from jadis.clients.vscode import tools
from jadis.clients.vscode.changes import read_chat
from jadis.sessions.model import ANSWER
from jadis.sessions.steps import FileUse, Interruption, Message, SessionInfo, Step, Steps, Subagent

_PENDING, _CANCELLED, _FAILED, _NEEDS_INPUT = 0, 2, 3, 4
_CALL = "toolInvocationSerialized"
_EDITS = ("textEditGroup", "notebookEditGroup", "externalEdit")
_OPEN_BLOCK = re.compile(r"(?m)^`{3,}\w*\s*\Z")
_EMPTY_BLOCK = re.compile(r"(?m)^`{3,}\w*\s+`{3,}\s*\Z")


def read_log(log: Log) -> Steps:
    file = Path(log.path)
    chat, saved = read_chat(file), file.stat()
    session_id, requests = text_at(chat, "sessionId") or file.stem, list_at(chat, "requests")
    changed = datetime.fromtimestamp(saved.st_mtime, UTC)
    time, is_mid_turn = parse_milliseconds(chat.get("creationDate")) or changed, False
    for number, request in enumerate(requests, 1):
        if isinstance(request, dict):
            time = parse_milliseconds(request.get("timestamp")) or time
            is_mid_turn = table_at(request, "modelState").get("value") in (_PENDING, _NEEDS_INPUT)
            is_growing = is_mid_turn and number == len(requests) and editors.may_go_on(changed)
            source = text_at(request, "requestId") or f"{session_id}/{number}"
            yield from _Request(request, source, time).read(is_growing=is_growing)
    info = SessionInfo(session_id, editors.workspace_folder(file.parents[1]), title=text_at(chat, "customTitle"))
    has_content = chat.get("requests") != [] and saved.st_size
    yield info._replace(expects="messages" if has_content else None, is_mid_turn=is_mid_turn)


class _Request:
    def __init__(self, request: Record, source: str, time: datetime) -> None:
        self.request, self.source, self.time = request, source, time
        self.metadata = table_at(table_at(request, "result"), "metadata")
        self.outputs = tools.outputs_in(self.metadata)
        self.parts_by_subagent: dict[str, list[Record]] = {}
        """The parts of the response, under the call of the subagent that they come from. The assistant's have none."""
        subagent, response = "", request.get("response")
        for saved in response if isinstance(response, list) else [response]:
            part = saved if isinstance(saved, dict) else {"value": saved}  # Early releases kept bare text.
            if part.get("kind") not in _EDITS:  # An edit has no mark of its own, and follows a part that has.
                subagent = text_at(part, "subAgentInvocationId")
            owner = "" if subagent == text_at(part, "toolCallId") else subagent
            self.parts_by_subagent.setdefault(owner, []).append(part)

    def read(self, *, is_growing: bool) -> Iterator[Step]:
        request, source, time = self.request, self.source, self.time
        if not (request.get("confirmation") or request.get("isSystemInitiated")):  # a button, or the editor itself
            yield Message(source, time, "person", text_at(request, "message") or text_at(request, "message", "text"))
        parts = self.parts_by_subagent.pop("", [])
        if is_growing:  # What came before its latest call is settled.
            del parts[max((at for at, part in enumerate(parts) if part.get("kind") == _CALL), default=0) :]
        yield from self._response(parts)
        for call in () if is_growing else list(self.parts_by_subagent):  # Their calls are not in the response.
            yield Subagent(call, time, "", "", list(self._response(self.parts_by_subagent.pop(call, []))))
        yield Message(source, time, "summary", text_at(self.metadata, "summary", "text"))
        state = table_at(request, "modelState").get("value")
        if request.get("isCanceled") or state == _CANCELLED:
            yield Interruption(source, time)
        elif state == _FAILED or text_at(request.get("result"), "errorDetails", "message"):
            yield Interruption(source, time, is_error=True)

    def _response(self, parts: list[Record]) -> Iterator[Step]:
        # A call may be saved again as it goes on. It keeps its first place, and its last state.
        latest = {text_at(part, "toolCallId") or at: part for at, part in enumerate(parts)}
        text, is_fenced = "", False
        for number, part in enumerate([*latest.values(), {"kind": "end"}]):
            if (piece := _shown(part)) is not None:
                text += piece
                continue
            # An edit is drawn in a code block, whose fences are in the text. The second may come after the edit.
            text = re.sub(r"\A\s*`{3,}", "", text) if is_fenced else text
            is_edit = part.get("kind") in _EDITS
            is_fenced = is_edit and len(re.findall(r"(?m)^`{3,}", text)) % 2 == 1
            text = (_OPEN_BLOCK if is_fenced else _EMPTY_BLOCK).sub("", text) if is_edit else text
            yield Message(self.source, self.time, "assistant", text)
            text = ""
            # Some models give their calls the same ids in every chat.
            yield from self._event(f"{self.source}/{self.time}/{text_at(part, 'toolCallId') or number}", part)

    def _event(self, source: str, part: Record) -> Iterator[Step]:
        kind, data = part.get("kind"), table_at(part, "toolSpecificData")
        if kind in _EDITS:
            yield FileUse(source, self.time, "changed", editors.path_of(part.get("uri")))
        elif kind == "questionCarousel":
            yield Message(source, self.time, "person", _answers(part), label=ANSWER)
        elif data.get("kind") == "subagent" or "prompt" in data:
            work = list(self._response(self.parts_by_subagent.pop(text_at(part, "toolCallId") or source, [])))
            yield Subagent(source, self.time, text_at(data, "description"), text_at(data, "result"), work)
        elif kind == _CALL:
            yield from tools.steps(source, self.time, part, self.outputs)


def _shown(part: Record) -> str | None:
    """Return what a part adds to the running text, or None if it ends that text."""
    kind = part.get("kind")
    if kind == "inlineReference":
        target = part.get("inlineReference")
        file = PurePosixPath(editors.path_of(table_at(target, "uri") or target)).name
        return f"`{name}`" if (name := text_at(part, "name") or text_at(target, "name") or file) else ""
    if kind in (None, "markdownContent", "markdownVuln", "codeblockUri", "undoStop"):
        return text_at(part, "value") or text_at(part, "content", "value")
    return None


def _answers(part: Record) -> str:
    """Return the person's answers to the assistant's questions, each under its question."""
    pairs = []
    for question in list_at(part, "questions"):
        given = table_at(part, "data").get(text_at(question, "id"))
        choices = [given, text_at(given, "selectedValue"), *list_at(given, "selectedValues")]
        if answer := ", ".join(
            each for each in (*choices, text_at(given, "freeformValue")) if each and isinstance(each, str)
        ):
            asked = text_at(question, "message") or text_at(question, "title")
            pairs.append(f"> {' '.join(asked.split())}\n\n{answer}")
    return "\n\n".join(pairs)
