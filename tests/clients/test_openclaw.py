"""OpenClaw's sessions, from each of its stores to their notes."""

import json
import shutil
import tarfile
from collections import Counter
from contextlib import closing

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.garbling import garble
from support.helpers import said, session_paths
from support.openclaw_logs import ClawLog
from support.shared_logs import import_cleanly, shared

from jadis.clients.base import Log
from jadis.clients.openclaw import agent
from jadis.config import Config
from jadis.system.places import Places

URL = "https://github.com/ana/orchard/issues/7"
FILE_ISSUE = "gh issue create --title 'Pruning skips old branches'"
HEARTBEAT = "[OpenClaw heartbeat poll]"


@pytest.fixture
def log(home):
    return ClawLog(home).user("When do I prune the pears?").assistant("In winter.")


@pytest.fixture
def notes(home, cli):
    return lambda: import_cleanly(home, cli)


def events(note):
    return [tuple(filter(None, event)) for turn in note.turns() for event in turn.events]


def pointers(cli):
    return sorted(line["pointer"] for line in cli("actions", "--since", "2025-01-01", "--json").json)


# Stores


def test_the_live_store_is_read_while_open_and_never_written(log, notes):
    with closing(log.connect()) as running:  # so that all of it is still in the write-ahead log
        running.execute("INSERT INTO auth_profile_store VALUES ('hunter2')")
        log.user("pear " * 400).save("Orchard care")
        [note] = notes()
    assert said(note) == ["When do I prune the pears?", "In winter.", ("pear " * 400).strip()]
    assert (note["title"], note["agent"], note["session_id"]) == ("Orchard care", "openclaw", "c1a3")
    assert "hunter2" not in note.text

    before = log.assistant("Pears indeed.").save().database.read_bytes()
    assert said(notes()[0])[-1] == "Pears indeed."
    assert [file.read_bytes() for file in log.database.parent.iterdir()] == [before]


def test_a_stamp_changes_only_with_its_session(home, log):
    log.save()
    other = ClawLog(home, "07e4", hour=10).user("Hello").save()
    before = set(agent.logs_in(home / ".openclaw"))
    other.assistant("Hi.").save()
    [changed] = set(agent.logs_in(home / ".openclaw")) - before
    assert changed == agent.log_at(f"{log.database}#07e4")
    assert agent.log_at(f"{log.database}#gone") is None


def test_each_reset_is_a_session_that_keeps_its_id_once_deleted(log, notes):
    log.event("reset").event("reset").user("And the plums?").assistant("In summer.").save()
    assert {note["session_id"]: said(note, "assistant") for note in notes()} == {
        "c1a3": ["In winter."],
        "e4.c1a3": ["In summer."],
    }
    log.database.unlink()
    log.user("Thanks").write("c1a3.jsonl.deleted.2026-10-28T10-00-00.000Z.ab12.zst", zstandard.compress(log.lines()))
    assert {note["session_id"]: len(said(note)) for note in notes()} == {"c1a3": 2, "e4.c1a3": 3}


@pytest.mark.parametrize(
    "name", ["c1a3.jsonl", "c1a3-topic-5.jsonl", "c1a3.jsonl.reset.2026-10-28", "cold/9f.jsonl.zst"]
)
def test_files_are_read_and_a_copy_in_the_store_adds_nothing(log, notes, name):
    log.write(name, log.cold() if "cold" in name else log.lines() + b'{"type": "mess')
    log.write("c1a3.trajectory.jsonl", b'{"type": "trace"}\n')
    [note] = notes()
    assert (note["session_id"], said(note)) == ("c1a3", ["When do I prune the pears?", "In winter."])
    log.save()
    assert [each.text for each in notes()] == [note.text]


@pytest.mark.parametrize("table", ["session_transcript_archives", "session_transcript_cold_archives"])
def test_an_archive_that_is_only_in_the_store(log, notes, table):
    with closing(log.connect()) as database:
        blob = log.cold() if "cold" in table else log.lines()
        database.execute(f"INSERT INTO {table} VALUES ('9f.jsonl.zst', ?)", [blob])
    assert [(note["session_id"], len(said(note))) for note in notes()] == [("c1a3", 2)]


def test_a_fork_starts_at_its_own_first_turn(home, log, notes):
    fork = ClawLog(home, "0f04", hour=11)
    fork.events += log.save().events[1:]
    fork.user("And in a wet year?").save()
    assert [(note["forked_from"], len(said(note))) for note in notes()] == [("", 2), ("c1a3", 1)]


