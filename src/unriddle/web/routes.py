"""Serves the page and the routes of `api.py` over HTTP."""

import asyncio
import hashlib
import mimetypes
from functools import partial
from importlib.metadata import version
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from unriddle import limits
from unriddle.web import api
from unriddle.web.fields import check_size, parse_request
from unriddle.web.guard import guarded
from unriddle.web.pool import Pool
from unriddle.web.protocol import Fields, RouteError, encode

_UPLOAD_SECONDS = 30
_SHORTEST_KEY = 16


def application(pool: Pool) -> ASGIApp:
    for extension, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, extension)  # Windows' registry may say otherwise, and a browser would refuse the file
    http, static = _Http(pool), StaticFiles(directory=Path(__file__).with_name("static"), check_dir=False)

    async def page(request: Request) -> Response:
        return await static.get_response("index.html", request.scope)

    routes = [
        Route("/", page),
        Mount("/static", static),
        *(Route(f"/api/{one.path}", partial(http.answer, one), methods=[one.method]) for one in http.api.routes),
        Route("/api/jobs/{id}/download", http.download),
    ]
    return guarded(Starlette(routes=routes, exception_handlers={RouteError: _failed, HTTPException: _failed}))


class _Http:
    def __init__(self, pool: Pool) -> None:
        self.api, self._in_hand = api.Api(pool, version("unriddle")), 0

    async def answer(self, route: api.Route, request: Request) -> Response:
        if route.method == "GET":
            return _json(await route.answer(_plain(request, {})), route.status)
        if self._in_hand >= limits.MAX_REQUESTS:
            raise RouteError("busy", "Too many requests are waiting. Try again in a moment.")
        self._in_hand += 1
        try:
            return _json(await route.answer(_plain(request, parse_request(await _body(request)))), route.status)
        finally:
            self._in_hand -= 1

    async def download(self, request: Request) -> Response:
        fields = {"job": request.path_params["id"], "to": request.query_params.get("to", "json")}
        file = await self.api.ask("convert", _plain(request, fields))
        headers = {"Content-Disposition": f'attachment; filename="{file["name"]}"'}
        return Response(file["text"], headers=headers, media_type="text/plain")


def _plain(request: Request, fields: Fields) -> api.Request:
    return api.Request(fields, _client(request), request.is_disconnected, request.path_params.get("id", ""))


def _client(request: Request) -> str | None:
    """A digest of the client's key. A cookie would not do: browsers send it to every port of this host."""
    key = request.headers.get("unriddle-key")
    if key is not None and len(key) < _SHORTEST_KEY:
        raise RouteError("input", f"Unriddle-Key should be a random text of at least {_SHORTEST_KEY} characters.")
    return key and hashlib.sha256(key.encode()).hexdigest()


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                check_size(len(body))
    except (TimeoutError, ClientDisconnect):
        raise RouteError("timeout", f"The request did not arrive within {_UPLOAD_SECONDS} s.") from None
    return bytes(body)


def _json(fields: Fields, status: int = 200) -> Response:
    return Response(encode(fields), status, media_type="application/json")


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = RouteError("request", f"{error.detail}.", error.status_code)
    assert isinstance(error, RouteError)
    return _json(error.fields, error.status)
