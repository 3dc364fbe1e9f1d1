"""The routes of docs/reference/routes.md. This process loads no game and reads no upload: it hands them to a worker."""

import asyncio
import hashlib
import mimetypes
from collections.abc import Awaitable, Callable
from dataclasses import asdict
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
from unriddle.games.families import list_games
from unriddle.web.fields import parse_request
from unriddle.web.guard import guarded
from unriddle.web.jobs import Jobs
from unriddle.web.pool import Pool, Question
from unriddle.web.protocol import Fields, RouteError, encode

_TASKS = "game", "check", "table", "position", "advise", "rank", "play", "grade", "tree", "follow", "convert", "static"
_UPLOAD_SECONDS = 30
_SHORTEST_KEY = 16


def application(pool: Pool) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # a system may say otherwise, and then no module would load
    api, static = _Api(pool), StaticFiles(directory=Path(__file__).with_name("static"), check_dir=False)

    async def page(request: Request) -> Response:
        return await static.get_response("index.html", request.scope)

    routes = [
        Route("/", page),
        Mount("/static", static),
        Route("/api/status", api.status),
        Route("/api/games", api.games),
        Route("/api/examples", api.examples),
        *(api.post(f"/api/{task}", partial(api.perform, task)) for task in _TASKS),
        api.post("/api/jobs", api.start),
        Route("/api/jobs", api.jobs),
        Route("/api/jobs/{id}", api.poll),
        api.post("/api/jobs/{id}/cancel", api.cancel),
        Route("/api/jobs/{id}/download", api.download),
    ]
    return guarded(Starlette(routes=routes, exception_handlers={RouteError: _failed, HTTPException: _failed}))


class _Api:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._jobs, self._in_hand = pool, Jobs(pool), 0
        self._examples: Fields | None = None

    def post(self, path: str, handle: Callable[[Request, Fields], Awaitable[Response]]) -> Route:
        async def endpoint(request: Request) -> Response:
            if self._in_hand >= limits.MAX_REQUESTS:
                raise RouteError("busy", "Too many requests are waiting. Try again in a moment.")
            self._in_hand += 1
            try:
                return await handle(request, parse_request(await _body(request)))
            finally:
                self._in_hand -= 1

        return Route(path, endpoint, methods=["POST"])

    async def _ask(self, task: str, request: Request, fields: Fields) -> Fields:
        client = _client(request)
        if "job" in fields:
            fields = fields | self._jobs.find(fields["job"], client).as_upload()
        return await self._pool.ask(Question(task, fields | {"client": client}, request.is_disconnected))

    async def perform(self, task: str, request: Request, fields: Fields) -> Response:
        return _json(await self._ask(task, request, fields))

    async def status(self, request: Request) -> Response:
        return _json({"version": version("unriddle"), "compiling": self._pool.compiling})

    async def games(self, request: Request) -> Response:
        return _json({"games": [*map(asdict, list_games())], **await self._ask("choices", request, {})})

    async def examples(self, request: Request) -> Response:
        self._examples = self._examples or await self._ask("examples", request, {})
        return _json(self._examples)

    async def start(self, request: Request, fields: Fields) -> Response:
        return _json(self._jobs.start(fields, _client(request)).report(), 202)

    async def jobs(self, request: Request) -> Response:
        return _json({"jobs": self._jobs.summaries(_client(request))})

    async def poll(self, request: Request) -> Response:
        return _json(self._jobs.find(request.path_params["id"], _client(request)).report())

    async def cancel(self, request: Request, fields: Fields) -> Response:
        job = self._jobs.find(request.path_params["id"], _client(request))
        await job.cancel()
        return _json(job.report())

    async def download(self, request: Request) -> Response:
        fields = {"job": request.path_params["id"], "to": request.query_params.get("to", "json")}
        file = await self._ask("convert", request, fields)
        headers = {"Content-Disposition": f'attachment; filename="{file["name"]}"'}
        return Response(file["text"], headers=headers, media_type="text/plain")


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
                if len(body) > limits.MAX_REQUEST_BYTES:
                    most = limits.MAX_REQUEST_BYTES >> 20
                    raise RouteError("too-large", f"A request can be at most {most} MiB. Use the command line.")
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