@pytest.mark.parametrize(
    ("variable", "value", "folder"),
    [
        ("OPENCLAW_STATE_DIR", "~/claw", "claw"),
        ("OPENCLAW_HOME", "~/other", "other/.openclaw"),
        ("OPENCLAW_PROFILE", "work", ".openclaw-work"),
        ("OPENCLAW_PROFILE", "default", ".clawdbot"),
    ],
)
def test_a_moved_folder(home, notes, monkeypatch, variable, value, folder):
    monkeypatch.setenv(variable, value)
    ClawLog(home, folder=folder).user("Hello").save()
    assert list(map(said, notes())) == [["Hello"]]
    assert agent.skills_folder(Places()) == home / folder / "skills"


@pytest.mark.parametrize("change", ["events", "tables", "bytes"])
def test_a_changed_format_is_reported(home, cli, change):
    log = ClawLog(home).event("utterance", words="Hello").save()
    if change == "tables":
        with closing(log.connect()) as database:
            database.execute("ALTER TABLE transcript_events RENAME TO transcript_items")
    elif change == "bytes":
        log.database.write_bytes(b"not a database" * 100)
    named = "openclaw-agent.sqlite#" if change == "events" else "openclaw-agent.sqlite:"
    assert named in cli("update").err
    assert named in cli("status").out


# What is kept


@pytest.mark.parametrize(
    "wrapped",
    [
        "[Wed 2026-10-28 10:00 GMT+1] {}",
        "[Telegram Ana (@ana) id:12 +2m 2026-10-28 10:00 UTC] {}\n[message_id: 88]",
        'Conversation info (untrusted metadata):\n```json\n{{"id": 1}}\n```\n\n'
        "Sender (untrusted metadata):\n```json\n{{}}\n```\n\n[Wed 2026-10-28 10:00 UTC] {}",
        "Chat history: ⟦openclaw:ctx⟧\nBo: hello\n\n{}\n\nContext: ⟦openclaw:ctx⟧\nTopic: trees",
        "System: [2026-10-28 09:59:00 UTC] Exec completed (code 0)\n\n{}",
        "Use the following explicitly referenced skills for this request.\n- recall\n\nUser request:\n{}",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nstate\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>\n{}",
        "<jadis-memory>\nOld things\n</jadis-memory>\n\n[Wed 2026-10-28 10:00 UTC] {}",
    ],
)
def test_only_the_typed_text_is_kept(home, notes, wrapped):
    typed = "[2026-10-28 08:00:01] ERROR no sap\nWhat does NO_REPLY mean here?"
    ClawLog(home).user(wrapped.format(typed)).assistant("[[reply_to_current]] NO_REPLY means silence.").save()
    assert said(notes()[0]) == [typed, "NO_REPLY means silence."]


def test_chores_and_silent_replies_make_no_note(home, cli):
    log = ClawLog(home).assistant("New session started", model="delivery-mirror")
    log.user("A new session was started via /new or /reset. Greet the user.").assistant("Morning!")
    log.user(HEARTBEAT).exec("date").tool("read", {"path": "TODO.md"}).assistant("All is calm. HEARTBEAT_OK")
    log.user("Pre-compaction memory flush.").tool("write", {"path": "memory/today.md"}).assistant("NO_REPLY")
    log.user("Carry on", provenance={"kind": "internal_system"}).assistant("NO_REPLY").save()
    assert "jadis:" not in cli("update").err
    assert not session_paths(home)


def test_a_heartbeat_keeps_its_alert_and_its_actions(log, notes, cli):
    log.user(HEARTBEAT).exec(FILE_ISSUE, URL).assistant("Frost tonight.")
    log.user("Tell me more").tool("message", {"action": "send", "message": "Minus two."}).assistant("NO_REPLY").save()
    [note] = notes()
    assert said(note)[1:] == ["In winter.\n\nFrost tonight.", "Tell me more", "Minus two."]
    assert [event[0] for event in events(note)] == ["action"]
    assert pointers(cli) == [URL]


