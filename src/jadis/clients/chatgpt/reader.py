"""Read one conversation of a ChatGPT export. Its messages form a tree, whose other branches are edits and retries."""

from datetime import datetime
from decimal import Decimal

from jadis.clients.chatgpt.citations import without_markers
from jadis.clients.chats import Conversation, branch, document, paragraphs, placeholder
from jadis.clients.records import Record, list_at, parse_json, parse_milliseconds, table_at, text_at
from jadis.sessions.model import Role

_NOT_SAID = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
_LATEST_IN_SECONDS = 10**11  # A few messages have their time in milliseconds.


def read_conversation(record: Record) -> Conversation | None:
    if "mapping" not in record:
        return None
    nodes = table_at(record, "mapping")
    if (last := text_at(record, "current_node")) not in nodes:
        last = max(reversed(nodes), key=lambda name: _milliseconds(table_at(nodes[name], "message")), default="")
    path = branch({name: text_at(node, "parent") for name, node in nodes.items()}, last)
    messages = [(name, _time(each), *_said(each)) for name in path if (each := table_at(nodes[name], "message"))]
    name = text_at(record, "conversation_id") or text_at(record, "id")
    return Conversation(name, text_at(record, "title"), _time(record), messages)


def _said(message: Record) -> tuple[Role, str]:
    """Return who spoke, and what the page showed of it."""
    author, metadata = text_at(table_at(message, "author"), "role"), table_at(message, "metadata")
    content, recipient = table_at(message, "content"), text_at(message, "recipient") or "all"
    if author == "tool":
        return "assistant", _made_by_tool(content, metadata)
    is_hidden = metadata.get("is_visually_hidden_from_conversation") or message.get("channel") == "analysis"
    if is_hidden or text_at(content, "content_type") in _NOT_SAID:
        return "assistant", ""
    if author == "user":
        files = (each for each in list_at(metadata, "attachments") if not _is_image(each))
        return "person", paragraphs([_text(content), *(placeholder("file", text_at(each, "name")) for each in files)])
    if author == "assistant" and recipient == "all":
        return "assistant", without_markers(_text(content), metadata)
    return "assistant", _canvas(parse_json(_text(content))) if recipient.startswith("canmore.") else ""


def _is_image(attachment: object) -> bool:
    """Return whether an attachment is an image, which the message's parts list too."""
    return (text_at(attachment, "mime_type") or text_at(attachment, "mimeType")).startswith("image/")


def _text(content: Record) -> str:
    return paragraphs([text_at(content, "text"), *map(_part, list_at(content, "parts"))])


def _part(part: object) -> str:
    if isinstance(part, str):
        return part
    # What was said in voice mode has its transcript in `text`.
    return placeholder("image") if text_at(part, "content_type") == "image_asset_pointer" else text_at(part, "text")


def _canvas(call: object) -> str:
    """Word a document that the assistant wrote in the canvas, or the new text of its edits to one."""
    kind, _, language = text_at(call, "type").partition("/")
    edits = paragraphs(text_at(update, "replacement") for update in list_at(call, "updates"))
    written = document(text_at(call, "name"), text_at(call, "content"), language if kind == "code" else None)
    return written or document("edited", edits, "")


def _made_by_tool(content: Record, metadata: Record) -> str:
    """Return the two outputs that are the answer itself: a deep research report, and a generated image."""
    widget = parse_json(table_at(metadata, "chatgpt_sdk").get("widget_state"))
    if report := table_at(widget, "report_message"):
        return without_markers(_text(table_at(report, "content")), table_at(report, "metadata"))
    images = (table_at(table_at(part, "metadata"), "dalle") for part in list_at(content, "parts"))
    return paragraphs(placeholder("image", text_at(image, "prompt")) for image in images if image)


def _milliseconds(record: Record) -> float:
    time = float(Decimal(value)) if isinstance(value := record.get("create_time"), int | Decimal) else 0
    return time if time > _LATEST_IN_SECONDS else time * 1000


def _time(record: Record) -> datetime | None:
    return parse_milliseconds(_milliseconds(record))
