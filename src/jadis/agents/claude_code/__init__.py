"""Claude Code."""

from collections.abc import Iterable

from jadis.agents.base import Agent, Log
from jadis.agents.claude_code import logs
from jadis.config import Config
from jadis.sessions.model import Session


class ClaudeCode(Agent):
    name = logs.AGENT

    def find_logs(self, config: Config) -> Iterable[Log]:
        return logs.find(config.places.folder("CLAUDE_CONFIG_DIR", ".claude"))

    def oldest_first(self, found: list[Log], /) -> list[Log]:
        return sorted(found, key=logs.age)

    def read(self, log: Log, config: Config) -> list[Session]:
        from jadis.agents.claude_code.reader import read_log

        return read_log(log.path, config)


agent = ClaudeCode()
