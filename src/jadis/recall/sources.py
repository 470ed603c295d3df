"""Where a fact comes from. Whatever jadis derives is given with its date and its address."""

from datetime import datetime
from typing import Any, NamedTuple

from jadis.index.catalogue import Catalogue
from jadis.index.rows import ActionRow, FactRow


class Source(NamedTuple):
    date: str | None
    """Only a note of the user's may have none."""
    project: str | None
    session_id: str | None
    file: str
    line: int

    @property
    def address(self) -> str:
        return f"{self.file}:{self.line}"


def source_of(catalogue: Catalogue, row: FactRow | ActionRow, time: float = 0, line: int = 0) -> Source:
    """Return a row's source. A `time` and a `line` name another place in the same note."""
    date = day_of(time) if time else day_of_row(row)
    source = source_in(catalogue, row.document, date, line or line_of(catalogue, row))
    return source._replace(project=row.project, session_id=row.session_id)


def source_in(catalogue: Catalogue, document_id: int, date: str | None, line: int) -> Source:
    """Return the source that is this line of a document's file."""
    (document,) = catalogue.documents_by_id([document_id]).values()
    (file,) = catalogue.files_by_id([document.file]).values()
    return Source(date, document.project, document.session_id, file.uri, line)


def line_of(catalogue: Catalogue, row: FactRow | ActionRow) -> int:
    return row.line if isinstance(row, FactRow) else catalogue.first_passages(row.document, 1)[0].line


def day_of(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d}"


def day_of_row(row: FactRow | ActionRow) -> str:
    """Return the day on this machine. A journal line that the user wrote has no time, and its day starts its key."""
    return row.date if isinstance(row, ActionRow) and row.key.startswith(row.date) else day_of(row.time)


def flattened(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a fact's fields for JSON, with those of its source among them."""
    return {**{name: value for name, value in fields.items() if name != "source"}, **fields["source"]._asdict()}
