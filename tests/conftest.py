import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from hypothesis import settings

import jadis
from jadis.cli import run

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=5000)  # --hypothesis-profile
settings.load_profile("quick")

_OUTSIDE = ("XDG_", "JADIS_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_SESSION_ID", "CODEX_HOME")


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """A throwaway home on a laptop in Paris, at noon on Thursday 29 October 2026."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_OUTSIDE)]:
            patch.delenv(name)
        patch.setenv("HOME", str(folder))
        patch.setenv("TZ", "Europe/Paris")
        patch.setenv("JADIS_NOW", "2026-10-29T12:00:00")
        patch.setenv("JADIS_MACHINE", "laptop")
        time.tzset()
        yield folder
    time.tzset()


@pytest.fixture
def memory(home: Path) -> jadis.Memory:
    return jadis.Memory()


class Vault(NamedTuple):
    path: Path

    def write(self, name: str, text: str | bytes) -> Path:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path


@pytest.fixture
def vault(home: Path, memory: jadis.Memory) -> Vault:
    """An empty folder, added as the collection `notes`."""
    (home / "vault").mkdir()
    memory.add_collection(home / "vault", "notes")
    return Vault(home / "vault")


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(home: Path, capsys: pytest.CaptureFixture[str]) -> Callable[..., Run]:
    """Runs a command in this process, as if through a pipe."""

    def call(*arguments: object) -> Run:
        capsys.readouterr()
        try:
            code = run([str(argument) for argument in arguments])
        except SystemExit as stop:  # --help
            code = int(stop.code or 0)
        return Run(code, *capsys.readouterr())

    return call
