"""OpenClaw: what its hooks receive, the settings that install them, and how it resumes a session."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jadis.clients import pi
from jadis.clients.base import HookEvent, Installable, Log, LogHeader, Moment, Resumable, Setting, WithHooks
from jadis.clients.records import list_at, table_at, text_at
from jadis.config import Config
from jadis.system.places import Places

_MOMENTS: dict[str, Moment] = {
    "before_prompt_build": "prompt",
    "after_tool_call": "tool",
    "agent_end": "pause",
    "session_end": "pause",
}

_ID = "jadis"


class OpenClaw(WithHooks, Installable, Resumable):
    name = "openclaw"
    title = "OpenClaw"
    hooks_name = "a plug-in"
    has_projects = False
    reads_comments = True

    def folder(self, places: Places) -> Path:
        home, profile = places.folder("OPENCLAW_HOME", "~"), places.folder("OPENCLAW_PROFILE", "default").name
        usual = [".openclaw", ".clawdbot"] if profile.lower() == "default" else [f".openclaw-{profile}"]
        name = next((name for name in usual if (home / name).exists()), usual[0])
        return places.folder("OPENCLAW_STATE_DIR", str(home / name))

    def find_logs(self, config: Config) -> list[Log]:
        """Leave out pi's sessions. Their format is the same, so people have linked or copied them here."""
        found = list(super().find_logs(config))
        of_pi = {pi.session_id_of(log) for log in pi.agent.find_logs(config)} if found else ()
        return [log for log in found if pi.session_id_of(log) not in of_pi]

    def logs_in(self, folder: Path) -> Iterable[Log]:
        if folder.is_dir():
            from jadis.clients.openclaw import logs

            yield from logs.find(folder)

    def log_header(self, log: Log) -> LogHeader | None:
        from jadis.clients.openclaw.events import events_of

        return pi.header_of(events_of(log).new_records())

    def oldest_first(self, logs: list[Log]) -> list[Log]:
        """Sort by the header's time. A fork copies its origin's events, but under a newer header of its own."""
        return self.by_start(logs)

    def session_stamp(self, database: str, session: str) -> int | None:
        from jadis.clients.openclaw import logs

        return logs.session_stamp(database, session)

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.openclaw import logs, senders, tools

        name, session = text_at(payload, "hook_event_name"), text_at(payload, "session_id")
        if not session or not (moment := _MOMENTS.get(name)):
            return None
        key, trigger = set(text_at(payload, "session_key").split(":")), text_at(payload, "trigger")
        is_chore = trigger in ("heartbeat", "memory")  # which would use up the brief
        if moment == "prompt" and (is_chore or not senders.is_for_owner_alone(payload, self._config_file(Places()))):
            return None
        folder = self.folder(Places())
        agent = folder / "agents" / (text_at(payload, "agent_id") or "main")
        session_id, log = logs.current(agent, session, whole=moment == "pause")
        arguments, result = table_at(payload, "tool_input"), table_at(payload, "tool_response")
        call = tools.finished(tools.name_of(text_at(payload, "tool_name"), arguments), arguments, result)
        return HookEvent.from_payload(payload, moment)._replace(
            session_id=session_id,
            cwd=text_at(payload, "cwd") or str(folder / "workspace"),
            log=log,
            expects_log=True,
            scripted=trigger == "cron" or bool(key & {"cron", "subagent"}),
            call=call if moment == "tool" and not tools.is_pending(result) else None,
        )

    def hook_reply(self, event: HookEvent, context: str) -> Mapping[str, Any]:
        return {"prependContext": context}

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        from jadis.clients.openclaw import logs

        key = logs.live_key(self.folder(config.places), session_id)
        return ["openclaw", "tui", "--session", key] if key else None

    def start_command(self, prompt: str) -> list[str]:
        from jadis.periods import now

        key = f"jadis-{now():%Y%m%d-%H%M%S}"  # of its own, or it would land in the main conversation
        return ["openclaw", "tui", "--session", key, "--message", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        """Return the plug-in's switch and the server. OpenClaw refuses unknown keys, so these hold none of ours."""
        entry = {"enabled": True, "hooks": {"allowConversationAccess": True}}
        server = {"command": command[0], "args": [*command[1:], "mcp"]}
        return [
            Setting(self._config_file(places), ("plugins", "entries", _ID), entry, "plug-in"),
            Setting(self._config_file(places), ("mcp", "servers", _ID), server, "MCP server"),
        ]

    def files(self, places: Places, command: Sequence[str]) -> dict[Path, str]:
        """Return the plug-in, which stands in for shell hooks."""
        from jadis.clients.plugins import plugin_source

        folder = self.folder(places) / "extensions" / _ID
        package = {"name": _ID, "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}
        manifest = {"id": _ID, "activation": {"onStartup": True}, "configSchema": {"type": "object"}}
        return {
            folder / "index.js": plugin_source(self.name, command),
            folder / "package.json": json.dumps(package, indent=2) + "\n",
            folder / "openclaw.plugin.json": json.dumps(manifest, indent=2) + "\n",
        }

    def skills_folder(self, places: Places) -> Path:
        # The folder that other clients share counts only while OpenClaw's own is in its usual place.
        folder = self.folder(places)
        return (places.home / ".agents" if folder == places.home / ".openclaw" else folder) / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "workspace" / "skills" / name]

    def obstacles(self, places: Places) -> list[str]:
        from jadis.clients.openclaw import senders

        file = self._config_file(places)
        plugins = table_at(senders.read_config(file), "plugins")  # a broken file is reported with the settings
        allowed, denied = list_at(plugins, "allow"), list_at(plugins, "deny")
        checks = {
            f"`plugins.enabled` switches every plug-in off. Set it to true in {file}.": plugins.get("enabled") is False,
            f'`plugins.allow` leaves the plug-in out. Add "{_ID}" to it in {file}.': allowed and _ID not in allowed,
            f'`plugins.deny` blocks the plug-in. Remove "{_ID}" from it in {file}.': _ID in denied,
        }
        return [obstacle for obstacle, applies in checks.items() if applies]

    def _config_file(self, places: Places) -> Path:
        return places.folder("OPENCLAW_CONFIG_PATH", str(self.folder(places) / "openclaw.json"))


agent = OpenClaw()
