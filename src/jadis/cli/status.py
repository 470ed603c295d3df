"""The `status` command."""

from jadis import Memory, clients
from jadis.cli.collection import show_collections
from jadis.cli.command import Arguments, command
from jadis.cli.options import JSON
from jadis.cli.terminal import say, say_json
from jadis.clients.base import WithHooks
from jadis.clients.exports import Importable
from jadis.setup.status import AgentInfo
from jadis.system.places import Places
from jadis.text import count
from jadis.views.page import styled


@command(JSON)
def status(args: Arguments, memory: Memory) -> None:
    state = memory.status()
    if args.json:
        say_json(state)
        return
    short = Places().abbreviate
    updated = state.updated and f"({count(state.passages, 'passage')}, updated {_to_minutes(state.updated)})"
    say(styled("Config ", "bold"), short(state.config))
    say(styled("Archive", "bold"), short(state.archive))
    say(styled("Index  ", "bold"), short(state.index), updated)
    say(styled("Meaning", "bold"), state.meaning.describe())
    say(styled("\nCollections", "bold"))
    show_collections(state.collections, memory, indent="  ")
    say(styled("\nAgents", "bold"))
    _show_agents(state.agents)
    if any(state.reminders.values()):
        given = f"{state.reminders['prompt']} on prompts and {state.reminders['failure']} on failures"
        say(styled("\nReminders", "bold"), f"{given} in 30 days. `jadis remind` lists them.")
    if state.problems:
        say(styled("\nNeeds attention", "warning"))
    for problem in state.problems:
        say(" ", problem)


def _show_agents(agents: list[AgentInfo]) -> None:
    """Give a row to each agent that is in use, and one to all the others."""
    with_hooks = clients.names_of(WithHooks)
    in_use = [agent for agent in agents if agent.sessions or agent.logs or agent.hooks_installed or agent.last_error]
    for agent in in_use:
        row = f"{count(agent.sessions, 'session')} archived, {count(agent.logs, 'log')} on disk"
        if isinstance(clients.load(agent.name), Importable):
            row = f"{count(agent.sessions, 'session')} imported"
        elif agent.name in with_hooks:
            ran = f"last ran {_to_minutes(agent.last_run)}" if agent.last_run else "not run yet"
            row += f"; hooks installed, {ran}" if agent.hooks_installed else "; hooks not installed"
        say(styled(f"  {agent.name}:", "bold"), row)
        if agent.last_error:
            say("    last error:", agent.last_error)
    if others := [agent.name for agent in agents if agent not in in_use]:
        say(styled(f"  no sessions from {', '.join(others)}", "dim"))


def _to_minutes(time: str) -> str:
    return time[:16].replace("T", " ")
