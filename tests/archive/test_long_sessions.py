"""A long session is archived and indexed from where the last update stopped, and ends as if it were read whole."""

import json
import random

import pytest
from support.growing import assert_as_if_read_whole, bookmarked, everything
from support.helpers import ClaudeLog, session_paths
from support.qwen_logs import QwenLog
from support.rollouts import Rollout

from jadis import clients
from jadis.archive import bookmarks, writer
from jadis.archive.forgetting.forgotten import keep_out
from jadis.config import Config
from jadis.index.store import current_folder
from jadis.system.places import Places

pytestmark = pytest.mark.slow

WORDS = "ladder orchard kettle lantern harbour meadow quarry thimble walnut ferry 🍐".split()
TOKEN = "ghp_" + "a1B2" * 9
ISSUE = "https://github.com/acme/shop/issues/7"


def work(log, number, chance):
    """Add an exchange with a bit of everything that a later one may depend on."""
    word = chance.choice(WORDS)
    log.user("ok" if number < 3 else f"Mend the {word} number {number}. Never push the {word} to main.")
    log.tool("Edit", {"file_path": f"/work/shop/{word}{number % 9}.py"}, "done")
    log.bash("pytest -q", f"ImportError: no module named {word}", is_error=True)
    log.bash(f"pip install {word}", "ok").bash("pytest -q", "3 passed")
    if number % 7 == 0:
        todos = [{"content": f"Paint shed {number // 14}", "status": "completed" if number % 14 else "pending"}]
        log.tool("TodoWrite", {"todos": todos}, "ok")
    if number % 11 == 5:
        log.bash(f"git commit -m 'Fix {word}'", f"[main {number:07x}] Fix {word}")
    if number % 50 == 20:
        log.bash("gh pr create --fill", f"https://github.com/acme/shop/pull/{number}")
    log.assistant(f"The {word} is mended. " + " ".join(chance.choices(WORDS, k=250)))


@pytest.fixture
def log(home, memory):
    log, chance = ClaudeLog(home), random.Random(1)
    for number in range(125):
        work(log, number, chance)
    log.save()
    memory.update()
    return log


def chat(log, subject="ladder"):
    for number in range(3):
        log.user(f"Question {number} about the {subject}").assistant("An answer.")
    return log


def configure(text):
    (path := Places().config_file).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_session_that_grows_is_never_read_whole_again(home, memory, log, whole_reads, monkeypatch):
    monkeypatch.setattr(writer, "as_text", lambda *_: pytest.fail("The whole note was decoded."))
    chance = random.Random(2)
    for number in range(125, 132):
        work(log, number, chance)
        data = log.save().read_bytes()
        if number % 3 == 0:
            log.path.write_bytes(data[: -chance.randrange(2, 1500)])  # The last line is half written.
            memory.update()
            log.path.write_bytes(data)
        assert memory.update().updated_sessions == 1
    log.user("Merge it now please").bash("gh pr merge 20", "").assistant("Merged.").save()
    memory.update()
    assert whole_reads == []
    assert memory.actions(since="2026-01-01")[0].pointer == "https://github.com/acme/shop/pull/20"
    assert_as_if_read_whole(home, memory)


def test_a_log_that_was_rewritten_is_read_whole(home, memory, log, whole_reads):
    del log.records[300:340]
    log.user("Where is the periscope?").assistant("In the loft.").save()
    memory.update()
    assert "read_whole" in whole_reads
    text = session_paths(home)[0].read_text()
    assert (text.count("Where is the periscope?"), text.count("number 28."), text.count("number 124.")) == (1, 1, 1)


def test_a_command_that_fails_many_requests_later_is_shown(home, memory, log):
    log.user("Start the long build").tool("Bash", {"command": "make all"}, "", details={"backgroundTaskId": "b1"})
    for number in range(3):
        log.user(f"Meanwhile, question {number}").assistant("An answer.")
    log.save()
    memory.update()
    log.user("<task-notification><task-id>b1</task-id><status>failed</status><summary>x</summary></task-notification>")
    log.save()
    memory.update()
    assert "- failed `make all`" in session_paths(home)[0].read_text()


@pytest.mark.parametrize("change", ["middle", "ending", "line ends", "tag"])
def test_the_users_changes_to_a_long_note_are_kept_and_found(home, memory, log, change):
    (path,) = session_paths(home)
    text = path.read_text()
    edited = {
        "middle": text.replace("number 30.", "number 30, a periscope."),
        "ending": text + "A periscope.\n",
        "line ends": (text + "A periscope.\n").replace("\n", "\r\n"),
        "tag": text + "#periscope\n",
    }
    path.write_bytes(edited[change].encode())
    log.user("One more thing about sundials").assistant("Done.").save()
    memory.update()
    assert memory.search("periscope")
    assert memory.search("sundials")
    assert "messages: 252\n" in path.read_text()
    indexed = everything(home, memory)
    memory.update(rebuild=True)
    assert everything(home, memory) == indexed


