"""Two machines, each with a home of its own and its copy of one vault."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from support.helpers import ClaudeLog

from jadis.config import Config
from jadis.system.places import Places

SECRET = "ACME-" + "7c" * 4


class Machine:
    def __init__(self, name: str, home: Path, vault: str, cli: Callable[..., Any]) -> None:
        self.name, self.home, self.vault, self._cli = name, home, home / vault, cli
        self.settings = self.vault / "Jadis/Settings.md"
        self.config_file = home / ".config/jadis/config.toml"
        (home / "code/orchard/.git").mkdir(parents=True)
        # Both homes are on one disk, where only a common remote makes two folders one project.
        (home / "code/orchard/.git/config").write_text('[remote "origin"]\nurl = https://github.com/ana/orchard\n')
        self.vault.mkdir(parents=True)

    def __call__(self, *arguments: object) -> Any:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HOME", str(self.home))
            patch.setenv("JADIS_MACHINE", self.name)
            patch.chdir(self.home / "code/orchard")
            run = self._cli(*arguments)
        assert run.code == 0, run.err
        return run

    @property
    def config(self) -> Config:
        return Config(Places(self.home))

    def set_up(self, *options: object) -> Any:
        return self("setup", self.vault, "--yes", "--no-semantic", *options)

    def write(self, name: str, text: str) -> Path:
        (path := self.vault / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def configure(self, line: str) -> None:
        self.config_file.write_text(f"{line}\n{self.config_file.read_text()}")

    def log(self, session: str, project: str = "orchard", start: str = "2026-10-28T09:00:00Z") -> ClaudeLog:
        return ClaudeLog(self.home, f"{self.name}-{session}", self.home / "code" / project, start)

    def work(self, tree: str, number: int) -> ClaudeLog:
        """A session that changes a file and files an issue."""
        log = self.log(tree, start=f"2026-10-28T{number:02}:00:00Z").user(f"Prune the {tree} trees")
        log.tool("Edit", {"file_path": str(self.home / "code/orchard/src/prune.py")})
        log.bash(f"gh issue create --title 'Canker on the {tree}'", f"https://github.com/ana/orchard/issues/{number}")
        log.assistant(f"The {tree} trees are pruned.").save()
        return log

    def receive(self, other: "Machine") -> None:
        """The crudest sync: each of the other's files replaces ours."""
        shutil.copytree(other.vault, self.vault, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))

    def found(self, text: str) -> list[str]:
        return sorted(result["file"] for result in self("search", text, "--all").json)

    def problems(self) -> str:
        return "\n".join(self("status", "--json").json["problems"])

    def knowledge(self, *, scores: bool = True) -> list[str]:
        """What it answers, with its own place for the vault left out.

        Scores are the same only in indexes that were just built, since a replaced entry counts until the next build.
        """
        questions = (
            ["search", "prune trees canker", "--all"],
            ["recall", "last 7 days"],
            ["recall", "file", self.home / "code/orchard/src/prune.py"],
            ["actions"],
            ["context", "list"],
        )
        answers = [self(*each, "--json").out.replace(f"{self.vault}{os.sep}", "") for each in questions]
        return answers if scores else [re.sub(r'"score":[\d.]+,', "", each) for each in answers]


def pair(home: Path, cli: Callable[..., Any]) -> tuple[Machine, Machine]:
    laptop = Machine("laptop", home / "Users/ana", "vault", cli)
    laptop.write("Garden/Quince.md", "Prune the quince in February.\n")
    laptop.write("Work/Papers/Canker.md", "Canker enters through pruning wounds.\n")
    return laptop, Machine("mini", home / "srv/a.lopez", "sync/Notes", cli)
