"""Get an index to read from, without ever making the reader wait long."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from jadis.config import Config
from jadis.errors import JadisError
from jadis.index import store
from jadis.index.store import Index, Listing
from jadis.system import drives
from jadis.system.files import BusyError, explain, locked, stamp_of
from jadis.system.jobs import Reporter, start_detached

if TYPE_CHECKING:
    from jadis.index.head_start import HeadStart
    from jadis.index.update import Indexed, Plan

Answer = TypeVar("Answer")

_ATTEMPTS = 8


class Indexer:
    def __init__(self, config: Config, reporter: Reporter, home: Path | None = None) -> None:
        self._config, self._reporter = config, reporter
        self.home = home or store.home_of(config.places)
        self._lock = (home or config.places.state) / "index.lock"

    def is_writable(self) -> bool:
        nearest = (next(up for up in (path, *path.parents) if up.exists()) for path in (self.home, self._lock.parent))
        return all(os.access(folder, os.W_OK) for folder in nearest)

    @contextmanager
    def head_start(self) -> "Iterator[HeadStart | None]":
        """Where there is no index yet, give what begins one during archiving. `update` takes that as `begun`."""
        if self.inspect(lambda index: index is not None):
            yield None
            return
        from jadis.index.head_start import HeadStart

        with closing(HeadStart(self.home, self._lock, self._config.sessions_folder)) as head_start:
            yield head_start

    def update(self, *, rebuild: bool = False, damaged: Path | None = None, begun: Path | None = None) -> "Indexed":
        """Index what changed. The index is built afresh if it proves damaged, or is still the `damaged` one."""
        from jadis.index import damage
        from jadis.index.update import Plan

        with locked(self._lock):
            listings, folder = store.list_notes(self._config, self._reporter.warn), store.current_folder(self.home)
            self._remember_folders(listings)
            rebuild = rebuild or folder == damaged or not damage.passes_check(folder)
            try:
                done = Plan(self.home, listings, rebuild=rebuild).taking_over(begun).carry_out(self._reporter)
            except BaseException as error:
                if rebuild or not damage.shows_damage(error, folder):
                    raise
                done = Plan(self.home, listings, rebuild=True).carry_out(self._reporter)
            damage.seal(store.current_folder(self.home))
            return done

    def _remember_folders(self, listings: list[Listing]) -> None:
        """Record the identity of the folders that the user named, and of mount points, to notice when one is gone."""
        config = self._config
        is_named = config.archive != config.places.data
        named = {each.path for each, _ in listings if not (each.built_in or each.of_vault)}
        named.update(filter(None, [config.vault, config.archive.parent if is_named else None]))
        for folder in named.union(filter(os.path.ismount, [config.archive, *(each.path for each, _ in listings)])):
            drives.remember(config.places, folder, config.archive)

    def open(self) -> Index:
        if index := store.open_index(self.home):
            return index
        raise JadisError(f"The index in {self.home} cannot be opened. Run `jadis update --rebuild`.")

    def inspect(self, ask: Callable[[Index | None], Answer]) -> Answer:
        """Ask the index as it is, building nothing. A damaged one counts as none."""
        if index := store.open_index(self.home):
            try:
                with closing(index):
                    return ask(index)
            except BaseException as error:  # damaged rows can raise anything
                from jadis.index.damage import shows_damage

                if not isinstance(error, store.DAMAGE) and not shows_damage(error, index.folder):
                    raise
        return ask(None)

    def read(self, ask: Callable[[Config, Index], Answer], before_building: Callable[[], object]) -> Answer:
        """Ask the index, which is first built if there is none, and built again if it proves damaged."""
        damaged = None
        for _ in range(_ATTEMPTS):
            before = self._version()
            if index := store.open_index(self.home):
                try:
                    return self._answer(index, ask)
                except (JadisError, KeyboardInterrupt):
                    raise
                except BaseException as error:
                    from jadis.index.damage import shows_damage

                    if self._version() != before:  # an update changed it under the question
                        continue
                    if not (index.folder / store.UNSETTLED).exists():  # which the update below waits for, or mends
                        if damaged or not shows_damage(error, index.folder):
                            raise
                        damaged = index.folder
            if not (self.is_writable() and self._build(damaged, None if index else before_building)):
                break
        return self._answer_from_scratch(ask)

    def _version(self) -> tuple[Path, int, bool] | None:
        folder = store.current_folder(self.home)
        with suppress(OSError):
            return folder, stamp_of((folder / store.CATALOGUE).stat()), (folder / store.UNSETTLED).exists()
        return None

    def _build(self, damaged: Path | None, first: Callable[[], object] | None) -> bool:
        """Run `first`, then build the index. Returns False if there is no room for it."""
        try:
            if first:
                first()
        except (JadisError, OSError) as error:  # the notes that are there can still be searched
            self._reporter.warn(f"New sessions were not archived: {explain(error).rstrip('.')}.")
        try:
            self.update(damaged=damaged)
        except OSError as error:
            if not drives.lacks_room(error):
                raise
            self._reporter.warn(f"There is no room for the index in {self.home}. Free some, and run `jadis update`.")
            return False
        return True

    def _answer(self, index: Index, ask: Callable[[Config, Index], Answer]) -> Answer:
        """Index the latest edits if that is quick, then ask. If they were not indexed, a notice says so."""
        with closing(index):
            latest, notice = self._caught_up(index)
            with closing(latest):
                answer = ask(self._config, latest)
        if notice and hasattr(answer, "notices"):
            answer.notices.append(notice)
        elif notice:
            self._reporter.warn(notice)
        return answer

    def _answer_from_scratch(self, ask: Callable[[Config, Index], Answer]) -> Answer:
        """Where no index can be kept, make one for this question alone."""
        import tempfile

        with tempfile.TemporaryDirectory(prefix="jadis-") as folder:
            scratch = Indexer(self._config, self._reporter, Path(folder))
            scratch.update()
            return scratch._answer(scratch.open(), ask)

    def _list_notes(self, index: Index) -> list[Listing]:
        return store.list_notes(self._config, lambda _: None)

    def _start_update(self) -> None:
        start_detached("update", "--background")

    def _caught_up(self, index: Index) -> tuple[Index, str | None]:
        listings = self._list_notes(index)
        missing = store.left_out(self._config, listings)
        if index.matches(listings):
            return index, missing
        behind = "The latest changes may be missing"
        if not self.is_writable():
            return index, f"{behind}: the index is read-only here. Run `jadis update` where it can be written."
        try:
            with suppress(BusyError), locked(self._lock, wait=0.3):
                if self._catch_up_quickly(listings):
                    return self.open(), missing
        except OSError as error:
            if not drives.lacks_room(error):
                raise
            return index, f"{behind}: there is no room in {self.home}. Free some, and run `jadis update`."
        if not self._config.places.is_own:
            return index, f"{behind}: call `update()` to index them."
        self._start_update()
        return index, f"{behind}: the index is catching up in the background."

    def _catch_up_quickly(self, listings: list[Listing]) -> bool:
        from jadis.index.update import Plan

        plan = Plan(self.home, listings, in_a_hurry=True)
        if is_quick := plan.is_quick() and not self._awaits_sweep(plan):
            self._remember_folders(listings)
            plan.carry_out(self._reporter)
        return is_quick

    def _awaits_sweep(self, plan: "Plan") -> bool:
        """Return whether a sync has brought back a forgotten session, which only a whole update removes."""
        from jadis.archive.forgetting.forgotten import forgotten_turns

        with suppress(OSError):  # an update reports a list that cannot be read
            if forgotten := forgotten_turns(self._config):
                from jadis.archive.forgetting.sweep import file_holds_any

                return any(file_holds_any(file.path, forgotten) for file in plan.stale)
        return False
