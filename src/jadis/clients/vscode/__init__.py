"""Copilot Chat in VS Code: where its chats are, and the settings that connect it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from jadis.clients import editors
from jadis.clients.base import Installable, Log, Setting, file_log
from jadis.config import Config
from jadis.errors import JadisError
from jadis.system.places import Places

_CHATS = ("workspaceStorage/*/chatSessions", "globalStorage/emptyWindowChatSessions")


class VSCode(Installable):
    name = "vscode"
    title = "VS Code"
    reads_comments = True

    def folder(self, places: Places) -> Path:
        return self._installed(places)[0]

    def _installed(self, places: Places) -> list[Path]:
        """List the user folders of the editions that are installed, or else the usual one's."""
        folders = editors.user_folders(places, editors.VS_CODE)
        return list(filter(Path.is_dir, folders)) or folders[:1]

    def find_logs(self, config: Config) -> Iterator[Log]:
        for folder in dict.fromkeys([*self._installed(config.places), *config.log_folders(self.name)]):
            yield from self.logs_in(folder)

    def logs_in(self, folder: Path) -> Iterator[Log]:
        for chats in (chats for pattern in _CHATS for chats in folder.glob(pattern)):
            # A chat that was converted to the newer format may have left its old file behind.
            for file in {file.stem: file for end in ("json", "jsonl") for file in chats.glob(f"*.{end}")}.values():
                with suppress(OSError):  # It is read once more when it is clear that its last reply has ended.
                    is_fresh = editors.may_go_on(datetime.fromtimestamp(file.stat().st_mtime, UTC))
                    yield file_log(self.name, file, seed=is_fresh)

    def is_in_use(self, places: Places) -> bool:
        """Return whether anything was ever asked. The editor saves an empty chat when its panel is merely open."""
        for log in (log for folder in self._installed(places) for log in self.logs_in(folder)):
            with suppress(OSError, JadisError):
                if self.log_header(log):
                    return True
        return False

    def settings(self, places: Places, command: Sequence[str], skill: str) -> list[Setting]:
        with_chats = [folder for folder in self._installed(places) if any(self.logs_in(folder))]
        files = (folder / "mcp.json" for folder in with_chats or [self.folder(places)])
        return [editors.server_setting(file, "servers", command) for file in files]

    def skills_folder(self, places: Places) -> Path:
        return places.home / ".agents" / "skills"

    def rival_skills(self, places: Places, name: str) -> list[Path]:
        return [places.home / ".copilot" / "skills" / name, self.folder(places) / "prompts" / f"{name}.prompt.md"]


agent = VSCode()
