"""Cline's sessions and its older extension's tasks, from invented files."""

import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.editor_stores import (
    CWD,
    FILED,
    FILING,
    ISSUE,
    START,
    assert_readable,
    garbled,
    iso,
    only_note,
    pointers,
    save,
    story,
)
from support.helpers import session_paths
from support.hooking import wait_until

EXTENSION = ".config/Code/User/globalStorage/saoudrizwan.claude-dev"
ID = str(START)


def message(role, *blocks, **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"role": role, "content": content} | fields


def tool(name, arguments, result, **fields):
    key = f"{name}{len(str(arguments))}"
    return [
        message("assistant", {"type": "tool_use", "id": key, "name": name, "input": arguments}),
        message("user", {"type": "tool_result", "tool_use_id": key, "content": result} | fields),
    ]


def session(home, messages, folder=".cline/data/sessions"):
    manifest = {"cwd": CWD, "started_at": iso(0), "prompt": "Mend the ladder", "metadata": {"title": "Mend the ladder"}}
    save(home / folder / ID / f"{ID}.json", manifest)
    return save(home / folder / ID / f"{ID}.messages.json", {"agent": "lead", "messages": messages})


def task(home, messages):
    return save(home / EXTENSION / "tasks" / ID / "api_conversation_history.json", messages)


SESSION = [
    message("user", '<mode_notice>Act.</mode_notice><user_input mode="act">Mend the ladder</user_input>'),
    message("assistant", {"type": "thinking", "text": "Hidden"}, "Looking."),
    *tool("read_files", {"files": [{"path": f"{CWD}/ladder.py"}]}, [{"success": True}]),
    *tool(
        "run_commands",
        {"commands": ["make", {"command": "ls", "args": ["a b"]}]},
        [{"result": "[Command exited with code 2]\nError: no rung", "success": False}, {"result": "", "success": True}],
    ),
    *tool("editor", {"path": "missing.py"}, '{"success": false}'),
    *tool("apply_patch", {"input": "*** Update File: ladder.py"}, '{"success": true}'),
    *tool("run_commands", {"commands": "rm -r old"}, '{"error": "User denied the tool execution"}', is_error=True),
    *tool("spawn_agent", {"task": "File it"}, {"text": "Filed."}),
    *tool("ask_question", {"question": "Oak?"}, "Ash"),
    message("user", "[TASK RESUMPTION] Go on."),
    message("user", "Recovered.", metadata={"displayRole": "system"}),
    *tool("jadis__search", {"query": "rungs"}, "Nothing"),
    message("assistant", "Done."),
]
TASK = [
    message(
        "user",
        "<task>\nMend 'ladder.py' (see below for file content)\n</task>\n<file_content>x</file_content>",
        f"<environment_details>\n# Current Working Directory ({CWD}) Files\n</environment_details>",
    ),
    message("assistant", "<thinking>Hidden</thinking>Looking.\n<read_file>\n<path>build.xml</path>\n</read_file>"),
    message("user", "[read_file for 'build.xml'] Result:", "<task>\nNot said\n</task>"),
    *tool(
        "execute_command",
        {"command": "make", "task_progress": "- [ ] Mend"},
        "[execute_command for 'make'] Result:\nCommand failed with exit code 2.\nOutput:\nError: no rung",
    ),
    message("assistant", "<execute_command>\n<command>rm -r old</command>\n</execute_command>"),
    message(
        "user",
        "The user provided the following feedback:\n<feedback>\nKeep it\n</feedback>",
        "[execute_command for 'rm -r old'] Result:\nThe user denied this operation.",
    ),
    message("assistant", "<write_to_file>\n<path>ladder.py</path>\n<content>x</content>\n</write_to_file>"),
    message("user", "[write_to_file for 'ladder.py'] Result:\nThe content was successfully saved."),
    message(
        "assistant",
        "<use_mcp_tool><server_name>github</server_name><tool_name>create_issue</tool_name>"
        '<arguments>{"title": "Ladder"}</arguments></use_mcp_tool>',
    ),
    message("user", f"[use_mcp_tool for 'github'] Result:\n{json.dumps({'html_url': ISSUE})}"),
    *tool(
        "ask_followup_question",
        {"question": "Oak?"},
        "[ask_followup_question for 'Oak?'] Result:\n<answer>\nAsh\n</answer>",
    ),
    message("assistant", "<attempt_completion>\n<result>Done.</result>\n</attempt_completion>"),
    message("user", "[attempt_completion] Result:\nThe user has provided feedback.", "<feedback>\nThanks\n</feedback>"),
]


def test_a_session_becomes_a_note_and_journal_lines(home, cli):
    file = session(home, SESSION)
    work = [message("user", "File it"), *tool("run_commands", {"commands": [FILING]}, [{"result": ISSUE}])]
    save(file.with_name("a1.messages.json"), {"agent": "subagent", "messages": work})
    summary = message("user", "Context summary:\n\nIt was bent.", metadata={"kind": "compaction_summary"})
    save(file.with_name(f"{ID}.compaction.json"), {"source_message_count": len(SESSION) - 1, "messages": [summary]})
    assert not cli("update").err
    assert story(home) == [
        "person: Mend the ladder",
        "assistant: Looking.",
        "read ladder.py",
        "ran ls 'a b'",
        "failed make Error: no rung",
        "changed ladder.py",
        "rejected rm -r old",
        "subagent: Filed.",
        FILED,
        "person: > Oak?\n\nAsh",
        "ran jadis search rungs",
        "summary: It was bent.",
        "assistant: Done.",
    ]
    assert (only_note(home)["agent"], only_note(home)["project"], pointers(cli)) == ("cline", "orchard", [ISSUE])


