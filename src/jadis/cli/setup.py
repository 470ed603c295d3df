"""The `setup` and `uninstall` commands."""

import shlex
import sys
from functools import cache

from jadis import JadisError, Memory, clients
from jadis.cli.collection import show_skipped
from jadis.cli.command import Arguments, Flag, Option, command
from jadis.cli.options import YES, Names, agents_with
from jadis.cli.terminal import ask, say, warn
from jadis.cli.update import show_update
from jadis.clients.base import Installable, WithHooks
from jadis.config import NO_PROJECT
from jadis.setup.installation import is_temporary
from jadis.setup.plan import Plan
from jadis.setup.status import collections, stale_skips
from jadis.setup.suggestions import name_of
from jadis.system.places import Places
from jadis.text import count, duration
from jadis.views.page import styled

_PROJECTS_SHOWN = 20


@command(
    Option("vault", nargs="?", metavar="VAULT", help="your folder of Markdown notes"),
    Option("--archive", metavar="DIR", help="where sessions go (VAULT/Jadis)"),
    Names("--agent", default=[], completions=agents_with(Installable), help="by default, each that is in use"),
    Names("--exclude", default=[], metavar="PROJECT", help="never archive it"),
    Flag("--no-semantic", help="keywords only: download no model"),
    YES,
    Flag("--dry-run", help="only show the plan"),
)
def setup(args: Arguments, memory: Memory) -> None:
    plan = memory.plan_setup(
        args.vault, archive=args.archive, agents=args.agent, exclude=args.exclude, semantic=not args.no_semantic
    )
    for show in (_show_history, _show_folders, _show_shared, _show_agents, _show_qmd):
        show(plan)
    if plan.model_mb:
        asks = "downloads" if args.yes else "asks before it downloads"
        say(styled("Meaning", "bold"), f"{asks} a {plan.model_mb} MB model. --no-semantic keeps to keywords")
    if args.dry_run or not _agreed(args.yes):
        say("\nNothing was changed." + (" Add --yes to go ahead." if args.dry_run or not sys.stdin.isatty() else ""))
        return
    if not args.yes:
        _ask_about(plan)
    for problem in memory.setup(plan):
        warn(problem)
    if plan.set_aside:
        say("Set aside. `jadis uninstall` puts it back.")
    say()
    show_update(memory.update())
    _offer_meaning(memory, agreed=args.yes)
    _suggest(plan, memory)


def _agreed(yes: bool) -> bool:
    return yes or (sys.stdin.isatty() and ask("\nGo ahead?", default=True))


def _ask_about(plan: Plan) -> None:
    ask_once = cache(ask)  # Several agents may share one skills folder.
    for agent in plan.agents:
        others = " and ".join(map(Places().abbreviate, plan.skill_conflicts(agent)))
        if others and ask_once(f"Set {others} aside, so that /recall is jadis? If not, ours is /jadis.", default=False):
            plan.set_aside.add(agent.name)
    plan.imports_qmd = bool(plan.qmd) and ask("Import qmd's collections and contexts?", default=True)


def _offer_meaning(memory: Memory, *, agreed: bool) -> None:
    def accept(download_mb: int, seconds: float) -> bool:
        download = f"a download of {download_mb} MB, then " if download_mb else ""
        say(f"\nSearch by meaning takes {download}about {duration(seconds)} in the background.")
        if not (accepted := agreed or ask("Turn it on?", default=True)):
            say("Keywords only, then. `jadis embed` turns it on.")
        return accepted

    try:
        if memory.offer_meaning(accept):
            say("Embedding in the background. `jadis status` shows how far it is.")
    except JadisError as error:  # Everything else works without search by meaning.
        warn(str(error))


def _show_warnings(*warnings: str) -> None:
    for warning in warnings:
        say(styled(f"  {warning}", "warning"))


def _show_hint(text: str) -> None:
    say(styled(f"  {text}", "dim"))


def _show_qmd(plan: Plan) -> None:
    if lines := plan.qmd.describe():
        say(styled("qmd    ", "bold"), "\n".join(lines))
    _show_warnings(*plan.qmd.warnings)


def _show_history(plan: Plan) -> None:
    projects = plan.projects
    total = sum(project.sessions for project in projects)
    summary = f"{count(total, 'session')} in {count(len(projects), 'project')}" if total else "none yet"
    say(styled("History", "bold"), summary)
    shown = [project for at, project in enumerate(projects) if at < _PROJECTS_SHOWN or project.excluded]
    width = max((len(project.name) for project in shown), default=0)
    for name, sessions, first, excluded in shown:
        say(f"  {name:<{width}} {sessions:>5}  since {first}", styled("excluded" * excluded, "warning"))
    if len(shown) < len(projects):
        say("  and", ", ".join(project.name for project in projects if project not in shown))
    if projects:
        _show_hint("--exclude PROJECT keeps one out. Empty sessions are counted here, and get no note.")
    if any(project.name == NO_PROJECT for project in projects):
        _show_hint(f"The project {NO_PROJECT} has the sessions whose logs name no folder.")
    for item in plan.unmatched:
        _show_warnings(f"No session so far is of {item!r}. Check its spelling: --exclude takes one project.")
    if plan.after.excluded != plan.before.excluded and plan.before.sessions_folder.is_dir():
        _show_warnings("Notes that are already archived stay, until you delete them.")


