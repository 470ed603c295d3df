"""Move the archive, when a vault is named after sessions were archived elsewhere."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from jadis.archive.ledger import Ledger
from jadis.config import Config
from jadis.files import locked, make_private_folder


def files_to_move(config: Config, destination: Path) -> list[Path]:
    """Not those that a link already puts at the destination: removing the original would remove both."""
    files = (path for folder in config.archive_folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if path.resolve() != (destination / path.relative_to(config.archive)).resolve()]


@contextmanager
def moving_archive(config: Config, destination: Path) -> Iterator[None]:
    """Copy the notes, let the caller change the settings, and only then remove the originals."""
    state = config.places.state
    with locked(state / "archive.lock"), locked(state / "journal.lock"):
        files = files_to_move(config, destination)
        for path in files:
            _copy(path, destination / path.relative_to(config.archive))
        yield
        if files:
            with closing(Ledger(config)) as ledger:
                ledger.move_to(destination / config.sessions_folder.name)
        for path in files:
            path.unlink()
            for folder in path.parents[: len(path.relative_to(config.archive).parts)]:
                with suppress(OSError):
                    folder.rmdir()


def _copy(path: Path, target: Path) -> None:
    """Never over another file: copies of one note are read as one."""
    while target.exists():
        if target.read_bytes() == path.read_bytes():
            return
        target = target.with_stem(target.stem + "-moved")
    make_private_folder(target.parent)
    draft = target.with_name(f".{target.name}.jadis-draft")
    shutil.copy2(path, draft)
    draft.replace(target)
