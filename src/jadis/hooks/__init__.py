"""The command that agents run at each hook. It exits 0 whatever happens, and `status` tells what went wrong.

An ordinary tool call or a short prompt ends in this file, before the config is parsed or anything heavy is imported.
"""

import json
import os
import sys

from jadis.journal.triggers import may_act
from jadis.reminders.gate import may_have_a_subject, may_have_failed


def run_hook(arguments: list[str]) -> int:
    agent, event = "".join(arguments[:1]), "input"
    try:
        payload = _read_payload()
        event = str(payload.get("hook_event_name") or event)
        if payload and not (_is_ordinary_tool_call(payload) or _is_idle_prompt(payload)):
            from jadis.hooks.events import handle

            if reply := handle(agent, payload, is_plugin="--plugin" in arguments):
                os.write(sys.stdout.fileno(), json.dumps(reply).encode() + b"\n")
    except BaseException as error:  # even a Rust panic must not reach the agent
        try:
            from jadis.setup.health import record_run
            from jadis.system.places import Places

            record_run(Places(), agent, event, error)
        except Exception:  # a read-only home leaves nowhere to say so
            return 0
    return 0


def _read_payload() -> dict[str, object]:
    text = "" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read().decode(errors="replace")
    payload = json.loads(text.lstrip("\ufeff")) if text.strip() else {}
    if not isinstance(payload, dict):
        raise ValueError("its input is no JSON object")
    return payload


def _is_ordinary_tool_call(payload: dict[str, object]) -> bool:
    """Return whether the input is a tool call that did not fail, and that no rule could take for an action."""
    tool, arguments = payload.get("tool_name"), payload.get("tool_input")
    if not isinstance(tool, str):
        return False
    if tool.startswith("mcp_") and "__" not in tool:  # not every client doubles the separator
        tool = "mcp__" + tool
    command = arguments.get("command") if isinstance(arguments, dict) and not tool.startswith("mcp") else None
    if isinstance(command, str):
        return not (may_act("Bash", command) or may_have_failed(payload) or _has_own_rules())
    return not (may_act(tool, "") or _has_own_rules())


def _is_idle_prompt(payload: dict[str, object]) -> bool:
    """Return whether the input is a prompt that can get no reminder. Other clients' prompts may be due a brief."""
    return payload.get("hook_event_name") == "UserPromptSubmit" and not may_have_a_subject(str(payload.get("prompt")))


def _has_own_rules() -> bool:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    try:
        with open(os.path.join(folder, "jadis", "config.toml"), "rb") as config:
            lines = config.read().replace(b"\0", b"").lower().splitlines()  # the zeros are UTF-16's
    except OSError:
        return False
    return any(b"rules" in line.partition(b"#")[0].partition(b"=")[0] for line in lines)
