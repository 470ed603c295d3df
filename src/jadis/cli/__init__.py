"""The command line: parse, call `Memory`, print."""

import io
import os
import sys
from collections.abc import Callable
from importlib import import_module
from keyword import iskeyword

from jadis import Caller, JadisError, Memory, UsageError, __version__
from jadis.cli.command import Command
from jadis.cli.options import accepting_text
from jadis.cli.parser import Parser
from jadis.cli.terminal import TerminalReporter, say, warn
from jadis.system.files import NotTextError, is_failure

# Each command's module and summary. The summary is here so that `jadis --help` need not import every module.
COMMANDS = {
    "demo": ("demo", "See it work on an invented vault, in a throwaway folder"),
    "setup": ("setup", "Wire jadis into your agents and your vault, and import all history"),
    "uninstall": ("setup", "Remove what setup added to your agents. The notes stay"),
    "collection": ("collection", "Add, list, remove or rename the folders of notes to search"),
    "context": ("collection", "Say what a folder holds"),
    "update": ("update", "Archive new sessions and index what changed"),
    "import": ("importing", "Archive the conversations of a ChatGPT or Claude.ai data export"),
    "embed": ("update", "Prepare search by meaning: download the model once, and embed what is new"),
    "status": ("status", "Show what is in the memory, and what needs attention"),
    "search": ("search", "Search by keyword"),
    "vsearch": ("search", "Search by meaning"),
    "query": ("search", "Search by keyword and meaning together"),
    "get": ("get", "Print a note, or some of its lines"),
    "multi-get": ("get", "Print the notes that match a glob"),
    "ls": ("get", "List the notes"),
    "recall": ("recall", "Recall a period, a topic, a file or a session, or draw the graph"),
    "resume": ("resume", "Reopen a session, in its own client or another"),
    "actions": ("actions", "List what your agents did: issues, pull requests, deploys, payments"),
    "remember": ("actions", "Add a decision or a rule to the journal"),
    "rules": ("facts", "List your standing rules, or pin or drop one"),
    "todo": ("facts", "Show the work that sessions left open, and your notes' open tasks"),
    "fixes": ("facts", "Show when an error was seen before, and what fixed it"),
    "commands": ("facts", "List the commands that work in this project"),
    "remind": ("remind", "List the reminders that agents got, or replay a prompt and explain the decision"),
    "forget": ("forget", "Remove a session from the archive, the journal and the index, for good"),
    "recover": ("recover", "Write the session notes that went missing again, from their logs"),
    "bench": ("bench", "Measure each way to search, on your own questions"),
    "completion": ("completion", "Print the completion script for bash, zsh or fish"),
    "serve": ("serve", "Browse the memory in a page, and serve it to other machines"),
    "mcp": ("mcp", "Serve the memory over MCP, on standard input and output"),
    "hook": ("hook", "Handle one of an agent's hook events, read from standard input"),
}
_PROTOCOLS = ("mcp", "hook")  # These commands answer a program, and print no text.


def run(arguments: list[str], dispatch: Callable[[list[str]], None] | None = None) -> int:
    """Run a command line, turn any error into a message, and return the exit code. `qmd` brings its own `dispatch`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        (dispatch or _dispatch)(arguments)
        sys.stdout.flush()
    except JadisError as error:
        warn(str(error))
        return error.exit_code
    except BrokenPipeError:  # The reader has gone, as in `jadis ls | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        warn("Interrupted. Nothing is lost: run it again to go on.")
        return 130
    except BaseException as error:
        if os.environ.get("JADIS_DEBUG") or not is_failure(error):
            raise
        warn(_describe(error))
        return 1
    return 0


def load(name: str) -> Command:
    """Import one command's module, and return the declaration that has the command's name there."""
    module, summary = COMMANDS[name]
    declared: Command = getattr(import_module(f"{__name__}.{module}"), name.replace("-", "_") + "_" * iskeyword(name))
    if name not in _PROTOCOLS:
        declared = accepting_text(declared)
    return declared._replace(name=name, summary=summary)


def open_memory() -> Memory:
    """Return the memory for the agent session, if any, that this process was started from."""
    return Memory(reporter=TerminalReporter(), caller=Caller.from_environment())


def _dispatch(arguments: list[str]) -> None:
    name, *rest = arguments or ["--help"]
    if name == "help":
        name, rest = (rest[0], ["--help"]) if rest else ("--help", [])
    if name in ("-h", "--help"):
        say(_help())
    elif name in ("-V", "--version"):
        say(f"jadis {__version__}")
    elif arguments[:2] == ["completion", "--after"]:  # What follows is a half-typed line, which no parser would accept.
        from jadis.cli.completion import print_completions

        print_completions(rest[1:])
    elif name in COMMANDS:
        command = load(name)
        args = Parser(f"jadis {name}", command, description=f"{command.summary}.").parse(rest)
        args.run(args, open_memory())
    else:
        from difflib import get_close_matches

        guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name, COMMANDS, 1))
        raise UsageError(f"There is no command {name!r}.{guess} `jadis --help` lists them.")


def _help() -> str:
    commands = "\n".join(f"  {name:<12}{summary}" for name, (_, summary) in COMMANDS.items())
    return (
        "usage: jadis COMMAND [OPTIONS]\n\nOne local memory for coding agents.\n\n"
        f"{commands}\n\n`jadis COMMAND --help` gives a command's options."
    )


def _describe(error: BaseException) -> str:
    if isinstance(error, NotTextError):
        return f"{error.filename} cannot be read: {error.strerror}. Restore it or move it away, then try again."
    if isinstance(error, OSError) and error.strerror:
        where = f": {error.filename}" if error.filename else ""
        return f"{error.strerror}{where}. Check that it can be written to and has room, then try again."
    return f"{type(error).__name__}: {error}. Try `jadis update --rebuild`; JADIS_DEBUG=1 shows where this arose."
