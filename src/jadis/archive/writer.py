"""Add to the archive what a session holds that is not yet there."""

from collections.abc import Container
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Literal

from jadis.archive.abridged import Abridged, abridged
from jadis.archive.forgetting.forgotten import forgotten_sessions, forgotten_turns, list_as_forgotten
from jadis.archive.ledger import Ledger, session_name
from jadis.archive.migration import migrated
from jadis.archive.overview import can_link, links_of, with_overview
from jadis.archive.progress import entries_after_end, entries_held, entries_up_to
from jadis.archive.recovery.damage import read_despite_damage
from jadis.config import Config
from jadis.errors import JadisError
from jadis.journal.note import ActionRecord
from jadis.notes.obsidian import daily_note_format
from jadis.notes.properties import set_property
from jadis.privacy.redact import redact
from jadis.sessions.builder import NeedsWholeLogError
from jadis.sessions.model import Entry, Event, Session, Turn, group_turns, opener, short_id
from jadis.sessions.note import SessionNote, new_note
from jadis.sessions.titles import UNTITLED, quotes_a_request, request_as_title, title_from
from jadis.system.files import EditedError, as_text, explain, placeholder_of, read_bytes, read_text, write_atomically
from jadis.system.limits import LARGEST_NOTE
from jadis.system.projects import Project

Outcome = Literal["new", "updated", "waiting"] | None


