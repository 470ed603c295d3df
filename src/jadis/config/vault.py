"""The folders of a vault that are worth searching. They are looked for each time, so later ones are covered."""

import json
import os
from contextlib import suppress
from pathlib import Path

from jadis.files import read_text

_TEMPLATE_NAMES = ("template", "templates", "modèles", "modeles")
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}


def top_folders(vault: Path) -> list[Path]:
    try:
        names = [name for name in os.listdir(vault) if name[0] != "." and name != "node_modules"]
        return sorted(vault / name for name in names if os.path.isdir(vault / name))
    except OSError:
        return []


def template_folders(vault: Path) -> set[Path]:
    """Those that Obsidian's settings name, and those at the top whose name says so."""
    found = {folder for folder in top_folders(vault) if folder.name.lower().lstrip("0123456789_-. ") in _TEMPLATE_NAMES}
    for file, key in _TEMPLATE_SETTINGS.items():
        with suppress(OSError, ValueError, AttributeError):
            if folder := json.loads(read_text(vault / ".obsidian" / file)).get(key).strip("/"):
                found.add(vault / folder)
    return found
