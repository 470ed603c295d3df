"""`recall` and `resume`."""

import os
import re
import sys
from argparse import Namespace
from contextlib import suppress
from itertools import groupby

from jadis.cli.parser import Parser, positive
from jadis.cli.terminal import complain, say, say_json, screen
from jadis.errors import JadisError, UsageError
from jadis.memory import Memory
from jadis.periods import respelled_period, split_period

_FORMS = """\
forms:
  jadis recall [PERIOD]        today, yesterday, last week, 3 days ago, 2026-09, hier, lundi dernier...
                               By default, the last 7 days.
  jadis recall topic TEXT...   the state of a subject. Each quoted TEXT is one wording of it
  jadis recall [PERIOD] WORDS  the same, within a period
  jadis recall file PATH       the sessions that read or changed a file
  jadis recall session ID      one session's outline
  jadis recall graph [PERIOD]  a page that shows how sessions, files and actions hang together"""


def recall(parser: Parser, memory: Memory) -> None:
    parser.epilog = _FORMS
    parser.add_argument("--project", action="append", metavar="NAME")
    parser.add_argument("--agent", action="append", metavar="NAME")
    parser.flag("--all", does="show scripted and empty sessions too; for a file, every session")
    parser.json_flag()
    option = parser.add_argument_group("for a topic").add_argument
    option("-c", "--source", "--collection", dest="collection", action="append", metavar="NAME")
    option("--budget", type=positive, default=2000, metavar="N", help="in tokens (2,000)")
    option("--semantic", action="store_true", help="search by meaning too")
    option = parser.add_argument_group("for the graph").add_argument
    option("-o", "--output", metavar="FILE", help="where to write the page")
    option("--no-open", action="store_true", help="do not open it")
    given = parser.parse_with_text("WHAT", "a period, or one of the forms below")
    form, *rest = given.words or [""]
    if form == "topic":
        _topic(memory, given, _wordings(rest), None)
    elif form == "file":
        _file(memory, given, " ".join(rest))
    elif form == "session":
        _session(memory, given, rest)
    elif form == "graph" and (not rest or given.output or given.no_open or split_period(" ".join(rest))[1] == ""):
        from jadis.cli.graphing import show_graph

        scope = {"project": given.project, "agent": given.agent, "everything": given.all}
        show_graph(memory, " ".join(rest), **scope, output=given.output, open_it=not given.no_open, as_json=given.json)
    elif not rest and _names_a_session(memory, form):
        _session(memory, given, [form])
    else:
        period, words = split_period(given.text)
        if words:
            is_found = _topic(memory, given, [words] if period else _wordings(given.words), period)
            if not is_found and (meant := respelled_period(given.text)):
                complain(f"That was read as a topic. For the period, run `jadis recall {meant}`.")
        else:
            _timeline(memory, given, period)


def _names_a_session(memory: Memory, word: str) -> bool:
    """As the timeline prints it. A commit's hash looks the same, and is a topic."""
    with suppress(JadisError):
        return bool(re.fullmatch(r"[0-9a-f]{8}[0-9a-f-]*", word) and memory.recall_session(word))
    return False


def _wordings(arguments: list[str]) -> list[str]:
    """Each quoted argument is one. Unquoted words are joined."""
    runs = groupby(arguments, key=lambda argument: " " in argument)
    return [wording for is_quoted, run in runs for wording in (run if is_quoted else [" ".join(run)])]


def _timeline(memory: Memory, given: Namespace, period: str | None) -> None:
    from jadis.views.timeline import show_timeline

    timeline = memory.recall(period, project=given.project, agent=given.agent, everything=given.all)
    for notice in timeline.notices:
        complain(notice)
    if given.json:
        say_json([session.as_dict() for session in timeline])
    else:
        show_timeline(screen(), timeline)


def _topic(memory: Memory, given: Namespace, wordings: list[str], period: str | None) -> bool:
    """Returns whether it was plainly found."""
    from jadis.views.subjects import show_topic

    options = {name: getattr(given, name) for name in ("collection", "project", "agent", "budget", "semantic")}
    topic = memory.recall_topic(*wordings, period=period, **options)
    if given.json:
        say_json(topic.as_dict())
    else:
        show_topic(screen(), topic)
    return bool(topic.latest and not topic.notices)


def _file(memory: Memory, given: Namespace, path: str) -> None:
    from jadis.views.subjects import show_file_history

    history = memory.recall_file(path, project=given.project, agent=given.agent, everything=given.all)
    if given.json:
        for notice in history.notices:
            complain(notice)
        say_json([each.as_dict() for each in history])
    else:
        show_file_history(screen(), path, history)


def _session(memory: Memory, given: Namespace, words: list[str]) -> None:
    from jadis.views.timeline import show_outline

    if len(words) != 1:
        raise UsageError("Give one session's id, as in `jadis recall session 3f9a1c2b`, or use `recall topic`.")
    outline = memory.recall_session(words[0])
    if given.json:
        say_json(outline.as_dict())
    else:
        show_outline(screen(), outline)


def resume(parser: Parser, memory: Memory) -> None:
    import shutil
    import subprocess

    parser.add_argument("session", metavar="ID", help="the start of its id, or its note's path")
    parser.add_argument("--agent", metavar="NAME", help="hand it over to this client")
    parser.flag("--print", does="only show the command")
    given = parser.parse()
    plan = memory.resume(given.session, agent=given.agent)
    for notice in plan.notices:
        complain(notice)
    if given.print:
        say(plan.for_shell())
        return
    if not (program := shutil.which(plan.command[0])):
        raise JadisError(f"`{plan.command[0]}` is not on your PATH. Install it, or name another client with --agent.")
    command = [os.path.abspath(program), *plan.command[1:]]
    os.chdir(plan.folder)
    if sys.platform == "win32":  # where a process cannot take another's place
        sys.exit(subprocess.call(command))
    os.execve(command[0], command, os.environ | {"PWD": plan.folder})
