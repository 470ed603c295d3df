"""The receipt of the last update that left nothing to do. While it holds, an update only has to look at file stamps."""

import json
import os
import zlib
from contextlib import closing, suppress

from jadis import clients
from jadis.archive.forgetting.purge import purge_request
from jadis.archive.strays import all_logs
from jadis.config import DEFAULT_MASK, Config
from jadis.errors import JadisError
from jadis.index import damage, store
from jadis.notes.scan import scan
from jadis.system.files import entries_of, stamp_of, write_atomically
from jadis.system.jobs import Reporter

_FILE = "update-receipt.json"


class Receipt:
    def __init__(self, config: Config) -> None:
        """Take the stamps of the logs and settings. That comes first, so that what changes later is not passed over."""
        self._config, self._path = config, config.places.state / _FILE
        self._inputs: int | None = None
        if config.exchange and config.exchange.is_due:
            return
        with suppress(JadisError, OSError):  # The update meets the same error, and knows what to do.
            self._inputs = self._sum_up_inputs()

    def _sum_up_inputs(self) -> int:
        config = self._config
        logs = [log for agent in map(clients.load, clients.NAMES) for log in all_logs(config, agent).values()]
        indexed = {str(config.sessions_folder), str(config.actions_folder)}
        others = scan(str(config.archive), DEFAULT_MASK, lambda _: None, skip=indexed)
        code = stamp_of(os.stat(__file__))  # An upgrade writes every file again.
        summary = ascii([code, config.values, config.excluded, others, sum([log.stamp for log in logs])])
        return zlib.crc32(os.fsencode("\0".join([summary, *[log.path for log in logs]])))

    def notes_if_it_holds(self, reporter: Reporter) -> int | None:
        """If nothing has changed, return the number of notes, and warn again of the files that are left out."""
        with suppress(*store.DAMAGE, TypeError):
            inputs, state, notes, total, warned = json.loads(self._path.read_bytes())
            if (inputs, state) != (self._inputs, self._state()) or purge_request(self._config.places).exists():
                return None
            if index := store.open_index(store.home_of(self._config.places)):
                with closing(index):
                    warnings: list[str] = []
                    is_same = index.matches(store.list_notes(self._config, warnings.append))
                    # Any other warning is about a file that each update must try again.
                    is_same &= index.catalogue.state("notes") == notes and set(warned) <= set(warnings)
                if is_same and damage.passes_check(index.folder):
                    for warning in warnings:
                        reporter.warn(warning)
                    return int(total)
        return None

    def save(self, total: int, warnings: list[str]) -> None:
        if self._inputs is not None and (index := store.open_index(store.home_of(self._config.places))):
            with closing(index), suppress(*store.DAMAGE):
                receipt = self._inputs, self._state(), index.catalogue.state("notes"), total, warnings
                write_atomically(self._path, json.dumps(receipt), durable=False)

    def _state(self) -> int:
        """Sum the stamps of the files in which an update keeps what it knows, and of the folder of index builds."""
        places = self._config.places
        files = (each.path for each in entries_of(places.state) if each.is_file() and each.name != _FILE)
        return sum(stamp_of(os.stat(each)) for each in (*files, str(store.home_of(places))))