def _show_folders(plan: Plan) -> None:
    config, short = plan.after, Places().abbreviate
    move, old_place = plan.move, short(plan.before.archive)
    say(styled("Archive", "bold"), short(config.archive), f"(moved from {old_place})" if move.files else None)
    if move.notes_staying or move.lines_staying:
        notes, lines = len(move.notes_staying), sum(map(len, move.lines_staying.values()))
        staying = f"{count(notes, 'note')} and {count(lines, 'journal line')}"
        say(f"  {staying} of excluded projects stay in {old_place}, and are no longer searched.")
    if exposure := plan.exposure():
        _show_warnings(f"This is in {' and '.join(exposure)}, so your sessions may leave this machine.")
        _show_hint("Secrets are redacted as far as they can be recognised. --archive DIR puts it elsewhere.")
    else:
        _show_hint("It is in no git repository, and in no synced folder that jadis can tell.")

    none = "none yet" if config.vault else "none: `jadis setup VAULT` adds a folder of notes"
    names = [f"{each.name} ({each.notes:,})" for each in collections(config, []) if not each.built_in]
    say(styled("Notes  ", "bold"), ", ".join(names) or none)
    show_skipped(config.skipped, "  ")
    is_another = plan.before.vault != config.vault and not plan.before.vault_is_missing
    if is_another and (kept := [name for name in config.skipped.values() if name in plan.before.skipped.values()]):
        advice = "`jadis collection add FOLDER` searches one"
        _show_warnings(f"Kept from the earlier vault: {', '.join(kept)}. {advice}.")
    _show_warnings(*stale_skips(config))


def _show_shared(plan: Plan) -> None:
    if not (exchange := plan.after.exchange):
        return
    adopted = {key: details for key, details in exchange.incoming.items() if details is not None}
    verb = "adopts the settings in" if exchange.exists and exchange.is_first else "keeps your settings in"
    say(styled("Shared ", "bold"), verb, Places().abbreviate(exchange.note.path))
    for word in dict.fromkeys(word for word, _ in sorted(adopted)):
        say(f"  {word}:", ", ".join(value for kind, value in adopted if kind == word))
    _show_hint("Whoever can read it sees your excluded projects' names and your redaction patterns.")
    _show_warnings(*exchange.problems)


def _show_agents(plan: Plan) -> None:
    places, short = plan.after.places, plan.after.places.abbreviate
    if not plan.agents:
        folders = ", ".join(short(agent.folder(places)) for agent in clients.having(WithHooks))
        say(styled("Agents ", "bold"), f"none found in {folders}, so no session will be archived")
        _show_hint("Run this again once you have used one, or name it now: --agent claude-code.")
        return
    say(styled("Agents ", "bold"), f"{len(plan.agents)} to set up")
    by_parts: dict[str, list[str]] = {}
    for agent in plan.agents:
        by_parts.setdefault(", ".join(plan.parts(agent)), []).append(f"{agent.title} ({short(agent.folder(places))})")
    for parts, agents in by_parts.items():
        say(f"  {', '.join(agents)}:", parts)
    for other in dict.fromkeys(other for agent in plan.agents for other in plan.skill_conflicts(agent)):
        _show_hint(f"Another recall skill is at {short(other)}. Unless you choose to set it aside, ours is /jadis.")
    if is_temporary(plan.command):
        _show_warnings(f"They call {short(plan.command[0])}, in a cache that may be cleared.")
        _show_hint("Install jadis with `uv tool install` or `pipx install`, and run this again.")


def _suggest(plan: Plan, memory: Memory) -> None:
    say(styled("\nReady.", "bold"), "Try:")
    day, words = memory.suggestions()
    if day:
        say(f"  jadis recall {day}")
    say(f"  jadis search {shlex.quote(words)}" if words else "  jadis demo")
    for agent in plan.agents[:1]:
        prefix = agent.skill_prefix(plan.after.places)
        skill = prefix + ("jadis:recall" if plan.is_by_plugin(agent) else plan.skill_name(agent))
        say(f"  {skill}", name_of(day) if day else words or None, styled(f"(in a new {agent.title} session)", "dim"))
    for agent in plan.agents:
        for obstacle in agent.obstacles(plan.after.places):
            say(styled(f"\n{agent.title}:", "warning"), obstacle)


@command(Names("--agent", default=[], completions=agents_with(Installable), help="by default, all of them"), YES)
def uninstall(args: Arguments, memory: Memory) -> None:
    places = Places()
    for agent in clients.having(Installable):
        if agent.has_plugin(places) and agent.name in (args.agent or clients.NAMES):
            say(f"The jadis plugin goes on working in {agent.title}, until you remove it there.")
    if not (titles := ", ".join(memory.uninstall(dry_run=True, agents=args.agent))):
        say(f"What `jadis setup` adds is not installed in {' or '.join(args.agent) or 'any agent'}.")
        return
    say(f"This takes jadis's hooks, skill, MCP server and permissions out of {titles}.")
    if not _agreed(args.yes):
        say("Nothing was changed." + " Add --yes to go ahead." * (not sys.stdin.isatty()))
        return
    memory.uninstall(agents=args.agent)
    if others := ", ".join(memory.uninstall(dry_run=True)):
        say(f"Done. It stays in {others}, with the skill that they read.")
    else:
        index = places.abbreviate(places.cache)
        say(f"Done. Your notes, archive and settings stay. The index, {index}, may be deleted.")
