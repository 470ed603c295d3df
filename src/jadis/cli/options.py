"""The options that several commands share."""

from argparse import ArgumentTypeError
from functools import partial
from typing import TYPE_CHECKING

from jadis import Memory, clients
from jadis.cli.command import Command, Completions, Flag, Group, Option

if TYPE_CHECKING:
    from jadis.clients.base import Client


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text[:18]):
        raise ArgumentTypeError(f"needs a whole number of 1 or more, not {text!r}")
    return int(text[:18])


def collection_names(memory: Memory, _typed: list[str]) -> list[str]:
    return [collection.name for collection in memory.defined_collections()]


PERIODS = ("today", "yesterday", "this-week", "last-week", "last-month")  # Each is one word, so it needs no quotes.

Number = partial(Option, type=_positive, metavar="N")  # An option that takes a whole number of 1 or more.
Names = partial(Option, action="append", metavar="NAME")  # An option that may be repeated.

JSON = Flag("--json", help="print JSON")
TEXT = Flag("--text", dest="as_text", help="print text, which is the default")
YES = Flag("-y", "--yes", help="do not ask")
COLLECTION = Names(
    "-c", "--source", "--collection", dest="collection", completions=collection_names, help="may be repeated"
)
PROJECT = Names("--project", help="only this project; may be repeated")


def agents_with(part: "type[Client]") -> Completions:
    """Offer the agents that have an optional part. They are loaded only when Tab is pressed."""
    return lambda *_: clients.names_of(part)


AGENT = Names("--agent", completions=clients.NAMES, help="only this agent's sessions; may be repeated")
SINCE = Option("--since", metavar="PERIOD", completions=PERIODS, help="a date, or words such as 'last week'")
UNTIL = Option("--until", metavar="PERIOD", completions=PERIODS, help="its last day is included")


def accepting_text(command: Command) -> Command:
    """Give `--text` to a command and its sub-commands, so that nobody has to know which of them need it."""
    options = [each for each in command.options if each is not JSON]
    if not command.find_option("--text"):
        options.append(Group("formats", [JSON, TEXT], exclusive=True) if JSON in command.options else TEXT)
    return command._replace(options=options, subcommands=[accepting_text(each) for each in command.subcommands])
