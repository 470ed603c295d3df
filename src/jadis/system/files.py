"""Read text files, replace files atomically, and hold locks between processes."""

import codecs
import errno
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import AnyStr

from jadis.system.limits import LARGEST_NOTE

_USERS_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class NotTextError(OSError):
    """The file is binary, or too large to be a note."""

    def __init__(self, cause: str, path: str | Path) -> None:
        super().__init__(errno.EINVAL, cause, os.fspath(path))


class EditedError(OSError):
    """Someone saved the file while we were changing it, and the two changes cannot be put together."""

    def __init__(self) -> None:
        super().__init__(errno.EBUSY, "it is being edited, so try again")


class BusyError(Exception):
    """Another process holds the lock."""


def decode(data: bytes) -> str:
    """Decode any UTF. Invalid bytes are read as Windows-1252, so what a Windows editor added spoils nothing else."""
    encoding = json.detect_encoding(data)
    return data.decode(encoding, "jadis-windows" if encoding.startswith("utf-8") else "replace")


def read_text(path: str | Path, largest: int = LARGEST_NOTE, to_text: Callable[[bytes], str] = decode) -> str:
    """Return the text of a file that is meant to be Unicode: settings, JSON, or what jadis wrote itself."""
    return as_text(read_bytes(path, largest), path, to_text)


def read_bytes(path: str | Path, largest: int = LARGEST_NOTE) -> bytes:
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > largest:
            raise NotTextError(f"it is larger than {largest // 1_000_000} MB", path)
        return file.read()


def as_text(data: bytes, path: str | Path, to_text: Callable[[bytes], str] = decode) -> str:
    text = to_text(data).lstrip("\ufeff").rstrip("\0\x1a")
    # A crash or a paste leaves a few NULs in text, and a binary file has many.
    has_many_nuls = "\0" in text and ("\0" in text[:16] or text.count("\0") > 2 + len(text) // 1000)
    # Damage at its start can make a file pass for UTF-16, which turns its line ends into other characters.
    if has_many_nuls or ("\n" not in text and data.count(b"\n") > 2):
        raise NotTextError("it is not a text file", path)
    text = text.replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_user_text(path: str | Path, largest: int = LARGEST_NOTE) -> str:
    """Return the text of a file that the user wrote, such as a note, in whichever encoding it was saved."""
    return read_text(path, largest, _decode_detected)


def _decode_detected(data: bytes) -> str:
    import chardet  # Its first call takes 0.1 s, which is why `read_text` does without it.

    detected = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_USERS_ENCODINGS)
    return data.decode(detected["encoding"] or "utf-8", "replace")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("jadis-windows", _as_windows)


def make_private_folder(path: Path) -> None:
    """Create a folder that only the user can read. Its missing parents get that mode too, unlike with `mkdir`."""
    if not path.is_dir():
        make_private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def entries_of(folder: str | Path) -> list[os.DirEntry[str]]:
    """List a folder, which may be missing or a file. This is several times quicker than `glob`."""
    with suppress(OSError):
        return list(os.scandir(folder))
    return []


def visible_notes(folder: Path) -> list[Path]:
    """List the Markdown files under a folder, without hidden ones such as macOS's `._name.md` or an editor's lock."""
    return [path for path in folder.rglob("[!.]*.md") if path.is_file()]


def placeholder_of(path: Path) -> Path:
    """Return the stub that iCloud leaves in the place of a file that it has taken off the disk."""
    return path.with_name(f".{path.name}.icloud")


def write_atomically(path: Path, text: AnyStr, *, durable: bool = True, based_on: AnyStr | None = None) -> None:
    """Replace a file in one step. A link stays a link, an old file keeps its mode, and a new one is private.

    `based_on` is the file's text when it was read. What someone has saved since is kept, or `EditedError` is raised.
    Bytes are never merged.
    """
    target = Path(os.path.realpath(path)) if path.is_symlink() else path
    make_private_folder(target.parent)
    with _temporary_beside(target) as temporary:
        try:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(text if isinstance(text, bytes) else text.encode(errors="replace"))
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                temporary.chmod(target.stat().st_mode & 0o777)
            if based_on is None:
                _replace(temporary, target)
            else:
                _replace_keeping_edits(temporary, target, based_on, text)
        except BaseException as error:
            with suppress(OSError):
                temporary.unlink()
            if isinstance(error, OSError):
                error.filename = str(path)  # a failed write names no file
            raise


