"""The first index is begun while the logs are still being archived, and ends as a rebuilt one would."""

import shutil
import subprocess
import sys

import pytest
from support.growing import everything
from support.helpers import ClaudeLog

pytestmark = pytest.mark.slow

# In a process of its own, since one that has threads forks no workers. It prints how many notes were left for the end.
FIRST_UPDATE = """
import os, signal, sys
from contextlib import ExitStack
import jadis
from jadis.index import head_start, update, writer
from jadis.system.files import locked
from jadis.system.places import Places

os.cpu_count = lambda: 2
trouble, others = sys.argv[1], ExitStack()
put, finish, carry_out, puts = writer.IndexWriter.put, head_start.HeadStart.finish, update.Plan.carry_out, []

def troubled_put(self, file, found):
    puts.append(file)
    if len(puts) == 20 and trouble == "error":
        raise OSError("No space left on device")
    if len(puts) == 20 and trouble == "kill":
        os.kill(os.getpid(), signal.SIGTERM)
    if len(puts) == 20 and trouble == "edit":
        with open(puts[0].path, "a") as note:
            note.write("A periscope.\\n")
        os.unlink(puts[1].path)
    put(self, file, found)

writer.IndexWriter.put = troubled_put
head_start.HeadStart.finish = lambda self: others.close() or finish(self)
update.Plan.carry_out = lambda self, reporter: print(len(self.stale)) or carry_out(self, reporter)
if trouble == "lock":
    others.enter_context(locked(Places().state / "index.lock"))
print(jadis.Memory().update().added)
"""


@pytest.fixture(autouse=True)
def _history(home):
    (config := home / ".config/jadis/config.toml").parent.mkdir(parents=True)
    config.write_text('vault = "~/vault"\n')
    (home / "vault").mkdir()
    (home / "vault/Ladders.md").write_text("The long ladder is in the loft.")
    for number in range(40):
        log = ClaudeLog(home, f"session-{number}").user(f"Mend the ladder number {number}")
        log.tool("Edit", {"file_path": f"/work/shop/rung{number}.py"}, "done").assistant("Mended.").save()
    log.bash("gh pr create --fill", "https://github.com/acme/shop/pull/9").save()


def first_update(trouble):
    done = subprocess.run([sys.executable, "-c", FIRST_UPDATE, trouble], capture_output=True, text=True, check=False)
    return done.stdout.split(), done.stderr


def assert_as_if_rebuilt(home, memory):
    assert len([each for each in (home / ".cache/jadis/index").iterdir() if each.is_dir()]) == 1
    first = everything(home, memory)
    shutil.rmtree(home / ".cache/jadis/index")
    assert memory.search("loft")
    assert everything(home, memory) == first


@pytest.mark.parametrize(("trouble", "left"), [("none", 2), ("lock", 42), ("error", 42)])
def test_only_the_vault_and_the_journal_are_left_for_the_end_unless_it_is_given_up(home, memory, trouble, left):
    assert first_update(trouble) == ([str(left), "42"], "")
    assert_as_if_rebuilt(home, memory)


def test_notes_that_are_edited_or_deleted_meanwhile_are_indexed_as_they_are_left(home, memory):
    assert first_update("edit") == (["3", "41"], "")
    assert len(memory.search("periscope")) == 1
    assert_as_if_rebuilt(home, memory)


def test_a_kill_leaves_nothing_behind_after_the_next_update(home, memory):
    assert first_update("kill")[0] == []
    assert memory.update().notes == 42
    assert_as_if_rebuilt(home, memory)
