"""When reminders speak: on labelled prompts, and on a home's own prompts and failures. See docs/benchmarks.md."""

import argparse
import json
import random
import shutil
import tempfile
from collections import Counter
from datetime import datetime
from pathlib import Path

from answers import build_memory
from speed import hook
from timing import compare, environment

from jadis import Caller, Memory
from jadis.sessions.note import SessionNote


def labelled(work, sessions, path):
    by_id, tally, hooks = {session.session_id: session for session in sessions}, Counter(), {}
    for prompt in map(json.loads, path.read_text("utf-8").splitlines()):
        reminder = Memory(work, caller=Caller(folder=by_id[prompt["folder_of"]].cwd)).remind(prompt["prompt"])
        helpful = {by_id[each].file for each in prompt["helpful"]}
        quoted = {source.address.rpartition(":")[0] for source in reminder.sources}
        outcome = "silent" if not quoted else "helpful" if helpful & quoted else "another session"
        tally["the past would help" if helpful else "it would not", outcome] += 1
        tally["close calls", "all"] += "close call" in reminder.reason
        if "by meaning" in reminder.reason and not quoted:  # One that speaks would do so only the first time.
            cwd = by_id[prompt["folder_of"]].cwd
            hooks["hook (close call)"] = hook(cwd, "UserPromptSubmit", prompt=prompt["prompt"])
    compare(hooks, environment(work.absolute()))
    print(*(f"{kind}, {outcome}: {number}" for (kind, outcome), number in sorted(tally.items())), sep="\n")


def occasions(note):
    for span in note.spans():
        if span.role == "person" and not span.label and (text := span.turn().text):
            yield "prompt", text
        yield from (("failure", event.detail) for event in span.events.values() if event.verb == "failed")


def replay(work, sessions, sample):
    """Go through the sessions in order, with a memory that holds only those that ended before each began."""
    tally, given, waiting = Counter(), [], sorted(sessions, key=lambda each: datetime.fromisoformat(each.ended))
    with tempfile.TemporaryDirectory() as home:
        (archive := Path(home, ".local/share/jadis/Sessions")).mkdir(parents=True)
        if (work / ".cache/jadis/vectors").exists():  # A vector counts only once its passage is in the index.
            shutil.copytree(work / ".cache/jadis/vectors", Path(home, ".cache/jadis/vectors"))
            Path(home, ".cache/jadis/models").symlink_to(work.absolute() / ".cache/jadis/models")
        for session in (session for session in sessions if not session.scripted):
            while waiting and datetime.fromisoformat(waiting[0].ended) < datetime.fromisoformat(session.started):
                note = Path(waiting.pop(0).path)
                (month := archive / note.parent.name).mkdir(exist_ok=True)
                shutil.copy(note, month)
            (memory := Memory(home, caller=Caller(folder=session.cwd))).update()
            told = set()
            for occasion, text in occasions(SessionNote(Path(session.path).read_text("utf-8"))):
                reminder = memory.remind(text.replace(" ⏎ ", "\n"), failure=occasion == "failure")
                tally[occasion] += 1
                if reminder.text and reminder.sources[0].key not in told:
                    told.update(source.key for source in reminder.sources)
                    given.append((occasion, text, reminder.text))
    for occasion, number in tally.items():
        print(f"replay: {sum(each[0] == occasion for each in given)} of {number} {occasion}s get a reminder")
    for occasion, text, reminder in random.Random(1).sample(given, min(sample, len(given))):
        print(f"\n{occasion}: {text[:300]!r}", *reminder.split("\n")[2:-2], sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a home folder that holds the agents' logs")
    parser.add_argument("prompts", type=Path, help="JSON Lines with `prompt`, `folder_of` and `helpful`")
    parser.add_argument("--work", type=Path, required=True, help="where the memory is built, or reused")
    parser.add_argument("--keyword", action="store_true", help="make no vectors")
    parser.add_argument("--sample", type=int, default=0, help="print this many of the replay's reminders, to judge")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    memory = build_memory(given.home.absolute(), given.work, None, embeds=not given.keyword)
    sessions = memory.recall("last 10 years", everything=True)
    labelled(given.work, sessions, given.prompts)
    replay(given.work, sessions, given.sample)


if __name__ == "__main__":
    main()
