"""The search on several boards, from the game's names and options to the solver's numbers."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unriddle import clock
from unriddle.budget import Budget
from unriddle.errors import InputError, Remedy, cannot_finish
from unriddle.games.arrays import WIN, Array
from unriddle.games.game import Game
from unriddle.games.words.boards import SEPARATOR, SOLVED
from unriddle.kinds.boards.boards_solver import Board, BoardsSolver, as_board, weight_of
from unriddle.search.driver import Result, Search
from unriddle.search.incumbent import Incumbent
from unriddle.search.objective import turns_first
from unriddle.search.options import Options, Resources
from unriddle.search.scheduler import Steps, schedule
from unriddle.search.value import Value
from unriddle.strategy.replay import Score, replay
from unriddle.strategy.tree import Node, Strategy


class Candidates(NamedTuple):
    """Of one board."""

    words: Array
    """Indices into the secrets of a single board."""
    weights: Array

    @classmethod
    def of(cls, single: Game, words: Array) -> "Candidates":
        return cls(
            words,
            np.ones(len(words), np.int64) if single.weights is None else np.array(single.weights, np.int64)[words],
        )


def check_options(options: Options) -> None:
    if options.method != "exact" or options.without:
        remedy = Remedy("Leave out {}.", "without" if options.without else "method")
        raise InputError("Several boards have one search of their own.", remedy=remedy)
    if options.objective.prices is not None or options.objective.name not in ("average", "worst", "worst-then-average"):
        raise InputError(f"The objective {options.objective.name} applies to one board only.")


class Plan:
    """The best play on some unsolved boards. `turns` is a limit that is kept to where it can be."""

    def __init__(
        self,
        single: Game,
        boards: Sequence[Candidates],
        guesses: Array,
        options: Options,
        budget: Budget,
        *,
        turns: int | None = None,
        width: int | None = None,
    ) -> None:
        """The candidates may be guessed too. Raises `OutOfBudgetError` once the budget is spent."""
        matrix, words = single.reply_matrix, np.unique(np.concatenate([board.words for board in boards]))
        guesses = np.union1d(guesses, matrix.own_guess[words])
        labels, own = matrix.labels(words, guesses), np.searchsorted(guesses, matrix.own_guess[words]).tolist()
        self._single, self._words, self._guesses, self._first = single, words, guesses, options.first
        if options.first is not None:  # a column of its own, since a guess that was played may be unlisted
            labels = np.column_stack([labels, labels_by_name(single, options.first, words)])
        self._boards = [
            as_board(dict(zip(np.searchsorted(words, board.words).tolist(), board.weights.tolist(), strict=True)))
            for board in boards
        ]
        root = tuple(sorted(self._boards))
        self._left = turns if options.max_guesses is None else options.max_guesses
        # Each useful guess rules out a candidate of some board, and a forced guess may be useless.
        price = turns_first(self._left or 0, weight_of(root), longest=sum(map(len, root)) + 2).miss_price
        self.solver = solver = BoardsSolver(labels, own, budget, price, width=width)
        self.floor = solver.floor(root)
        """No total is less."""

        def best(left: int | None) -> tuple[int, int]:
            if options.first is None:
                return solver.best(root, left)
            return solver.cost_of(root, len(guesses), left), len(guesses)

        if options.objective.minimises_worst:
            least = next(left for left in itertools.count(1) if best(left)[0] < solver.penalty)
            self._left = least if options.max_guesses is None else min(least, options.max_guesses)
        cost, self._opening = best(self._left)
        self.lost, self.total = divmod(cost, solver.penalty)
        """The weight that is not finished within the limit; and the total, with those games played to the end."""
        self.guess, self.worst = self._name(self._opening), solver.worst(root, self._opening, self._left)

    def _name(self, guess: int) -> str:
        return self._single.guesses[self._guesses[guess]] if guess < len(self._guesses) else str(self._first)

    def tree(self) -> Node:
        """For a game from its start."""
        single, solver = self._single, self.solver

        def node(boards: Sequence[Board], guess: int, left: int | None) -> Node:
            name, later, branches = self._name(guess), left - 1 if left else None, {}
            outcomes = [
                [
                    (
                        single.unchecked_reply(name, single.secrets[self._words[cell[0][0]]]),
                        cell if label != WIN else (),
                    )
                    for label, cell in solver.cells(board, guess).items()
                ]
                or [(SOLVED, ())]
                for board in boards
            ]
            for outcome in itertools.product(*outcomes):
                replies, cells = zip(*outcome, strict=True)
                if state := tuple(sorted(filter(None, cells))):
                    branches[SEPARATOR.join(replies)] = node(cells, solver.best(state, later)[1], later)
            return Node(name, branches)

        solver.lift_limits()
        return node(self._boards, self._opening, self._left)


def labels_by_name(single: Game, guess: str, words: Array) -> Array:
    labels = np.zeros(len(words), single.reply_matrix.label_type)
    cells = single.reply_matrix.cells(guess, words)
    for label, reply in enumerate(sorted(cells.keys() - {single.winning_reply}), WIN + 1):
        labels[np.searchsorted(words, cells[reply])] = label
    return labels


class BoardsSearch(Search):
    """A whole game. A narrow search gives a first tree, in case the exact one is cut short."""

    def __init__(self, game: Game, options: Options, resources: Resources) -> None:
        check_options(options)
        _ = game.secrets  # refuses a game that is too large to replay
        first = None if options.first is None else game.parse_guess(options.first)
        super().__init__(game, "reveal", (), replace(options, first=first), resources)
        self._best = Incumbent[Node](options, self.bounds)
        self._proved: Result | None = None

    def improve(self) -> None:
        steps = Steps(is_finished=lambda: self._proved is not None, first_tree=self._first_tree, prove=self._prove)
        schedule(steps, self.resources.budget)

    def _first_tree(self, budget: Budget) -> None:
        if not (plan := self._plan(budget, width=1)).lost:
            self.bounds.narrow(self.objective.measure, self.objective.value(plan.floor, 1))
            self._best.consider(plan.tree(), Value(plan.total, plan.worst))
        self.tick()

    def _prove(self, budget: Budget) -> bool:
        if (plan := self._plan(budget, width=None)).lost:
            raise cannot_finish(self.options.max_guesses, self.options.first)
        value = self.objective.value(plan.total, plan.worst)
        self._proved = Result(plan.tree(), value, value, self.options.max_guesses, proved=True)
        self.bounds.narrow(self.objective.measure, value, value)
        self.tick()
        return True

    def _plan(self, budget: Budget, width: int | None) -> Plan:
        assert self.game.boards is not None
        single, began = self.game.boards.single, clock.now()
        boards = [Candidates.of(single, np.arange(single.secret_count))] * self.game.boards.count
        plan = Plan(single, boards, np.arange(single.guess_count), self.options, budget, width=width)
        self.enlist(plan.solver).seconds = clock.now() - began
        return plan

    def _result(self) -> Result | None:
        if self._proved or self._best.tree is None:
            return self._proved
        return Result(self._best.tree, self.lower, self._best.value, self.options.max_guesses)

    def _replay(self, strategy: Strategy) -> Score:
        return replay(strategy, self.game.weights)
