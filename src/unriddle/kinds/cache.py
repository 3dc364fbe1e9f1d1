"""The cache of positions: those that were evaluated, and the last game's matrix with its bounds."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from cachetools import LRUCache

from unriddle import limits, store
from unriddle.errors import NotFoundError
from unriddle.games.rules import Rules
from unriddle.kinds.evaluation import Evaluation, merged
from unriddle.kinds.fingerprint import Fingerprint
from unriddle.search.memory import plan
from unriddle.search.objective import Objective
from unriddle.search.options import Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value

if TYPE_CHECKING:
    from unriddle.engine.matrix_search import WorkspaceSupplier
    from unriddle.engine.workspace import Workspace

_SHARED_UP_TO = 1 << 26  # entries in the whole game's matrix
_SHARED_MEMORY = 1 << 30
_lock = threading.Lock()
_workspaces: dict[object, "Workspace"] = {}
_shared_lock = threading.Lock()
_shared = LRUCache[object, object](8)
T = TypeVar("T")


@dataclass(frozen=True)
class Cache:
    remembers: bool = True
    """Whether evaluations are fetched and kept."""

    @contextmanager
    def workspace(self, rules: Rules, resources: Resources) -> Iterator["WorkspaceSupplier"]:
        """One workspace serves all positions of a game, one caller at a time. Other callers build their own.

        Nothing is kept for a game without an identity. It is of a user's own class, and may change between two calls.
        """
        game, count = rules.game, len(rules.game.secrets)
        too_large = count * game.guess_count > _SHARED_UP_TO or count > limits.MAX_SEARCHED
        needs_own = resources.memory or resources.budget.is_effort  # what a workspace holds changes a search's work
        if too_large or game.provenance.identity is None or needs_own or not _lock.acquire(blocking=False):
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


def shared(rules: Rules, purpose: Hashable, make: Callable[[], T]) -> T:
    """What `make` gives for these rules. The last few are kept for all callers in this process."""
    if (identity := rules.game.provenance.identity) is None:
        return make()
    key = identity, rules.goal, rules.consistent, rules.weights, purpose, store.scope
    with _shared_lock:
        if key not in _shared:
            _shared[key] = make()
        return cast(T, _shared[key])


class Entry:
    """The place of one evaluation in the store. One that was cut short is kept too, with the size of its budget."""

    def __init__(self, fingerprint: Fingerprint, conditions: object) -> None:
        self._fingerprint, self._digest = fingerprint, fingerprint.digest(conditions)

    def recall(self, resources: Resources) -> Evaluation | None:
        """What is kept, unless these resources might find more. An effort must find its own answer."""
        if resources.budget.is_effort:
            return None
        known, spent = self._kept
        return known if known and (known.is_final or resources.budget.size <= spent) else None

    def fill(self, search: Callable[[], Evaluation], objective: Objective, resources: Resources) -> Evaluation:
        """What is kept if that suffices. Otherwise the search adds to it."""
        if resources.budget.is_effort:
            return search()
        if recalled := self.recall(resources):
            return recalled
        known = self._kept[0]
        try:
            found = search()
        except NotFoundError:
            if known is None:
                raise
            found = replace(known, source="search")
        found = merged(known, found, objective) if known else found
        self.keep(found, resources)
        return found

    def keep(self, found: Evaluation, resources: Resources) -> None:
        store.keep(self._digest, [self._encode(found), resources.budget.size])

    @cached_property
    def _kept(self) -> tuple[Evaluation | None, float]:
        entry = store.fetch(self._digest)
        return (self._decode(entry[0]), entry[1]) if entry else (None, 0)

    def _encode(self, found: Evaluation) -> dict[str, Any]:
        figures = asdict(found.value).items()
        return {
            "guesses": self._fingerprint.to_shared(found.guesses),
            "value": {name: str(figure) if isinstance(figure, Fraction) else figure for name, figure in figures},
            "tied": self._fingerprint.to_shared(found.tied),
            "winning": found.winning and self._encode(found.winning),
            "runners_up": [*map(self._encode, found.runners_up)],
            "is_estimate": found.is_estimate,
            "is_final": found.is_final,
        }

    def _decode(self, fields: dict[str, Any]) -> Evaluation:
        figures: dict[str, Any] = {
            name: Fraction(figure) if isinstance(figure, str) else figure for name, figure in fields["value"].items()
        }
        return Evaluation(
            self._fingerprint.from_shared(fields["guesses"]),
            Value(**figures),
            self._fingerprint.from_shared(fields["tied"]),
            fields["winning"] and self._decode(fields["winning"]),
            tuple(map(self._decode, fields["runners_up"])),
            source="cache",
            is_estimate=fields["is_estimate"],
            is_final=fields["is_final"],
        )


def forget() -> None:
    """Drop all that this process holds. The file of solved positions stays."""
    _workspaces.clear()
    _shared.clear()
    store.forget()
