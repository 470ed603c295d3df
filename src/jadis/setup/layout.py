"""Write JSON over its earlier text, so that what did not change keeps its spelling and its lines."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_LEAD = re.compile(r'(\s*)(?:("(?:[^"\\]|\\.)*")\s*:\s*)?')


class _Member(NamedTuple):
    space: str
    lead: str
    """The space, then the key and colon if it has them."""
    name: str
    """Its key, or in a list its value."""
    source: str


def written_over(text: str, value: Any) -> str:
    source = text.strip()
    if not source:
        return _fresh(value, "\n", "  ") + "\n"
    indent = re.search(r"\n([ \t]+)\S", source)
    return text.replace(source, _updated(source, value, "\n", indent[1] if indent else "  "), 1)


def _updated(source: str, value: Any, space: str, indent: str) -> str:
    old = json.loads(source)
    if json.dumps(old) == json.dumps(value):
        return source
    if not (old and value and type(old) is type(value) and isinstance(value, dict | list)):
        return _fresh(value, space, indent)
    members = list(_members(source))
    known = {member.name: member for member in members}
    space = members[-1].space or " "
    parts = []
    for key, item in value.items() if isinstance(value, dict) else ((json.dumps(item), item) for item in value):
        if member := known.get(key):
            parts.append(member.lead + _updated(member.source, item, member.space, indent))
        else:
            label = f"{_fresh(key, '', '')}: " if isinstance(value, dict) else ""
            parts.append(space + label + _fresh(item, space, indent))
    return source[0] + ",".join(parts) + source[len(source[:-1].rstrip()) :]


def _members(source: str) -> Iterator[_Member]:
    """Of an object or list that is valid and not empty."""
    start = 1
    while start and (lead := _LEAD.match(source, start)):
        value, end = json.JSONDecoder().raw_decode(source, lead.end())
        yield _Member(lead[1], lead[0], json.loads(lead[2]) if lead[2] else json.dumps(value), source[lead.end() : end])
        start = source.find(",", end) + 1


def _fresh(value: Any, space: str, indent: str) -> str:
    """On several lines if the space before it starts one."""
    _, newline, margin = space.rpartition("\n")
    text = json.dumps(value, indent=indent if newline else None, ensure_ascii=False).replace("\n", "\n" + margin)
    return text.encode(errors="backslashreplace").decode()  # half an emoji keeps its escape
