"""pi's sessions and its extension. What its format shares with OpenClaw's is tested there."""

import json
import shutil
import subprocess
import sys

import pytest
from support.helpers import said
from support.openclaw_logs import ClawLog
from support.shared_logs import import_cleanly, shared

from jadis.clients.pi import agent
from jadis.system.places import Places

URL = "https://github.com/ana/orchard/issues/7"


@pytest.fixture
def log(home):
    return ClawLog(home, folder="orchard").user("When do I prune the pears?").assistant("In winter.")


def save(log, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / f"2026-10-28T09-00-01-000Z_{log.session_id}.jsonl").write_bytes(log.lines())
    return path


def test_a_session_in_a_moved_folder_is_archived_and_resumed(home, log, cli, monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", str(home / "chats"))
    (home / "orchard/workspace").mkdir(parents=True)
    log.message("system", content="Be brief").event("custom", customType="jadis", data={"scripted": "its origin"})
    log.user('<skill name="prune" location="/s/SKILL.md">\nCut well.\n</skill>\n\nthe figs')
    log.user("Pre-compaction memory flush: what is that?").tool("codemode", {}, json.dumps({"html_url": URL}))
    call = {"id": "c/1", "name": "mcp__github__create_issue", "arguments": {"title": "Frost"}, "status": "ok"}
    log.events[-1]["message"]["nestedCalls"] = {"calls": [call]}
    path = save(log, home / "chats")
    [note] = import_cleanly(home, cli)
    assert (note["agent"], note["scripted"]) == ("pi", "")
    assert said(note, "person")[1:] == ["/skill:prune the figs", "Pre-compaction memory flush: what is that?"]
    assert [line["pointer"] for line in cli("actions", "--json").json] == [URL]
    assert cli("resume", "c1a3", "--print").out.endswith(f"pi --session {path}\n")


@pytest.mark.parametrize("was_archived", [False, True])
def test_a_session_that_openclaws_folder_also_holds_is_pis_and_is_not_doubled(home, log, cli, was_archived):
    copy = home / ".openclaw/agents/pi/sessions"
    save(log, copy).rename(copy / "c1a3.jsonl")
    if was_archived:
        import_cleanly(home, cli)
    save(log.user("And the plums?"), home / ".pi/agent/sessions/--orchard--")
    (copy / "c1a3.jsonl").write_bytes(log.lines())
    found = {note["agent"]: said(note, "person") for note in import_cleanly(home, cli)}
    first, second = "When do I prune the pears?", "And the plums?"
    assert found == ({"openclaw": [first], "pi": [second]} if was_archived else {"pi": [first, second]})


def test_setup_and_uninstall(home, log, cli):
    save(log, home / ".pi/agent/sessions/--orchard--")
    before = sorted(home.glob(".pi/**/*"))
    assert "/skill:recall" in cli("setup", "--yes", "--no-semantic").out
    assert json.loads((home / ".pi/agent/mcp.json").read_text())["mcpServers"]["jadis"]["exposure"] == "direct"
    assert not cli("status", "--json").json["problems"]
    assert cli("uninstall", "--yes").code == 0
    assert sorted(home.glob(".pi/**/*")) == before


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_extension_hands_over_the_brief_once_and_never_throws(home):
    reply = "{'hookSpecificOutput': {'additionalContext': json.load(sys.stdin).get('source')}}"
    echo = f"import json, sys; print(json.dumps({reply}))"
    [source] = agent.files(Places(), [sys.executable, "-c", echo]).values()
    (home / "jadis.mjs").write_text(source)
    script = """
        import extension from "./jadis.mjs";
        const on = {};
        extension({on: (name, handler) => (on[name] = handler)});
        for (const handler of Object.values(on)) await handler();
        const sessionManager = {getEntries: () => [], getSessionId: () => "c1a3", getSessionFile() {}};
        await on.session_start({reason: "new"}, {sessionManager, hasUI: true});
        for (const prompt of ["Hi", "Again"])
            console.log((await on.before_agent_start({prompt}, {sessionManager}))?.message.content);
    """
    node = ["node", "--input-type=module", "-e", script]
    assert subprocess.check_output(node, cwd=home, text=True).split() == ["clear", "undefined"]


def test_the_capture_of_the_client(home, cli):
    shutil.copytree(shared("clients/captures/pi/1.10.0"), home / ".pi/agent")
    notes = import_cleanly(home, cli)
    assert [note["agent"] for note in notes] == ["pi"] * 6
    prompts = [said(note, "person") for note in notes]
    for typed in (["Fix the flaky retry test and file an issue.", "Why five retries?"], ["Try jitter instead"]):
        assert prompts.count(typed) == 1
    assert not [note for note in notes if "MEMORY-FROM-" in note.text]
    pointers = sorted(line["pointer"] for line in cli("actions", "--since", "2025-01-01", "--json").json)
    assert pointers == ["https://github.com/ada/demo/issues/42", "https://github.com/ada/demo/pull/43"]
