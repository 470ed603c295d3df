"""Read one conversation of a Claude.ai export. Its messages include those that were edited or retried away."""

import re
from collections import Counter

from jadis.clients.chats import Conversation, branch, document, paragraphs, placeholder, sources
from jadis.clients.records import Record, list_at, parse_time, table_at, text_at
from jadis.sessions.model import Role

_ROLES: dict[str, Role] = {"human": "person", "assistant": "assistant"}
_NO_PARENT = "00000000-0000-4000-8000-000000000000"
_LONGEST_UPLOAD = 20_000  # characters. A longer file is only named.
# Older replies hold their artifacts and thinking as tags, and a notice in place of each tool call.
_ARTIFACT = re.compile(r"<antArtifact\b([^>]*)>(.*?)(?:</antArtifact>|\Z)", re.S)
_NOT_SAID = re.compile(
    r"<antThinking>.*?(?:</antThinking>\s*|\Z)"
    r"|```\s*(?:This block is not supported on your current device|Viewing artifacts created via)[^`]*```\s*",
    re.S,
)


def read_conversation(record: Record) -> Conversation | None:
    if "chat_messages" not in record:
        return None
    messages = [
        (text_at(message, "uuid"), parse_time(message.get("created_at")), role, _text(message, role))
        for message in _latest_branch(list_at(record, "chat_messages"))
        if (role := _ROLES.get(text_at(message, "sender")))
    ]
    created = parse_time(record.get("created_at"))
    return Conversation(text_at(record, "uuid"), text_at(record, "name"), created, messages)


def _latest_branch(listed: list[object]) -> list[Record]:
    """Return the messages that lead to the latest. One with no known parent follows the one before it."""
    records = _in_order([each for each in listed if isinstance(each, dict)])
    messages = {text_at(each, "uuid") or str(at): each for at, each in enumerate(records)}
    parents, previous = {}, ""
    for name, message in messages.items():
        parent = text_at(message, "parent_message_uuid")
        parents[name], previous = parent if parent in messages or parent == _NO_PARENT else previous, name
    inner = set(parents.values())
    last = next((name for name in reversed(messages) if name not in inner), previous)
    return [messages[name] for name in branch(parents, last)]


def _in_order(messages: list[Record]) -> list[Record]:
    """Sort by time, since older exports may be out of order. They give a prompt and its reply the same time."""
    times = [time for each in messages if (time := parse_time(each.get("created_at")))]
    if len(times) < len(messages):
        return messages
    sharing = Counter(times)
    is_reply = [
        sharing[time] == 2 and each.get("sender") != "human" for time, each in zip(times, messages, strict=True)
    ]
    return [messages[at] for at in sorted(range(len(messages)), key=lambda at: (times[at], is_reply[at]))]


def _text(message: Record, role: Role) -> str:
    # `text` is a flattened copy of `content`, which only the oldest exports lack.
    blocks = list_at(message, "content") or [{"type": "text", "text": message.get("text")}]
    if role == "assistant":
        return paragraphs(map(_reply_block, blocks))
    typed = (text_at(block, "text") for block in blocks)  # What the service adds to a prompt has another field.
    attachments = list_at(message, "attachments")
    with_text = {text_at(each, "file_name") for each in attachments}
    files = (name for each in list_at(message, "files") if (name := text_at(each, "file_name")) not in with_text)
    return paragraphs([*typed, *map(_attachment, attachments), *(placeholder("file", name) for name in files)])


def _attachment(attachment: object) -> str:
    """Word an uploaded file, or a long paste, which the page turns into a file with no name of its own."""
    name, text = text_at(attachment, "file_name"), text_at(attachment, "extracted_content")
    pasted = f"<pasted_content>\n{text.strip()}\n</pasted_content>" if text.strip() else ""
    if re.fullmatch(r"(?:paste(?:-\d+)?\.txt)?", name):
        return pasted
    return paragraphs([placeholder("file", name), pasted if len(text) <= _LONGEST_UPLOAD else ""])


def _reply_block(block: object) -> str:
    arguments = table_at(block, "input")
    match text_at(block, "type"), text_at(block, "name"):
        case "thinking" | "tool_result", _:
            return ""
        case "tool_use", "artifacts":
            return _artifact(arguments) or document("edited", text_at(arguments, "new_str"), "")
        case "tool_use", "create_file":
            name = text_at(arguments, "path").rpartition("/")[2]
            language = None if name.endswith((".md", ".txt")) else name.rpartition(".")[2]
            return document(name, text_at(arguments, "file_text"), language)
    text = _ARTIFACT.sub(_tagged_artifact, _NOT_SAID.sub("", text_at(block, "text"))).strip()
    cited = (text_at(each, "details", "url") or text_at(each, "url") for each in list_at(block, "citations"))
    return text and text + sources(cited)


def _tagged_artifact(tag: re.Match[str]) -> str:
    return _artifact(dict(re.findall(r'(\w+)="([^"]*)"', tag[1])) | {"content": tag[2]}) + "\n"


def _artifact(artifact: Record) -> str:
    kind = text_at(artifact, "type")
    language = text_at(artifact, "language") or ("html" if kind == "text/html" else "")
    title, text = text_at(artifact, "title"), text_at(artifact, "content")
    return document(title, text, None if kind == "text/markdown" else language)
