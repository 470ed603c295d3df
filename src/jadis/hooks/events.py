"""What each moment of a session sets off. Anything slow goes to a detached process."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from jadis import agents
from jadis.agents.base import Agent, HookEvent, Log
from jadis.config import Config
from jadis.files import BusyError, write_atomically
from jadis.health import note_run
from jadis.hooks import is_switched_off
from jadis.places import Places
from jadis.projects import project_of
from jadis.work import start_detached

if TYPE_CHECKING:
    from jadis.sessions.model import Session


def handle(name: str, payload: Mapping[str, Any]) -> Mapping[str, Any] | None:
    agent = agents.load(name)
    if not (event := agent.hook_event(payload)):
        return None
    config = Config(Places())
    context = _Hook(agent, event, config).run()
    with suppress(OSError):  # a read-only home still gets its brief
        note_run(config.places, name, event.name)
    return agent.hook_reply(event, context) if context else None


class _Hook:
    def __init__(self, agent: Agent, event: HookEvent, config: Config) -> None:
        self._agent, self._event, self._config = agent, event, config
        self._project = project_of(event.cwd or os.getcwd(), config.places.home)
        self._last_cleared = config.places.state / "cleared"

    def run(self) -> str:
        """Returns the context to hand to the agent, if any."""
        event, config = self._event, self._config
        if is_switched_off():
            from jadis.archive.forgotten import keep_out

            keep_out(config, f"{self._agent.name}/{event.session_id}")
            return ""
        is_excluded = bool(config.excluded) and config.excludes(self._project.name, event.cwd)
        if event.moment == "tool":
            if not is_excluded:
                self._record_actions()
            return ""
        try:
            if event.moment == "clearing" and not is_excluded:
                write_atomically(self._last_cleared, event.log, durable=False)
            return "" if is_excluded else self._context()
        finally:
            start_detached("update", "--background")

    def _context(self) -> str:
        moment, wanted = self._event.moment, self._config.brief
        if moment == "compacted" and wanted.after_compaction and (session := self._read(self._event.log)):
            from jadis.recall.restore import restore

            return restore(session, self._project)
        if moment in ("start", "cleared") and wanted.at_start and (wanted.in_scripted_runs or not self._event.scripted):
            from jadis.recall.brief import brief

            cleared = self._cleared_session() if moment == "cleared" else None
            return brief(
                self._config, self._project.name, self._event.session_id, cleared, after_clear=moment == "cleared"
            )
        return ""

    def _cleared_session(self) -> "Session | None":
        """Straight from its log, since it ended too lately to be archived."""
        with suppress(OSError):
            log = self._last_cleared.read_text(encoding="utf-8")
            self._last_cleared.unlink()
            session = self._read(log)
            if session and project_of(session.cwd, self._config.places.home).name == self._project.name:
                return session
        return None

    def _read(self, log: str) -> "Session | None":
        sessions = self._agent.read(Log(self._agent.name, log), self._config) if os.path.isfile(log) else []
        return sessions[-1] if sessions else None

    def _record_actions(self) -> None:
        from jadis.journal.actions import MINOR
        from jadis.journal.recognise import recognise

        event = self._event
        found = recognise(event.call, self._config.rules) if event.call else []
        if not event.call or all(each.action in MINOR - {"comment.created"} for each in found):
            return

        from jadis.archive import journal
        from jadis.archive.forgotten import forgotten_sessions
        from jadis.periods import now
        from jadis.sessions.transcript import Transcript

        if f"{self._agent.name}/{event.session_id}" in forgotten_sessions(self._config):
            return
        transcript = Transcript(self._config)
        session = self._read(event.log) if not all(each.title for each in found) else None
        for entry in session.entries if session else ():
            if entry.role == "person" and isinstance(entry.content, str):
                transcript.said("person", entry.key, entry.time, entry.content)
        transcript.acted(event.call_id, now(), event.call)
        # The session's project is that of its first folder, and the agent may have moved since.
        project = project_of(session.cwd, self._config.places.home) if session else self._project
        deeds = (deed.done_in(self._agent.name, event.session_id, project.name) for deed in transcript.deeds)
        with suppress(BusyError):  # the end of the turn finds them in the log
            journal.record(self._config, deeds, wait=3)
