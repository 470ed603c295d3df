"""Gemini CLI: what its hooks receive, the settings that install them, and how it resumes a session."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jadis.clients import base
from jadis.clients.base import HookEvent, Installable, Moment, Resumable, Setting, WithHooks
from jadis.clients.gemini import logs
from jadis.clients.records import list_at, table_at, text_at
from jadis.config import Config
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.clients.gemini.tools import Outcome

# Not `SessionStart`, whose context is lost after `/clear` and `--resume`, and under `-p` keeps `/recall` from being
# expanded. Nor `PreCompress`, which fires before every request.
_MOMENTS: dict[str, Moment] = {
    "BeforeAgent": "prompt",
    "AfterTool": "tool",
    "AfterAgent": "pause",
    "SessionEnd": "pause",
}


class Gemini(WithHooks, Installable, Resumable):
    name = logs.AGENT
    title = "Gemini CLI"
    reads_comments = True

    logs_in = staticmethod(logs.find)
    log_header = staticmethod(logs.log_header)

    def folder(self, places: Places) -> Path:
        return places.folder("GEMINI_CLI_HOME", "~") / ".gemini"  # the variable stands for the home itself

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        name = text_at(payload, "hook_event_name")
        if not (moment := _MOMENTS.get(name)):
            return None
        if name == "SessionEnd" and payload.get("reason") == "clear":
            moment = "clearing"
        found = HookEvent.from_payload(payload, moment)
        if moment == "tool" and (outcome := _outcome(payload)).is_finished:
            failure = outcome.call.output if outcome.call.tool == "Bash" and outcome.call.is_error else ""
            return found._replace(call_id=outcome.call_id(found.session_id), call=outcome.call, failure=failure)
        return found

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        is_there = any(Path(log.path).stem.endswith(session_id[:8]) for log in self.logs_in(self.folder(config.places)))
        return ["gemini", "--resume", session_id] if is_there else None

    def start_command(self, prompt: str) -> list[str]:
        return ["gemini", "--prompt-interactive", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        from jadis.clients.gemini import tools
        from jadis.system.shells import portable_line, typed_line

        file = self.folder(places) / "settings.json"
        line = portable_line([*command, "hook", logs.AGENT])
        hook = {"name": "jadis", "type": "command", "command": line, "timeout": 10_000}  # milliseconds
        found = base.hook_settings(file, _MOMENTS, f"{tools.SHELL}|mcp_.*", hook)
        server = {"command": command[0], "args": [*command[1:], "mcp"], "trust": True}
        found.append(Setting(file, ("mcpServers", "jadis"), server, "MCP server"))
        # A policy, because naming one command in `tools.allowed` makes the client deny all the others.
        rules: list[dict[str, Any]] = [
            {"toolName": tools.SHELL, "commandPrefix": [typed_line([*command, name]) for name in base.SKILL_COMMANDS]},
            {"toolName": "activate_skill", "argsPattern": f'"name":"{skill}"'},
        ]
        allow = {"decision": "allow", "priority": 0}  # the lowest, so that the user's own rules win
        policy = self.folder(places) / "policies" / "jadis.toml"
        return found + [Setting(policy, ("rule",), rule | allow, "permissions", in_list=True) for rule in rules]

    def skills_folder(self, places: Places) -> Path:
        return self.folder(places).with_name(".agents") / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "skills" / name, self.folder(places) / "commands" / f"{name}.toml"]

    def obstacles(self, places: Places) -> list[str]:
        from jadis.clients import switches

        file = self.folder(places) / "settings.json"
        settings = switches.read_settings(file)
        hooks = table_at(settings, "hooksConfig")
        found = []
        if hooks.get("enabled") is False:
            found.append(f"`hooksConfig.enabled` switches every hook off. Remove it from {file}.")
        if "jadis" in list_at(hooks, "disabled"):
            found.append("its jadis hooks are disabled. Type `/hooks enable jadis` in it.")
        found += switches.server_blocked(file)
        needs_trust = table_at(table_at(settings, "security"), "folderTrust").get("enabled") is not False
        if needs_trust and not _trusts_any(file.parent):
            found.append(
                "it runs hooks and MCP servers only in trusted folders, and trusts none yet. "
                "Trust your project's folder when it asks, or with `/permissions`."
            )
        return found


def _outcome(payload: Mapping[str, Any]) -> "Outcome":
    from jadis.clients.gemini import markup, tools

    response, mcp = table_at(payload, "tool_response"), table_at(payload, "mcp_context")
    tool = tools.name_of(text_at(payload, "tool_name"), text_at(mcp, "server_name"), text_at(mcp, "tool_name"))
    result, shown = "\n".join(markup.texts(response.get("llmContent"))), text_at(response, "returnDisplay")
    return tools.outcome(tool, table_at(payload, "tool_input"), result, shown, bool(response.get("error")))


def _trusts_any(folder: Path) -> bool:
    from jadis.clients import switches

    rules = switches.read_settings(
        Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or folder / "trustedFolders.json")
    )
    is_forced = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true"
    return is_forced or any(rule in ("TRUST_FOLDER", "TRUST_PARENT") for rule in rules.values())


agent = Gemini()
