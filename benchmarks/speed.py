"""Speed and memory on a history of Claude Code logs, which is only read.

usage: python benchmarks/speed.py HOME_WITH_LOGS [--qmd PATH]
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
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


def hook(cwd, event, **fields):
    payload = {"hook_event_name": event, "session_id": "new", "cwd": cwd, "transcript_path": "/nowhere.jsonl"}
    return [JADIS, "hook", "claude-code"], json.dumps(payload | fields)


def commonest(home, name):
    """Return the value that most session notes have for a property."""
    notes = (home / ".local/share/jadis/Sessions").rglob("*.md")
    values = Counter(match[1] for note in notes if (match := re.search(rf"(?m)^{name}: (.*)", note.read_text())))
    return values.most_common(1)[0][0].strip('"')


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
        cwd, day = commonest(home, "cwd"), commonest(home, "date")
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "tool_response": {"stdout": "3 passed"}}
        commands = {
            "hook (ordinary tool call)": hook(cwd, "PostToolUse", **call),
            "hook (short prompt)": hook(cwd, "UserPromptSubmit", prompt="yes, do it"),
            "hook (real prompt)": hook(cwd, "UserPromptSubmit", prompt=QUESTION),
            "hook (failed command)": hook(cwd, "PostToolUseFailure", error="OSError: no libusb backend", **call),
            "jadis search (keywords)": ([JADIS, "search", KEYWORDS], ""),
            "jadis search (question)": ([JADIS, "search", QUESTION], ""),
            "jadis recall (busiest day)": ([JADIS, "recall", day], ""),
            "jadis recall topic": ([JADIS, "recall", "topic", "retry logic"], ""),
            "jadis update (nothing new)": ([JADIS, "update"], ""),
        }
        if given.qmd:
            seconds([given.qmd, "collection", "add", str(home / ".local/share/jadis/Sessions"), "--name", "s"], env)
            commands["qmd search (keywords)"] = ([given.qmd, "search", KEYWORDS], "")
        compare(commands, env)
        # Apart, and after a pause, because each start of a session leaves an update running for a moment.
        compare({"hook (brief)": hook(cwd, "SessionStart", source="startup")}, env, pause=2)


if __name__ == "__main__":
    main()
