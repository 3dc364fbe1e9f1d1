"""What runs on the scheduler. It frees the workers' matrices when a client leaves, even one that was killed."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from distributed import SchedulerPlugin


@dataclass
class Cleanup(SchedulerPlugin):  # type: ignore[misc]
    name: str
    """Of this plugin, and of the search's briefing on the workers."""
    client: str

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client:
            self._task = asyncio.ensure_future(self._dismiss(scheduler))

    async def _dismiss(self, scheduler: Any) -> None:
        with suppress(OSError, ValueError):  # a worker is gone, or the client left before its briefing
            await scheduler.unregister_worker_plugin(None, self.name)
        scheduler.remove_plugin(self.name)
