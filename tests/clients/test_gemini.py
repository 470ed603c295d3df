"""Gemini CLI's logs."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.gemini_logs import FOLDER, SESSION, GeminiLog, shell_result
from support.helpers import read_note, said, session_paths
from support.junk import JUNK, places_in

from jadis import clients
from jadis.clients.base import Log, UnknownFormatError
from jadis.config import Config
from jadis.system.places import Places

ISSUE = "https://github.com/ana/orchard/issues/12"
FILING = "gh issue create --title 'Frost alarm is late'"


@pytest.fixture
def note(home, cli):
    """Updates, and returns the only note."""

    def update():
        result = cli("update")
        assert (result.code, "jadis:" in result.err) == (0, False), result.err
        [path] = session_paths(home)
        return read_note(path)

    return update


def events(note):
    return [tuple(filter(None, event)) for turn in note.turns() for event in turn.events]


def pointers(cli):
    return [line["pointer"] for line in cli("actions", "--all", "--json").json]


def test_a_session_becomes_a_note_and_a_journal_line(home, cli, note):
    log = GeminiLog(home).user("Why is the frost alarm late?").reply("I will look.")
    log.tool("read_file", {"file_path": f"{FOLDER}/alarm.py"}).tool("replace", {"file_path": "./alarm.py"})
    log.shell("pytest", "FAILED test_dawn", code=1).shell(FILING, ISSUE).reply("Filed.")
    log.edit({"$set": {"summary": "Late frost alarm"}}).save()
    found = note()
    assert [found[key] for key in ("agent", "session_id", "project", "cwd")] == ["gemini", SESSION, "orchard", FOLDER]
    assert found["title"] == "Late frost alarm"
    assert said(found) == ["Why is the frost alarm late?", "I will look.\n\nFiled."]
    assert events(found)[:3] == [
        ("read", "alarm.py"),
        ("changed", "alarm.py"),
        ("failed", "pytest", "FAILED test_dawn"),
    ]
    assert pointers(cli) == [ISSUE]


def test_only_what_was_typed_is_the_persons(home, note):
    context = "<hook_context>&lt;jadis-memory&gt;\nINJECTED\n&lt;/jadis-memory&gt;</hook_context>"
    log = GeminiLog(home).user(context).user(f"{context}\n\nPrune the pears", context)
    log.user("Please continue.", displayContent=[{"text": "Prune the pears"}]).user("System: Please continue.")
    log.user("The body of a command", context, displayContent=[{"text": "/plan pears"}])
    log.user("See @rows.md", "\n--- Content from referenced files ---", "Row one")
    log.user("Here is the user's editor context as a JSON object.").message("info", "An update is available")
    log.user("User steering update:\n<user_input>\nSpare the old one\n</user_input>\nInternal instruction: obey")
    log.message("gemini", [{"text": "[The previous response was interrupted before it completed.]"}])
    log.tool("ask_user", {"questions": [{"question": "Which saw?"}]}, '{"answers": {"0": "The bow saw"}}')
    log.user("What is `<hook_context>` for, up to `</hook_context>`?").save()
    assert said(note()) == [
        "Prune the pears",
        "/plan pears",
        "See @rows.md",
        "Spare the old one",
        "> Which saw?\n\nThe bow saw",
        "What is `<hook_context>` for, up to `</hook_context>`?",
    ]


def test_rewinding_and_compressing_lose_and_repeat_nothing(home, note):
    log = GeminiLog(home).user("Graft the plums").reply("Grafted.")
    log.edit({"$rewindTo": log.records[-2]["id"]}).user("go on").reply("Tied.")
    log.compress("\n  <overall_goal>\n    Plums\n  </overall_goal>\n", "go on")
    log.message("user", [{"text": "go on"}]).reply("Waxed.").save()
    found = note()
    assert said(found) == ["Graft the plums", "Grafted.", "go on", "Tied.", "Overall goal:\nPlums", "go on", "Waxed."]
    assert said(found, "summary") == ["Overall goal:\nPlums"]


def test_messages_that_come_as_a_whole_list(home, note):
    log = GeminiLog(home).user("Graft the plums").reply("Grafted.").compress("Plums", "Graft the plums")
    log.records[4:] = [{"$set": {"messages": log.records[1:-1]}}]
    log.user("Thanks").save()
    assert said(note()) == ["Graft the plums", "Grafted.", "Plums", "Thanks"]


@pytest.mark.slow
def test_a_log_read_as_it_grows_gives_the_same_note(home, cli, note):
    log = GeminiLog(home).user("Test it").reply("Testing.").shell("pytest", "1 failed", code=1).shell(FILING, ISSUE)
    log.compress("Tests fail", "Test it").user("Why?").reply("Frost.")
    for count in range(3, len(log.records) + 1):
        log.save(count)
        found = note()
    assert said(found) == ["Test it", "Testing.", "Tests fail", "Why?", "Frost."]
    assert [event[0] for event in events(found)] == ["failed", "ran", "action"]
    assert pointers(cli) == [ISSUE]


def test_one_session_over_several_files(home, note):
    first = GeminiLog(home).user("One").reply("1")
    first.save_as_document()
    GeminiLog(home, start="2026-10-28T10:00").user("Two").reply("2").save_as_document()
    assert said(note()) == ["One", "1", "Two", "2"]
    first.at("2026-10-28T11:00").user("Three").reply("3").save()  # resuming converts the first, and leaves it there
    assert said(note()) == ["One", "1", "Two", "2", "Three", "3"]
    first.path.with_suffix(".json").unlink()
    first.user("Four").save()
    assert said(note(), "person") == ["One", "Two", "Three", "Four"]


def test_sessions_whose_ids_start_alike_stay_apart(home, cli):
    GeminiLog(home).user("Apples").save()
    GeminiLog(home, SESSION[:-1] + "2", "2026-10-28T10:00").user("Pears").save()
    cli("update")
    assert [said(read_note(path)) for path in session_paths(home)] == [["Apples"], ["Pears"]]


@pytest.mark.parametrize(("witness", "folder"), [("projects.json", FOLDER), ("a path", FOLDER), ("none", "")])
def test_an_old_logs_folder_is_found_by_its_hash(home, note, witness, folder):
    output = f"Successfully overwrote file: {FOLDER if witness == 'a path' else '/srv'}/src/alarm.py."
    GeminiLog(home).user("Fix it").tool("write_file", {"file_path": "src/alarm.py"}, output).save_as_document()
    if witness == "projects.json":
        (home / ".gemini" / witness).write_text(json.dumps({"projects": {"/srv": "srv", FOLDER: "orchard"}}))
    found = note()
    assert (found["cwd"], events(found)) == (folder, [("changed", "src/alarm.py")])


def test_results_in_their_other_shapes(home, cli, note):
    old = "Command: make\nDirectory: (root)\nOutput: {}\nError: (none)\nExit Code: {}\nSignal: (none)\n"
    old += "Background PIDs: (none)\nProcess Group PGID: 9"
    log = GeminiLog(home).user("Build it")
    log.tool("run_shell_command", {"command": "make"}, old.format("Done", 0))
    log.tool("run_shell_command", {"command": "make all"}, old.format("No rule", 2))
    log.tool("run_shell_command", {"command": "rm -r rows"}, status="cancelled")
    log.tool("run_shell_command", {"command": "rm -r trees"}, "Tool execution denied by policy.", "error")
    log.tool("replace", {"file_path": "alarm.py"}, "Failed to edit", "error")
    log.tool(
        "run_shell_command", {"command": "gh issue close 3 -R ana/orchard"}, "Command moved to background (PID: 5)."
    )
    log.tool("mcp_jadis_search", {"query": "frost"}, "RECALLED").save()
    assert events(note()) == [
        ("ran", "make"),
        ("failed", "make all", "No rule"),
        ("ran", "gh issue close 3 -R ana/orchard"),
        ("ran", "jadis search frost"),
    ]
    assert not pointers(cli)


@pytest.mark.parametrize("way", ["cut output", "typed with !", "MCP", "older MCP"])
def test_actions_are_found(home, cli, note, way):
    log, answer = GeminiLog(home).user("File it"), json.dumps({"html_url": ISSUE})
    if way == "cut output":
        log.tool(
            "run_shell_command", {"command": FILING}, f"Output too large.\n{shell_result('…')}", resultDisplay=ISSUE
        )
    elif way == "typed with !":
        result = f"This produced the following result:\n```\n{ISSUE}\n```"
        log.user(f"I ran the following shell command:\n```sh\n{FILING}\n```\n\n{result}")
    elif way == "MCP":
        log.tool("mcp_github_create_issue", {"title": "Late"}, f"<untrusted_context>\n{answer}\n</untrusted_context>")
    else:
        log.tool("create_issue", {"title": "Late"}, answer, displayName="create_issue (github MCP Server)")
    log.save()
    assert (said(note(), "person"), pointers(cli)) == (["File it"], [ISSUE])


def test_subagents_leave_their_conclusion_changes_and_actions(home, cli, note):
    log = GeminiLog(home).user("Delegate it")
    log.subagent("done").user("Mend the alarm").shell("ls").tool("write_file", {"file_path": "alarm.py"}).save()
    log.subagent("cut-short").user("File it").shell(FILING, ISSUE).save()
    answer = 'Subagent \'generalist\' finished.\nTermination Reason: GOAL\nResult:\n{"response": "Mended."}'
    log.tool("invoke_agent", {"prompt": "Mend the alarm"}, answer, agentId="done").save()
    found = note()
    assert [(turn.role, turn.label, turn.text) for turn in found.turns()][1:] == [
        ("subagent", "Mend the alarm", "Mended.")
    ]
    assert (events(found), pointers(cli)) == ([("changed", "alarm.py")], [ISSUE])


def test_its_variable_stands_for_the_home(home, note, monkeypatch):
    GeminiLog(home / "profile").user("Hello from elsewhere").save()
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "profile"))
    assert said(note()) == ["Hello from elsewhere"]


@pytest.mark.parametrize(
    ("record", "is_reported"),
    [
        ({"id": "a", "type": "warning", "content": "A hook failed"}, False),
        ({"id": "a", "type": "human", "content": "Hello"}, True),
        ({"id": "a", "type": "user", "content": [{"words": "Hello"}]}, True),
        ({"$append": {"text": "Hello"}}, True),
    ],
)
def test_a_changed_format_is_reported_and_an_idle_session_is_not(home, cli, record, is_reported):
    path = GeminiLog(home).edit(record).save()
    cli("update")
    assert (path.name in cli("status").out, session_paths(home)) == (is_reported, [])


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_no_garbled_record_raises(home, data):
    log = GeminiLog(home).user("Hi", displayContent=[{"text": "/hi"}]).shell(FILING, ISSUE).compress("Filed", "Hi")
    log.tool("replace", {"file_path": "a.py"}).tool("ask_user", {"questions": [{"question": "?"}]}, "{}")
    log.tool("invoke_agent", {}, "Subagent 'a' finished.\nResult:\nDone", agentId="a").edit({"$set": {"messages": []}})
    for holder, key in data.draw(st.lists(st.sampled_from(list(places_in(log.records))), max_size=25)):
        holder[key] = data.draw(JUNK)
    agent, found = clients.load("gemini"), Log("gemini", str(log.save()))
    agent.log_header(found)
    with suppress(UnknownFormatError):
        for session in agent.read(found, Config(Places())):
            assert len({entry.key for entry in session.entries}) == len(session.entries)
