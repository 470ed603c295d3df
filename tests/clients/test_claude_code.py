"""What a Claude Code log gives to its note, and what it does not."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from support.helpers import ClaudeLog, read_note, said, session_paths

from jadis import Memory
from jadis.clients.claude_code import logs
from jadis.sessions.model import Event
from jadis.sessions.note import SessionNote

Archive = Callable[[], SessionNote]
REJECTED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


@pytest.fixture
def log(home: Path) -> ClaudeLog:
    return ClaudeLog(home).user("Prune the pear tree")


@pytest.fixture
def archive(log: ClaudeLog, memory: Memory) -> Archive:
    def run() -> SessionNote:
        log.save()
        memory.update()
        (path,) = session_paths(log.home)
        return read_note(path)

    return run


def events(note: SessionNote) -> list[Event]:
    return [event for turn in note.turns() for event in turn.events]


def user(text: str, **fields: Any) -> dict[str, Any]:
    return {"type": "user", "message": {"role": "user", "content": text}, **fields}


def queued(text: str) -> dict[str, Any]:
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text, "origin": {"kind": "human"}}}


@pytest.mark.parametrize(
    ("record", "typed"),
    [
        (queued("Spare the nest"), "Spare the nest"),
        (user("<command-name>/review</command-name><command-args>the saw</command-args>"), "/review the saw"),
        (user("<command-message>go</command-message>\n<command-name>/deploy</command-name>"), "/deploy"),
        (user("<ide_selection>a.py</ide_selection>Why?<system-reminder>Hush</system-reminder>"), "Why?"),
        (user("What is a `<system-reminder>` for?"), "What is a `<system-reminder>` for?"),
        (user("Half an emoji \ud83c"), "Half an emoji ?"),
    ],
)
def test_what_was_typed_is_kept(log: ClaudeLog, archive: Archive, record: dict[str, Any], typed: str) -> None:
    log.record(record)
    assert said(archive(), "person") == ["Prune the pear tree", typed]


@pytest.mark.parametrize(
    "record",
    [
        user("Base directory for this skill: a body", isMeta=True),
        user("<system-reminder>Hush</system-reminder>"),
        user("<local-command-stdout>Compacted</local-command-stdout>"),
        user("<bash-stdout>a.py</bash-stdout><bash-stderr></bash-stderr>"),
        user("<command-name>/clear</command-name><command-args></command-args>"),
        user("A subagent's brief", isSidechain=True),
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": ["From a hook"]}},
        {"type": "api-request-blob", "message": {"role": "user", "content": "A copy"}},
        {"type": "assistant", "message": {"content": [{"type": "thinking", "thinking": "Hmm"}]}},
        {"type": "not-yet-invented", "message": "?"},
        {"type": ["user"]},
        {"type": "user", "message": None, "timestamp": 3},
        {"type": "assistant", "message": {"content": [None, {"type": "tool_use", "name": "Bash", "input": []}]}},
    ],
)
def test_the_rest_is_left_out(log: ClaudeLog, archive: Archive, record: dict[str, Any]) -> None:
    log.record(record).assistant("Done.")
    assert [turn.parts for turn in archive().turns()] == [["Prune the pear tree"], ["Done."]]


@pytest.mark.parametrize("has_attachment", [True, False])
def test_a_queued_prompt_is_kept_once(log: ClaudeLog, archive: Archive, has_attachment: bool) -> None:
    log.record({"type": "queue-operation", "operation": "enqueue", "content": "Spare the nest"}).bash("make")
    log.record({"type": "queue-operation", "operation": "remove"})
    if has_attachment:
        log.record(queued("Spare the nest"))
    log.assistant("I will.")
    assert said(archive()) == ["Prune the pear tree", "Spare the nest", "I will."]


def test_the_same_words_typed_twice_are_two_turns(log: ClaudeLog, archive: Archive) -> None:
    log.user("yes").assistant("Sure?").user("yes")
    assert said(archive(), "person")[1:] == ["yes", "yes"]


def test_a_pasted_image_is_named_but_not_copied(log: ClaudeLog, archive: Archive) -> None:
    log.user([{"type": "image", "source": {"data": "AAAA"}}, {"type": "text", "text": "This branch"}])
    assert said(archive())[1] == "(image)\n\nThis branch"


@pytest.mark.parametrize("details", [{"answers": {"Which saw?": "The small one"}}, None])
def test_an_answer_is_kept_under_its_question(log: ClaudeLog, archive: Archive, details: object) -> None:
    output = 'User has answered your questions: "Which saw?"="The small one". You can now continue.'
    log.tool("AskUserQuestion", {}, output, details=details)
    assert said(archive(), "person")[1] == "> Which saw?\n\nThe small one"


def test_a_rejection_keeps_its_reason_and_no_command(log: ClaudeLog, archive: Archive) -> None:
    log.bash("rm -r roots", REJECTED + "Not the roots", is_error=True)
    note = archive()
    assert (said(note, "person")[1], events(note)) == ("Not the roots", [Event("rejected", "rm -r roots")])


def test_tools_leave_a_short_line_and_no_dump(log: ClaudeLog, archive: Archive) -> None:
    path = {"file_path": f"{log.cwd}/src/prune.py"}
    log.tool("Read", path, "DUMP").tool("Edit", path, "DUMP").tool("Edit", path, "DUMP").tool("Grep", {}, "DUMP")
    log.tool("Write", {"file_path": "/etc/saw"}, "Read-only", is_error=True).tool("Read", {"file_path": "/etc/hosts"})
    log.bash("ls\n-l", "DUMP").bash("make", "Exit code 2\n" + "DUMP\n" * 99 + "KeyError: 'pear'", is_error=True)
    note = archive()
    assert "DUMP" not in note.text
    assert events(note) == [
        Event("read", "src/prune.py"),
        Event("changed", "src/prune.py"),
        Event("read", "/etc/hosts"),
        Event("ran", "ls -l"),
        Event("failed", "make", "KeyError: 'pear'"),
    ]


def test_a_long_command_is_cut(log: ClaudeLog, archive: Archive) -> None:
    log.bash("echo " + "leaf " * 1000)
    assert len(events(archive())[0].subject) <= 200


def test_a_result_may_come_before_its_call(log: ClaudeLog, archive: Archive) -> None:
    log.bash("make", "No rule", is_error=True)
    log.records[1:] = reversed(log.records[1:])
    assert events(archive()) == [Event("failed", "make", "No rule")]


def test_the_persons_own_command_is_theirs(log: ClaudeLog, archive: Archive) -> None:
    log.assistant("Look first.").user("<bash-input>git status</bash-input>")
    turn = archive().turns()[-1]
    assert (turn.role, turn.parts) == ("person", [Event("ran", "git status")])


def test_a_compaction_summary_loses_its_wrapping(log: ClaudeLog, archive: Archive) -> None:
    wrapped = "This session is being continued.\nSummary:\nHalf pruned.\nContinue the conversation from where it was."
    log.user(wrapped, isCompactSummary=True)
    assert said(archive(), "summary") == ["Half pruned."]


def test_a_subagent_gives_its_conclusion(log: ClaudeLog, archive: Archive) -> None:
    log.tool("Task", {"description": "Count trees"}, [{"type": "text", "text": "Twelve.\n<usage>9</usage>"}])
    turn = archive().turns()[-1]
    assert (turn.role, turn.label, turn.parts) == ("subagent", "Count trees", ["Twelve."])


def test_a_background_subagent_gives_its_conclusion_and_changes(log: ClaudeLog, archive: Archive) -> None:
    subagent = ClaudeLog(log.home, "agent-a1", isSidechain=True, sessionId=log.session_id)
    subagent.path = log.path.with_suffix("") / "subagents/agent-a1.jsonl"
    subagent.user("Count them").bash("ls").tool("Write", {"file_path": f"{log.cwd}/count.txt"}).save()
    log.tool("Agent", {"description": "Count trees"}, "Async agent launched", details={"agentId": "a1"})
    log.user("<task-notification><task-id>a1</task-id><result>Twelve.</result></task-notification>")
    assert [turn.parts for turn in archive().turns()[1:]] == [["Twelve.", Event("changed", "count.txt")]]


def test_empty_logs_and_warmups_make_no_note(log: ClaudeLog, archive: Archive) -> None:
    ClaudeLog(log.home, "empty").save()
    ClaudeLog(log.home, "agent-a1", isSidechain=True, sessionId="gone").user("Warmup").assistant("Ready.").save()
    assert archive()["session_id"] == log.session_id


@pytest.mark.parametrize(
    ("records", "title"),
    [
        ([], "Prune the pear tree"),
        ([{"type": "ai-title", "aiTitle": "First"}, {"type": "ai-title", "aiTitle": "Last"}], "Last"),
        ([{"type": "custom-title", "customTitle": "Mine"}, {"type": "ai-title", "aiTitle": "Its"}], "Mine"),
        ([{"type": "summary", "summary": "Old", "leafUuid": "leaf"}, user("Go on", uuid="leaf")], "Old"),
        ([user("Go on", uuid="leaf"), {"type": "summary", "summary": "Old", "leafUuid": "leaf"}], "Old"),
        ([{"type": "summary", "summary": "Another session's", "leafUuid": "elsewhere"}], "Prune the pear tree"),
    ],
)
def test_the_title(log: ClaudeLog, archive: Archive, records: list[dict[str, Any]], title: str) -> None:
    for record in records:
        log.record(record)
    note = archive()
    assert (note["title"], note["aliases"]) == (title, title)


def test_an_old_title_may_open_a_later_log(log: ClaudeLog, archive: Archive) -> None:
    log.assistant("Pruned.", uuid="leaf", version="2.0.50")
    ClaudeLog(log.home, "later").record({"type": "summary", "summary": "Pear pruning", "leafUuid": "leaf"}).save()
    assert archive()["title"] == "Pear pruning"


@pytest.mark.parametrize(
    "output",
    [
        "Operation stopped by hook: Another session is active",
        "UserPromptSubmit operation blocked by hook:\n[check.sh]: no",
        "SubagentStop hook feedback:\nRun the tests",
        "PostToolUse:Edit hook blocking error from command: lint",
    ],
)
def test_hook_output_is_not_the_persons(log: ClaudeLog, archive: Archive, output: str) -> None:
    log.records.clear()
    log.user(output).user("Stop hook errors are hiding the pears")
    note = archive()
    assert [note["title"]] == said(note) == ["Stop hook errors are hiding the pears"]


def test_broken_lines_hide_nothing_around_them(log: ClaudeLog, memory: Memory) -> None:
    path = log.save()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes() + b'\xff{"a\n[1]\n\n' + json.dumps(user("Go on")).encode())
    memory.update()
    assert said(read_note(*session_paths(log.home))) == ["Prune the pear tree", "Go on"]


def test_the_config_folder_may_be_elsewhere(log: ClaudeLog, memory: Memory, monkeypatch: pytest.MonkeyPatch) -> None:
    log.save()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str((log.home / ".claude").rename(log.home / "elsewhere")))
    assert memory.update().new_sessions == 1


def test_long_progress_lines_are_not_parsed_but_a_call_that_looks_like_one_is(home, memory, monkeypatch):
    parsed, parse = [], logs.parse_record
    monkeypatch.setattr(logs, "parse_record", lambda line: parsed.append(line) or parse(line))
    progress = {"id": 1, "type": "progress", "data": {"output": "compiling " * 200, "uuid": "inner"}, "uuid": "leaf"}
    log = ClaudeLog(home).user("Build the shop")
    log.tool("Bash", {**progress, "command": "make shop"}, "Built.").assistant("It builds.").save()
    records = [*log.records, progress, {"type": "summary", "leafUuid": "leaf", "summary": "A shop that builds"}]
    log.path.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))
    memory.update()
    assert len(parsed) == len(records) - 1
    note = read_note(session_paths(home)[0])
    assert (note["title"], "- ran `make shop`" in note.text) == ("A shop that builds", True)
