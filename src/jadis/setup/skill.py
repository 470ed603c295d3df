"""Install and remove the `/recall` skill, without overwriting another skill of that name."""

import os
import shutil
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jadis.clients.base import Installable
from jadis.config.rewriting import rewrite
from jadis.setup.installation import Receipt
from jadis.system.files import read_text, remove_if_empty
from jadis.system.places import Places
from jadis.system.shells import typed_line

NAME, OTHER_NAME = "recall", "jadis"
_MARK = "<!-- Installed by jadis setup"


class Skill:
    def __init__(self, agent: Installable, places: Places) -> None:
        self._agent, self._places = agent, places
        self._folder = agent.skills_folder(places)

    def installed_as(self) -> str | None:
        return next((name for name in (NAME, OTHER_NAME) if _is_ours(self._folder / name)), None)

    def is_shared_with(self, agent: Installable) -> bool:
        return agent.skills_folder(self._places).resolve() == self._folder.resolve()

    def conflicts(self, name: str = NAME) -> list[Path]:
        """List the other skills and commands that the agent knows by this name."""
        places = (self._folder / name, *self._agent.rival_skills(self._places, name))
        return [path for path in places if os.path.lexists(path) and not _is_ours(path) and not _is_bare(path)]

    def set_conflicts_aside(self, receipt: Receipt) -> None:
        """Move the other `recall` skills out of their folder, since the agent finds them there under any name."""
        for conflict in self.conflicts():
            aside = conflict.parent.with_name(f"{conflict.parent.name}-set-aside") / conflict.name
            while os.path.lexists(aside):
                aside = aside.with_name(aside.name + "~")
            receipt.set_aside[str(conflict)] = str(aside)
            receipt.save()
            aside.parent.mkdir(exist_ok=True)
            shutil.move(conflict, aside)  # the skills folder may be a link to another drive

    def install(self, name: str, command: Sequence[str], receipt: Receipt) -> None:
        receipt.add_missing_folders(self._folder / name)
        receipt.save()
        rewrite(self._folder / name / "SKILL.md", skill_text(name, command))

    def uninstall(self, receipt: Receipt) -> None:
        while name := self.installed_as():
            (self._folder / name / "SKILL.md").unlink()
            remove_if_empty(self._folder / name)
        for original, aside in receipt.set_aside.items():
            if os.path.lexists(aside) and not os.path.lexists(original):
                shutil.move(aside, original)
                remove_if_empty(Path(aside).parent)
        receipt.remove_empty_folders(self._folder / NAME / "SKILL.md")


def skill_text(name: str, command: Sequence[str]) -> str:
    template = files(__package__).joinpath("SKILL.md").read_text("utf-8")
    return template.replace("{name}", name).replace("{jadis}", typed_line(command))


def _is_ours(folder: Path) -> bool:
    try:
        return _MARK in read_text(folder / "SKILL.md")
    except OSError:
        return False


def _is_bare(path: Path) -> bool:
    """Return whether a folder is empty but for temporary files, as an interrupted install leaves it."""
    return path.is_dir() and all(each.name.endswith(".jadis-draft") for each in path.iterdir())
