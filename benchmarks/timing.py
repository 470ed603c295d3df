"""Time whole processes side by side, so that each figure is a ratio from one run."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

JADIS = str(Path(sys.executable).with_name("jadis"))
BARE = [sys.executable, "-c", "pass"]


def environment(home, **extra):
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "TZ") or name.startswith("HF_")}
    return kept | {"HOME": str(home), "LANG": "C.UTF-8"} | extra


def seconds(command, env, stdin=""):
    start = time.perf_counter()
    subprocess.run(command, env=env, input=stdin, text=True, capture_output=True, check=True)
    return time.perf_counter() - start


def peak_megabytes(command, env):
    """The most memory that a process and its workers held at once, with shared pages counted once."""
    process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            usage = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(getattr(each, "pss", each.rss) for each in usage))
        time.sleep(0.02)
    return peak / 1e6


def compare(commands, env, rounds=15, pause=0):
    """Print each command's median time against a bare Python's. They take turns, so that noise falls on all alike."""
    commands = {"python -c pass": (BARE, "")} | commands
    times = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, (command, stdin) in commands.items():
            times[name].append(seconds(command, env, stdin))
        time.sleep(pause)
    medians = {name: statistics.median(values[1:]) for name, values in times.items()}
    for name, median in medians.items():
        print(f"{name:<34}{1000 * median:>8.0f} ms{median / medians['python -c pass']:>7.1f} x", flush=True)
    return medians
