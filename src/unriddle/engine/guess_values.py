"""The values of many guesses of one position, in one workspace, so that they share its cache."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.guess_classes import GuessClasses, guess_classes
from unriddle.engine.kernels.context import ALL_OPTIMAL, BOUND_ONLY, FEASIBILITY, INF, VALUE
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.engine.solver import Beam, RunResult
from unriddle.errors import refuted
from unriddle.games.arrays import Array
from unriddle.search.paths import tree_from_paths
from unriddle.search.timing import WORK_PER_SECRET
from unriddle.search.value import Value
from unriddle.strategy.replay import guesses_needed
from unriddle.strategy.tree import Strategy

_ROUGH = Beam("entropy", 1, None), Beam("entropy", 4, None)
_ROUGH_FROM = 100  # candidates: a smaller position is proved as soon as a rough tree is found
_ROUGH_SHARE = 0.6  # of the time
_LARGEST_BATCH = 2048


class GuessValues:
    """Every step notes what it learns in `known`, which stays true when the time runs out."""

    def __init__(self, search: MatrixSearch) -> None:
        problem = self.problem = search.problem
        self.objective, self._limit, self._solver = search.objective, search.options.max_guesses, search.solver
        self._search = partial(self._solver.search, watch=search.tick)
        self.weights = problem.weight_array
        self._costing, self._scale = self._solver.costing, self._solver.scale
        self._least_worst = problem.counting_bounds()[1]
        self.known: dict[int, Value] = {}
        self._budget = Budget()
        self._sizes: dict[int, int] = {}

    @cached_property
    def classes(self) -> GuessClasses:
        return guess_classes(self._solver)

    def value(self, guess: int) -> Value:
        return self.known.get(guess) or Value(lower=0 if self.objective.minimises_cost else self._least_worst)

    def solve_named(self, guesses: list[int], budget: Budget) -> None:
        """Each has its share of the time, and then those that are unfinished have what is left."""
        self._budget = budget
        with suppress(OutOfBudgetError):
            for guess in guesses if self.objective.minimises_cost else ():
                bound = self._run(self._costing, self._limit, [guess], task=BOUND_ONLY).value
                self._raise_cost(guess, bound if bound < INF else 0)
            self._sketch(guesses)
        for shares in (range(len(guesses), 0, -1), [1] * len(guesses)):
            for guess, share in zip(guesses, shares, strict=True):
                self._budget = budget.share(1 / share)
                with suppress(OutOfBudgetError):
                    limit = self._least_limit(guess) if self.objective.minimises_worst else self._limit
                    self._solve(guess, limit)

    def solve_best(self, allowed: Array, top: int | None, budget: Budget, with_ties: bool = True) -> bool:
        """Prove the best `top` of the allowed guesses, or all. Returns whether the time sufficed.

        Without `with_ties`, a guess that only equals the last of them is passed over.
        """
        self._budget = budget
        leaders, sizes = np.unique(self.classes.leader[allowed], return_counts=True)
        self._sizes = dict(zip(leaders.tolist(), sizes.tolist(), strict=True))
        try:
            if not self.objective.minimises_worst:
                if top is None and len(self.weights) < _ROUGH_FROM and self.objective.prices is None:
                    self._value_together(leaders.tolist())
                waiting = [guess for guess in leaders.tolist() if not self.value(guess).proved or top is not None]
                self._cheapest(waiting, self._limit, top, with_ties)
                return True
            self._sketch(list(self._by_promise(leaders.tolist(), self._limit))[:top])
            for limit, fitting in self._by_depth(leaders.tolist()):
                if self.objective.minimises_cost:
                    self._cheapest(fitting, limit, top, with_ties)
                else:
                    for guess in self._first_in_order(fitting, allowed, top):
                        self._solve(guess, limit)
                if top is not None and (top := top - sum(self._sizes[guess] for guess in fitting)) <= 0:
                    break
        except OutOfBudgetError:
            return False
        return True

    def _value_together(self, guesses: list[int]) -> None:
        """One search gives every cost, and one for each limit the least worst case at that cost. No tree is built."""
        costs = self._costs([guess for guess in guesses if self.classes.is_useful[guess]], self._limit)
        for limit in self._limits():
            for guess, cost in self._costs(costs, limit).items():
                if cost == costs[guess]:
                    total = self._scale * costs.pop(guess)
                    self.known[guess] = Value(total, limit, total, proved=True)
            if not costs:
                return

    def _costs(self, guesses: Collection[int], limit: int | None) -> dict[int, int]:
        return _by_guess(self._run(self._costing, limit, guesses, task=ALL_OPTIMAL))

    def _first_in_order(self, leaders: list[int], allowed: Array, top: int | None) -> list[int]:
        """Among equals, candidates go first, and then the least guesses."""
        equals = allowed[np.isin(self.classes.leader[allowed], leaders)]
        is_other = ~np.isin(equals, self.problem.game.reply_matrix.own_guess[self.problem.candidates])
        return list(dict.fromkeys(self.classes.leader[equals[np.argsort(is_other, kind="stable")][:top]].tolist()))

    def _cheapest(self, guesses: list[int], limit: int | None, top: int | None, with_ties: bool) -> None:
        """Solve the most promising, and refute the rest against the last place, in batches that grow."""
        bounds = self._by_promise(guesses, limit)
        waiting, size = list(bounds), 1
        solved: list[int] = []
        if not self.objective.minimises_worst:
            self._sketch(waiting[:top])
        while waiting:
            cutoff = self._last_place(solved, top)
            cutoff = min(cutoff + with_ties, INF)
            size = 1 if cutoff == INF else min(2 * size, _LARGEST_BATCH)
            batch, waiting = [guess for guess in waiting[:size] if bounds[guess] < cutoff], waiting[size:]
            survivors = batch if cutoff == INF else self._below(batch, self._costing, limit, cutoff)
            for guess in set(batch).difference(survivors):
                self._raise_cost(guess, cutoff)
            for guess in survivors:
                self._solve(guess, limit, min(self._last_place(solved, top) + with_ties, INF))
                if self.value(guess).proved and self._cost(guess) < INF:
                    solved.append(guess)

    def _last_place(self, solved: list[int], top: int | None) -> int:
        """The cost in place `top`, in the engine's units. Each guess stands for its whole class."""
        if top is not None:
            solved.sort(key=self._cost)
            for guess in solved:
                if (top := top - self._sizes[guess]) <= 0:
                    return self._cost(guess)
        return INF

    def _by_promise(self, guesses: list[int], limit: int | None) -> dict[int, int]:
        """A first bound for each guess that might finish, the most promising first."""
        useful = [guess for guess in guesses if self.classes.is_useful[guess]]
        bounds = _by_guess(self._run(self._costing, limit, useful, task=BOUND_ONLY))
        for guess in set(useful).difference(bounds):
            self.known[guess] = Value(proved=True)
        bounds |= {guess: 0 for guess in guesses if not self.classes.is_useful[guess]}
        for guess, bound in bounds.items():
            self._raise_cost(guess, bound)
        return bounds

    def _raise_cost(self, guess: int, bound: int) -> None:
        if self.objective.minimises_cost:
            self._raise_lower(guess, self._scale * bound)

    def _raise_lower(self, guess: int, lower: int) -> None:
        if not (value := self.value(guess)).proved:
            self.known[guess] = replace(value, lower=max(value.lower, lower))

    def _cost(self, guess: int) -> int:
        """Of the best strategy found, in the engine's units, under an objective that minimises the cost."""
        upper = self.objective.upper(self.value(guess))
        return INF if upper is None else upper // self._scale

    def _below(self, guesses: list[int], costing: int, limit: int | None, cutoff: int) -> list[int]:
        """Those that cost less than the cutoff. The engine takes a guess that tells nothing only on its own."""
        useful = [guess for guess in guesses if self.classes.is_useful[guess]]
        found = self._run(costing, limit, useful, task=ALL_OPTIMAL, cutoff=cutoff).guesses
        kept = set(() if found is None else found.tolist())
        for guess in set(guesses).difference(useful):
            if self._run(costing, limit, [guess], cutoff=cutoff).value < cutoff:
                kept.add(guess)
        return [guess for guess in guesses if guess in kept]

    def _by_depth(self, guesses: list[int]) -> Iterator[tuple[int, list[int]]]:
        """Each limit, with the guesses for which it is the least that will do."""
        for limit in self._limits():
            if fitting := self._below(guesses, FEASIBILITY, limit, 1):
                yield limit, fitting
            if not (guesses := sorted(set(guesses).difference(fitting))):
                return
            for guess in () if self.objective.minimises_cost else guesses:
                self._raise_lower(guess, limit + 1)
        self.known |= {guess: Value(proved=True) for guess in guesses}

    def _limits(self) -> range:
        most = len(self.weights) + 1
        return range(1, (most if self._limit is None else min(most, self._limit)) + 1)

    def _least_limit(self, guess: int) -> int:
        """0 if none will do."""
        return next((limit for limit in self._limits() if self._run(FEASIBILITY, limit, [guess]).value < INF), 0)

    def _sketch(self, guesses: list[int]) -> None:
        """Under a time limit, quick strategies come first. They stand if the proofs do not end."""
        whole = self._budget
        if not whole.is_limited or len(self.weights) < _ROUGH_FROM:
            return
        self._budget = whole.share(_ROUGH_SHARE)
        with suppress(OutOfBudgetError):
            for beam in _ROUGH:
                for guess in (guess for guess in guesses if not self.value(guess).proved):
                    self._offer(guess, self._run(self._costing, self._limit, [guess], beam=beam, paths=True).paths)
        self._budget = whole

    def _solve(self, guess: int, limit: int | None, cutoff: int = INF) -> None:
        """Prove its value if that is below the cutoff, with the least worst case that this value allows."""
        if self.value(guess).proved:
            return
        costing = self._costing if self.objective.minimises_cost else FEASIBILITY
        allowed = cutoff if self.objective.minimises_worst else min(cutoff, self._cost(guess) + 1)
        found = self._run(costing, limit, [guess], cutoff=allowed, paths=True)
        if (paths := found.paths) is None:
            self._raise_cost(guess, cutoff if cutoff < INF else 0)
            self.known[guess] = replace(self.value(guess), proved=allowed == INF)
            return
        try:
            while not self.objective.minimises_worst and (worst := _depth(paths)) > self._least_worst:
                shallower = self._run(costing, worst - 1, [guess], cutoff=found.value + 1, paths=True).paths
                if shallower is None:
                    break
                paths = shallower
        finally:
            self._offer(guess, paths)
            lower, value = self._scale * found.value if self.objective.minimises_cost else limit or 0, self.value(guess)
            if lower != self.objective.upper(value):
                raise refuted(str(lower), value)
            self.known[guess] = replace(value, lower=lower, proved=True)

    def _offer(self, guess: int, paths: Array | None) -> None:
        if paths is None:
            return
        problem, value, objective = self.problem, self.value(guess), self.objective
        self._budget.charge(WORK_PER_SECRET * len(paths))
        strategy = Strategy(problem.game, problem.goal, tree_from_paths(problem, paths))
        lengths = np.array(guesses_needed(strategy, problem.names, problem.history))
        offered = replace(objective.appraise(lengths, self.weights), lower=value.lower)
        self.known[guess] = min(value, offered, key=objective.order)

    def _run(
        self,
        costing: int,
        limit: int | None,
        guesses: Collection[int],
        *,
        task: int = VALUE,
        beam: Beam | None = None,
        cutoff: int = INF,
        paths: bool = False,
    ) -> RunResult:
        openings = np.array(sorted(guesses), np.int64)
        return self._search(
            costing, limit, openings, task=task, beam=beam, cutoff=cutoff, paths=paths, budget=self._budget
        )


def _by_guess(found: RunResult) -> dict[int, int]:
    if found.guesses is None or found.bounds is None:
        return {}
    return dict(zip(found.guesses.tolist(), found.bounds.tolist(), strict=True))


def _depth(paths: Array) -> int:
    return int((paths >= 0).sum(axis=1).max())
