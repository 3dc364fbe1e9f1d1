"""Runs the explorer on the loopback address until it is interrupted."""

import asyncio
import errno
import os
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from unriddle.errors import InputError, Option, Remedy
from unriddle.web.pool import Call, Pool
from unriddle.web.processes import Process
from unriddle.web.protocol import RouteError
from unriddle.web.routes import application

_HOST = "127.0.0.1"


class _Server(uvicorn.Server):
    def __init__(self, address: str, browser: bool) -> None:
        self._address, self._browser, self._pool = address, browser, Pool(Process.start)
        app = application(self._pool)
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.warm()
        await super().startup(sockets)
        print(f"The explorer is at {self._address} (Ctrl-C ends it)", flush=True)
        self._compiling = asyncio.create_task(self._compile())
        if self._browser:
            threading.Thread(target=webbrowser.open, args=[self._address], daemon=True).start()

    async def _compile(self) -> None:
        """While the user reads the first page. A failure here comes again in the request that needs the kernel."""
        with suppress(RouteError):
            await self._pool.run(Call("compile", {}), is_long=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.close()  # first, so that no request is left to wait for
        await super().shutdown(sockets)


def run(port: int, browser: bool) -> None:
    with socket.socket() as listener:
        if os.name == "posix":  # elsewhere this would share a port that is in use
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((_HOST, port))
            listener.listen()
        except OSError as error:
            cause = "is taken" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
            remedy = Remedy("Choose another with {}, or any with {}.", Option("port", "N"), Option("port", 0))
            raise InputError(f"Port {port} {cause}.", remedy=remedy) from None
        _Server(f"http://{_HOST}:{listener.getsockname()[1]}/", browser).run([listener])
