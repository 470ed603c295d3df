"""`setup`, `uninstall` and `status`, through the command line."""

import codecs
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import ClaudeLog, Vault, session_paths
from support.paths import ROOT

from jadis.config.schema import SCHEMA, Brief
from jadis.setup.health import BACKGROUND, record_run
from jadis.setup.json_editor import written_over
from jadis.system.places import Places

SETTINGS, SERVERS, CONFIG = ".claude/settings.json", ".claude.json", ".config/jadis/config.toml"
THEIR_SETTINGS = """{
    "model": "opus",
    "permissions": {"allow": ["Bash(make:*)", "mcp__jadis"], "deny": []},
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "say termin\\u00e9" }] }
        ]
    },
    "ratio": 1.50
}
"""
THEIR_SERVERS = '{"numStartups":3,"draft":"\\ud83d","mcpServers":{"linear":{"url":"https://linear.example"}}}'


@pytest.fixture
def user(home):
    """The home of someone who has used Claude Code in two projects."""
    ClaudeLog(home).user("Prune the espalier apples").assistant("Pruned.").save()
    log = ClaudeLog(home, "5e551011-0000-4000-8000-000000000002", home / "clients/acme [eu]", "2026-09-02T09:00:00Z")
    log.user("Audit the payroll export").bash(
        "gh issue create -t Payroll", "https://github.com/acme/pay/issues/4"
    ).save()
    return Vault(home)


@pytest.fixture
def notes(home):
    vault = Vault(home / "My vault")
    vault.write("Garden/Quince.md", "The quince flowers in May.")
    return vault


def snapshot(home, *, times=False):
    """All but jadis's own index and state."""
    paths = (path for path in home.rglob("*") if not str(path.relative_to(home)).startswith((".cache", ".local/state")))
    return {
        str(path.relative_to(home)): path.is_file() and (path.read_bytes(), times and path.stat().st_mtime_ns)
        for path in paths
    }


def agent_files(home):
    return {name: content for name, content in snapshot(home).items() if name.startswith((".claude", "dotfiles"))}


def load(path):
    return json.loads(path.read_bytes())


def found(cli, *arguments):
    return sorted(result["file"] for result in cli("search", *arguments).json)


def problems(cli):
    return "\n".join(cli("status", "--json").json["problems"])


def on_terminal(answers, *arguments):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(answers.encode())
        command = [sys.executable, "-m", "jadis", *arguments]
        return subprocess.run(command, stdin=stdin, capture_output=True, text=True, check=True, timeout=60).stdout


def install_at(monkeypatch, script):
    script.parent.mkdir(parents=True)
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m jadis "$@"\n')
    script.chmod(0o755)
    monkeypatch.setattr(sys, "argv", [str(script)])
    return script


# The plan


@pytest.mark.parametrize("flags", [(), ("--dry-run",), ("--dry-run", "--yes")])
def test_with_no_terminal_or_in_a_dry_run_it_only_shows_the_plan(cli, home, user, notes, flags):
    notes.write("Attachments/photo.png", b"\x89PNG")
    before = sorted(home.rglob("*"))
    code, out, _ = cli("setup", notes.path, *flags)
    assert code == 0
    for part in ("2 sessions in 2 projects", "orchard", "since 2026-09-02", "~/My vault/Jadis", "Garden (1)", "--yes"):
        assert part in out
    assert "Attachments" not in out
    assert sorted(home.rglob("*")) == before


@pytest.mark.parametrize(("mark", "warning"), [(".git/HEAD", "in a git repository"), (".stfolder/x", "Syncthing")])
def test_the_plan_says_when_sessions_may_leave_the_machine(cli, notes, mark, warning):
    assert warning not in cli("setup", notes.path).out
    notes.write(mark, "")
    assert warning in cli("setup", notes.path).out


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "goes_ahead"), [("\n", True), ("oui\n", True), ("n\n", False), ("\x04", False)])
def test_on_a_terminal_it_asks(home, user, answer, goes_ahead):
    assert "Go ahead?" in on_terminal(answer, "setup", "--no-semantic")
    assert (home / SETTINGS).exists() == bool(session_paths(home)) == goes_ahead


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["~/nowhere"], "is not a folder"),
        (["--archive", "~/file/below"], "is a file"),
        (["--agent", "clippy"], "claude-code"),
        (["--exclude", ""], "project's name"),
    ],
)
def test_a_wrong_call_changes_nothing(cli, home, user, arguments, message):
    user.write("file", "")
    before = snapshot(home)
    code, _, err = cli("setup", "--yes", *arguments)
    assert code
    assert message in err
    assert snapshot(home) == before


