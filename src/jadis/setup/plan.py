"""What `setup` will do, worked out before anything is changed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from jadis import clients
from jadis.archive.moving import Move, moving_archive, plan_move
from jadis.clients.base import Installable, WithHooks
from jadis.config import NO_PROJECT, Config, default_archive, note
from jadis.config.exclusions import Exclusions
from jadis.config.vault_move import settings_after_move
from jadis.errors import JadisError, UsageError
from jadis.notes.scan import scan
from jadis.setup import skill
from jadis.setup.bases import offer_sessions_base
from jadis.setup.from_qmd import QmdImport
from jadis.setup.installation import Installation, is_by_plugin
from jadis.setup.meaning import size_to_announce
from jadis.setup.removal import give_up_skill
from jadis.system.files import make_private_folder
from jadis.system.jobs import own_command
from jadis.system.places import Places

# A file or folder that a sync tool keeps at the top of what it syncs, and a part of the path where one keeps its own.
_SYNC_MARKS = {
    ".stfolder": "Syncthing",
    ".dropbox": "Dropbox",
    ".obsidian/sync.json": "Obsidian Sync",
    ".sync": "Resilio",
}
_SYNC_PLACES = {"Mobile Documents": "iCloud"} | {
    name: name for name in ("Dropbox", "OneDrive", "Google Drive", "GoogleDrive", "iCloud", "Nextcloud")
}


class ProjectFound(NamedTuple):
    name: str
    sessions: int
    first: date
    excluded: bool


class Plan:
    """The changes that setup would make. Put the user's answers in `set_aside` and `imports_qmd`, then carry it out."""

    def __init__(
        self,
        places: Places,
        vault: str | Path | None,
        archive: str | Path | None,
        agent_names: Sequence[str],
        exclude: Sequence[str],
        semantic: bool,
    ) -> None:
        self.before = Config(places)
        self.changes: dict[str, Any] = {}
        if vault:
            self.changes = settings_after_move(self.before, _existing_folder(vault))
            self.changes["vault"] = places.abbreviate(_existing_folder(vault))
        if archive:
            self.changes["archive"] = places.abbreviate(_possible_folder(archive))
        elif vault:
            self._adopt_archive_in(_existing_folder(vault))
        self.unmatched = [_exclusion(item, places) for item in exclude]
        """The new exclusions that fit no session, and so may be misspelt."""
        if exclude:
            excluded = self.changes.get("exclude", self.before.excluded)
            self.changes["exclude"] = list(dict.fromkeys([*excluded, *self.unmatched]))
        self.after = Config(places, self.changes)
        if not archive:
            self.after.require_archive()
        in_use = (each.name for each in clients.having(Installable) if each.is_in_use(places))
        self.agents = [clients.load_as(name, Installable) for name in dict.fromkeys(agent_names or in_use)]
        self.command = own_command()
        self.set_aside: set[str] = set()
        """The agents whose other `recall` skill is to make way for ours."""
        for agent in self.agents:
            self._installation(agent)  # raises now if a config file cannot be read
        self.projects = self._find_projects()
        self.qmd, self.imports_qmd = QmdImport(self.after), True
        self._semantic = semantic
        self.model_mb = size_to_announce(self.after) if semantic else 0

    def _adopt_archive_in(self, vault: Path) -> None:
        """Use the archive that another machine made in the vault, unless this machine has chosen its own."""
        places = self.before.places
        is_chosen = self.before.archive != default_archive(places, self.before.vault)
        if is_chosen or _is_archive(default_archive(places, vault)):
            return
        names = scan(str(vault), f"**/{note.NAME}", warn=lambda _: None)
        found = sorted(folder for name in names if _is_archive(folder := (vault / name).parent))
        if len(found) > 1:
            raise JadisError(
                f"The vault has several archives: {', '.join(map(str, found))}. Choose one with --archive."
            )
        if found:
            self.changes["archive"] = places.abbreviate(found[0])

    @property
    def move(self) -> Move:
        return plan_move(self.before, self.after) if self.before.archive != self.after.archive else Move([], [], {})

    def _find_projects(self) -> list[ProjectFound]:
        """List the projects in the agents' logs, those with the most sessions first."""
        found: dict[tuple[str, bool], list[date]] = {}
        unmatched = {item: Exclusions(self.after, [item]) for item in self.unmatched}
        for agent in clients.having(Installable):
            for log in agent.find_logs(self.after):
                with suppress(Exception):  # the update names a log that cannot be read
                    if header := agent.log_header(log):
                        name = self.after.projects.of(header.cwd).name
                        days = found.setdefault((name or NO_PROJECT, self.after.excludes(name, header.cwd)), [])
                        days.append(header.started.astimezone().date())
                        self.unmatched = [x for x in self.unmatched if not unmatched[x].cover(name, header.cwd)]
        projects = (ProjectFound(name, len(days), min(days), excluded) for (name, excluded), days in found.items())
        return sorted(projects, key=lambda project: (-project.sessions, project.name))

    def exposure(self) -> list[str]:
        """List the repository and the sync tools through which the archive may leave this machine."""
        archive = self.after.archive.resolve()
        above = (archive, *archive.parents)
        found = [f"a git repository ({folder})" for folder in above if (folder / ".git").exists()][:1]
        tools = [
            tool
            for mark, tool in _SYNC_MARKS.items()
            for folder in above
            if (folder / mark).exists() and folder != self.after.places.home
        ]
        tools += (tool for start, tool in _SYNC_PLACES.items() if any(part.startswith(start) for part in archive.parts))
        return found + [f"a synced folder ({tool})" for tool in dict.fromkeys(tools)]

    def parts(self, agent: Installable) -> list[str]:
        """Name what the agent gets."""
        settings = {setting.part for setting in self._installation(agent).settings}
        if self.is_by_plugin(agent):
            return ["permissions" if "permissions" in settings else "nothing more", "beside the jadis plugin"]
        hooks = [agent.hooks_name] * isinstance(agent, WithHooks)
        return [*hooks, "skill", *(part for part in ("MCP server", "permissions") if part in settings)]

    def is_by_plugin(self, agent: Installable) -> bool:
        return is_by_plugin(agent, self.after.places)

    def skill_conflicts(self, agent: Installable) -> list[Path]:
        """List the other skills named `recall`, unless ours already goes by its other name."""
        ours = skill.Skill(agent, self.after.places)
        return [] if ours.installed_as() or self.is_by_plugin(agent) else ours.conflicts()

    def skill_name(self, agent: Installable) -> str:
        ours = skill.Skill(agent, self.after.places)
        # Agents that share a skills folder share the name too, so it must be free in each.
        sharers = (each for each in self.agents if ours.is_shared_with(each) and each.name not in self.set_aside)
        name = ours.installed_as() or (skill.OTHER_NAME if any(map(self.skill_conflicts, sharers)) else skill.NAME)
        if name == skill.OTHER_NAME and (conflicts := ours.conflicts(name)):
            raise JadisError(f"Both of the skill's names are taken. Move {conflicts[0]} away, then run this again.")
        return name

    def carry_out(self) -> list[str]:
        """Save the settings and install jadis in the agents. Return what could not be imported from qmd."""
        if self.after.exchange:
            make_private_folder(self.after.archive)
        if "exclude" in self.changes:  # more may have arrived while the user read the plan
            self.changes["exclude"] = list(dict.fromkeys([*Config(self.after.places).excluded, *self.after.excluded]))
        if self.changes:
            with moving_archive(self.before, self.after):
                self.before.save(**self.changes)
        self.after.share()
        self._retire_old_settings()
        offer_sessions_base(self.after)
        _make_private(self.after)
        for agent in sorted(self.agents, key=self.is_by_plugin):  # Who still reads a shared skill is known only last.
            name, installation = self.skill_name(agent), self._installation(agent)
            installation.receipt.save()  # first, so that whatever is written next can be taken out
            installation.save()
            if installation.is_by_plugin:
                give_up_skill(agent, self.after.places, installation.receipt)
                continue
            ours = skill.Skill(agent, self.after.places)
            if agent.name in self.set_aside:
                ours.set_conflicts_aside(installation.receipt)
            ours.install(name, self.command, installation.receipt)
        problems = self.qmd.carry_out() if self.qmd and self.imports_qmd else []
        if not self._semantic:
            Config(self.after.places).save(semantic=False)
        return problems

    def _retire_old_settings(self) -> None:
        """Delete the shared settings from the old archive, but only once the new archive has them."""
        old, new = self.before.exchange, Config(self.after.places).exchange
        if not (old and new and new.exists) or old.note.obstacle or new.note.obstacle:
            return
        if old.note.path.resolve() != new.note.path.resolve():
            with suppress(OSError):
                old.note.path.unlink(missing_ok=True)
                self.before.archive.rmdir()

    def _installation(self, agent: Installable) -> Installation:
        installation = Installation(agent, self.after.places, self.skill_name(agent), self.command)
        installation.add()
        return installation


