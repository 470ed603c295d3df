"""Listen, and run the application until the user stops it."""

import errno
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_address

from jadis.errors import JadisError
from jadis.memory import Memory
from jadis.serve.access import Access, read_token
from jadis.system.files import explain
from jadis.system.jobs import Reporter


class Server:
    """It takes its port before it imports the web libraries, so that a port in use is reported at once."""

    def __init__(self, host: str, port: int, other_names: Iterable[str]) -> None:
        token = read_token()
        self._socket = _listen(host.strip("[]"), port)
        bound, port = self._socket.getsockname()[:2]
        number = ip_address(bound)
        self.is_loopback = number.is_loopback
        self._access = Access(token, host, other_names, is_loopback=self.is_loopback)
        name = "localhost" if number.is_unspecified else host.strip("[]")
        self.address = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"

    def signing_in(self) -> str:
        """Return an address of the page that signs one browser in. Browsers never send what follows the `#`."""
        return f"{self.address}/#ticket={self._access.new_ticket()}"

    def run(self, reporter: Reporter, when_ready: Callable[[], None]) -> None:
        import uvicorn

        from jadis.memory.browsing import BrowsableMemory
        from jadis.serve.app import application

        memory = BrowsableMemory(reporter)

        def start() -> None:
            when_ready()
            threading.Thread(target=_warm_up, args=[memory], daemon=True).start()

        settings = uvicorn.Config(
            application(memory, self._access, start),
            access_log=False,  # An address holds the question that was asked.
            log_level="error",
            server_header=False,
            timeout_graceful_shutdown=2,
            timeout_keep_alive=75,  # Clients drop an idle connection sooner, so none is closed under a request.
            ws="none",
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(settings).run([self._socket])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listening = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise JadisError(
                f"Port {port} is in use, perhaps by another `jadis serve`. Stop that, or choose another with `--port`."
            ) from error
        raise JadisError(
            f"Cannot listen on {host}, port {port}: {explain(error).partition(' (')[0]}. "
            "Give `--host` one of this machine's addresses, and `--port` a number above 1023."
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms for its headers to be acknowledged.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _warm_up(memory: Memory) -> None:
    """Load the search and the model before the first question. Whatever fails here is reported to that question."""
    with suppress(Exception):
        memory.query("warm", limit=1)
