"""From the options to the solver's costs, and the search for a whole strategy."""

import itertools
from dataclasses import replace

import numpy as np

from unriddle import clock
from unriddle.budget import Budget
from unriddle.errors import InputError, Remedy, cannot_finish
from unriddle.games.arrays import Array
from unriddle.games.words.commutative import CommutativeGame
from unriddle.kinds.commutative.commutative_solver import MOST_SEARCHED, CommutativeSolver, floor
from unriddle.search.driver import Result, Search
from unriddle.search.options import Options, Resources
from unriddle.search.scheduler import Steps, schedule
from unriddle.strategy.tree import Leaf, Node


def check_options(game: CommutativeGame, options: Options) -> None:
    if options.method != "exact" or options.without:
        remedy = Remedy("Leave out {}.", "without" if options.without else "method")
        raise InputError("Commutative answers have one search of their own.", remedy=remedy)
    if options.objective.prices is not None:
        game.refuse(f"The objective {options.objective.name}")


def lower_bound(game: CommutativeGame, cell: Array, options: Options) -> int:
    """On the objective's value. It takes no search."""
    total = floor(game, cell)
    return options.objective.value(total, 1 if total == len(cell) else 2)


class Plan:
    """The best play on some candidates. `turns` is a limit that is kept to where it can be."""

    def __init__(
        self,
        game: CommutativeGame,
        cell: Array,
        options: Options,
        budget: Budget,
        *,
        turns: int | None = None,
        width: int | None = None,
    ) -> None:
        """Raises `OutOfBudgetError` once the budget is spent, and `NoStrategyError` if the limit is proved too low."""
        self.solver = solver = CommutativeSolver(game, budget, width)
        self.is_exact = width is None and len(cell) <= MOST_SEARCHED
        first, limit, began = options.first, options.max_guesses, clock.now()

        def best(left: int | None) -> tuple[int, str]:
            return solver.best(cell, left) if first is None else (solver.cost_of(cell, first, left), first)

        left = turns if limit is None else limit
        if options.objective.minimises_worst:
            least = next(left for left in itertools.count(1) if best(left)[0] < solver.penalty)
            left = least if limit is None else min(least, limit)
        cost, guess = best(left)
        self.lost, self.total = divmod(cost, solver.penalty)
        """The secrets that are not found within the limit; and the total, with those games played to the end."""
        self.breaks_limit = bool(self.lost) and limit is not None
        if self.breaks_limit and self.is_exact:
            raise cannot_finish(limit, first)
        self.tree = solver.tree(cell, guess, left)
        self.worst, solver.seconds = _depth(self.tree), clock.now() - began
        self.value = options.objective.value(self.total, self.worst)


def _depth(node: Node | Leaf) -> int:
    return 1 + max(map(_depth, node.next.values()), default=0) if isinstance(node, Node) else 0


class CommutativeSearch(Search):
    """A whole game. A narrow search gives a first tree, which is all that a large game gets."""

    game: CommutativeGame

    def __init__(self, game: CommutativeGame, options: Options, resources: Resources) -> None:
        check_options(game, options)
        first = None if options.first is None else game.parse_guess(options.first)
        super().__init__(game, "reveal", (), replace(options, first=first), resources)
        self._secrets = np.arange(game.secret_count)
        self._found: Result | None = None

    def improve(self) -> None:
        steps = Steps(
            is_finished=lambda: bool(self._found and self._found.proved),
            first_tree=lambda budget: self._plan(budget, width=1),
            prove=self._plan if len(self._secrets) <= MOST_SEARCHED else None,
        )
        schedule(steps, self.resources.budget)

    def _plan(self, budget: Budget, width: int | None = None) -> bool:
        plan = Plan(self.game, self._secrets, self.options, budget, width=width)
        self.enlist(plan.solver)
        if not plan.breaks_limit:
            lower = plan.value if plan.is_exact else lower_bound(self.game, self._secrets, self.options)
            self._found = Result(plan.tree, lower, plan.value, self.options.max_guesses, proved=plan.is_exact)
            self.bounds.narrow(self.objective.measure, lower, plan.value)
        self.tick()
        return True

    def _result(self) -> Result | None:
        return self._found
