"""`bench`."""

from pathlib import Path

from jadis.bench.questions import read_questions
from jadis.bench.table import show_report
from jadis.bench.trials import measure
from jadis.cli.parser import Parser
from jadis.cli.terminal import TerminalReporter, say_json, screen
from jadis.memory import Memory

_EXAMPLE = """\
example of QUESTIONS:
  question,file
  Why SQLite and not Postgres?,decisions/storage.md
  mal sous le pied le matin,[[Aponévrosite]] | 2026-03-02"""


def bench(parser: Parser, memory: Memory) -> None:
    parser.epilog = _EXAMPLE
    parser.add_argument("questions", type=Path, metavar="QUESTIONS", help="a CSV or JSON Lines file")
    parser.json_flag()
    given = parser.parse()
    report = measure(memory, read_questions(given.questions, memory), TerminalReporter())
    if given.json:
        say_json(report.as_dict())
    else:
        show_report(screen(), report)
