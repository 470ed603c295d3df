"""`recall`."""

from jadis.cli.parser import Parser
from jadis.cli.terminal import complain, say_json, screen
from jadis.errors import UsageError
from jadis.memory import Memory
from jadis.views.timeline import show_outline, show_timeline

_FORMS = """\
forms:
  jadis recall [PERIOD]     today, yesterday, last week, 3 days ago, 2026-09, hier, lundi dernier...
                            By default, the last 7 days.
  jadis recall session ID   one session's outline"""


def recall(parser: Parser, memory: Memory) -> None:
    parser.epilog = _FORMS
    parser.add_argument("--project", action="append", metavar="NAME")
    parser.add_argument("--agent", action="append", metavar="NAME")
    parser.flag("--all", does="show scripted and empty sessions too")
    parser.json_flag()
    given = parser.parse_with_text("WHAT", "a period, or one of the forms below")
    if given.words[:1] == ["session"]:
        _session(memory, given.words[1:], given.json)
        return
    timeline = memory.recall(given.text, project=given.project, agent=given.agent, everything=given.all)
    for notice in timeline.notices:
        complain(notice)
    if given.json:
        say_json([session.as_dict() for session in timeline])
    else:
        show_timeline(screen(), timeline)


def _session(memory: Memory, words: list[str], as_json: bool) -> None:
    if len(words) != 1:
        raise UsageError("Give one session's id, or its start: `jadis recall session 3f9a1c2b`.")
    outline = memory.recall_session(words[0])
    if as_json:
        say_json(outline.as_dict())
    else:
        show_outline(screen(), outline)
