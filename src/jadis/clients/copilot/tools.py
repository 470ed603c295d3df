"""Read the result of Copilot CLI's shell, in the same way for hooks and for logs."""

import re
from typing import NamedTuple

SHELLS = ("bash", "powershell", "local_shell")
_HOOK_CONTEXT = re.compile(r'\n\nTool "[^"\n]*" \w+\. Additional guidance from \w+ hooks:\n')


class ShellResult(NamedTuple):
    output: str
    shell_id: str = ""
    """It counts the session's commands."""
    has_failed: bool = False
    is_finished: bool = True

    def call_id(self, session_id: str) -> str:
        """Return an id for journal keys that a hook and a log agree on, since hooks are not given the call's own."""
        return f"{session_id}/{self.shell_id}"


def without_hook_context(result: str) -> str:
    return _HOOK_CONTEXT.split(result, maxsplit=1)[0]


def shell_result(result: str) -> ShellResult:
    """Split off the last line, such as `<shellId: 3 completed with exit code 1>`. A failure is logged as a success."""
    output, _, last = result.rstrip().rpartition("\n")
    shell, code = re.search(r"shellId: ([\w-]+)", last), re.search(r"exit code (-?\d+)>$", last)
    if not last.startswith("<") or not (shell or code):
        return ShellResult(result)
    return ShellResult(output, shell[1] if shell else "", bool(code and code[1] != "0"), bool(code))
