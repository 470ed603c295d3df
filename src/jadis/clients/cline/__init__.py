"""Cline: where its sessions and its older extension's tasks are, the settings that connect it, and resuming."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from jadis.clients import editors
from jadis.clients.base import Installable, Log, Resumable, Setting, file_log
from jadis.config import Config
from jadis.system.places import Places

TASK_FILE = "api_conversation_history.json"
_MCP_FILE = "settings/cline_mcp_settings.json"
_EXTENSION = "globalStorage/saoudrizwan.claude-dev"
_REMOTE_EDITORS = (".vscode-server", ".vscode-remote", ".cursor-server")  # over SSH, in WSL or in a container


class Cline(Installable, Resumable):
    name = "cline"
    title = "Cline"
    reads_comments = True

    def folder(self, places: Places) -> Path:
        return places.folder("CLINE_DATA_DIR", str(places.folder("CLINE_DIR", ".cline") / "data"))

    def _sessions(self, places: Places) -> Path:
        return places.folder("CLINE_SESSION_DATA_DIR", str(self.folder(places) / "sessions"))

    def _extensions(self, places: Places) -> list[Path]:
        """List the extension's folders, in whichever editors have it."""
        folders = editors.user_folders(places, [*editors.VS_CODE, "Cursor", "Windsurf"])
        folders += (places.home / name / "data" / "User" for name in _REMOTE_EDITORS)
        return [folder / _EXTENSION for folder in folders if (folder / _EXTENSION).is_dir()]

    def find_logs(self, config: Config) -> Iterator[Log]:
        places = config.places
        for folder in dict.fromkeys([self.folder(places), *self._extensions(places), *config.log_folders(self.name)]):
            yield from self.logs_in(folder)
        if self._sessions(places) != self.folder(places) / "sessions":
            yield from self._logs_of_sessions(self._sessions(places))

    def logs_in(self, folder: Path) -> Iterator[Log]:
        yield from (file_log(self.name, file) for file in folder.glob(f"tasks/*/{TASK_FILE}"))
        yield from self._logs_of_sessions(folder / "sessions")

    def _logs_of_sessions(self, sessions: Path) -> Iterator[Log]:
        for folder in sessions.glob("*/"):
            if (messages := folder / f"{folder.name}.messages.json").exists():
                yield file_log(self.name, messages, *folder.glob("*.json"))

    def oldest_first(self, logs: list[Log]) -> list[Log]:
        """Sort by id, which begins with a clock. A task comes before the session that it went on in."""
        return sorted(logs, key=lambda log: (Path(log.path).parent.name, not log.path.endswith(TASK_FILE)))

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        logs = self._logs_of_sessions(self._sessions(config.places))
        return ["cline", "--id", session_id] if any(Path(log.path).parent.name == session_id for log in logs) else None

    def start_command(self, prompt: str) -> list[str]:
        return ["cline", "--tui", prompt]

    def is_in_use(self, places: Places) -> bool:
        """Return whether Cline itself has run. Other tools' installers make its `settings` folder too."""
        own = self._sessions(places), self.folder(places) / "globalState.json", *self._extensions(places)
        return any(map(Path.exists, own))

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        files = [folder / _MCP_FILE for folder in self._extensions(places)]
        if not files or self.folder(places).is_dir():
            files.append(places.folder("CLINE_MCP_SETTINGS_PATH", str(self.folder(places) / _MCP_FILE)))
        return [editors.server_setting(file, "mcpServers", command) for file in dict.fromkeys(files)]

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [places.folder("CLINE_DIR", ".cline") / "skills" / name]


agent = Cline()
