"""The least total of a listed position, or of one move there, as a function of the position and the effort alone.

A move's total is the weight of the candidates, plus the least total of each cell. A cell is first replaced by its
symmetric image, and then searched from nothing with an allowance of its own. So no earlier search can change its value,
not even one that is unproved, and the value may be remembered, stored and shared. One move's cells are the next
positions, so those are known already.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeAlias

import numpy as np
from cachetools import LRUCache

from unriddle import store
from unriddle.budget import WORK_PER_EFFORT, Budget
from unriddle.engine.cold_solver import Cell, ColdSolver
from unriddle.errors import NoStrategyError, NotFoundError
from unriddle.games.arrays import History
from unriddle.games.rules import Rules
from unriddle.kinds.listed.searches import search_problem
from unriddle.kinds.numbering import NumberedPosition
from unriddle.kinds.position import Position
from unriddle.kinds.words.within_turns import best_chance
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value

_AT_ONCE = 2 * 10**8  # work: a longer search is worth a workspace of its own, and must obey Ctrl-C
_AT_ONCE_ENTRIES = 8 * 10**6  # candidates times guesses: the cells of a larger position are seldom all short searches
_OPENING_EFFORTS = 60  # the whole game is searched only once, and every first move is measured against it
_STORED_FROM = 300  # candidates: the cells of fewer are searched about as quickly as they are fetched
_REMEMBERED = 100_000  # cells
_Part: TypeAlias = tuple[Cell, int | None, bytes]
"""A cell, the turns that it has if they matter, and the features that hard mode demands there."""
_Total: TypeAlias = tuple[int, bool]
"""And whether it is proved."""


class MoveTotals:
    """For the positions of one game, under the default options. `effort` is for each cell."""

    def __init__(self, rules: Rules, effort: float | None) -> None:
        self._rules, self._effort, self._whole = rules, effort, Problem.whole(rules)
        self.work = _AT_ONCE if effort is None else int(min(_AT_ONCE, effort * WORK_PER_EFFORT))
        self._identity = rules.game.provenance.identity
        self.lock = threading.Lock()
        """Held by whoever uses `solver`."""
        self._at_once = LRUCache[_Part, int | None](_REMEMBERED)
        self._known = LRUCache[_Part, _Total](_REMEMBERED)

    @cached_property
    def solver(self) -> ColdSolver:
        return ColdSolver(self._whole)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy builds its own arrays, since the kernels hold their addresses."""
        return MoveTotals, (self._rules, self._effort)

    def covers(self, position: Position, guess: str | None) -> bool:
        """Not once a list has widened or a table's reply could not be told, nor for a guess from outside the list."""
        game = position.game
        is_same = game is self._rules.game or (
            self._identity is not None and game.provenance.identity == self._identity
        )
        if not (is_same and isinstance(position, NumberedPosition)):
            return False
        return guess is None or guess in game.reply_matrix.guess_numbers

    def at_once(self, position: NumberedPosition, guess: str | None, budget: Budget) -> Value | None:
        """The exact total, if no cell needs a long search. Raises `OutOfBudgetError` at the budget's time limit."""
        if position.count * position.game.guess_count > _AT_ONCE_ENTRIES:
            return None
        with self.lock:
            total, parts = self._split(position, guess)
            for part in parts:
                if part not in self._at_once:
                    budget.check_clock()
                    self._at_once[part] = self.solver.least_total(*part, self.work)
                if (found := self._at_once[part]) is None:
                    return None
                total += found
        return Value(total, lower=total, proved=True)

    def value(self, position: NumberedPosition, guess: str | None) -> Value:
        """The least total, or else the best that was found."""
        with self.lock:
            total, parts = self._split(position, guess)
            totals = [self._known.get(part) for part in parts]
            if None in totals:
                totals = [*self._fetched(parts, position, guess)]
                self._known.update(zip(parts, filter(None, totals), strict=True))
        proved = True
        for found, is_proved in filter(None, totals):
            total, proved = total + found, proved and is_proved
        return Value(total, lower=total * proved, proved=proved)

    def _split(self, position: NumberedPosition, guess: str | None) -> tuple[int, list[_Part]]:
        matrix = self._rules.game.reply_matrix
        total, cells = self.solver.split(position.numbers, None if guess is None else matrix.guess_numbers[guess])
        if not cells:
            return total, []
        turns = max((position.turns_left or 0) - (guess is not None), 0) if self._rules.goal == "reveal" else 0
        demands = [b""] * len(cells)
        if (features := matrix.features) is not None and not self._rules.consistent:
            guesses = [played for played, _ in position.history] + ([] if guess is None else [guess])
            played = np.bitwise_or.reduce(matrix.played_features(guesses))
            demands = [(played & features[matrix.own_guess[self.solver.secrets_of(c)[0]]]).tobytes() for c in cells]
        # No best strategy takes more guesses than there are candidates, each of which has two bytes.
        return total, sorted(
            ((cell, turns if 0 < 2 * turns < len(cell) else None, demand))
            for cell, demand in zip(cells, demands, strict=True)
        )

    def _fetched(self, parts: Sequence[_Part], position: NumberedPosition, guess: str | None) -> list[_Total]:
        """First moves and other large ones are stored by their cells, so symmetric moves share an entry."""

        def searched() -> list[_Total]:
            return [self._known.get(part) or self._search(part, position, guess) for part in parts]

        rules, identity = self._rules, self._identity
        if identity is None or (position.history and position.count < _STORED_FROM):
            return searched()
        conditions = identity, rules.goal, rules.consistent, rules.weights, self._effort
        kept = store.once(store.fingerprint_for("cells", conditions, parts), searched, is_long=not position.history)
        return [(total, proved) for total, proved in kept]

    def _search(self, part: _Part, position: NumberedPosition, guess: str | None) -> _Total:
        if (total := self.solver.least_total(*part, self.work)) is not None:
            return total, True
        (cell, turns, demand), game = part, self._rules.game
        secrets = self.solver.secrets_of(cell)
        history: History = position.history if demand else ()
        if demand and guess is not None:
            history = (*history, (guess, game.unchecked_reply(guess, game.secrets[secrets[0]])))
        effort = self._effort and self._effort * (_OPENING_EFFORTS if len(secrets) == game.secret_count else 1)
        value = _solved(self._whole.narrowed(secrets, history), turns, Resources(effort=effort))
        assert value.total is not None
        return int(value.total), value.proved


def _solved(problem: Problem, turns: int | None, resources: Resources) -> Value:
    if turns is None:
        found = search_problem(problem, Options(), resources).solve()
        return Value.of(found.score, proved=found.optimal)
    with suppress(NoStrategyError, NotFoundError):
        found = search_problem(problem, Options(max_guesses=turns), resources).solve()
        return Value.of(found.score, proved=found.optimal)
    return best_chance(problem, turns, None, resources.afresh()).value
