"""Markdown to HTML that can do nothing but be read: raw HTML stays text, and no image is loaded."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_LONGEST_HIGHLIGHTED = 20_000  # characters. A longer block would keep its page waiting.
_OUTSIDE = re.compile(r"(?i)https?://|mailto:")
_BARE_ADDRESS = re.compile(r"""(https?://[^\s<>"`]*[^\s<>"`.,;:!?')\]…])""")
_WIKILINK = re.compile(r"!?\[\[([^\[\]|\n]{1,300})(?:\|([^\[\]\n]{1,300}))?\]\]")
_SPANS = {"highlight": re.compile(r"==([^\s=].{0,2000}?)(?<=\S)=="), "comment": re.compile(r"(?s)%%(.{0,2000}?)%%")}
_CALLOUT = re.compile(r"\[!([\w-]+)\][-+]? *(.*)\n?")
_TASK = re.compile(r"\[([ xX])\] ")
_OWN_COMMENT = re.compile(r" ?<!-- jadis [^<>\n]*-->")


def to_html(text: str, line: int | None = None, address: str = "") -> str:
    """Given the number of its first line, each block says its own in `data-line`.

    `address` is that of the note, if Obsidian's marks count in it and its links lead to other notes.
    """
    env = {"address": address}
    tokens = _blocks.parse(_OWN_COMMENT.sub("", text), env)
    for at, token in enumerate(tokens):
        if line and token.map and token.nesting >= 0:
            token.attrSet("data-line", line + token.map[0])
        if alignment := token.attrs.pop("style", None):  # The content policy allows no style attribute.
            token.attrSet("class", str(alignment).removeprefix("text-align:"))
        if token.type == "inline":
            token.children = _inline(_without_marker(token.content, tokens[max(at - 2, 0)]), env)
    html: str = _markdown.renderer.render(tokens, _markdown.options, env)
    return html


def line_to_html(text: str) -> str:
    """Render a line that is quoted in a list, where it may have code and emphasis, but no block."""
    text += "`" * (text.endswith("…") and text.count("`") % 2)  # It was cut short in the middle of some code.
    html: str = _markdown.renderer.render([Token("inline", "", 0, children=_inline(text, {}))], _markdown.options, {})
    return html


def _without_marker(text: str, container: Token) -> str:
    """Turn Obsidian's mark of a callout or a task into a class of the quote or the item that it opens."""
    if container.type == "blockquote_open" and (callout := _CALLOUT.match(text)):
        container.attrs |= {"class": "callout", "data-kind": callout[1]}
        return f"{callout[2]}\n{text[callout.end() :]}".strip()
    if container.type == "list_item_open" and (task := _TASK.match(text)):
        container.attrSet("class", "task" if task[1] == " " else "task done")
        return text[task.end() :]
    return text


def _inline(text: str, env: dict[str, str]) -> list[Token]:
    """Parse a block's text. Each link gets an address that is safe, or none, and each image becomes a link."""
    tokens: list[Token] = []
    is_linked = False
    for token in _markdown.parseInline(text, env)[0].children or ():
        if token.type == "image":
            name = f"Image: {token.content}" if token.content else "Image"
            tokens += [_text(name)] if is_linked else _link(name, _target(str(token.attrs["src"]), env))
        elif token.type == "text" and not is_linked:
            for at, piece in enumerate(_BARE_ADDRESS.split(token.content)):
                tokens += _link(piece, _target(piece, env)) if at % 2 else [_text(piece)]
        else:
            if token.type == "link_open":
                token.attrs = _target(str(token.attrs["href"]), env)
            is_linked = token.type == "link_open" or (is_linked and token.type != "link_close")
            tokens.append(token)
    return tokens


def _target(href: str, env: dict[str, str]) -> dict[str, Any]:
    """Return a link's attributes. Only the web, mail and other notes can be reached."""
    if _OUTSIDE.match(href):
        return {"href": href, "target": "_blank", "rel": "noopener noreferrer"}
    name = unquote(href.partition("#")[0])
    if href.startswith(("[[", "jadis://")):
        return {"href": f"#/read/{quote(href, safe='')}"}
    if env.get("address") and name.lower().endswith(".md") and ":" not in name:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(env["address"].removeprefix("jadis://")), name))
        return {"href": f"#/read/{quote(path, safe='')}"}
    return {"title": unquote(href)}


def _link(text: str, attributes: dict[str, Any]) -> list[Token]:
    return [Token("link_open", "a", 1, attrs=attributes), _text(text), Token("link_close", "a", -1)]


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (state.env.get("address") and (link := _WIKILINK.match(state.src, state.pos, state.posMax))):
        return False
    if not silent:
        state.push("link_open", "a", 1).attrs = {"href": f"[[{link[1]}]]"}
        state.push("text", "", 0).content = link[2] or link[1]
        state.push("link_close", "a", -1)
    state.pos = link.end()
    return True


def _span(state: StateInline, silent: bool) -> bool:
    """Read Obsidian's `==highlight==` or `%%comment%%`."""
    for name, pattern in _SPANS.items() if state.env.get("address") else ():
        if span := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                end, (state.pos, state.posMax) = state.posMax, span.span(1)
                state.push("span_open", "span", 1).attrs = {"class": name}
                state.md.inline.tokenize(state)
                state.push("span_close", "span", -1)
                state.posMax = end
            state.pos = span.end()
            return True
    return False


def _long_comment(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Read a comment that opens one line and closes another. It may hold several blocks."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    if not (state.env.get("address") and line(first).startswith("%%") and line(first).count("%%") == 1):
        return False
    last = next((number for number in range(first + 1, end) if "%%" in line(number)), None)
    if last is None or not line(last).endswith("%%"):
        return False
    if not silent:
        token = state.push("code_block", "code", 0)
        token.attrs, token.map = {"class": "comment"}, [first, last + 1]
        token.content, state.line = "\n".join(map(line, range(first, last + 1)))[2:-2].strip(), last + 1
    return True


def _code(renderer: Any, tokens: Sequence[Token], at: int, *_: object) -> str:
    token = tokens[at]
    lexer = len(token.content) <= _LONGEST_HIGHLIGHTED and _lexer(token.info.strip().partition(" ")[0].lower())
    code = highlight(token.content, lexer, HtmlFormatter(nowrap=True)) if lexer else escape(token.content)
    return f"<pre{renderer.renderAttrs(token)}><code>{code}</code></pre>\n"


@lru_cache(100)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


def _parser() -> MarkdownIt:
    return MarkdownIt("js-default", {"html": False, "breaks": True})


_blocks = _parser().disable("inline")
_blocks.block.ruler.after("fence", "comment", _long_comment, {"alt": ["paragraph"]})
_markdown = _parser()
_markdown.inline.ruler.before("link", "span", _span)
_markdown.inline.ruler.before("link", "wikilink", _wikilink)
_markdown.add_render_rule("fence", _code)
_markdown.add_render_rule("code_block", _code)
