"""Put jadis in an agent's settings, and take exactly that out again."""

import json
import os
import re
import shlex
import shutil
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jadis.clients.base import Installable, Setting, WithHooks
from jadis.config.rewriting import rewrite
from jadis.errors import JadisError
from jadis.setup.client_config import ConfigFile
from jadis.system.files import remove_if_empty
from jadis.system.jobs import own_command
from jadis.system.places import Places

_OUR_SERVER = re.compile(r"\bjadis\b.*\bmcp\b")
_OUR_HOOK = re.compile(r"""\bjadis(?:\.exe)?['"]? hook [\w-]+$""", re.I)  # Windows may spell it `.EXE`.


def is_temporary(command: Sequence[str]) -> bool:
    """Return whether the command lives in a cache, as it does under `uvx` and `pipx run`."""
    return not {".cache", "Caches", "archive-v0"}.isdisjoint(Path(command[0]).parts)


def is_by_plugin(agent: Installable, places: Places) -> bool:
    """Return whether the marketplace's plugin connects the agent. It finds jadis only on the PATH."""
    return agent.has_plugin(places) and bool(shutil.which("jadis"))


def is_in_settings(agent: Installable, places: Places, key: str) -> bool:
    """Return whether the agent has a working hook from setup for this event, or its server if `key` is "jadis"."""
    installation = Installation(agent, places, "recall")
    with suppress(JadisError):  # the agent cannot read that file either
        for each in (each for each in installation.settings if each.keys[-1] == key):
            found = installation.document(each.file).find(each.keys)
            programs = [_server_program(found)] if _is_our_server(found) else map(_program, _our_commands(found))
            return any(map(shutil.which, programs))
    return False


class Receipt:
    """A record of what was added to an agent's files, so that the user's own settings are never taken for ours."""

    def __init__(self, places: Places, agent: Installable) -> None:
        profile = zlib.crc32(os.fsencode(agent.folder(places)))  # people run one client from several folders
        self._path = places.state / "installed" / f"{agent.name}-{profile:08x}.json"
        saved: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            saved = dict(json.loads(self._path.read_bytes()))
        self.exists = bool(saved)
        self.items: list[list[Any]] = saved.get("items", [])
        """The settings that were added, each as its file, keys and value."""
        self.containers: list[list[str]] = saved.get("containers", [])
        """The files, folders, tables and lists that had to be created, each as its file and keys."""
        self.set_aside: dict[str, str] = saved.get("set_aside", {})

    def save(self) -> None:
        rewrite(self._path, json.dumps({name: getattr(self, name) for name in ("items", "containers", "set_aside")}))

    def add_missing_folders(self, file: Path) -> None:
        """Record the folders that writing this file will create."""
        missing = ([str(folder)] for folder in file.parents if not folder.exists())
        self.containers += (each for each in missing if each not in self.containers)

    def remove_empty_folders(self, file: Path) -> None:
        for folder in file.parents:
            if [str(folder)] in self.containers:
                remove_if_empty(folder)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


