"""An update with nothing new only looks at stamps, and yet misses nothing."""

import os
import shutil

import pytest
from support.helpers import ClaudeLog, session_paths

from jadis.archive import update


@pytest.fixture
def log(home, memory, vault):
    vault.write("ladder.md", "The ladder is in the shed.")
    log = ClaudeLog(home).user("Mend the kettle please").assistant("Mended.")
    log.save()
    memory.update()
    return log


@pytest.fixture
def runs(monkeypatch):
    calls, original = [], update.update_archive
    monkeypatch.setattr(update, "update_archive", lambda *given, **named: calls.append(1) or original(*given, **named))
    return calls


def test_nothing_is_opened_when_nothing_is_new(memory, log, runs):
    assert (memory.update().notes, runs) == (2, [])


CHANGES = {
    "a log grew": lambda home, log, vault: log.user("And the sundial?").save(),
    "a log was added": lambda home, log, vault: ClaudeLog(home, "other").user("And the sundial?").save(),
    "a note was edited": lambda home, log, vault: vault.write("ladder.md", "The sundial is on the lawn."),
    "a session's note went": lambda home, log, vault: session_paths(home)[0].unlink(),
    "the index went": lambda home, log, vault: shutil.rmtree(home / ".cache/jadis"),
    "the ledger went": lambda home, log, vault: (home / ".local/state/jadis/archive.sqlite").unlink(),
    "the receipt is damaged": lambda home, log, vault: (home / ".local/state/jadis/update-receipt.json").write_text(
        "3"
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_brings_a_whole_update(home, memory, vault, log, runs, change):
    CHANGES[change](home, log, vault)
    memory.update()
    assert runs == [1]


def test_a_note_that_a_search_indexed_first_is_still_seen_by_the_archive(home, memory, cli, log):
    session_paths(home)[0].unlink()
    memory.search("kettle")
    assert "jadis recover" in cli("update").err


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_warnings_are_given_again(home, cli, vault, log):
    vault.write("ladder.md", "In the shed.").with_name("out.md").symlink_to(log.path)
    assert "out.md" in cli("update").err
    assert "out.md" in cli("update").err
    log.path.with_name("odd.jsonl").write_text('{"text": "of no known format"}\n')
    assert "odd.jsonl" in cli("update").err
    assert "odd.jsonl" in cli("update").err


@pytest.mark.slow
def test_the_end_of_a_turn_updates_its_own_log_and_a_start_updates_all(home, hooks):
    def archived():
        hooks.settle()
        return "".join(path.read_text() for path in session_paths(home))

    log = ClaudeLog(home).user("Mend the kettle please").assistant("Mended.")
    log.save()
    hooks.fire("Stop", log)
    assert "kettle" in archived()
    log.user("And the sundial?").save()
    ClaudeLog(home, "other").user("Where is the periscope?").save()
    hooks.fire("Stop", log)
    assert ("sundial" in archived(), "periscope" in archived()) == (True, False)
    hooks.start()
    assert "periscope" in archived()
