"""Qwen Code: what its hooks receive, the settings that install them, and how it resumes a session."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jadis.clients import base
from jadis.clients.base import HookEvent, Installable, Log, Resumable, Setting, WithHooks
from jadis.clients.qwen import logs
from jadis.clients.records import table_at, text_at, text_of
from jadis.config import Config
from jadis.system.places import Places


class Qwen(WithHooks, Installable, Resumable):
    name = logs.AGENT
    title = "Qwen Code"
    reads_comments = True

    logs_in = staticmethod(logs.find)
    log_header = staticmethod(logs.log_header)
    oldest_first = staticmethod(logs.oldest_first)

    def folder(self, places: Places) -> Path:
        return places.folder("QWEN_HOME", ".qwen")

    def find_logs(self, config: Config) -> Iterable[Log]:
        """Add the logs that `QWEN_RUNTIME_DIR` has moved away from the settings."""
        moved = config.places.folder("QWEN_RUNTIME_DIR", str(usual := self.folder(config.places)))
        return [*super().find_logs(config), *(self.logs_in(moved) if moved != usual else ())]

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.claude_code import hooks
        from jadis.clients.qwen import tools

        if not (moment := hooks.moment_of(payload)):
            return None
        # The client does not save what it was told at the start, so a resumed session needs its brief again.
        event = HookEvent.from_payload(payload, "start" if moment == "resumed" else moment)
        if moment != "tool":  # In `prompt`, skills and files are expanded.
            return event._replace(prompt=text_at(payload, "submitted_prompt") or event.prompt)
        response, error = table_at(payload, "tool_response"), text_at(payload, "error")
        result, shown = error or text_of(response.get("llmContent")), response.get("returnDisplay")
        call = tools.finished(
            text_at(payload, "tool_name"), table_at(payload, "tool_input"), result, shown, bool(error)
        )
        has_failed = call and call.tool == "Bash" and call.is_error and not payload.get("is_interrupt")
        failure = call.output if call and has_failed else ""
        return event._replace(call_id=text_at(payload, "tool_call_id"), call=call, failure=failure)

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        paths = (Path(log.path) for log in self.find_logs(config))
        is_live = any(path.stem == session_id and path.parent.name == "chats" for path in paths)
        return ["qwen", "--resume", session_id] if is_live else None

    def start_command(self, prompt: str) -> list[str]:
        return ["qwen", "--prompt-interactive", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        from jadis.clients.claude_code import hooks
        from jadis.system.shells import portable_line, typed_line

        file = self.folder(places) / "settings.json"
        line = portable_line([*command, "hook", logs.AGENT])
        hook = {"name": "jadis", "type": "command", "command": line, "timeout": 10_000}  # milliseconds, from 1,000 up
        found = base.hook_settings(file, hooks.MOMENTS, "run_shell_command|mcp__.*", hook)
        commands = (f"Bash({typed_line([*command, name])} *)" for name in base.SKILL_COMMANDS)
        rules = ("mcp__jadis", f"Skill({skill})", *commands)
        found += (Setting(file, ("permissions", "allow"), rule, "permissions", in_list=True) for rule in rules)
        server = {"command": command[0], "args": [*command[1:], "mcp"]}
        return [*found, Setting(file, ("mcpServers", "jadis"), server, "MCP server")]

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        folder = self.folder(places)
        return [folder / "skills" / name, folder / "commands" / f"{name}.md", folder / "commands" / f"{name}.toml"]

    def obstacles(self, places: Places) -> list[str]:
        from jadis.clients import switches

        file = self.folder(places) / "settings.json"
        return switches.hooks_disabled(file) + switches.server_blocked(file)


agent = Qwen()
