"""Ranking on a reply matrix, by one search for all the guesses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from unriddle.budget import Budget
from unriddle.engine.guess_values import GuessValues
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.errors import cannot_finish
from unriddle.kinds.cache import Cache
from unriddle.kinds.ranking import Ranked, RankedGuess
from unriddle.search.objective import MISS_PRICE, STRICT_UP_TO, turns_first
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem

if TYPE_CHECKING:
    from unriddle.kinds.listed.listed_position import ListedPosition

SortKey = tuple[object, ...]
_NAMED_SHARE = 0.7  # of the budget: the rest is for the best guess, against which regret is measured
_CHANCE_UP_TO = 300  # candidates
_THREADS_FROM = 100  # candidates: on fewer, starting threads for each guess takes longer than its search


def ranks_chance(position: "ListedPosition", within: int) -> bool:
    """Whether one search serves the objective `chance`. It settles totals too, which is slow in a large position."""
    is_small = position.count <= _CHANCE_UP_TO and position.weight * max(within, 1) <= STRICT_UP_TO
    return is_small and position.advises_all


class ListedRanker:
    """The limit on guesses counts from the position."""

    def __init__(self, position: "ListedPosition", options: Options, resources: Resources, cache: Cache) -> None:
        self._position, self._options, self._resources, self._cache = position, options, resources, cache
        if position.count < _THREADS_FROM:
            self._resources = replace(resources, threads=1)
        self._takes_risks = False

    def rank(self, named: list[str], top: int | None) -> Ranked:
        budget = self._resources.budget
        rows = self._named(named, budget.share(_NAMED_SHARE)) if named else []
        found = self._best(1 if named else top, budget, with_ties=not named)
        if found.best is None:
            raise cannot_finish(self._options.max_guesses, None)
        rows = rows or found.rows
        return replace(found, rows=rows, notices=(*found.notices, *self._price_notices(rows)))

    def _best(self, top: int | None, budget: Budget, with_ties: bool) -> Ranked:
        """The best `top` guesses, or all."""
        with self._values(self._position) as values:
            openings = self._position.openings(values.problem, values.objective)
            allowed = values.classes.legal if openings is None else openings
            self._takes_risks = values.objective.takes_risks
            is_complete = values.solve_best(allowed, top, budget, with_ties)
            pairs = zip(allowed.tolist(), values.classes.leader[allowed].tolist(), strict=True)
            own = _own_guesses(values.problem)
            keys = {
                leader: self._sort_key(values, leader) for leader in np.unique(values.classes.leader[allowed]).tolist()
            }
            order = sorted(pairs, key=lambda pair: (keys[pair[1]], pair[0] not in own))[:top]
            figures = {leader: self._row(values, leader) for leader in {leader for _, leader in order}}
            names = values.problem.game.guesses
            rows = [replace(figures[leader], guess=names[guess], is_candidate=guess in own) for guess, leader in order]
            searched = len(values.problem.candidates)
        rows = [row for row in rows if top is None or not row.cannot_finish]
        notices: tuple[str, ...] = ()
        if searched < self._position.count:
            is_complete, notices = False, (f"The averages are estimates, from the {searched} likeliest candidates.",)
        return Ranked(rows, rows[0] if rows and not rows[0].cannot_finish else None, is_complete, notices)

    def _price_notices(self, rows: Sequence[RankedGuess]) -> tuple[str, ...]:
        """Where a lost game has a price, the chance in a row need not be the best one after its guess."""
        if not (self._takes_risks and any(row.chance is not None and row.chance < 1 for row in rows)):
            return ()
        return (f"A lost game counts as {MISS_PRICE} guesses here, so a small risk may be taken for a lower average.",)

    def leaders(self) -> dict[str, str]:
        """For each legal guess, the one that stands for its class."""
        with self._values(self._position) as values:
            names, classes = values.problem.game.guesses, values.classes
            return {names[guess]: names[classes.leader[guess]] for guess in classes.legal.tolist()}

    def _named(self, guesses: Sequence[str], budget: Budget) -> list[RankedGuess]:
        """A word from outside the list is searched in a game of its own, so that no other strategy can use it."""
        found: list[tuple[SortKey, bool, RankedGuess]] = []
        usual = [guess for guess in guesses if self._position.is_advisable(guess)]
        groups = [[guess] for guess in guesses if guess not in usual] + ([usual] if usual else [])
        for group in groups:
            position, share = (
                self._position.allowing(group[0]),
                budget.share(len(group) / (len(guesses) - len(found))),
            )
            with self._values(position, group[0]) as values:
                listed = [values.problem.game.reply_matrix.guess_numbers[guess] for guess in group]
                values.solve_named(listed, share)
                own = _own_guesses(values.problem)
                for guess in listed:
                    row = replace(self._row(values, guess), is_candidate=guess in own)
                    found.append((self._sort_key(values, guess), not row.is_candidate, row))
        return [row for *_, row in sorted(found, key=lambda item: item[:2])]

    @contextmanager
    def _values(self, position: "ListedPosition", first: str | None = None) -> Iterator[GuessValues]:
        problem, objective = position.searched(replace(self._options, first=first))
        if objective.within is not None and ranks_chance(position, objective.within):
            objective = turns_first(objective.within, problem.weight)
        options = replace(self._options, objective=objective)
        if not position.advises_all or objective.prices is not None:  # the kept workspace has all guesses, unpriced
            yield GuessValues(MatrixSearch(problem, options, replace(self._resources, progress=None)))
            return
        with self._cache.workspace(position.rules, self._resources) as workspace:
            yield GuessValues(MatrixSearch(problem, options, self._resources, workspace))

    @staticmethod
    def _sort_key(values: GuessValues, guess: int) -> SortKey:
        value = values.value(guess)
        return values.objective.place(value), not value.proved

    def _row(self, values: GuessValues, guess: int) -> RankedGuess:
        """The search may have had prices, but the row is in the terms of the objective that was asked for."""
        value, asked, problem = values.value(guess), self._options.objective, values.problem
        is_estimate = len(problem.candidates) < self._position.count and not value.is_impossible
        has_chance = asked.within is not None or bool(self._position.turns_left)
        shown = replace(value, price=None, misses=value.misses if has_chance else None)
        lower = value.lower if values.objective.prices is None else 0
        if not lower and asked.within is None:
            lower = asked.value(*self._floors)
        if (upper := asked.upper(shown)) is not None and not is_estimate:
            lower = upper if value.proved else min(lower, upper)
        return RankedGuess.of(
            problem.game.guesses[guess], replace(shown, lower=lower), problem.weight, is_estimate=is_estimate
        )

    @cached_property
    def _floors(self) -> tuple[int, int]:
        return self._position.problem.counting_bounds()


def _own_guesses(problem: Problem) -> set[int]:
    return set(problem.game.reply_matrix.own_guess[problem.candidates].tolist())