def test_a_task_of_the_older_extension_becomes_a_note_and_journal_lines(home, cli):
    shown = [{"say": "api_req_started", "ts": START + 3_600_000, "conversationHistoryIndex": len(TASK) - 2}]
    save(task(home, TASK).with_name("ui_messages.json"), shown)
    assert not cli("update").err
    assert story(home) == [
        "person: Mend @ladder.py",
        "assistant: Looking.",
        "read build.xml",
        "to do Mend",
        "failed make Error: no rung",
        "rejected rm -r old",
        "person: Keep it",
        "changed ladder.py",
        FILED,
        "person: > Oak?\n\nAsh",
        "assistant: Done.",
        "person: Thanks",
    ]
    note = only_note(home)
    assert (note["started"][11:16], note["ended"][11:16], note["cwd"], pointers(cli)) == (
        "10:00",
        "11:00",
        CWD,
        [ISSUE],
    )
    assert [turn.label for turn in note.turns() if turn.text == "Keep it"] == ["Rejection"]


def test_a_task_that_goes_on_as_a_session_is_one_note(home, cli):
    old = [message("user", "<task>\nOne\n</task>"), message("assistant", "1")]
    warning = message(
        "user", "Warning: this is a legacy conversation, which means tool names may have changed. Use new ones."
    )
    task(home, old)
    session(home, [*old, warning, message("user", "Two", id="m2"), message("assistant", "2", id="m3")])
    for _ in range(2):
        assert not cli("update").err
        assert story(home) == ["person: One", "assistant: 1", "person: Two", "assistant: 2"]
        task(home, old)


def test_what_was_undone_stays_and_later_turns_are_added(home, cli):
    def exchange(key, text):
        return [message("user", text, id=f"u{key}"), message("assistant", "Done.", id=f"a{key}")]

    for key, text in enumerate(["yes", "yes", "no"], 1):
        session(home, exchange(0, "Mend it") + exchange(key, text))
        cli("update")
    assert story(home)[::2] == ["person: Mend it", "person: yes", "person: yes", "person: no"]


@pytest.mark.parametrize("write", [session, task])
@pytest.mark.parametrize(("messages", "is_reported"), [([], False), ([{"speaker": "me", "words": "Hi"}], True)])
def test_a_changed_format_is_reported_and_an_empty_chat_is_not(home, cli, write, messages, is_reported):
    write(home, messages)
    assert ("it has content but no turns" in cli("update").err, session_paths(home)) == (is_reported, [])


@pytest.mark.parametrize(
    ("variable", "inside"),
    [("CLINE_DIR", "data/sessions"), ("CLINE_DATA_DIR", "sessions"), ("CLINE_SESSION_DATA_DIR", "")],
)
def test_a_moved_session_is_found_and_resumed(home, cli, monkeypatch, variable, inside):
    monkeypatch.setenv(variable, str(home / "moved"))
    save(session(home, SESSION, f"moved/{inside}").with_name(f"{ID}.json"), {"cwd": str(home)})
    cli("update")
    assert cli("resume", ID, "--print").out.endswith(f"cline --id {ID}\n")


def test_setup_connects_only_the_generation_that_is_there(home, cli):
    task(home, TASK)
    file = save(home / EXTENSION / "settings/cline_mcp_settings.json", {"mcpServers": {}})
    before = file.read_text()
    cli("setup", "--yes", "--no-semantic")
    assert json.loads(file.read_text())["mcpServers"]["jadis"]["args"][-1] == "mcp"
    assert [(home / name).exists() for name in (".cline", ".config/Code/User/mcp.json")] == [False, False]
    session(home, SESSION)
    cli("setup", "--yes", "--no-semantic")
    assert "jadis" in (home / ".cline/data/settings/cline_mcp_settings.json").read_text()
    cli("uninstall", "--yes")
    assert (file.read_text(), (home / ".cline/data/settings").exists()) == (before, False)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=settings().max_examples // 3)
@given(st.data())
def test_no_garbled_record_raises(home, data):
    session(home, garbled(data, SESSION))
    task(home, garbled(data, TASK))
    assert_readable("cline")


@pytest.mark.slow
def test_the_mcp_server_archives_what_no_hook_reports(home, hooks):
    session(home, [message("user", "<user_input>Mend the ladder</user_input>"), message("assistant", "Mended.")])
    with subprocess.Popen([sys.executable, "-m", "jadis", "mcp"], stdin=subprocess.PIPE):
        wait_until(lambda: session_paths(home))
    hooks.settle()
    assert "Mended." in session_paths(home)[0].read_text()
