"""The workers of `serve`. A search in a thread could not always be stopped, but a process can."""

import asyncio
import json
import sys
from contextlib import suppress

import psutil

from unriddle import limits
from unriddle.children import DEAF_TO_CTRL_C
from unriddle.web.pool import Worker
from unriddle.web.protocol import RouteError


class Process(Worker):
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.process, self._input, self._output = process, process.stdin, process.stdout
        self._pid: int | None = None
        """From the worker's first line. In a virtual environment on Windows, `process` is only its launcher."""

    @classmethod
    async def start(cls) -> "Process":
        # -P keeps the current folder off the module path.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "unriddle.web.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=limits.MAX_RESPONSE_BYTES,
            **DEAF_TO_CTRL_C,
        )
        return cls(process)

    @property
    def is_alive(self) -> bool:
        return self.process.returncode is None

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._pid or self.process.pid).memory_info().rss
        return 0

    def send(self, line: bytes) -> None:
        self._input.write(line)

    async def receive(self) -> bytes:
        try:
            line = await self._output.readline()
        except ValueError:
            most = limits.MAX_RESPONSE_BYTES >> 20
            raise RouteError("too-large", f"The result is over {most} MiB. Use the command line.") from None
        if not line.endswith(b"\n"):
            raise RouteError("internal", "The work was cut short: the explorer closed, or memory ran out.")
        if self._pid is None:
            self._pid = json.loads(line)["pid"]
            return await self.receive()
        return line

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
