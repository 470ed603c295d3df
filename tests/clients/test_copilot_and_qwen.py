"""The logs of Copilot CLI and Qwen Code, and what their hooks are sent."""

import json
import shutil
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.copilot_logs import FOLDER, CopilotLog
from support.helpers import ClaudeLog, said, session_paths
from support.junk import JUNK, places_in
from support.qwen_logs import QwenLog
from support.shared_logs import import_cleanly, shared

from jadis import Caller, clients
from jadis.clients.base import Log, UnknownFormatError
from jadis.config import Config
from jadis.hooks.events import handle
from jadis.system.places import Places

ISSUE, FILING = "https://github.com/ana/orchard/issues/12", "gh issue create --title 'Frost alarm is late'"
SITE = "https://orchard-ana.vercel.app"
ERROR = "OSError: libusb backend unavailable on bus 3"
LOGS = {"copilot": CopilotLog, "qwen": QwenLog}
ADDED_BY_A_HOOK = {
    "copilot": '\n\nTool "bash" succeeded. Additional guidance from postToolUse hooks:\nerror: Injected',
    "qwen": "\n\nerror: Injected",
}


@pytest.fixture(params=LOGS)
def agent(request):
    return request.param


@pytest.fixture
def log(home, agent):
    return LOGS[agent](home)


@pytest.fixture
def notes(home, cli):
    return lambda: import_cleanly(home, cli)


def events(note):
    return [part[:] for turn in note.turns() for part in turn.parts if not isinstance(part, str)]


def pointers(cli):
    return sorted(line["pointer"] for line in cli("actions", "--json").json)


# Logs


def test_a_session_keeps_what_was_said_and_done_and_nothing_injected(log, agent, notes, cli):
    log.user("Why is the alarm late?").shell("python pump.py", ERROR, 1, ADDED_BY_A_HOOK[agent])
    log.tool("edit", dict.fromkeys(("path", "file_path"), f"{FOLDER}/pump.py")).shell(FILING, ISSUE)
    log.assistant("It is filed.").save()
    [note] = notes()
    assert [note[key] for key in ("agent", "project", "branch")] == [agent, "orchard", "main"]
    assert said(note) == ["Why is the alarm late?", "It is filed."]
    assert events(note)[:2] == [("failed", "python pump.py", ERROR), ("changed", "pump.py", "")]
    assert "Injected" not in note.text
    assert pointers(cli) == [ISSUE]


@pytest.mark.parametrize("padding", [0, 1000])  # A long log is read on from a bookmark.
def test_a_rewound_turn_stays_and_later_ones_are_added(log, agent, notes, padding):
    log.records += [{"type": "system" if agent == "qwen" else "hook.end"}] * padding
    kept = len(log.user("Prune the pears").assistant("Pruned.").records)
    log.user("Fell the quince").assistant("Felled.").save()
    notes()
    log.user("Spare the quince").assistant("Spared.")
    del log.records[kept : kept + 2]
    log.save()
    notes()
    log.user("Water it").assistant("Watered.").save()
    [note] = notes()
    assert said(note, "person") == ["Prune the pears", "Fell the quince", "Spare the quince", "Water it"]
    assert said(note, "assistant") == ["Pruned.", "Felled.", "Spared.", "Watered."]


def test_forks_of_forks_repeat_no_turn_and_no_action(home, log, agent, notes, cli):
    log.user("Deploy it").shell("vercel --prod", f"Production: {SITE}").assistant("Deployed.").save()
    origin = log
    for hour, name in ((10, "2-fork"), (11, "1-fork")):  # whose names would sort them the wrong way
        fork = LOGS[agent](home, name, start=f"2026-10-28T{hour}:00:00Z")
        copied = origin.records[agent == "copilot" :]
        fork.records += [record | {"forkedFrom": {"sessionId": origin.session_id}} for record in copied]
        (origin := fork).user(f"Go on in {name}").assistant("Done.").save()
    found = {note["session_id"]: said(note, "person") for note in notes()}
    assert found == {log.session_id: ["Deploy it"], "2-fork": ["Go on in 2-fork"], "1-fork": ["Go on in 1-fork"]}
    assert pointers(cli) == [SITE]


@pytest.mark.parametrize(
    ("workspace", "title"),
    [
        ("name: 'Frost: the alarm'\n", "Frost: the alarm"),
        ("\ufeffid: a\r\nname: |-\r\n  Frost alarm\r\n", "Frost alarm"),
        ("name: Why is the alarm...\n", "Why is the alarm so late today?"),
        ("{{{", "Why is the alarm so late today?"),
    ],
)
def test_copilots_name_is_the_title_unless_it_only_quotes_the_prompt(home, notes, workspace, title):
    path = CopilotLog(home).user("Why is the alarm so late today?").assistant("Frost.").save()
    notes()
    path.with_name("workspace.yaml").write_bytes(workspace.encode())
    assert notes()[0]["title"] == title


