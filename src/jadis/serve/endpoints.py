"""Turn a typed function into a JSON endpoint, whose arguments are the address's query."""

import json
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError, validate_call
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from jadis.errors import JadisError, NotFoundError, UsageError
from jadis.memory import Memory
from jadis.serve.guard import refusal
from jadis.system.files import explain, is_failure
from jadis.text import defused

Json = dict[str, Any]
Names = Annotated[list[str] | None, BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
"""An argument that may be repeated."""

checked = validate_call(config={"arbitrary_types_allowed": True})
"""It makes a function convert its arguments to their types, and refuse those that are wrong or unknown."""


def endpoint(path: str, function: Callable[..., object], method: str = "GET") -> Route:
    """Route a path to a function that takes the memory, then keyword arguments. It runs in a thread."""
    call = checked(function)

    def answer(request: Request) -> Response:
        given = {name: list(filter(None, request.query_params.getlist(name))) for name in request.query_params}
        arguments = {name: values if values[1:] else values[0] for name, values in given.items() if values}
        memory: Memory = request.app.state.memory
        try:
            return _as_response(call(memory, **arguments))
        except ValidationError as error:
            return refusal(400, " ".join(f"`{str(each['loc'][0])[:80]}`: {each['msg']}." for each in error.errors()))
        except (JadisError, OSError) as error:
            status = 400 if isinstance(error, UsageError) else 404 if isinstance(error, NotFoundError) else 503
            return refusal(status, explain(error))
        except BaseException as error:
            if not is_failure(error):
                raise
            return refusal(500, f"{type(error).__name__}: {error}. Try `jadis update --rebuild`.")

    return Route(path, answer, methods=[method])


def _as_response(value: Any) -> Response:
    notices = getattr(value, "notices", None)
    body = defused(json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":")), r"\u003c")
    headers = {"jadis-notices": json.dumps(notices)} if notices else None
    return Response(body.encode(errors="replace"), headers=headers, media_type="application/json")


def _plain(value: Any) -> Any:
    """Spell out jadis's own types, which are tuples and would otherwise become arrays."""
    if hasattr(value, "as_dict"):
        return value.as_dict()
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
