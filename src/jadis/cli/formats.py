"""Search results in each output format."""

import re

from jadis.cli.terminal import complain, say, say_json, styled
from jadis.search.results import Result, Results
from jadis.text import count

NAMES = ("json", "text", "files", "md", "csv", "xml")
_ON_REQUEST = ("body", "explain")


def show(results: Results[Result], name: str) -> None:
    if name == "text":
        _text(results)
        return
    for notice in results.notices:
        complain(notice)
    {"json": _json, "files": _files, "md": _markdown, "csv": _csv, "xml": _xml}[name](results)


def _text(results: Results[Result]) -> None:
    say(styled(count(len(results), "result") + "." if results else "No results.", "bold"), *results.notices)
    contexts_shown: set[str | None] = {None}
    for result in results:
        say()
        say(styled(f"{result.file}:{result.line}", "accent"), styled(f"{result.score:.0%}", "dim"), between="  ")
        say(styled(_title(result), "bold"), styled(_facts(result), "dim"), between=" · ")
        if result.context not in contexts_shown:
            contexts_shown.add(result.context)
            say(styled(f"Context: {result.context}", "dim"))
        if result.explain:
            say(styled(f"Score: {_flat(result.explain)}", "dim"))
        if text := result.body or result.snippet:
            say(text.rstrip("\n") if result.body else "  " + text)


def _title(result: Result) -> str:
    return f"{result.title} › {result.heading}" if result.heading not in (None, result.title) else result.title


def _facts(result: Result) -> str:
    return " · ".join(filter(None, (result.date, result.kind, result.project)))


def _flat(value: object) -> str:
    """A field as text, where only the parts of a score need wording."""
    if isinstance(value, dict):
        return " + ".join(f"{part} {score:.2f}" for part, score in value.items())
    return "" if value is None else str(value)


def _json(results: Results[Result]) -> None:
    say_json([result.as_dict() for result in results])


def _files(results: Results[Result]) -> None:
    for path in dict.fromkeys(result.path for result in results):
        say(path)


def _markdown(results: Results[Result]) -> None:
    from jadis.sessions.escape import code_span, escape

    for result in results:
        quoted = re.sub(r"(?m)^", "> ", escape(result.body or result.snippet))
        say(f"## {escape(_title(result))}\n\n{code_span(f'{result.file}:{result.line}')} · {escape(_facts(result))}")
        if result.explain:
            say(f"\nScore: {_flat(result.explain)}")
        say(f"\n{quoted}\n")


def _csv(results: Results[Result]) -> None:
    import csv
    import io

    columns = [name for name in Result._fields if name not in _ON_REQUEST or any(getattr(r, name) for r in results)]
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(_flat(getattr(result, column))) for column in columns] for result in results)
    say(table.getvalue(), end="")


def _cell(value: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if re.match(r"[\s\0-\x1f\x7f-\x9f]*[=+@-]", value) else value


def _xml(results: Results[Result]) -> None:
    from xml.etree import ElementTree

    root = ElementTree.Element("results")
    for result in results:
        element = ElementTree.SubElement(root, "result")
        for name, value in result.as_dict().items():
            ElementTree.SubElement(element, name).text = re.sub("[\ufffe\uffff]", "", _flat(value))
    ElementTree.indent(root)
    say(ElementTree.tostring(root, encoding="unicode"))
