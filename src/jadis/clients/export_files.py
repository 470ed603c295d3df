"""Find the JSON files of a data export, and read them an item at a time, however large they are."""

import io
import json
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from importlib.resources.abc import Traversable
from typing import IO, Any

import ijson

from jadis import clients
from jadis.clients.exports import Importable
from jadis.errors import JadisError
from jadis.system.files import explain

_DEPTH = 3  # how many folders down the files are looked for
_CHUNK = 1 << 16
_ARRAY_START = re.compile(r'\s*(?:\{\s*"conversations"\s*:\s*)?\[')
# The parser refuses half an emoji, which an export holds wherever a text was cut. Only the last alternative is one.
_SURROGATE = re.compile(r"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(?P<half>u[dD][89a-fA-F]\w\w))")
_MOST_DIGITS = 4000  # Python makes no integer of over 4,300.
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_DAMAGE = (ijson.JSONError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, ArithmeticError)
_UNSUPPORTED = (OSError, RuntimeError)  # zipfile raises the second for a password, or an unknown compression.
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class NotAnExportError(JadisError):
    def __init__(self, path: object) -> None:
        titles = " or ".join(client.title for client in clients.having(Importable))
        super().__init__(
            f"{path} holds no conversations of {titles}. "
            "Give the export's ZIP (of several, the one named `conversations`), its folder, or its JSON file."
        )


def find_files(path: Traversable, globs: Sequence[str], depth: int = _DEPTH) -> Iterator[Traversable]:
    """Yield a JSON file itself, or the files with these names in a folder or a ZIP, and in the ZIPs among them."""
    with _naming(path):
        if path.is_dir():
            for inner in sorted(path.iterdir(), key=lambda each: each.name) if depth >= 0 else ():
                if inner.is_dir() or any(fnmatchcase(inner.name.lower(), glob) for glob in globs):
                    yield from find_files(inner, globs, depth - 1)
            return
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                yield path
                return
            with zipfile.ZipFile(file) as archive:
                archive.filename = str(path)
                yield from find_files(zipfile.Path(archive), globs, depth)


def read_items(path: Traversable) -> Iterator[object]:
    """Yield the items of the file's array, or raise if it has none or is damaged. Only one is in memory at a time."""
    with _naming(path), path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        text = io.TextIOWrapper(file, encoding, "jadis-windows" if encoding.startswith("utf-8") else "replace")
        if not _ARRAY_START.match(start := text.read(1000)):
            raise NotAnExportError(path)
        yield from _items(ijson.basic_parse(ijson.from_iter(_mended(start, text))))


@contextmanager
def _naming(path: Traversable) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise JadisError(f"{path} is damaged or cut short. Download it again, or ask for a new export.") from error
    except _UNSUPPORTED as error:
        raise JadisError(f"{path} cannot be read: {explain(error)}.") from error


def _items(events: Iterator[tuple[str, Any]]) -> Iterator[object]:
    """Build the first array's items. `ijson.items` does too, but its memory grows as the square of the nesting."""
    next(event for event, _ in events if event == "start_array")
    item, depth = ijson.ObjectBuilder(), 0
    for event, value in events:
        if (depth := depth + _NESTING.get(event, 0)) < 0:
            break
        item.event(event, value)
        if not depth:
            yield item.value
            item = ijson.ObjectBuilder()
    deque(events, maxlen=0)  # What follows the array may be damaged too.


def _mended(start: str, text: IO[str]) -> Iterator[bytes]:
    """Yield the text in chunks that the parser can take. A chunk ends at a comma, so that no escape is cut in two."""
    waiting = [start]
    while chunk := text.read(_CHUNK):
        head, comma, rest = chunk.rpartition(",")
        if comma:
            yield _fit_to_parse("".join([*waiting, head, comma]))
            waiting.clear()
        waiting.append(rest)
    yield _fit_to_parse("".join(waiting).rstrip("\0\x1a"))


def _fit_to_parse(text: str) -> bytes:
    data = _SURROGATE.sub(lambda found: r"\ufffd" if found["half"] else found[0], text).encode()
    if b"0" * _MOST_DIGITS in data.translate(_DIGITS_AS_ZEROS):
        # Such a number crashes the parser. With one digit escaped it is an ordinary error, and a string is the same.
        return re.sub(rb"(\d{%d})(\d)" % _MOST_DIGITS, rb"\1\\u003\2", data)
    return data
