"""The help of the `hook` command. `__main__` sends an agent's calls straight to `jadis.hooks`, which starts faster."""

from jadis import Memory, UsageError, clients
from jadis.cli.command import Arguments, Flag, Option, command


@command(
    Option("agent", metavar="AGENT", completions=clients.NAMES, help="the client that sends the event"),
    Flag("--plugin", help="do nothing if the agent also has this hook from `setup`"),
)
def hook(_args: Arguments, _memory: Memory) -> None:
    raise UsageError("`jadis hook` is for agents to call. `jadis setup` installs it.")