def test_tools(home, log, notes, cli):
    log.exec("make", "error: no rule\n\n(Command exited with code 2)", exitCode=2)
    log.exec("make test", "1 failed\n\n(Command exited with code 1)")  # a long output loses its details
    log.tool("read", {"path": "a.md"}).tool("edit", {"path": str(home / ".openclaw/workspace/b.md")})
    log.tool("write", {"path": "denied.md"}, status="error")
    log.tool("apply_patch", {"input": "*** Begin Patch\n*** Add File: c.md\n+x\n*** End Patch"})
    log.nested("jadis__search", {"query": "pears"}, URL).event("compaction", summary="Pears were discussed.").save()
    [note] = notes()
    assert events(note) == [
        ("failed", "make", "error: no rule"),
        ("failed", "make test", "1 failed"),
        ("read", "a.md"),
        ("changed", "b.md"),
        ("changed", "c.md"),
        ("ran", "jadis search pears"),
    ]
    assert said(note, "summary") == ["Pears were discussed."]
    assert pointers(cli) == []


def test_actions_of_a_background_command_and_of_a_wrapped_mcp_call(log, notes, cli):
    log.exec(FILE_ISSUE, "Command still running (session oak, pid 4).", status="running", sessionId="oak")
    log.tool("process", {"action": "poll", "sessionId": "oak"}, f"{URL}\n\nProcess exited with code 0.")
    issue = {"owner": "ana", "repo": "orchard", "title": "Scab"}
    log.nested("github__create_issue", issue, json.dumps({"html_url": f"{URL}1"})).save()
    notes()
    assert pointers(cli) == [URL, f"{URL}1"]


@pytest.mark.parametrize(
    "prompt", ["[cron:12 Frost] Check", "[Subagent Context] You are one.\n\n[Subagent Task]\n\nCheck"]
)
def test_jobs_and_subagents_are_scripted(home, notes, prompt):
    ClawLog(home).user(prompt, provenance={"kind": "inter_session"}).assistant("No frost.").save()
    [note] = notes()
    assert note["scripted"] == "true"
    assert said(note, "person") in (["Check"], ["[cron:12 Frost] Check"])


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_no_garbled_record_raises_or_costs_the_others(home, data):
    log = ClawLog(home).user([{"type": "image"}]).exec(FILE_ISSUE, status="running", sessionId="oak")
    log.tool("process", {"action": "poll", "sessionId": "oak"}, URL, exitCode=1).nested("a__b", {"x": "y"}, "z")
    log.tool("message", {"action": "send", "message": "Hi"}).message("bashExecution", command="ls", exitCode=1)
    log.event("compaction", summary="So far").event("reset").user(HEARTBEAT).assistant("Frost")
    garble(log.events, data)
    found = Log("openclaw", str(log.user("The last word").write("c1a3.jsonl", log.lines())))
    agent.oldest_first([found])
    assert agent.read(found, Config(Places()))[-1].entries[-1].content == "The last word"


# Real logs


def test_the_capture_of_the_client(home, notes, cli):
    shutil.copytree(shared("clients/captures/openclaw/2026.9.6"), home / ".openclaw")
    found = notes()
    assert sorted(said(note, "person") for note in found) == [
        ["/recall retry backoff"],
        ["Fix the flaky retry test and file an issue.", "Why five retries?", "Run two checks please"],
        ["What is left to do?"],
    ]
    assert not [note for note in found if "MEMORY-FROM-" in note.text]
    assert pointers(cli) == ["https://github.com/ada/demo/issues/42", "https://github.com/ada/demo/pull/43"]


@pytest.mark.slow
def test_published_logs(home, notes, cli):
    typed = Counter()
    with tarfile.open(shared("data/logs/home.tar.xz"), "r|xz") as archive:
        for member in archive:
            if member.name.startswith("home/.openclaw/") and (content := archive.extractfile(member)):
                path = home / member.name.removeprefix("home/")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
                messages = (json.loads(line).get("message", {}) for line in path.read_bytes().splitlines())
                typed.update(each["content"][0]["text"].strip() for each in messages if each.get("role") == "user")
    found = notes()
    assert len(found) == 4
    archived = Counter(text for note in found for text in said(note, "person"))
    assert archived.total() == typed.total() - 1  # one is the request for a greeting
    assert not [text for text, count in typed.items() if len(text) < 200 and archived[text] != count]

    labels = map(json.loads, shared("data/logs/actions-in-logs.jsonl").read_text().splitlines())
    created = [label["pointer"] for label in labels if "/.openclaw/" in label["file"] and label["action"]]
    assert [pointer for pointer in pointers(cli) if "://" in pointer] == created
