"""Write the plugin marketplace from what `jadis setup` installs, so that the two cannot drift apart.

python scripts/plugin.py ROOT
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from jadis import __version__, clients
from jadis.clients.base import Installable
from jadis.setup.skill import NAME, skill_text
from jadis.system.places import Places

ABOUT = {
    "name": "jadis",
    "description": "One local memory for coding agents: your notes, your sessions and what they did",
}
INSTALLING = "Run `uv tool install .` or `pipx install .` in a clone of its repository, and start a new session."
MISSING = f"The jadis plugin does nothing yet, because the jadis program is not on the PATH. {INSTALLING}"


def plugin_files() -> dict[str, str]:
    """Return the text of each file, by its path in the repository."""
    marketplace = ABOUT | {"owner": {"name": "jadis"}, "plugins": [ABOUT | {"source": "./plugin"}]}
    documents = {
        ".claude-plugin/marketplace.json": marketplace,
        "plugin/.claude-plugin/plugin.json": _manifest("claude-code"),
        "plugin/.codex-plugin/plugin.json": _manifest("codex"),
    }
    hint = f"\nIf the `jadis` command is not found, tell the user how to install it: {INSTALLING}"
    skill = re.sub(r"<!-- Installed by .*-->", hint, skill_text(NAME, ["jadis"]))
    files = {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}
    return files | {f"plugin/skills/{NAME}/SKILL.md": skill}


def _manifest(agent: str) -> dict[str, Any]:
    settings = clients.load_as(agent, Installable).settings(Places("/nowhere"), ["jadis"], NAME)
    hooks = {each.keys[-1]: [each.value] for each in settings if each.part == "hooks"}
    for event, [group] in hooks.items():
        # `jadis hook` always exits 0, so what follows `||` runs only if there is no jadis.
        otherwise = f"echo '{json.dumps({'systemMessage': MISSING})}'" if event == "SessionStart" else "exit 0"
        group["hooks"][0]["command"] += f" --plugin || {otherwise}"
    [server] = [each.value for each in settings if each.part == "MCP server"]
    manifest = ABOUT | {"version": __version__, "author": {"name": "jadis"}, "license": "MIT"}
    if agent == "codex":  # It starts one server of each name, and takes hooks in the shape of their own file.
        return manifest | {"hooks": {"hooks": hooks}, "mcpServers": {"jadis": server}}
    server["args"] += ["--plugin", agent]
    return manifest | {"hooks": hooks, "mcpServers": {"jadis": server}}


if __name__ == "__main__":
    for name, text in plugin_files().items():
        (path := Path(sys.argv[1], name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
