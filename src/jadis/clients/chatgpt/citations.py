"""Replace the markers that ChatGPT's page draws as citations, names and widgets."""

import re

from jadis.clients.chats import placeholder, sources
from jadis.clients.records import Record, list_at, parse_json, text_at

# Private-use characters open a marker, part its fields and close it. The older kind is 【3†source】.
_MARKER = re.compile(r"( ?)(\ue200([^\ue200\ue201\n]*)\ue201?|【[^【】†\n]*†[^【】\n]*】)|[\ue201-\ue206]")


def without_markers(text: str, metadata: Record) -> str:
    """Return a reply with each citation as its addresses, and each name as its words."""
    cited = _cited(text, metadata)

    def replacement(found: re.Match[str]) -> str:
        if words := _words(*(found[3] or "").split("\ue202")):
            return found[1] + words
        return sources(address.replace("?utm_source=chatgpt.com", "") for address in cited.get(found[2], ()))

    return _MARKER.sub(replacement, text)


def _words(kind: str, *fields: str) -> str:
    """Return what a marker adds to its sentence, if it is more than a citation."""
    if kind.endswith("entity") and fields:
        match parse_json(fields[0]):
            case [_, str(name), *_]:
                return name
    if kind in ("url", "video") and fields:
        return fields[0] + sources(field for field in fields[1:] if "://" in field)
    return placeholder("image") if kind in ("i", "image_group") else ""


def _cited(text: str, metadata: Record) -> dict[str, list[str]]:
    """Return the addresses that each marker stands for."""
    cited = {}
    for citation in list_at(metadata, "citations"):
        match citation:
            case {"start_ix": int(start), "end_ix": int(end)}:
                cited[text[start:end]] = [text_at(citation, "metadata", "url")]
    for reference in list_at(metadata, "content_references"):
        pages = [reference, *list_at(reference, "items"), *list_at(reference, "fallback_items")]
        if addresses := [address for page in pages if (address := text_at(page, "url"))]:
            cited[text_at(reference, "matched_text")] = addresses
    return cited
