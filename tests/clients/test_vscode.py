"""VS Code's Copilot Chat, from invented chats."""

import os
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
    only_note,
    pointers,
    save,
    story,
)
from support.helpers import session_paths

from jadis.clients import editors
from jadis.system.places import Places

STORAGE = ".config/Code/User/workspaceStorage/9c1"
LADDER = {"path": f"{CWD}/ladder.py", "scheme": "file"}


def request(number, text, *parts, **fields):
    response = [{"value": part} if isinstance(part, str) else part for part in parts]
    found = {"requestId": f"r{number}", "timestamp": START + number * 60_000, "message": {"text": text}}
    return found | {"response": response, "modelState": {"value": 1}} | fields


def call(name, tool, data=None, **fields):
    return {"kind": "toolInvocationSerialized", "toolCallId": name, "toolId": tool, "toolSpecificData": data} | fields


def shell(command, output="", code=0, **fields):
    data = {"kind": "terminal", "commandLine": {"original": command}, "terminalCommandState": {"exitCode": code}}
    return call(command, "run_in_terminal", data | {"terminalCommandOutput": {"text": output}}, **fields)


def chat(home, *requests, changes=()):
    save(home / STORAGE / "workspace.json", {"folder": f"file://{CWD}"})
    whole = {"sessionId": "v1", "creationDate": START, "requests": list(requests)}
    return save(home / STORAGE / "chatSessions/v1.jsonl", {"kind": 0, "v": whole}, *changes)


EVERYTHING = [
    request(
        1,
        "Mend the ladder",
        {"kind": "thinking", "value": "Hidden"},
        "It is in ",
        {"kind": "inlineReference", "inlineReference": LADDER},
        ".",
        call("a", "copilot_readFile", invocationMessage={"uris": {"x": LADDER}}),
        call("b", "manage_todo_list", {"kind": "todoList", "todoList": [{"title": "Mend", "status": "in-progress"}]}),
        shell("make", isComplete=False),
        shell("make", "Error: no rung\r\n", 2),
        "Fixing it.\n```\n",
        {"kind": "codeblockUri", "uri": LADDER},
        {"kind": "textEditGroup", "uri": LADDER},
        "\n```\n",
        "\n````\n",
        {"kind": "undoStop"},
        "\n````\n",
        {"kind": "textEditGroup", "uri": {"path": f"{CWD}/rung.py"}},
        shell("rm -r old", isConfirmed={"type": 5}),
        call("c", "runSubagent", {"kind": "subagent", "description": "File it", "result": "Filed."}),
        shell(FILING, ISSUE, subAgentInvocationId="c"),
        {
            "kind": "questionCarousel",
            "questions": [{"id": "q", "title": "Oak?"}],
            "data": {"q": {"selectedValue": "Ash"}},
        },
        modelState={"value": 2},
    ),
    request(
        2,
        "@agent Continue",
        call("d", "mcp_jadis_search", {"kind": "input", "rawInput": {"query": "rungs"}}),
        "Done.",
        confirmation="Continue",
        result={"metadata": {"summary": {"text": "The ladder was bent."}}},
    ),
]


def test_a_chat_becomes_a_note_and_journal_lines(home, cli):
    chat(home, *EVERYTHING, changes=[{"kind": 1, "k": ["customTitle"], "v": "The ladder"}])
    assert not cli("update").err
    assert story(home) == [
        "person: Mend the ladder",
        "assistant: It is in `ladder.py`.",
        "read ladder.py",
        "to do Mend",
        "failed make Error: no rung",
        "assistant: Fixing it.",
        "changed ladder.py",
        "changed rung.py",
        "rejected rm -r old",
        "subagent: Filed.",
        FILED,
        "person: > Oak?\n\nAsh",
        "interrupted by the person",
        "ran jadis search rungs",
        "assistant: Done.",
        "summary: The ladder was bent.",
    ]
    note = only_note(home)
    assert (note["agent"], note["project"], note["title"], pointers(cli)) == (
        "vscode",
        "orchard",
        "The ladder",
        [ISSUE],
    )


def test_the_older_format_has_a_commands_output_elsewhere(home, cli):
    rounds = [{"toolCalls": [{"id": "t", "arguments": f'{{"command": "{FILING}"}}'}]}]
    metadata = {"toolCallRounds": rounds, "toolCallResults": {"t": {"content": [{"value": ISSUE}]}}}
    ran = call("a", "run_in_terminal", {"kind": "terminal", "command": FILING})
    file = home / ".config/Code - Insiders/User/globalStorage/emptyWindowChatSessions/v2.json"
    save(file, {"requests": [request(1, "File it", ran, result={"metadata": metadata})]})
    cli("update")
    assert (only_note(home)["session_id"], pointers(cli)) == ("v2", [ISSUE])


def test_an_mcp_servers_action_reaches_the_journal(home, cli):
    details = {"input": '{"method": "create", "title": "Ladder"}', "output": [{"value": f'{{"url": "{ISSUE}"}}'}]}
    chat(home, request(1, "File it", call("a", "mcp_github_mcp_se_issue_write", resultDetails=details)))
    cli("update")
    assert (story(home)[1:], pointers(cli)) == ([FILED], [ISSUE])


