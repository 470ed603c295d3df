"""opencode 1 and 2: what their plug-in sends, the settings that install it, and how they resume a session."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from jadis.clients.base import HookEvent, Installable, Log, LogHeader, Resumable, Setting, WithHooks, file_log
from jadis.config import Config
from jadis.system.places import Places


class Opencode(WithHooks, Installable, Resumable):
    name = title = "opencode"
    hooks_name = "a plug-in"
    reads_comments = True

    def folder(self, places: Places) -> Path:
        return places.folder("XDG_DATA_HOME", ".local/share") / "opencode"

    def find_logs(self, config: Config) -> list[Log]:
        named = self._named_database(config.places)
        moved = [path for path in named if path not in _databases_in(self.folder(config.places))]
        return [*super().find_logs(config), *self._sessions_in(moved)]

    def logs_in(self, folder: Path) -> Iterator[Log]:
        if not folder.is_dir():
            return
        if databases := _databases_in(folder):
            yield from self._sessions_in(databases)
            return
        # Early releases kept files. They are left behind, and copied into the database when that is made.
        for session in folder.glob("storage/session/*/*.json"):
            yield file_log(self.name, session, folder / "storage" / "message" / session.stem)

    def _sessions_in(self, databases: list[Path]) -> Iterator[Log]:
        for database in databases:
            from jadis.clients.opencode import logs

            yield from logs.find(database)

    def _named_database(self, places: Places) -> list[Path]:
        """Return the database that `OPENCODE_DB` names, if there is one. A relative path starts at the data folder."""
        name = os.environ.get("OPENCODE_DB") if places.is_own else None
        return [path] if name and (path := self.folder(places) / name).is_file() else []

    def _own_databases(self, places: Places) -> list[Path]:
        return self._named_database(places) or _databases_in(self.folder(places))

    def session_stamp(self, database: str, session: str) -> int | None:
        from jadis.clients.opencode import logs

        return logs.session_stamp(database, session)

    def log_header(self, log: Log) -> LogHeader | None:
        from jadis.clients.opencode import logs

        return logs.log_header(log)

    def oldest_first(self, logs: list[Log]) -> list[Log]:
        return self.by_start(logs)

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.opencode import logs
        from jadis.clients.plugins import plugin_event

        event = plugin_event(payload)
        return event and logs.placed(event, self._own_databases(Places()))

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        logs = self.find_logs(config)
        is_there = any((log.session or Path(log.path).stem) == session_id for log in logs)
        return ["opencode", "--session", session_id] if is_there else None

    def start_command(self, prompt: str) -> list[str]:
        return ["opencode", "--prompt", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        files = [_config_folder(places) / name for name in ("opencode.json", "opencode.jsonc")]
        server = {"type": "local", "command": [*command, "mcp"]}
        return [Setting(next(filter(Path.exists, files), files[0]), ("mcp", "jadis"), server, "MCP server")]

    def files(self, places: Places, command: Sequence[str]) -> dict[Path, str]:
        from jadis.clients.plugins import plugin_source

        return {_config_folder(places) / "plugins" / "jadis.js": plugin_source(self.name, command)}

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def skill_prefix(self, places: Places) -> str:
        from jadis.clients.opencode import logs

        return "@" if any(map(logs.is_of_version_2, self._own_databases(places))) else "/"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        paths = (f"skill/{name}", f"skills/{name}", f"command/{name}.md", f"commands/{name}.md")
        return [_config_folder(places) / path for path in paths]


def _databases_in(folder: Path) -> list[Path]:
    """List the usual database, and then those of development builds."""
    return sorted(folder.glob("opencode*.db"), reverse=True)


def _config_folder(places: Places) -> Path:
    return places.folder("XDG_CONFIG_HOME", ".config") / "opencode"


agent = Opencode()
