"""Where Claude Code's logs are."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from jadis.clients.base import Log, LogHeader
from jadis.clients.records import Record, parse_record, parse_time, read_records, text_at
from jadis.system.files import entries_of, stamp_of

AGENT = "claude-code"
_QUICK_TO_PARSE = 1000  # bytes


def find(home: Path) -> Iterator[Log]:
    """List the sessions' logs. A subagent's log is read with its session's, and listed only if that one is gone."""
    for project in entries_of(home / "projects"):
        entries = {entry.name: entry for entry in entries_of(project.path)}
        for name, entry in entries.items():
            if name.endswith(".jsonl"):
                logs = [entry]
            else:
                orphans = () if f"{name}.jsonl" in entries else entries_of(os.path.join(entry.path, "subagents"))
                logs = [log for log in orphans if log.name.startswith("agent-") and log.name.endswith(".jsonl")]
            for log in logs:
                try:
                    yield Log(AGENT, log.path, stamp_of(log.stat()))
                except OSError:  # gone, or a broken link
                    continue


def parse_line(line: bytes) -> Record | None:
    """Parse a line. A long report of progress only repeats a subagent's log or an output, so only its id is read."""
    if len(line) > _QUICK_TO_PARSE and line.endswith(b"}\n"):
        first_inner_object = line.find(b"{", 1)
        if line.endswith(b',"type":"progress","data":', 0, first_inner_object):
            _, is_found, rest = line[-200:].rpartition(b'"uuid":"')
            if is_found:
                return {"type": "progress", "uuid": rest.partition(b'"')[0].decode(errors="replace")}
    return parse_record(line)


def is_subagent(path: Path) -> bool:
    return path.name.startswith("agent-")


def subagent_log(session_log: Path, agent_id: str) -> Path | None:
    if not re.fullmatch(r"[\w-]+", agent_id):
        return None
    folders = (session_log.with_suffix("") / "subagents", session_log.parent)
    return next((log for folder in folders if (log := folder / f"agent-{agent_id}.jsonl").is_file()), None)


def subagent_logs(session_log: Path) -> list[Path]:
    folder = session_log.with_suffix("") / "subagents"
    return list(folder.rglob("agent-*.jsonl")) if folder.is_dir() else []


def opening_summaries(folder: Path) -> dict[str, str]:
    """Return the titles that a project's logs open with, by the id of the record that each title names."""
    return _opening_summaries(folder, folder.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _opening_summaries(folder: Path, _changed: int) -> dict[str, str]:
    found = {}
    for path in sorted(folder.glob("*.jsonl")):
        if not is_subagent(path) and path.is_file():
            with suppress(OSError), path.open("rb") as file:
                while b'"leafUuid"' in (line := file.readline(4096)):
                    record = parse_record(line)
                    found[text_at(record, "leafUuid")] = text_at(record, "summary")
    return found


def log_header(log: Log) -> LogHeader | None:
    if not is_subagent(Path(log.path)):
        for record in read_records(log.path):
            if record.get("type") == "user" and (started := parse_time(record.get("timestamp"))):
                return LogHeader(text_at(record, "cwd"), started)
    return None


def oldest_first(logs: list[Log]) -> list[Log]:
    return sorted(logs, key=_age)


def _age(log: Log) -> tuple[bool, bytes, float, int]:
    """Sort forks last. A fork names its origin, keeps its id, or opens with a record newer than those it copies."""
    path = Path(log.path)
    try:
        with path.open("rb") as file:
            start = file.read(16_384)
        status = path.stat()
    except OSError:
        return True, b"", 0, 0
    session, time = (re.search(rb'"%s": ?"([^"]*)"' % key, start) for key in (b"sessionId", b"timestamp"))
    copied = b'"forkedFrom"' in start or bool(session and session[1] != path.stem.encode(errors="replace"))
    return copied, time[1] if time else b"", status.st_mtime, status.st_size
