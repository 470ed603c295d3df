import subprocess
import sys

from support.helpers import ClaudeLog

SCRIPT = """
import sys
from pathlib import Path
from jadis.system.files import locked
from jadis.system.workers import in_parallel

lock = Path(sys.argv[1])
held = locked(lock)
held.__enter__()
with in_parallel(abs, range(64)) as results:
    held.__exit__(None, None, None)
    print(sum(results))
    with locked(lock, wait=20):
        print("free")
"""


def test_workers_do_not_keep_a_lock_that_was_held_when_they_were_forked(tmp_path):
    """In a process of its own, since one that has threads forks no workers."""
    command = [sys.executable, "-c", SCRIPT, tmp_path / "a.lock"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == ["2016", "free"]


WITHOUT_FORK = """
import os, subprocess, threading
import jadis

print("script")
os.cpu_count = lambda: 2
started, start = [], subprocess.Popen.__init__
subprocess.Popen.__init__ = lambda self, command, **options: started.append(command) or start(self, command, **options)
threading.Thread(target=threading.Event().wait, daemon=True).start()  # As on macOS and Windows, no fork is then safe.
memory = jadis.Memory()
print(memory.update().new_sessions, sum("jadis.system.workers" in each for each in started), len(memory.search("w77")))
"""


def test_where_forking_is_unsafe_workers_are_started_without_running_the_callers_script(home, tmp_path):
    (config := home / ".config/jadis/config.toml").parent.mkdir(parents=True)
    (home / "vault").mkdir()
    config.write_text('vault = "~/vault"\nexclude = ["secret"]\nredact = ["ladder"]\n')
    for number in range(130):
        ClaudeLog(home, f"session-{number}").user(f"Mend the ladder w{number}").assistant("Mended.").save()
    (script := tmp_path / "script.py").write_text(WITHOUT_FORK)
    (home / "pickle.py").write_text("raise SystemExit('The current folder was imported from.')")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=home, check=True)
    assert (done.stdout.split(), done.stderr) == (["script", "130", "2", "1"], "")
