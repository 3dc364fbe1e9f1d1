"""The cache of positions: those that were evaluated, and the last game's matrix with its bounds."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from unriddle import limits, store
from unriddle.engine.matrix_search import WorkspaceSupplier
from unriddle.games.rules import Rules
from unriddle.search.memory import plan
from unriddle.search.options import Resources
from unriddle.search.problem import Problem

if TYPE_CHECKING:
    from unriddle.engine.workspace import Workspace

_SHARED_UP_TO = 1 << 26  # entries in the whole game's matrix
_SHARED_MEMORY = 1 << 30
_lock = threading.Lock()
_workspaces: dict[object, "Workspace"] = {}


@dataclass(frozen=True)
class PositionCache:
    remembers: bool = True

    fetch = staticmethod(store.fetch)
    keep = staticmethod(store.keep)

    @contextmanager
    def workspace(self, rules: Rules, resources: Resources) -> Iterator[WorkspaceSupplier]:
        """One workspace serves all positions of a game, one caller at a time. Other callers build their own.

        Nothing is kept for a game without an identity. It is of a user's own class, and may change between two calls.
        """
        game, count = rules.game, len(rules.game.secrets)
        too_large = count * game.guess_count > _SHARED_UP_TO or count > limits.MAX_SEARCHED
        if too_large or game.provenance.identity is None or resources.memory or not _lock.acquire(blocking=False):
            yield None
            return

        def supply() -> "Workspace":
            from unriddle.engine.workspace import Workspace

            key = game, rules.goal, rules.consistent, rules.weights, resources.thread_count
            if key not in _workspaces:
                _workspaces.clear()
                layout = plan(game, count, resources.thread_count, _SHARED_MEMORY)
                _workspaces[key] = Workspace(Problem.whole(rules), layout)
            return _workspaces[key]

        try:
            yield supply
        finally:
            _lock.release()


def forget() -> None:
    """Drop all that this process holds. The file of solved positions stays."""
    _workspaces.clear()
    store.forget()
