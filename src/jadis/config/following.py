"""The settings that change when the vault has moved."""

from pathlib import Path
from typing import Any

from jadis.config import Config, names_a_folder


def settings_after_move(config: Config, new: Path) -> dict[str, Any]:
    """Nothing if the old vault is still there: the new one is then another vault."""
    old, places, values = config.vault, config.places, config.values
    if not old or old == new or not (config.vault_is_missing or old.samefile(new)):
        return {}

    def moved(written: str) -> str:
        """What the new place lacks stays as it is, since the old one may only be unmounted."""
        path = places.expand(written)
        if path.is_relative_to(old) and (there := new / path.relative_to(old)).exists():
            return places.abbreviate(there)
        return written

    tables = values.get("collections", {})
    after: dict[str, Any] = {
        "collections": {name: table | {"path": moved(table.get("path", ""))} for name, table in tables.items()},
        "logs": {agent: list(map(moved, folders)) for agent, folders in values.get("logs", {}).items()},
        # Earlier logs still name the old folder, so it stays excluded too.
        "exclude": list(dict.fromkeys([*config.excluded, *map(moved, filter(names_a_folder, config.excluded))])),
        "archive": moved(values.get("archive", "")),
    }
    if old.name not in tables and not (new / old.name).is_dir():  # the notes at the top go by the vault's name
        after["contexts"] = {
            f"jadis://{new.name}" if address.rstrip("/") == f"jadis://{old.name}" else address: text
            for address, text in config.contexts.items()
        }
    return {key: value for key, value in after.items() if values.get(key) and value != values[key]}
