"""Every method and objective, for a position whose guesses are generated.

Guesses are generated in three steps, after Klimoš. games/logic/symmetry.py finds the symbols that can be exchanged.
games/logic/parameters.py generates one list of parameters for each way of drawing on those groups. Then an experiment
is skipped if its graph of symbols, variables, candidates and cells is isomorphic to an earlier one's. The same graph
without the cells is the position's fingerprint.

Under a limit this search has a quarter of the budget first. Then comes a hasty tree, whose guesses are the best of a
fixed random sample; then the `entropy` tree, finished from that sample if need be; then the search again.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property

from unriddle import clock
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import beam_fell_short, cannot_finish
from unriddle.kinds.logic.generated_heuristics import ranking
from unriddle.kinds.logic.generated_solver import Aim, Generated
from unriddle.search.driver import Result, deepen
from unriddle.search.incumbent import Incumbent
from unriddle.search.listed_search import ListedSearch
from unriddle.search.options import USUAL_BRANCHING
from unriddle.search.scheduler import Steps, schedule
from unriddle.search.timing import last_moment, no_time_for_tree
from unriddle.search.value import Value
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Leaf, Node, Strategy

_WRAP_UP = 3.0  # seconds after an interruption
_SHORTEST_TURN = 5 * 10**8  # a search needs that much work to get going
_QUICK_UP_TO = 1 << 7  # candidates: the search of so few may well end before a hasty tree would
_ALWAYS_UP_TO = 1 << 8  # candidates: the hasty tree of so few is finished under any budget


class GeneratedSearch(ListedSearch):
    _final: Result | None = None
    """That of the method, if it ran to its end."""
    _replayed: tuple[Node | Leaf, Score] | None = None
    _reserve = 0.0
    """The work of the hasty tree. Any later one will take about as much to finish and replay."""

    @cached_property
    def _best(self) -> Incumbent[tuple[Node | Leaf, Score]]:
        return Incumbent(self.options, self.bounds)

    def improve(self) -> None:
        options, budget = self.options, self.resources.budget
        if options.is_greedy and not budget.is_limited:
            self._offer_greedy(budget, budget)
            return
        is_worth_trying = len(self.problem.candidates) <= _QUICK_UP_TO or budget.left > 4 * _SHORTEST_TURN
        steps = Steps(
            is_finished=lambda: self._final is not None,
            first_tree=self._hasty_tree,
            improve=self._careful_tree,
            prove=None if options.is_greedy else self._prove,
            head_start=budget.left / 4 if is_worth_trying else 0,
        )
        schedule(steps, budget)

    @property
    def _last(self) -> Budget:
        is_small = len(self.problem.candidates) <= _ALWAYS_UP_TO
        return self.resources.budget.extra() if is_small else last_moment(self.resources)

    def _hasty_tree(self, budget: Budget) -> None:
        began = budget.spent
        try:
            self._offer_greedy(budget.within(0), self._last)
        except OutOfBudgetError:
            raise no_time_for_tree(self.game, len(self.problem.candidates), self.resources) from None
        self._reserve = budget.spent - began

    def _careful_tree(self, budget: Budget) -> bool:
        if not self.resources.budget.keeping(self._reserve).is_spent:
            with suppress(OutOfBudgetError):
                self._offer_greedy(budget.keeping(self._reserve), self._last)
        return True

    def _prove(self, budget: Budget) -> bool:
        with self._turn() as engine:
            self._final = self._search(engine, budget.keeping(self._reserve))
        return True

    def _result(self) -> Result | None:
        if self._final is not None:
            return self._final if self._final.proved else replace(self._final, lower=self.lower)
        if (kept := self._best.tree or self._replayed) is None:  # a tree that is too deep is named in the error
            return None
        return Result(kept[0], self.lower, proved=False if self.options.is_greedy else None)

    def _wrap_up(self) -> None:
        if self._result() is None and not self.options.is_greedy:
            with suppress(OutOfBudgetError):
                self._offer_greedy(Budget.of(_WRAP_UP / 2), Budget.of(_WRAP_UP))

    def _replay(self, strategy: Strategy) -> Score:
        """The formulas are slow to replay, so the best tree is not replayed twice."""
        for tree, score in filter(None, (self._best.tree, self._replayed)):
            if tree is strategy.tree:
                return score
        return super()._replay(strategy)

    @cached_property
    def _engine(self) -> Generated:
        return self.enlist(Generated(self.problem, self.tick))

    @contextmanager
    def _turn(self) -> Iterator[Generated]:
        """The engine keeps what earlier turns have proved."""
        engine, began = self._engine, clock.now()
        try:
            yield engine
        finally:
            engine.seconds += clock.now() - began

    def _offer_greedy(self, haste: Budget, last: Budget) -> None:
        options = self.options
        method = options.method if options.is_greedy else options.heuristic or "entropy"
        with self._turn() as engine:
            tree = engine.greedy_tree(ranking(self.problem, method), self.first, haste, last)
        if options.is_greedy and not haste.is_spent:  # it is the tree that was asked for, even if a hasty one is better
            self._final = Result(tree, self.lower, proved=False)
        score = self._replay(Strategy(self.game, self.goal, tree))
        self._replayed = tree, score
        self._best.consider((tree, score), Value.of(score))

    def _search(self, engine: Generated, budget: Budget) -> Result:
        options, limit, is_exact = self.options, self.options.max_guesses, self.options.method == "exact"
        order = ranking(self.problem, options.heuristic or "entropy")
        branching = None if is_exact else options.branching or USUAL_BRANCHING
        depth = math.inf if options.depth is None else options.depth
        fitting = Aim(False, order, budget, branching, depth)

        def fits(limit: int | None) -> bool:
            return engine.value(fitting, math.inf if limit is None else limit, self.first) < math.inf

        if not fits(limit):
            raise cannot_finish(limit, options.first) if is_exact else beam_fell_short(limit)
        if self.objective.minimises_worst:
            limit, _ = deepen(fits, self.raise_worst if is_exact else lambda limit: None)
        left = math.inf if limit is None else limit
        aim = replace(fitting, total=self.objective.minimises_cost)
        value = int(engine.value(aim, left, self.first) if aim.total else left)
        return Result(engine.tree(aim, left, self.first), value if is_exact else self.lower, value, limit, is_exact)
