"""pi: where its logs are, the extension and the server that connect it, and how it resumes a session."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jadis.clients.base import HookEvent, Installable, Log, LogHeader, Resumable, Setting, WithHooks, file_log
from jadis.clients.records import Record, parse_time, read_records, text_at
from jadis.config import Config
from jadis.system.places import Places


class Pi(WithHooks, Installable, Resumable):
    name = title = "pi"
    hooks_name = "an extension"

    def folder(self, places: Places) -> Path:
        return places.folder("PI_CODING_AGENT_DIR", ".pi/agent")

    def find_logs(self, config: Config) -> list[Log]:
        usual = self.folder(config.places) / "sessions"
        moved = config.places.folder("PI_CODING_AGENT_SESSION_DIR", str(usual))
        return [*super().find_logs(config), *(self._sessions_in(moved) if moved != usual else ())]

    def logs_in(self, folder: Path) -> list[Log]:
        return self._sessions_in(folder / "sessions")

    def _sessions_in(self, folder: Path) -> list[Log]:
        """List a sessions folder. The usual one has a folder for each project, and one that the user chose has not."""
        patterns = ("*.jsonl", "*/*.jsonl") if folder.is_dir() else ()
        return [file_log(self.name, path) for pattern in patterns for path in folder.glob(pattern)]

    def log_header(self, log: Log) -> LogHeader | None:
        return header_of(read_records(log.path))

    def hook_event(self, payload: Mapping[str, Any]) -> HookEvent | None:
        from jadis.clients.plugins import plugin_event

        return plugin_event(payload)

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        paths = (log.path for log in self.find_logs(config) if session_id_of(log) == session_id)
        return next((["pi", "--session", path] for path in paths), None)

    def start_command(self, prompt: str) -> list[str]:
        return ["pi", prompt]

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        # Without `exposure`, the model could reach the tools only by writing a script.
        server = {"command": command[0], "args": [*command[1:], "mcp"], "exposure": "direct"}
        return [Setting(self.folder(places) / "mcp.json", ("mcpServers", "jadis"), server, "MCP server")]

    def files(self, places: Places, command: Sequence[str]) -> dict[Path, str]:
        from jadis.clients.plugins import plugin_source

        return {self.folder(places) / "extensions" / "jadis" / "index.js": plugin_source(self.name, command)}

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def skill_prefix(self, places: Places) -> str:
        return "/skill:"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "skills" / name]


def session_id_of(log: Log) -> str:
    """Return the id that ends the name of a log's file."""
    return Path(log.path).stem.rpartition("_")[2]


def header_of(events: Iterator[Record]) -> LogHeader | None:
    with suppress(Exception):  # reading the log reports what is wrong with it
        header = next(events)
        if started := parse_time(header.get("timestamp")):
            return LogHeader(text_at(header, "cwd"), started)
    return None


agent = Pi()
