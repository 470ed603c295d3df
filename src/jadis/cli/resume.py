"""The `resume` command."""

import os
import re
import shutil
import subprocess
import sys

from jadis import JadisError, Memory
from jadis.cli.command import Arguments, Flag, Option, command
from jadis.cli.options import agents_with
from jadis.cli.terminal import warn
from jadis.clients.base import Resumable
from jadis.views.page import without_controls

_SPECIAL_TO_CMD = re.compile(r'["%!&|<>^\r\n]')


@command(
    Option("session", metavar="ID", help="the start of its id, or its note's path"),
    Option("--agent", metavar="NAME", completions=agents_with(Resumable), help="hand it over to this client"),
    Flag("--print", help="only show the command"),
)
def resume(args: Arguments, memory: Memory) -> None:
    plan = memory.resume(args.session, agent=args.agent)
    warn(*plan.notices)
    if args.print:
        print(without_controls(plan.for_shell()))  # A hand-over is already defused, and must keep its wrapper.
        return
    if not (program := shutil.which(plan.command[0])):
        raise JadisError(f"`{plan.command[0]}` is not on your PATH. Install it, or name another client with --agent.")
    if program.lower().endswith((".cmd", ".bat")) and any(map(_SPECIAL_TO_CMD.search, plan.command)):
        raise JadisError(
            f"{program} is a batch file, which could run a part of this session's id as a command. "
            f"Start `{plan.command[0]}` yourself, and choose the session there."
        )
    argv = [os.path.abspath(program), *plan.command[1:]]
    os.chdir(plan.folder)
    if sys.platform == "win32":  # Windows cannot replace one process with another.
        sys.exit(subprocess.call(argv))
    os.execve(argv[0], argv, os.environ | {"PWD": plan.folder})
