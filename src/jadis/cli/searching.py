"""`search`, `vsearch` and `query`."""

import argparse
import sys
from collections.abc import Callable
from typing import Any

from jadis.cli import formats
from jadis.cli.parser import Parser, positive
from jadis.errors import UsageError
from jadis.memory import Memory
from jadis.search.results import Result, Results

_SYNTAX = """\
examples:
  jadis search video workflow -c notes -n 3
  jadis search 'pourquoi la séance était-elle annulée ?' --since "last month"
  jadis search '"exact phrase"' -excluded"""


def search(parser: Parser, memory: Memory) -> None:
    _run(parser, memory.search)


def vsearch(parser: Parser, memory: Memory) -> None:
    _run(parser, memory.vsearch)


def query(parser: Parser, memory: Memory) -> None:
    _run(parser, memory.query)


def _run(parser: Parser, find: Callable[..., Results[Result]]) -> None:
    given, options = _parse(parser)
    formats.show(find(given.text, **options), given.format or ("text" if sys.stdout.isatty() else "json"))


def _parse(parser: Parser) -> tuple[argparse.Namespace, dict[str, Any]]:
    parser.epilog = _SYNTAX.replace("jadis search", parser.prog)
    only = parser.add_argument_group("filters").add_argument
    only("-c", "--source", "--collection", dest="collection", action="append", metavar="NAME", help="may be repeated")
    only("--kind", action="append", metavar="A,B", help="such as decision or session")
    only("--tag", action="append", metavar="TAG", help="if repeated, a note needs them all")
    only("--since", metavar="PERIOD", help="a date, or words such as 'last week'")
    only("--until", metavar="PERIOD", help="its last day is included")
    only("--project", action="append", metavar="NAME")
    only("--agent", action="append", metavar="NAME")
    only("--session", metavar="ID")
    parser.add_argument("-n", "--limit", type=positive, metavar="N", help="how many results (8)")
    parser.flag("--all", does="every result")
    parser.add_argument("--min-score", type=_score, default=0, metavar="S", help="from 0 to 1")
    parser.flag("--full", does="whole notes, not excerpts")
    parser.flag("--explain", does="show the parts of each score")
    choice = parser.add_argument_group("formats (text on a terminal, JSON in a pipe)").add_mutually_exclusive_group()
    for name in formats.NAMES:
        choice.add_argument(f"--{name}", dest="format", action="store_const", const=name)

    given = parser.parse_with_text("TEXT", "keywords or a question, in French or English")
    if not given.words:
        raise UsageError(f"Say what to look for, as in `{parser.prog} video workflow`.")
    passed_on = ("collection", "kind", "tag", "since", "until", "project", "agent", "session")
    options = {name: getattr(given, name) for name in (*passed_on, "min_score", "full", "explain")}
    return given, options | {"limit": given.limit or (None if given.all else 8)}


def _score(text: str) -> float:
    try:
        score = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        score = -1
    if not 0 <= score <= 1:
        raise argparse.ArgumentTypeError(f"needs a number from 0 to 1, not {text!r}")
    return score
