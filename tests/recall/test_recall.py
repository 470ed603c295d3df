"""Recalling a topic or a file, and resuming a session."""

import os
import re
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support.helpers import ClaudeLog, session_paths
from support.openclaw_logs import ClawLog
from support.rollouts import Rollout

from jadis import clients
from jadis.clients.base import Resumable
from jadis.config import Config
from jadis.system.places import Places

PR = "https://github.com/ana/orchard/pull/9"


def session(home, number, day, cwd="/home/ana/code/orchard"):
    return ClaudeLog(home, f"5e55100{number}-0000-4000-8000-000000000001", cwd, f"2026-10-{day}T09:00:00Z")


def edit(log, path, tool="Edit"):
    return log.tool(tool, {"file_path": f"{log.cwd}/{path}"})


@pytest.fixture
def history(home, vault):
    vault.write("2026-09-20_irrigation.md", "Drip irrigation wastes less water than sprinklers.")
    vault.write("bread.md", "Let the dough rise overnight.")
    first = session(home, 1, "05").user("Schedule the drip irrigation for every morning")
    edit(first, "src/water.py").bash("git commit -am 'Water daily'", "[main 4be91c7] Water daily")
    first.assistant("Drip irrigation now runs at six.").save()
    last = session(home, 2, "21").user("The drip irrigation floods the roots, drip irrigation must change")
    last.assistant("The timer ignores rain.").user("Should the drip irrigation skip rainy days?")
    edit(last, "src/water.py").bash("gh pr create --title 'Skip rainy days' --fill", PR)
    last.assistant("Yes: it now skips them. The rain gauge is still to calibrate.").save()
    edit(session(home, 3, "28").user("Explain how the pump starts"), "src/water.py", "Read").assistant(
        "By relay."
    ).save()


def test_a_topic_has_the_latest_word_apart_from_earlier_ones(history, cli):
    topic = cli("recall", "topic", "drip", "irrigation", "--json").json
    assert topic["wordings"] == ["drip irrigation"]
    assert topic["latest"]["snippet"] == (
        "Should the drip irrigation skip rainy days?\n→ Yes: it now skips them. The rain gauge is still to calibrate."
    )
    assert [each["date"] for each in topic["earlier"]] == ["2026-10-05", "2026-09-20"]
    assert topic["files"] == ["src/water.py"]
    assert [each["pointer"] for each in topic["pointers"]] == [PR]
    assert topic["stopped"]["text"].endswith("still to calibrate.")
    text = cli("recall", "drip", "irrigation").out
    assert text.index("The latest word") < text.index("In notes") < text.index("jadis resume")


def test_wordings_collections_and_periods(history, memory, cli):
    assert "bread" in [each.title for each in memory.recall_topic("drip irrigation", "dough rise").earlier]
    notes = memory.recall_topic("irrigation", collection="notes")
    assert (notes.latest.collection, notes.earlier, notes.stopped) == ("notes", [], None)
    for words in (["september", "irrigation"], ["irrigation", "le mois dernier"]):
        assert cli("recall", *words, "--json").json["latest"]["date"] == "2026-09-20"
    assert cli("recall", "topic", "yesterday", "--json").json["wordings"] == ["yesterday"]
    assert cli("recall", "topic", "graph").out.startswith("Nothing on “graph”.")
    assert cli("recall", "graph", "theory", "--json").json["wordings"] == ["graph theory"]
    assert cli("recall", "may", "flowers", "--json").json["wordings"] == ["may flowers"]
    assert cli("recall", "2026-02-30").code == cli("recall", "topic").code == 2


@pytest.mark.slow
@pytest.mark.parametrize("budget", [200, 350, 800, 2000])
def test_a_topic_keeps_to_its_budget(history, vault, cli, budget):
    for number in range(60):
        vault.write(f"2026-08-{number % 28 + 1:02}_plot {number}.md", f"Drip irrigation of plot {number} leaks. " * 30)
    size = len(cli("recall", "topic", "drip irrigation", "--budget", budget).out)
    assert budget * 2 < size <= budget * 4


def test_the_asking_session_does_not_have_the_latest_word(history, home, memory, monkeypatch):
    asking = session(home, 4, "29").user("Where are we with the drip irrigation")
    asking.save()
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", asking.session_id)
    assert memory.recall_topic("drip irrigation").latest.date == "2026-10-21"


def test_meaning_steps_in_when_keywords_find_little(history, vault, memory, model):
    vault.write("2026-10-02.md", "I couldn't sleep again, awake from two until five.")
    assert memory.recall_topic("insomnia").latest is None
    memory.embed()
    assert memory.recall_topic("insomnia").latest.date == "2026-10-02"
    assert memory.recall_topic("drip irrigation").notices == []


def test_a_files_history_has_each_request_with_its_commit_or_pr(history, cli):
    found = cli("recall", "file", "src/water.py", "--json").json
    touches = [
        (each["verb"], each["request"], [a["pointer"] for a in each["actions"]]) for s in found for each in s["touches"]
    ]
    assert touches == [
        ("read", "Explain how the pump starts", []),
        ("changed", "Should the drip irrigation skip rainy days?", [PR]),
        ("changed", "Schedule the drip irrigation for every morning", ["4be91c7"]),
    ]
    assert "3 sessions, of which 2 changed it" in cli("recall", "file", "water.py").out
    assert "no session touched it" in cli("recall", "file", "ater.py").out


