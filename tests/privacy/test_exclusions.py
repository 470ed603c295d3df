"""An exclusion holds, wherever the project is checked out and whatever becomes of its folders."""

import json
import shutil

import pytest
from support.helpers import ClaudeLog, session_paths
from support.repositories import clone, git, repository, worktree

from jadis import Caller, JadisError, Memory

REMOTE = "https://example.org/acme/acme.git"
ISSUE = "gh issue create --title Zebrafish", "https://github.com/acme/acme/issues/7"
either_way = pytest.mark.parametrize("item", ["acme", "~/clients"])


@pytest.fixture
def acme(home):
    return repository(home / "clients/acme", REMOTE)


def configure(home, text):
    (home / ".config/jadis").mkdir(parents=True, exist_ok=True)
    (home / ".config/jadis/config.toml").write_text(text)


def work_in(home, folder, session="secret"):
    log = ClaudeLog(home, session, folder).user("Plan the zebrafish merger").bash(*ISSUE)
    log.save()
    return log


def archived(home):
    return "".join(path.read_text() for path in (home / ".local/share/jadis").rglob("*.md")).lower()


@either_way
def test_every_checkout_stays_out_even_once_deleted(home, memory, acme, item):
    configure(home, f'exclude = ["{item}"]')
    (acme / "api").mkdir()
    tree = worktree(acme, home / "trees/task")
    folders = acme / "api", tree, repository(tree / "vendor/lib"), clone(acme, home / "trees/copy", REMOTE)
    for number, folder in enumerate(folders):
        work_in(home, folder, f"secret-{number}")
    ClaudeLog(home, "open", repository(home / "code/orchard")).user("Prune the trees").save()
    memory.update()
    shutil.rmtree(home / "trees")
    shutil.rmtree(home / "clients")
    memory.update(rebuild=True)
    assert "prune" in archived(home)
    assert "zebrafish" not in archived(home)


def test_a_hook_remembers_a_worktree_that_no_update_saw(home, hooks, memory, acme):
    tree = worktree(acme, home / "trees/task")
    hooks.start(cwd=tree)
    hooks.settle()
    git(acme, "worktree", "remove", tree)
    work_in(home, tree)
    configure(home, 'exclude = ["acme"]')
    assert memory.update().new_sessions == 0


def test_a_folder_that_is_used_again(home, memory, acme):
    configure(home, 'exclude = ["acme"]')
    work_in(home, tree := worktree(acme, home / "task"))
    memory.update()
    git(acme, "worktree", "remove", tree)
    ClaudeLog(home, "open", worktree(repository(home / "orchard"), tree)).user("Prune the trees").save()
    assert memory.update(rebuild=True).new_sessions == 1
    assert "zebrafish" not in archived(home)
    configure(home, "")
    assert memory.update().new_sessions == 1


@pytest.mark.parametrize(
    ("item", "folder"),
    [
        ("acme", "clients/acme-fix"),
        ("acme", "gone/acme/api"),
        ("~/clients", ".codex/worktrees/ab12/acme"),
        ("~/clients", "unpruned"),
    ],
)
def test_in_doubt_it_is_kept_out_and_said(home, cli, acme, item, folder):
    configure(home, f'exclude = ["{item}"]')
    shutil.rmtree(worktree(acme, home / "unpruned"))
    work_in(home, home / folder)
    assert f"{home / folder} are not archived" in cli("update").err
    assert f"{home / folder} are not archived" in cli("status").out
    assert not session_paths(home)

    git(home, "init", folder)
    cli("update", "--rebuild")
    assert session_paths(home)
    assert "not archived" not in cli("status").out


@either_way
def test_a_clone_is_kept_out_and_said(home, cli, acme, item):
    configure(home, f'exclude = ["{item}"]')
    work_in(home, acme, "a-first")
    cli("update")
    work_in(home, copy := clone(acme, home / "copy", REMOTE))
    assert f"{copy} are not archived: it is the same repository as {acme}" in cli("update").err
    assert f"{copy} are not archived" in cli("status").out
    configure(home, f'exclude = ["{item}", "~/copy"]')
    assert "not archived" not in cli("update").err + cli("status").out
    assert not session_paths(home)


def test_an_excluded_folder_of_worktrees_leaves_their_repository_in(home, memory, acme):
    configure(home, 'exclude = ["~/trees"]')
    work_in(home, worktree(acme, home / "trees/task"))
    ClaudeLog(home, "open", acme).user("Prune the trees").save()
    assert memory.update().new_sessions == 1
    assert "zebrafish" not in archived(home)


def test_an_excluded_part_of_a_repository_stays_out_in_its_worktrees(home, memory, acme):
    configure(home, 'exclude = ["~/clients/acme/billing"]')
    tree = worktree(acme, home / "task")
    work_in(home, tree / "billing")
    ClaudeLog(home, "open", tree / "site").user("Prune the trees").save()
    assert memory.update().new_sessions == 1
    assert "zebrafish" not in archived(home)


def test_a_name_holds_through_a_link_and_below_a_folder_outside_git(home, memory, acme):
    configure(home, f'exclude = ["acme", "diary", "{home.name}"]')
    (home / "link").symlink_to(acme)
    for folder in ("diary/2026", "garden"):
        (home / folder).mkdir(parents=True)
    work_in(home, home / "link")
    work_in(home, home / "diary/2026", "below")
    ClaudeLog(home, "open", home / "garden").user("Prune the trees").save()
    assert memory.update().new_sessions == 1
    assert "zebrafish" not in archived(home)


