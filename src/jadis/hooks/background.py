"""The short-lived process that hooks leave the slow work to."""

import os

from jadis.health import BACKGROUND, note_run
from jadis.memory import Memory
from jadis.places import Places
from jadis.work import run_coalesced

_SETTLING = 0.3  # seconds. A turn's last reply sometimes reaches the log just after its hook


def update_in_background(memory: Memory) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    places = Places()

    def update() -> None:
        try:
            memory.update()
        except Exception as error:
            note_run(places, BACKGROUND, "update", error)
        else:
            note_run(places, BACKGROUND, "update")

    run_coalesced(places.state, update, delay=_SETTLING)
