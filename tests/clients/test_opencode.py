"""opencode's sessions, from each of its stores to their notes, and what the hook does with its plug-in's calls."""

import copy
import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.garbling import garble
from support.helpers import ClaudeLog, said, session_paths
from support.opencode_logs import CodeLog
from support.shared_logs import import_cleanly, shared

from jadis.clients.opencode import agent
from jadis.config import Config
from jadis.system.places import Places

URL = "https://github.com/ana/orchard/issues/7"
FILE_ISSUE = {"command": "gh issue create --title 'Pruning skips old branches'"}
OPENING = ["When do I prune the pears?", "In winter."]
both_versions = pytest.mark.parametrize("version", [1, 2])


@pytest.fixture
def log(home):
    return CodeLog(home).user(OPENING[0]).assistant(OPENING[1])


@pytest.fixture
def notes(home, cli):
    return lambda: import_cleanly(home, cli)


def events(note):
    return [tuple(filter(None, event)) for turn in note.turns() for event in turn.events]


def pointers(cli):
    return sorted(line["pointer"] for line in cli("actions", "--since", "2025-01-01", "--json").json)


@pytest.mark.parametrize("version", [0, 1, 2])
def test_each_store_gives_the_same_note(home, log, notes, cli, version):
    log.user("Never typed", synthetic=True).user("Mend the ladder")
    log.tool(
        "bash", {"command": "make"}, "Error: no rungs\n<jadis-memory>\nError: seen before\n</jadis-memory>", exit=2
    )
    log.tool("edit", {"filePath": f"{log.cwd}/ladder.py"})
    log.tool("apply_patch", {"patchText": "*** Begin Patch\n*** Add File: rung.py\n+x"})
    log.tool("todowrite", {"todos": [{"content": "Oil the hinge", "status": "pending"}]})
    log.tool("question", {"questions": [{"question": "Which wood?"}]}, answers=[["Ash"]])
    reason = "The user rejected permission to use this specific tool call with the following feedback: Keep it"
    log.tool("bash", {"command": "rm ladder.py"}, error=reason)
    log.tool("task", {"description": "Report"}, sessionId="ses_child").assistant("Mended.").save(version)
    child = CodeLog(home, "ses_child", 1, parent="ses_pear").user("Report it")
    child.tool("bash", FILE_ISSUE, URL, exit=0).assistant("Reported.").save(version)

    [note] = notes()
    assert (note["agent"], note["session_id"], note["project"]) == ("opencode", "ses_pear", "orchard")
    assert "New session" not in note.text
    assert said(note, "person") == [OPENING[0], "Mend the ladder", "> Which wood?\n\nAsh", "Keep it"]
    assert said(note, "subagent") == ["Reported."]
    assert events(note)[:5] == [
        ("failed", "make", "Error: no rungs"),
        ("changed", "ladder.py"),
        ("changed", "rung.py"),
        ("to do", "Oil the hinge"),
        ("rejected", "rm ladder.py"),
    ]
    assert pointers(cli) == [URL]


@both_versions
def test_undone_turns_stay_and_later_ones_are_added(log, notes, version):
    log.user("Try a saw").assistant("Too rough.").save(version)
    notes()
    del log.messages[2:]
    log.save(version)
    notes()
    for prompt in ("Try shears", "And the plums?"):
        log.user(prompt).assistant("Fine.").save(version)
        [note] = notes()
    assert said(note) == [*OPENING, "Try a saw", "Too rough.", "Try shears", "Fine.", "And the plums?", "Fine."]


@pytest.mark.parametrize("is_archived_at_each_step", [False, True])
def test_an_upgraded_session_is_archived_once(log, notes, cli, is_archived_at_each_step):
    def save(version):
        log.save(version)
        if is_archived_at_each_step:
            notes()

    log.tool("bash", FILE_ISSUE, URL)
    save(0)
    save(1)
    log.messages[-1]["parts"][0]["state"]["output"] = "[Old tool result content cleared]"
    save(2)
    log.user("And the plums?").assistant("In summer.").save(2)
    [note] = notes()
    assert said(note, "person") == [OPENING[0], "And the plums?"]
    assert [event[0] for event in events(note)] == ["ran", "action"]
    assert pointers(cli) == [URL]


