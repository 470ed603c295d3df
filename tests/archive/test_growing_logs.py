"""Logs that are no plain run of lines are read from a bookmark too: Gemini CLI's, OpenClaw's and opencode's."""

import json
import random
from contextlib import closing

import pytest
from support.gemini_logs import GeminiLog
from support.growing import assert_as_if_read_whole, bookmarked
from support.helpers import session_paths
from support.openclaw_logs import ClawLog
from support.opencode_logs import CodeLog

from jadis import clients
from jadis.archive import bookmarks
from jadis.clients.openclaw import logs as claw_logs
from jadis.config import Config
from jadis.system.places import Places

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("any_length")]

TOKEN = "ghp_" + "a1B2" * 9
CLAW = "5b1e9c47-83fa-4d20-b6e1-09c7d2f4a368"
ISSUE = "https://github.com/acme/shop/issues/7"


class Chat:
    """One way to talk, run a command and save, whatever the client."""

    def __init__(self, home, client):
        if client == "gemini":
            log = GeminiLog(home)
            self.say, self.run, self.save = log.reply, log.shell, log.save
        elif client.startswith("openclaw"):
            log = ClawLog(home, CLAW)
            self.say, self.run = log.assistant, log.exec
            self.save = log.save if client == "openclaw" else lambda: log.write(f"{CLAW}.jsonl", log.lines())
        else:
            log = CodeLog(home, "ses_7f3a91c04ffeQm2XbT8wLr5KzN")
            self.say, self.save = log.assistant, lambda: log.save(int(client[-1]))
            self.run = lambda command, output: log.tool("bash", {"command": command}, output)
        self.log = log

    def about(self, subject):
        for number in range(3):
            self.log.user(f"Question {number} about the {subject}")
            self.say("An answer.")
        self.save()
        return self


def notes(home):
    return "".join(path.read_text() for path in session_paths(home))


every_client = pytest.mark.parametrize("client", ["gemini", "openclaw", "openclaw file", "opencode 1", "opencode 2"])


@every_client
@pytest.mark.parametrize("seed", range(2))
def test_a_log_is_never_read_whole_again_wherever_updates_fall(home, memory, whole_reads, client, seed):
    chat, chance = Chat(home, client).about("ladder"), random.Random(seed)
    memory.update()
    whole_reads.clear()
    for number in range(40):
        if (kind := chance.choice(["ask", "say", "run", "open"])) == "ask":
            chat.log.user(f"Mend the ladder number {number}")
        elif kind == "say":
            chat.say(f"Rung {number} is mended.")
        elif kind == "run":
            chat.run(f"pytest -k rung{number}", "3 passed")
        else:
            chat.run(f"gh pr create --title 'Rung {number}'", f"https://github.com/acme/shop/pull/{number}")
        if chance.random() < 0.3 or number == 39:
            chat.save()
            memory.update()
    assert "read_whole" not in whole_reads
    assert_as_if_read_whole(home, memory)


@every_client
def test_an_old_secret_neither_enters_a_bookmark_nor_prevents_one(home, memory, whole_reads, client):
    chat = Chat(home, client).about(f"token {TOKEN}")
    chat.run(f"deploy --token {TOKEN}", "Deployed.")
    chat.about("ladder")
    memory.update()
    whole_reads.clear()
    chat.about("sundial")
    memory.update()
    assert "read_whole" not in whole_reads
    assert TOKEN.encode() not in bookmarked(home)


@pytest.mark.parametrize("client", ["openclaw", "openclaw file", "opencode 1", "opencode 2"])
def test_what_replaces_undone_turns_is_archived(home, memory, client):
    chat = Chat(home, client).about("ladder").about("kettle")
    memory.update()
    del (chat.log.events if client.startswith("openclaw") else chat.log.messages)[-6:]
    chat.about("sundial").about("lantern")
    memory.update()
    assert [notes(home).count(f"about the {subject}\n") for subject in ("kettle", "sundial", "lantern")] == [3, 3, 3]


@pytest.mark.parametrize("version", [1, 2])
def test_an_opencode_reply_that_was_under_way_is_finished(home, memory, whole_reads, version):
    chat = Chat(home, f"opencode {version}").about("ladder")
    chat.log.user("And the sundial?").assistant("It is", is_over=False).user("Hurry, please").save(version)
    memory.update()
    whole_reads.clear()
    reply = chat.log.messages[-2]
    reply["parts"][0]["text"], reply["time"]["completed"] = "It is in the loft.", reply["time"]["created"] + 500
    chat.log.assistant("Done.").save(version)
    memory.update()
    assert "read_whole" not in whole_reads
    assert_as_if_read_whole(home, memory)


