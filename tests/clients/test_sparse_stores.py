"""Stores that have only the fields that every release has, and calls whose ids come again."""

import json
import re
import sqlite3
from contextlib import closing
from hashlib import md5

import pytest
from support import editor_stores as stores
from support.editor_stores import CWD, FILED, FILING, ISSUE, START, iso, only_note, save, story
from support.helpers import read_note, session_paths

PROMPT = "Report the ladder"
FILED_STORY = [f"person: {PROMPT}", f"ran {FILING}", FILED]
CHATS = ".config/Code/User/globalStorage/emptyWindowChatSessions"


def exchange(prompt, tool, arguments, result):
    return [
        {"role": "user", "content": prompt},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "call_0", "name": tool, "input": arguments}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "call_0", "content": result}]},
    ]


def cline(home, name, messages, agent="lead"):
    save(home / f".cline/data/sessions/{name}/{name}.messages.json", {"agent": agent, "messages": messages})


def vscode(home, name, data):
    call = {"kind": "toolInvocationSerialized", "toolCallId": "call_0", "toolSpecificData": data}
    request = {"timestamp": START, "message": {"text": PROMPT}, "response": [call]}
    save(home / CHATS / f"{name}.json", {"requests": [request]})


@pytest.mark.parametrize("result", [ISSUE, json.dumps(ISSUE), json.dumps({"stdout": ISSUE})])
def test_cursors_result_may_be_bare_text(home, cli, result):
    call = {"name": "Shell", "rawArgs": json.dumps({"command": FILING}), "result": result}
    chat = {"createdAt": START, "conversation": [{"type": 1, "text": PROMPT}, {"type": 2, "toolFormerData": call}]}
    stores.put_rows(home / ".config/Cursor/User/globalStorage/state.vscdb", "cursorDiskKV", {"composerData:c": chat})
    cli("update")
    assert story(home) == FILED_STORY


@pytest.mark.parametrize("root", [None, b"\0\1\xff"])
def test_cursors_cli_chat_is_read_without_its_root_and_placed_by_its_hash(home, cli, root):
    messages = exchange(f"<user_query>{PROMPT}</user_query>", "Read", {"path": f"{CWD}/src/ladder.py"}, "rung")
    file = stores.cursor_store(home, "c", [], latestRootBlobId="root")
    with closing(sqlite3.connect(file)) as database, database:
        rows = [("root", root), *((str(-at), json.dumps(each)) for at, each in enumerate(messages))]
        database.executemany("INSERT INTO blobs VALUES (?, ?)", rows)
    file.parents[1].rename(file.parents[2] / md5(CWD.encode()).hexdigest())
    assert not cli("update").err
    assert story(home) == [f"person: {PROMPT}", "read src/ladder.py"]
    assert only_note(home)["project"] == "orchard"


@pytest.mark.parametrize("parent", ["/home/nosuchuser", "{home}/code"])
def test_the_folder_of_a_transcript_is_guessed_once_it_is_gone(home, cli, parent):
    (home / "code").mkdir()
    folder = f"{parent.format(home=home.as_posix())}/Pear-trees"
    said = {"role": "user", "message": {"content": PROMPT}}
    save(home / ".cursor/projects" / re.sub(r"\W+", "-", folder).strip("-") / "agent-transcripts/t.jsonl", said)
    cli("update")
    assert only_note(home)["cwd"] == folder


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"commandLine": {"original": FILING}, "terminalCommandOutput": {"text": ISSUE}}, FILED_STORY[1:]),
        ({"prompt": "Look", "result": "It is bent."}, ["subagent: It is bent."]),
    ],
)
def test_vscodes_calls_are_known_without_their_kind(home, cli, data, expected):
    vscode(home, "a", data)
    cli("update")
    assert story(home)[1:] == expected


def test_clines_prompt_is_only_what_is_inside_its_tags(home, cli):
    prompt = f"<rules>Be brief</rules>\n<user_input mode='act'>{PROMPT}</user_input>\n<environment_details>Linux"
    cline(home, "a", exchange(prompt, "spawn_agent", {"task": "Look"}, "It is bent."))
    cli("update")
    assert story(home) == [f"person: {PROMPT}", "subagent: It is bent."]


def test_a_session_of_clines_subagent_is_not_the_persons(home, cli):
    cline(home, "a", exchange(PROMPT, "run_commands", {"commands": [FILING]}, ISSUE), "subagent")
    cli("update")
    assert only_note(home)["scripted"] == "true"


def test_clines_older_task_needs_no_headers_or_times(home, cli):
    messages = exchange(f"<task>{PROMPT}</task>", "execute_command", {"command": FILING}, ISSUE)
    save(home / ".cline/data/tasks/a/api_conversation_history.json", messages)
    save(home / ".cline/data/state/taskHistory.json", [{"id": "a", "ts": START}])
    cli("update")
    assert story(home) == FILED_STORY
    assert only_note(home)["date"] == "2026-10-28"


def runs_in_cline(home, name):
    cline(home, name, exchange(PROMPT, "run_commands", {"commands": [f"make {name}"]}, ""))


def runs_in_vscode(home, name):
    vscode(home, name, {"commandLine": {"original": f"make {name}"}})


def runs_in_qwen(home, name):
    call = {"functionCall": {"id": "call_0", "name": "run_shell_command", "args": {"command": f"make {name}"}}}
    records = (
        {"type": kind, "uuid": name + kind, "timestamp": iso(0), "message": {"parts": [part]}}
        for kind, part in [("user", {"text": PROMPT}), ("assistant", call)]
    )
    save(home / f".qwen/projects/-orchard/chats/{name}.jsonl", *records)


def runs_in_copilot(home, name):
    call = {"toolCallId": "call_0", "toolName": "bash", "arguments": {"command": f"make {name}"}}
    records = (
        {"type": kind, "id": name + kind, "timestamp": iso(0), "data": data}
        for kind, data in [("user.message", {"content": PROMPT}), ("tool.execution_start", call)]
    )
    save(home / f".copilot/session-state/{name}/events.jsonl", *records)


@pytest.mark.parametrize("write", [runs_in_cline, runs_in_vscode, runs_in_qwen, runs_in_copilot])
def test_a_calls_id_that_comes_again_makes_no_fork(home, cli, write):
    for letter in "ab":
        write(home, letter * 32)
    cli("update")
    events = (event for path in session_paths(home) for turn in read_note(path).turns() for event in turn.events)
    assert sorted(event.subject for event in events) == [f"make {letter * 32}" for letter in "ab"]
