"""The public Python API. It only wires the parts together, and imports each where it is used.

Updating and reading are here. Each other group of methods is a base class of `Memory`, in a module of its own.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from jadis.config import Config
from jadis.errors import JadisError, NotFoundError
from jadis.memory.base import Answer
from jadis.memory.collections import CollectionMethods
from jadis.memory.facts import FactMethods
from jadis.memory.installing import InstallingMethods
from jadis.memory.session import SessionMethods
from jadis.system.jobs import Reporter, WarningKeeper

if TYPE_CHECKING:
    from jadis.archive.forgetting.forget import Forgetting
    from jadis.archive.importing import Imported
    from jadis.archive.recovery.recover import MissingNote
    from jadis.archive.update import NamedLog
    from jadis.index.backlog import Embedded
    from jadis.index.store import Index
    from jadis.recall.actions import ActionInfo
    from jadis.recall.file import FileSession
    from jadis.recall.outline import Outline
    from jadis.recall.resume import Resumption
    from jadis.recall.timeline import Timeline
    from jadis.recall.topic import Topic
    from jadis.search.engine import Search
    from jadis.search.filters import Day, Names
    from jadis.search.lookup import NoteInfo, NoteLookup, NoteText
    from jadis.search.options import SearchOptions
    from jadis.search.results import Result, Results
    from jadis.setup.status import Status
    from jadis.setup.suggestions import Suggestions
    from jadis.web.graph import GraphPage


class Update(NamedTuple):
    new_sessions: int
    updated_sessions: int
    actions: int
    added: int
    changed: int
    removed: int
    notes: int


class Memory(InstallingMethods, SessionMethods, CollectionMethods, FactMethods):
    """The user's notes, sessions and actions.

    It holds nothing open between calls, so each call sees the latest settings and notes. `home` names a home folder
    to use in place of the user's own; `reporter` hears of progress and warnings. `caller` says which session is
    asking, and from which folder; by default that is read from this process's environment, at each call.
    """

    # Keeping up

    def update(self, *, rebuild: bool = False) -> Update:
        """Archive what the agents' logs hold that is new, then index what changed."""
        from jadis.index.receipt import Receipt
        from jadis.setup.health import clear_failure

        receipt = Receipt(self._config())
        if not rebuild and (total := receipt.notes_if_it_holds(self._reporter)) is not None:
            clear_failure(self._places, "update")
            return Update(0, 0, 0, 0, 0, 0, total)
        done, is_complete = self._update(reporter := WarningKeeper(self._reporter), rebuild=rebuild)
        if is_complete:
            receipt.save(done.notes, reporter.warnings)
        return done

    def _update(
        self, reporter: Reporter, *, rebuild: bool = False, named: Sequence[NamedLog] = ()
    ) -> tuple[Update, bool]:
        """Return what an update did, and whether it left no session waiting."""
        from jadis.archive.update import update_archive
        from jadis.index.purge import update_or_purge
        from jadis.setup.health import clear_failure

        config = Config(self._places)
        try:
            with self._indexer(config).head_start() as head_start:
                jobs = head_start.jobs if head_start else None
                archived = update_archive(config, reporter, reread=rebuild, named=named, note_jobs=jobs)
                begun = head_start.finish() if head_start else None
        except JadisError:  # what stops the archive must not stop the index too
            update_or_purge(Config(self._places), reporter, rebuild=False)
            raise
        indexed = update_or_purge(Config(self._places), reporter, rebuild=rebuild, begun=begun)
        clear_failure(self._places, "update")
        return Update(archived.new, archived.updated, archived.actions, *indexed), not archived.waiting

    def import_export(self, path: str | Path, *more: str | Path) -> Imported:
        """Archive and index what is new in ChatGPT or Claude.ai data exports: each a ZIP, its folder or its JSON."""
        from jadis.archive.importing import import_exports
        from jadis.index.purge import update_or_purge
        from jadis.system.workers import sparing_memory

        done = import_exports(self._config(), self._reporter, [Path(each).expanduser() for each in (path, *more)])
        with sparing_memory():
            update_or_purge(self._config(), self._reporter, rebuild=False)
        return done

    def update_in_background(self) -> None:
        """Be the process that hooks start: lower this process's priority for good, update, then embed."""
        from jadis.live.background import run_update

        run_update(self._places, lambda named: self._update(self._reporter, named=named) if named else self.update())

    def forget(self, session_id: str, *, dry_run: bool = False) -> Forgetting:
        """Remove a session from the archive, the journal and the index, for good. `dry_run` only says what would go."""
        from jadis.archive.forgetting.forget import forget, session_without_note
        from jadis.archive.ledger import session_name
        from jadis.recall.outline import named_session

        try:
            named = self._read(lambda config, index: named_session(config, index, session_id))
            session = session_name(named.agent, named.session_id)
        except NotFoundError:
            if not (session := session_without_note(self._config(), session_id)):
                raise
        found = forget(self._config(), session, dry_run=dry_run)
        if not dry_run:
            self.update()
        return found

    def recover(
        self, ids: str | Sequence[str] = (), *, dismiss: bool = False, dry_run: bool = False
    ) -> list[MissingNote]:
        """Write the session notes that went missing again, from their logs: all of them, or those of some sessions.

        `dismiss` takes them as deleted on purpose instead, and `dry_run` only lists them.
        """
        from jadis.archive.recovery.recover import recover

        ids = [ids] if isinstance(ids, str) else ids
        notes = recover(self._config(), self._reporter, ids, dismiss=dismiss, dry_run=dry_run)
        if notes and not dry_run:
            self.update()
        return notes

    def embed(self, *, force: bool = False, model: str | Path | None = None) -> Embedded:
        """Turn search by meaning on, and embed each passage that has no vector, or with `force` all of them.

        The first call downloads the model, unless `model` names a folder that holds its files. If the
        setting `rerank` is on, the reranker is downloaded too.
        """
        from jadis.index.embedder import Embedder
        from jadis.setup.health import clear_failure

        Embedder(self._config(), self._reporter).switch_on(Path(model).expanduser() if model else None)
        self.update()
        embedded = Embedder(self._config(), self._reporter).embed(force=force)
        clear_failure(self._places, "embed")
        if self._config().rerank and not model:
            self.install_reranker()
        return embedded

    def install_reranker(self, *, model: str | Path | None = None) -> None:
        """Download the model that reranks a query's results, once, unless `model` names a folder with its files."""
        from jadis.models.install import install
        from jadis.models.specs import RERANKER

        install(RERANKER, self._places, Path(model).expanduser() if model else None)

    def status(self) -> Status:
        """Return what is in the memory, and the problems that need attention."""
        from jadis.index.access import Indexer
        from jadis.setup.status import status

        config = Config(self._places)
        return Indexer(config, self._reporter).inspect(lambda index: status(config, index))

    def suggestions(self) -> Suggestions:
        """Return a day to recall and words to search for, taken from the user's own history."""
        from jadis.setup.suggestions import suggest

        return suggest(self.recall("last 10 years"), self.ls)

    # Reading

    def search(self, text: str, **options: Unpack[SearchOptions]) -> Results[Result]:
        """Search by keyword."""
        return self._find(lambda search: search.by_keywords(text), options)

    def vsearch(self, text: str, **options: Unpack[SearchOptions]) -> Results[Result]:
        """Search by meaning. Raises `NoVectorsError` until `embed` has run."""
        return self._find(lambda search: search.by_meaning(text), options)

    def query(self, text: str, **options: Unpack[SearchOptions]) -> Results[Result]:
        """Search by keyword and meaning together. With no vectors, by keyword alone, and a notice says so."""
        return self._find(lambda search: search.by_both(text), options)

    def get(self, reference: str, *, line: int | None = None, count: int | None = None) -> NoteText:
        """Return a note, or `count` of its lines from `line` on."""
        return self._look_up(lambda notes: notes.get(reference, line, count))

    def multi_get(self, pattern: str, *, count: int | None = None) -> list[NoteText]:
        """Return the notes that match a glob, or the first `count` lines of each."""
        return self._look_up(lambda notes: notes.get_many(pattern, count))

    def ls(self, collection: str | None = None) -> list[NoteInfo]:
        """List the notes of one collection, or of all."""
        return self._look_up(lambda notes: notes.notes(collection))

    def recall(
        self, period: str | None = None, *, project: Names = None, agent: Names = None, everything: bool = False
    ) -> Timeline:
        """Return the sessions active in a period: by default the last 7 days, without scripted and empty ones."""
        from jadis.periods import parse_period
        from jadis.recall.timeline import Sessions

        days = parse_period(period or "last 7 days")
        return self._read(lambda _, index: Sessions(index, project, agent).timeline(days, everything=everything))

    def recall_session(self, session_id: str, *, budget: int | None = None) -> Outline:
        """Return the outline of the session that has this id, or an id that starts with it.

        With a `budget`, it keeps the steps whose text fits in that many tokens, and `steps.gaps` locates the others.
        """
        from jadis.recall.outline import named_session, outline
        from jadis.views.timeline import outline_length

        return self._read(lambda config, ix: outline(named_session(config, ix, session_id), budget, outline_length))

    def recall_topic(
        self,
        *wordings: str,
        period: str | None = None,
        collection: Names = None,
        project: Names = None,
        agent: Names = None,
        budget: int = 2000,
        semantic: bool = False,
    ) -> Topic:
        """Return the state of a subject, in about `budget` tokens. Meaning is used if keywords find little."""
        from jadis.recall.topic import topic
        from jadis.search.options import FilterOptions

        filters = FilterOptions(collection=collection, project=project, agent=agent, since=period, until=period)
        return self._read(lambda config, index: topic(config, index, self._caller, wordings, filters, budget, semantic))

    def recall_file(
        self, path: str | Path, *, project: Names = None, agent: Names = None, everything: bool = False
    ) -> Results[FileSession]:
        """Return the sessions that read or changed a file: 20 of them, unless `everything` is asked for."""
        from jadis.recall.file import file_history
        from jadis.recall.timeline import Sessions

        name, here = os.fspath(path), (self._caller.folder, Config(self._places).projects)
        return self._read(lambda _, ix: file_history(Sessions(ix, project, agent), name, *here, everything=everything))

    def resume(self, session_id: str, *, agent: str | None = None) -> Resumption:
        """Return the command that reopens a session, and its folder. Nothing is started."""
        from jadis.recall.outline import named_session
        from jadis.recall.resume import resumption

        def ask(config: Config, index: Index) -> Resumption:
            session = named_session(config, index, session_id)
            return resumption(config, index.catalogue, self._caller.folder, session, agent)

        return self._read(ask)

    def graph(
        self,
        period: str | None = None,
        *,
        project: Names = None,
        agent: Names = None,
        everything: bool = False,
        served: bool = False,
    ) -> GraphPage:
        """Return a web page that draws a period's sessions, files and actions: by default the last 30 days.

        A `served` page is for a frame of the server's own origin, with no `sandbox`. Its sessions and notes open
        `/#/read/ADDRESS` in the top window, where `ADDRESS` is URL-encoded and is one that `get` accepts. It makes no
        request, and takes light or dark from the frame's `color-scheme`.

        As a frame's `srcdoc` it inherits the outer page's Content Security Policy, which must allow `img-src data:`
        and the `script` and `style` of `jadis.web.graph.hashes()`.
        """
        from jadis.web.graph import graph_page

        timeline = self.recall(period or "last 30 days", project=project, agent=agent, everything=everything)
        readable = self._read(lambda _, index: index.catalogue.files()) if served else None
        return graph_page(timeline, self._config(), readable)

    # The journal

    def actions(
        self,
        text: str = "",
        *,
        repo: str | None = None,
        project: Names = None,
        since: Day = None,
        until: Day = None,
        everything: bool = False,
    ) -> Results[ActionInfo]:
        """Return journal lines, newest first. `everything` adds the minor actions: commits, pushes and comments."""
        from jadis.recall.actions import find_actions
        from jadis.search.filters import days

        return self._read(lambda _, index: find_actions(index, text, repo, project, days(since, until), everything))

    def check(self, actions: list[ActionInfo]) -> list[ActionInfo]:
        """Return the same lines with the state that the user's own `gh` or `glab` gives now. Nothing is stored."""
        from jadis.journal.check import check

        states = check([(action.pointer or "", action.repo) for action in actions])
        return [action._replace(state=state) for action, state in zip(actions, states, strict=True)]

    def _find(self, run: Callable[[Search], Results[Result]], options: SearchOptions) -> Results[Result]:
        from jadis.recall.finders import fact_finder
        from jadis.search.engine import Search

        def ask(config: Config, index: Index) -> Results[Result]:
            caller = self._caller
            find_facts = fact_finder(config, index, caller, options.get("project"))
            return run(Search(config, index, caller, find_facts, **options))

        return self._read(ask)

    def _look_up(self, ask: Callable[[NoteLookup], Answer]) -> Answer:
        from jadis.search.lookup import NoteLookup

        return self._read(lambda config, index: ask(NoteLookup(config, index)))