def _replace_keeping_edits(temporary: Path, target: Path, old: AnyStr, new: AnyStr) -> None:
    """Editors take no lock, so the target is looked at just before the rename, and once more after it."""
    for _ in range(20):
        with open(target, "rb") as file:
            stamp = stamp_of(os.fstat(file.fileno()))
            data = file.read()
            if isinstance(old, bytes):
                if data != old:
                    raise EditedError
            elif (saved := as_text(data, target)) != old:
                old, new = saved, _merged(old, new, saved)
                temporary.write_bytes(new.encode(errors="replace"))
            if stamp_of(target.stat()) != stamp:
                continue
            if sys.platform == "win32":  # Windows replaces no file that is open, here or in an editor.
                file.close()
            _replace(temporary, target)
            if not file.closed and (late := file.read()) and not file.seek(0) and file.read(len(data)) == data:
                with open(target, "ab") as replaced:
                    replaced.write(late)
            return
    raise EditedError


def _merged(old: str, ours: str, theirs: str) -> str:
    """Put two changes of a text together, if theirs is within the last lines, which ours left alone."""
    shared = len(os.path.commonprefix([old[::-1], ours[::-1]]))  # noqa: RUF071 (these are not paths)
    start = old.find("\n", max(len(old) - shared - 1, 0)) + 1 or len(old)
    if not theirs.startswith(old[:start]):
        raise EditedError
    return ours[: len(ours) - (len(old) - start)] + theirs[start:]


def _replace(temporary: Path, target: Path) -> None:
    """Rename the temporary file to the target. Windows refuses while a program reads the target, so we retry there."""
    for _ in range(40 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(0.05)
    temporary.replace(target)


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    """Reserve the target's temporary file. Writers take turns with one name, so a killed one's leftover is reused."""
    if sys.platform == "win32":  # Windows cannot lock a folder, so each process has its own name.
        yield target.with_name(f".{target.name}.{os.getpid()}.jadis-draft")
    else:
        import fcntl

        folder = os.open(target.parent, os.O_RDONLY)
        try:
            with suppress(OSError):  # Some network drives have no locks.
                fcntl.flock(folder, fcntl.LOCK_EX)
            yield target.with_name(f".{target.name}.jadis-draft")
        finally:
            os.close(folder)


def joined(root: str | Path, relative: str) -> str:
    """Join a stored relative name, which always uses `/`, to a folder, with this system's separator."""
    return os.path.join(root, relative.replace("/", os.sep))


def stamp_of(status: os.stat_result) -> int:
    """Return a number that changes when the file does, even if a sync tool sets its modification time back."""
    return (status.st_mtime_ns + status.st_ctime_ns + status.st_size) % 2**63


def is_failure(error: BaseException) -> bool:
    """Return whether something went wrong, unlike an interruption or an exit."""
    return isinstance(error, Exception) or is_panic(error)


def is_panic(error: BaseException) -> bool:
    """Return whether the error is a Rust library's panic, which `except Exception` does not catch."""
    return type(error).__name__ == "PanicException"


def explain(error: BaseException) -> str:
    """Return the cause of an error in plain words."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


@contextmanager
def locked(path: Path, *, wait: float = float("inf")) -> Iterator[None]:
    """Hold a lock that the system releases if we die. (Importing `filelock` takes longer than a whole search.)"""
    make_private_folder(path.parent)
    deadline = time.monotonic() + wait
    with open(path, "ab") as file:
        while not _try_lock(file.fileno()):
            if time.monotonic() >= deadline:
                raise BusyError(path)
            time.sleep(0.02)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
