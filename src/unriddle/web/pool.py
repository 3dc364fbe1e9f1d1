"""Hands tasks to workers: the processes of `serve`, or the Web Workers of the static site."""

import asyncio
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress

from unriddle import limits
from unriddle.web.protocol import STOP, Fields, RouteError, encode

_TICK_SECONDS = 0.5
_ABANDONED_SECONDS = 6
"""A request that nobody waits for may go on this long, since a warm worker is worth keeping."""
_IDLE_BYTES = 1 << 30


class Call:
    """One task for a worker, and what it has reported so far."""

    def __init__(self, task: str, fields: Fields) -> None:
        self.task, self.fields, self.compiling = task, fields, False
        self.should_stop = False
        """Asks the worker's search for its best so far. Such a worker gets no other task."""

    def hear(self, message: Fields) -> None:
        self.compiling = message.get("compiling", self.compiling)

    async def check(self, seconds: float, memory: int) -> None:
        """Raise to end the worker. `seconds` leaves out compilation."""


class Question(Call):
    """A task that a request waits for."""

    def __init__(self, task: str, fields: Fields, is_abandoned: Callable[[], Awaitable[bool]]) -> None:
        super().__init__(task, fields)
        self.is_abandoned = is_abandoned

    async def check(self, seconds: float, memory: int) -> None:
        if seconds > limits.MAX_REQUEST_SECONDS or (seconds > _ABANDONED_SECONDS and await self.is_abandoned()):
            raise RouteError(
                "timeout", f"That takes over {limits.MAX_REQUEST_SECONDS} s. Try a smaller game, or the command line."
            )
        if memory > limits.MAX_REQUEST_MEMORY:
            most = limits.MAX_REQUEST_MEMORY >> 30
            raise RouteError("too-large", f"That takes over {most} GiB. Try a smaller game, or the command line.")


class Worker(ABC):
    """It performs one task at a time, and can be ended at any moment."""

    @property
    @abstractmethod
    def is_alive(self) -> bool: ...

    @property
    @abstractmethod
    def memory(self) -> int: ...

    @abstractmethod
    def send(self, line: bytes) -> None:
        """A task, or `STOP`."""

    @abstractmethod
    async def receive(self) -> bytes | str:
        """The next message. Raises `RouteError` if none can come."""

    @abstractmethod
    def kill(self) -> None: ...

    async def end(self) -> None:
        self.kill()

    async def perform(self, call: Call) -> Fields:
        """The last message: a result or an error."""
        self.send(encode([call.task, call.fields]) + b"\n")
        seconds, before, is_told = 0.0, time.monotonic(), False
        while True:
            if call.should_stop and not is_told:
                self.send(STOP)
                is_told = True
            message: Fields = {}
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK_SECONDS):
                    message = json.loads(await self.receive())
            if "result" in message or "error" in message:
                return message
            now = time.monotonic()
            seconds, before = seconds + (0 if call.compiling else now - before), now
            call.hear(message)
            await call.check(seconds, self.memory)


class Pool:
    def __init__(
        self,
        start: Callable[[], Awaitable[Worker]],
        at_once: int = limits.MAX_WORKERS,
        most_idle: int = limits.MAX_WORKERS,
    ) -> None:
        """`at_once` counts questions, and not searches."""
        self._start, self._most_idle = start, most_idle
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Call] = {}
        self._starting, self._turns = asyncio.Lock(), asyncio.Semaphore(at_once)
        self._closed = False

    @property
    def compiling(self) -> bool:
        return any(call.compiling for call in self._busy.values())

    async def warm(self) -> None:
        """See that a worker is ready, with the library imported."""
        async with self._starting:
            self._idle = [worker for worker in self._idle if worker.is_alive]
            if self._idle or self._closed:
                return
            self._idle.append(await self._start())

    async def ask(self, question: Question) -> Fields:
        async with self._turns:
            if await question.is_abandoned():
                raise RouteError("timeout", "Nobody waits for this request.")
            return await self.run(question)

    async def run(self, call: Call, *, is_long: bool = False) -> Fields:
        """Cancelling this ends the worker."""
        await self.warm()
        if self._closed:
            raise RouteError("internal", "The explorer is closing.")
        worker, is_reusable = self._idle.pop(), False
        self._busy[worker] = call
        try:
            if is_long:
                await self.warm()
            message = await worker.perform(call)
            is_reusable = worker.memory < _IDLE_BYTES and len(self._idle) < self._most_idle and not self._closed
        finally:
            del self._busy[worker]
            if is_reusable and not call.should_stop:
                self._idle.append(worker)
            else:
                await worker.end()
                await self.warm()
        if "error" in message:
            raise RouteError(**message)
        result: Fields = message["result"]
        return result

    async def close(self) -> None:
        async with self._starting:
            self._closed = True
        for worker in self._busy:  # whoever waits for it does the rest
            worker.kill()
        while self._idle:
            await self._idle.pop().end()