@pytest.mark.parametrize(("version", "of_fork"), [(1, 1), (2, 2), (1, 2)])
def test_a_fork_adds_only_its_own_turns(home, log, notes, version, of_fork):
    fork = CodeLog(home, "ses_apple", 5)
    fork.messages = copy.deepcopy(log.save(version).messages)
    if of_fork != version:
        fork.messages[0]["parts"][0]["text"] += "\n\n[Attachment unavailable after migration: a.txt (text/plain)]"
    fork.user("And the plums?").save(of_fork)
    found = {note["session_id"]: (said(note), note["forked_from"]) for note in notes()}
    assert found == {"ses_pear": (OPENING, ""), "ses_apple": (["And the plums?"], "ses_pear")}


@both_versions
def test_a_reply_under_way_is_archived_once_and_before_the_prompt_that_waits(log, notes, version):
    log.user("And the plums?").assistant("In su", is_over=False).user("And the figs?").save(version)
    with closing(log.connect(version)) as running:
        running.execute("BEGIN IMMEDIATE")
        [note] = notes()
    assert (said(note), note.is_mid_turn) == ([*OPENING, "And the plums?"], True)
    log.messages[3]["parts"][0]["text"] = "In summer."
    log.messages[3]["time"]["completed"] = log.started + 5500
    log.assistant("In spring.").save(version)
    [note] = notes()
    assert said(note)[3:] == ["In summer.", "And the figs?", "In spring."]


def test_prompts_are_archived_as_they_were_typed(home, notes):
    (skill := home / "skills/prune").mkdir(parents=True)
    (skill / "SKILL.md").write_text("Prune these: $ARGUMENTS.\n")
    ending = f"\n\nBase directory for this skill: {skill}\nRelative paths in this skill are relative to it."
    log = CodeLog(home).user('"Say \\"pear\\" twice"').user(f"Prune these: figs.{ending}")
    log.user(f"Prune well.{ending}\n\nplums").user("A template", metadata={"jadis": {"typed": "/review vines"}})
    log.user('"Pear" or "plum"').save(1)
    [note] = notes()
    assert said(note) == ['Say "pear" twice', "/prune figs", "/prune plums", "/review vines", '"Pear" or "plum"']
    assert note["scripted"] == "true"


def test_calls_of_mcp_tools_and_of_a_subagent_in_the_background(home, log, notes, cli):
    def created(number):
        return json.dumps({"html_url": f"{URL}{number}"})

    call = {"tool": "github.create_issue", "input": {"title": "Frost"}, "status": "completed"}
    log.tool("github_create_issue", {"title": "Blight"}, created(1)).tool("execute", {}, created(2), toolCalls=[call])
    log.tool("execute", {}, created(3), toolCalls=[call | {"tool": "github.get_issue"}, call])
    log.tool("subagent", {}, "Started.", status="running", sessionID="ses_child")
    log.user(
        '<subagent sessionID="ses_child" state="completed" description="Count">\nNine.\n</subagent>', synthetic=True
    )
    log.save(2)
    CodeLog(home, "ses_child", 1, parent="ses_pear").tool("shell", FILE_ISSUE, f"{URL}4").save(2)
    [note] = notes()
    assert said(note, "subagent") == ["Nine."]
    assert pointers(cli) == [f"{URL}1", f"{URL}2", f"{URL}4"]


@pytest.mark.parametrize("change", ["UPDATE message SET data = '{}'", "DROP TABLE session", "DROP TABLE part"])
def test_a_store_of_another_format_is_reported(log, cli, change):
    with closing(log.save(1).connect(1)) as database:
        database.execute(change)
    assert "opencode.db" in cli("update").err
    assert [problem for problem in cli("status", "--json").json["problems"] if problem.startswith("opencode:")]


def test_a_moved_database_is_read_and_resumed(home, log, notes, cli, monkeypatch):
    (home / "orchard").mkdir()
    log.save(2).folder.joinpath("opencode.db").rename(log.folder / "work.db")
    monkeypatch.setenv("OPENCODE_DB", "work.db")
    [note] = notes()
    assert said(note) == OPENING
    assert cli("resume", "ses_pear", "--print").out.endswith("opencode --session ses_pear\n")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.data())