def test_no_bookmark_holds_a_secret_or_outlives_its_session(home, memory, log):
    folder = home / ".cache/jadis/bookmarks"
    call = {"type": "tool_use", "id": "open", "name": "Bash", "input": {"command": f"deploy --token {TOKEN}"}}
    log.user("Deploy the shop now").assistant([call]).save()
    memory.update()
    assert [TOKEN.encode() in path.read_bytes() for path in folder.iterdir()] == [False]
    memory.forget(log.session_id)
    log.user("And again").assistant("Done.").save()
    memory.update()
    assert not list(folder.glob("*"))


def test_a_damaged_bookmark_is_passed_over(home, memory, log):
    (bookmark,) = (home / ".cache/jadis/bookmarks").iterdir()
    bookmark.write_bytes(bookmark.read_bytes().replace(b"mended", b"broken"))
    log.user("One more thing about sundials").assistant("Done.").save()
    memory.update()
    assert_as_if_read_whole(home, memory)


def test_a_long_session_counts_once(memory, log):
    assert len(memory.search("", kind="session")) == 1
    (usual,) = [each for each in memory.commands("pytest", project="orchard") if each.command == "pytest -q"]
    assert (usual.sessions, usual.passed, usual.failed) == (1, 125, 125)


def test_a_codex_thread_carries_on_too(home, memory, whole_reads):
    thread = Rollout(home)
    for number in range(260):
        thread.turn(f"Mend the ladder number {number}", "Mended.").command("pytest -q", "3 passed")
    thread.save()
    memory.update()
    whole_reads.clear()
    thread.turn("Mend the ladder number 4", "Mended.").turn("And the sundial?", "That too.").save()
    assert memory.update().updated_sessions == 1
    assert whole_reads == []
    assert_as_if_read_whole(home, memory)


def test_a_rewound_codex_thread_has_its_bookmark_under_any_name(home, memory, any_length, whole_reads):
    first, rewound = Rollout(home), Rollout(home, second=30, part="_0199ffff")
    for thread, number in ((first, 1), (first, 2), (rewound, 3), (rewound, 4)):
        thread.turn(f"Mend the ladder number {number}", "Mended.").save()
    named = clients.load("codex").log_at(str(rewound.path))  # as a hook names it
    memory.update()
    whole_reads.clear()
    (session,) = bookmarks.read_from_bookmark(Config(Places()), named).sessions
    assert (whole_reads, session.last_request) == ([], "Mend the ladder number 4")


def test_a_long_note_with_bytes_of_another_encoding_is_added_to(home, memory, log):
    (path,) = session_paths(home)
    path.write_bytes(path.read_bytes().replace(b"3.py`", b"3\xe9.py`"))
    log.user("One more thing about sundials").assistant("Done.").save()
    assert memory.update().updated_sessions == 1
    assert "3é.py" in path.read_text()


@pytest.mark.parametrize("client", ["claude", "qwen"])
def test_a_subagent_that_goes_on_after_its_report_loses_no_action(home, memory, any_length, client):
    if client == "claude":
        log, subagent = ClaudeLog(home), ClaudeLog(home, "a1")
        log.tool("Agent", {"description": "Look"}, "It is broken.", details={"agentId": "a1"})
        subagent.path, run = log.path.with_suffix("") / "subagents/agent-a1.jsonl", subagent.bash
    else:
        log, subagent = QwenLog(home), QwenLog(home, "a1")
        log.tool("agent", {"description": "Look"}, "It is broken.")
        subagent.path, run = log.path.parent.with_name("subagents") / log.session_id / "agent-a1.jsonl", subagent.shell
        subagent.save().with_suffix(".meta.json").write_text(json.dumps({"toolUseId": log.call}))
    run("ls").save()
    chat(log).save()
    memory.update()
    run("gh issue create --title Broken", ISSUE).save()
    log.user("That is all for today").save()
    memory.update()
    assert [action.pointer for action in memory.actions(since="2026-01-01")] == [ISSUE]


@pytest.mark.parametrize("arguments", [{"login": {"password": "x7Kq-plum-2931"}}, {"locker": "x7Kq-4"}])
def test_no_bookmark_holds_a_secret_that_is_a_whole_argument(home, memory, any_length, arguments):
    configure("redact = ['^x7Kq-\\d$']")
    call = {"type": "tool_use", "id": "open", "name": "mcp__shop__connect", "input": arguments}
    chat(ClaudeLog(home)).assistant([call]).save()
    memory.update()
    assert b"x7Kq" not in bookmarked(home)


