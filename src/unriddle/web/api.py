"""The routes of docs/reference/routes.md, without HTTP. They load no game and read no upload: a worker does that."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from unriddle.web.jobs import Jobs
from unriddle.web.pool import Pool, Question
from unriddle.web.protocol import Fields

_TASKS = (
    *("game", "check", "info", "table", "correct", "share"),
    *("position", "advise", "rank", "play", "grade", "static"),
    *("tree", "follow", "convert"),
)


@dataclass(frozen=True)
class Request:
    fields: Fields
    client: str | None
    is_abandoned: Callable[[], Awaitable[bool]]
    id: str = ""
    """What stands for `{id}` in the route's path."""


class Route(NamedTuple):
    method: str
    path: str
    answer: Callable[[Request], Awaitable[Fields]]
    status: int = 200


class Api:
    def __init__(self, pool: Pool, version: str) -> None:
        self._pool, self._version, self.jobs = pool, version, Jobs(pool)
        self._examples: Fields | None = None
        self.routes = [
            Route("GET", "status", self._status),
            Route("GET", "games", partial(self.ask, "choices")),
            Route("GET", "examples", self._list_examples),
            *(Route("POST", task, partial(self.ask, task)) for task in _TASKS),
            Route("POST", "jobs", self._start, 202),
            Route("GET", "jobs", self._list_jobs),
            Route("GET", "jobs/{id}", self._poll),
            Route("POST", "jobs/{id}/cancel", self._cancel),
        ]

    async def ask(self, task: str, request: Request) -> Fields:
        fields: Fields = request.fields | {"client": request.client}
        if "job" in fields:
            fields |= self.jobs.find(fields["job"], request.client).as_upload()
        return await self._pool.ask(Question(task, fields, request.is_abandoned))

    async def _status(self, request: Request) -> Fields:
        return {"version": self._version, "compiling": self._pool.compiling}

    async def _list_examples(self, request: Request) -> Fields:
        self._examples = self._examples or await self.ask("examples", request)
        return self._examples

    async def _start(self, request: Request) -> Fields:
        return self.jobs.start(request.fields, request.client).report()

    async def _list_jobs(self, request: Request) -> Fields:
        return {"jobs": self.jobs.summaries(request.client)}

    async def _poll(self, request: Request) -> Fields:
        return self.jobs.find(request.id, request.client).report()

    async def _cancel(self, request: Request) -> Fields:
        job = self.jobs.find(request.id, request.client)
        await job.cancel()
        return job.report()
