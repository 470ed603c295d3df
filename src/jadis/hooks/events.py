"""Turn a hook's input into a call of `Memory`, and its answer into the client's reply."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from jadis import clients
from jadis.clients.base import Installable, WithHooks
from jadis.clients.caller import Caller, is_switched_off
from jadis.errors import JadisError
from jadis.memory import Memory
from jadis.setup.health import record_run
from jadis.system.places import Places


def handle(agent: str, payload: Mapping[str, Any], *, is_plugin: bool) -> Mapping[str, Any] | None:
    client = clients.load_as(agent, WithHooks)
    if not (event := client.hook_event(payload)):
        return None
    if is_plugin:
        from jadis.setup.installation import is_in_settings

        if is_in_settings(clients.load_as(agent, Installable), Places(), event.name):
            return None
    memory, context = Memory(caller=Caller(agent, event.session_id, event.cwd or Caller.from_environment().folder)), ""
    if is_switched_off():
        memory.keep_out()
    else:
        try:
            context = memory.handle_event(event)
        except JadisError as error:  # a mistake in the config stops all archiving, and nobody would know
            if event.moment != "start" or event.scripted:
                raise
            from jadis.recall.brief import warning_alone

            record_run(Places(), agent, event.name, error)
            return client.hook_reply(event, warning_alone())
    with suppress(OSError):  # a read-only home still gets its brief
        record_run(Places(), agent, event.name)
    return client.hook_reply(event, context) if context else None
