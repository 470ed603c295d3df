"""qmd's flags. It has one set for all its commands, which may come before the command's name."""

import argparse

from jadis.cli.parser import Parser, positive
from jadis.errors import UsageError

_FORMATS = ("cli", "json", "files", "csv", "md", "xml")
# These tune models and steps that jadis does not have, so they change nothing.
_IDLE_FLAGS = ("--no-rerank", "--no-gpu")
_IDLE_VALUES = ("--intent", "--chunk-strategy", "--timeout", "--max-docs-per-batch", "--max-batch-mb")
_ABOUT = """\
This is jadis, standing in for qmd.

  search | vsearch | query TEXT     by keyword, by meaning, or both; query takes lex: and vec: lines
  get FILE[:LINE[:COUNT]]           a note, by its address, path or #docid
  multi-get GLOB                    several notes, by globs or names with commas between
  ls [COLLECTION[/FOLDER]]
  collection add PATH | list | show NAME | remove NAME | rename OLD NEW
  context add [PATH] TEXT | list | rm PATH
  update, embed, status"""


def parse(arguments: list[str], version: str) -> argparse.Namespace:
    parser = Parser("qmd", _ABOUT, arguments, usage="qmd COMMAND [OPTIONS]")
    add = parser.add_argument
    add("-v", "--version", action="version", version=version)
    add("-c", "--collection", action="append", metavar="NAME", help="search only there; may be repeated")
    add("-n", type=positive, metavar="N", help="how many results (5, or 20 as JSON or files)")
    parser.flag("--all", does="every result")
    add("--min-score", type=float, metavar="S", help="from 0 to 1")
    parser.flag("--full", does="whole notes, not snippets")
    parser.flag("--explain", does="show the parts of each score")
    add("--format", type=str.lower, choices=_FORMATS, default="cli", help="also as --json, --files and so on")
    for name in _FORMATS[1:]:
        add(f"--{name}", dest="format", action="store_const", const=name, help=argparse.SUPPRESS)
    add("--line-numbers", action=argparse.BooleanOptionalAction, help="on for get and multi-get")
    parser.flag("--full-path", does="paths on disk, in place of addresses and docids")
    add("--from", dest="line", type=positive, metavar="LINE", help="the first line to get")
    add("-l", dest="lines", type=positive, metavar="N", help="at most this many lines of each note")
    add("--max-bytes", type=positive, default=65536, metavar="N", help="multi-get skips larger notes")
    add("--name", help="of the collection to add")
    add("--mask", "--glob", metavar="GLOB", help="its files")
    parser.flag("-f", "--force", does="embed every passage again")
    add("--index", default="index", help=argparse.SUPPRESS)
    add("-C", "--candidate-limit", help=argparse.SUPPRESS)
    for name in (*_IDLE_FLAGS, "--pull"):
        add(name, action="store_true", help=argparse.SUPPRESS)
    for name in _IDLE_VALUES:
        add(name, help=argparse.SUPPRESS)

    given = parser.parse_with_text("COMMAND", argparse.SUPPRESS)
    if given.index != "index":
        raise UsageError("jadis has one index, so --index cannot name another. Add a collection, and pick it with -c.")
    given.help_text = parser.format_help
    return given


def require(given: argparse.Namespace, count: int, usage: str) -> list[str]:
    """The command's words, of which there must be at least `count`."""
    if len(given.words) < count:
        raise UsageError(f"Usage: qmd {usage}")
    return list(given.words)
