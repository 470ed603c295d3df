"""The server's speed, and how it bears a crowd, on a history of Claude Code logs, which is only read.

usage: python benchmarks/serve.py HOME_WITH_LOGS [--seconds 60] [--keep FOLDER]
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil
from speed import KEYWORDS, QUESTION
from timing import JADIS, environment, seconds

TOKEN, CLIENTS, ROUNDS = "a-token-for-the-benchmark", 20, 30
WORDS = "test retry commit hook session branch error config release review timeout cache parser token merge".split()


@contextmanager
def served(env):
    """Yield the process of a server on a free port, and its address."""
    command = [JADIS, "serve", "--port", "0", "--no-open", "--json"]
    with psutil.Popen(command, env=env | {"JADIS_TOKEN": TOKEN}, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, json.loads("".join(iter(process.stdout.readline, "}\n")) + "}")["address"]
        finally:
            process.kill()


def client(address):
    headers = {"authorization": f"Bearer {TOKEN}", "accept": "application/json, text/event-stream"}
    return httpx2.Client(base_url=address, headers=headers, timeout=60, trust_env=False)


def side_by_side(address, env, name, text):
    """The command and the API take turns, so that noise falls on both alike."""
    commands, calls = [], []
    with client(address) as http:
        for _ in range(ROUNDS + 1):
            commands.append(seconds([JADIS, "search", text, "--json"], env))
            calls.append(http.get("/api/search", params={"q": text}).raise_for_status().elapsed.total_seconds())
    command, call = (1000 * statistics.median(times[1:]) for times in (commands, calls))
    print(
        f"search ({name}): command {command:.0f} ms, API {call:.0f} ms, {call / command:.2f} x "
        f"(the API's mean {1000 * statistics.mean(calls[1:]):.0f} ms, its slowest {1000 * max(calls[1:]):.0f} ms)",
        flush=True,
    )


def one_request(http, chance, notes):
    """Ask what a script, the page or an agent would."""
    words = " ".join(chance.sample(WORDS, 2))
    call = {"name": "search", "arguments": {"query": words, "mode": "keywords"}}
    requests = [
        lambda: http.get("/api/search", params={"q": words}),
        lambda: http.get("/api/results", params={"q": words}),
        lambda: http.get("/api/note", params={"ref": chance.choice(notes)}),
        lambda: http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
    ]
    answer = chance.choice(requests)().raise_for_status().json()
    if not answer or ("jsonrpc" in answer and ("error" in answer or answer["result"].get("isError"))):
        raise ValueError(str(answer))


def keep_asking(address, seed, notes, end):
    chance, times, errors = random.Random(seed), [], []
    with client(address) as http:
        while (start := time.monotonic()) < end:
            try:
                one_request(http, chance, notes)
                times.append(time.monotonic() - start)
            except (httpx2.HTTPError, ValueError) as error:
                errors.append(repr(error)[:200])
    return times, errors


def keep_updating(env, end):
    """Rebuild the index, then add notes and update, again and again. Returns the number of updates."""
    folder, updates = Path(env["HOME"], "notes"), 0
    while time.monotonic() < end:
        for number in range(50):
            (folder / f"{updates}-{number}.md").write_text(" ".join(random.choices(WORDS, k=200)))
        seconds([JADIS, "update", *["--rebuild"] * (updates % 10 == 0)], env)
        updates += 1
    return updates


def crowd(process, address, env, duration):
    with client(address) as http:
        notes = [each["file"] for each in http.get("/api/search?kind=session&limit=200").json()]
    end, sizes = time.monotonic() + duration, []
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        updates = pool.submit(keep_updating, env, end)
        clients = [pool.submit(keep_asking, address, seed, notes, end) for seed in range(CLIENTS)]
        for _ in range(6):
            time.sleep(duration / 6)
            memory = process.memory_info()
            sizes.append((memory.rss - getattr(memory, "shared", 0)) / 1e6)  # The index's mapped files come and go.
    times = sorted(each for done in clients for each in done.result()[0])
    errors = Counter(each for done in clients for each in done.result()[1])
    print(
        f"{CLIENTS} clients for {duration} s, during {updates.result()} updates: {len(times)} answers, "
        f"{errors.total()} errors, median {statistics.median(times):.2f} s, slowest {times[-1]:.2f} s"
    )
    print(f"the server's own memory, every {duration / 6:.0f} s:", *(f"{size:.0f}" for size in sizes), "MB")
    for error, number in errors.most_common(5):
        print(f"{number:>6}  {error}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("history", type=Path)
    parser.add_argument("--seconds", type=int, default=60, help="of the crowd")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the archive and the index between runs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = (given.keep or Path(scratch)).resolve()
        env = environment(home, CLAUDE_CONFIG_DIR=str(given.history.resolve() / ".claude"))
        if not (home / "notes").exists():
            (home / "notes").mkdir(parents=True)
            seconds([JADIS, "collection", "add", str(home / "notes")], env)
        seconds([JADIS, "update"], env)
        with served(env) as (process, address):
            side_by_side(address, env, "keywords", KEYWORDS)
            side_by_side(address, env, "question", QUESTION)
            crowd(process, address, env, given.seconds)


if __name__ == "__main__":
    main()
