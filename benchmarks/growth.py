"""What one more exchange costs as a session grows.

usage: python benchmarks/growth.py HOME_WITH_LOGS [TURNS...]

The long sessions are stitched together from the exchanges of the Claude Code logs in that home, which is only read.
"""

import json
import os
import statistics
import sys
import tempfile
from itertools import islice
from pathlib import Path

from timing import JADIS, environment, seconds

ROUNDS = 9
MADE = {"command": "gh pr create --fill"}


def exchanges(history):
    """Yield the lines of each request and of all that answers it, as if they were of one session."""
    lines = []
    for log in sorted(history.glob(".claude/projects/*/*.jsonl")):
        for record in map(json.loads, log.read_bytes().splitlines()):
            is_request = record.get("type") == "user" and isinstance(record["message"]["content"], str)
            if is_request and not record["message"]["content"].startswith("<") and lines:
                yield b"".join(lines)
                lines = []
            if "sessionId" in record:
                lines.append(json.dumps(record | {"sessionId": "long", "cwd": "/work/long"}).encode() + b"\n")


class Session:
    def __init__(self, home, history, turns):
        self.env, self.log = environment(home), home / ".claude/projects/long/long.jsonl"
        self.log.parent.mkdir(parents=True)
        with self.log.open("wb") as log:
            log.writelines(islice(exchanges(history), ROUNDS, ROUNDS + turns // 2))
        seconds([JADIS, "update"], self.env)
        self.updates, self.hooks = [], []

    def add(self, exchange):
        with self.log.open("ab") as log:
            log.write(exchange)
        url = f"https://github.com/acme/shop/pull/{len(self.hooks) + 1}"
        payload = {"hook_event_name": "PostToolUse", "session_id": "long", "transcript_path": str(self.log)}
        payload |= {"tool_name": "Bash", "tool_input": MADE, "tool_response": {"stdout": url}}
        self.hooks.append(cpu_seconds([JADIS, "hook", "claude-code"], self.env, json.dumps(payload)))
        self.updates.append(cpu_seconds([JADIS, "update"], self.env))


def cpu_seconds(command, env, stdin=""):
    before = sum(os.times()[2:4])
    seconds(command, env, stdin)
    return sum(os.times()[2:4]) - before


def main():
    history, sizes = Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [50, 5000]
    with tempfile.TemporaryDirectory() as scratch:
        sessions = [Session(Path(scratch, str(turns)), history, turns) for turns in sizes]
        for exchange in islice(exchanges(history), ROUNDS):
            for session in sessions:
                session.add(exchange)
        first = sessions[0]
        for turns, session in zip(sizes, sessions, strict=True):
            costs = [
                f"{name} {statistics.median(own):.2f} s, {statistics.median(own) / statistics.median(shortest):.2f} x"
                for name, own, shortest in (
                    ("update", session.updates, first.updates),
                    ("hook", session.hooks, first.hooks),
                )
            ]
            print(f"{turns:>6,} turns, {session.log.stat().st_size / 1e6:>4.0f} MB: CPU of the", "; ".join(costs))


if __name__ == "__main__":
    main()
