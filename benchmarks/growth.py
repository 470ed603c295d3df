"""What one more exchange costs as a session grows.

usage: python benchmarks/growth.py HOME_WITH_LOGS [TURNS...]

The long sessions are stitched together from the exchanges of the Claude Code logs in that home, which is only read.
"""

import json
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from itertools import chain, islice
from pathlib import Path

from growing_logs import LOGS
from timing import JADIS, environment, seconds

ROUNDS = 9
MADE = {"command": "gh pr create --fill"}


def exchanges(history):
    """Yield the records of each request and of all that answers it."""
    records = []
    for log in sorted(history.glob(".claude/projects/*/*.jsonl")):
        for record in map(json.loads, log.read_bytes().splitlines()):
            is_request = record.get("type") == "user" and isinstance(record["message"]["content"], str)
            if is_request and not record["message"]["content"].startswith("<") and records:
                yield records
                records = []
            if "sessionId" in record:
                records.append(record)


class Session:
    def __init__(self, home, client, history, turns):
        self.env, self.client, self.log = environment(home), client, LOGS[client](home)
        self.log.add(chain.from_iterable(islice(exchanges(history), ROUNDS, ROUNDS + turns // 2)))
        seconds([JADIS, "update"], self.env)
        self.costs = defaultdict(list)

    def add(self, exchange):
        self.log.add(exchange)
        if self.client == "claude-code":
            url = f"https://github.com/acme/shop/pull/{len(self.costs['hook']) + 1}"
            payload = {"hook_event_name": "PostToolUse", "session_id": "long", "transcript_path": str(self.log.path)}
            payload |= {"tool_name": "Bash", "tool_input": MADE, "tool_response": {"stdout": url}}
            self.costs["hook"].append(cpu_seconds([JADIS, "hook", self.client], self.env, json.dumps(payload)))
        self.costs["update"].append(cpu_seconds([JADIS, "update"], self.env))


def cpu_seconds(command, env, stdin=""):
    before = sum(os.times()[2:4])
    seconds(command, env, stdin)
    return sum(os.times()[2:4]) - before


def compare(client, history, sizes):
    with tempfile.TemporaryDirectory() as scratch:
        sessions = [Session(Path(scratch, str(turns)), client, history, turns) for turns in sizes]
        for exchange in islice(exchanges(history), ROUNDS):
            for session in sessions:
                session.add(exchange)
        shortest = {name: statistics.median(own) for name, own in sessions[0].costs.items()}
        for turns, session in zip(sizes, sessions, strict=True):
            medians = {name: statistics.median(own) for name, own in session.costs.items()}
            costs = "; ".join(f"{name} {own:.2f} s, {own / shortest[name]:.2f} x" for name, own in medians.items())
            megabytes = session.log.path.stat().st_size / 1e6
            print(f"{client:<12}{turns:>6,} turns, {megabytes:>4.0f} MB: CPU of the {costs}", flush=True)


def main():
    for client in LOGS:
        compare(client, Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [50, 5000])


if __name__ == "__main__":
    main()
