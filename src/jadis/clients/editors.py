"""What VS Code and the editors that descend from it have in common: their folders, workspaces and file addresses."""

import os
import posixpath
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from jadis.clients.base import Setting
from jadis.clients.records import parse_json, read_json, text_at
from jadis.system.files import read_text
from jadis.system.places import Places

VS_CODE = ("Code", "Code - Insiders", "VSCodium")
_LONGEST_PAUSE = timedelta(minutes=10)


def user_folders(places: Places, apps: Sequence[str]) -> list[Path]:
    """List where these editors keep their user's data on this system, whether or not they are installed."""
    if sys.platform == "darwin":
        base = places.home / "Library" / "Application Support"
    elif sys.platform == "win32":
        base = places.folder("APPDATA", "AppData/Roaming")
    else:
        base = places.folder("XDG_CONFIG_HOME", ".config")
    return [base / app / "User" for app in apps]


def path_of(address: object, folder: str = "") -> str:
    """Return the path in a URI, in the object that an editor makes of one, or in a path that may start at `folder`."""
    from urllib.parse import unquote

    from jadis.system.projects import whole_path

    path = address if isinstance(address, str) else text_at(address, "path") or text_at(address, "fsPath")
    if uri := re.match(r"[\w+.-]{2,}://[^/]*([^?#]*)", path):
        path = unquote(uri[1])
    # One Windows folder is spelled `/c:/`, `c:\` and `C:\` in turn.
    return path and whole_path(re.sub(r"^/?([a-zA-Z]):", lambda drive: f"{drive[1].upper()}:", path), folder)


def workspace_folder(storage: Path) -> str:
    """Return the folder that was open in `workspaceStorage/<hash>`, or the first of several."""
    with suppress(OSError, ValueError):
        workspace = read_json(storage / "workspace.json")
        if not (file := path_of(text_at(workspace, "workspace"))):
            return path_of(text_at(workspace, "folder"))
        text = read_text(file) if os.path.isfile(file) else ""  # It may have comments, or be on another machine.
        first = re.search(r'"(?:path|uri)"\s*:\s*("(?:[^"\\]|\\.)*")', re.sub(r"(?m)^\s*//.*", "", text))
        return posixpath.normpath(path_of(parse_json(first[1]) if first else ".", posixpath.dirname(file)))
    return ""


def may_go_on(time: datetime) -> bool:
    """Return whether a reply that was unfinished at this time may still be growing.

    Editors save a reply as it streams in. Its end has to wait, since a note only ever gains text.
    """
    from jadis.periods import now

    return now().timestamp() - time.timestamp() < _LONGEST_PAUSE.total_seconds()


def server_setting(file: Path, table: str, command: Sequence[str]) -> Setting:
    server = {"type": "stdio", "command": command[0], "args": [*command[1:], "mcp"]}
    return Setting(file, (table, "jadis"), server, "MCP server")