@either_way
def test_neighbours_are_archived(home, memory, acme, item):
    configure(home, f'exclude = ["{item}"]')
    for number, folder in enumerate((repository(home / "acme-site"), home / "clients-old/x", home / "acmeology")):
        ClaudeLog(home, f"open-{number}", folder).user("Prune the trees").save()
    assert memory.update().new_sessions == 3


@pytest.mark.parametrize(
    "text",
    [
        *(f'{table}\nexclude = ["orchard"]' for table in ("[brief]", "[logs]", "[contexts]", "[collections]")),
        *(f'{table}\nexclude = "orchard"' for table in ("[embedding]", "[privacy]", "[contexts]", "[a.b]")),
        '[collections.notes]\npath = "~"\nexclude = ["orchard"]',
        '[[rules]]\naction = "a.b"\ncommand = "c"\npointer = "(d)"\nexclude = ["orchard"]',
        '[excluded]\nprojects = ["orchard"]',
        '[logs]\nexlude = ["orchard"]',
        *(f'{key} = ["orchard"]' for key in ("excludes", "exlcude", "exculde", "exclusions", "exclude-projects")),
    ],
)
def test_a_misplaced_or_misspelt_exclude_still_excludes(home, cli, text):
    configure(home, text)
    ClaudeLog(home).user("Plan the zebrafish merger").save()
    ClaudeLog(home, "open", "/srv/cellar").user("Press the apples").save()
    assert "taken for `exclude`, which keeps out orchard" in cli("update").err
    assert len(session_paths(home)) == 1
    assert "zebrafish" not in archived(home)


@pytest.mark.parametrize(
    "text", ['[brief]\nredact = ["zebra.ish"]', 'redcat = "zebra.ish"', 'redact = ["zebra.ish"]\nRedact = ["x{9}"]']
)
def test_a_misplaced_or_misspelt_redact_still_redacts(home, cli, text):
    configure(home, text)
    ClaudeLog(home).user("Plan the zebrafish merger").save()
    assert "taken for `redact`" in cli("update").err
    assert "merger" in archived(home)
    assert "zebrafish" not in archived(home)


def test_a_misplaced_skip_folders_still_skips(home, memory):
    for folder in ("Diary", "Garden"):
        (home / "vault" / folder).mkdir(parents=True)
        (home / "vault" / folder / f"{folder}.md").write_text("zebrafish")
    configure(home, 'vault = "~/vault"\n[brief]\nskip_folders = ["Diary"]')
    assert [found.title for found in memory.search("zebrafish")] == ["Garden"]


def test_a_misspelt_exclude_in_the_shared_settings_still_excludes(home, cli):
    (home / "vault").mkdir()
    configure(home, 'vault = "~/vault"')
    ClaudeLog(home, "open", "/srv/cellar").user("Press the apples").save()
    cli("update")
    cli("update")
    note = home / "vault/Jadis/Settings.md"
    note.write_text(note.read_text().replace("<!-- jadis end", "- exlude `orchard`\n\n<!-- jadis end"))
    ClaudeLog(home).user("Plan the zebrafish merger").save()
    assert "taken for `exclude`" in cli("update").err
    assert len(list((home / "vault/Jadis").glob("Sessions/*/*.md"))) == 1


@pytest.mark.parametrize("text", ['include = ["orchard"]', '[logs]\nclaude-code = ["orchard"]'])
def test_other_keys_exclude_nothing(home, memory, text):
    configure(home, text)
    ClaudeLog(home).user("Prune the trees").save()
    assert memory.update().new_sessions == 1


@either_way
def test_nothing_is_remembered_from_an_excluded_project(home, cli, acme, item, monkeypatch):
    configure(home, f'exclude = ["{item}"]')
    monkeypatch.chdir(worktree(acme, home / "task"))
    code, _, error = cli("remember", "zebrafish")
    assert (code, "`exclude`" in error) == (1, True)

    Memory(caller=Caller("claude-code", "secret", str(acme))).brief()
    with pytest.raises(JadisError, match="Nothing was remembered"):  # the session has left its first folder
        Memory(caller=Caller("claude-code", "secret", str(home))).remember("zebrafish")
    assert not archived(home)


def test_nothing_is_written_under_jadis_off(home, cli, monkeypatch):
    memory = Memory(caller=Caller("my-agent", "secret", str(home)))
    monkeypatch.setenv("JADIS_OFF", "1")
    assert "JADIS_OFF" in cli("remember", "zebrafish").err
    assert memory.record("Bash", {"command": ISSUE[0]}, ISSUE[1]) == []
    memory.keep_out()
    monkeypatch.delenv("JADIS_OFF")  # as when the session is resumed
    with pytest.raises(JadisError, match="JADIS_OFF"):
        memory.remember("zebrafish")
    assert "zebrafish" not in archived(home)


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_a_run_that_saves_no_session_leaves_no_line(home, hooks, agent):
    event = {"hook_event_name": "PostToolUse", "session_id": "unsaved", "cwd": str(home), "tool_name": "Bash"}
    event |= {"tool_input": {"command": ISSUE[0]}, "tool_response": ISSUE[1], "tool_use_id": "call"}
    log = str(home / "never-written.jsonl") if agent == "claude-code" else None
    hooks.feed(json.dumps(event | {"transcript_path": log}).encode(), agent)
    assert not archived(home)


def test_removing_a_misspelt_exclude_lets_its_sessions_in(home, memory):
    configure(home, 'exlude = ["orchard"]')
    ClaudeLog(home).user("Prune the trees").save()
    assert [memory.update().new_sessions for _ in range(2)] == [0, 0]
    configure(home, "")
    assert memory.update().new_sessions == 1
