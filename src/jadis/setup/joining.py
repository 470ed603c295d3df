"""Find the archive that another machine has already made in a vault."""

from contextlib import suppress
from pathlib import Path

from jadis.config import note
from jadis.errors import JadisError
from jadis.notes.scan import scan


def archive_in(vault: Path, usual: Path) -> Path | None:
    """Where its `Settings.md` is, unless that is in the usual place, or nowhere."""
    if _is_archive(usual):
        return None
    names = scan(str(vault), f"**/{note.NAME}", warn=lambda _: None)
    found = sorted(folder for name in names if _is_archive(folder := (vault / name).parent))
    if len(found) > 1:
        raise JadisError(f"The vault has several archives: {', '.join(map(str, found))}. Choose one with --archive.")
    return found[0] if found else None


def _is_archive(folder: Path) -> bool:
    with suppress(OSError):
        return note.read(folder / note.NAME).is_ours
    return False
