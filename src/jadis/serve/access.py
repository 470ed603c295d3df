"""Who may use the server: the token, the tickets that sign a browser in, and the names by which it may be reached."""

import os
import re
import secrets
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from jadis.errors import UsageError
from jadis.system.files import locked, read_text, write_atomically
from jadis.system.places import Places

_TICKET_LIFE = 15 * 60  # seconds


def token_file() -> Path:
    return Places().state / "token"


def read_token() -> str:
    """Return `JADIS_TOKEN`, or else this machine's token, which is made on first use."""
    source, token = "JADIS_TOKEN", os.environ.get("JADIS_TOKEN", "").strip()
    if not token:
        source, token = str(token_file()), _stored_token(token_file())
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError(f"{source} has a space or a character outside ASCII, which HTTP cannot carry. Change it.")
    return token


def _stored_token(path: Path) -> str:
    with locked(path.with_suffix(".lock")):  # Two servers may start at once.
        if not (path.exists() and read_text(path).strip()):
            write_atomically(path, secrets.token_urlsafe(32) + "\n")
        path.chmod(0o600)
        return read_text(path).strip()


class Access:
    def __init__(self, token: str, host: str, other_names: Iterable[str], *, is_loopback: bool) -> None:
        self._token, self._is_loopback = token, is_loopback
        self._tickets: dict[str, float] = {}
        machine = socket.gethostname()
        own = [] if is_loopback else [machine, machine.partition(".")[0], machine.partition(".")[0] + ".local"]
        self._names = {"localhost", *(_name_in(name) for name in (host, *own, *other_names))} - {""}

    def is_token(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(errors="replace"), self._token.encode())

    def new_ticket(self) -> str:
        """Return a key that buys the token once, soon. So an address that holds it is harmless in a log or in `ps`."""
        self._tickets[ticket := secrets.token_urlsafe(16)] = time.time() + _TICKET_LIFE
        return ticket

    def token_for(self, key: str) -> str | None:
        """Return the token in exchange for a ticket, or for itself."""
        return self._token if self.is_token(key) or self._tickets.pop(key, 0) > time.time() else None

    def allows_host(self, header: str) -> bool:
        """A web site can point its own name at this machine, so names must be known. It cannot do so with a number."""
        name = _name_in(header)
        with suppress(ValueError):
            if ip_address(name).is_loopback or not self._is_loopback:
                return True
        return name in self._names


def _name_in(address: str) -> str:
    """Return the host's name without its scheme or port. A tunnel may change the port."""
    with suppress(ValueError):
        return (urlsplit(address if "://" in address else f"//{address}").hostname or "").removesuffix(".")
    return ""
