"""Worker processes. A search in a thread could not always be stopped, but a process can."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import psutil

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


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.process, self._input, self._output = process, process.stdin, process.stdout

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self.process.pid).memory_info().rss
        return 0

    async def perform(self, call: Call) -> Fields:
        """The last message: a result or an error."""
        self._input.write(encode([call.task, call.fields]) + b"\n")
        seconds, before, is_told = 0.0, time.monotonic(), False
        while True:
            if call.should_stop and not is_told:
                self._input.write(STOP)
                is_told = True
            line = None
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK_SECONDS):
                        line = await self._output.readline()
            except ValueError:
                most = limits.MAX_RESPONSE_BYTES >> 20
                raise RouteError("too-large", f"The result is over {most} MiB. Use the command line.") from None
            if line is not None and not line.endswith(b"\n"):
                raise RouteError("internal", "The work was cut short: the explorer closed, or memory ran out.")
            message: Fields = json.loads(line or "{}")
            if "result" in message or "error" in message:
                return message
            now = time.monotonic()
            seconds, before = seconds + (0 if call.compiling else now - before), now
            call.hear(message)
            await call.check(seconds, self.memory)

    def kill(self) -> None:
        if self.process.returncode is None:
            with suppress(psutil.Error):
                parent = psutil.Process(self.process.pid)
                for process in (*parent.children(recursive=True), parent):
                    with suppress(psutil.Error):
                        process.kill()

    async def end(self) -> None:
        self.kill()
        self._input.close()
        await self._output.read()  # a pipe that is left full would keep `wait` waiting
        await self.process.wait()


class Pool:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Call] = {}
        self._starting, self._turns = asyncio.Lock(), asyncio.Semaphore(limits.MAX_WORKERS)
        self._closed = False

    @property
    def compiling(self) -> bool:
        return any(call.compiling for call in self._busy.values())

    async def warm(self) -> None:
        """See that a worker is ready, with the library imported."""
        async with self._starting:
            self._idle = [worker for worker in self._idle if worker.process.returncode is None]
            if self._idle or self._closed:
                return
            # -P keeps the current folder off the module path, and its own session keeps Ctrl-C for the server.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "unriddle.web.worker"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=limits.MAX_RESPONSE_BYTES,
                start_new_session=True,
            )
            self._idle.append(_Worker(process))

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
            is_reusable = worker.memory < _IDLE_BYTES and len(self._idle) < limits.MAX_WORKERS and not self._closed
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