def _is_archive(folder: Path) -> bool:
    with suppress(OSError):
        return note.read(folder / note.NAME).is_ours
    return False


def _make_private(config: Config) -> None:
    """Close the archive to other users, since a sync opens it. A folder that holds other things keeps its mode."""
    ours = {*config.archive_folders, config.sessions_base, *(config.exchange.notes if config.exchange else ())}
    is_ours_alone = all(path in ours or path.name[0] == "." for path in config.archive.glob("*"))
    for folder in [config.archive] if is_ours_alone else config.archive_folders:
        with suppress(OSError):
            folder.chmod(0o700)


def _exclusion(item: str, places: Places) -> str:
    """Return an --exclude value as the config stores it: a folder's path starts at the home, not the current folder."""
    if not item.strip():
        raise UsageError("--exclude is empty. Give it a project's name or folder.")
    is_folder = ("/" in item or os.sep in item or item in (".", "..")) and os.path.isdir(os.path.expanduser(item))
    return places.abbreviate(_existing_folder(item)) if is_folder else item.strip()


def _existing_folder(path: str | Path) -> Path:
    folder = Path(os.path.abspath(os.path.expanduser(path)))
    if not folder.is_dir():
        raise JadisError(f"{folder} is not a folder. Name the one that holds your notes, or run `jadis setup` alone.")
    return folder


def _possible_folder(path: str | Path) -> Path:
    folder = Path(os.path.abspath(os.path.expanduser(path)))
    if file := next(filter(Path.is_file, (folder, *folder.parents)), None):
        raise JadisError(f"{file} is a file. Give --archive a folder.")
    return folder
