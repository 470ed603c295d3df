"""The passages' vectors, in one file beside the index, which a rebuild leaves alone.

Records are only appended, so readers need no lock. Each has the hash of its text, so that no text is embedded twice.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from jadis.embedding.model import DIMENSIONS
from jadis.files import make_private_folder

RECORD = np.dtype(
    [
        ("key", "<i8"),
        ("passage", "<i8"),
        ("document", "<i8"),
        ("day", "<i4"),  # an ordinal, or 0
        ("scale", "<f4"),
        ("values", "i1", DIMENSIONS),
    ]
)
_AT_ONCE = 256  # rows that stay in the CPU's cache once widened

Records = NDArray[np.void]


def read(path: Path) -> Records:
    """Up to the last record that was written whole."""
    try:
        count = path.stat().st_size // RECORD.itemsize
        return np.asarray(np.memmap(path, RECORD, "r", shape=count))
    except (FileNotFoundError, ValueError):  # an empty file cannot be mapped
        return np.empty(0, RECORD)


def rounded(vector: NDArray[np.float32]) -> tuple[float, NDArray[Any]]:
    """A record's scale and values."""
    scale = float(np.abs(vector).max()) / 127
    return scale, np.round(vector / scale)


def cosines(records: Records, vector: NDArray[np.float32]) -> NDArray[np.float32]:
    values, products = records["values"], np.empty(len(records), np.float32)
    for at in range(0, len(records), _AT_ONCE):
        np.matmul(values[at : at + _AT_ONCE].astype(np.float32), vector, out=products[at : at + _AT_ONCE])
    products *= records["scale"]
    return np.nan_to_num(products, copy=False)


@contextmanager
def appending(path: Path) -> Iterator[BinaryIO]:
    """The caller holds the lock. What an interruption left half-written is dropped."""
    make_private_folder(path.parent)
    whole = read(path).nbytes
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        if file.seek(0, os.SEEK_END) != whole:
            file.truncate(file.seek(whole))
        yield file


def keep_only(path: Path, passages: Iterable[int], *, most_dead: float) -> None:
    """Drop the records of other passages, if they are more than this share of the file."""
    records = read(path)
    (alive,) = np.isin(records["passage"], np.fromiter(passages, np.int64)).nonzero()
    if len(records) - len(alive) <= most_dead * len(records):
        return
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with appending(draft) as file:
        for at in range(0, len(alive), _AT_ONCE):
            file.write(records[alive[at : at + _AT_ONCE]].tobytes())
        file.flush()
        os.fsync(file.fileno())
    del records  # Windows does not replace a file that is mapped
    draft.replace(path)
