"""The static site's stand-in for the server. It runs in a Web Worker of its own, so no task can hold it up.

`site/transport.js` carries every message, between the page and the hub and between the hub and its workers.
"""

import asyncio
import itertools
import json
import re
import traceback
from collections.abc import Callable, Coroutine
from typing import Any

from unriddle.web.api import Api, Request
from unriddle.web.fields import check_size, parse_request
from unriddle.web.pool import Call, Pool, Question, Worker
from unriddle.web.protocol import STOP, Fields, RouteError, encode, failed

_CLIENT = "page"
_RECORDED_BYTES = 2 << 20  # of finished searches; a tab's storage holds about five million characters


class _WebWorker(Worker):
    def __init__(self, number: int, post: Callable[..., None]) -> None:
        self._number, self._post = number, post
        self._lines = asyncio.Queue[str | None]()
        self._is_alive, self._memory = True, 0
        self._call: Call | None = None
        post("start", number)

    @property
    def is_alive(self) -> bool:
        return self._is_alive

    @property
    def memory(self) -> int:
        return self._memory

    def send(self, line: bytes) -> None:
        self._post("stop" if line == STOP else "send", self._number, line.decode())

    def hear(self, line: str, memory: int) -> None:
        self._memory = memory
        self._lines.put_nowait(line)

    async def receive(self) -> str:
        if (line := await self._lines.get()) is None:
            raise RouteError("internal", "The work was cut short. Try a smaller game, or reload the page.")
        return line

    def kill(self) -> None:
        self._is_alive = False
        self._lines.put_nowait(None)
        self._post("kill", self._number)

    async def perform(self, call: Call) -> Fields:
        self._call = call
        try:
            return await super().perform(call)
        finally:
            self._call = None

    async def drop_if_abandoned(self) -> None:
        if isinstance(self._call, Question) and await self._call.is_abandoned():
            self.send(STOP)


class Hub:
    """The page calls the public methods by name, and `post` calls one of the page's functions."""

    def __init__(self, post: Callable[..., None], version: str, records: str) -> None:
        """`records` has the searches that finished before the page was reloaded."""
        self._post = post
        # A worker takes seconds to start and has its own caches, so questions take turns. A search gets another.
        self._api = Api(Pool(self._start_worker, at_once=1, most_idle=2), version)
        self._api.jobs.restore(json.loads(records))
        self._numbers = itertools.count()
        self._workers: dict[int, _WebWorker] = {}
        self._awaited: set[int] = set()
        self._pending: set[asyncio.Task[None]] = set()
        self._states = self._job_states()

    def request(self, number: int, method: str, path: str, body: str) -> None:
        self._awaited.add(number)
        self._begin(self._answer(number, method, path, body))

    def abandon(self, number: int) -> None:
        self._awaited.discard(number)
        for worker in self._workers.values():
            self._begin(worker.drop_if_abandoned())

    def said(self, worker: int, line: str, memory: int) -> None:
        self._workers[worker].hear(line, memory)

    def died(self, worker: int) -> None:
        self._workers[worker].kill()

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(work)
        self._pending.add(task)  # the loop itself holds a task only weakly
        task.add_done_callback(self._pending.discard)

    async def _start_worker(self) -> Worker:
        number = next(self._numbers)
        self._workers[number] = _WebWorker(number, self._post)
        return self._workers[number]

    async def _answer(self, number: int, method: str, path: str, body: str) -> None:
        async def is_abandoned() -> bool:
            return number not in self._awaited

        try:
            check_size(len(body))
            for route in self._api.routes:
                if route.method == method and (match := re.fullmatch(route.path.format(id="([^/]*)"), path)):
                    answer = await route.answer(Request(parse_request(body), _CLIENT, is_abandoned, *match.groups()))
                    break
            else:
                raise RouteError("request", "Not Found.")
            is_ok = True
        except RouteError as error:
            answer, is_ok = error.fields, False
        except Exception:
            traceback.print_exc()
            answer, is_ok = failed("The browser's console"), False
        self._awaited.discard(number)
        self._record_jobs()
        self._post("answer", number, is_ok, encode(answer).decode())

    def _job_states(self) -> dict[str, str]:
        return {job["id"]: job["state"] for job in self._api.jobs.summaries(_CLIENT)}

    def _record_jobs(self) -> None:
        if (states := self._job_states()) != self._states:
            self._states = states
            records = encode(self._api.jobs.records(_RECORDED_BYTES)).decode()
            self._post("record", records, "running" in states.values())
