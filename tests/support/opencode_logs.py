"""Invented opencode sessions, saved in each of the ways that it has kept them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, Self

_SESSION = "(id PRIMARY KEY, parent_id, directory, title, time_created, time_updated)"
_SCHEMAS = {
    1: f"""
        CREATE TABLE IF NOT EXISTS session {_SESSION};
        CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
        CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_updated, data);
    """,
    2: f"""
        CREATE TABLE IF NOT EXISTS session_v2 {_SESSION};
        CREATE TABLE IF NOT EXISTS session_message
            (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
        CREATE TABLE IF NOT EXISTS session_part (message_id, session_id, ordinal, time_updated, data);
    """,
}


class CodeLog:
    """Builds a session, a second to a message: `CodeLog(home).user("Hi").assistant("Hello").save(version=2)`."""

    def __init__(self, home: Path, session_id: str = "ses_pear", minute: int = 0, parent: str | None = None) -> None:
        self.session_id, self.parent, self.cwd = session_id, parent, str(home / "orchard")
        self.folder = home / ".local/share/opencode"
        self.started = self._time = 1_793_178_000_000 + 60_000 * minute
        self.messages: list[dict[str, Any]] = []
        """In the shape of version 1, with their parts."""

    def message(self, role: str, *parts: dict[str, Any], is_over: bool = True, **fields: Any) -> Self:
        self._time += 1000
        times = {"created": self._time} | ({"completed": self._time + 500} if is_over else {})
        self.messages.append({"role": role, "time": times, "parts": list(parts), **fields})
        return self

    def user(self, text: str, **fields: Any) -> Self:
        return self.message("user", {"type": "text", "text": text, **fields})

    def assistant(self, text: str, **fields: Any) -> Self:
        return self.message("assistant", {"type": "text", "text": text}, **fields)

    def tool(self, name: str, arguments: dict[str, Any], output: str = "", error: str = "", **metadata: Any) -> Self:
        state = {"input": arguments, "metadata": metadata, "time": {"end": self._time + 1400}}
        state |= {"status": "error", "error": error} if error else {"status": "completed", "output": output}
        part = {"type": "tool", "tool": name, "callID": "call_0", "state": state}
        return self.message("assistant", part, finish="tool-calls")

    def connect(self, version: int) -> sqlite3.Connection:
        self.folder.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.folder / "opencode.db", isolation_level=None)
        database.executescript(f"PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; {_SCHEMAS[version]}")
        return database

    def save(self, version: int) -> Self:
        """Version 0 is the folders of JSON files. The session's own row never changes, as its messages do."""
        if not version:
            return self._save_files()
        session, tables = self.session_id, ("message", "part") if version == 1 else ("session_message", "session_part")
        with closing(self.connect(version)) as database:

            def put(table: str, *row: Any) -> None:
                database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

            title = "New session - 2026-10-28T09:00:00.000Z"
            put("session" if version == 1 else "session_v2", session, self.parent, self.cwd, title, self.started, 0)
            for table in tables:
                database.execute(f"DELETE FROM {table} WHERE session_id = ?", [session])
            for seq, message in enumerate(self.messages):
                key, times = self._id_of(message), message["time"]
                created, updated = times["created"], max(times.values())
                if version == 1:
                    put("message", key, session, created, updated, json.dumps(message | {"parts": None}))
                    for number, part in enumerate(message["parts"]):
                        put("part", f"{key}-{number}", key, session, updated, json.dumps(part))
                    continue
                data = _in_version_2(message)
                if "completed" not in times:
                    for number, block in enumerate(data.pop("content", ())):
                        put("session_part", key, session, number, updated, json.dumps(block))
                put("session_message", key, session, data.pop("type"), seq, created, updated, json.dumps(data))
        return self

    def _id_of(self, message: dict[str, Any]) -> str:
        return f"msg_{message['time']['created']}_{self.session_id}"

    def _save_files(self) -> Self:
        about = {"parentID": self.parent, "directory": self.cwd, "time": {"created": self.started}}
        files: dict[str, Any] = {f"session/p1/{self.session_id}": about}
        for message in self.messages:
            files[f"message/{self.session_id}/{self._id_of(message)}"] = message | {"parts": None}
            files |= {f"part/{self._id_of(message)}/prt_{n}": part for n, part in enumerate(message["parts"])}
        for name, record in files.items():
            (path := self.folder / "storage" / f"{name}.json").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(record))
        return self


def _in_version_2(message: dict[str, Any]) -> dict[str, Any]:
    first = message["parts"][0]
    data = {"type": message["role"], "time": message["time"], "finish": message.get("finish")}
    if message["role"] == "user":
        return data | {"type": "synthetic" if first.get("synthetic") else "user", "text": first["text"]}
    if first["type"] == "tool":
        state = first["state"]
        result = {"content": [{"type": "text", "text": state.get("output")}], "error": {"message": state.get("error")}}
        first = {"type": "tool", "id": first["callID"], "name": first["tool"], "state": state | result}
        first["time"] = {"completed": state["time"]["end"]}
    return data | {"content": [first]}
