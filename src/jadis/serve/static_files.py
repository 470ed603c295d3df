"""The page's own files. They hold nothing of the user's, so they need no token."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from jadis.web.graph import hashes

_FOLDER = Path(__file__).with_name("static")
# `mimetypes` follows the registry on Windows, where scripts are often plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# The graph's frame inherits this, so it also allows that one script and style.
_POLICY = (
    "default-src 'none'; script-src 'self' {script}; style-src 'self' {style}; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types rendered"
).format(**hashes()._asdict())


def static_routes() -> list[Route]:
    """Each file has a route of its own, so no other can be named."""
    files = {f"/static/{file.name}": file for file in _FOLDER.iterdir() if file.suffix in _TYPES}
    return [_route(path, file) for path, file in (files | {"/": _FOLDER / "index.html"}).items()]


def _route(path: str, file: Path) -> Route:
    content = file.read_bytes()  # Reading it for each request would wait for a thread, behind the searches.

    async def answer(_: object) -> Response:
        return Response(content, media_type=_TYPES[file.suffix], headers={"content-security-policy": _POLICY})

    return Route(path, answer)
