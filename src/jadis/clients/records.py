"""Read JSON Lines logs, which may be huge, compressed, half written or of a format that has changed."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any

from jadis.errors import JadisError
from jadis.system.files import read_text
from jadis.system.limits import LONGEST_LOG_LINE

Record = dict[str, Any]
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def read_records(path: str) -> Iterator[Record]:
    with io.BufferedReader(io.FileIO(path), 1 << 18) as file:
        for line in read_lines(file):
            if (record := parse_record(line)) is not None:
                yield record


def read_lines(file: "io.BufferedReader[Any]") -> Iterator[bytes]:
    """Yield a file's lines, unpacking it if it is compressed. No more than one line is ever held in memory."""
    if file.peek().startswith(_ZSTD_MAGIC):
        import zstandard

        file = io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True), 1 << 18)
    for number, line in enumerate(iter(partial(file.readline, LONGEST_LOG_LINE + 1), b""), 1):
        if len(line) > LONGEST_LOG_LINE:
            raise JadisError(f"its line {number:,} is over {LONGEST_LOG_LINE / 1e6:g} MB. Delete that line")
        yield line


def read_json(file: str | Path) -> Any:
    """Return the one document that a file holds, or None if the file is missing or half written."""
    with suppress(FileNotFoundError, ValueError, RecursionError):
        return json.loads(read_text(file, LONGEST_LOG_LINE), strict=False)
    return None


def parse_record(line: bytes) -> Record | None:
    try:
        record = _fast_parser()(line)
    except json.JSONDecodeError:
        record = _parse_leniently(line)
    return record if isinstance(record, dict) else None


@cache
def _fast_parser() -> Callable[[bytes], object]:
    import orjson

    return orjson.loads


def _parse_leniently(line: bytes) -> object:
    """Parse what orjson refuses: half an emoji, a stray byte, a byte-order mark. A half-written line gives None."""
    try:
        return json.loads(line.decode(errors="replace").strip("\ufeff\0"), strict=False)
    except (ValueError, RecursionError):
        return None


def text_at(record: object, key: str, inner: str | None = None) -> str:
    """Return the text under a key, or under a key within it. It is empty if the record has another shape."""
    value = record.get(key) if isinstance(record, dict) else None
    if inner:
        return text_at(value, inner)
    return value if isinstance(value, str) else ""


def table_at(record: object, key: str) -> Record:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, dict) else {}


def list_at(record: object, key: str) -> list[Any]:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, list) else []


def blocks_of(message: Record) -> list[Record]:
    """Return a message's content as blocks, even if it is a bare text."""
    content = message.get("content")
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}]


def said_in(message: Record) -> str:
    """Return what a message says, without the reasoning that some clients keep as a text too."""
    return text_of([block for block in blocks_of(message) if block.get("type") == "text"])


def todos_in(record: object, key: str, text_key: str) -> list[tuple[str, str]]:
    """Return the text and the status of each item of a to-do list, which clients shape alike under different names."""
    return [(text_at(item, text_key), text_at(item, "status")) for item in list_at(record, key)]


def described(tool: str, arguments: Record, path_key: str = "file_path") -> str:
    """Say in a line what a call would have done."""
    return text_at(arguments, "command") or f"{tool} {text_at(arguments, path_key)}"


def patched_files(patch: str) -> list[str]:
    """Return the files that a patch for the `apply_patch` tool changes. One that is moved goes by its new name."""
    named = re.findall(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?", patch)
    return [(moved or path).strip() for path, moved in named]


def parse_json(value: object) -> Any:
    """Parse JSON that a log holds as a string, giving None if it is invalid. Any other value is returned as it is."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return None


def text_of(content: object) -> str:
    """Return the text of content that is a string or a list of blocks."""
    if isinstance(content, list):
        return "\n".join([text for block in content if (text := text_at(block, "text"))])
    return content if isinstance(content, str) else ""


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def parse_time(value: object) -> datetime | None:
    try:
        time = datetime.fromisoformat(value)  # type: ignore[arg-type]
    except (ValueError, TypeError):
        return None
    if not 1970 < time.year < 9999:
        return None
    return time if time.tzinfo else time.astimezone()


def parse_milliseconds(value: object) -> datetime | None:
    """Read a time as JavaScript counts it. Anything before 1973 is a duration or a placeholder."""
    return datetime.fromtimestamp(value / 1000, UTC) if isinstance(value, int | float) and 1e11 < value < 1e14 else None
