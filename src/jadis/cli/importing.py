"""The `import` command."""

from jadis import Memory
from jadis.cli.command import Arguments, Option, command
from jadis.cli.options import JSON
from jadis.cli.terminal import say, say_json

_FILES = Option("files", nargs="+", metavar="FILE", help="the export's ZIP, its folder, or its JSON file")


@command(_FILES, JSON, epilog="Importing again, or a newer export, adds only what is new.")
def import_(args: Arguments, memory: Memory) -> None:
    done = memory.import_export(*args.files)
    if args.json:
        say_json(done._asdict())
    else:
        say(done.describe())
