"""`equilibrium`: both sides mix. Trees are added until none does better against the codemaker's best mix so far.

The weighted search answers the codemaker's mix with a new tree, first by the two-phase method and, when that finds no
improvement, exactly.
"""

import dataclasses
import hashlib
import json
import logging
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from unriddle import clock, limits, stopping, store
from unriddle.analysis.equilibrium.mixtures import Equilibrium, SecretGroups, TreeShare, check_game
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import NotFoundError
from unriddle.games.arrays import Array
from unriddle.games.game import Game, Goal, as_goal, has_matrix
from unriddle.games.listing import list_in_time
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Rules, require_plain_win
from unriddle.kinds.listed.searches import search_problem
from unriddle.search.memory import plan
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.strategy.replay import guesses_needed
from unriddle.strategy.tree import Strategy

Bounds: TypeAlias = Callable[[float, float], None] | None

_NOISE = 1e-7
_ROUGH_WEIGHT = 10**10
_QUICK_BRANCHING = 4
_STEADINESS = 0.8
"""The mixes of the matrix game swing widely. Trees made for a point near the best mix so far are useful for longer."""


def equilibrium(
    game: GameLike,
    *,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    time_limit: float | None = None,
    threads: int | None = None,
    memory: int | None = None,
    cache: bool = True,
    progress: Bounds = None,
) -> Equilibrium:
    """The average number of guesses when the codemaker wants many, the codebreaker few, and both may draw lots.

    The result has a `value` only if its exact bounds meet. `progress` gets the two bounds, roughly, after each tree.
    With `cache`, the codemaker's proved distribution is kept for `draw_secret`. A game's own weights play no part.
    """
    game = load_game(game)
    check_game(game)
    goal = Rules.of(game, goal, consistent).goal
    options, resources = Options(max_guesses=max_guesses), Resources(threads, memory, time_limit)
    list_in_time(game, Budget.of(time_limit))
    game.reply_matrix.check_method("exact")
    require_plain_win(game, "An equilibrium")
    if has_matrix(game):
        plan(game, game.secret_count, resources.thread_count, memory)
    search = _Search(Problem(game, goal, consistent, np.arange(len(game.secrets)), None), options, resources, progress)
    found = search.run()
    if cache and found.optimal and (fingerprint := _fingerprint(game, goal, consistent, max_guesses)):
        store.keep(fingerprint, search.groups.by_secret(search.weights))
    return found


def hardest_weights(
    game: Game, goal: Goal | None, consistent: bool, cache: bool, threads: int | None, memory: int | None
) -> list[int]:
    """[secret]: its weight in the codemaker's distribution."""
    fingerprint = _fingerprint(game, as_goal(goal or game.goal), consistent, None)
    if cache and fingerprint and (kept := store.fetch(fingerprint)):
        return list(kept)
    check_game(game)
    waiting = "Finding the equilibrium of %s, which takes long in a large game."
    logging.getLogger("unriddle").info(waiting, game.spec, extra={"is_progress": True})
    return secret_weights(
        equilibrium(game, goal=goal, consistent=consistent, threads=threads, memory=memory, cache=cache)
    )


def secret_weights(found: Equilibrium) -> list[int]:
    groups = SecretGroups(found.game)
    return groups.by_secret(groups.whole_weights([share.probability for share in found.classes]))


def _fingerprint(game: Game, goal: Goal, consistent: bool, max_guesses: int | None) -> str | None:
    limit = None if max_guesses is None else int(max_guesses)
    rules = ["equilibrium", game.provenance.identity, goal, bool(consistent), limit]
    return game.provenance.identity and hashlib.sha256(json.dumps(rules).encode()).hexdigest()


