"""The kernels for lies from Python's side: their arrays, and the tree that they read out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unriddle import clock, limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.matrix_search import MATRIX_WORK_PER_ENTRY
from unriddle.engine.symmetry_arrays import shapes_for
from unriddle.errors import TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.game import Game
from unriddle.kinds.lies import lying_kernel as engine
from unriddle.kinds.lies.groups import BLOCK, best_guess
from unriddle.kinds.lies.lying_context import ENTRY, NOBODY, SPARE_BITS, STATE, Context
from unriddle.search.memory import Plan
from unriddle.search.problem import Problem
from unriddle.search.threads import Guard
from unriddle.strategy.tree import Leaf, Node

_ENDLESS = 1 << 62
_WORK_PER_ENTRY, _WORK_PER_RUN = 4, 300_000
_BYTES_PER_EDGE = 256  # as Python objects, through verifying and saving
_BLOCK_ENTRIES = 1 << 26
_NO_TREE = np.zeros(0, np.int32), np.zeros((0, 3), np.int32)


class LyingSolver:
    """Searches one position: the candidates of `problem`, with the lies in `spare`. `opening` is a guess or -1."""

    def __init__(
        self,
        game: Game,
        problem: Problem,
        spare: Array,
        opening: int,
        plan: Plan,
        tick: Callable[[], None],
        budget: Budget,
    ) -> None:
        """Raises `OutOfBudgetError` if a large reply matrix is not ready by `budget`."""
        candidates, answers = problem.candidates, problem.answers
        self._game, self._candidates, self._plan, self._tick = game, candidates, plan, tick
        truthful, count, layers = problem.game, len(candidates), 1 << SPARE_BITS
        self._members = (np.arange(count) * layers + spare).astype(np.int32)
        matrix, labels = _matrix(truthful, candidates, budget), truthful.reply_matrix.label_count
        self.state = np.zeros(1, STATE)[0]
        self.state["opening"], self.state["partial"] = opening, answers.max() + 1 < count
        self.state["widest"] = _widest(matrix, labels)
        # About as many positions as there are ways to lie.
        wanted = min(64 * count * (4 * labels) ** int(spare.max()) + count**3, plan.cache_bytes // ENTRY.itemsize)
        traits = np.tile(np.arange(layers), count), np.repeat(answers, layers)
        self._context = Context(
            matrix=matrix,
            answers=answers,
            marks=np.random.default_rng(0).integers(0, 2**64, (count * layers, 2), np.uint64),
            cache=np.zeros(1 << (min(wanted, 1 << 25).bit_length() - 1), ENTRY),
            signal=np.zeros(1, np.int64),
            state=self.state,
            shapes=shapes_for(truthful, np.repeat(candidates, layers), *traits),
            **self._levels(2),
            scores=np.zeros(BLOCK, np.int32),
            tallies=np.zeros(labels * BLOCK, np.int32),
            by_label=np.zeros(labels, np.int64),
            by_answer=np.zeros(count, np.int8),
            layers=np.zeros(layers, np.int64),
        )
        self.seconds = 0.0
        self._guard = Guard()

    @property
    def nodes(self) -> int:
        return int(self.state["nodes"])

    def best_guess(self, left: int) -> int:
        """The guess that ranks first if `left` are allowed."""
        return int(best_guess(self._context, self._members, left))

    def fits(self, left: int, width: int, budget: Budget) -> bool:
        """Whether a strategy within `left` guesses was found. Width 0 tries every guess."""
        self.state["width"] = width
        found = self._run(left, budget, *_NO_TREE)
        if not found and self.state["fuel"] < 0:
            raise OutOfBudgetError
        return found

    def tree(self, left: int) -> Node | Leaf:
        """After `fits` has found one. Equal positions share their subtree."""
        room = max(min(self._plan.cache_bytes // _BYTES_PER_EDGE, 1 << 25), 1 << 16)
        guesses, edges = np.empty(room, np.int32), np.empty((room, 3), np.int32)
        if not self._run(left, Budget(), guesses, edges):
            raise TooLargeError(
                f"A strategy within {left} guesses exists, but its tree has over {room} branches, too many to hold. "
                "`advise` plays it move by move."
            )
        return self._build(guesses[: self.state["tree_nodes"]], edges[: self.state["tree_edges"]])

    def _run(self, left: int, budget: Budget, guesses: Array, edges: Array) -> bool:
        if left > limits.MAX_DEPTH:
            raise TooLargeError(f"A strategy for this game runs past {limits.MAX_DEPTH} guesses. Try a smaller one.")
        if len(self._context.positions) < left + 2:
            self._context = self._context._replace(**self._levels(2 * left))
        ctx, began = self._context, clock.now()
        found: list[bool] = []

        def poll() -> None:
            self._tick()
            budget.check()

        def work() -> None:
            found.append(engine.run(ctx, len(self._members), left, guesses, edges))

        poll()
        fuel = int(min(budget.room / _WORK_PER_ENTRY, _ENDLESS))
        try:
            with self._guard.held() as run_all:
                ctx.positions[0], ctx.signal[0], self.state["fuel"] = self._members, 0, fuel
                run_all([work], poll, lambda: ctx.signal.fill(1))
        finally:
            self.seconds += clock.now() - began
            budget.charge(_WORK_PER_RUN + _WORK_PER_ENTRY * (fuel - int(self.state["fuel"])))
        return bool(found[0])

    def _levels(self, levels: int) -> dict[str, Any]:
        count, levels = len(self._members), levels + 2
        return {
            "positions": np.zeros((levels, count), np.int32),
            "labels": np.zeros((levels, count), np.int32),
            "cells": np.zeros((levels, count + 1), np.int64),
            "order": np.zeros((levels, self._game.guess_count), np.int64),
            "weights": np.zeros((levels, 1 << SPARE_BITS), np.int32),
        }

    def _build(self, guesses: Array, edges: Array) -> Node:
        game, matrix = self._game, self._context.matrix
        names = [game.secrets[secret] for secret in self._candidates.tolist()]
        branches: list[dict[str, Node | Leaf]] = [{} for _ in guesses]
        nodes = [Node(game.guesses[guess], after) for guess, after in zip(guesses.tolist(), branches, strict=True)]
        targets: list[Node | Leaf] = [*nodes, *(Leaf(game.answer(name)) for name in reversed(names))]
        kinds = guesses[edges[:, 0]].astype(np.int64) << 16 | matrix[edges[:, 1], guesses[edges[:, 0]]]
        replies: dict[int, str] = {}
        # A node's edge for the replies that nobody gives is its last.
        for node, example, child, kind in zip(*edges.T.tolist(), kinds.tolist(), strict=True):
            if example == NOBODY:
                for reply in game.replies_to(nodes[node].guess):
                    branches[node].setdefault(reply, targets[child])
                continue
            if kind not in replies:
                replies[kind] = game.unchecked_reply(nodes[node].guess, names[example])
            branches[node][replies[kind]] = targets[child]
        return nodes[0]


def _matrix(game: Game, candidates: Array, budget: Budget) -> Array:
    matrix = np.empty((len(candidates), game.guess_count), game.reply_matrix.label_type)
    step = max(_BLOCK_ENTRIES // game.guess_count, 1)
    for start in range(0, len(candidates), step):
        if start:
            budget.check()
        budget.charge(MATRIX_WORK_PER_ENTRY * matrix[start : start + step].size)
        game.reply_matrix.fill(matrix[start : start + step], candidates[start : start + step], None)
    return matrix


def _widest(matrix: Array, labels: int) -> int:
    """At least the most cells of any guess."""
    if labels > len(matrix):
        return len(matrix)
    seen = np.zeros(labels, bool)
    for row in matrix:
        seen[row] = True
        if seen.all():
            break
    return int(seen.sum())
