"""The short-lived process that hooks leave the slow work to."""

import json
import os
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from jadis.config import Config
from jadis.setup.health import BACKGROUND, record_run, record_update_started
from jadis.system.files import BusyError, write_atomically
from jadis.system.jobs import Reporter, run_coalesced, start_detached
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.archive.update import NamedLog

_DELAY = 0.3  # seconds. A turn's last reply sometimes reaches the log just after its hook
_LOOK_AT_ALL_EVERY = 300  # seconds
_REQUESTS, _LAST_LOOK = "requests", "last-look"


def start_update(places: Places, agent: str = "", log: str = "") -> None:
    """Start the background process, for one log or for all. It serves the user's own home, and no other."""
    if places.is_own:
        with suppress(OSError):
            _ask_for(places, agent, log)
        start_detached("update", "--background")


def stand_in_for_hooks(places: Places) -> None:
    """Start an update every few minutes, for as long as this process lasts, if a client that has no hooks is in use."""
    import threading

    from jadis import clients
    from jadis.clients.base import Installable, WithHooks

    def keep_updating() -> None:
        without_hooks = [each for each in clients.having(Installable) if not isinstance(each, WithHooks)]
        while True:
            with suppress(OSError):
                # Each of the editor's windows may have a server, and another may have just done it.
                if not _has_just_looked_at_all(places) and any(each.is_in_use(places) for each in without_hooks):
                    start_update(places)
            time.sleep(_LOOK_AT_ALL_EVERY / 2)

    threading.Thread(target=keep_updating, daemon=True).start()


def run_update(places: Places, update: "Callable[[list[NamedLog]], object]") -> None:
    """Update and then embed, at the lowest priority, and record for `status` how each went.

    `update` is given the logs that hooks have named, or none if it is to look at all.
    """
    if hasattr(os, "nice"):
        os.nice(19)

    def start_and_update() -> None:
        with suppress(OSError):
            record_update_started(places)
        update(_take_named_logs(places))

    run_coalesced(places.state, partial(_run_and_record, places, "update", start_and_update), delay=_DELAY)
    # Only now, with the update's locks released, so that keyword indexing never waits for the model.
    _run_and_record(places, "embed", partial(_embed, places))


def _ask_for(places: Places, agent: str, log: str) -> None:
    """Leave a request for the update that runs next. Each has a file of its own, so that hooks need no lock."""
    request = json.dumps([agent, log])
    write_atomically(places.state / _REQUESTS / f"{zlib.crc32(request.encode()):08x}.json", request, durable=False)


def _take_named_logs(places: Places) -> "list[NamedLog]":
    """Take the requests. Some logs have no hook to name them, so all are looked at again every few minutes."""
    with suppress(OSError, ValueError):
        named = []
        for request in (places.state / _REQUESTS).glob("*.json"):
            text = request.read_bytes()
            request.unlink()
            agent, log = json.loads(text)
            named.append((agent, log))
        if named and all(log for _, log in named) and _has_just_looked_at_all(places):
            return named
    with suppress(OSError):
        write_atomically(places.state / _REQUESTS / _LAST_LOOK, "", durable=False)
    return []


def _has_just_looked_at_all(places: Places) -> bool:
    with suppress(OSError):
        return 0 <= time.time() - (places.state / _REQUESTS / _LAST_LOOK).stat().st_mtime < _LOOK_AT_ALL_EVERY
    return False


def _embed(places: Places) -> None:
    from jadis.index.embedder import Embedder

    config = Config(places)
    if config.semantic and not (embedder := Embedder(config, Reporter())).obstacle():
        with suppress(BusyError):  # the run under way takes what is new
            embedder.embed(in_background=True)


def _run_and_record(places: Places, name: str, job: Callable[[], object]) -> None:
    try:
        job()
    except BaseException as error:  # even a Rust panic
        record_run(places, BACKGROUND, name, error)
    else:
        record_run(places, BACKGROUND, name)
