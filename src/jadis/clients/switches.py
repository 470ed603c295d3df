"""Read the switches in a client's settings that keep jadis from running. Several clients spell them alike."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from jadis.clients.records import Record, list_at, parse_json, table_at
from jadis.system.files import read_text


def read_settings(file: Path) -> Record:
    """Read a JSON file that may have comments. One that cannot be read counts as empty."""
    try:
        found = parse_json(re.sub(r'(?s)("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?\*/', r"\1", read_text(file)))
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def hooks_disabled(file: Path) -> list[str]:
    is_off = read_settings(file).get("disableAllHooks") is True
    return [f"`disableAllHooks` switches every hook off. Remove it from {file}."] * is_off


def server_blocked(file: Path) -> list[str]:
    mcp, found = table_at(read_settings(file), "mcp"), []
    allowed, excluded = (
        [fnmatchcase("jadis", str(name)) for name in list_at(mcp, key)] for key in ("allowed", "excluded")
    )
    if any(excluded):
        found.append(f"`mcp.excluded` blocks the MCP server. Take jadis out of it in {file}.")
    if allowed and not any(allowed):
        found.append(f"`mcp.allowed` blocks the MCP server. Add jadis to it in {file}.")
    return found
