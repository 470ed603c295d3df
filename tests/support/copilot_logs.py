"""Invented Copilot CLI logs."""

import json
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self

FOLDER = "/home/ana/code/orchard"


class CopilotLog:
    """Builds a log, a second to an event: `CopilotLog(home).user("Hi").assistant("Hello").save()`."""

    def __init__(self, home: Path, session_id: str = "c0-1", start: str = "2026-10-28T09:00:00Z") -> None:
        self.session_id, self.agent = session_id, ""
        self.path = home / ".copilot/session-state" / session_id / "events.jsonl"
        self.records: list[dict[str, Any]] = []
        self._time, self._shells = datetime.fromisoformat(start), 0
        self.event("session.start", sessionId=session_id, context={"cwd": FOLDER, "branch": "main"})

    def event(self, kind: str, **data: Any) -> Self:
        """Add an event, which is a subagent's while `agent` is set."""
        self._time += timedelta(seconds=1)
        record = {"type": kind, "data": data, "id": self._new_id(), "timestamp": self._time.isoformat()}
        self.records.append(record | ({"agentId": self.agent} if self.agent else {}))
        return self

    def user(self, text: str, **data: Any) -> Self:
        return self.event("user.message", content=text, transformedContent=f"{text}\n\nInjected", **data)

    def assistant(self, text: str) -> Self:
        return self.event("assistant.message", content=text, reasoningText="Thinking")

    def tool(self, name: str, arguments: Any, output: str = "", verdict: Any = None, **start: Any) -> Self:
        call = self._new_id()
        self.event("tool.execution_start", toolCallId=call, toolName=name, arguments=arguments, **start)
        if verdict:
            self.event("permission.completed", toolCallId=call, result=verdict)
        return self.event("tool.execution_complete", toolCallId=call, success=not verdict, result={"content": output})

    def shell(self, command: str, output: str = "", code: int = 0, after: str = "") -> Self:
        self._shells += 1
        self.result = f"{output}\n<shellId: {self._shells} completed with exit code {code}>"
        return self.tool("bash", {"command": command}, self.result + after)

    def save(self) -> Path:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text("".join(json.dumps(record) + "\n" for record in self.records))
        return self.path

    def _new_id(self) -> str:
        return f"{self.session_id}@{self._time:%X}"