def test_a_pattern_that_matches_itself_does_not_stop_bookmarks(home, memory, any_length, whole_reads):
    configure("redact = ['(?i)project nightjar']")
    (log := chat(ClaudeLog(home))).save()
    memory.update()
    whole_reads.clear()
    log.user("What of Project Nightjar?").save()
    memory.update()
    assert "read_whole" not in whole_reads
    assert b"nightjar" not in (session_paths(home)[0].read_bytes() + bookmarked(home)).lower()


@pytest.mark.parametrize("is_forgotten", [True, False])
def test_no_forks_bookmark_holds_what_its_origin_must_not_leave(home, memory, any_length, is_forgotten):
    origin = chat(ClaudeLog(home), "periscope")
    origin.save()
    if is_forgotten:
        memory.update()
        memory.forget(origin.session_id)
    else:
        keep_out(Config(Places()), f"claude-code/{origin.session_id}")
    origin.fork("f04c", "2026-10-28T10:00:00Z").user("Now the sundial").assistant("Done.").save()
    memory.update()
    assert memory.search("sundial")
    assert b"periscope" not in bookmarked(home)


def test_a_fork_carries_on_though_another_session_was_forgotten(home, memory, any_length, whole_reads):
    origin, other = chat(ClaudeLog(home)), chat(ClaudeLog(home, "07be4"), "periscope")
    fork = chat(origin.fork("f04c", "2026-10-28T10:00:00Z"), "sundial")
    for log in (origin, other, fork):
        log.save()
    memory.update()
    memory.forget(other.session_id)
    for subject in ("kettle", "lantern"):
        whole_reads.clear()
        chat(fork, subject).save()
        memory.update()
    assert "read_whole" not in whole_reads


def test_the_actions_that_a_journal_has_lost_come_back_from_the_whole_log(home, memory, any_length):
    (log := chat(ClaudeLog(home).user("File it").bash("gh issue create --title Broken", ISSUE))).save()
    memory.update()
    (journal,) = (home / ".local/share/jadis/Actions").glob("*.md")
    journal.unlink()
    chat(log, "sundial").save()
    memory.update()
    assert [action.pointer for action in memory.actions(since="2026-01-01")] == [ISSUE]


def test_a_long_session_is_found_by_its_title_on_any_of_its_days(home, memory):
    log = ClaudeLog(home, start="2026-10-20T09:00:00Z").record({"type": "custom-title", "customTitle": "Marmalade"})
    for number in range(25):
        chat(log.at("2026-10-21T09:00:00Z") if number == 15 else log)
    log.save()
    memory.update()
    assert [len(memory.search("marmalade", until=day)) for day in ("2026-10-19", "2026-10-20")] == [0, 1]


def test_a_change_is_shown_with_the_pull_request_of_a_later_part(home, memory, cli):
    log = ClaudeLog(home).user("Mend the pump now").tool("Edit", {"file_path": "/work/shop/pump.py"}, "done")
    log.bash("git commit -m Pump", "[main 1111111] Pump")
    for _ in range(25):
        chat(log)
    log.bash("git commit -m Other", "[main 2222222] Other")
    log.bash("gh pr create --fill", "https://github.com/acme/shop/pull/9").save()
    memory.update()
    shown = cli("recall", "file", "/work/shop/pump.py").out
    assert [each in shown for each in ("1111111", "2222222", "pull/9")] == [True, False, True]


def test_a_new_journal_line_does_not_have_the_index_built_again(home, memory):
    log = ClaudeLog(home).user("Open the pull requests")
    for number in range(30):
        log.bash(f"gh pr create --title 'Mend ladder {number}'", f"https://github.com/acme/shop/pull/{number}").save()
        if number == 25:
            memory.update()
            built = current_folder(home / ".cache/jadis/index")
        elif number > 25:
            memory.update()
    assert current_folder(home / ".cache/jadis/index") == built
    assert len(memory.search("ladder", kind="action", limit=50)) == 30


def test_a_fix_is_found_across_two_parts_and_follows_an_edit_of_the_second(home, memory):
    log, error = ClaudeLog(home), "ImportError: no module named periscope"
    for number in range(1, 76):
        log.user(f"Question {number} about the ladder")
        if number == 60:
            log.bash("pytest -q", error, is_error=True)
        elif number == 61:
            log.bash("pip install periscope", "ok").bash("pytest -q", "3 passed")
        log.assistant("An answer.")
    log.save()
    memory.update()
    assert [fix.ran for fix in memory.fixes(error)] == [["pip install periscope"]]
    (path,) = session_paths(home)
    path.write_text(path.read_text().replace("pip install", "uv add"))
    assert [fix.ran for fix in memory.fixes(error)] == [["uv add periscope"]]
