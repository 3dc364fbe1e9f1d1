"""Every call to a connected cluster. Whatever goes wrong there becomes one error for the user."""

import itertools
import logging
import math
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from distributed import Client, KilledWorker

from unriddle import clock
from unriddle.engine.cluster import worker
from unriddle.engine.cluster.cleanup import Cleanup
from unriddle.engine.cluster.tasks import Report
from unriddle.errors import InputError, UnriddleError
from unriddle.search.threads import Inbox

_POLL_SECONDS = 0.05
_LIST_EVERY = 1.0  # seconds
_WARN_EVERY = 60.0
_ANSWER_SECONDS = 60.0  # a scheduler that is silent for this long counts as lost


class Link:
    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address
        self._workers: list[str] = []
        self._finished: Inbox[Any] = Inbox()
        self._listed_at = self._warned_at = -math.inf
        self.is_broken = False
        """Whether an error was raised. The cluster is not used after that."""

    def workers(self) -> list[str]:
        """Their addresses. The code of each newcomer is checked first."""
        if time.monotonic() > self._listed_at + _LIST_EVERY:
            with self._guarded():
                present = sorted(self._client.nthreads(callback_timeout=_ANSWER_SECONDS))
                admitted = {*self._workers, *self._admit([each for each in present if each not in self._workers])}
            self._workers, self._listed_at = [each for each in present if each in admitted], time.monotonic()
            if self._workers:
                self._warned_at = -math.inf
            elif self._listed_at > self._warned_at + _WARN_EVERY:
                self._warned_at = self._listed_at
                logging.getLogger("unriddle").warning("The cluster has no worker. The search waits for one.")
        return self._workers

    def brief(self, briefing: worker.Briefing) -> None:
        """Hand the search to every worker, until this client leaves."""
        with self._guarded():
            self._client.register_plugin(Cleanup(briefing.name, self._client.id), briefing.name)
            self._client.register_plugin(briefing, briefing.name)

    def submit(self, address: str | None, *call: object) -> Any:
        """The future of `call`, a function and its arguments. It never finishes if that worker is lost.

        Dask could move it to another worker, but not to one that joins an empty cluster. So the caller does that.
        """
        with self._guarded():
            future = self._client.submit(*call, workers=[address], pure=False)
            future.add_done_callback(self._finished.put)
        return future

    def wait(self) -> list[Any]:
        """The futures that have finished, after a short wait for the first."""
        return self._finished.take(_POLL_SECONDS)

    def now(self) -> float:
        """The coordinator's clock. A rehearsal passes in a link with a simulated one."""
        return clock.now()

    def result(self, address: str | None, future: Any) -> Report | None:
        """Of a future that has finished or whose worker is lost. None if the result was lost with the worker."""
        for attempt in itertools.count(1):
            if address not in self.workers():
                break
            with self._guarded():
                try:
                    report: Report = future.result(timeout=2**attempt)
                except TimeoutError:
                    if future.status == "error":
                        raise
                    continue
                # A worker may have been restarted at an address that was admitted.
                _require_our_code(report.worker, report.code)
                return report
        return None

    def give_up(self) -> NoReturn:
        """For a task that keeps killing its workers."""
        self.is_broken = True
        raise InputError(self._dying)

    def cancel(self, future: Any) -> None:
        with suppress(Exception):  # if the scheduler is lost, the next call says so
            future.cancel()

    def _admit(self, newcomers: list[str]) -> Iterator[str]:
        if newcomers:
            for address, code in self._client.run(worker.current_code, workers=newcomers, on_error="return").items():
                if not isinstance(code, OSError):  # otherwise it has just left
                    _require_our_code(address, code)
                    yield address

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a closed client raises errors of many types
            self.is_broken = True
            if isinstance(error, UnriddleError):
                raise
            raise InputError(self._explain(error)) from None

    @property
    def _dying(self) -> str:
        return (
            f"Workers of the cluster at {self._address} keep dying on one task, perhaps for lack of memory. "
            "See their logs. Start them without Dask's memory limit, or allow the search less memory."
        )

    def _explain(self, error: Exception) -> str:
        if isinstance(error, KilledWorker):
            return self._dying
        if isinstance(error, OSError | CancelledError) or self._client.status != "running":
            return f"The scheduler at {self._address} was lost. A search with a checkpoint can be resumed."
        return (
            f"The cluster at {self._address} failed ({type(error).__name__}: {str(error)[:200]}). "
            "Its scheduler and every worker need this version of unriddle."
        )


def _require_our_code(address: str, code: object) -> None:
    """`code` is the worker's digest, or the error of a worker that has no such function."""
    if code != worker.CODE:
        raise InputError(
            f"The worker at {address} does not run the same unriddle code as this process, so its bounds cannot be "
            "trusted. Install the same version everywhere, and restart the workers."
        )
