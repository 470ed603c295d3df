"""What the catalogue stores and returns."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from jadis.journal.remembered import REMEMBERED, REPLACES, id_in
from jadis.system.files import joined

if TYPE_CHECKING:
    from jadis.facts.open_work import Work
    from jadis.sessions.digest import Digest
    from jadis.sessions.model import Role, Verb


class File(NamedTuple):
    id: int
    collection: str
    root: str
    relative: str
    docid: str
    stamp: int
    hints: str
    """What its collection tells of it: `Hints`, as JSON."""

    @property
    def path(self) -> str:
        return joined(self.root, self.relative)

    @property
    def chat_fields(self) -> dict[str, str] | None:
        """The fields that the config names for a chat log, and None for any other file."""
        fields: dict[str, str] | None = json.loads(self.hints)[2]
        return fields

    @property
    def uri(self) -> str:
        return f"jadis://{self.collection}/{self.relative}"


class Document(NamedTuple):
    """What a search returns once: a note, a chat log, a session or a journal line."""

    id: int
    file: int
    title: str
    kind: str
    date: str | None
    session_id: str | None = None
    """A journal line has one too: that of the session in which it was done."""
    agent: str | None = None
    project: str | None = None
    is_session: bool = False


class SessionRow(NamedTuple):
    document: Document
    short_id: str
    first_turn: float | None
    last_turn: float | None
    """Both are timestamps, and None for a note with no turn."""
    digest: "Digest"


class Settled(NamedTuple):
    """The first parts of a long session, and what they hand on to the next."""

    parts: int
    size: int
    lines: int
    checksum: int
    """The last three are those of the parts' bytes in the note."""
    sequel: tuple[int, int]
    """The size and the checksum of the bytes after them that their facts also drew on."""
    setting: int
    """A checksum of what else they were made from, such as the note's tags."""
    first_turn: float
    last_turn: float
    opens_with_lookup: bool
    digest: "Digest"
    work: "Work"


class Passage(NamedTuple):
    id: int
    document: int
    line: int
    heading: str
    date: str | None
    context: str | None
    """The headings to embed it with. None if it has no meaning to embed, like a list of commands."""
    text: str
    role: "Role | None" = None
    time: str | None = None
    exchange: int | None = None
    """In a session, a request and all that answers it share this number."""
    starts_in_code: bool = False
    """A fenced block of code that an earlier passage opened goes on in this one."""
    events: "Mapping[int, Verb]" = {}  # noqa: RUF012  # it is never changed
    """The kind of each event, by its line's place in `text`."""

    def without_events(self) -> str:
        """Return the text with each event left as an empty line, so that the other lines keep their numbers."""
        return "\n".join("" if at in self.events else line for at, line in enumerate(self.text.split("\n")))


class PassageSize(NamedTuple):
    id: int
    document: int
    date: str | None
    characters: int


class FactRow(NamedTuple):
    """A `Fact`, with the session that it comes from."""

    document: int
    kind: str
    key: str
    time: float
    line: int
    stored_details: str
    session_id: str
    agent: str
    project: str | None
    short_id: str
    cwd: str
    repository: str
    first_commit: str
    is_scripted: bool

    @property
    def details(self) -> Any:
        """They are parsed at each use, since most rows are only counted or passed over."""
        return json.loads(self.stored_details)


class TaskRow(NamedTuple):
    """An open checkbox, with its note's title and date."""

    document: int
    file: int
    text: str
    line: int
    title: str
    date: str | None


class ActionRow(NamedTuple):
    document: int
    """The journal line's own document or, for a minor action, its session's."""
    key: str
    date: str
    time: float
    action: str
    repo: str | None
    pointer: str | None
    title: str | None
    session_id: str | None
    agent: str | None
    project: str | None
    is_minor: bool
    replaced_by: "ActionRow | None" = None
    """It is not stored, but found when the row is read. After several replacements, it is the last."""

    @property
    def id(self) -> str | None:
        """The id of a line that was remembered. No other has one."""
        return id_in(self.key) if self.action in REMEMBERED else None

    @property
    def mark(self) -> str:
        """The mark of its repository, if its key carries one."""
        return self.key.partition(" ")[0].partition("_")[2]

    @property
    def replacement(self) -> str | None:
        """The day and the words of the line that replaced this one."""
        return f"{self.replaced_by.date} · {self.replaced_by.title}" if self.replaced_by else None


def with_replacements(rows: list[ActionRow], replacing: list[ActionRow]) -> list[ActionRow]:
    """Mark each row that one of the `replacing` lines, which come oldest first, names as the line that it replaces."""

    def last_of(row: ActionRow, start: int) -> ActionRow | None:
        for at, later in enumerate(replacing[start:], start):
            if later.pointer == f"{REPLACES}{row.id}" and later.time >= row.time:
                return last_of(later, at + 1) or later
        return None

    places = {line.key: at + 1 for at, line in enumerate(replacing)}
    return [row._replace(replaced_by=last_of(row, places.get(row.key, 0))) if row.id else row for row in rows]
