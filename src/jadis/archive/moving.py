"""Move the archive, when a vault is named after sessions were archived elsewhere."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jadis.archive.ledger import move_ledger
from jadis.config import Config
from jadis.files import locked, make_private_folder, write_atomically

_UNDER_WAY = "move.json"


def files_to_move(config: Config, destination: Path) -> list[Path]:
    """Not those that a link already puts at the destination: removing the original would remove both."""
    files = (path for folder in config.archive_folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if path.resolve() != (destination / path.relative_to(config.archive)).resolve()]


@contextmanager
def moving_archive(config: Config, destination: Path) -> Iterator[None]:
    """Copy the notes, let the caller change the settings, and only then remove the originals."""
    state = config.places.state
    with locked(state / "archive.lock"), locked(state / "journal.lock"):
        finish_move(config)
        files = files_to_move(config, destination)
        for path in files:
            _copy(path, destination / path.relative_to(config.archive))
        if files:
            names = [str(path.relative_to(config.archive)) for path in files]
            write_atomically(state / _UNDER_WAY, json.dumps([str(config.archive), str(destination), names]))
        yield
        finish_move(Config(config.places))


def finish_move(config: Config) -> None:
    """Once the settings name the new place, even if `setup` was then cut short. The caller holds the archive's lock."""
    under_way, sessions = config.places.state / _UNDER_WAY, config.sessions_folder.name
    if not under_way.exists() or not config.archive_is_reachable():
        return
    with suppress(ValueError, TypeError):
        old, new, names = json.loads(under_way.read_bytes())
        if Path(new) == config.archive:
            move_ledger(config.places, str(Path(old, sessions)), str(config.sessions_folder))
            for name in names:
                Path(old, name).unlink(missing_ok=True)
                for folder in Path(name).parents:
                    with suppress(OSError):
                        Path(old, folder).rmdir()
    under_way.unlink()


def _copy(path: Path, target: Path) -> None:
    """Never over another file: copies of one note are read as one."""
    while target.exists():
        if target.read_bytes() == path.read_bytes():
            return
        target = target.with_stem(target.stem + "-moved")
    make_private_folder(target.parent)
    draft = target.with_name(f".{target.name}.jadis-draft")
    try:
        shutil.copy2(path, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