class Installation:
    """jadis's entries in one agent's settings. Nothing is written before `save`, so a bad file changes nothing."""

    def __init__(self, agent: Installable, places: Places, skill: str, command: Sequence[str] | None = None) -> None:
        self.settings = agent.settings(places, command or own_command(), skill)
        self.files = agent.files(places, command or own_command())
        self.is_by_plugin = is_by_plugin(agent, places)
        self._is_removed, self._reads_comments = False, agent.reads_comments
        self.receipt = Receipt(places, agent)
        self._documents: dict[Path, ConfigFile] = {}

    def document(self, path: Path) -> ConfigFile:
        if path not in self._documents:
            self._documents[path] = ConfigFile(path, strict=not self._reads_comments)
        return self._documents[path]

    def add(self) -> None:
        self._rebuild_lost_receipt()
        settings = [each for each in self.settings if each.part == "permissions" or not self.is_by_plugin]
        for path in (*self.files, *(setting.file for setting in settings)):
            self.receipt.add_missing_folders(path)
        wanted = [_item(setting) for setting in settings]
        for item in [item for item in self.receipt.items if item not in wanted]:  # left by a jadis at another path
            self._take_out(item)
        if self.is_by_plugin:
            self._disconnect()
        for setting in settings:
            document = self.document(setting.file)
            keys = setting.keys if setting.in_list else setting.keys[:-1]
            tables = (keys[:n] for n in range(1, len(keys) + 1))
            missing = [[str(setting.file), *table] for table in tables if document.find(table) is None]
            missing += [[str(setting.file)]] * (not os.path.lexists(setting.file))
            self.receipt.containers += (each for each in missing if each not in self.receipt.containers)
            holder = document.reach(keys, list if setting.in_list else dict)
            old = document.find(setting.keys)
            if setting.part == "MCP server" and old and not _is_our_server(old):
                raise document.refusal(f"has another server at `{'.'.join(setting.keys)}`")
            if _put(holder, setting) and _item(setting) not in self.receipt.items:
                self.receipt.items.append(_item(setting))

    def remove(self) -> None:
        """Remove what the receipt lists, and any hook or server that calls jadis, since it may have been edited."""
        self._rebuild_lost_receipt()
        self._is_removed = True
        for item in list(self.receipt.items):
            self._take_out(item)
        self._disconnect()

    def _disconnect(self) -> None:
        for setting in self.settings:
            found = self.document(setting.file).find(setting.keys)
            if setting.part == "hooks" and isinstance(found, list):
                _remove_our_hooks(found)
            elif (setting.part == "MCP server" and _is_our_server(found)) or (setting.part == "plug-in" and found):
                self.document(setting.file).delete(setting.keys)
        for file, *keys in sorted(self.receipt.containers, key=len, reverse=True):
            if keys and (document := self.document(Path(file))).find(keys) in ({}, []):
                document.delete(keys)

    def save(self) -> None:
        """Write the changes. A plug-in's files are written first and deleted last, so no setting names a lost file."""
        for path, text in () if self._is_removed else self.files.items():
            rewrite(path, text)
        for document in self._documents.values():
            document.save()
            if [str(document.path)] in self.receipt.containers and document.is_bare():
                document.path.unlink(missing_ok=True)
                self.receipt.remove_empty_folders(document.path)
        for path in self.files if self._is_removed else ():
            path.unlink(missing_ok=True)
            remove_if_empty(path.parent)  # a plug-in's folder is its own
            self.receipt.remove_empty_folders(path)

    def inherit(self, other: Receipt) -> None:
        """Take over the folders that were made for another agent, and the skills that were set aside for it."""
        with suppress(JadisError):  # a file that cannot be read is reported when its own agent's turn comes
            self._rebuild_lost_receipt()
        self.receipt.containers += (each for each in other.containers if len(each) == 1)
        self.receipt.set_aside |= other.set_aside
        self.receipt.save()

    def _rebuild_lost_receipt(self) -> None:
        """Assume that every setting is ours if our hooks are there: setup ran, perhaps on another machine."""
        hooks = (self.document(each.file).find(each.keys) for each in self.settings if each.part == "hooks")
        if not self.receipt.exists and any(map(_our_commands, hooks)):
            self.receipt.items = [_item(setting) for setting in self.settings]
            for each in self.settings:
                found = self.document(each.file).find(each.keys)
                earlier = [old for old in found if _allows_less(old, each.value)] if isinstance(found, list) else []
                self.receipt.items += ([str(each.file), list(each.keys), old] for old in earlier)
            tables = ((str(each.file), *each.keys[: n + 1]) for each in self.settings for n in range(len(each.keys)))
            self.receipt.containers = [list(table) for table in dict.fromkeys(tables)]

    def _take_out(self, item: list[Any]) -> None:
        file, keys, value = item
        document = self.document(Path(file))
        if isinstance(found := document.find(keys), list) and value in found:
            found.remove(value)
        elif found == value:
            document.delete(keys)
        with suppress(ValueError):
            self.receipt.items.remove(item)