def test_with_no_agent_it_says_where_it_looked_and_what_to_do(cli, home, notes):
    out = cli("setup", notes.path, "--yes").out
    assert "none found in ~/.claude" in out
    assert "--agent claude-code" in out
    assert "jadis search Quince" in out
    assert not agent_files(home)
    cli("setup", "--agent", "claude-code", "--yes")
    assert "Stop" in load(home / SETTINGS)["hooks"]


# Wiring


def test_it_wires_imports_and_suggests_what_works(cli, home, user):
    out = cli("setup", "--yes").out
    settings = load(home / SETTINGS)
    assert {"SessionStart", "PostToolUse", "Stop", "PreCompact", "SessionEnd"} <= set(settings["hooks"])
    assert {"mcp__jadis", "Skill(recall)"} <= set(settings["permissions"]["allow"])
    assert load(home / SERVERS)["mcpServers"]["jadis"]["args"][-1] == "mcp"
    assert "name: recall" in (home / ".claude/skills/recall/SKILL.md").read_text()
    assert len(session_paths(home)) == 2
    assert "jadis recall 2026-10-28" in out
    assert "jadis search 'Prune espalier apples'" in out
    assert problems(cli) == ""


def test_a_repeat_writes_nothing(cli, home, user, notes):
    arguments = ("setup", notes.path, "--exclude", "orchard", "--yes")
    cli(*arguments)
    before = snapshot(home, times=True)
    assert cli(*arguments).code == cli("setup", "--yes").code == 0
    assert snapshot(home, times=True) == before


@pytest.mark.parametrize(("mark", "line_end"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n")])
def test_foreign_settings_are_kept_and_come_back_byte_for_byte(cli, home, user, mark, line_end):
    user.write(SETTINGS, mark + THEIR_SETTINGS.replace("\n", line_end).encode())
    user.write(SERVERS, mark + THEIR_SERVERS.encode())
    before = agent_files(home)
    cli("setup", "--yes")
    settings = load(home / SETTINGS)
    assert len(settings["hooks"]["Stop"]) == 2
    assert settings["permissions"]["allow"][:3] == ["Bash(make:*)", "mcp__jadis", "Skill(recall)"]
    assert list(load(home / SERVERS)["mcpServers"]) == ["linear", "jadis"]
    assert cli("uninstall", "--yes").code == 0
    assert agent_files(home) == before


def test_our_config_keeps_its_comments_mark_and_line_ends(cli, home, user, notes):
    config = user.write(CONFIG, "\ufeff# Mine\r\n[brief]\r\nat_start = false\r\n")
    cli("setup", notes.path, "--yes")
    text = config.read_bytes().decode()
    assert text.startswith("\ufeff")
    assert "# Mine\r\n" in text
    assert text.count("\n") == text.count("\r\n")
    assert tomllib.loads(text[1:]) == {"vault": "~/My vault", "brief": {"at_start": False}}


_values = st.recursive(
    st.none() | st.integers(0, 2) | st.text('a",:\\]é', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('a",', max_size=1), inner, max_size=3),
)


@given(_values, _values, st.sampled_from([None, 2, "\t"]))
def test_any_value_can_be_written_over_any_other(old, new, indent):
    assert json.loads(written_over(json.dumps({"a": old}, indent=indent), {"a": new})) == {"a": new}


def test_links_stay_links(cli, home, user):
    user.write("dotfiles/settings.json", THEIR_SETTINGS).chmod(0o644)
    user.write("dotfiles/skills/other/SKILL.md", "Theirs")
    links = [home / SETTINGS, home / ".claude/skills"]
    for link in links:
        link.symlink_to(home / "dotfiles" / link.name)
    before = agent_files(home)
    cli("setup", "--yes")
    assert "SessionStart" in load(home / "dotfiles/settings.json")["hooks"]
    cli("uninstall", "--yes")
    assert all(link.is_symlink() for link in links)
    assert links[0].stat().st_mode & 0o777 == 0o644
    assert agent_files(home) == before


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (SETTINGS, '{"model": "opus",}'),
        (SETTINGS, "[]"),
        (SETTINGS, '{"hooks": {"Stop": "say done"}}'),
        (SERVERS, '{"numStartups": '),
        (SERVERS, '{"mcpServers": {"jadis": {"url": "https://jadis.example/mcp"}}}'),
        (CONFIG, "vault = ~/notes"),
    ],
)
def test_a_config_it_cannot_use_stops_everything(cli, home, user, notes, file, text):
    user.write(file, text)
    before = snapshot(home)
    code, _, err = cli("setup", notes.path, "--yes")
    assert code == 1
    assert str(home / file) in err
    assert "Correct" in err
    assert snapshot(home) == before


