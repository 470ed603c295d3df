"""A client's config file, changed as little as possible."""

import json
from pathlib import Path
from typing import Any

from jadis.config.rewriting import rewrite
from jadis.errors import JadisError
from jadis.files import explain, read_text
from jadis.setup.layout import written_over


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._text = read_text(path) if path.exists() else ""
            self.data: dict[str, Any] = json.loads(self._text) if self._text.strip() else {}
        except (OSError, ValueError, RecursionError) as error:
            raise self.refusal(f"cannot be read as JSON ({explain(error)})") from error
        if not isinstance(self.data, dict):
            raise self.refusal("holds no JSON object")
        self._original = json.dumps(self.data)

    def refusal(self, problem: str) -> JadisError:
        return JadisError(f"{self.path} {problem}, so it was left as it is. Correct it, then run this again.")

    def find(self, keys: tuple[str, ...]) -> Any:
        value: Any = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def reach(self, keys: tuple[str, ...], kind: type) -> Any:
        """The table or list under these keys, which is added if need be."""
        value: Any = self.data
        for depth, key in enumerate(keys, 1):
            expected = kind if depth == len(keys) else dict
            if value.get(key) is None:
                value[key] = expected()
            if not isinstance(value := value[key], expected):
                raise self.refusal(f"has no {'list' if expected is list else 'object'} at `{'.'.join(keys[:depth])}`")
        return value

    def save(self) -> None:
        if json.dumps(self.data) != self._original:
            rewrite(self.path, written_over(self._text, self.data))
