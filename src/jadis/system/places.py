"""Where jadis and the agents keep their files."""

import os
from pathlib import Path


class Places:
    """The XDG folders of the current user, or those of another home, which ignore the environment."""

    def __init__(self, home: str | Path | None = None) -> None:
        self.is_own = home is None
        self.home = Path.home() if home is None else Path(home).absolute()
        self.config_file = self.folder("XDG_CONFIG_HOME", ".config") / "jadis" / "config.toml"
        self.cache = self.folder("XDG_CACHE_HOME", ".cache") / "jadis"
        self.state = self.folder("XDG_STATE_HOME", ".local/state") / "jadis"
        self.data = self.folder("XDG_DATA_HOME", ".local/share") / "jadis"

    def folder(self, variable: str, default: str) -> Path:
        """Return the folder that an environment variable names, or else the default one under the home."""
        return self.expand((self.is_own and os.environ.get(variable)) or default)

    def expand(self, path: str) -> Path:
        """Resolve a path from a settings file, where `~` and relative paths start at the home."""
        return self.home / (path[2:] if path == "~" or path.startswith(("~/", "~\\")) else path)

    def abbreviate(self, path: str | Path) -> str:
        """Shorten a path under the home to `~/…`. It uses `/` on every system, since it may be synced to another."""
        text, home = str(path), str(self.home)
        return "~" + text[len(home) :].replace(os.sep, "/") if text.startswith(home + os.sep) else text
