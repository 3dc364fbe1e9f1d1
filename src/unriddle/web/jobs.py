"""Searches that outlive their request, and their results.

A search belongs to the client whose key started it. One that was started without a key is listed to nobody, so only
the client that was given its id can reach it.
"""

import asyncio
import secrets
import time
from collections import Counter

from unriddle import limits
from unriddle.web.pool import Call, Pool
from unriddle.web.protocol import Fields, RouteError, encode, required

_TRACE_POINTS = 1_000
_STOP_SECONDS = 120  # for a search that is cancelled to verify its tree and hand it over


class Job(Call):
    def __init__(self, fields: Fields, client: str | None) -> None:
        super().__init__("solve", fields | {"client": client})
        self.client = client
        self.id, self._game, self.state = secrets.token_hex(16), required(fields, "game"), "running"
        self.size = 0
        self._options = {key: value for key, value in fields.items() if key not in ("game", "files")}
        self._progress: Fields | None = None
        self._trace: list[list[float | None]] = []
        self._outcome: Fields = {"result": None, "error": None}
        self._strategy: Fields = {}
        self._start, self._seconds = time.monotonic(), 0.0
        self._running: asyncio.Task[None] | None = None

    def begin(self, pool: Pool) -> None:
        self._running = asyncio.create_task(self._run(pool))

    def record(self) -> Fields:
        """All that a search holds once it has ended."""
        return {name: value for name, value in vars(self).items() if name != "_running"}

    def hear(self, message: Fields) -> None:
        super().hear(message)
        if progress := message.get("progress"):
            if self._progress and self._progress["measure"] != progress["measure"]:
                self._trace.clear()
            self._progress, bounds = progress, [progress["lower"], progress["upper"]]
            if len(self._trace) >= _TRACE_POINTS:
                del self._trace[1::2]
            if not self._trace or self._trace[-1][1:] != bounds:
                self._trace.append([round(progress["seconds"], 3), *bounds])

    async def check(self, seconds: float, memory: int) -> None:
        longest = limits.MAX_JOB_SECONDS + limits.MAX_REQUEST_SECONDS
        self.should_stop = self.should_stop or seconds > longest
        if seconds > longest + _STOP_SECONDS:
            raise RouteError("timeout", f"A search here may take {limits.MAX_JOB_SECONDS} s. Use the command line.")

    async def _run(self, pool: Pool) -> None:
        try:
            result = await pool.run(self, is_long=True)
        except RouteError as error:
            is_cancelled = self.should_stop and error.fields["kind"] == "not-found"
            self._outcome["error"] = None if is_cancelled else error.fields
            self._finish("cancelled" if is_cancelled else "failed")
            return
        self._strategy = {"strategy": "s.json", "files": {"s.json": result.pop("strategy")}}
        self.hear({"progress": result.pop("progress")})
        self._outcome["result"], self.size = result, len(encode(self._strategy))
        self._finish("cancelled" if self.should_stop and not result["optimal"] else "done")

    def _finish(self, state: str) -> None:
        self.state, self.compiling, self.fields = state, False, {}
        self._seconds = time.monotonic() - self._start

    async def cancel(self) -> None:
        """Keeps the best strategy so far. Returns once the process is gone."""
        if not self._running:
            return
        if self.state == "running" and self._progress is not None:  # before its first report it has nothing to keep
            self.should_stop = True
            await asyncio.wait([self._running], timeout=_STOP_SECONDS)
        if self.state == "running":
            self._finish("cancelled")
            self._running.cancel()
        await asyncio.wait([self._running])

    def as_upload(self) -> Fields:
        """The fields of a request that carries the strategy."""
        if not self._strategy:
            raise RouteError("input", f"That search has no strategy: its state is {self.state}.")
        return self._strategy

    def summary(self) -> Fields:
        return {
            "id": self.id,
            "game": self._game,
            "options": self._options,
            "state": self.state,
            "has_strategy": bool(self._strategy),
            "optimal": bool(self._strategy) and self._outcome["result"]["optimal"],
            "seconds": round(time.monotonic() - self._start if self.state == "running" else self._seconds, 3),
        }

    def report(self) -> Fields:
        return {
            **self.summary(),
            "compiling": self.compiling,
            "progress": self._progress,
            "trace": self._trace,
            **self._outcome,
        }


class Jobs:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._jobs: dict[str, Job] = {}

    def start(self, fields: Fields, client: str | None) -> Job:
        ended = [job for job in self._jobs.values() if job.state != "running"]
        if len(self._jobs) - len(ended) >= limits.MAX_RUNNING_JOBS:
            running = [job.id for job in self._listed(client) if job.state == "running"]
            remedy = "Cancel one, or wait." if running else "Wait for one to end."
            raise RouteError("busy", f"{limits.MAX_RUNNING_JOBS} searches are running. {remedy}", running=running)
        while len(ended) >= limits.MAX_KEPT_JOBS or sum(job.size for job in ended) > limits.MAX_KEPT_BYTES:
            ended.remove(dropped := _first_to_go(ended))
            del self._jobs[dropped.id]
        job = Job(fields, client)
        self._jobs[job.id] = job
        job.begin(self._pool)
        return job

    def records(self, room: int) -> list[Fields]:
        """For `restore`: the latest searches that have ended and fit in that many bytes."""
        kept: list[Fields] = []
        for job in reversed(self._jobs.values()):
            if job.state != "running" and job.size <= room and (size := len(encode(job.record()))) <= room:
                kept.insert(0, job.record())
                room -= size
        return kept

    def restore(self, records: list[Fields]) -> None:
        for record in records:
            self._jobs[record["id"]] = job = Job({"game": ""}, None)
            vars(job).update(record)

    def _listed(self, client: str | None) -> list[Job]:
        return [job for job in self._jobs.values() if client is not None and job.client == client]

    def summaries(self, client: str | None) -> list[Fields]:
        return [job.summary() for job in self._listed(client)]

    def find(self, name: str, client: str | None) -> Job:
        """Another client's search is refused just as one that does not exist."""
        if name not in self._jobs or self._jobs[name].client not in (None, client):
            raise RouteError(
                "request", "There is no such search. Only the latest are kept, until the explorer is closed.", 404
            )
        return self._jobs[name]


def _first_to_go(ended: list[Job]) -> Job:
    """The oldest of the client that takes the most room, so that a busy client pushes out its own results."""
    room = Counter[str | None]()
    for job in ended:
        room[job.client] += max(job.size, limits.MAX_KEPT_BYTES // limits.MAX_KEPT_JOBS)
    return max(ended, key=lambda job: room[job.client])
