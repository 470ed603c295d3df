"""Cursor's three stores, invented."""

import json
import os
import re
import sqlite3
from contextlib import closing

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
    cursor_store,
    garbled,
    iso,
    only_note,
    pointers,
    put_rows,
    save,
    story,
)
from support.helpers import session_paths

from jadis import clients
from jadis.config import Config
from jadis.system.places import Places

USER = ".config/Cursor/User"
DATABASE = f"{USER}/globalStorage/state.vscdb"


def bubble(kind, text):
    return {"type": kind, "text": text}


def used(name, params, result=None, **fields):
    call = {"name": name, "params": json.dumps(params), "result": json.dumps(result), "status": "completed"}
    return {"type": 2, "toolFormerData": call | fields}


def rows_of(bubbles, session="c1", at=0, **fields):
    rows = {f"bubbleId:{session}:b{at + n}": {"createdAt": iso(at + n)} | each for n, each in enumerate(bubbles)}
    headers = [{"bubbleId": key.rpartition(":")[2]} for key in rows]
    chat = {"createdAt": START, "fullConversationHeadersOnly": headers, "workspaceIdentifier": {"uri": {"path": CWD}}}
    return rows | {f"composerData:{session}": chat | fields}


def editor(home, bubbles, **fields):
    return put_rows(home / DATABASE, "cursorDiskKV", rows_of(bubbles, **fields))


def asked(text, clock=""):
    clock = clock and f"<timestamp>{clock}</timestamp>\n"
    return {"role": "user", "content": [{"type": "text", "text": f"{clock}<user_query>\n{text}\n</user_query>"}]}


def replied(text):
    return {"role": "assistant", "content": [{"type": "reasoning", "text": "Hidden"}, {"type": "text", "text": text}]}


def called(name, arguments, result="", **output):
    block = {"toolCallId": f"{name}{len(str(arguments))}", "toolName": name}
    own = {"cursor": {"highLevelToolCallResult": {"output": output}}}
    return [
        {"role": "assistant", "content": [block | {"type": "tool-call", "args": arguments}]},
        {"role": "tool", "content": [block | {"type": "tool-result", "result": result}], "providerOptions": own},
    ]


def shell(command, output, code=0):
    return called("Shell", {"command": command}, f"Exit code: {code}\n\nCommand output:\n\n```\n{output}\n```\n\nDone.")


def transcript(home, messages, project="home-ana-code-orchard"):
    lines = ({"role": each["role"], "message": {"content": each["content"]}} for each in messages)
    return save(home / ".cursor/projects" / project / "agent-transcripts/c1/c1.jsonl", *lines, {"type": "turn_ended"})


def uses(name, arguments):
    return {"role": "assistant", "content": [{"type": "tool_use", "name": name, "input": arguments}]}


