"""Separate what was typed or answered from what opencode wraps around it."""

import re
from contextlib import suppress
from pathlib import Path

from jadis.errors import JadisError
from jadis.sessions.recalled import without_recalled
from jadis.system.files import read_text

_QUOTED = re.compile(r'"((?:\\"|[^"])*+)"')
_SKILL = re.compile(r"\nBase directory for this skill: (.+)\nRelative paths in this skill .*")
_LOST_ATTACHMENT = re.compile(r"(?:\A|\n\n)\[Attachment unavailable after migration: .*\]")
_DEFAULT_TITLE = re.compile(r"(?:New|Child) session - \d{4}-")
_REPORT = re.compile(r'<(task|subagent) (?:id|sessionID)="(\w+)" state="(\w+)"(?: description="(.*)")?>\n')
_REMARKS = re.compile(r"\A\(no output\)|</?shell_metadata>|\nExited with code \d+\s*\Z")
_RESULT = re.compile(r"<task_result>(.*)</task_result>", re.S)


def is_from_run(prompt: str) -> bool:
    """Return whether `opencode run` sent the prompt. It puts an argument that has a space in double quotes."""
    return " " in prompt and bool(_QUOTED.fullmatch(prompt))


def unquoted(prompt: str) -> str:
    return prompt[1:-1].replace('\\"', '"') if is_from_run(prompt) else prompt


def before_upgrade(prompt: str) -> str:
    return _LOST_ATTACHMENT.sub("", prompt)


def typed(prompt: str) -> str:
    """Return a prompt as it was typed. Version 1 stores a skill's body, with the words typed inside it or after it."""
    if skill := _SKILL.search(prompt):
        name = re.split(r"[/\\]", skill[1])[-1]
        return f"/{name} {prompt[skill.end() :].strip() or _arguments(prompt, Path(skill[1], 'SKILL.md'))}"
    return unquoted(prompt)


def _arguments(body: str, skill: Path) -> str:
    """Return the words that took the place of `$ARGUMENTS`, if the skill is still there to say where that is."""
    with suppress(OSError, ValueError, JadisError):
        if line := re.search(r"(?m)^(.+?)\$ARGUMENTS(.*?)\r?$", read_text(skill)):
            found = re.search(f"(?m)^{re.escape(line[1])}(.*){re.escape(line[2])}\r?$", body)
            return found[1] if found else ""
    return ""


def output(stored: str) -> str:
    """Return what a call printed, without opencode's remarks, or the reminder that the plug-in may have added."""
    return _REMARKS.sub("", without_recalled(stored)).strip()


def title(stored: str) -> str:
    return "" if _DEFAULT_TITLE.match(stored) else stored


def report(text: str) -> tuple[str, str, str, str] | None:
    """Return the session, the state, the task and the answer in a subagent's report, if the text is one."""
    if not (found := _REPORT.match(text)):
        return None
    body = text[found.end() :].rpartition(f"</{found[1]}>")[0]
    return found[2], found[3], found[4] or "", result[1] if (result := _RESULT.search(body)) else body
