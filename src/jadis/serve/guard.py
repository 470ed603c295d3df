"""The checks that every request passes before it is routed, and the headers that every response carries."""

from collections.abc import Container

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jadis.serve.access import Access

LARGEST_BODY = 1_000_000  # bytes
LONGEST_ADDRESS = 60_000

_HEADERS = {
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


def bearer(headers: Headers) -> str:
    scheme, _, key = headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def unauthorised() -> Response:
    refused = refusal(401, "Send `Authorization: Bearer TOKEN`. `jadis serve --token` prints the token.")
    refused.headers["www-authenticate"] = "Bearer"
    return refused


class Guard:
    """ASGI middleware. Every path but the open ones needs the token."""

    def __init__(self, app: ASGIApp, access: Access, open_paths: Container[str]) -> None:
        self._app, self._access, self._open_paths = app, access, open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        answer = self._refuse_sender(headers) or _refuse_size(scope, headers) or self._check_token(scope, headers)
        return await (answer or self._app)(scope, receive, send_with_headers)

    def _refuse_sender(self, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not self._access.allows_host(host):
            return refusal(421, f"This server does not answer to {host[:100]!r}. Start it with `--allow-host NAME`.")
        if "origin" in headers and headers["origin"].lower() not in (
            f"http://{host}".lower(),
            f"https://{host}".lower(),
        ):
            return refusal(403, "Another web site may not call this server.")
        return None

    def _check_token(self, scope: Scope, headers: Headers) -> Response | None:
        return None if scope["path"] in self._open_paths or self._access.is_token(bearer(headers)) else unauthorised()


def _refuse_size(scope: Scope, headers: Headers) -> Response | None:
    """A body of unknown length is counted by the MCP SDK, since only `/mcp` reads one."""
    if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
        return refusal(414, f"The address has more than {LONGEST_ADDRESS:,} characters. Shorten the query.")
    if int(headers.get("content-length", 0)) > LARGEST_BODY:
        return refusal(413, f"The request has more than {LARGEST_BODY:,} bytes. Send less.")
    return None