@pytest.mark.parametrize("version", [1, 2])
def test_an_opencode_reply_that_ends_after_a_later_one_loses_no_action(home, memory, version):
    chat = Chat(home, f"opencode {version}").about("ladder")
    chat.log.user("File it").assistant("Filing", is_over=False)
    late = chat.log.messages[-1]
    chat.about("kettle")
    memory.update()
    late["parts"] = CodeLog(home).tool("bash", {"command": "gh issue create"}, ISSUE).messages[0]["parts"]
    late["time"]["completed"] = late["time"]["created"] + 60_000
    chat.about("sundial")
    memory.update()
    assert [action.pointer for action in memory.actions(since="2026-01-01")] == [ISSUE]


def test_a_typed_opencode_command_that_ends_many_requests_later_loses_no_action(home, memory):
    chat = Chat(home, "opencode 2").about("ladder").about("kettle")
    command = {"command": "gh issue create --title Broken", "status": "running"}
    for time, data in enumerate([command, command | {"status": "completed", "exit": 0, "output": {"output": ISSUE}}]):
        with closing(chat.log.connect(2)) as database:
            change = "UPDATE session_message SET type = 'shell', data = ?, time_updated = ? WHERE seq = 2"
            database.execute(change, [json.dumps(data), time])
            database.execute("UPDATE session_v2 SET time_updated = ?", [time])
        memory.update()
    assert [action.pointer for action in memory.actions(since="2026-01-01")] == [ISSUE]


def test_an_opencode_session_goes_on_after_an_upgrade(home, memory, whole_reads):
    chat = Chat(home, "opencode 1").about("ladder")
    memory.update()
    whole_reads.clear()
    for subject in ("kettle", "sundial"):
        chat.log.user(f"And the {subject}?").assistant("That too.").save(2)
        memory.update()
    assert "read_whole" not in whole_reads
    assert_as_if_read_whole(home, memory)


def test_openclaw_carries_on_across_resets_even_if_an_earlier_conversation_is_forgotten(home, memory, whole_reads):
    chat = Chat(home, "openclaw").about("periscope")
    chat.log.exec("grep periscope notes.txt", "Found.").event("reset").user("Now the ladder").save()
    memory.update()
    memory.forget(CLAW)
    chat.log.assistant("Mended.").save()
    memory.update()
    assert b"periscope" not in bookmarked(home)
    whole_reads.clear()
    for subject in ("sundial", "lantern"):
        chat.log.user("One last question").assistant("One last answer.").event("reset")
        chat.about(subject)
        memory.update()
    assert "read_whole" not in whole_reads
    assert [path.read_text().count("\nOne last answer.") for path in session_paths(home)].count(1) == 2
    assert len(session_paths(home)) == 3
    assert b"periscope" not in bookmarked(home) + notes(home).encode()


def test_an_openclaw_hook_finds_the_bookmark_of_the_whole_session(home, memory, whole_reads):
    chat = Chat(home, "openclaw").about("ladder")
    chat.log.event("reset")
    chat.about("kettle")
    memory.update()
    whole_reads.clear()
    chat.about("sundial")
    conversation, name = claw_logs.current(chat.log.agent, CLAW, whole=False)
    (session,) = bookmarks.read_from_bookmark(Config(Places()), clients.load("openclaw").log_at(name)).sessions
    assert (whole_reads, session.id, session.last_request) == ([], conversation, "Question 2 about the sundial")


def test_a_gemini_session_goes_on_in_a_new_file_and_then_in_its_first(home, memory, whole_reads):
    first, second = GeminiLog(home), GeminiLog(home, start="2026-10-28T10:00")
    for log, hour, is_same_file in ((first, 9, False), (second, 10, False), (first, 11, False), (first, 12, True)):
        whole_reads.clear()
        log.at(f"2026-10-28T{hour:02}:00").user(f"What is on at {hour}?").reply("Nothing.").save()
        memory.update()
        assert ("read_whole" not in whole_reads) == is_same_file
    assert_as_if_read_whole(home, memory)


def test_a_gemini_session_is_excluded_as_soon_as_its_folder_is_known(home, memory):
    (config := Places().config_file).parent.mkdir(parents=True)
    config.write_text('exclude = ["orchard"]')
    chat = Chat(home, "gemini").about("ladder")
    (chat.log.path.parents[1] / ".project_root").unlink()
    memory.update()
    chat.about("periscope")
    memory.update()
    assert b"periscope" not in bookmarked(home) + notes(home).encode()


def test_a_gemini_compression_and_a_subagent_may_span_updates(home, memory, whole_reads):
    log = Chat(home, "gemini").about("ladder").log
    log.compress("So far, the ladder.", "Question 2 about the ladder").user("File it, through a subagent")
    log.save(len(log.records) - 4)
    memory.update()
    whole_reads.clear()
    log.subagent("a1").shell("gh issue create --title Broken", ISSUE).save()
    log.tool("invoke_agent", {"prompt": "File it"}, "Subagent 'x' finished.\nResult:\nFiled.", agentId="a1").save()
    memory.update()
    assert "read_whole" not in whole_reads
    assert ISSUE in notes(home)
    assert_as_if_read_whole(home, memory)