BUBBLES = [
    bubble(1, "Mend the ladder"),
    {"type": 2, "thinking": {"text": "Hidden"}},
    bubble(2, "Looking."),
    used("read_file_v2", {"targetFile": f"{CWD}/ladder.py"}),
    used("todo_write", {"merge": True}, {"finalTodos": [{"id": "1", "content": "Mend", "status": "pending"}]}),
    used("run_terminal_command_v2", {"command": "make"}, {"output": "Error: no rung", "exitCodeV2": 2}),
    used("search_replace", {"relativeWorkspacePath": "missing.py"}, status="error"),
    used("edit_file_v2", {"relativeWorkspacePath": "ladder.py"}),
    used("run_terminal_cmd", {"command": "rm -r old"}, {"rejected": True}),
    used(
        "mcp-jadis-search", {"tools": [{"name": "search", "serverName": "jadis", "parameters": '{"query": "rungs"}'}]}
    ),
    used("task_v2", {"description": "File it"}, {"agentId": "c2"}),
    bubble(1, "A task has ended") | {"isSimulatedMsg": True},
    bubble(2, "Done."),
]
MESSAGES = [
    {"role": "system", "content": "You are an agent."},
    {"role": "user", "content": f"<user_info>\nWorkspace Path: {CWD}\n</user_info>"},
    asked("Mend the ladder", "Wednesday, Oct 28, 2026, 3:05 PM (UTC+5:30)"),
    replied("Looking."),
    *called("Read", {"path": f"{CWD}/ladder.py"}),
    *called("TodoWrite", {"todos": [{"id": "1", "content": "Mend", "status": "TODO_STATUS_PENDING"}]}),
    *shell("make", "Error: no rung", 2),
    *called("ApplyPatch", "*** Begin Patch\n*** Update File: ladder.py"),
    *called("Shell", {"command": "rm -r old"}, "Rejected", rejected={}),
    *called("CallMcpTool", {"server": "user-jadis", "toolName": "search", "arguments": {"query": "rungs"}}),
    *called("Task", {"description": "File it"}, "Wrapped", success={"agentId": "c2"}),
    replied("Done."),
]
STORY = [
    "person: Mend the ladder",
    "assistant: Looking.",
    "read ladder.py",
    "to do Mend",
    "failed make Error: no rung",
    "changed ladder.py",
    "rejected rm -r old",
    "ran jadis search rungs",
    "subagent: Filed.",
    FILED,
    "assistant: Done.",
]


def test_the_editors_conversation_becomes_a_note_and_journal_lines(home, cli):
    editor(home, BUBBLES, name="The ladder")
    filing = used("run_terminal_cmd", {"command": FILING}, {"output": ISSUE})
    editor(
        home, [bubble(1, "File it"), filing, bubble(2, "Filed.")], session="c2", subagentInfo={"parentComposerId": "c1"}
    )
    assert not cli("update").err
    note = only_note(home)
    assert (story(home), pointers(cli)) == (STORY, [ISSUE])
    assert (note["agent"], note["project"], note["title"]) == ("cursor", "orchard", "The ladder")


def test_the_clis_chat_becomes_a_note_and_journal_lines(home, cli):
    cursor_store(home, "c1", MESSAGES)
    cursor_store(
        home, "c2", [asked("File it"), *shell(FILING, ISSUE), replied("Filed.")], subagentInfo={"parent": "c1"}
    )
    assert not cli("update").err
    note = only_note(home)
    assert (story(home), pointers(cli)) == (STORY, [ISSUE])
    assert (note["cwd"], note["title"], note["started"]) == (CWD, "Mend the ladder", "2026-10-28T10:35:00+01:00")


def test_an_mcp_servers_action_reaches_the_journal(home, cli):
    tool = {"name": "create_issue", "serverName": "user-github", "parameters": '{"title": "Ladder"}'}
    answer = json.dumps({"content": [{"type": "text", "text": json.dumps({"html_url": ISSUE})}]})
    editor(home, [bubble(1, "File it"), used("mcp-github-create_issue", {"tools": [tool]}, {"result": answer})])
    cli("update")
    assert (story(home)[1:], pointers(cli)) == ([FILED], [ISSUE])


def test_what_a_summary_replaced_is_still_read_and_resumed(home, cli):
    summary = {"role": "user", "content": "It was one.", "providerOptions": {"cursor": {"isSummary": True}}}
    file = cursor_store(home, "c1", [summary, replied("1"), asked("Two")], summarised=[asked("One"), replied("1")])
    save(file.with_name("meta.json"), {"cwd": str(home)})
    cli("update")
    assert story(home) == ["person: One", "assistant: 1", "summary: It was one.", "person: Two"]
    assert cli("resume", "c1", "--print").out.endswith("cursor-agent --resume c1\n")


