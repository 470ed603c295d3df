"""The plugin marketplace, alone and beside `setup`."""

import json
import os
import runpy
import subprocess
import sys
import tomllib

import anyio
import pytest
from mcp import Client, StdioServerParameters
from support.helpers import ClaudeLog, Vault, session_paths
from support.paths import ROOT

from jadis.hooks.events import handle

MANIFEST = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())
SETTINGS = ".claude/settings.json"


@pytest.fixture(autouse=True)
def _jadis_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


def enable(home):
    settings = json.loads(path.read_text()) if (path := home / SETTINGS).exists() else {}
    Vault(home).write(SETTINGS, json.dumps(settings | {"enabledPlugins": {"jadis@jadis": True}}))


def problems(cli):
    return "\n".join(cli("status", "--json").json["problems"])


def test_its_hooks_server_and_skill_are_those_of_setup():
    for name, text in runpy.run_path(str(ROOT / "scripts/plugin.py"))["plugin_files"]().items():
        assert (ROOT / name).read_text("utf-8") == text, f"{name} is stale. Run `make docs`, and commit it."


@pytest.mark.parametrize("event", MANIFEST["hooks"])
def test_without_jadis_a_session_starts_with_how_to_install_it(event):
    command = MANIFEST["hooks"][event][0]["hooks"][0]["command"]
    done = subprocess.run(["/bin/sh", "-c", command], env={"PATH": ""}, capture_output=True, check=True)
    assert "uv tool install" in json.loads(done.stdout)["systemMessage"] if event == "SessionStart" else not done.stdout


def test_its_hook_works_only_while_setups_does_not(home, cli, monkeypatch):
    def briefs():
        start = {"hook_event_name": "SessionStart", "session_id": "new", "cwd": "/home/ana/code/orchard"}
        return [bool(handle("claude-code", start, is_plugin=is_plugin)) for is_plugin in (True, False)]

    monkeypatch.setattr("jadis.live.session.start_update", lambda *_: None)
    ClaudeLog(home).user("Start the pump").assistant("It runs.").save()
    cli("update")
    assert briefs() == [True, True]
    cli("setup", "--yes")
    assert briefs() == [False, True]
    (home / SETTINGS).write_text((home / SETTINGS).read_text().replace('"command": "/', '"command": "/gone/'))
    assert briefs()[0]


@pytest.mark.slow
def test_its_server_has_no_tools_beside_setups(home, cli):
    async def tools():
        server = {key: MANIFEST["mcpServers"]["jadis"][key] for key in ("command", "args")}
        async with Client(StdioServerParameters(**server, env=dict(os.environ))) as client:
            return [tool.name for tool in (await client.list_tools()).tools]

    assert "search" in anyio.run(tools)
    cli("setup", "--yes", "--agent", "claude-code")
    assert anyio.run(tools) == []


def test_setup_gives_way_to_the_plugin_and_grants_it_permissions(home, cli):
    cli("setup", "--yes", "--agent", "claude-code")
    enable(home)
    assert "both the plugin and setup's entries" in problems(cli)
    assert "permissions, beside the jadis plugin" in cli("setup", "--yes").out
    settings = json.loads((home / SETTINGS).read_text())
    assert settings.keys() == {"enabledPlugins", "permissions"}
    assert {"mcp__plugin_jadis_jadis", "Bash(jadis query:*)"} <= set(settings["permissions"]["allow"])
    assert [path.name for path in (*home.glob(".claude*"), *home.glob(".claude/*"))] == [".claude", "settings.json"]
    assert (problems(cli), "hooks installed" in cli("status").out) == ("", True)
    assert "plugin goes on working in Claude Code" in cli("uninstall", "--yes").out
    assert json.loads((home / SETTINGS).read_text()) == {"enabledPlugins": {"jadis@jadis": True}}


@pytest.mark.parametrize("others", [(), ("--agent", "qwen")])
def test_codexs_plugin_takes_the_shared_skill_only_from_codex(home, cli, others):
    cli("setup", "--yes", "--agent", "codex")
    config = home / ".codex/config.toml"
    config.write_text(config.read_text() + '\n[plugins."jadis@jadis"]\nenabled = true\n')
    cli("setup", "--yes", "--agent", "codex", *others)
    assert (tomllib.loads(config.read_text()).keys(), (home / ".codex/hooks.json").exists()) == ({"plugins"}, False)
    assert ((home / ".agents").exists(), problems(cli)) == (bool(others), "")


def test_setup_installs_everything_if_the_plugin_could_not_find_jadis(home, cli, monkeypatch):
    enable(home)
    monkeypatch.setenv("PATH", "")
    cli("setup", "--yes")
    settings = json.loads((home / SETTINGS).read_text())
    assert "Stop" in settings["hooks"]
    assert "mcp__jadis" in settings["permissions"]["allow"]


def test_a_call_to_its_server_is_archived_as_a_call_to_jadis(home, cli):
    ClaudeLog(home).user("Any frost?").tool("mcp__plugin_jadis_jadis__search", {"query": "frost"}, "Yes").save()
    cli("update")
    assert "- ran `jadis search frost`" in session_paths(home)[0].read_text()
