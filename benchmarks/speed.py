"""Speed and memory on a history of Claude Code logs, which is only read.

usage: python benchmarks/speed.py HOME_WITH_LOGS [--qmd PATH]
"""

import argparse
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from timing import JADIS, compare, environment, peak_megabytes, seconds

KEYWORDS = "video workflow"
QUESTION = "why did we change the retry logic in the authentication tests?"


def parse_every_line(logs):
    start = time.perf_counter()
    for log in logs:
        with log.open("rb") as lines:
            for line in lines:
                json.loads(line)
    return time.perf_counter() - start


def first_update(home, logs, env, rounds):
    def forget():
        for folder in (".cache", ".local"):
            shutil.rmtree(home / folder, ignore_errors=True)

    memory = peak_megabytes([JADIS, "update"], env)  # this also warms the disk cache
    pairs = []
    for _ in range(rounds):
        forget()
        pairs.append((parse_every_line(logs), seconds([JADIS, "update"], env)))
    bare, update = (statistics.median(column) for column in zip(*pairs, strict=True))
    print(f"{len(logs)} logs, {sum(log.stat().st_size for log in logs) / 1e6:.0f} MB")
    print(f"json.loads of every line {bare:.2f} s; first update {update:.2f} s, {update / bare:.2f} x, {memory:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("history", type=Path)
    parser.add_argument("--qmd", help="qmd's executable, to compare with")
    parser.add_argument("--rounds", type=int, default=3, help="of the first update")
    given = parser.parse_args()
    claude = given.history.resolve() / ".claude"
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        env = environment(home, CLAUDE_CONFIG_DIR=str(claude))
        first_update(home, list(claude.glob("projects/*/*.jsonl")), env, given.rounds)
        commands = {
            "jadis search (keywords)": ([JADIS, "search", KEYWORDS], ""),
            "jadis search (question)": ([JADIS, "search", QUESTION], ""),
            "jadis recall yesterday": ([JADIS, "recall", "yesterday"], ""),
            "jadis update (nothing new)": ([JADIS, "update"], ""),
        }
        if given.qmd:
            seconds([given.qmd, "collection", "add", str(home / ".local/share/jadis/Sessions"), "--name", "s"], env)
            commands["qmd search (keywords)"] = ([given.qmd, "search", KEYWORDS], "")
        compare(commands, env)


if __name__ == "__main__":
    main()
