"""How hooks and background updates last went. Nobody sees them run, so they leave word for `status`."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from jadis.errors import JadisError
from jadis.files import explain, write_atomically
from jadis.places import Places

BACKGROUND = "background"


class Run(NamedTuple):
    event: str
    time: str
    error: str | None


def note_run(places: Places, source: str, event: str, error: BaseException | None = None) -> None:
    """A file for each event, so that one that works never hides one that fails."""
    from jadis.periods import now

    cause = str(error) if isinstance(error, JadisError) else error and f"{type(error).__name__}: {explain(error)}"
    name = re.sub(r"[^\w.-]", "_", f"{source}.{event}")[:80]
    run = Run(event[:80], now().isoformat(timespec="seconds"), str(cause)[:1000].rstrip(".") + "." if cause else None)
    write_atomically(places.state / "runs" / f"{name}.json", json.dumps(run), durable=False)


def last_runs(places: Places, source: str) -> list[Run]:
    """The latest of each event, newest first."""
    runs = []
    for path in (places.state / "runs").glob(f"{source}.*.json"):
        with suppress(OSError, ValueError, TypeError):
            run = Run(*json.loads(path.read_bytes()))
            runs.append((datetime.fromisoformat(run.time), path.stat().st_mtime_ns, run))
    return [run for *_, run in sorted(runs, key=lambda each: each[:2], reverse=True)]