@pytest.mark.slow
@pytest.mark.parametrize("rival", [".claude/skills/recall/SKILL.md", ".claude/commands/recall.md"])
@pytest.mark.parametrize(("answer", "name"), [("y", "recall"), ("", "jadis")])
def test_another_recall_skill_is_set_aside_or_left(cli, home, user, rival, answer, name):
    theirs = user.write(rival, "Theirs")
    before = agent_files(home)
    assert f"/{name} yesterday" in on_terminal(f"y\n{answer}\n", "setup", "--no-semantic")
    assert f"name: {name}" in (home / f".claude/skills/{name}/SKILL.md").read_text()
    assert f"Skill({name})" in load(home / SETTINGS)["permissions"]["allow"]
    assert (theirs.exists() and theirs.read_text() == "Theirs") == (name == "jadis")
    assert f"/{name} yesterday" in cli("setup", "--yes").out
    cli("uninstall", "--yes")
    assert agent_files(home) == before


def test_yes_never_moves_another_skill(cli, user):
    theirs = user.write(".claude/skills/recall/SKILL.md", "Theirs")
    assert "/jadis yesterday" in cli("setup", "--yes").out
    assert theirs.read_text() == "Theirs"


def test_the_hook_runs_from_a_path_with_a_space_and_no_path_variable(cli, home, user, monkeypatch):
    script = install_at(monkeypatch, home / "Ana's tools/jadis")
    cli("setup", "--yes")
    assert load(home / SERVERS)["mcpServers"]["jadis"]["command"] == str(script)
    command = load(home / SETTINGS)["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    call = {"tool_input": {"command": "gh issue create -t Blight"}, "tool_response": "https://github.com/a/b/issues/7"}
    payload = json.dumps({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_use_id": "1", **call})
    subprocess.run(command, shell=True, input=payload, text=True, env=os.environ | {"PATH": ""}, check=True)
    assert cli("actions", "--json").json[0]["title"] == "Blight"
    assert problems(cli) == ""


def test_a_jadis_that_moved_replaces_its_old_entries(cli, home, user, monkeypatch):
    old = install_at(monkeypatch, home / ".cache/old-place/jadis")
    assert "may be cleared" in cli("setup", "--yes").out
    servers = load(home / SERVERS)
    servers["mcpServers"]["jadis"]["env"] = {"TZ": "UTC"}
    user.write(SERVERS, json.dumps(servers))
    old.unlink()
    assert f"{old}, which is gone. Run `jadis setup`" in problems(cli)
    install_at(monkeypatch, home / "new-place/jadis")
    cli("setup", "--yes")
    assert "old-place" not in str(agent_files(home))
    assert load(home / SERVERS)["mcpServers"]["jadis"]["env"] == {"TZ": "UTC"}
    assert problems(cli) == ""


def test_a_second_profile_leaves_the_first_wired(cli, home, user, monkeypatch):
    cli("setup", "--yes")
    first = agent_files(home)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    cli("setup", "--agent", "claude-code", "--yes")
    assert "jadis" in load(home / "work/.claude.json")["mcpServers"]
    assert agent_files(home) == first
    cli("uninstall", "--yes")
    assert not (home / "work").exists()
    assert agent_files(home) == first


# What is archived and searched


@pytest.mark.slow
@pytest.mark.parametrize(
    "exclusion", ["acme [eu]", "ACME*", "acme [eu]/", "~/clients", "~\\clients", "./acme [eu]", ".", "~/link"]
)
def test_an_excluded_project_is_never_archived(cli, home, user, monkeypatch, exclusion):
    (home / "clients/acme [eu]").mkdir(parents=True)
    (home / "link").symlink_to("clients")
    monkeypatch.chdir(home / "clients")
    assert "2026-09-02 excluded" in cli("setup", "--exclude", exclusion, "--yes").out
    cli("update", "--rebuild")
    assert len(session_paths(home)) == 1
    assert found(cli, "payroll") == []


def test_an_exclusion_that_fits_nothing_or_comes_late_is_pointed_out(cli, user):
    out = cli("setup", "--exclude", "orchad", "--exclude", "acme*", "--yes").out
    assert "No session so far is of 'orchad'" in out
    assert "acme*" not in out
    assert "already archived stay" in cli("setup", "--exclude", "orchard").out


def test_root_notes_and_later_folders_are_covered_but_not_templates(cli, user, notes):
    notes.write(".obsidian/templates.json", '{"folder": "Garden/Forms"}')
    for name in ("Inbox.md", "Templates/a.md", "Garden/Forms/a.md", ".trash/a.md", "node_modules/a.md"):
        notes.write(name, "quince")
    cli("setup", notes.path, "--yes")
    notes.write("Later/Jam.md", "quince")
    assert found(cli, "quince") == ["jadis://Garden/Quince.md", "jadis://Later/Jam.md", "jadis://My vault/Inbox.md"]
    assert [result["collection"] for result in cli("search", "espalier").json] == ["sessions"]


def test_root_notes_are_covered_when_the_archive_is_the_vault(cli, user, notes):
    notes.write("Inbox.md", "medlar")
    cli("setup", notes.path, "--archive", notes.path, "--yes")
    assert found(cli, "medlar") == ["jadis://My vault/Inbox.md"]


def test_a_vault_that_was_already_a_collection_gives_each_note_once(cli, memory, notes):
    memory.add_collection(notes.path, "notes")
    cli("setup", notes.path, "--yes")
    assert len(found(cli, "quince")) == 1


@pytest.mark.parametrize("folder", ["sessions", "Sessions"])
def test_a_folder_named_sessions_is_searched_with_ours(cli, user, notes, folder):
    notes.write(f"{folder}/Workshop.md", "An espalier workshop.")
    cli("setup", notes.path, "--yes")
    assert len(found(cli, "espalier", "-c", "sessions")) == 2


def test_the_archive_moves_when_a_vault_is_named_later(cli, home, user, notes):
    cli("setup", "--yes")
    session_paths(home)[0].write_text(session_paths(home)[0].read_text() + "\nMy own remark on medlars.\n")
    archive = snapshot(home / ".local/share/jadis")
    shutil.rmtree(home / ".claude/projects")
    assert "moved from ~/.local/share/jadis" in cli("setup", notes.path, "--yes").out
    (notes.path / "Jadis/Settings.md").unlink()
    (notes.path / "Jadis/Sessions.base").unlink()
    assert snapshot(notes.path / "Jadis") == archive
    assert not (home / ".local/share/jadis").exists()
    assert Path(cli("search", "medlars").json[0]["path"]).is_relative_to(notes.path)
    ClaudeLog(home).user("Prune the espalier apples").assistant("Pruned.").user("Now the pears").save()
    assert "Sessions: 1 updated." in cli("update").out


def test_moving_keeps_notes_that_a_link_already_shows_in_the_vault(cli, home, user, notes):
    cli("setup", "--yes")
    shutil.rmtree(home / ".claude/projects")
    (notes.path / "Jadis").mkdir()
    (notes.path / "Jadis/Sessions").symlink_to(home / ".local/share/jadis/Sessions")
    cli("setup", notes.path, "--yes")
    assert len(found(cli, "espalier")) == 1


# Uninstalling


def test_uninstall_asks_first_and_leaves_the_notes(cli, home, user, notes):
    before = agent_files(home)
    cli("setup", notes.path, "--yes")
    wired, vault = agent_files(home), snapshot(notes.path)
    assert "Add --yes" in cli("uninstall").out
    assert agent_files(home) == wired
    assert "Done" in on_terminal("y\n", "uninstall")
    assert (agent_files(home), snapshot(notes.path)) == (before, vault)
    assert "not installed" in cli("uninstall", "--yes").out


@pytest.mark.parametrize("repeats", [0, 1])
def test_uninstall_keeps_later_settings_and_needs_no_receipt(cli, home, user, repeats):
    cli("setup", "--yes")
    settings, theirs = load(home / SETTINGS), {"type": "command", "command": "say done"}
    settings["hooks"]["Stop"][0]["hooks"].append(theirs)
    user.write(SETTINGS, json.dumps(settings))
    shutil.rmtree(home / ".local/state")
    for _ in range(repeats):
        cli("setup", "--yes")
    cli("uninstall", "--yes")
    assert load(home / SETTINGS) == {"hooks": {"Stop": [{"hooks": [theirs]}]}}
    assert load(home / SERVERS) == {}


# Status


def test_status_before_and_after_setup(cli, home, user):
    assert "hooks are not installed. Run `jadis setup`" in problems(cli)
    cli("setup", "--yes")
    assert "hooks installed, not run yet" in cli("status").out
    record_run(Places(), "claude-code", "Stop")
    assert "last ran 2026-10-29 12:00" in cli("status").out
    status = cli("status", "--json").json
    assert status["index"] == str(home / ".cache/jadis/index")
    assert [(each["name"], each["sessions"]) for each in status["agents"] if each["hooks_installed"]] == [
        ("claude-code", 2)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        (SETTINGS, '"PreCompact"', '"Other"', "some hooks are missing"),
        (SERVERS, '"jadis":', '"other":', "the MCP server is not installed"),
        (".claude/skills/recall/SKILL.md", "Installed by", "Written by", "the skill is not installed"),
    ],
)
def test_status_names_what_setup_then_repairs(cli, home, user, file, old, new, problem):
    cli("setup", "--yes")
    user.write(file, (home / file).read_text().replace(old, new))
    assert f"{problem}. Run `jadis setup` again." in problems(cli)
    cli("setup", "--yes")
    assert problems(cli) == ""


@pytest.mark.parametrize(("start", "fix"), [('{"disableAllHooks": true,', "Remove it from"), ("{,", "Correct it")])
def test_status_names_settings_that_stop_the_hooks(cli, home, user, start, fix):
    cli("setup", "--yes")
    user.write(SETTINGS, start + (home / SETTINGS).read_text()[1:])
    assert fix in problems(cli)


@pytest.mark.parametrize(("source", "event"), [("claude-code", "Stop"), (BACKGROUND, "update")])
def test_status_shows_a_failure_until_a_run_works(cli, user, source, event):
    cli("setup", "--yes")
    record_run(Places(), source, event, OSError(28, "No space left on device"))
    assert "No space left on device" in cli("status").out
    assert "`jadis update`" in problems(cli)
    record_run(Places(), source, event)
    assert problems(cli) == ""


def test_status_names_a_vault_that_moved_and_setup_follows_it(cli, home, user, notes):
    cli("setup", notes.path, "--yes")
    moved = notes.path.rename(home / "elsewhere")
    assert "run `jadis setup` with its new path" in problems(cli)
    refused = cli("setup", "--dry-run")
    assert (refused.code, "new path" in refused.err) == (1, True)
    assert "Sessions: nothing new" in cli("setup", moved, "--yes").out
    assert problems(cli) == ""


def test_the_docs_name_every_setting_and_their_example_is_valid(cli, user):
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    assert [key for key in (*SCHEMA, *Brief._fields) if not re.search(rf"\| `[\w.\[]*\b{key}\b", page)] == []
    user.write(CONFIG, page.split("```toml")[1].split("```")[0])
    assert cli("context", "list")[::2] == (0, "")


def test_it_asks_about_meaning_once_with_the_size_and_the_time(model_files):
    assert re.search(r"220 MB, then about \d+ seconds?.*Turn it on\?", on_terminal("y\nn\n", "setup"), re.S)
    assert "meaning" not in on_terminal("y\n", "setup").lower()
