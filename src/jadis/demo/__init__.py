"""An invented vault, Claude Code history and ChatGPT export, dated from today, for a newcomer to try jadis on."""

from datetime import timedelta
from pathlib import Path

from jadis.demo.export import write_export
from jadis.demo.sessions import write_sessions
from jadis.demo.vault import NOTES
from jadis.periods import today
from jadis.system.places import Places


def populate(home: Path) -> None:
    for note in NOTES.split("== ")[1:]:
        head, text = note.split("\n", 1)
        days_ago, name = head.split(maxsplit=1)
        day = (today() - timedelta(days=int(days_ago))).isoformat()
        path = home / "vault" / name.replace("{date}", day)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("{date}", day), encoding="utf-8")
    write_sessions(home)
    write_export(home / "export.zip")


def link_model(home: Path) -> None:
    """Install the model in the user's own cache, where it stays, and link to it from the demo's home."""
    from jadis.models.install import install
    from jadis.models.specs import DEFAULT_MODEL

    install(DEFAULT_MODEL, Places())
    link = DEFAULT_MODEL.folder(Places(home))
    link.parent.mkdir(parents=True)
    link.symlink_to(DEFAULT_MODEL.folder(Places()), target_is_directory=True)
