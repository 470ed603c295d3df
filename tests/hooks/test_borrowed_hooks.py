"""What other clients send to the hooks: Cursor and VS Code run those in Claude Code's settings."""

import json

import pytest
from support.helpers import ClaudeLog, Vault
from support.qwen_logs import shell_report

from jadis.hooks import _is_ordinary_tool_call
from jadis.hooks.events import handle

FILING = {
    "tool_name": "Bash",
    "tool_input": {"command": "gh issue create --title Frost"},
    "tool_response": "https://github.com/ana/orchard/issues/12",
}
EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "sessionStart", "postToolUse", "stop")
BORROWERS = {
    "cursor": ({"cursor_version": "3.18.0", "conversation_id": "one"}, ".cursor/projects/orchard/agent-transcripts"),
    "vscode": ({"timestamp": "2026-10-28T09:00:00Z"}, "Code/User/workspaceStorage/1/GitHub.copilot-chat/transcripts"),
}


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize("switch", ["", "1"])
@pytest.mark.parametrize("borrower", BORROWERS)
def test_another_clients_events_change_nothing(home, memory, monkeypatch, borrower, switch):
    log = ClaudeLog(home).user("Start the pump").assistant("It runs.")
    log.save()
    memory.update()
    marks, folder = BORROWERS[borrower]
    transcript = Vault(home).write(f"{folder}/one.jsonl", log.path.read_text())  # which Claude Code's reader could read
    before = files(home)
    monkeypatch.setenv("JADIS_OFF", switch)
    for event in EVENTS:
        for place in ({}, {"transcript_path": None}, {"transcript_path": str(transcript)}):
            payload = {"hook_event_name": event, "session_id": "one", "cwd": log.cwd, **FILING, **marks, **place}
            assert handle("claude-code", payload, is_plugin=False) is None
    assert files(home) == before


@pytest.mark.parametrize("borrower", BORROWERS)
def test_the_place_of_their_logs_is_mark_enough(home, borrower):
    transcript = Vault(home).write(f"{BORROWERS[borrower][1]}/one.jsonl", "{}")
    before = files(home)
    payload = {"hook_event_name": "PostToolUse", "session_id": "one", "transcript_path": str(transcript), **FILING}
    assert handle("claude-code", payload, is_plugin=False) is None
    assert files(home) == before


def test_claude_code_is_still_heard_in_their_terminals_and_with_a_time(hooks, home, memory):
    ClaudeLog(home).user("Start the pump").assistant("It runs.").save()
    memory.update()
    hooks.environment |= {"CURSOR_VERSION": "3.18.0", "TERM_PROGRAM": "vscode"}
    assert "It runs." in hooks.fire("SessionStart", ClaudeLog(home, "new"), timestamp="2026-10-28T09:00:00Z")


def test_a_tool_that_no_matcher_kept_away_gets_no_answer(hooks, home):
    payload = {
        "hook_event_name": "PostToolUse",
        "tool_name": "read_file",
        "tool_input": "a.py",
        **BORROWERS["vscode"][0],
    }
    assert not hooks.feed(b"\xef\xbb\xbf" + json.dumps(payload).encode())
    assert not files(home)


@pytest.mark.parametrize("code", [0, 1, 10])
def test_only_a_failure_takes_a_command_off_the_fast_path(code):
    of_qwen = {"tool_response": {"llmContent": shell_report("ls", "a.py", code)}}
    of_copilot = {"tool_result": {"text_result_for_llm": f"a.py\n<shellId: 0 completed with exit code {code}>"}}
    for result in (of_qwen, of_copilot):
        assert _is_ordinary_tool_call({"tool_name": "Bash", "tool_input": {"command": "ls"}, **result}) == (code == 0)
