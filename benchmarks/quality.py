"""How often search puts the right file first, on labelled sets. See docs/benchmarks.md for their layout.

usage: python benchmarks/quality.py SETS_FOLDER [SET]... [--work FOLDER]
"""

import argparse
import hashlib
import json
import lzma
import os
import tempfile
import uuid
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

from jadis import Memory


def read_groups(path):
    groups = defaultdict(list)
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        for item in map(json.loads, lines):
            groups[item["group"]].append(item)
    return groups


def neutral_name(item_id):
    """A name that gives the answer away neither by its words nor by its order."""
    return str(uuid.UUID(hashlib.md5(item_id.encode()).hexdigest()))


def write_note(folder, item):
    properties = f"---\ndate: {item['date']}\n---\n" if item["date"] else ""
    heading = f"# {item['title']}\n\n" if item["title"] else ""
    (folder / f"{neutral_name(item['id'])}.md").write_text(properties + heading + item["text"], encoding="utf-8")


def write_log(folder, item):
    session, start = neutral_name(item["id"]), datetime.fromisoformat(item["date"])
    with (folder / f"{session}.jsonl").open("w", encoding="utf-8") as log:
        for number, turn in enumerate(item["turns"]):
            role = turn.get("role", "user")
            text = f"{turn['speaker']}: {turn['text']}" if "speaker" in turn else turn["text"]
            record = {"type": role, "uuid": f"{session}-{number}", "sessionId": session, "cwd": "/chat"}
            record["timestamp"] = (start + timedelta(seconds=number)).isoformat() + "Z"
            print(json.dumps(record | {"message": {"role": role, "content": text}}), file=log)


def prepare(home, items):
    memory = Memory(home)
    if not home.exists():
        notes, logs = home / "notes", home / ".claude/projects/-chat"
        notes.mkdir(parents=True)
        logs.mkdir(parents=True)
        for item in items:
            write_log(logs, item) if "turns" in item else write_note(notes, item)
        memory.add_collection(notes)
    memory.update()
    return memory


def ranks(job):
    """For each question of one haystack, the rank of the first right file, or None."""
    home, items, questions = job
    memory = prepare(home, items)
    found = []
    for question in questions:
        os.environ["JADIS_NOW"] = question.get("asked_on") or datetime.now().isoformat()
        right = set(map(neutral_name, question["relevant"]))
        names = [result.session_id or Path(result.path).stem for result in memory.search(question["query"], limit=5)]
        found.append(next((rank for rank, name in enumerate(names, 1) if name in right), None))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--work", type=Path, help="keep the memories here, to reuse them")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        print(f"{'set':<14}{'questions':>10}{'hit@1':>8}{'hit@5':>8}")
        for name in given.sets or sorted(path.name for path in given.folder.iterdir()):
            corpus = read_groups(given.folder / name / "corpus.jsonl.xz")
            questions = read_groups(given.folder / name / "queries.jsonl")
            work = (given.work or Path(scratch)) / name
            jobs = [(work / f"home-{group}", corpus[group], asked) for group, asked in questions.items()]
            found = [rank for group in pool.map(ranks, jobs) for rank in group]
            first, top = (100 * sum(bool(rank and rank <= k) for rank in found) / len(found) for k in (1, 5))
            print(f"{name:<14}{len(found):>10}{first:>8.1f}{top:>8.1f}", flush=True)


if __name__ == "__main__":
    main()
