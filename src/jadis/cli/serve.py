"""The `serve` command."""

import sys
from argparse import ArgumentTypeError

from jadis import Memory
from jadis.cli.browser import open_in_browser
from jadis.cli.command import Arguments, Flag, Option, command
from jadis.cli.options import JSON, Names
from jadis.cli.terminal import TerminalReporter, say, say_json, warn
from jadis.views.page import styled


def _port(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and int(text) < 65536):
        raise ArgumentTypeError(f"needs a number from 0 to 65535, not {text!r}")
    return int(text)


@command(
    Option("--host", default="127.0.0.1", metavar="H", help="the address to listen on (127.0.0.1, this machine only)"),
    Option("--port", type=_port, default=5234, metavar="N", help="the port (5234); 0 takes any free one"),
    Names("--allow-host", help="another name by which it is reached, as behind a proxy; may be repeated"),
    Flag("--no-open", help="do not open the page in a browser"),
    Flag("--token", help="print the token, and do not serve"),
    JSON,
)
def serve(args: Arguments, _: Memory) -> None:
    from jadis.serve.access import read_token
    from jadis.serve.server import Server

    if args.token:
        say_json({"token": read_token()}) if args.json else say(read_token())
        return
    server = Server(args.host, args.port, args.allow_host or ())

    def announce() -> None:
        page, mcp = server.signing_in(), f"{server.address}/mcp"
        if args.json:
            say_json({"address": server.address, "page": page, "mcp": mcp})
        else:
            say("Page:", styled(page, "accent"), styled("(signs one browser in)", "dim"))
            say("MCP: ", styled(mcp, "accent"), styled("(`jadis serve --token` prints its token)", "dim"))
            say("Ctrl-C stops it.")
        sys.stdout.flush()
        if not server.is_loopback:
            warn("Other machines can reach it, and HTTP is not encrypted. Keep it to a private network.")
        if not args.no_open:
            open_in_browser(server.signing_in())

    server.run(TerminalReporter(), announce)
