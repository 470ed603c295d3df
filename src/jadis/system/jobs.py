"""Run long jobs in the background, and report their progress."""

import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from jadis.system.files import BusyError, locked

Result = TypeVar("Result")

RUNNING = "running.lock"
"""The name of the lock that is held while a background job runs."""


class Reporter:
    """A reporter receives progress and warnings. This one is silent; the command line has its own."""

    def warn(self, message: str) -> None:
        """Tell the user that something was skipped."""

    def track(self, items: Iterable[Result], total: int, label: str) -> Iterable[Result]:
        """Pass the items through, showing how many are done."""
        return items


class WarningKeeper(Reporter):
    """Passes everything on to another reporter, and keeps the warnings."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self.warnings: list[str] = []

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        self._reporter.warn(message)

    def track(self, items: Iterable[Result], total: int, label: str) -> Iterable[Result]:
        return self._reporter.track(items, total, label)


def own_command() -> list[str]:
    """Return the command that starts jadis with no PATH. A link is kept, since its path survives an upgrade."""
    import shutil

    for script in (Path(sys.argv[0]), Path(sys.executable).with_name("jadis")):
        if script.stem == "jadis" and (found := shutil.which(os.path.abspath(script))):
            return [found]
    return [sys.executable, "-P", "-m", "jadis"]


def start_detached(*arguments: str) -> None:
    """Start a jadis command that outlives this process and its terminal."""
    import subprocess
    import warnings

    silent = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", "jadis", *arguments]  # -P: never import from the current folder
    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        detached = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, **detached)


def run_coalesced(folder: Path, job: Callable[[], object], delay: float) -> None:
    """Run a background job. At most one runs and one waits, so a burst of calls makes two runs, and misses nothing."""
    with suppress(BusyError), ExitStack() as running:
        with locked(folder / "waiting.lock", wait=0):
            running.enter_context(locked(folder / RUNNING))
        time.sleep(delay)
        job()