def test_what_was_undone_stays_and_later_turns_are_added(home, cli):
    first, undone, instead = request(1, "One", "1"), request(2, "Two", "2"), request(3, "Three", "3")
    chat(home, first, undone, changes=[{"kind": 2, "k": ["requests"], "i": 1, "v": [instead]}])
    cli("update")
    chat(home, first, request(4, "Four", "4"))  # undone again, and then written afresh
    cli("update")
    assert [line.partition(": ")[2] for line in story(home)] == ["One", "1", "Two", "2", "Three", "3", "Four", "4"]


def test_a_reply_is_archived_once_it_has_stopped_growing(home, cli):
    going = request(1, "Test it", "Running.", shell("make"), "It pas", modelState={"value": 0})
    chat(home, going)
    cli("update")
    assert story(home) == ["person: Test it", "assistant: Running."]
    ending = [
        {"kind": 2, "k": ["requests", 0, "response"], "i": 2, "v": [{"value": "It passes."}]},
        {"kind": 1, "k": ["requests", 7, "result"], "v": {}},
        {"kind": 3, "k": ["requests", 0, "modelState"]},
    ]
    chat(home, going, changes=ending)
    cli("update")
    assert story(home)[1:] == ["assistant: Running.", "ran make", "assistant: It passes."]


def test_a_reply_that_never_ended_is_archived_later(home, cli, monkeypatch):
    file = chat(home, request(1, "Test it", "It pas", modelState={"value": 0}))
    os.utime(file, (START / 1000, START / 1000))
    monkeypatch.setenv("JADIS_NOW", "2026-10-28T10:01:00")
    cli("update")
    monkeypatch.setenv("JADIS_NOW", "2026-10-28T11:00:00")
    cli("update")
    assert story(home) == ["person: Test it", "assistant: It pas"]


@pytest.mark.parametrize(
    ("record", "is_reported"),
    [
        ({"kind": 0, "v": {"requests": []}}, False),
        ({"kind": 0, "v": {"requests": [{"say": "Hi"}]}}, True),
        ({"op": 1}, True),
    ],
)
def test_a_changed_format_is_reported_and_an_empty_chat_is_not(home, cli, record, is_reported):
    save(chat(home), record)
    assert ("v1.jsonl: it has content but no turns" in cli("update").err, session_paths(home)) == (is_reported, [])


@pytest.mark.parametrize(
    ("workspace", "folder"),
    [
        ({"folder": "file:///c%3A/My%20code/orchard"}, "C:/My code/orchard"),
        ({"folder": "vscode-remote://wsl%2Bubuntu/home/ana/orchard"}, "/home/ana/orchard"),
        ({"workspace": "file://HOME/all/farm.code-workspace"}, "HOME/orchard"),
        ({"workspace": "vscode-remote://ssh-remote%2Bbarn/srv/farm/farm.code-workspace"}, "/srv/farm"),
    ],
)
def test_a_workspaces_folder(home, cli, workspace, folder):
    chat(home, request(1, "Hi", "Hello"))
    save(home / STORAGE / "workspace.json", {key: uri.replace("HOME", str(home)) for key, uri in workspace.items()})
    save(home / "all/farm.code-workspace").write_text('{"folders": [\n// {"path": "old"},\n{"path": "../orchard"},]}')
    cli("update")
    assert only_note(home)["cwd"] == folder.replace("HOME", str(home))


@pytest.mark.parametrize(("system", "base"), [("darwin", "Library/Application Support"), ("win32", "AppData/Roaming")])
def test_other_systems_folders(home, monkeypatch, system, base):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert editors.user_folders(Places(home), ["Code"]) == [home / base / "Code/User"]


def test_setup_connects_it_only_once_its_chat_is_used(home, cli):
    mine = '{\n  // mine\n  "servers": {"barn": {"command": "barn"},},\n}\n'
    chat(home)
    (file := home / ".config/Code/User/mcp.json").write_text(mine)
    cli("setup", "--yes", "--no-semantic")
    assert file.read_text() == mine
    chat(home, request(1, "Hi", "Hello"))
    cli("setup", "--yes", "--no-semantic")
    assert all(word in file.read_text() for word in ("// mine", '"jadis"', '"stdio"'))
    assert (home / ".agents/skills/recall/SKILL.md").exists()
    assert cli("status", "--json").json["problems"] == []
    cli("uninstall", "--yes")
    assert (file.read_text(), (home / ".agents").exists()) == (mine, False)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=settings().max_examples // 3)
@given(st.data())
def test_no_garbled_record_raises(home, data):
    changes = [{"kind": 2, "k": ["requests"], "i": 1, "v": EVERYTHING}, {"kind": 1, "k": ["requests", 0, "a"], "v": 1}]
    chat(home, request(0, "Hi"), changes=garbled(data, changes))
    assert_readable("vscode")