def test_a_transcript_keeps_its_times_and_finds_its_folder(home, cli):
    (folder := home / "my-code/old.orchard").mkdir(parents=True)
    messages, project = [asked("One"), replied("1\n\n[REDACTED]")], re.sub(r"\W+", "-", str(folder))[1:]
    os.utime(transcript(home, messages, project).parent, (START / 1000, START / 1000))
    cli("update")
    transcript(home, [*messages, uses("Shell", {"command": "make"}), asked("One")], project)
    cli("update")
    assert story(home) == ["person: One", "assistant: 1", "ran make", "person: One"]
    note = only_note(home)
    assert (note["cwd"], note["started"], note["ended"]) == (str(folder), *["2026-10-28T10:00:00+01:00"] * 2)


def test_a_plain_text_transcript_from_windows(home, cli):
    text = (
        "user:\n<user_query>\nMend it\n</user_query>\n\nassistant:\n[Thinking] Hidden\n  too\nLooking.\n"
        "[Tool call] Shell\n  command: make\n\n[Tool result] Shell\n\nassistant:\n"
        "[Tool call] Write\n  path: c:\\code\\my orchard\\a.py\nDone.\n"
    )
    file = save(home / ".cursor/projects/c-code-my-orchard/agent-transcripts/c1.txt")
    file.write_text(text, "utf-8-sig", newline="\r\n")
    cli("update")
    assert story(home) == ["person: Mend it", "assistant: Looking.", "ran make", "changed a.py", "assistant: Done."]
    assert only_note(home)["cwd"] == "C:/code/my orchard"


@pytest.mark.parametrize("order", ["et", "te", "ts", "se"])
def test_a_conversation_is_one_note_as_it_moves_between_stores(home, cli, order):
    def write(kind, *more):
        if kind == "e":
            ran = used("run_terminal_cmd", {"command": "make"})
            return editor(home, [bubble(1, "One"), ran, bubble(2, "1"), *(bubble(1, each) for each in more)])
        ran = shell("make", "") if kind == "s" else [uses("Shell", {"command": "make"})]
        messages = [asked("One"), *ran, replied("1"), *map(asked, more)]
        return cursor_store(home, "c1", messages) if kind == "s" else transcript(home, messages)

    first = write(order[0])
    cli("update")
    write(order[1], "Two")
    cli("update")
    first.unlink()
    cli("update")
    assert story(home) == ["person: One", "ran make", "assistant: 1", "person: Two"]


def test_what_was_undone_stays_and_later_turns_are_added(home, cli):
    for at, words in enumerate([("One", "1", "Oak", "2", "yes", "3"), ("One", "1", "Ash", "2", "yes", "3")]):
        editor(home, [bubble(1 + number % 2, word) for number, word in enumerate(words)], at=at * 100)
        cli("update")
    assert [line.partition(": ")[2] for line in story(home)] == "One 1 Oak 2 yes 3 Ash 2 yes 3".split()


def test_a_reply_is_archived_once_it_has_stopped_growing(home, cli, monkeypatch):
    monkeypatch.setenv("JADIS_NOW", "2026-10-28T10:01:00")
    for status, text in (("generating", "It pas"), ("completed", "It passes.")):
        editor(home, [bubble(1, "Test it"), bubble(2, text)], status=status)
        cli("update")
    assert story(home) == ["person: Test it", "assistant: It passes."]


@pytest.mark.parametrize("layout", ["inline", "paged"])
def test_the_oldest_and_the_newest_layout(home, cli, layout):
    said = [bubble(1, "One"), bubble(2, "1")]
    rows = {"composerData:c1": {"createdAt": START, "conversation": said}}
    if layout == "paged":
        rows = rows_of(said, fullConversationHeadersOnly=[], workspaceIdentifier={"id": "9c1"})
        rows |= {f"composerConvHeaders:c1:00000{n}": [{"bubbleId": f"b{n}"}] for n in (1, 0)}
    put_rows(home / DATABASE, "cursorDiskKV", rows)
    storage = save(home / USER / "workspaceStorage/9c1/workspace.json", {"folder": f"file://{CWD}"}).parent
    listed = [{"composerId": "c1"}] * (layout == "inline")
    put_rows(storage / "state.vscdb", "ItemTable", {"composer.composerData": {"allComposers": listed}})
    cli("update")
    assert (story(home), only_note(home)["cwd"]) == (["person: One", "assistant: 1"], CWD)


