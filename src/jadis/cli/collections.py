"""`collection` and `context`."""

from jadis.cli.parser import Parser
from jadis.cli.terminal import say, say_json
from jadis.config import DEFAULT_MASK
from jadis.memory import Memory
from jadis.places import Places
from jadis.status import CollectionInfo
from jadis.text import count
from jadis.views.page import styled


def collection(parser: Parser, memory: Memory) -> None:
    actions = parser.add_subparsers(dest="action")
    add = actions.add_parser("add", help="search a folder of Markdown notes")
    add.add_argument("path", metavar="PATH")
    add.add_argument("--name", help="by default, the folder's")
    add.add_argument("--mask", metavar="GLOB", help="which files, such as '{goals,research}/**/*.md'")
    add.add_argument("--kind", help="for the notes that name none")
    add.flag("--chat", does="it holds an assistant's logs, as JSON Lines")
    actions.add_parser("list", aliases=["ls"], help="list the collections").json_flag()
    actions.add_parser("remove", aliases=["rm"], help="stop searching one; its files stay").add_argument("name")
    rename = actions.add_parser("rename", aliases=["mv"], help="give one another name")
    rename.add_argument("old")
    rename.add_argument("new")
    given = parser.parse()

    if given.action == "add":
        added = memory.add_collection(given.path, given.name, mask=given.mask, kind=given.kind, chat=given.chat)
        notes = sum(each.notes for each in memory.collections() if each.name == added.name and not each.built_in)
        advice = "`jadis update` indexes them." if notes else f"No file in {added.path} matches {added.mask} yet."
        say(f"Added the collection {added.name}, with {count(notes, 'log' if added.chat else 'note')}.", advice)
    elif given.action in ("remove", "rm"):
        memory.remove_collection(given.name)
        say(f"Removed the collection {given.name}. Its files are untouched.")
    elif given.action in ("rename", "mv"):
        memory.rename_collection(given.old, given.new)
        say(f"Renamed the collection {given.old} to {given.new}.")
    else:
        show_collections(memory.collections(), as_json=getattr(given, "json", False))


def show_collections(collections: list[CollectionInfo], *, as_json: bool = False, indent: str = "") -> None:
    if as_json:
        say_json([each.as_dict() for each in collections])
        return
    width = max(len(each.name) for each in collections)
    for each in collections:
        details = [
            Places().abbreviate(each.path),
            each.mask if each.mask != DEFAULT_MASK else None,
            each.kind and f"kind {each.kind}",
        ]
        name, notes = f"{indent}{each.name:<{width}}", f"{count(each.notes, 'note'):>12}"
        say(styled(name, "bold"), notes, styled(" · ".join(filter(None, details)), "dim"), between="  ")


def context(parser: Parser, memory: Memory) -> None:
    actions = parser.add_subparsers(dest="action")
    add = actions.add_parser("add", help="describe a folder; its search results carry these words")
    add.add_argument("path", metavar="PATH", help="a folder, jadis://collection/folder, or / for everything")
    add.add_argument("text", nargs="+", metavar="TEXT")
    actions.add_parser("list", aliases=["ls"], help="list the contexts").json_flag()
    actions.add_parser("rm", aliases=["remove"], help="remove one").add_argument("path", metavar="PATH")
    given = parser.parse()

    if given.action == "add":
        say(f"Set the context of {memory.add_context(given.path, ' '.join(given.text))}.")
    elif given.action in ("rm", "remove"):
        say(f"Removed the context of {memory.remove_context(given.path)}.")
    elif getattr(given, "json", False):
        say_json([{"path": path, "context": text} for path, text in memory.contexts().items()])
    elif contexts := memory.contexts():
        for path, text in contexts.items():
            say(styled(path, "accent"), text, between="  ")
    else:
        say("No context yet. `jadis context add PATH TEXT` adds one.")
