"""Archive the conversations of data exports.

An export is read to its end before anything is written, so a damaged one changes nothing. Meanwhile its sessions wait,
already redacted, in a temporary file.
"""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import IO, NamedTuple

from jadis import clients
from jadis.archive.ledger import Ledger, session_name
from jadis.archive.update import update_archive
from jadis.archive.writer import NoteWriter
from jadis.clients.chats import Conversation
from jadis.clients.export_files import NotAnExportError, find_files, read_items
from jadis.clients.exports import Importable
from jadis.config import Config
from jadis.errors import JadisError
from jadis.sessions.builder import build_sessions
from jadis.sessions.model import Session, group_turns, opener
from jadis.system.drives import naming_a_full_disk
from jadis.system.files import explain, locked, make_private_folder
from jadis.system.jobs import Reporter


class Imported(NamedTuple):
    """How many conversations had each outcome."""

    new: int = 0
    updated: int = 0
    unchanged: int = 0
    kept_out: int = 0
    """They were forgotten, or are excluded."""
    empty: int = 0
    skipped: int = 0
    """They could not be archived, and a warning says why."""

    def describe(self) -> str:
        words = {"kept_out": "forgotten or excluded", "empty": "with no text"}
        counts = (f"{number:,} {words.get(name, name)}" for name, number in self._asdict().items() if number)
        return f"Conversations: {', '.join(counts)}."


def import_exports(config: Config, reporter: Reporter, paths: Sequence[Path]) -> Imported:
    config.require_archive()
    _ = config.secret_patterns  # A bad pattern stops the import here, rather than once for each conversation.
    make_private_folder(state := config.places.state)
    # The system's temporary folder may be held in memory.
    with naming_a_full_disk(state), tempfile.TemporaryFile(dir=state) as file:
        batch = _Batch(config, reporter, file)
        for path in paths:
            batch.read(path)
        update_archive(config, reporter)  # It repairs the ledger, and finishes a move or a `forget`.
        with locked(state / "archive.lock"):
            batch.write(Config(config.places))
    return Imported(**batch.outcomes)


class _Batch:
    """The sessions that wait to be written, and what has become of the others."""

    def __init__(self, config: Config, reporter: Reporter, file: IO[bytes]) -> None:
        self._config, self._reporter, self._file = config, reporter, file
        self._clients = clients.having(Importable)
        self._waiting: list[tuple[float, int]] = []
        """When each conversation was created, and where its session is in the file."""
        self.outcomes: Counter[str] = Counter()

    def read(self, path: Path) -> None:
        found, kept = 0, len(self._waiting)
        for file in find_files(path, [glob for client in self._clients for glob in client.export_files]):
            for agent, conversation in self._conversations(file):
                found += 1
                self._add(agent, conversation)
        if not found:
            raise NotAnExportError(path)
        if len(self._waiting) == kept:
            raise JadisError(f"No conversation in {path} gave any text. Its format may have changed: upgrade jadis.")

    def _conversations(self, file: Traversable) -> Iterator[tuple[str, Conversation]]:
        number, unknown = 0, []
        for number, item in enumerate(read_items(file), 1):
            readings = ((client.name, client.conversation(item)) for client in self._clients if isinstance(item, dict))
            if known := next(((name, each) for name, each in readings if each and each.id), None):
                yield known
            else:
                unknown.append(number)
        if unknown and len(unknown) == number:
            raise NotAnExportError(file)
        for number in unknown:
            self._skip(f"item {number:,} of {file}", "it is not a conversation, or has no id")

    def _add(self, agent: str, conversation: Conversation) -> None:
        try:
            (session,) = build_sessions(agent, conversation.steps(), self._config) or list[Session]()
        except Exception as error:  # No conversation, whatever is in it, may keep the others from being archived.
            self._skip(f"the conversation {conversation.id}", explain(error))
            return
        if session.entries:
            self._waiting.append(((conversation.created or session.entries[-1].time).timestamp(), self._file.tell()))
            pickle.dump(session, self._file)
        else:
            self.outcomes["empty"] += 1

    def write(self, config: Config) -> None:
        """Write the oldest first, so that a conversation gets its own turns before a fork that repeats them."""
        with closing(Ledger(config)) as ledger:
            ledger.look_at_notes()
            writer = NoteWriter(config, ledger)
            for _, at in self._reporter.track(sorted(self._waiting), len(self._waiting), "Importing conversations"):
                self._file.seek(at)
                session: Session = pickle.load(self._file)
                try:
                    outcome = writer.archive(_without_old_title(session, ledger))
                    if outcome == "waiting":
                        raise JadisError("its note is damaged or offloaded. Restore it, then import again")
                except JadisError as error:
                    self._skip(f"the conversation {session.id}", str(error))
                    continue
                self.outcomes[outcome or ("kept_out" if writer.keeps_out(session) else "unchanged")] += 1
            ledger.commit()

    def _skip(self, what: str, why: str) -> None:
        self._reporter.warn(f"Skipped {what}: {why}.")
        self.outcomes["skipped"] += 1


def _without_old_title(session: Session, ledger: Ledger) -> Session:
    """Drop the title of a conversation whose note has gone further, so that an older export renames nothing."""
    last, keys = ledger.last_key(session_name(session.agent, session.id)), [entry.key for entry in session.entries]
    turns = [opener(entries).key for entries in group_turns(session.entries)]
    is_older = last and last not in keys and len(ledger.owners(turns)) == len(turns)
    return session._replace(title="") if is_older else session
