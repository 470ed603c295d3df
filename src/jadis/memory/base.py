"""What all of `Memory`'s methods share: who is asking, the settings, and the way to the index."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from jadis.clients.caller import Caller
from jadis.config import Config
from jadis.system.jobs import Reporter
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.index.access import Indexer
    from jadis.index.store import Index

Answer = TypeVar("Answer")


class MemoryBase:
    def __init__(
        self, home: str | Path | None = None, *, reporter: Reporter | None = None, caller: Caller | None = None
    ) -> None:
        self._given_caller = caller
        self._places = Places(home)
        self._reporter = reporter or Reporter()

    @property
    def _caller(self) -> Caller:
        return self._given_caller or Caller.from_environment()

    def _config(self) -> Config:
        config = Config(self._places)
        for warning in config.warnings:
            self._reporter.warn(warning)
        return config

    def _indexer(self, config: Config) -> Indexer:
        from jadis.index.access import Indexer

        return Indexer(config, self._reporter)

    def _read(self, ask: Callable[[Config, Index], Answer]) -> Answer:
        config = self._config()

        def archive_first() -> None:
            from jadis.archive.update import update_archive

            if config.archive_is_reachable():
                update_archive(config, self._reporter)

        return self._indexer(config).read(ask, archive_first)
