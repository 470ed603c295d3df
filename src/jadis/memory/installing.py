"""The methods of `Memory` that set jadis up, and take it out again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from jadis.memory.base import MemoryBase

if TYPE_CHECKING:
    from jadis.setup.plan import Plan


class InstallingMethods(MemoryBase):
    def plan_setup(
        self,
        vault: str | Path | None = None,
        *,
        archive: str | Path | None = None,
        agents: Sequence[str] = (),
        exclude: Sequence[str] = (),
        semantic: bool = True,
    ) -> Plan:
        """Work out what `setup` would do, and change nothing. `semantic=False` refuses search by meaning."""
        from jadis.setup.plan import Plan

        return Plan(self._places, vault, archive, agents, exclude, semantic)

    def setup(self, plan: Plan) -> list[str]:
        """Carry out a plan, and return what could not be imported from qmd. `update` then imports the history."""
        return plan.carry_out()

    def offer_meaning(self, accept: Callable[[int, float], bool]) -> bool:
        """Turn search by meaning on, embed in the background, and return True, unless the user refuses or has refused.

        `accept` is called only if they never answered, with the MB to download and the seconds that embedding takes.
        That time is worked out from the index, so call `update` first.
        """
        from jadis.live.background import start_update
        from jadis.setup.meaning import offer_meaning

        if is_on := offer_meaning(self._config(), self._reporter, accept):
            start_update(self._places)
        return is_on

    def uninstall(self, *, dry_run: bool = False, agents: Sequence[str] = ()) -> list[str]:
        """Take jadis out of these agents' settings, or every agent's, and return their titles. `dry_run` only lists."""
        from jadis.setup.removal import uninstall

        return uninstall(self._places, agents, dry_run=dry_run)
