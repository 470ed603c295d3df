import shutil
import subprocess
from pathlib import Path

import pytest
from support.helpers import read_note, said
from support.machines import SECRET, Machine, pair

COPIES = [
    "{}.sync-conflict-20261028-090000-ABCDEFG",
    "{} (Ana's conflicted copy 2026-10-28)",
    "{} (conflicted copy 2026-10-28 090000)",
    "{} (Conflicted copy mini 202610280900)",
    "{} 2",
]


def git(machine: Machine, *arguments: object) -> str:
    command = ["git", "-c", "user.name=Ana", "-c", "user.email=ana@example.org", *map(str, arguments)]
    return subprocess.run(command, cwd=machine.vault, capture_output=True, text=True, check=True).stdout


def push(machine: Machine) -> list[str]:
    """Commit, pull and push. Returns the files that this machine had changed."""
    git(machine, "add", "--all")
    if changed := git(machine, "diff", "--cached", "--name-only").splitlines():
        git(machine, "commit", "-m", "Sync")
    if git(machine, "ls-remote", "origin"):
        git(machine, "pull", "--rebase", "origin", "main")
    git(machine, "push", "origin", "main")
    return changed


@pytest.fixture
def machines(home: Path, cli) -> tuple[Machine, Machine]:
    """The laptop is set up, and the mini PC has just cloned its vault."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    laptop, mini = pair(home, cli)
    git(laptop, "init", "--bare", "-b", "main", home / "vault.git")
    git(laptop, "init", "-b", "main")
    git(laptop, "remote", "add", "origin", home / "vault.git")
    laptop.write(".gitattributes", "Settings.md merge=union\n")
    laptop.work("pear", 1)
    laptop.set_up("--exclude", "acme", "--exclude", "~/code/clients")
    laptop.configure("redact = ['ACME-[0-9a-f]+']")
    laptop("collection", "add", laptop.vault / "Work/Papers", "--name", "papers")
    laptop("context", "add", "papers", "Reading notes")
    push(laptop)
    git(mini, "clone", home / "vault.git", ".")
    return laptop, mini


@pytest.fixture
def laptop(home: Path, cli) -> Machine:
    machine = pair(home, cli)[0]
    machine.set_up()
    return machine


def archived(machine: Machine, folder: str) -> Path:
    (path,) = (machine.vault / "Jadis" / folder).rglob("*.md")
    return path


def test_the_second_machine_adopts_the_settings_before_it_archives(machines) -> None:
    _, mini = machines
    mini.log("a", "acme").user("Run the payroll").assistant("Done.").save()
    mini.log("b", "clients/bank").user("Audit the payroll").assistant("Done.").save()
    mini.log("c").user(f"Renew the licence {SECRET}").assistant("Renewed.").save()
    plan = mini("setup", mini.vault, "--dry-run").out
    for part in ("adopts the settings in ~/sync/Notes/Jadis/Settings.md", "collection: papers", "exclude: acme"):
        assert part in plan
    assert plan.count(" excluded\n") == 2
    assert not mini.config_file.exists()
    mini.set_up()
    assert mini.found("payroll") == []
    (result,) = mini("search", "licence", "--full").json
    assert SECRET not in result["body"]
    assert push(mini) == [Path(result["path"]).relative_to(mini.vault).as_posix()]


@pytest.mark.slow
def test_each_writes_its_own_notes_and_both_find_the_same(machines) -> None:
    laptop, mini = machines
    mini.set_up()
    mini.work("plum", 2)
    laptop.work("apple", 3)
    changed = []
    for machine in machines:
        machine("update")
        changed.append(set(push(machine)))
    push(laptop)
    assert [len(files) for files in changed] == [2, 2]
    assert changed[0].isdisjoint(changed[1])
    assert laptop.knowledge(scores=False) == mini.knowledge(scores=False)
    for machine in machines:
        machine("update", "--rebuild")
    assert laptop.knowledge() == mini.knowledge()
    assert len(mini("actions", "--json").json) == len(mini("recall", "file", "src/prune.py", "--json").json) == 3
    for machine in machines:
        machine("update", "--rebuild")
        assert push(machine) == []


@pytest.mark.slow
def test_settings_changed_on_both_at_once_are_merged(machines) -> None:
    laptop, mini = machines
    mini.set_up("--exclude", "bank")
    mini("context", "add", "papers", "Research")
    laptop("setup", "--exclude", "payroll", "--yes")
    laptop("collection", "remove", "Garden")
    for machine in (laptop, mini, laptop):
        push(machine)
    for machine in machines:
        machine("update")
        assert push(machine) == []
        assert sorted(machine.config.excluded) == ["acme", "bank", "payroll", "~/code/clients"]
        assert machine.found("quince") == []
        assert machine.config.contexts == {"jadis://papers": "Research"}


@pytest.mark.slow
@pytest.mark.parametrize("name", COPIES)
def test_conflict_copies_give_no_doubles(laptop: Machine, name: str) -> None:
    log = laptop.work("pear", 1)
    laptop("update")
    notes = archived(laptop, "Sessions"), archived(laptop, "Actions"), laptop.vault / "Garden/Quince.md"
    older = {path.with_stem(name.format(path.stem)): path.read_bytes() for path in notes}
    log.user("And the rest").bash("gh issue create --title Scab", "https://github.com/ana/orchard/issues/9").save()
    laptop.write("Garden/Quince.md", "Prune the quince in February.\nPick it in October.\n")
    laptop("update")
    before = laptop.knowledge()
    for copy, content in older.items():
        copy.write_bytes(content)
    laptop("update", "--rebuild")
    assert laptop.knowledge() == before


def test_a_copy_with_a_line_of_its_own_is_searched(laptop: Machine) -> None:
    laptop.write("Garden/Quince 2.md", "Prune the quince in February.\nIt has leaf blight.\n")
    assert laptop.found("blight") == ["jadis://Garden/Quince 2.md"]


@pytest.mark.parametrize("keeps_copy", [True, False])
def test_an_older_version_that_wins_a_conflict_costs_no_turn(laptop: Machine, keeps_copy: bool) -> None:
    log = laptop.work("pear", 1)
    laptop("update")
    session, journal = archived(laptop, "Sessions"), archived(laptop, "Actions")
    older = {path: path.read_text() for path in (session, journal)}
    log.assistant("The wounds are sealed.").user("And the rest")
    log.bash("gh issue create --title Scab", "https://github.com/ana/orchard/issues/9").assistant("Filed.").save()
    laptop("update")
    turns, actions = said(read_note(session)), journal.read_text()
    copies = [path.rename(path.with_stem(COPIES[0].format(path.stem))) for path in older]
    session.write_text(older[session] + "Written on the mini PC.\n")
    journal.write_text(older[journal])
    if keeps_copy:
        log.path.unlink()
        laptop("update")
    for copy in copies:
        copy.unlink()
    laptop("update")
    assert (said(read_note(session)), journal.read_text()) == (turns, actions)
    assert session.read_text().endswith("Written on the mini PC.\n")


@pytest.mark.slow
def test_half_arrived_notes_give_no_doubles_and_are_left_alone(machines) -> None:
    laptop, mini = machines
    mini.set_up()
    for path in (archived(mini, "Sessions"), archived(mini, "Actions")):
        whole = path.read_bytes()
        for name in (f".syncthing.{path.name}.tmp", f"~syncthing~{path.name}.tmp", f"{path.name}.part"):
            path.with_name(name).write_bytes(whole)
        for size in range(0, len(whole), len(whole) // 7):
            path.write_bytes(whole[:size])
            mini("update")
            assert path.read_bytes() == whole[:size]
            assert len(mini("recall", "--json").json) <= 1
            assert len(mini("actions", "--json").json) <= 1
        path.write_bytes(whole)
    mini("update", "--rebuild")
    assert mini.knowledge() == laptop.knowledge()


def test_an_older_journal_that_leaves_no_copy_costs_no_action(laptop: Machine) -> None:
    laptop.work("pear", 1)
    laptop("update")
    older = (journal := archived(laptop, "Actions")).read_text()
    laptop.work("plum", 2)
    laptop("update")
    newer = journal.read_text()
    journal.write_text(older)
    laptop("update")
    assert journal.read_text() == newer
    journal.unlink()  # by the user, so a new one in its place is no older version
    laptop("remember", "it froze")
    laptop("update")
    assert len(laptop("actions", "--json").json) == 1


def test_a_sync_that_brings_back_an_older_vault_undoes_no_forget(home, cli) -> None:
    laptop, mini = pair(home, cli)
    pear, plum = laptop.work("pear", 1), laptop.work("plum", 2)
    laptop.set_up()
    laptop("forget", pear.session_id, "--yes")
    mini.receive(laptop)
    laptop("forget", plum.session_id, "--yes")
    listed = archived(laptop, "Forgotten").read_text()
    laptop.receive(mini)
    laptop("update")
    assert (laptop.found("plum"), archived(laptop, "Forgotten").read_text()) == ([], listed)


@pytest.mark.slow
def test_a_rebuild_names_the_machine_whose_notes_it_cannot_redact(machines) -> None:
    _, mini = machines
    mini.set_up()
    assert "redact" not in mini("update", "--rebuild").err
    mini.config_file.write_text(mini.config_file.read_text().replace("ACME-[0-9a-f]+", "pear"))
    assert "There is text to redact in 1 note of laptop" in mini("update", "--rebuild").err
    mini.name = "laptop"  # which is gone
    mini("update", "--rebuild")
    assert "pear trees" not in archived(mini, "Sessions").read_text()


def test_setup_makes_a_cloned_archive_private(machines) -> None:
    _, mini = machines
    (mini.vault / "Jadis").chmod(0o755)
    mini.set_up()
    assert (mini.vault / "Jadis").stat().st_mode & 0o777 == 0o700