def test_no_garbled_record_raises_or_costs_the_others(home, data):
    log = CodeLog(home).user("Hi").tool("bash", FILE_ISSUE, URL, exit=1).tool("task", {}, sessionId="ses_pear")
    log.tool("question", {"questions": [{"question": "Oak?"}]}, answers=[["Ash"]]).tool("edit", {}, error="No")
    log.tool("execute", {}, toolCalls=[{"tool": "a.b", "input": {}, "status": "completed"}])
    log.assistant("So far", summary=True).assistant("Done.").user("The last word")
    version = data.draw(st.sampled_from([1, 2]))
    (log.folder / "opencode.db").unlink(missing_ok=True)
    with closing(log.save(version).connect(version)) as database:
        for table in ("message", "part") if version == 1 else ("session_message",):
            rows = dict(database.execute(f"SELECT id, data FROM {table} ORDER BY id").fetchall()[:-2])
            garble(records := {key: json.loads(text) for key, text in rows.items()}, data)
            query = f"UPDATE {table} SET data = ? WHERE id = ?"
            database.executemany(query, [(json.dumps(record), key) for key, record in records.items()])
    [found] = agent.logs_in(log.folder)
    assert agent.read(found, Config(Places()))[0].entries[-1].content == "The last word"


# The plug-in


def test_the_hook_briefs_a_new_session_only_and_gives_a_subagents_action_to_its_parent(home, hooks, log, cli):
    def fire(event, session, **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": log.cwd, **fields}
        return hooks.feed(json.dumps(payload).encode(), "opencode").decode()

    ClaudeLog(home, cwd=log.cwd).user("Mend the ladder").assistant("Half done.").save()
    for each in (log, CodeLog(home, "ses_new", 1), CodeLog(home, "ses_child", 2, parent="ses_pear")):
        each.save(2)
    cli("update")
    assert "Half done." in fire("SessionStart", "ses_new", source="startup", prompt="Hello there")
    for session, prompt in (("ses_new", '"From a script"'), ("ses_pear", "Again"), ("ses_child", "Report it")):
        assert not fire("SessionStart", session, source="startup", prompt=prompt)
    fire("PostToolUse", "ses_child", tool_name="Bash", tool_input=FILE_ISSUE, tool_response=URL)
    hooks.settle()
    assert [(line["pointer"], line["session_id"]) for line in cli("actions", "--json").json] == [(URL, "ses_pear")]


def test_setup_and_uninstall(home, log, cli):
    text = '{\n  // mine\n  "theme": "moss",\n}\n'
    (config := home / ".config/opencode/opencode.jsonc").parent.mkdir(parents=True)
    config.write_text(text)
    log.save(1)
    assert cli("setup", "--yes", "--no-semantic").code == 0
    assert '"mcp"' in config.read_text()
    assert (config.parent / "plugins/jadis.js").is_file()
    assert len(session_paths(home)) == 1
    assert not cli("status", "--json").json["problems"]
    assert cli("uninstall", "--yes").code == 0
    assert (list(config.parent.iterdir()), config.read_text()) == ([config], text)


# Real logs


@pytest.mark.parametrize(("version", "count"), [("1.19.5", 5), ("2.2.5", 4), ("1.19.5-upgraded-to-2.2.5", 5)])
def test_the_captures_of_the_client(home, log, notes, cli, version, count):
    log.folder.mkdir(parents=True)
    with closing(sqlite3.connect(log.folder / "opencode.db")) as database:
        database.executescript(shared(f"clients/captures/opencode/{version}/opencode.db.sql").read_text())
    found = notes()
    prompts = [said(note, "person") for note in found]
    assert len(found) == count
    assert prompts.count(["Fix the flaky retry test and file an issue.", "Why five retries?"]) == 1
    assert [said(note, "person") for note in found if note["forked_from"]] == [["Try jitter instead"]]
    assert not [note for note in found if "MEMORY-FROM-" in note.text]
    assert pointers(cli) == ["https://github.com/ada/demo/issues/42", "https://github.com/ada/demo/pull/43"]
