"""The demo's sessions, written as Claude Code writes its logs."""

import json
import re
import uuid
from collections.abc import Iterator
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from typing import Any

from jadis.demo.history import HISTORY
from jadis.periods import now

# How many days ago, at what hour, in which folder, its title, and its steps.
_Session = tuple[int, int, str, str, list[tuple[str, ...]]]
_SESSIONS: list[_Session] = [
    (8, 10, "code/tides", "Import the harbour's tide tables", [
        ("user", "Import the harbour CSV files. Use SQLite, not Postgres: it has to run on the boat with no server."),
        ("Read", "docs/harbour-format.md"),
        ("Write", "src/importer.py"),
        ("Write", "src/store.py"),
        ("Write", "tests/test_importer.py"),
        ("Bash", "pytest -q", "6 passed"),
        ("assistant", "The importer loads all twelve harbours into SQLite. Times are stored in UTC."),
    ]),
    (5, 15, "code/tides", "High tide is an hour off in October", [
        ("user", "High tide is an hour off on the last Sunday of October. Why?"),
        ("Read", "src/importer.py"),
        ("Bash", "pytest -q tests/test_clock_change.py", "Exit code 1\nAssertionError: 05:12 != 04:12"),
        ("assistant", "The `moonclock` library ignores the repeated hour when the clocks go back."),
        ("user", "Report it upstream, and work around it here."),
        ("Bash", "gh issue create -R example/moonclock -t 'Repeated hour is ignored when clocks go back' -F bug.md",
         "https://github.com/example/moonclock/issues/214"),
        ("Edit", "src/importer.py"),
        ("Write", "tests/test_clock_change.py"),
        ("Bash", "git commit -am 'Handle the repeated hour'", "[main 4be91c7] Handle the repeated hour"),
        ("assistant", "I filed it upstream and worked around it in the importer. The tests pass."),
    ]),
    (3, 18, "vault", "Plan d'entraînement après le repos", [
        ("user", "Refais mon plan de la semaine. Pas de côtes tant que le genou n'a pas tenu dix jours."),
        ("Write", "journal/plan.md"),
        ("assistant", "Deux footings, une séance de seuil raccourcie samedi, et du vélo à la place des côtes."),
    ]),
    (1, 9, "code/tides", "Add a low-tide alert", [
        ("user", "Send an alert the evening before a very low tide. Never between 22:00 and 07:00."),
        ("Read", "src/store.py"),
        ("Write", "src/alerts.py"),
        ("Write", "tests/test_alerts.py"),
        ("Bash", "pytest -q", "11 passed"),
        ("Bash", "gh pr create --title 'Alert before very low tides' --fill", "https://github.com/example/tides/pull/7"),
        ("assistant", "Alerts go out at 19:00 the day before. Quiet hours still need a setting for each user."),
    ]),
    (1, 12, "vault", "Lunch near the harbour", [
        ("user", "Find somewhere for lunch near the harbour, with a vegetarian dish."),
        ("assistant", "The crêperie behind the fish market has buckwheat galettes, and serves until 14:30."),
    ]),
    (1, 16, "code/studio", "Trim silences from recordings", [
        ("user", "trim_silence.py cuts the ends of my words. Leave some air around each cut."),
        ("Edit", "trim_silence.py"),
        ("Bash", "python trim_silence.py take-3.mkv", "Removed 4 min 12 s"),
        ("assistant", "Each cut now keeps 150 ms on both sides, and the video is still four minutes shorter."),
    ]),
]  # fmt: skip


def write_sessions(home: Path) -> None:
    folder = home / ".claude" / "projects" / "demo"
    folder.mkdir(parents=True)
    for days_ago, hour, place, title, steps in (*_SESSIONS, *_history(home / "vault")):
        session = str(uuid.uuid5(uuid.NAMESPACE_URL, title))
        start = (now() - timedelta(days=days_ago)).replace(hour=hour, minute=5, second=0)
        messages = (
            message for at, step in enumerate(steps) for message in _messages(step, f"{session}/{at}", home / place)
        )
        records: list[dict[str, Any]] = [
            {
                "type": role,
                "uuid": f"{session}-{number}",
                "sessionId": session,
                "timestamp": (start + timedelta(minutes=number)).isoformat(),
                "cwd": str(home / place),
                "message": {"role": role, "content": [block]},
            }
            for number, (role, block) in enumerate(messages)
        ]
        records.append({"type": "ai-title", "aiTitle": title})
        (folder / f"{session}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def _history(vault: Path) -> Iterator[_Session]:
    for block in re.split(r"\n+(?=\d)", HISTORY.strip()):
        head, *lines = map(str.strip, block.splitlines())
        days_ago, hour, place, title = head.split(maxsplit=3)
        roles = cycle(("user", "assistant"))
        steps: list[tuple[str, ...]] = []
        for line in lines:
            if tool := {"<": "Read", ">": "Edit"}.get(line[0]):
                steps += ((tool, path.replace("~", f"{vault}/")) for path in line.split()[1:])
            else:
                steps.append(("Bash", *line[2:].split(" => ")) if line[0] == "$" else (next(roles), line))
        yield int(days_ago), int(hour), place, title, steps


def _messages(step: tuple[str, ...], call: str, folder: Path) -> list[tuple[str, dict[str, Any]]]:
    kind, text, output = (*step, "")[:3]
    if kind in ("user", "assistant"):
        return [(kind, {"type": "text", "text": text})]
    arguments = {"command": text} if kind == "Bash" else {"file_path": str(folder / text)}
    result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": output.startswith("Exit code")}
    return [("assistant", {"type": "tool_use", "id": call, "name": kind, "input": arguments}), ("user", result)]
