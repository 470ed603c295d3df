"""The web application: its routes, behind the guard."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from anyio import to_thread
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from jadis.mcp import over_http
from jadis.memory.browsing import BrowsableMemory
from jadis.serve import browsing, reader
from jadis.serve.access import Access
from jadis.serve.endpoints import endpoint
from jadis.serve.guard import LARGEST_BODY, Guard, bearer, unauthorised
from jadis.serve.search import results, search
from jadis.serve.static_files import static_routes

_THREADS = 4  # Python runs one at a time, so more would only hold more indexes open.


def application(memory: BrowsableMemory, access: Access, when_ready: Callable[[], None]) -> Starlette:
    mcp = over_http(memory, LARGEST_BODY)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = _THREADS
        async with mcp.router.lifespan_context(mcp):
            when_ready()
            yield

    async def sign_in(request: Request) -> Response:
        token = access.token_for(bearer(request.headers))
        return JSONResponse({"token": token}) if token else unauthorised()

    open_routes = [*static_routes(), Route("/api/sign-in", sign_in, methods=["POST"])]
    routes = [
        *mcp.routes,
        endpoint("/api/search", search),
        endpoint("/api/results", results),
        endpoint("/api/note", reader.note),
        endpoint("/api/note/page", reader.note_page),
        endpoint("/api/choices", browsing.choices),
        endpoint("/api/recent", browsing.recent),
        endpoint("/api/timeline", browsing.timeline),
        endpoint("/api/projects", browsing.projects),
        endpoint("/api/project", browsing.project),
        endpoint("/api/graph", browsing.graph),
        endpoint("/api/rule", browsing.set_rule, "POST"),
        *open_routes,
    ]
    guard = Middleware(Guard, access, {route.path for route in open_routes})
    app = Starlette(routes=routes, middleware=[guard], lifespan=lifespan)
    app.state.memory = memory
    return app