def test_copilots_subagents_refusals_and_background_commands(home, notes, cli):
    log = (
        CopilotLog(home).user("Tidy up").user("Skill body", source="skill-pdf").user("Go", isAutopilotContinuation=True)
    )
    log.tool("bash", {"command": "rm -r a"}, verdict={"kind": "denied-interactively-by-user", "feedback": "Keep a"})
    log.tool("bash", {"command": "vercel --prod", "mode": "async"}, "<command started in background with shellId: 7>")
    log.tool("read_bash", {"shellId": "7"}, f"Production: {SITE}\n<shellId: 7 completed with exit code 0>")
    log.tool("apply_patch", "*** Begin Patch\n*** Update File: pump.py\n*** End Patch")
    log.tool("ask_user", {"question": "Which tree?"}, "User selected: Pear")
    log.agent = "helper"
    log.event("subagent.started", toolCallId="t", agentDescription="File it").user("File the bug").shell(FILING, ISSUE)
    log.assistant("It is filed.").event("subagent.completed", toolCallId="t")
    log.agent = "unfinished"
    log.tool("git-hub-create_issue", {"title": "Late"}, f'{{"html_url": "{ISSUE}3"}}', mcpServerName="git-hub").save()
    [note] = notes()
    assert said(note, "person") == ["Tidy up", "Keep a", "> Which tree?\n\nPear"]
    assert said(note, "subagent") == ["It is filed."]
    assert {("rejected", "rm -r a", ""), ("changed", "pump.py", "")} <= set(events(note))
    assert pointers(cli) == [ISSUE, f"{ISSUE}3", SITE]


def test_qwens_skills_subagents_refusals_and_summaries(home, notes, cli):
    log = (
        QwenLog(home)
        .user("Base directory for this skill", "/recall frost")
        .user("A long log", "[Pasted Content 9 chars]")
    )
    log.tool("run_shell_command", {"command": "rm -r a"}, "[Operation Cancelled] Reason: User did not allow it", True)
    log.tool("todo_write", {"todos": [{"content": "Mend the pump", "status": "pending"}]})
    log.tool("tool_call", {"name": "mcp__jadis__search", "arguments": {"query": "frost"}}, "jadis://notes/a.md")
    log.tool("agent", {"description": "File it"}, "Background agent launched", shown={"status": "background"})
    subagent = QwenLog(home, "helper").user("File the bug").shell(FILING, ISSUE)
    subagent.path = log.path.parent.with_name("subagents") / log.session_id / "agent-helper.jsonl"
    subagent.save().with_suffix(".meta.json").write_text(json.dumps({"toolUseId": log.call}))
    notice = f"<task-notification><tool-use-id>{log.call}</tool-use-id><result>1 &lt; 2</result></task-notification>"
    log.user(notice, subtype="notification").system("custom_title", customTitle="Frost")
    log.system(
        "chat_compression", compressedHistory=[{"parts": [{"text": "<state_snapshot>Filed</state_snapshot> Go"}]}]
    )
    log.save().with_suffix(".ledger.jsonl").write_text('{"type": "other"}\n')
    [note] = notes()
    assert (note["title"], said(note)) == ("Frost", ["/recall frost", "A long log", "1 < 2", "Filed"])
    assert [event[:2] for event in events(note)[:3]] == [
        ("rejected", "rm -r a"),
        ("to do", "Mend the pump"),
        ("ran", "jadis search frost"),
    ]
    assert ISSUE in note.text
    assert pointers(cli) == [ISSUE]


@pytest.mark.parametrize("is_changed", [False, True])
def test_a_changed_format_is_reported_and_an_idle_session_is_not(log, agent, cli, home, is_changed):
    idle = {"copilot": "system.message", "qwen": "system"}[agent]
    log.records.append({"type": "human" if is_changed else idle, "text": "Hi"})
    path = log.save()
    cli("update")
    assert (str(path) in cli("status").out, session_paths(home)) == (is_changed, [])


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.data())
def test_no_garbled_record_raises(home, agent, data):
    log = LOGS[agent](home).user("Hi").shell(FILING, ISSUE, 1).tool("edit", {"path": "a"}).assistant("Done")
    log.tool("agent", {"description": "a"}).tool("read_bash", {"shellId": "1"}).tool("todo_write", {"todos": [{}]})
    for holder, key in data.draw(st.lists(st.sampled_from(list(places_in(log.records))), max_size=20)):
        holder[key] = data.draw(JUNK)
    client, found = clients.load(agent), Log(agent, str(log.save()))
    assert client.oldest_first([found]) == [found]
    with suppress(UnknownFormatError):
        for session in client.read(found, Config(Places())):
            assert len({entry.key for entry in session.entries}) == len(session.entries)


def test_a_session_is_resumed_in_its_client_from_a_moved_folder(log, agent, home, monkeypatch):
    log.user("Prune the pears").save()
    (home / f".{agent}").rename(home / "moved")
    monkeypatch.setenv({"copilot": "COPILOT_HOME", "qwen": "QWEN_RUNTIME_DIR"}[agent], str(home / "moved"))
    client, config = clients.load(agent), Config(Places())
    assert (
        " ".join(client.resume_command(log.session_id, config)).replace("=", " ")
        == f"{agent} --resume {log.session_id}"
    )
    assert client.resume_command("gone", config) is None


