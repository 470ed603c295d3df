"""Find a tool's output, wherever Claude Code put it."""

import re
from collections.abc import Iterable
from pathlib import Path

from jadis.clients import records
from jadis.clients.records import Record, text_at

PLUGIN_SERVER = "mcp__plugin_jadis_jadis"
_MOST_OUTPUT = 200_000


def name_of(tool: str) -> str:
    """Name a tool as the journal's rules do, to which every shell is "Bash". PowerShell is the default on Windows."""
    return "Bash" if tool == "PowerShell" else tool.replace(PLUGIN_SERVER, "mcp__jadis")


def described(tool: str, arguments: Record) -> str:
    """Say in a line what a call would have done."""
    return "the plan" if tool == "ExitPlanMode" else records.described(tool, arguments)


def full_output(shown: str, details: object) -> str:
    """Return a call's whole output. Of a large one, the model is shown only a preview."""
    if not shown.startswith("<persisted-output>"):
        return shown
    return streams(details) or shown


def streams(details: object) -> str:
    return "\n".join(filter(None, (text_at(details, "stdout"), text_at(details, "stderr"))))


def background_task(output: str, details: object) -> str:
    """Return the id of the command's task, if it went on in the background."""
    if task := text_at(details, "backgroundTaskId"):
        return task
    match = re.match(r"Command (?:running in|was moved to the) background (?:with |\()ID: ([\w-]+)", output)
    return match[1] if match else ""


def task_looked_at(arguments: Record, tasks: Iterable[str]) -> str:
    """Return the background task whose output this call asks for, by its id or by its file."""
    asked = text_at(arguments, "task_id") or text_at(arguments, "bash_id") or text_at(arguments, "shell_id")
    place = text_at(arguments, "file_path") or text_at(arguments, "command")
    return next((task for task in tasks if task == asked or f"{task}.output" in place), "")


def task_output(shown: str) -> str:
    """Return a task's output without the tags that `TaskOutput` adds, or the line numbers that `Read` adds."""
    streams = re.findall(r"(?s)<(output|stdout|stderr)>\n?((?:(?!<\1>).)*?)</\1>", shown[:_MOST_OUTPUT])
    if streams or shown.startswith("<"):
        return "\n".join(text for _, text in streams)
    return re.sub(r"(?m)^ *\d+[→\t]", "", shown)


def saved_output(path: str, task: str) -> str:
    try:
        if (file := Path(path)).name != f"{task}.output" or not file.is_file():
            return ""
        with file.open(errors="replace") as output:
            return output.read(_MOST_OUTPUT)
    except (OSError, ValueError):
        return ""
