"""Claude Code: what its hooks receive, the settings that install them, and how it resumes a session."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from jadis.clients import base
from jadis.clients.base import HookEvent, Installable, Resumable, Setting, WithHooks
from jadis.clients.claude_code import logs
from jadis.clients.records import table_at, text_at, text_of
from jadis.config import Config
from jadis.journal.actions import Call
from jadis.system.places import Places


class ClaudeCode(WithHooks, Installable, Resumable):
    name = logs.AGENT
    title = "Claude Code"

    logs_in = staticmethod(logs.find)
    log_header = staticmethod(logs.log_header)
    oldest_first = staticmethod(logs.oldest_first)

    def folder(self, places: Places) -> Path:
        return places.folder("CLAUDE_CONFIG_DIR", ".claude")

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.claude_code import hooks, tools

        if not (moment := hooks.moment_of(payload)) or hooks.is_borrowed(payload):
            return None
        response, error = payload.get("tool_response"), text_at(payload, "error")
        fields = table_at(payload, "tool_response")
        output = error or tools.streams(response) or text_of(response) or text_of(fields.get("content"))
        if not output and isinstance(response, dict) and "stdout" not in response:
            output = json.dumps(response)
        tool = tools.name_of(text_at(payload, "tool_name"))
        call = Call(tool, table_at(payload, "tool_input"), output, bool(error))
        # A command that was moved to the background has not finished, and its silence says nothing.
        is_finished = not tools.background_task(output, response) and not fields.get("interrupted")
        return HookEvent.from_payload(payload, moment)._replace(
            scripted=os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"),
            call=call if moment == "tool" and is_finished else None,
            failure=error if tool == "Bash" and not payload.get("is_interrupt") else "",
        )

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        is_there = any(Path(log.path).stem == session_id for log in self.logs_in(self.folder(config.places)))
        return ["claude", "--resume", session_id] if is_there else None

    def start_command(self, prompt: str) -> list[str]:
        return ["claude", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        from jadis.clients.claude_code import hooks, tools
        from jadis.system.shells import portable_line, typed_line

        file = self.folder(places) / "settings.json"
        hook = {"type": "command", "command": portable_line([*command, "hook", logs.AGENT]), "timeout": 10}
        found = base.hook_settings(file, hooks.MOMENTS, "Bash|PowerShell|mcp__.*", hook)
        shells = ("Bash", "PowerShell") if sys.platform == "win32" else ("Bash",)
        rules, programs = ["mcp__jadis", f"Skill({skill})"], [typed_line(command)]
        if self.has_plugin(places):  # A plugin can grant nothing itself, and its skill knows no path.
            rules, programs = [*rules, tools.PLUGIN_SERVER, "Skill(jadis:recall)"], [*programs, "jadis"]
        rules += (f"{shell}({jadis} {name}:*)" for shell, jadis, name in product(shells, programs, base.SKILL_COMMANDS))
        found += (Setting(file, ("permissions", "allow"), rule, "permissions", in_list=True) for rule in rules)
        # CLAUDE_CONFIG_DIR also moves `.claude.json`, which otherwise lies beside the folder.
        servers = places.folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json"
        server = {"type": "stdio", "command": command[0], "args": [*command[1:], "mcp"], "env": {}}
        return [*found, Setting(servers, ("mcpServers", "jadis"), server, "MCP server")]

    def has_plugin(self, places: Places) -> bool:
        from jadis.clients import switches

        plugins = table_at(switches.read_settings(self.folder(places) / "settings.json"), "enabledPlugins")
        return any(name.startswith("jadis@") and is_on is True for name, is_on in plugins.items())

    def skills_folder(self, places: Places) -> Path:
        return self.folder(places) / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "commands" / f"{name}.md"]

    def obstacles(self, places: Places) -> list[str]:
        from jadis.clients import switches

        return switches.hooks_disabled(self.folder(places) / "settings.json")


agent = ClaudeCode()
