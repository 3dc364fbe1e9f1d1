"""What the searches on a list of candidates with true replies share."""

from dataclasses import replace

import numpy as np

from unriddle.errors import InputError, cannot_finish
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.results import flags_of
from unriddle.search.driver import Result, Search
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.solution import Solution
from unriddle.strategy.replay import Score, guesses_needed, replay
from unriddle.strategy.tree import Leaf, Node, Strategy


class ListedSearch(Search):
    def __init__(self, problem: Problem, options: Options, resources: Resources) -> None:
        super().__init__(problem.game, problem.goal, problem.history, options, resources)
        self.problem, self.weighting = problem, problem.weighting
        self.is_weighted = flags_of(problem.weights)["weighted"]
        self.weight = problem.weight
        self.first = None if options.first is None else self.game.parse_guess(options.first)
        if self.first is not None:
            require_legal(self.game, self.history, self.first, problem.consistent and self.first not in problem.names)
        problem.check()
        total, worst = problem.counting_bounds()
        self.bounds.narrow("total", total)
        if not self.objective.minimises_cost:
            self.bounds.narrow("worst", worst)

    def _replay(self, strategy: Strategy) -> Score:
        return replay(strategy, self.problem.weights, self.problem.names, self.history)

    def _value(self, strategy: Strategy, score: Score) -> int:
        if self.objective.within is None:
            return super()._value(strategy, score)
        lengths = np.array(guesses_needed(strategy, self.problem.names, self.history))
        return self.objective.cost(lengths, self.problem.weight_array)

    def confirm(self, result: Result) -> Solution:
        solution = super().confirm(result)
        if self.objective.within is None:
            return solution
        misses = self._value(solution.strategy, solution.score)
        return replace(solution, within=self.objective.within, wins=self.problem.weight - misses, misses=misses)


class SettledSearch(ListedSearch):
    """The answer is known. Only `reveal` calls for a guess, and only a fixed opening for one before it."""

    def improve(self) -> None:
        pass

    def _result(self) -> Result:
        secret, limit = self.problem.names[0], self.options.max_guesses
        tree: Node | Leaf = Node(secret)
        if self.goal == "determine":
            tree = Leaf(self.game.answer(secret))
        elif self.first is not None and self.first != secret:
            tree = Node(self.first, {self.game.reply(self.first, secret): tree})
        strategy = Strategy(self.game, self.goal, tree)
        score = self._replay(strategy)
        if limit is not None and score.worst > limit:
            raise cannot_finish(limit, self.options.first)
        return Result(tree, self._value(strategy, score), proved=True)


def require_legal(game: Game, history: History, guess: str, is_inconsistent: bool) -> None:
    """`is_inconsistent`: only candidates may be guessed, and this is none."""
    if objection := game.objection(guess, history):
        raise InputError(f"The guess {guess} is not allowed here: {objection}.")
    if is_inconsistent:
        raise InputError(f"The guess {guess} cannot be the secret, so it is not consistent play.")