class _Search:
    """Floating point only chooses what to try. Both bounds come from whole numbers: see `_respond` and `_result`."""

    def __init__(self, problem: Problem, options: Options, resources: Resources, progress: Bounds) -> None:
        from unriddle.analysis.equilibrium.matrix_game import MatrixGame

        self._problem, self._options, self._progress = problem, options, progress
        self._began, self._budget = clock.now(), resources.budget
        self._resources = resources
        self.groups = SecretGroups(problem.game)
        self._matrix, self._sizes = MatrixGame(self.groups.sizes, self._budget), np.array(self.groups.sizes)
        self._trees: dict[tuple[int, ...], Strategy] = {}
        self._lower, self.weights = Fraction(), [1] * len(self._sizes)
        """The best lower bound, and for each class the weight of a secret in the distribution that has it."""
        self._centre, self._centre_cost = self._sizes / self._sizes.sum(), 0.0

    def run(self) -> Equilibrium:
        self._add(*self._respond(self.weights, quick=False, share=1 / 3))
        with suppress(OutOfBudgetError, NotFoundError), stopping.as_time_limit():
            while not stopping.is_asked():
                if self._matrix.estimate()[0] < self._lower + _NOISE and (found := self._result()).optimal:
                    return found
                if not (self._improve_quickly() or self._improve()):
                    break
        return self._result()

    def _improve_quickly(self) -> bool:
        value, chances = self._matrix.estimate()
        for target in _STEADINESS * self._centre + (1 - _STEADINESS) * chances, chances:
            with suppress(NotFoundError):
                totals, strategy = self._respond(self._rounded(target, _ROUGH_WEIGHT), quick=True, share=1 / 4)
                if self._matrix.means(totals) @ chances < value - _NOISE and self._add(totals, strategy):
                    return True
        return False

    def _improve(self) -> bool:
        """Answer the exact mix exactly. If no tree beats those at hand, the bounds meet, unless the mix was rounded."""
        chances = self._matrix.maker()
        weights = exact = self.groups.whole_weights(chances)
        if _dot(exact, self.groups.sizes) > limits.MAX_TOTAL_WEIGHT:
            weights = self._rounded(np.array(chances, float), limits.MAX_TOTAL_WEIGHT - 1)
        totals, strategy = self._respond(weights, quick=False, share=1)
        is_better = _dot(exact, totals) < min(_dot(exact, known) for known in self._trees)
        return is_better and self._add(totals, strategy)

    def _rounded(self, chances: Array, total: int) -> list[int]:
        return [int(weight) for weight in chances / chances.sum() / self._sizes * total]

    def _respond(self, weights: list[int], quick: bool, share: float) -> tuple[tuple[int, ...], Strategy]:
        """A tree for these weights, in that share of the time. No tree beats the search's bound, so no mix does."""
        options, problem = self._options, self._problem
        if self._trees:
            self._budget.check()
        if quick and has_matrix(problem.game):
            options = dataclasses.replace(options, method="two-phase", branching=_QUICK_BRANCHING)
        weighted = dataclasses.replace(problem, weights=self.groups.by_secret(weights))
        solution = search_problem(weighted, options, self._resources.share(share)).solve()
        whole = _dot(weights, self.groups.sizes)
        if (lower := Fraction(solution.lower_bound, whole)) > self._lower:
            self._lower, self.weights = lower, weights
        if (cost := solution.score.whole_total / whole) > self._centre_cost:
            self._centre, self._centre_cost = np.array(weights) * self._sizes / whole, cost
        return self.groups.totals(guesses_needed(solution.strategy)), solution.strategy

    def _add(self, totals: tuple[int, ...], strategy: Strategy) -> bool:
        if totals in self._trees:
            return False
        self._trees[totals] = strategy
        self._matrix.add(totals)
        if self._progress:
            self._progress(float(self._lower), self._matrix.estimate()[0])
        return True

    def _result(self) -> Equilibrium:
        """Its upper bound follows from the trees' replays and exact chances."""
        problem, groups = self._problem, self.groups
        trees = zip(self._trees.items(), self._matrix.breaker(), strict=True)
        mixture = [TreeShare(tree, chance, groups.means(totals)) for (totals, tree), chance in trees if chance]
        whole = _dot(self.weights, groups.sizes)
        chances = [Fraction(weight * size, whole) for weight, size in zip(self.weights, groups.sizes, strict=True)]
        return Equilibrium(
            problem.game,
            problem.goal,
            self._options.max_guesses,
            problem.consistent,
            groups.shares(chances),
            tuple(sorted(mixture, key=lambda tree: -tree.probability)),
            self._lower,
            clock.now() - self._began,
        )


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(map(operator.mul, left, right))
