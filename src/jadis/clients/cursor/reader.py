"""Read a Cursor conversation from any of its three stores, and give its steps ids that all three agree on.

The stores share no message ids, and transcripts have none. A conversation moves from one to another, as when the
editor's database is cleared and the transcripts stay. So ids are made from what was said, and its note goes on.
"""

from collections import Counter
from pathlib import Path

from jadis.clients.base import Log
from jadis.clients.cursor import editor, store, transcript
from jadis.sessions.model import make_key
from jadis.sessions.steps import FileUse, Message, Refusal, SessionInfo, Step, Steps, Subagent, ToolCall, ToolResult


def read_log(log: Log) -> Steps:
    file = Path(log.path)
    if log.session is not None:
        session_id, steps = log.session, editor.read(file, log.session)
    elif file.suffix == ".db":
        session_id, steps = file.parent.name, store.read(file)
    else:
        session_id, steps = file.stem, transcript.read(file)
    ids = _Ids(session_id)
    return (step if isinstance(step, SessionInfo) else ids.given(step) for step in steps)


class _Ids:
    def __init__(self, scope: str) -> None:
        self._scope = self._turn = scope
        self._prompt = self._call = ""
        self._seen: Counter[tuple[str, ...]] = Counter()

    def given(self, step: Step) -> Step:
        match step:
            case Message(role="person", label="") if step.text.strip():
                # With the prompt before it, a "yes" after a rewind is not taken for the "yes" that was undone.
                self._turn = self._next(self._scope, self._prompt, step.text.strip())
                self._prompt = step.text.strip()
                return step._replace(id=self._turn)
            case Message():
                return step._replace(id=self._next(self._turn, step.text.strip()))
            case ToolCall():
                self._call = self._next(self._turn, step.tool, str(step.arguments.get("command")))
                return step._replace(id=self._call)
            case ToolResult() | Refusal():  # Each store yields these right after their call.
                return step._replace(id=self._call)
            case FileUse():
                return step._replace(id=self._next(self._turn, step.verb, step.path))
            case Subagent():
                own = _Ids(self._next(self._turn, step.task))
                return step._replace(id=own._scope, steps=list(map(own.given, step.steps)))
        return step._replace(id=self._next(self._turn, type(step).__name__))

    def _next(self, *words: str) -> str:
        self._seen[words] += 1
        return make_key(*words, str(self._seen[words]))
