"""The page's own files. They hold nothing of the user's, so they need no token."""

import json
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from jadis.web.graph import agents, hashes, static_file

_FOLDER = Path(__file__).with_name("static")
_STYLES = "base shell controls prose rows search reader timeline projects".split()
# `mimetypes` follows the registry on Windows, where scripts are often plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# The graph's frame inherits this, so it also allows that one script and style.
_POLICY = (
    "default-src 'none'; script-src 'self' {script}; style-src 'self' {style}; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types rendered"
).format(**hashes()._asdict())


def static_routes() -> list[Route]:
    """Each file has a route of its own, so no other can be named. All are in memory, so none waits for a thread."""
    scripts = {file.name: _read(file.name) for file in _FOLDER.glob("*.js")}
    files = scripts | {
        "agents.js": f"export const AGENTS = new Map(Object.entries({json.dumps(agents())}));",
        "page.css": static_file("base.css") + "".join(_read(f"{name}.css") for name in _STYLES),
        "icon.svg": _read("icon.svg"),
    }
    routes = [_route(f"/static/{name}", text, Path(name).suffix) for name, text in files.items()]
    return [*routes, _route("/", _read("index.html"), ".html")]


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def _route(path: str, text: str, suffix: str) -> Route:
    async def answer(_: object) -> Response:
        return Response(text, media_type=_TYPES[suffix], headers={"content-security-policy": _POLICY})

    return Route(path, answer)
