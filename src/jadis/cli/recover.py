"""The `recover` command."""

from jadis import Memory
from jadis.cli.command import Arguments, Flag, Option, command
from jadis.cli.options import JSON
from jadis.cli.terminal import say, say_json
from jadis.system.places import Places
from jadis.text import count
from jadis.views.page import styled

_IDS = Option("ids", nargs="*", metavar="ID", help="the start of a session's id, or its note's name; all by default")
_DISMISS = Flag("--dismiss", help="they were deleted on purpose: stop reporting them")
_DRY_RUN = Flag("--dry-run", help="only list them")

_HEADINGS = {
    "missing": "{notes} missing. `jadis recover` writes them again:",
    "recovered": "{notes} recovered. A log does not hold what you wrote in a note yourself:",
    "dismissed": "{notes} taken as deleted on purpose:",
    "lost": "{notes} not recovered, since the log is gone, unreadable or excluded here. "
    "Look in your backups, or run `jadis import` again if it came from an export:",
}


@command(_IDS, _DISMISS, _DRY_RUN, JSON)
def recover(args: Arguments, memory: Memory) -> None:
    notes = memory.recover(args.ids, dismiss=args.dismiss, dry_run=args.dry_run)
    if args.json:
        say_json([note.as_dict() for note in notes])
        return
    if not notes:
        say("No session note is missing.")
    for state, heading in _HEADINGS.items():
        if found := [note for note in notes if note.state == state]:
            say(styled(heading.format(notes=count(len(found), "note")), "bold"))
        for note in found:
            say(" ", Places().abbreviate(note.path), styled(f"({note.agent})", "dim"))
