"""The help of the `hook` command. `__main__` sends an agent's calls straight to `jadis.hooks`, which starts faster."""

from jadis import Memory, UsageError
from jadis.cli.command import Arguments, Flag, Option, command
from jadis.cli.options import agents_with
from jadis.clients.base import WithHooks


@command(
    Option("agent", metavar="AGENT", completions=agents_with(WithHooks), help="the client that sends the event"),
    Flag("--plugin", help="do nothing if the agent also has this hook from `setup`"),
)
def hook(_args: Arguments, _memory: Memory) -> None:
    raise UsageError("`jadis hook` is for agents to call. `jadis setup` installs it.")
