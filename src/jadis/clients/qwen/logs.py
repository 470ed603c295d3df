"""Where Qwen Code's logs are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jadis.clients.base import Log, LogHeader, file_log
from jadis.clients.records import Record, parse_time, read_records, text_at
from jadis.errors import JadisError

AGENT = "qwen"


def find(home: Path) -> Iterator[Log]:
    for chats in home.glob("projects/*/chats"):
        for path in (*chats.glob("*.jsonl"), *chats.glob("archive/*.jsonl")):
            if "." not in path.stem:  # A session has side files, such as `<id>.ledger.jsonl`.
                yield file_log(AGENT, path)


def subagent_logs(log: Path) -> dict[str, Path]:
    """Return the logs of a session's subagents, by the id of the call that started each."""
    project = (log.parent.parent if log.parent.name == "archive" else log.parent).parent
    found = {}
    for path in sorted((project / "subagents" / log.stem).glob("agent-*.jsonl")):
        call = None
        with suppress(OSError):
            call = re.search(rb'"toolUseId": *"([^"]+)"', path.with_suffix(".meta.json").read_bytes())
        found[call[1].decode(errors="replace") if call else path.stem] = path
    return found


def log_header(log: Log) -> LogHeader | None:
    first = _first_record(log)
    started = parse_time(first.get("timestamp"))
    return LogHeader(text_at(first, "cwd"), started) if started else None


def oldest_first(logs: list[Log]) -> list[Log]:
    """Sort by the number of forks that led to each log, since a fork keeps the times of its origin."""
    origins = {Path(log.path).stem: text_at(_first_record(log), "forkedFrom", "sessionId") for log in logs}

    def depth(log: Log) -> int:
        line = [Path(log.path).stem]
        while (origin := origins.get(line[-1])) and origin not in line:
            line.append(origin)
        return len(line)

    return sorted(logs, key=lambda log: (depth(log), log.path))


def _first_record(log: Log) -> Record:
    with suppress(OSError, JadisError):  # reading the whole log then reports it
        return next(read_records(log.path), {})
    return {}
