"""The clients as a list: their order, which are offered, and what the absent ones cost."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest


def test_the_first_released_agents_keep_their_places(memory):
    assert [agent.name for agent in memory.status().agents[:4]] == ["claude-code", "codex", "gemini", "openclaw"]


@pytest.mark.parametrize("name", ["quill", "chatgpt"])
@pytest.mark.parametrize("command", ["setup", "uninstall"])
def test_an_error_offers_only_agents_that_would_do(cli, command, name):
    offered = cli(command, "--agent", name, "--yes").err.partition("Name one of these agents:")[2]
    assert "vscode" in offered
    assert "chatgpt" not in offered


@pytest.mark.parametrize(("table", "typed"), [("session", "/recall"), ("session_v2", "@recall")])
def test_the_skill_is_suggested_as_each_opencode_spells_it(home, cli, table, typed):
    (folder := home / ".local/share/opencode").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "opencode.db")) as database:
        database.execute(f"CREATE TABLE {table} (id)")
    assert f"  {typed}" in cli("setup", "--yes", "--no-semantic").out


@pytest.mark.slow
def test_an_update_loads_no_more_of_an_absent_client_than_lists_its_logs(memory):
    memory.update()
    script = "import sys, jadis.cli; jadis.cli.run(['update']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[3] for name in loaded if name.startswith("jadis.clients.") and name.count(".") > 2} == {
        "logs"
    }
