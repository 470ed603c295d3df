"""The installed hook commands, run by the shells that clients use: sh, and PowerShell on Windows."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import ClaudeLog

from jadis import clients
from jadis.setup.installation import inspect
from jadis.system.places import Places
from jadis.system.shells import portable_line, typed_line

PWSH = shutil.which("pwsh")
SHELLS = [
    pytest.param(["/bin/sh", "-c"], id="sh"),
    pytest.param(
        [PWSH, "-NoProfile", "-NonInteractive", "-Command"],
        id="pwsh",
        marks=pytest.mark.skipif(not PWSH, reason="PowerShell is not installed"),
    ),
]
HOOK_FILES = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
FOLDERS = ["Ana Lopez", "O'Brien", "l’été", "R&D (x86)", "a$HOME`b", "[1];#{2},@3", "100%!", "Zoé", "ANA~1", "''“a”"]
ON_WINDOWS = r"C:\Users\Ana Lopez\.local\bin\jadis.EXE"


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def run(shell, line, given=""):
    quiet = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    done = subprocess.run([*shell, line], input=given, capture_output=True, text=True, env=quiet, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def hook_commands(home, client):
    groups = json.loads((home / HOOK_FILES[client]).read_text())["hooks"].values()
    return [hook["command"] for each in groups for group in each for hook in group["hooks"]]


@pytest.fixture
def set_up(home, cli, monkeypatch):
    def set_up(path):
        for name in HOOK_FILES.values():
            (home / name).parent.mkdir(exist_ok=True)
        monkeypatch.setattr("jadis.setup.plan.own_command", lambda: [path])
        assert cli("setup", "--yes", "--no-semantic").code == 0

    return set_up


@pytest.mark.slow
@pytest.mark.parametrize("shell", SHELLS)
def test_any_folder_may_hold_the_program(shell, home):
    paths = [program(home / folder / "jadis", 'printf "%s|" "$0" "$@"; echo') for folder in FOLDERS]
    lines = [portable_line([path, "-P", "see C:/a b.md", path]) for path in paths]
    assert run(shell, "\n".join(lines)).splitlines() == [f"{path}|-P|see C:/a b.md|{path}|" for path in paths]


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\\")), max_size=3))
def test_a_posix_shell_reads_back_any_words(words):
    assert shlex.split(portable_line(["/bin/jadis", *words])) == ["/bin/jadis", *words]


def test_a_windows_path_never_opens_with_a_quote():
    assert portable_line([ON_WINDOWS, "hook"]) == "C:/Users/'Ana Lopez'/.local/bin/jadis.EXE hook"
    assert typed_line([r"\\nas\tools\jadis.exe", "search"]) == "//nas/tools/jadis.exe search"
    assert typed_line(["/opt/my tools/jadis", "search"]) == "'/opt/my tools/jadis' search"


@pytest.mark.slow
@pytest.mark.parametrize("shell", SHELLS)
def test_the_installed_hook_gets_its_input_and_gives_the_brief(shell, home, set_up):
    log = ClaudeLog(home).user("Prune the espalier apples").assistant("Pruned.")
    log.save()
    path = program(home / "Ana O'Brien/jadis", f'exec {shlex.quote(sys.executable)} -m jadis "$@"')
    set_up(path)
    for client in HOOK_FILES:
        assert set(hook_commands(home, client)) == {portable_line([path, "hook", client])}
    event = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "new", "cwd": log.cwd}
    assert "espalier" in run(shell, hook_commands(home, "claude-code")[0], json.dumps(event))
    assert inspect(clients.load("claude-code"), Places()) == (True, [])


@pytest.mark.parametrize("has_receipts", [True, False])
def test_hooks_that_open_with_a_quote_are_reported_and_replaced(has_receipts, home, cli, set_up, monkeypatch):
    with monkeypatch.context() as earlier:  # Only the hooks are written in the earlier way, not the permissions.
        earlier.setattr("jadis.system.shells.portable_line", shlex.join)
        earlier.setattr("jadis.system.shells.typed_line", portable_line)
        set_up(ON_WINDOWS)
    before = {client: hook_commands(home, client) for client in HOOK_FILES}
    with monkeypatch.context() as windows:
        windows.setattr("jadis.setup.installation.sys", type("Windows", (), vars(sys) | {"platform": "win32"}))
        assert "PowerShell rejects" in str(inspect(clients.load("gemini"), Places()))
    if not has_receipts:
        shutil.rmtree(Places().state / "installed")
    set_up(ON_WINDOWS)
    for client, old in before.items():
        assert hook_commands(home, client) == [portable_line([ON_WINDOWS, "hook", client])] * len(old)
    assert cli("uninstall", "--yes").code == 0
    assert not any("jadis" in path.read_text() for name in HOOK_FILES.values() if (path := home / name).exists())