def test_a_database_in_use_is_read_and_left_as_it_is(home, cli):
    file = editor(home, [bubble(1, "One")])
    with closing(sqlite3.connect(file, isolation_level=None)) as running:
        running.execute("PRAGMA journal_mode = WAL")
        running.execute("SELECT * FROM ItemTable")
        cli("update")
        editor(home, [bubble(1, "One"), bubble(2, "1")])
        running.execute("BEGIN IMMEDIATE")
        before = [each.read_bytes() for each in (file, file.with_name("state.vscdb-wal"))]
        cli("update")
        assert [each.read_bytes() for each in (file, file.with_name("state.vscdb-wal"))] == before
    assert story(home) == ["person: One", "assistant: 1"]


def test_listing_reads_no_message_and_opens_no_unchanged_database(home, monkeypatch):
    file = editor(home, [bubble(1, "x" * 100_000)])
    data = bytearray(file.read_bytes())
    pages = [at for at in range(0, len(data), 4096) if data[at + 4 : at + 4096] == b"x" * 4092]
    data[pages[0] : pages[0] + 4] = b"\xff" * 4  # The message's pages now lead nowhere.
    file.write_bytes(data)
    Places().cache.mkdir(parents=True)
    agent, config = clients.load("cursor"), Config(Places())
    (log,) = agent.find_logs(config)
    with pytest.raises(sqlite3.DatabaseError):
        agent.read(log, config)
    monkeypatch.delattr(sqlite3, "connect")
    assert (log.session, list(agent.find_logs(config))) == ("c1", [log])


@pytest.mark.parametrize(
    ("write", "problem"),
    [
        (lambda home: editor(home, []), ""),
        (lambda home: cursor_store(home, "c1", MESSAGES[:2]), ""),
        (lambda home: cursor_store(home, "c1", [], latestRootBlobId=""), ""),
        (lambda home: transcript(home, []), ""),
        (lambda home: editor(home, [{"speaker": "me"}]), "content but no turns"),
        (lambda home: editor(home, [bubble(1, "Hi")], fullConversationHeadersOnly=[]), "content but no turns"),
        (lambda home: cursor_store(home, "c1", [b"\x93encrypted"]), "content but no turns"),
        (lambda home: save(transcript(home, []), {"speaker": "me"}), "content but no turns"),
        (lambda home: save(home / DATABASE, "x" * 200), "not a database"),
    ],
)
def test_a_changed_format_is_reported_and_an_empty_chat_is_not(home, cli, write, problem):
    write(home)
    warned = cli("update").err
    assert (problem in warned, bool(warned), session_paths(home)) == (True, bool(problem), [])


def test_setup_connects_it_only_if_it_has_run(home, cli):
    file = save(home / ".cursor/mcp.json", {"mcpServers": {"barn": {"command": "barn"}}})
    before = file.read_text()
    cli("setup", "--yes", "--no-semantic")
    assert file.read_text() == before
    editor(home, BUBBLES)
    cli("setup", "--yes", "--no-semantic")
    assert list(json.loads(file.read_text())["mcpServers"]) == ["barn", "jadis"]
    cli("uninstall", "--yes")
    assert file.read_text() == before


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=settings().max_examples // 3)
@given(st.data())
def test_no_garbled_record_raises(home, data):
    put_rows(home / DATABASE, "cursorDiskKV", garbled(data, rows_of(BUBBLES, "c3")))
    cursor_store(home, "c2", garbled(data, MESSAGES))
    lines = [{"role": each["role"], "message": each} for each in (asked("Hi"), uses("Read", {"path": CWD}))]
    save(transcript(home, []), *garbled(data, lines))
    assert_readable("cursor")
