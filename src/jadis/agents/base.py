"""What jadis needs from a client."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from jadis.config import Config
from jadis.sessions.model import Session


class Log(NamedTuple):
    agent: str
    path: str
    stamp: int
    """Changes whenever there may be more to read."""


class Agent(ABC):
    name: str

    @abstractmethod
    def find_logs(self, config: Config) -> Iterable[Log]: ...

    @abstractmethod
    def oldest_first(self, logs: list[Log], /) -> list[Log]:
        """The logs in an order that puts a session before its forks, as far as that can be told."""

    @abstractmethod
    def read(self, log: Log, config: Config) -> list[Session]: ...
