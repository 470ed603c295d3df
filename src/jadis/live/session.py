"""What each moment of a running session sets off. Anything slow is left to a detached process."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from jadis import clients
from jadis.clients.base import HookEvent, UnknownFormatError, WithHooks
from jadis.clients.caller import Caller
from jadis.config import Config
from jadis.journal.actions import Action, Call, may_earn_a_line
from jadis.live.background import start_update
from jadis.live.successors import JUST_CLEARED, follow_clear
from jadis.setup.health import is_behind
from jadis.system.files import BusyError, write_atomically
from jadis.system.places import Places
from jadis.system.projects import Project

if TYPE_CHECKING:
    from jadis.reminders.known import Known
    from jadis.reminders.reminder import Reminder
    from jadis.sessions.model import Session

_COUNT_KEPT_FOR = 30 * 86_400  # seconds


class LiveSession:
    """The caller's session. It is too recent to be in the archive, so it is read from its log."""

    def __init__(self, config: Config, caller: Caller, log: str | Path = "") -> None:
        self._config, self._places, self._caller, self._log = config, config.places, caller, os.fspath(log)
        # A program that is no known client may still ask for a brief or record an action, but it has no log to read.
        self._client = clients.load(caller.agent) if log or caller.agent in clients.NAMES else None
        self._found_log = self._client.log_at(self._log) if self._client else None
        # A session belongs to its first folder, and the agent may have moved since.
        header = self._client.log_header(self._found_log) if self._client and self._found_log else None
        folder = (header and header.cwd) or caller.folder
        self._project = config.projects.of(folder)
        self._is_excluded = config.keeps_out(caller.agent, caller.session_id, folder)
        self._last_cleared = config.places.state / "cleared"

    def handle(self, event: HookEvent) -> str:
        """Do what a hook's event calls for, and return the context to hand to the agent, if any."""
        if event.moment == "tool":
            # A run that saves no session has no log. If one is merely late, the next update finds the action in it.
            if event.call and (self._found_log or not event.expects_log):
                self.record(event.call, event.call_id)
            return self._speak_up(event, "")
        if event.moment in ("prompt", "request"):
            is_due = event.moment == "prompt" and not self._is_excluded
            context = self._context_for_prompt(event.scripted) if is_due else ""
            return "\n".join(filter(None, (context, self._speak_up(event, context))))
        try:
            if not self._is_excluded:
                with suppress(OSError):  # a read-only home still gets its context
                    self._save_log_path(is_clearing=event.moment == "clearing")
                    follow_clear(self._places, self._caller, event.moment)
                    if event.moment == "compacted":
                        self._known().forget_all()
            if event.moment in ("start", "cleared"):
                return self.brief(scripted=event.scripted, after_clear=event.moment == "cleared")
            return self.restore() if event.moment == "compacted" else ""
        finally:
            # The end of a turn adds to one log. The start of a session is the time to look at all.
            named = self._found_log.name if self._found_log and event.moment == "pause" else ""
            start_update(self._places, self._caller.agent, named)

    def brief(self, *, scripted: bool = False, after_clear: bool = False) -> str:
        wanted = self._config.brief
        if self._is_excluded or not wanted.at_start or (scripted and not wanted.in_scripted_runs):
            return ""
        from jadis.recall.brief import brief

        cleared = self._take_cleared_session() if after_clear else None
        behind = is_behind(self._places, self._caller.agent)
        return brief(self._config, self._scope, self._caller, cleared, is_behind=behind)

    def remind(self, text: str, *, of_failure: bool, just_told: str = "") -> "Reminder":
        """Decide whether a prompt, or the output of a failed command, deserves a reminder. Nothing is recorded."""
        from jadis.reminders import deciding
        from jadis.reminders.reminder import Reminder

        setting = "on_failure" if of_failure else "on_prompt"
        if self._is_excluded:
            return Reminder("This project is excluded.")
        if not getattr(self._config.reminders, setting):
            return Reminder(f"`{setting}` is off under `[reminders]` in {self._places.config_file}.")
        decide = deciding.on_failure if of_failure else deciding.on_prompt
        return decide(self._config, self._scope, text, self._known(just_told))

    def _speak_up(self, event: HookEvent, just_told: str) -> str:
        text = event.failure or event.prompt
        if not text or (event.scripted and not self._config.reminders.in_scripted_runs):
            return ""
        reminder = self.remind(text, of_failure=bool(event.failure), just_told=just_told)
        if not reminder.text or self._is_kept_out(self._caller.session_id):
            return ""
        with suppress(OSError):  # What cannot be recorded would be said at every prompt, so it is not said.
            self._known().add("failure" if event.failure else "prompt", reminder)
            return reminder.text
        return ""

    def _known(self, just_told: str = "") -> "Known":
        from jadis.reminders.known import Known

        return Known(self._places, self._caller, self._log, lambda: just_told or self.brief())

    @property
    def _scope(self) -> Project | None:
        """The project whose past is the session's. A general assistant has none, and gets that of all."""
        return None if isinstance(self._client, WithHooks) and not self._client.has_projects else self._project

    def restore(self) -> str:
        if self._is_excluded or not self._config.brief.after_compaction or not (session := self._read(self._log)):
            return ""
        from jadis.recall.restore import restore

        return restore(self._config, self._caller, session, self._project)

    def record(self, call: Call, call_id: str) -> list[Action]:
        from jadis.journal.recognise import recognise

        found = [] if self._is_excluded else recognise(call, self._config.rules)
        if not any(map(may_earn_a_line, found)) or self._is_kept_out(self._caller.session_id):
            return []

        from jadis.archive import journal
        from jadis.periods import now
        from jadis.sessions.builder import SessionBuilder
        from jadis.sessions.steps import ToolOutput

        # An action with no title takes it from the person's request, or from an earlier action of the session.
        builder = SessionBuilder(self._config)
        if not all(each.title for each in found) and (session := self._read(self._log, whole=False)):
            builder.last_request = session.last_request
            builder.actions += [*(session.earlier or ()), *session.actions]
            builder.pr_titles |= session.pr_titles
        earlier = len(builder.actions)
        builder.add(ToolOutput(call_id, now(), call))
        origin = self._caller.agent, self._caller.session_id, self._project.name
        records = (record.done_in(*origin) for record in builder.actions[earlier:])
        with suppress(BusyError):  # the next update finds them in the log
            return [record.action for record in journal.record(self._config, records, wait=1)]
        return []

    def _save_log_path(self, *, is_clearing: bool) -> None:
        """Save the log's path for the brief that follows a clear, and for updates if they would not find the log."""
        if is_clearing:
            write_atomically(self._last_cleared, self._log, durable=False)
        # The usual folder is worked out without the environment, since another shell may start the update.
        usual = self._client and self._client.folder(Places(self._places.home))
        if self._found_log and not self._log.startswith(f"{usual}{os.sep}"):
            from jadis.archive.strays import note_stray

            note_stray(self._places, self._caller.agent, os.path.abspath(self._log))

    def _context_for_prompt(self, scripted: bool) -> str:
        """Return the brief at a session's first prompt, and the restore at the first after each compaction."""
        from jadis.sessions.model import short_id

        # This file holds how many compactions the session had when it was last given context.
        count_file = self._places.state / "told" / short_id(self._caller.agent, self._caller.session_id)
        session = self._read(self._log, whole=False) if self._config.brief.after_compaction else None
        compactions = str(session.compactions if session else 0)
        before = count_file.read_text() if count_file.exists() else None
        if before == compactions or (before and not session):
            return ""
        write_atomically(count_file, compactions, durable=False)
        if before is not None:
            self._known().forget_all()
            return self.restore()
        follow_clear(self._places, self._caller, "cleared")
        for old in count_file.parent.iterdir():
            if not _is_newer_than(old, _COUNT_KEPT_FOR):
                with suppress(OSError):
                    old.unlink()
        start_update(self._places)
        return self.brief(scripted=scripted, after_clear=_is_newer_than(self._last_cleared, JUST_CLEARED))

    def _take_cleared_session(self) -> "Session | None":
        """Return the session that was just cleared, if it is of this project. Only one brief gets it."""
        with suppress(OSError):
            log = self._last_cleared.read_text(encoding="utf-8")
            self._last_cleared.unlink()
            session = self._read(log)
            if session and self._config.projects.of(session.cwd).main == self._project.main:
                return None if self._is_kept_out(session.id) else session
        return None

    def _is_kept_out(self, session_id: str) -> bool:
        from jadis.archive.forgetting.forgotten import forgotten_sessions

        return f"{self._caller.agent}/{session_id}" in forgotten_sessions(self._config)

    def _read(self, log: str, *, whole: bool = True) -> "Session | None":
        with suppress(UnknownFormatError):  # `status` reports it after the update
            if self._client and (found := self._client.log_at(log)):
                if whole:
                    return next(reversed(self._client.read(found, self._config)), None)
                from jadis.archive.bookmarks import read_from_bookmark

                return next(reversed(read_from_bookmark(self._config, found, makes_bookmark=False).sessions), None)
        return None


def keep_out(places: Places, caller: Caller) -> None:
    from jadis.archive.forgetting import forgotten

    if not caller.session_id:
        return
    session = f"{caller.agent}/{caller.session_id}"
    try:
        forgotten.keep_out(Config(places), session)
    except Exception:  # a broken config or an unmounted vault must not let the session in later
        forgotten.keep_out_locally(places, session)
        raise


def _is_newer_than(file: Path, seconds: float) -> bool:
    with suppress(OSError):
        return time.time() - file.stat().st_mtime < seconds
    return False
