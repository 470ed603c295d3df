"""The `mcp` command."""

from jadis import Memory, clients
from jadis.cli.command import Arguments, Option, command
from jadis.clients.base import Installable
from jadis.setup.installation import is_in_settings
from jadis.system.places import Places


@command(Option("--plugin", metavar="AGENT", help="offer no tools if this agent also has the server from `setup`"))
def mcp(args: Arguments, _memory: Memory) -> None:
    from jadis.mcp import serve  # The MCP SDK is slow to import, and the help and completion do not need it.

    is_second = args.plugin and is_in_settings(clients.load_as(args.plugin, Installable), Places(), "jadis")
    serve(with_tools=not is_second)