class NoteWriter:
    def __init__(self, config: Config, ledger: Ledger, restoring: Container[str] = ()) -> None:
        self._config = config
        self._restoring = restoring
        self._ledger = ledger
        self._vanished = ledger.vanished()  # They may come back, so their names are not free.
        self._link_roots = _link_roots(config)
        self._daily_format = daily_note_format(config.vault or config.archive)
        self._machine = config.machine()
        self._kept_out = forgotten_sessions(config)
        self._forgotten = forgotten_turns(config)
        for session, keys in self._forgotten.items():
            ledger.claim(session, keys)
        self._abridged: dict[Path, Abridged] = {}
        self.actions: list[ActionRecord] = []
        """The actions of the sessions archived so far, for the journal."""
        self.new_notes: list[Path] = []

    def keeps_out(self, session: Session) -> bool:
        is_excluded = self._config.keeps_out(session.agent, session.id, session.cwd)
        return is_excluded or session_name(session.agent, session.id) in self._kept_out

    def may_cache(self, session: Session) -> bool:
        """Return whether all of a session's text may be kept. A fork also holds that of its origin."""
        keys = [entry.key for entry in session.entries] if self._kept_out else []
        return not self.keeps_out(session) and self._kept_out.isdisjoint(self._ledger.owners(keys).values())

    def archive(self, session: Session) -> Outcome:
        """Write what is new. Given only a log's last turns, it may raise `NeedsWholeLogError` instead."""
        name = session_name(session.agent, session.id)
        project = self._config.projects.of(session.cwd)
        if self._config.keeps_out(session.agent, session.id, session.cwd):
            return None
        if name in self._kept_out:
            self._claim_turns(session, name)
            return None
        if self._forgotten:
            session = self._without_borrowed_titles(session)
        outcome = self._write(session, name, project) if session.entries else None
        if session.actions:
            self._keep_actions(session, name, project)
        return outcome

    def _claim_turns(self, session: Session, name: str) -> None:
        """Mark a kept-out session's turns, so that no fork brings them in. A forgotten one's go on the list too."""
        self._ledger.claim(name, (opener(entries).key for entries in group_turns(session.entries)))
        if name in self._forgotten and (new := self._ledger.turns_of(name) - self._forgotten[name]):
            list_as_forgotten(self._config, name, new)
            self._forgotten[name] |= new

    def _without_borrowed_titles(self, session: Session) -> Session:
        """Drop the titles that a fork, and its actions, took from the words of a forgotten origin."""
        firsts = [opener(entries) for entries in group_turns(session.entries)]
        owners = self._ledger.owners([entry.key for entry in firsts])
        if not (replayed := [entry for entry in firsts if owners.get(entry.key) in self._forgotten]):
            return session
        titles = {request_as_title(entry.content) for entry in replayed if isinstance(entry.content, str)}
        records = [
            record._replace(action=record.action._replace(title=None)) if record.action.title in titles else record
            for record in session.actions
        ]
        return session._replace(title="", actions=records)

    def _keep_actions(self, session: Session, name: str, project: Project) -> None:
        """Keep a session's actions for the journal, except those that a fork only replays from its origin."""
        groups = group_turns(session.entries)
        owners = self._ledger.owners([opener(entries).key for entries in groups])
        replayed = {
            entry.time for entries in groups if owners.get(opener(entries).key, name) != name for entry in entries
        }
        paths = self._ledger.notes_of(name, self._machine)
        origin = session.agent, session.id, project.name, paths[0].stem if paths else ""
        self.actions += (record.done_in(*origin) for record in session.actions if record.time not in replayed)

    def _write(self, session: Session, name: str, project: Project) -> Outcome:
        if self._must_wait(session, name):
            return "waiting"
        for _ in range(3):
            with suppress(EditedError):  # The user has just saved the note, so start again from what they saved.
                notes = self._notes_of(name, abridge=session.earlier is not None)
                if session.earlier is not None and not self._leads_up_to(session, notes):
                    raise NeedsWholeLogError
                self._migrate(session, name, notes)
                restored = name in self._restoring and self._restore_start(session, name, project, notes)
                return self._add(session, name, project, notes) or restored or None
        return "waiting"

    def _leads_up_to(self, session: Session, notes: dict[Path, SessionNote]) -> bool:
        """Return whether the notes lack nothing before the last turns of a log, so that those are enough."""
        if not notes or any(note.is_first_format for note in notes.values()):
            return False
        *_, last = notes.values()
        return last["machine"] == self._machine and any(entry.key == last.last_key for entry in session.entries)

    def _must_wait(self, session: Session, name: str) -> bool:
        """Return whether the session's note is damaged or offloaded. Writing a second one would split the session."""
        damaged = self._ledger.damaged_notes_of(name, [entry.key for entry in session.entries])
        is_ours = (read_despite_damage(read_text(path))["machine"] in ("", self._machine) for path in damaged)
        return any(is_ours) or self._ledger.is_offloaded(name)

    def _notes_of(self, name: str, *, abridge: bool) -> dict[Path, SessionNote]:
        """Read a session's notes, leaving out copies. It has several if it went on elsewhere, or after a deletion."""
        by_start: dict[datetime | None, tuple[Path, SessionNote]] = {}
        ours = self._ledger.notes_of(name, self._machine)
        self._abridged.clear()
        for path in dict.fromkeys([*ours, *self._ledger.notes_of(name)]):
            try:
                data = read_bytes(path, LARGEST_NOTE)
                if short := abridge and abridged(path, data):
                    self._abridged[path] = short
                note = short.note if short else SessionNote(as_text(data, path))
                by_start.setdefault(note.time("started"), (path, note))
            except OSError as error:
                if path in ours[:1]:  # Only its own session is held up.
                    raise JadisError(f"its note {path} cannot be read ({explain(error)}). Restore it") from error
        return dict(by_start[start] for start in sorted(by_start, key=lambda time: time.timestamp() if time else 0))

    def _migrate(self, session: Session, name: str, notes: dict[Path, SessionNote]) -> None:
        """Bring this machine's notes of a session to the present format, on the disk and in `notes`."""
        as_written = partial(self._with_relative_path, folder=session.cwd)
        hide = partial(redact, extra=self._config.secret_patterns)
        for path, note in notes.items():
            if note.is_first_format and note["machine"] == self._machine:
                owners = self._ledger.owners([entry.key for entry in session.entries])
                replayed = {key for key, owner in owners.items() if owner != name}
                if new := migrated(note, session, replayed, as_written, hide):
                    needs_title = not session.title and quotes_a_request(note["title"], note.spans())
                    text = self._finished(new.text, is_mid_turn=new.is_mid_turn, is_new=True, needs_title=needs_title)
                    write_atomically(path, text, based_on=note.text)
                    self._ledger.record(path, name, self._machine, new.last_key, (span.key for span in new.spans()))
                    notes[path] = SessionNote(text)

    def _finished(self, text: str, *, is_mid_turn: bool, is_new: bool, needs_title: bool) -> str:
        """Complete a note's text with what follows from its turns. Only a new one gains an overview."""
        note = SessionNote(set_property(text, "mid_turn", is_mid_turn))
        if note.is_first_format:
            return text
        started = note.time("started") if is_new else None
        links = links_of(started.date(), note["project"], self._daily_format) if started else None
        text = with_overview(note, links)
        # A pull request or a commit may say more than the first request did, so the title follows the session.
        return note.retitled(title_from(note.spans()), text) if needs_title else text

    def _restore_start(self, session: Session, name: str, project: Project, notes: dict[Path, SessionNote]) -> Outcome:
        """Write again the start of a session whose first note vanished, and which has gone on in another."""
        if not (spans := [span for note in notes.values() for span in note.spans()]):
            return None
        start = list(takewhile(lambda entry: entry.time < spans[0].time, session.entries))
        return (
            self._add(session._replace(entries=start, is_mid_turn=False), name, project, {}, afresh=True)
            if start
            else None
        )

    def _add(
        self, session: Session, name: str, project: Project, notes: dict[Path, SessionNote], *, afresh: bool = False
    ) -> Outcome:
        """Add what the notes lack to this machine's latest one, or to a new one."""
        path = next((path for path, note in reversed(notes.items()) if note["machine"] == self._machine), None)
        note = notes[path] if path else None
        if note and note.is_newer_format:
            raise JadisError(f"{path} was written by a newer jadis. Upgrade to add to it")
        archived_up_to = "" if afresh else (note and note.last_key) or self._ledger.last_key(name) or ""
        if session.is_fragment and archived_up_to:
            return None  # its conclusion came with the session's own log

        groups = group_turns(session.entries)
        as_written = partial(self._with_relative_path, folder=session.cwd)
        reached = [entries_held(each, groups, as_written) for each in notes.values()]
        held = max([*reached, 0 if note else entries_up_to(archived_up_to, groups)])
        new, origin = self._unarchived(groups, name, held, note, afresh=afresh)
        is_current = bool(note and not note.is_first_format)
        if not is_current and all(entry.is_addition for _, entries in new for entry in entries):
            new = []  # They follow the end of a note that was deleted, edited, or written on another machine.
        turns = [turn for first, entries in new if (turn := self._turn(first, entries, session.cwd))]
        last_key = "" if session.is_fragment else session.entries[-1].key
        times = [entry.time for _, entries in new for entry in entries]
        if path and note:
            has_moved_on = is_current and not session.is_fragment and note.is_mid_turn != session.is_mid_turn
            if not turns and not note.takes_title(session.title) and not has_moved_on:
                return None
            text = note.extended(turns, session.title, max(times, default=None), last_key if turns else archived_up_to)
        elif turns:
            if placeholder_of(path := self._free_path(session, turns[0])).exists():
                return "waiting"
            about = self._about(session, project, origin)
            title = session.title or next((each["title"] for each in notes.values()), UNTITLED)
            text = new_note(about, title, turns, max(times), last_key)
        else:
            return None
        # A title that the client once gave stays, and so does the one that a later note took from the first.
        needs_title = not session.title and (note["title"] == title_from(note.spans()) if note else not notes)
        text = self._finished(text, is_mid_turn=session.is_mid_turn, is_new=not note, needs_title=needs_title)
        self._save(path, text, note)
        self._ledger.record(path, name, self._machine, last_key, (first.key for first, _ in new))
        if not note:
            self.new_notes.append(path)
        return "updated" if note else "new"

    def _save(self, path: Path, text: str, old: SessionNote | None) -> None:
        if old and (short := self._abridged.get(path)):
            write_atomically(path, short.whole(text), based_on=short.data)
        else:
            write_atomically(path, text, durable=old is not None, based_on=old.text if old else None)

    def _unarchived(
        self, groups: list[list[Entry]], name: str, held: int, note: SessionNote | None, *, afresh: bool
    ) -> tuple[list[tuple[Entry, list[Entry]]], str]:
        """Return the entries to add, under their turn's opener, and the id of the session that this one replays.

        The first `held` entries are not looked at again, so what the user deleted stays deleted.
        """
        owners = self._ledger.owners([opener(entries).key for entries in groups])
        shown = dict.fromkeys(span.key for span in note.spans()) if note else {}
        # Past the point that a note has reached, the ledger's word does not count: the note may be an older version.
        trusts_ledger = not (afresh or (note and held))
        new, origin, end = [], "", 0
        for entries in groups:
            first = opener(entries)
            key, start, end = first.key, end, end + len(entries)
            if owners.get(key, name) != name:
                origin = owners[key].partition("/")[2] if start >= held else origin
            elif start < held:
                new.append((first, entries[held - start :]))
            elif key not in shown and not (trusts_ledger and key in owners):
                new.append((first, entries))
            elif note and not held and key == next(reversed(shown), None):
                new.append((first, entries_after_end(note, entries)))
        return [(first, entries) for first, entries in new if entries], origin

    def _turn(self, first: Entry, entries: list[Entry], folder: str) -> Turn | None:
        parts = [self._with_relative_path(entry.content, folder) for entry in entries if entry.content]
        return Turn(first.key, first.role, first.time, parts, first.label) if parts else None

    def _with_relative_path(self, part: str | Event, folder: str) -> str | Event:
        if isinstance(part, str) or part.verb not in ("read", "changed"):
            return part
        link = _link_target(part.subject, self._link_roots) if part.verb == "changed" else ""
        return Event(part.verb, self._config.projects.of(folder).relative(part.subject, folder), link)

    def _about(self, session: Session, project: Project, origin: str) -> dict[str, str]:
        about = {"project": project.name, "branch": session.branch, "cwd": session.cwd}
        about |= {"agent": session.agent, "machine": self._machine, "session_id": session.id}
        optional = {"forked_from": origin or session.forked_from, "scripted": "true" * session.scripted}
        if project.repository:
            first_commit = self._config.projects.first_commit(project.main)
            optional |= {"repository": project.repository, "first_commit": first_commit}
        return about | {name: value for name, value in optional.items() if value}

    def _free_path(self, session: Session, first: Turn) -> Path:
        started = first.time.astimezone()
        stem = f"{started:%Y-%m-%d-%H%M}-{short_id(session.agent, session.id)}"
        path = self._config.sessions_folder / f"{started:%Y-%m}" / f"{stem}.md"
        copy = 1
        while (path.exists() and path.stat().st_size) or path in self._vanished:
            copy += 1
            path = path.with_stem(f"{stem}-{copy}")
        return path


def _link_roots(config: Config) -> list[str]:
    """List the folders that wikilinks start from: the Obsidian vaults, and then the user's collections."""
    folders = [collection.path for collection in config.collections if not collection.built_in]
    vaults = [above for folder in folders for above in (folder, *folder.parents) if (above / ".obsidian").is_dir()]
    return [form.as_posix() + "/" for root in (*vaults, *folders) for form in (root, root.resolve())]


def _link_target(path: str, roots: list[str]) -> str:
    """Return the wikilink that puts a session among a changed note's backlinks, if Obsidian can link to the file."""
    path = path.replace("\\", "/")
    root = next((root for root in roots if path.startswith(root)), None) if path.endswith(".md") else None
    target = path[len(root) : -3] if root else ""
    return target if can_link(target) else ""
