"""Get an index to read from, without ever making the reader wait long."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from jadis.config import Config
from jadis.errors import JadisError
from jadis.files import BusyError, locked
from jadis.index.store import Index, Listing, current_folder, list_notes, open_index
from jadis.work import Reporter, start_detached

if TYPE_CHECKING:
    from jadis.index.update import Indexed

Answer = TypeVar("Answer")


class Indexer:
    def __init__(self, config: Config, reporter: Reporter, home: Path | None = None) -> None:
        self._config, self._reporter = config, reporter
        self.home = home or config.places.cache / "index"
        self._lock = (home or config.places.state) / "index.lock"

    def is_writable(self) -> bool:
        nearest = (next(up for up in (path, *path.parents) if up.exists()) for path in (self.home, self._lock.parent))
        return all(os.access(folder, os.W_OK) for folder in nearest)

    def update(self, *, rebuild: bool = False) -> "Indexed":
        from jadis.index.update import Plan

        with locked(self._lock):
            listings = list_notes(self._config, self._reporter.warn)
            return Plan(self.home, listings, rebuild=rebuild).carry_out(self._reporter)

    def open(self) -> Index:
        if index := open_index(self.home):
            return index
        raise JadisError(f"The index in {self.home} cannot be opened. Run `jadis update --rebuild`.")

    def is_current(self, index: Index | None) -> bool:
        """False if a rebuild has replaced this index since it was opened."""
        return index is not None and index.folder == current_folder(self.home)

    def answer(self, index: Index, ask: Callable[[Config, Index], Answer]) -> Answer:
        """Ask, with the latest edits indexed if that is quick. An answer that takes notices hears if it was not."""
        with closing(index):
            latest, notice = self._caught_up(index)
            with closing(latest):
                answer = ask(self._config, latest)
        if notice and hasattr(answer, "notices"):
            answer.notices.append(notice)
        elif notice:
            self._reporter.warn(notice)
        return answer

    def answer_from_scratch(self, ask: Callable[[Config, Index], Answer]) -> Answer:
        """Where no index can be kept, make one for this question alone."""
        import tempfile

        with tempfile.TemporaryDirectory(prefix="jadis-") as folder:
            scratch = Indexer(self._config, self._reporter, Path(folder))
            scratch.update()
            return scratch.answer(scratch.open(), ask)

    def _caught_up(self, index: Index) -> tuple[Index, str | None]:
        warnings: list[str] = []
        listings = list_notes(self._config, warnings.append)
        missing = next(iter(warnings), None) if any(each.stamps is None for each in listings) else None
        if index.matches(listings):
            return index, missing
        behind = "The latest changes may be missing"
        if not self.is_writable():
            return index, f"{behind}: the index is read-only here. Run `jadis update` where it can be written."
        with suppress(BusyError), locked(self._lock, wait=0.3):
            if self._catch_up_quickly(listings):
                return self.open(), missing
        if not self._config.places.is_own:
            return index, f"{behind}: call `update()` to index them."
        start_detached("update", "--background")
        return index, f"{behind}: the index is catching up in the background."

    def _catch_up_quickly(self, listings: list[Listing]) -> bool:
        from jadis.index.update import Plan

        plan = Plan(self.home, listings, in_a_hurry=True)
        if is_quick := plan.is_quick():
            plan.carry_out(self._reporter)
        return is_quick
