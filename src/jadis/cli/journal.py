"""`actions` and `remember`."""

from jadis.cli.parser import Parser, positive
from jadis.cli.terminal import complain, say, say_json, screen
from jadis.memory import Memory
from jadis.views.actions import show_actions

_SHOWN = 50


def actions(parser: Parser, memory: Memory) -> None:
    parser.flag("--all", does="every line, with the minor actions: commits, pushes and comments")
    parser.flag("--check", does="ask GitHub and GitLab for the state of each line shown, through gh or glab")
    parser.add_argument("--repo", metavar="OWNER/NAME", help="or either half")
    parser.add_argument("--project", action="append", metavar="NAME")
    parser.add_argument("--since", metavar="PERIOD")
    parser.add_argument("--until", metavar="PERIOD")
    parser.add_argument("-n", "--limit", type=positive, metavar="N", help=f"how many lines ({_SHOWN} as text)")
    parser.json_flag()
    given = parser.parse_with_text("TEXT", "words to look for")
    filters = {name: getattr(given, name) for name in ("repo", "project", "since", "until")}
    found = memory.actions(given.text, everything=given.all, **filters)
    for notice in found.notices:
        complain(notice)
    shown = found[: given.limit or (None if given.all or (given.json and not given.check) else _SHOWN)]
    shown = memory.check(shown) if given.check else shown
    if given.json:
        say_json([action.as_dict() for action in shown])
    else:
        show_actions(screen(), shown, len(found))


def remember(parser: Parser, memory: Memory) -> None:
    given = parser.parse_with_text("TEXT", "what to keep, such as a decision and its reason")
    say("Remembered:", memory.remember(given.text))
