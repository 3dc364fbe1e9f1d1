"""The best guesses of many positions of one game, for grades in bulk.

Games share most of their large positions, up to symmetry, so each is kept by its symmetric image. Most other positions
are so small that threads, a tree and its replay would take far longer than the search, which then runs without them.
Only proved answers come from here, and they are those of a full evaluation.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from unriddle.games.arrays import Array
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

if TYPE_CHECKING:
    from unriddle.engine.cold_solver import Best
    from unriddle.kinds.listed.listed_position import ListedPosition
    from unriddle.kinds.listed.move_totals import MoveTotals

_ONE_GAME = 16  # evaluations: so many come from the cache sooner than the kernels are loaded
_SMALL = 500_000  # candidates times guesses: the search of a larger position is worth keeping on disk
_REMEMBERED = 4_000_000  # tied guesses
_OVERHEAD = 100  # the room that an entry takes, in guesses


class BestGuesses:
    """For the positions of one game, under the default options and one effort."""

    def __init__(self) -> None:
        self._asked = 0
        self._totals: dict[bool, MoveTotals | None] = {}
        """By whether the position has turns."""
        self._known: LRUCache[object, Best] = LRUCache(_REMEMBERED, lambda best: _OVERHEAD + len(best.tied))

    def evaluate(self, position: "ListedPosition", first: str | None, resources: Resources, cache: Cache) -> Evaluation:
        """What a grade reads of a full evaluation. Under an effort nothing that came before may change the answer."""
        in_full = partial(position.evaluate, Options(first=first), resources, cache)
        self._asked += 1
        is_settled = position.count == 1 if position.rules.goal == "reveal" else position.problem.is_settled
        if is_settled or (self._asked <= _ONE_GAME and cache.remembers and resources.effort is None):
            return in_full()
        if (has_turns := position.turns_left is not None) not in self._totals:
            self._totals[has_turns] = position.move_totals(resources.effort)
        if (totals := self._totals[has_turns]) is None or not totals.covers(position, first):
            return in_full()
        if first is None:
            return self._best(position, totals, resources, in_full)
        return _after(position, first, totals) or in_full()

    def _best(
        self, position: "ListedPosition", totals: "MoveTotals", resources: Resources, in_full: Callable[[], Evaluation]
    ) -> Evaluation:
        turns, revealed = _demands(position)
        with totals.lock:
            cell, images = totals.solver.image(position.numbers)
            best = self._known.get(key := (cell, turns, revealed))
            if best is None and _is_small(position):
                best = totals.solver.best(cell, turns, revealed, totals.work)
                if best is not None:
                    self._known[key] = best
        if best is not None:
            return _named(position, best if images is None else best.renumbered(np.argsort(images)))
        found = in_full()
        if resources.effort is None and (best := _numbered(position, found)):
            with totals.lock:
                self._known[key] = best if images is None else best.renumbered(images)
        return found


def _is_small(position: "ListedPosition") -> bool:
    return position.count * position.game.guess_count <= _SMALL


def _demands(position: "ListedPosition") -> tuple[int | None, bytes]:
    """The turns to win within, and the features that hard mode demands."""
    turns, revealed = position.turns_left if position.rules.goal == "reveal" else None, position.problem.revealed
    return turns or None, b"" if revealed is None else revealed.tobytes()


def _after(position: "ListedPosition", first: str, totals: "MoveTotals") -> Evaluation | None:
    if not _is_small(position) or position.objection(first):
        return None
    with totals.lock:
        number = position.game.reply_matrix.guess_numbers[first]
        total = totals.solver.total_after(position.numbers, number, *_demands(position), totals.work)
    return None if total is None else Evaluation((first,), Value(total, lower=total, proved=True), tied=(first,))


def _named(position: "ListedPosition", best: "Best") -> Evaluation:
    game, value = position.game, Value(best.total, lower=best.total, proved=True)

    def names(guesses: Array) -> tuple[str, ...]:
        return tuple(map(game.guesses.__getitem__, guesses.tolist()))

    found = Evaluation(names(best.shallowest), value, names(best.tied), is_final=True)
    if game.winning_reply is None:
        return found
    candidates = set(position.names())
    winning = tuple(guess for guess in found.guesses if guess in candidates)
    return replace(found, winning=Evaluation(winning, value)) if winning else found


def _numbered(position: "ListedPosition", found: Evaluation) -> "Best | None":
    """None unless the evaluation is proved, and has all its ties."""
    from unriddle.engine.cold_solver import Best

    value, numbers = found.value, position.game.reply_matrix.guess_numbers
    if not (found.is_final and found.tied and value.proved and value.misses is None and value.total is not None):
        return None
    tied, shallowest = (np.array([numbers[name] for name in names], np.int32) for names in (found.tied, found.guesses))
    return Best(int(value.total), tied, shallowest)
