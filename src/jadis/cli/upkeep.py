"""`update`, `status` and `demo`."""

import argparse

from jadis.cli.parser import Parser
from jadis.cli.terminal import say, say_json, styled
from jadis.memory import Memory
from jadis.places import Places
from jadis.text import count


def update(parser: Parser, memory: Memory) -> None:
    parser.flag("--rebuild", does="read every log again, and build the index afresh")
    parser.add_argument("--background", action="store_true", help=argparse.SUPPRESS)
    parser.json_flag()
    given = parser.parse()
    if given.background:
        from jadis.work import run_coalesced

        run_coalesced(Places().state, memory.update)
        return
    done = memory.update(rebuild=given.rebuild)
    if given.json:
        say_json(done._asdict())
        return
    say("Sessions:", _changes(new=done.new_sessions, updated=done.updated_sessions))
    say(f"Index: {count(done.notes, 'note')};", _changes(added=done.added, changed=done.changed, removed=done.removed))
    if not done.notes:
        say("The memory is empty. `jadis collection add PATH` adds a folder of notes.")


def _changes(**counts: int) -> str:
    return (", ".join(f"{number:,} {what}" for what, number in counts.items() if number) or "nothing new") + "."


def status(parser: Parser, memory: Memory) -> None:
    from jadis.cli.collections import show_collections

    parser.json_flag()
    given = parser.parse()
    state = memory.status()
    if given.json:
        say_json(state.as_dict())
        return
    short = Places().abbreviate
    updated = state.updated and f"({count(state.passages, 'passage')}, updated {state.updated[:16].replace('T', ' ')})"
    say(styled("Config ", "bold"), short(state.config))
    say(styled("Archive", "bold"), short(state.archive))
    say(styled("Index  ", "bold"), short(state.index_folder), updated)
    say(styled("\nCollections", "bold"))
    show_collections(state.collections, indent="  ")
    say(styled("\nAgents", "bold"))
    for agent in state.agents:
        say(f"  {agent.name}: {count(agent.sessions, 'session')} archived, {count(agent.logs, 'log')} on disk")
    if state.problems:
        say(styled("\nNeeds attention", "warning"))
    for problem in state.problems:
        say(" ", problem)


def demo(parser: Parser, _: Memory) -> None:
    from jadis.cli.tour import give_tour

    parser.parse()
    give_tour()
