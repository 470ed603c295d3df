"""Real clients against a scripted model, in the test's throwaway home. docs/clients.md tells how to run them."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

# Read now, because the `home` fixture clears every JADIS_ variable.
HARNESS = os.environ.get("JADIS_TEST_CLIENTS", "")
SLOWNESS = os.environ.get("JADIS_TEST_SLOWNESS", "1")


class Client:
    """One client, wired in by `jadis setup` and run by the harness's `run_<program>.py`."""

    def __init__(self, home: Path, agent: str, program: str) -> None:
        self.home = home
        self._driver = Path(HARNESS, f"run_{program}.py")
        if not self._driver.is_file():
            pytest.skip(f"real clients are opt-in: set JADIS_TEST_CLIENTS to the folder that has {self._driver.name}")
        if not (found := shutil.which(program)):
            pytest.skip(f"`{program}` is not on PATH")
        self.path = os.pathsep.join(os.path.dirname(each) for each in (found, shutil.which("node")) if each)
        self.jadis("setup", "--yes", "--no-semantic", "--agent", agent)

    def jadis(self, *arguments: str, **variables: str) -> str:
        """With the bare environment that the client gives it."""
        command = [Path(sys.executable).with_name("jadis"), *arguments]
        return _run(command, env={"HOME": str(self.home), **variables}, cwd=self.home)

    def run(self, *steps: str, script: dict[str, list[dict[str, Any]]] | None = None, **options: str) -> list[str]:
        """Run the harness's steps, and return the text of each request that the model received.

        `script` maps a part of a prompt to the model's moves. Background work dies with the driver, unless the last
        step is `wait`.
        """
        if script:
            options["scenario"] = str(self.home / "script.json")
            Path(options["scenario"]).write_text(json.dumps(script))
        requests = self.home / ".harness/requests.jsonl"
        requests.unlink(missing_ok=True)
        flags = (f"--{name}={value}" for name, value in {"path": self.path, "slow": SLOWNESS, **options}.items())
        _run([sys.executable, "-B", self._driver, self.home, *steps, "--no-probes", *flags])
        lines = requests.read_text().splitlines() if requests.exists() else []
        return ["\n".join(_strings(json.loads(line)["body"])) for line in lines]


def _run(command: list[Any], **options: Any) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _strings(value: object) -> Iterator[str]:
    """Each API shapes its requests differently, and the tests ask only what the model could read."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


@pytest.fixture
def real_client(home: Path) -> Callable[[str, str], Client]:
    """`real_client("claude-code", "claude")` takes the agent's name and its program's."""
    return lambda agent, program: Client(home, agent, program)
