"""Every method and objective, for a position whose guesses are generated."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from unriddle import clock
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import beam_fell_short, cannot_finish
from unriddle.kinds.logic.generated_heuristics import ranking
from unriddle.kinds.logic.generated_solver import Aim, Generated
from unriddle.search.driver import Result, deepen
from unriddle.search.listed_search import ListedSearch
from unriddle.search.options import USUAL_BRANCHING
from unriddle.search.timing import last_moment, no_time_for_tree
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Leaf, Node, Strategy

_WRAP_UP = 3.0  # seconds
_SHORTEST_TURN = 5 * 10**8  # a search needs that long to get going
_QUICK_UP_TO = 1 << 7  # candidates: the search of so few may well end before a hasty tree would
_ALWAYS_UP_TO = 1 << 8  # candidates: the hasty tree of so few is finished under any time limit


class GeneratedSearch(ListedSearch):
    _best: Result | None = None
    _replayed: tuple[Node | Leaf, Score] | None = None

    def improve(self) -> None:
        options, budget = self.options, self.resources.budget
        count = len(self.problem.candidates)
        last = last_moment(self.resources) if count > _ALWAYS_UP_TO else Budget()
        if not budget.is_limited and options.is_greedy:
            self._offer_greedy(budget, last)
            return
        is_worth_trying = count <= _QUICK_UP_TO or budget.left > 4 * _SHORTEST_TURN
        if not options.is_greedy and is_worth_trying and self._try_search(budget.share(0.25)):
            return
        try:
            began = budget.spent
            self._offer_greedy(Budget.of(0), last)
        except OutOfBudgetError:
            raise no_time_for_tree(self.game, count) from None
        # Any later tree will take about as long to finish and replay as this hasty one did.
        budget = budget.keeping(budget.spent - began)
        if budget.left > 0:
            with suppress(OutOfBudgetError):
                self._offer_greedy(budget.share(1 if options.is_greedy else 0.5), last)
        if not options.is_greedy and budget.left > (0 if is_worth_trying else _SHORTEST_TURN):
            self._try_search(budget)

    def _result(self) -> Result | None:
        if self._best is None or self._best.proved:
            return self._best
        return replace(self._best, lower=self.lower)  # a later turn may have raised it

    def _wrap_up(self) -> None:
        if self._best is None and not self.options.is_greedy:
            with suppress(OutOfBudgetError):
                self._offer_greedy(Budget.of(_WRAP_UP / 2), Budget.of(_WRAP_UP))

    def _replay(self, strategy: Strategy) -> Score:
        """The formulas are slow to replay, so the best tree is not replayed twice."""
        if self._replayed and self._replayed[0] is strategy.tree:
            return self._replayed[1]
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

    def _try_search(self, budget: Budget) -> bool:
        """Whether the search ran to its end."""
        with suppress(OutOfBudgetError), self._turn() as engine:
            self._best = self._search(engine, budget)
            return True
        return False

    def _offer_greedy(self, haste: Budget, last: Budget) -> None:
        """Keep the heuristic's tree if it is the best so far, or if it is what was asked for."""
        options = self.options
        method = options.method if options.is_greedy else options.heuristic or "entropy"
        with self._turn() as engine:
            tree = engine.greedy_tree(ranking(self.problem, method), self.first, haste, last)
        is_asked_for = options.is_greedy and haste.left > 0
        score = self._replay(Strategy(self.game, self.goal, tree))
        if is_asked_for or self._replayed is None or self._rank(score) <= self._rank(self._replayed[1]):
            proved = False if options.is_greedy else None  # a later bound may meet this tree
            self._best, self._replayed = Result(tree, self.lower, proved=proved), (tree, score)
            if not self._is_too_deep(score) and not self.objective.has_two_stages:
                self.bounds.narrow(self.objective.measure, upper=self.objective.value(score.whole_total, score.worst))

    def _is_too_deep(self, score: Score) -> bool:
        return self.options.max_guesses is not None and score.worst > self.options.max_guesses

    def _rank(self, score: Score) -> tuple[bool, Any]:
        return self._is_too_deep(score), self.objective.rank(score.whole_total, score.worst)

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