MAIN = ["Fix the flaky retry test and file an issue.", "Why five retries?"]
CHECKS, SEARCH, LEFT, SKILL = (
    "Run two checks please",
    "Search the notes",
    "What is left to do?",
    "/recall retry backoff",
)
CAPTURES = {
    "copilot": (
        "copilot-cli/1.0.102",
        [MAIN, [SKILL], [CHECKS, "Why five retries?", LEFT], [SEARCH], [SKILL], [LEFT]],
        ["issues/42", "pull/43"],
    ),
    # The client lost what `gh issue create` printed, so that issue's address is nowhere in this capture.
    "qwen": (
        "qwen-code/0.24.4",
        [MAIN, ["Try jitter instead"], [CHECKS, SEARCH, "Try jitter instead", LEFT], [SKILL], [LEFT]],
        ["pull/43"],
    ),
}


def test_captures_of_the_client(home, cli, agent, notes):
    folder, typed, actions = CAPTURES[agent]
    shutil.copytree(shared(f"clients/captures/{folder}"), home / f".{agent}")
    assert sorted(said(note, "person") for note in notes()) == sorted(typed)
    assert pointers(cli) == [f"https://github.com/ada/demo/{each}" for each in actions]
    assert not [path for path in (home / ".local/share/jadis").rglob("*.md") if "MEMORY-FROM-" in path.read_text()]


# Hooks


@pytest.fixture
def fire(log, agent, monkeypatch):
    """Sends an event as the client would, and returns the context that comes back. No update is started."""
    monkeypatch.setattr("jadis.live.session.start_update", lambda *_: None)
    log.path.parent.mkdir(parents=True)

    def send(event, **fields):
        usual = {"hook_event_name": event, "session_id": log.session_id, "cwd": FOLDER, "timestamp": "2026-10-28"}
        if agent == "qwen":
            usual["transcript_path"] = str(log.path)
        elif event == "UserPromptSubmit":
            usual = {"sessionId": log.session_id, "cwd": FOLDER}
        reply = handle(agent, usual | fields, is_plugin=False) or {}
        return (reply.get("hookSpecificOutput", {}) if agent == "qwen" else reply).get("additionalContext", "")

    return send


def after_shell(log, command, output, code=0):
    """Add a command to the log, and return the fields of its hook."""
    log.shell(command, output, code)
    if isinstance(log, CopilotLog):
        return {
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_result": {"text_result_for_llm": log.result},
        }
    result = {"error": log.result} if code else {"tool_response": {"llmContent": log.result}}
    return {"tool_name": "run_shell_command", "tool_input": {"command": command}, "tool_call_id": log.call, **result}


def test_each_deploy_is_in_the_journal_at_once_and_only_once(log, fire, cli, home):
    log.user("Deploy it twice").save()
    for _ in range(2):
        fire("PostToolUse", **after_shell(log, "vercel --prod", f"Production: {SITE}"))
    assert "".join(path.read_text() for path in (home / ".local/share/jadis/Actions").iterdir()).count(SITE) == 2
    log.save()
    cli("update")
    assert pointers(cli) == [SITE, SITE]


def test_the_brief_a_reminder_and_the_restore_each_come_once(log, agent, fire, home, memory):
    earlier = ClaudeLog(home).user("Start the pump").bash("python pump.py", f"Exit code 1\n{ERROR}", True)
    earlier.bash("apt install libusb-1.0-0").bash("python pump.py").assistant("It runs.").save()
    memory.update()

    def told(source):
        return (fire("SessionStart", source=source) if source else "") + fire("UserPromptSubmit", prompt="Go on")

    assert told("startup").count("Last sessions") == 1
    log.user("Never prune in frost").save()
    failure = after_shell(log, "python pump.py", ERROR, 1)
    assert ["apt install" in fire("PostToolUse", **failure) for _ in range(2)] == [True, False]
    assert not told("")
    if agent == "copilot":
        log.event("session.compaction_complete", summaryContent="We talked.").save()
    assert "Never prune in frost" in told("compact")
    assert not told("")
    assert ("Last sessions" in told("resume")) == (agent == "qwen")  # which alone has lost its brief by then


@pytest.mark.parametrize("agent", ["copilot"])
@pytest.mark.parametrize("other", [{"agentId": "helper"}, {"sessionId": "one-of-vs-code"}, {"sessionId": None}])
def test_copilots_hooks_answer_only_its_own_main_agent(fire, home, memory, other):
    ClaudeLog(home).user("Start the pump").assistant("It runs.").save()
    memory.update()
    assert not fire("UserPromptSubmit", prompt="Go on", **other)
    assert fire("UserPromptSubmit", prompt="Go on")


@pytest.mark.parametrize(
    ("agent", "variable"), [("copilot", "COPILOT_AGENT_SESSION_ID"), ("qwen", "QWEN_CODE_SESSION_ID")]
)
def test_a_command_knows_the_session_that_runs_it(agent, variable, monkeypatch):
    monkeypatch.setenv(variable, "one")
    assert Caller.from_environment()[:2] == (agent, "one")
