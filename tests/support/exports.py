"""Invented data exports of ChatGPT and Claude.ai."""

import json
import uuid
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self


class Chat:
    """Builds a conversation, a minute to a message: `ChatGPTChat("Pears").user("Hi").assistant("Hello").record()`."""

    def __init__(self, title: str, start: str = "2024-03-09T09:00:00Z") -> None:
        self.title, self.id = title, str(uuid.uuid5(uuid.NAMESPACE_URL, title))
        self.start = self.time = datetime.fromisoformat(start)
        self.messages: list[tuple[str, str | None, datetime, str, Any, dict[str, Any]]] = []
        self.path: list[str] = []

    def say(self, role: str, content: Any, /, **fields: Any) -> Self:
        name = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{self.id}/{len(self.messages)}"))
        self.messages.append((name, self.path[-1] if self.path else None, self.time, role, content, fields))
        self.path.append(name)
        self.time += timedelta(minutes=1)
        return self

    def user(self, content: Any, **fields: Any) -> Self:
        return self.say("user", content, **fields)

    def assistant(self, content: Any, **fields: Any) -> Self:
        return self.say("assistant", content, **fields)

    def back(self, count: int) -> Self:
        """Go back, as an edit or a retry does. The messages stay in the export."""
        del self.path[-count:]
        return self

    def fork(self, title: str, start: str) -> Self:
        fork = type(self)(title, start)
        fork.messages, fork.path = [*self.messages], [*self.path]
        return fork


class ChatGPTChat(Chat):
    agent = "chatgpt"

    def record(self) -> dict[str, Any]:
        mapping = {"root": {"id": "root", "parent": None, "message": None}}
        for name, parent, time, role, said, fields in self.messages:
            content = {"content_type": "text", "parts": [said]} if isinstance(said, str) else said
            message = {"id": name, "author": {"role": role}, "create_time": time.timestamp(), "content": content}
            mapping[name] = {"id": name, "parent": parent or "root", "message": message | {"recipient": "all"} | fields}
        about = {"conversation_id": self.id, "title": self.title, "create_time": self.start.timestamp()}
        return about | {"mapping": mapping, "current_node": self.path[-1] if self.path else "root"}


class ClaudeChat(Chat):
    agent = "claude-ai"

    def record(self) -> dict[str, Any]:
        messages = [
            {
                "uuid": name,
                "parent_message_uuid": parent or "00000000-0000-4000-8000-000000000000",
                "sender": "human" if role == "user" else role,
                "created_at": time.isoformat(),
                "content": [{"type": "text", "text": said}] if isinstance(said, str) else said,
            }
            | fields
            for name, parent, time, role, said, fields in self.messages
        ]
        return {"uuid": self.id, "name": self.title, "created_at": self.start.isoformat(), "chat_messages": messages}


def as_json(*chats: Any) -> str:
    return json.dumps([chat.record() if isinstance(chat, Chat) else chat for chat in chats])


def write_zip(path: Path, files: dict[str, str | bytes], compression: int = zipfile.ZIP_DEFLATED) -> Path:
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def export(folder: Path, *chats: Any) -> Path:
    return write_zip(folder / "export.zip", {"conversations.json": as_json(*chats), "user.json": "{}"})
