"""Codex: what its hooks receive, the settings that install them, and how it resumes a session."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jadis.clients.base import HookEvent, Installable, Moment, Resumable, Setting, WithHooks, hook_settings
from jadis.clients.codex import logs
from jadis.clients.records import table_at, text_at, text_of
from jadis.config import Config
from jadis.journal.actions import Call
from jadis.system.files import read_text
from jadis.system.places import Places

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "request",
    "PostToolUse": "tool",
    "Stop": "pause",
    "PreCompact": "pause",
    "SessionEnd": "pause",
}
_STARTS: dict[str, Moment] = {"compact": "compacted", "resume": "resumed", "fork": "resumed"}
# Codex starts a server with a bare environment, in which jadis might open another memory than its hooks do,
# or remember something from a session that is kept out.
_SERVER_VARIABLES = ["CODEX_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "JADIS_OFF"]


class Codex(WithHooks, Installable, Resumable):
    name = logs.AGENT
    title = "Codex"

    logs_in = staticmethod(logs.find)
    log_header = staticmethod(logs.log_header)
    is_copy_of = staticmethod(logs.is_copy_of)
    oldest_first = staticmethod(logs.oldest_first)

    def folder(self, places: Places) -> Path:
        return places.folder("CODEX_HOME", ".codex")

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.codex import outputs

        name, log = text_at(payload, "hook_event_name"), text_at(payload, "transcript_path")
        if not (moment := _MOMENTS.get(name)):
            return None
        header = logs.header(log) if moment != "pause" and os.path.isfile(log) else None
        call_id, tool = text_at(payload, "tool_use_id"), text_at(payload, "tool_name")
        # An older log gives no id to a command run from a script. Recorded now, its action would count twice.
        is_nameless = tool == "Bash" and call_id.startswith("exec-") and header and not header.is_paginated
        response = payload.get("tool_response")
        output = outputs.of_server(response) if isinstance(response, dict) else outputs.Output(text_of(response))
        # No exit code is given, so only what a command prints can show its success. The log tells the rest later.
        call = Call(tool, table_at(payload, "tool_input"), output.text, output.failed or tool == "Bash")
        moment = _STARTS.get(text_at(payload, "source"), moment) if moment == "start" else moment
        return HookEvent.from_payload(payload, moment)._replace(
            scripted=bool(header and (header.scripted or header.is_subagent)),
            call=call if moment == "tool" and not is_nameless else None,
            failure=output.text if tool == "Bash" else "",
        )

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        found = self.logs_in(self.folder(config.places))
        is_live = any(session_id in Path(log.path).name and "archived_sessions" not in log.path for log in found)
        return ["codex", "resume", session_id] if is_live and session_id[0].isalnum() else None

    def start_command(self, prompt: str) -> list[str]:
        return ["codex", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        """Return the hooks and the server. Any change to a hook here revokes every user's approval of it."""
        from jadis.system.shells import portable_line

        hook = {"type": "command", "command": portable_line([*command, "hook", logs.AGENT]), "timeout": 10}
        found = hook_settings(self.folder(places) / "hooks.json", _MOMENTS, "Bash|mcp__.*", hook)
        found[-1].value["hooks"][0]["timeout"] = 3  # Codex allows no more for `SessionEnd`
        server = {
            "command": command[0],
            "args": [*command[1:], "mcp"],
            "env_vars": _SERVER_VARIABLES,
            "default_tools_approval_mode": "approve",  # or `codex exec` refuses `remember`
        }
        return [*found, Setting(self.folder(places) / "config.toml", ("mcp_servers", "jadis"), server, "MCP server")]

    def has_plugin(self, places: Places) -> bool:
        import tomllib

        with suppress(OSError, ValueError):
            plugins = table_at(tomllib.loads(read_text(self.folder(places) / "config.toml")), "plugins")
            return any(name.startswith("jadis@") and table_at(plugins, name).get("enabled", True) for name in plugins)
        return False

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def skill_prefix(self, places: Places) -> str:
        return "$"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "skills" / name]

    def obstacles(self, places: Places) -> list[str]:
        from jadis.clients.codex.approval import obstacles

        return obstacles(self.folder(places))


agent = Codex()