def test_a_file_is_one_across_worktrees_and_machines_but_not_projects(history, home, memory, monkeypatch):
    for number, cwd in ((4, "/Users/ana/orchard/.claude/worktrees/fix"), (5, "/home/ana/code/pond")):
        edit(session(home, number, "22", cwd).user("Mend the leak in the hose"), "src/water.py").save()
    (home / "orchard/.git").mkdir(parents=True)
    (home / "orchard/src").mkdir()
    monkeypatch.chdir(home / "orchard/src")
    for path in ("water.py", "./water.py", home / "orchard/src/water.py", "/Volumes/old/orchard/src/water.py"):
        assert [each.session.project for each in memory.recall_file(path)] == ["orchard"] * 4
    assert len(memory.recall_file("water.py", everything=True)) == 5


@pytest.fixture
def log(home, memory):
    (home / "my orchard").mkdir()
    log = session(home, 1, "05", home / "my orchard").user("Prune the $(pear) trees; it's late").assistant("Half done.")
    log.save()
    memory.update()
    return log


def test_resume_reopens_the_session_in_its_client_and_folder(log, home, cli):
    command = f"cd {shlex.quote(log.cwd)} && claude --resume {log.session_id}\n"
    for reference in ("5e551", session_paths(home)[0], session_paths(home)[0].stem):
        assert cli("resume", reference, "--print").out == command
    (home / "claude").write_text('#!/bin/sh\necho "$(pwd)" "$@"\n')
    (home / "claude").chmod(0o755)
    started = [sys.executable, "-m", "jadis", "resume", "5e551"]
    done = subprocess.run(started, env=os.environ | {"PATH": str(home)}, capture_output=True, text=True, check=True)
    assert done.stdout == f"{log.cwd} --resume {log.session_id}\n"


def test_with_its_log_gone_the_client_starts_from_the_note(log, home, cli):
    log.path.unlink()
    _, out, err = cli("resume", "5e551", "--print")
    *start, prompt = shlex.split(out)
    assert start == ["cd", log.cwd, "&&", "claude"]
    assert all(part in prompt for part in (str(session_paths(home)[0]), "$(pear) trees; it's late", "Half done."))
    assert "no longer has" in err


@pytest.mark.parametrize("agent", ["codex", "gemini", "openclaw"])
def test_a_session_is_handed_over_to_another_client(log, home, memory, agent):
    plan = memory.resume("5e551", agent=agent)
    assert (plan.command[0], plan.folder, plan.is_hand_over) == (agent, log.cwd, True)
    assert str(session_paths(home)[0]) in plan.command[-1]


def test_the_hand_over_keeps_the_sessions_words_inside_its_wrapping(log, memory):
    request, record = memory.resume("5e551", agent="codex").command[-1].split("<jadis-memory>")
    assert "$(pear)" not in request
    assert "Title: Prune the $(pear) trees" in record
    assert record.endswith("</jadis-memory>")


@pytest.mark.parametrize("archive", ["Memory", "R&D 100%"])
def test_on_windows_the_hand_over_is_one_line_that_no_shell_acts_on(archive, home, cli, monkeypatch):
    session(home, 1, "05", home).user('Prune" & echo %PATH% & ’; echo "').assistant("Half\ndone | more").save()
    assert cli("setup", "--yes", "--no-semantic", "--archive", home / archive).code == 0
    monkeypatch.setattr("jadis.recall.resume.sys", SimpleNamespace(platform="win32"))
    line = cli("resume", "5e551", "--agent", "codex", "--print").out
    assert re.fullmatch(r"cd [\w/-]+; codex 'Pick up the session \w{8}\. Read [\w /.,-]+'\n", line)
    assert (f"{home}/Memory" in line) == (archive == "Memory")


def test_a_batch_file_is_given_nothing_that_it_could_run(log, cli, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: f"{name}.CMD")
    assert "is a batch file" in cli("resume", "5e551", "--agent", "codex").err


def test_resume_says_what_is_wrong(log, vault, cli, monkeypatch):
    vault.write("a.md", "Mine")
    assert "not a session's note" in cli("resume", "notes/a.md").err
    assert "No session's id starts with" in cli("resume", "ffff").err
    monkeypatch.setenv("PATH", "")
    assert "`claude` is not on your PATH" in cli("resume", "5e551").err


def test_each_client_reopens_its_own_sessions_while_it_has_them(home, memory):
    claw = ClawLog(home).user("Water the ferns").assistant("Done.").save()
    rollout = Rollout(home)
    rollout.turn("Mend the gate", "Mended.")
    rollout.save()
    memory.update()
    ids = {each.agent: each.session_id for each in memory.recall("last 10 years")}
    config = Config(Places())
    assert clients.load("codex").resume_command(ids["codex"], config) == ["codex", "resume", ids["codex"]]
    assert clients.load("openclaw").resume_command(ids["openclaw"], config)[-2:] == ["--session", "key-c1a3"]
    claw.event("reset").save()
    assert {client.resume_command(ids["openclaw"], config) for client in clients.having(Resumable)} == {None}


def test_a_misspelt_project_or_tag_is_pointed_out(history, cli):
    assert "The projects are: orchard" in cli("search", "drip", "--project", "orchad", "--text").out
    assert "The projects are: orchard" in cli("recall", "--project", "orchad").err
    assert "No note has the tag 'spor'" in cli("search", "drip", "--tag", "spor", "--text").out
    assert cli("search", "zzzz", "--project", "Orchard", "--text").out == "No results.\n"


def test_the_graph_never_overwrites_a_note(history, vault, cli):
    assert cli("recall", "graph", "--no-open", "-o", vault.path / "bread.md").code == 2
    assert (vault.path / "bread.md").read_text() == "Let the dough rise overnight."
