"""A long session is archived and indexed from where the last update stopped, and ends as if it were read whole."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.helpers import ClaudeLog, session_paths
from support.rollouts import Rollout

from jadis.archive import bookmarks, writer
from jadis.index import sessions as indexing
from jadis.index.store import CATALOGUE, current_folder

pytestmark = pytest.mark.slow

WORDS = "ladder orchard kettle lantern harbour meadow quarry thimble walnut ferry 🍐".split()
TOKEN = "ghp_" + "a1B2" * 9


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


@pytest.fixture
def whole_reads(monkeypatch):
    """Record each time that a log or a session's note is read from its start."""
    calls = []
    for module, name in ((bookmarks, "read_whole"), (indexing._Session, "extract")):

        def recorded(*arguments, original=getattr(module, name), name=name):  # noqa: B008
            if name == "read_whole" or arguments[-1] is None:
                calls.append(name)
            return original(*arguments)

        monkeypatch.setattr(module, name, recorded)
    return calls


def everything(home, memory):
    """Return the archive, the catalogue's rows and what searches find."""
    archive = {path.name: path.read_text() for path in (home / ".local/share/jadis").rglob("*.md")}
    with closing(sqlite3.connect(current_folder(home / ".cache/jadis/index") / CATALOGUE)) as db:
        tables = ("passages", "facts", "touches", "sessions", "documents")
        rows = {table: sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in tables}
    found = [[each.title for each in memory.search(f'"number {number}"')] for number in (4, 61, 119, 124, 131)]
    return archive, rows, found


def assert_as_if_read_whole(home, memory):
    grown = everything(home, memory)
    for folder in (".cache/jadis", ".local/share/jadis"):
        shutil.rmtree(home / folder)
    memory.update()
    for own, whole in zip(grown, everything(home, memory), strict=True):
        assert own == whole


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
