"""GitHub Copilot CLI: what its hooks receive, the settings that install them, and how it resumes a session."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jadis.clients import base
from jadis.clients.base import HookEvent, Installable, Moment, Resumable, Setting, WithHooks
from jadis.clients.copilot import logs
from jadis.clients.records import table_at, text_at
from jadis.config import Config
from jadis.journal.actions import Call
from jadis.system.places import Places

# No event follows a compaction, so context goes with the prompts, however short. That event has the client's own
# spelling, whose input names no event, since `jadis hook` drops a short `UserPromptSubmit` unread.
_PROMPT = "userPromptSubmitted"
_MOMENTS: dict[str, Moment] = {
    _PROMPT: "prompt",
    "PostToolUse": "tool",
    "Stop": "pause",
    "PreCompact": "pause",
    "SessionEnd": "pause",
}


class Copilot(WithHooks, Installable, Resumable):
    name = logs.AGENT
    title = "GitHub Copilot CLI"
    reads_comments = True

    logs_in = staticmethod(logs.find)
    log_at = staticmethod(logs.log_at)
    log_header = staticmethod(logs.log_header)
    oldest_first = staticmethod(logs.oldest_first)

    def folder(self, places: Places) -> Path:
        return places.folder("COPILOT_HOME", ".copilot")

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.copilot import tools

        name = text_at(payload, "hook_event_name") or _PROMPT * ("prompt" in payload)
        session_id = text_at(payload, "session_id") or text_at(payload, "sessionId")
        log = logs.path_of(self.folder(Places()), session_id)
        # A subagent goes by an id that has no log. VS Code runs these hooks too, for sessions that it keeps elsewhere.
        is_subagent = payload.get("agent_id") or payload.get("agentId")
        if not (moment := _MOMENTS.get(name)) or is_subagent or not (session_id and log.parent.is_dir()):
            return None
        prompt = text_at(payload, "prompt")
        event = HookEvent(name, moment, session_id, text_at(payload, "cwd"), str(log))
        event = event._replace(prompt="" if "<skill-context" in prompt else prompt)
        result = tools.shell_result(text_at(payload, "tool_result", "text_result_for_llm"))
        if payload.get("tool_name") != "Bash" or not (result.shell_id and result.is_finished):
            return event
        return event._replace(
            call_id=result.call_id(session_id),
            call=Call("Bash", table_at(payload, "tool_input"), result.output, result.has_failed),
            expects_log=False,  # Every session gets one, but only after its first moments.
            failure=result.output if result.has_failed else "",
        )

    def hook_reply(self, event: HookEvent, context: str) -> Mapping[str, Any]:
        return {"additionalContext": context}

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        is_there = any(logs.session_id(log) == session_id for log in self.logs_in(self.folder(config.places)))
        return ["copilot", f"--resume={session_id}"] if is_there else None

    def start_command(self, prompt: str) -> list[str]:
        return ["copilot", "--interactive", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        """Return the hooks and the server. The client keeps permissions only for each folder, so there are none."""
        from jadis.system.shells import portable_line

        hook = {"type": "command", "command": portable_line([*command, "hook", logs.AGENT]), "timeout": 10}
        # Only the shell: a hook is not told where an MCP server's name ends and its tool's begins, as the log is.
        found = base.hook_settings(self.folder(places) / "hooks" / "jadis.json", _MOMENTS, "Bash", hook)
        server = {"type": "local", "command": command[0], "args": [*command[1:], "mcp"], "tools": ["*"]}
        return [*found, Setting(self.folder(places) / "mcp-config.json", ("mcpServers", "jadis"), server, "MCP server")]

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "skills" / name]

    def obstacles(self, places: Places) -> list[str]:
        from jadis.clients import switches

        return switches.hooks_disabled(self.folder(places) / "settings.json")


agent = Copilot()