def inspect(agent: Installable, places: Places) -> tuple[bool, list[str]]:
    """Return whether jadis is installed in the agent, and a list of what is wrong, each with its fix."""
    installation = Installation(agent, places, "recall")
    try:
        found = [(each, installation.document(each.file).find(each.keys)) for each in installation.settings]
    except JadisError as error:
        return False, [str(error)]
    hooks = [_our_commands(value) for setting, value in found if setting.part == "hooks"]
    if installation.is_by_plugin:
        is_twice = any(hooks) or any(_is_our_server(value) for _, value in found)
        advice = "it has both the plugin and setup's entries, so it lists the skill twice. Run `jadis setup` again."
        return True, agent.obstacles(places) + [advice] * is_twice
    if not isinstance(agent, WithHooks):  # Its sessions are archived all the same, so nothing is amiss without jadis.
        if not any(_is_our_server(value) for _, value in found):
            return False, []
    elif not any(
        [*hooks, *(value for each, value in found if each.part == "plug-in"), *map(Path.is_file, installation.files)]
    ):
        return False, ["the hooks are not installed. Run `jadis setup`."] * agent.is_in_use(places)
    faults = agent.obstacles(places)
    if not all(map(Path.is_file, installation.files)):
        faults.append("its plug-in's files are missing. Run `jadis setup` again.")
    if not all(hooks):
        faults.append("some hooks are missing. Run `jadis setup` again.")
    if sys.platform == "win32" and any(each.startswith("'") for commands in hooks for each in commands):
        faults.append("its hooks are quoted in a way that PowerShell rejects. Run `jadis setup` again.")
    if not all(value for setting, value in found if setting.part == "MCP server"):
        faults.append("the MCP server is not installed. Run `jadis setup` again.")
    programs = {_program(each) for commands in hooks for each in commands}
    programs = programs or {_server_program(value) for _, value in found if _is_our_server(value)}
    gone = [program for program in programs if not shutil.which(program)]
    caller = "the hooks call" if isinstance(agent, WithHooks) else "its MCP server is"
    return True, faults + [f"{caller} {program}, which is gone. Run `jadis setup` again." for program in gone]


def _item(setting: Setting) -> list[Any]:
    return [str(setting.file), list(setting.keys), setting.value]


def _put(holder: Any, setting: Setting) -> bool:
    """Put a setting in the table or list that holds it, and return whether that changed anything."""
    if not setting.in_list:
        old = holder.get(setting.keys[-1])
        value = setting.value
        if isinstance(old, dict) and isinstance(value, dict):  # whatever else the user set there stays
            value = old | {key: item for key, item in value.items() if key in ("command", "args") or key not in old}
        holder[setting.keys[-1]] = value
        return bool(holder[setting.keys[-1]] != old)
    if setting.value in holder or (setting.part == "hooks" and _our_commands(holder) == _our_commands([setting.value])):
        return False
    if setting.part == "hooks":
        _remove_our_hooks(holder)
    holder.append(setting.value)
    return True


def _allows_less(found: Any, rule: Any) -> bool:
    """Return whether an entry is our rule as an earlier release wrote it, with fewer commands."""
    if isinstance(found, dict) and isinstance(rule, dict) and found.keys() == rule.keys():
        differences = [(found[key], rule[key]) for key in rule if found[key] != rule[key]]
        return bool(differences) and all(_allows_less(*pair) for pair in differences)
    return isinstance(found, list) and isinstance(rule, list) and bool(found) and all(each in rule for each in found)


def _is_our_server(server: Any) -> bool:
    return isinstance(server, dict) and bool(_OUR_SERVER.search(f"{server.get('command')} {server.get('args')}"))


def _server_program(server: dict[str, Any]) -> str:
    """Return the program of a server, whose `command` is that alone or a list that also holds the arguments."""
    command = server.get("command")
    return str(command[0] if command and isinstance(command, list) else command)


def _is_our_hook(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(_OUR_HOOK.search(str(hook.get("command"))))


def _hooks_in(group: Any) -> list[Any]:
    return hooks if isinstance(group, dict) and isinstance(hooks := group.get("hooks"), list) else []


def _our_commands(groups: Any) -> list[str]:
    groups = groups if isinstance(groups, list) else []
    return [hook["command"] for group in groups for hook in _hooks_in(group) if _is_our_hook(hook)]


def _remove_our_hooks(groups: list[Any]) -> None:
    """Remove our hooks from each group, and any group that this leaves empty."""
    for group in list(groups):
        if others := [hook for hook in _hooks_in(group) if not _is_our_hook(hook)]:
            group["hooks"] = others
        elif _hooks_in(group) or not group:
            groups.remove(group)


def _program(command: str) -> str:
    with suppress(ValueError):
        return next(word for word in shlex.split(command) if not re.match(r"\w+=", word))
    return command
