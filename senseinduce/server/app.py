"""The routes: the page's files, its calls, and downloads. None of them takes a path."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

import orjson
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from senseinduce.runtime.errors import SettingError
from senseinduce.server import downloads, editing, game, reading
from senseinduce.server.guard import Guard
from senseinduce.server.streaming import reports
from senseinduce.server.workbench import Workbench
from senseinduce.viz.page import drawing_script, drawing_styles

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
# Each takes the workbench, and then what the page sent, as its signature says.
_CALLS: dict[str, Callable[..., Any]] = {
    call.__name__: validate_call(config={"arbitrary_types_allowed": True})(call)
    for module in (reading, editing, game, downloads)
    for call in module.CALLS
}


def application(bench: Workbench, token: str, entrance: str) -> ASGIApp:
    assets = {f.name: f.read_text("utf-8") for f in (files(__package__) / "assets").iterdir()}
    assets |= {"drawing.js": drawing_script(), "drawing.css": drawing_styles()}

    async def asset(request: Request) -> Response:
        if (name := request.path_params["name"] or "index.html") not in assets:
            raise HTTPException(404)
        return Response(assets[name], media_type=_TYPES[name.rpartition(".")[2]])

    async def call(request: Request) -> Response:
        if not (function := _CALLS.get(request.path_params["name"])):
            raise HTTPException(404)
        try:
            given = dict(orjson.loads(await request.body()))
        except TypeError, ValueError:
            raise HTTPException(400, "A call takes one JSON object of well-formed text.") from None
        work = partial(_checked, function, bench, given)
        return StreamingResponse(reports(work), media_type="application/x-ndjson")

    async def download(request: Request) -> Response:
        if not (file := bench.downloads.pop(request.path_params["ticket"], None)):
            raise HTTPException(404)
        kind, removal = "application/octet-stream", BackgroundTask(file.unlink)
        return FileResponse(file, media_type=kind, background=removal)

    routes = [
        Route("/calls/{name}", call, methods=["POST"]),
        Route("/downloads/{ticket}", download),
        Route("/{name:path}", asset),
    ]
    return Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), token, entrance)


def _checked(function: Callable[..., Any], bench: Workbench, given: dict[Any, Any]) -> Any:
    try:
        return function(bench, **{str(name): value for name, value in given.items()})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
        raise SettingError(" ".join(faults)) from error
