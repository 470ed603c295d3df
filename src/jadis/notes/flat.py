"""Markdown for a short quotation, in which fences, rules, tables and headings would only be stray marks."""

import re

from jadis.text import is_fence

_RULE = re.compile(r"[-*_=|: ]{3,}")
_MARK = re.compile(r"(?P<heading>#{1,6} )|(?P<row>\|)|(?=[-*+] |\d\d?[.)] )")


def flattened(text: str) -> str:
    """Return it on one line, with its code inline. "•" opens each bullet or row, and "·" stands for any other break."""
    pieces: list[str] = []
    code: list[str] | None = None
    gap = " "
    for line in text.split("\n"):
        bare = line.strip()
        if is_fence(line):
            pieces.append(_inline(code))
            code = [] if code is None else None
        elif code is not None:
            code += bare.replace("`", "").split()
        elif not bare or _RULE.fullmatch(bare):
            continue
        elif mark := _MARK.match(bare := bare.replace("**", "")):
            said, gap = bare[mark.end() :], "\n"
            pieces += [gap, "- " + " – ".join(filter(None, map(str.strip, said.split("|")))) if mark["row"] else said]
        elif line[0].isspace():  # It goes on with the item above.
            pieces += [" ", bare]
        else:
            pieces += [gap, bare]
            gap = " "
    lines = "".join([*pieces, _inline(code)]).strip()
    return re.sub(r"(?:^|\n)[-*+] ", " • ", lines).replace("\n", " · ").lstrip()


def _inline(words: list[str] | None) -> str:
    return f" `{' '.join(words)}`" if words else ""


def in_lines(line: str) -> str:
    """Give a flattened text its breaks again, where there is room. An item that was cut off at its mark goes."""
    return re.sub(r" · | (?=• )", "\n", re.sub(r" [•·](?: \d\d?[.)])?…$", "…", line))
