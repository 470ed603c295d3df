"""Write the demo's data export, as ChatGPT does."""

import json
import zipfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from jadis.periods import now

_CHAT = [
    ("user", "Why does my sourdough come out flat in winter?"),
    ("assistant", "The dough is too cold to rise. Proof it at 25 °C, in the oven with only its light on."),
]


def write_export(path: Path) -> None:
    start = (now() - timedelta(days=400)).timestamp()
    mapping: dict[str, Any] = {}
    for at, (role, text) in enumerate(_CHAT):
        content = {"content_type": "text", "parts": [text]}
        message = {"author": {"role": role}, "create_time": start + at, "content": content}
        mapping[str(at)] = {"parent": str(at - 1), "message": message}
    conversation = {"id": "sourdough", "title": "Flat sourdough", "create_time": start, "mapping": mapping}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("conversations.json", json.dumps([conversation]))
