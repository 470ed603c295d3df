"""Cursor, the editor and the CLI: where their conversations are, the settings that connect them, and resuming."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from jadis.clients import editors
from jadis.clients.base import Installable, Log, LogHeader, Resumable, Setting, file_log
from jadis.config import Config
from jadis.system.places import Places

_DATABASE = "globalStorage/state.vscdb"
_TRANSCRIPTS = ("*.txt", "*.jsonl", "*/*.jsonl")


class Cursor(Installable, Resumable):
    name = "cursor"
    title = "Cursor"
    reads_comments = True

    def folder(self, places: Places) -> Path:
        return places.home / ".cursor"

    def _cli_folders(self, places: Places) -> list[Path]:
        """List the folders that may have the CLI's chats. It follows these variables, and the editor does not."""
        usual = places.folder("XDG_CONFIG_HOME", ".config") / "cursor"
        return [self.folder(places), places.folder("CURSOR_CONFIG_DIR", str(usual))]

    def find_logs(self, config: Config) -> Iterable[Log]:
        places = config.places
        folders = [
            *editors.user_folders(places, ["Cursor"]),
            *self._cli_folders(places),
            *config.log_folders(self.name),
        ]
        return self._fullest(list(filter(Path.is_dir, folders)), places.cache)

    def logs_in(self, folder: Path) -> Iterable[Log]:
        return self._fullest([folder], None)

    def _fullest(self, folders: list[Path], cache: Path | None) -> Iterable[Log]:
        """List each conversation once. The editor's database has the most of it, and a transcript the least."""
        logs: dict[str, Log] = {}
        for transcripts in (each for folder in folders for each in folder.glob("projects/*/agent-transcripts")):
            logs |= {file.stem: file_log(self.name, file) for each in _TRANSCRIPTS for file in transcripts.glob(each)}
        for store in _stores(folders):
            logs[store.parent.name] = file_log(self.name, store, f"{store}-wal")
        for database in filter(Path.is_file, (folder / _DATABASE for folder in folders)):
            from jadis.clients.cursor.listing import conversations

            for log, has_messages in conversations(database, cache):
                if has_messages or log.session not in logs:
                    logs[log.session or log.path] = log
        return logs.values()

    def log_header(self, log: Log) -> LogHeader | None:
        from jadis.clients.cursor import editor

        return editor.log_header(Path(log.path), log.session) if log.session else super().log_header(log)

    def resume_command(self, session_id: str, config: Config) -> list[str] | None:
        is_there = any(store.parent.name == session_id for store in _stores(self._cli_folders(config.places)))
        return ["cursor-agent", "--resume", session_id] if is_there else None

    def start_command(self, prompt: str) -> list[str]:
        return ["cursor-agent", prompt]

    def is_in_use(self, places: Places) -> bool:
        """Return whether Cursor itself has run. Other tools' installers make `~/.cursor` too, to put their rules in."""
        own = (
            folder / name for folder in self._cli_folders(places) for name in ("chats", "projects", "cli-config.json")
        )
        return any(map(Path.exists, [*editors.user_folders(places, ["Cursor"]), *own]))

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        return [editors.server_setting(self.folder(places) / "mcp.json", "mcpServers", command)]

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [self.folder(places) / "skills" / name, self.folder(places) / "commands" / f"{name}.md"]


def _stores(folders: list[Path]) -> Iterator[Path]:
    return (
        store
        for folder in folders
        for each in ("chats/*", "acp-sessions")
        for store in folder.glob(f"{each}/*/store.db")
    )


agent = Cursor()
