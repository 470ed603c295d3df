"""Invented Qwen Code logs."""

from pathlib import Path
from typing import Any, Self

from support.helpers import ClaudeLog


def shell_report(command: str, output: str, code: int = 0) -> str:
    ending = f"Error: (none)\nExit Code: {code}\nSignal: (none)\nProcess Group PGID: (none)"
    return f"Command: {command}\nDirectory: (root)\nOutput: {output or '(empty)'}\n{ending}"


class QwenLog(ClaudeLog):
    """Its records have Claude Code's envelope around other messages."""

    def __init__(self, home: Path, session_id: str = "9e-1", **fields: Any) -> None:
        super().__init__(home, session_id, **fields)
        self.path = home / ".qwen/projects/-home-ana-code-orchard/chats" / f"{session_id}.jsonl"

    def user(self, text: str, shown: str = "", **fields: Any) -> Self:
        parts = [
            {"text": text},
            {"text": "<qwen:user-prompt-submit-context>\nInjected\n</qwen:user-prompt-submit-context>"},
        ]
        return self.record(
            {"type": "user", "message": {"parts": parts}, "systemPayload": {"displayText": shown}, **fields}
        )

    def assistant(self, text: str) -> Self:
        return self.record(
            {"type": "assistant", "message": {"parts": [{"text": "Hm", "thought": True}, {"text": text}]}}
        )

    def system(self, subtype: str, **payload: Any) -> Self:
        return self.record({"type": "system", "subtype": subtype, "systemPayload": payload})

    def tool(self, name: str, arguments: Any, output: str = "", is_error: bool = False, shown: Any = None) -> Self:
        self.call = f"call_{self.session_id}-{len(self.records)}"
        call = {"id": self.call, "name": name, "args": arguments}
        self.record({"type": "assistant", "message": {"parts": [{"functionCall": call}]}})
        response = {"id": self.call, "name": name, "response": {"error" if is_error else "output": output}}
        message = {"parts": [{"functionResponse": response}]}
        return self.record({"type": "tool_result", "message": message, "toolCallResult": {"resultDisplay": shown}})

    def shell(self, command: str, output: str = "", code: int = 0, after: str = "") -> Self:
        self.result = shell_report(command, output, code)
        return self.tool("run_shell_command", {"command": command}, self.result + after, bool(code))
