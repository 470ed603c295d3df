"""Take jadis out of some agents, or of all, and leave the others what they share with them."""

from collections.abc import Sequence

from jadis import clients
from jadis.clients.base import Installable
from jadis.setup.installation import Installation, Receipt, inspect, is_by_plugin, is_in_settings
from jadis.setup.skill import NAME, Skill
from jadis.system.places import Places


def uninstall(places: Places, names: Sequence[str], *, dry_run: bool) -> list[str]:
    asked = [clients.load_as(name, Installable) for name in dict.fromkeys(names)] or clients.having(Installable)
    wired = _wired(places)
    agents = [agent for agent in asked if agent in wired]
    for agent in asked:  # A skill may be all that is left, and one agent is enough to reach its folder.
        ours = Skill(agent, places)
        if ours.installed_as() and not any(map(ours.is_shared_with, [*wired, *agents])):
            agents.append(agent)
    for agent in () if dry_run else agents:
        installation = Installation(agent, places, Skill(agent, places).installed_as() or NAME)
        installation.remove()
        installation.save()
        give_up_skill(agent, places, installation.receipt)
        installation.receipt.discard()
    return [agent.title for agent in agents]


def give_up_skill(agent: Installable, places: Places, receipt: Receipt) -> None:
    """Remove an agent's skill. If another still reads it there, that one inherits the job of cleaning up."""
    ours = Skill(agent, places)
    readers = (each for each in _wired(places) if each is not agent and not is_by_plugin(each, places))
    if heir := next(filter(ours.is_shared_with, readers), None):
        Installation(heir, places, ours.installed_as() or NAME).inherit(receipt)
    else:
        ours.uninstall(receipt)


def _wired(places: Places) -> list[Installable]:
    """List the agents that have something of setup's. The plugin is the agent's own to remove."""
    return [
        agent
        for agent in clients.having(Installable)
        if Receipt(places, agent).exists
        or (is_in_settings(agent, places, "Stop") if is_by_plugin(agent, places) else inspect(agent, places)[0])
    ]
