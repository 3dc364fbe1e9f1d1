"""A folder from which a search can be resumed. docs/formats.md describes its file."""

import hashlib
import json
import logging
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from unriddle import clock, files
from unriddle.errors import InputError, InvalidStrategyError
from unriddle.search import snapshots
from unriddle.search.incumbent import Incumbent
from unriddle.search.paths import tree_from_paths
from unriddle.search.request import Request
from unriddle.search.solution import Measure
from unriddle.search.solver import Solver

FORMAT, VERSION = "unriddle-checkpoint", 1
SAVE_EVERY = 15.0  # seconds
_MOST_ENTRIES = 1 << 21
_NAME = "search.npz"
_DAMAGE = OSError, ValueError, KeyError, IndexError, TypeError, EOFError, zipfile.BadZipFile, zlib.error


@contextmanager
def keeping(folder: files.FilePath, request: Request, best: Incumbent) -> Iterator[None]:
    """Resume from the folder, and save to it now and then and at the end."""
    with files.exclusive_folder(folder) as held:
        checkpoint = _Checkpoint(held / _NAME, request, best)
        checkpoint.save()  # a folder that cannot be written is refused now
        request.reporter.on_tick = checkpoint.tick
        try:
            yield
        finally:
            request.reporter.on_tick = lambda: None
            try:
                checkpoint.save()
            except InputError as error:  # the result must not be lost with it
                logging.getLogger("unriddle").warning("%s", error)


class _Checkpoint:
    def __init__(self, path: Path, request: Request, best: Incumbent) -> None:
        self._path, self._request, self._best = path, request, best
        self._entries, self._due = snapshots.NONE, 0.0
        self._measure: Measure = "worst" if request.options.objective == "worst" else "total"
        if os.path.lexists(path):
            self._load()
        equip = request.equip

        def sown(solver: Solver) -> Solver:
            snapshots.sow(solver.space.cache, self._entries)
            return equip(solver)

        request.equip = sown

    def tick(self) -> None:
        if clock.now() >= self._due:
            self.save()

    def save(self) -> None:
        request, paths = self._request, self._best.paths
        if request.has_solver:
            self._entries = snapshots.harvest(request.solver.space.cache, _MOST_ENTRIES)
        lower = request.reporter.lower(self._measure)
        head = {"format": FORMAT, "version": VERSION, "keys": snapshots.KEYS, "search": self._search(), "lower": lower}
        try:
            with files.writing(self._path) as file:
                np.savez(
                    file,
                    head=np.frombuffer(json.dumps(head).encode(), np.uint8),
                    entries=self._entries,
                    paths=np.zeros((0, 1), np.int32) if paths is None else paths,
                )
        except InputError as error:
            raise InputError(f"{error} Once that is mended, the same command resumes from the last save.") from None
        self._due = clock.now() + SAVE_EVERY

    def _search(self) -> dict[str, Any]:
        """All that decides the answer."""
        problem, options, game = self._request.problem, self._request.options, self._request.problem.game
        return {
            "game": game.spec,
            "content": _digest([game.secrets, game.guesses, game._contents]),
            "goal": problem.goal,
            "objective": options.objective,
            "max-guesses": options.max_guesses,
            "consistent": problem.consistent,
            "first": self._request.first,
            "weights": problem.weights and _digest(problem.weights),
        }

    def _load(self) -> None:
        request, remedy = self._request, "Use another folder, or delete this one to start again."
        try:
            with np.load(self._path, allow_pickle=False) as stored:
                head, entries, paths = json.loads(stored["head"].tobytes()), stored["entries"], stored["paths"]
            if head["format"] != FORMAT or head["version"] != VERSION:
                raise InputError(f"{self._path} is not a checkpoint of version {VERSION}. {remedy}")
            for key, ours in self._search().items():
                if (theirs := head["search"][key]) != ours:
                    shown = f"{key} {theirs}, not {ours}" if key not in ("content", "weights") else f"other {key}"
                    raise InputError(f"{self._path.parent} is the checkpoint of a search with {shown}. {remedy}")
            if len(paths):
                request.verified(tree_from_paths(request.problem, paths), 0, False)
            if head["keys"] == snapshots.KEYS:
                self._entries = entries.astype(np.uint64, casting="equiv").reshape(-1, 4)
                request.reporter.narrow(self._measure, int(head["lower"]))
            if len(paths):
                self._best.offer(paths)
        except InputError:
            raise
        except (*_DAMAGE, InvalidStrategyError):
            raise InputError(f"{self._path} is damaged, or is not a checkpoint. {remedy}") from None
        logging.getLogger("unriddle").info("Resuming with %d solved positions.", len(self._entries))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
