"""Input past a limit, or of a shape that nobody planned, gets an answer or a clear error."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.gemini_logs import GeminiLog
from support.helpers import ClaudeLog, read_note, said, session_paths
from support.junk import JUNK, places_in
from support.openclaw_logs import ClawLog
from support.rollouts import CREATE, PATCH, PR, Rollout

from jadis import clients
from jadis.clients.base import Log, UnknownFormatError
from jadis.config import Config
from jadis.errors import JadisError
from jadis.notes.chat import read_chat
from jadis.notes.properties import read_properties
from jadis.system.places import Places

with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def garbled(records, data):
    for holder, key in data.draw(st.lists(st.sampled_from(list(places_in(records))), max_size=20)):
        holder[key] = data.draw(JUNK)
    return "".join(json.dumps(record) + "\n" for record in records)


def claude_log(home):
    log = ClaudeLog(home).user("Hi").bash(CREATE, PR).bash("make", "Error: no", True).tool("Edit", {"file_path": "a"})
    log.tool("AskUserQuestion", {}, details={"answers": {"Why?": "So"}, "annotations": {"Why?": {"notes": "x"}}})
    log.tool("Agent", {"description": "Look"}, "Done", details={"agentId": "a"}).user("Sum", isCompactSummary=True)
    log.record({"type": "queue-operation", "operation": "enqueue", "content": "Also"})
    return log.record({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Also"}})


def codex_log(home):
    log = Rollout(home).turn("Hi", "Hello").command(CREATE, PR).call("apply_patch", PATCH, "Success")
    log.call("exec_command", {"cmd": CREATE}, PR).call("exec", 'tools.exec_command({cmd: "ls"})', "a")
    log.item("FileChange", changes={"a.py": {"type": "add"}}, status="completed").add("compacted", message="Sum")
    return log.item("McpToolCall", server="a", tool="create_issue", arguments={}, result={"content": [{"text": PR}]})


@pytest.mark.slow
@pytest.mark.parametrize(("name", "build"), [("claude-code", claude_log), ("codex", codex_log)])
@with_fixtures
@given(data=st.data())
def test_no_garbled_record_raises(home, name, build, data):
    log = build(home)
    log.path.parent.mkdir(parents=True, exist_ok=True)
    log.path.write_text(garbled(log.records, data))
    agent, found = clients.load(name), Log(name, str(log.path))
    agent.log_header(found)
    with suppress(UnknownFormatError):
        for session in agent.read(found, Config(Places())):
            assert len({entry.key for entry in session.entries}) == len(session.entries)


@pytest.mark.slow
@given(st.data())
def test_no_garbled_chat_line_raises_or_costs_the_next(data):
    records = [
        {"ts": "2026-03-14T10:00:00Z", "role": "user", "content": [{"text": "Hi"}]},
        {"time": 1773482400, "type": "text_delta", "data": {"text": "Hel"}},
        {"message": {"role": "assistant", "content": "Hello"}},
    ]
    exchanges = read_chat(garbled(records, data) + '{"role": "user", "content": "Still here"}', {})
    assert (exchanges[-1].line, exchanges[-1].question) == (4, "Still here")


ASKED, REPLIED = '{"role": "user", "content": "Hi"}', '{"role": "assistant", "content": "Hello"}'


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"[{ASKED}, {REPLIED}]", 1),
        (json.dumps(json.loads(f"[{ASKED}, {REPLIED}]"), indent=2), 2),
        (f"[\n{ASKED},\n{REPLIED},\n{{", 2),
        (f"[1]\n{ASKED}\n{REPLIED[:-1]},}}", 2),
        (ASKED.replace("user", " User. ").replace("Hi", "\\u001b[32mHi\\u0000") + "\n" + REPLIED, 1),
    ],
)
def test_a_chat_log_reads_the_same_however_it_was_exported(text, line):
    assert read_chat(text, {}) == [(line, None, "Hi", "Hello")]


@pytest.mark.slow
def test_no_question_raises_anything_but_a_clear_error(memory, vault, home):
    vault.write("santé/pied.md", "# Pied\nrepos")
    ClaudeLog(home).user("repos du pied").tool("Edit", {"file_path": "a.py"}).bash(CREATE, PR).save()
    memory.update()
    pieces = [*'"-*?:,{}[]!#~/\\. \n\0\ud800é%', "..", "[[", "repos", "a.py", "jadis://", "notes", "hier", "9" * 30]
    filters = ("collection", "kind", "tag", "since", "project", "agent", "session")
    asks = [memory.recall, memory.recall_topic, memory.recall_file, memory.recall_session, memory.actions]
    asks += [memory.get, memory.multi_get, memory.ls]
    asks += [lambda text, name=name: memory.search("repos", **{name: text}) for name in filters]

    @settings(max_examples=settings().max_examples // 3)
    @given(st.lists(st.sampled_from(pieces), max_size=5).map("".join))
    def check(text):
        for ask in asks:
            try:
                answer = ask(text)
            except JadisError as error:
                answer = error.args[0]
            assert answer is not None

    check()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "a " * 60_000], "query has 120,000 characters"),
        (["recall", "topic", "ab" * 60_000], "the limit is"),
        (["recall", "file", "a/" * 3000], "path has 6,000"),
        (["search", "a", "--since", "1" * 5000], "period has 5,000"),
        (["get", "a" * 5000], "reference has 5,000"),
        (["multi-get", "*?" * 30], "more than 6 wildcards"),
        (["multi-get", "{" * 500], "more than 6 wildcards"),
    ],
)
def test_too_long_a_question_is_a_wrong_call(cli, arguments, message):
    run = cli(*arguments)
    assert run.code == 2
    assert message in run.err


def test_a_log_with_too_long_a_line_is_named_and_stops_no_other(cli, home, monkeypatch):
    monkeypatch.setattr("jadis.clients.records.LONGEST_LOG_LINE", 10_000)
    claw = ClawLog(home).user("a" * 10_000)
    paths = [ClaudeLog(home, "long").user("Hi").user("a" * 10_000).save()]
    paths.append(claw.write("c1a3.jsonl.deleted.2026-10-28T09-00-00.000Z.zst", zstandard.compress(claw.lines())))
    ClaudeLog(home).user("Prune the trees").save()
    warnings = cli("update").err
    assert all(f"{path}: its line 2 is over" in warnings for path in paths)
    assert len(session_paths(home)) == 1


def test_too_long_a_conversation_is_named_and_keeps_its_note(cli, home, monkeypatch):
    monkeypatch.setattr("jadis.sessions.builder.LONGEST_CONVERSATION", 10_000)
    log = ClaudeLog(home).user("Prune the trees").bash("make", "output is not counted\n" * 1000)
    log.save()
    assert not cli("update").err
    path = log.assistant("a" * 6000).user("é" * 3000).save()
    assert f"{path}: its conversation is over" in cli("update").err
    assert said(read_note(*session_paths(home))) == ["Prune the trees"]


def test_an_excluded_projects_log_is_no_problem_however_long(cli, home, monkeypatch):
    monkeypatch.setattr("jadis.sessions.builder.LONGEST_CONVERSATION", 10)
    ClaudeLog(home).user("Far too long a request").save()
    assert "Skipped" in cli("update").err
    assert "Skipped /" not in cli("setup", "--exclude", "orchard", "--yes", "--no-semantic").err
    assert "could not be archived" not in cli("status").out


def test_a_note_that_trips_the_indexer_is_named_and_stops_no_other(cli, vault):
    about = '---\nformat: "1"\nsession_id: x\nagent: codex\nmachine: mini\n---\n'
    odd = vault.write("odd.md", f"{about}<!-- jadis person abc 0001-01-01T00:00:00+14:00 -->\nquince")
    vault.write("plain.md", "quince jam")
    assert f"Skipped {odd}" in cli("update").err
    assert [hit["title"] for hit in cli("search", "quince").json] == ["plain"]
    assert f"1 note could not be indexed, such as {odd}" in cli("status").out


def test_a_session_note_that_is_no_longer_text_stops_no_other(cli, home):
    log = ClaudeLog(home).user("Prune the medlar")
    log.save()
    cli("update")
    (note,) = session_paths(home)
    whole = note.read_bytes()
    note.write_bytes(bytes(100) + whole)
    log.assistant("Pruned.").save()
    ClaudeLog(home, "other").user("Press the cider").save()
    run = cli("update")
    assert (run.code, f"its note {note} cannot be read" in run.err, "1 new" in run.out) == (0, True, True)
    note.write_bytes(whole)
    assert "1 updated" in cli("update").out


def test_a_journal_that_is_no_longer_text_is_named(cli, home):
    cli("remember", "it froze")
    (journal,) = home.glob(".local/share/jadis/Actions/*.md")
    journal.write_bytes(bytes(100) + journal.read_bytes())
    assert f"{journal} cannot be read: it is not a text file. Restore it" in cli("remember", "it thawed").err


@pytest.mark.slow
def test_too_large_a_note_is_named(cli, vault):
    os.truncate(path := vault.write("huge.md", "repos"), 100_000_001)
    assert f"{path}: it is larger than 100 MB" in cli("update").err
    assert "larger than 100 MB" in cli("get", "huge").err


@pytest.mark.parametrize(
    "block",
    [
        "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 200}]\n" for n in range(50)),
        f"a: &a {'x' * 30_000}\nb: [{'*a,' * 20_000}]\n",
        "a: &a [*a]\n",
        *(f"a:\n  {unit * 30_000}x\n" for unit in ("[", "{", "- ", "-  ", "? ", "?\t")),
    ],
    ids=range(9),
)
def test_front_matter_neither_multiplies_nor_overflows(block):
    properties = read_properties(f"---\ntitle: Pied\n{block}---\n")
    assert properties.get("title") == "Pied"
    assert sum(map(len, properties.all(*properties.values))) <= len(block) + len("Pied")


def test_what_each_passage_carries_is_bounded(memory, vault):
    tags = " ".join(f"#t{number}" for number in range(3000))
    vault.write("a.md", f"---\ntype: {'k' * 5000}\n---\n# {'long ' * 2000}repos\n\n#{'a/' * 5000} {tags}")
    (hit,) = memory.search("repos", tag="t0")
    assert (hit.title, hit.heading, len(hit.kind)) == ("a", None, 200)
    assert not memory.search("repos", tag="t2999")


def test_a_word_pasted_in_colour_is_found(memory, vault):
    vault.write("a.md", "\x1b[1;32mrepos\x1b[0m")
    assert [hit.snippet for hit in memory.search("repos")] == ["repos"]


def test_link_loops_are_harmless(cli, vault, home):
    vault.write("a/note.md", "repos")
    logs = ClaudeLog(home).user("Prune the trees").save().parent
    for log in (Rollout(home).path, GeminiLog(home).path, ClawLog(home).agent / "sessions/a.jsonl"):
        log.parent.mkdir(parents=True)
        log.symlink_to(log.name)
    for folder in (vault.path / "a", logs):
        for name, target in {"up": "..", "here": ".", "self.md": "self.md", "self.jsonl": "self.jsonl"}.items():
            (folder / name).symlink_to(target)
    assert cli("update").code == 0
    assert [len(cli("search", word).json) for word in ("repos", "prune")] == [1, 1]


@pytest.mark.slow
def test_accented_paths_work_in_an_ascii_locale(home):
    (note := home / "été/santé/pied.md").parent.mkdir(parents=True)
    note.write_text("répit", "utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in (["collection", "add", home / "été", "--name", "notes"], ["get", "santé/pied.md"]):
        command = [sys.executable, "-m", "jadis", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert done.stdout.decode() == "répit\n"
