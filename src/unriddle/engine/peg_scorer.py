"""The arrays and the calls of `kernels/peg_trees.py`, with which `Greedy` plays large games of black and white pegs."""

import threading

import numpy as np

from unriddle import limits
from unriddle.engine.kernels.peg_trees import MOST_PEGS, Pegs, best_guess, grow
from unriddle.engine.kernels.scores import entropy_terms
from unriddle.games.arrays import Array
from unriddle.jit import bind_first
from unriddle.jit.simd import LANES, stride_for
from unriddle.search.problem import Problem

LEAST_ENTRIES = 1 << 26  # candidates times guesses: a smaller game is not worth compiling more kernels
MOST_GROWN = 1024  # members
_ALL_GUESSES = np.zeros(0, np.int64)


def suits(problem: Problem) -> bool:
    """Every candidate must be a guess, so that each node has a guess that splits it."""
    game, count = problem.game, len(problem.candidates)
    if count < 2 or count * game.guess_count < LEAST_ENTRIES or problem.is_weighted or problem.is_partial:
        return False
    codes = game.reply_matrix.peg_codes
    if codes is None or problem.revealed is not None:
        return False
    fits = codes.guesses.dtype == np.uint8 and codes.guesses.shape[1] <= MOST_PEGS
    return fits and game.reply_matrix.own_guess[problem.candidates].min() >= 0


class PegScorer:
    """For a problem that `suits`. Members are indices into its candidates, and each call also returns its work."""

    def __init__(self, problem: Problem, kind: int) -> None:
        codes = problem.game.reply_matrix.peg_codes
        assert codes is not None
        self._problem, self._kind, self._colours = problem, kind, codes.colours
        self._secrets = codes.secrets[problem.candidates]
        self._own = problem.game.reply_matrix.own_guess[problem.candidates].astype(np.int64)
        count, pegs = codes.guesses.shape
        self._guesses = np.zeros((pegs + codes.colours, stride_for(count)), np.uint8)
        self._guesses[:pegs, :count] = codes.guesses.T
        for colour in range(codes.colours):
            self._guesses[pegs + colour, :count] = (self._guesses[:pegs, :count] == colour).sum(axis=0, dtype=np.uint8)
        self._local = threading.local()

    def compile(self) -> None:
        self.best_of(np.arange(2), self._own[:1])
        self.subtree(np.arange(2), consistent=True)

    def best_of(self, members: Array, guesses: Array | None) -> tuple[int, int, int]:
        """The least score among `guesses` and the first guess that has it, for at most `MAX_SEARCHED` members."""
        local = self._ready()
        listed = _ALL_GUESSES if guesses is None else np.ascontiguousarray(guesses, np.int64)
        score, guess = local.best_guess(members.astype(np.int64), listed)
        return score, guess, int(local.work[0])

    def subtree(self, members: Array, consistent: bool) -> tuple[Array, Array, int, int]:
        """For 2 to `MOST_GROWN` members: them in a new order, [member, depth] their paths, and the nodes."""
        local, members = self._ready(), members.astype(np.int64)
        nodes, depth = local.grow(members, consistent, local.paths)
        return members, local.paths[:depth, : len(members)].T.copy(), nodes, int(local.work[0])

    def _ready(self) -> threading.local:
        """This thread's kernels and scratch, with no work counted."""
        local = self._local
        if not hasattr(local, "work"):
            pegs = self._lay_out()
            local.best_guess, local.grow = bind_first(best_guess, pegs), bind_first(grow, pegs)
            local.work, local.paths = pegs.work, np.empty((MOST_GROWN + 1, MOST_GROWN), np.int32)
        local.work[0] = 0
        return local

    def _lay_out(self) -> Pegs:
        count, pegs = self._secrets.shape
        ranks, labels = min(count, limits.MAX_SEARCHED), (pegs + 1) * (pegs + 2) // 2
        terms = 1 + pegs * pegs * self._colours
        return Pegs(
            kind=self._kind,
            label_count=labels,
            reveals=self._problem.reveals,
            guess_count=self._problem.game.guess_count,
            entropy_terms=entropy_terms(count),
            secrets=self._secrets,
            own=self._own,
            guesses=self._guesses.ravel(),
            gathered=_vectors(len(self._guesses)),
            term_numbers=np.zeros((pegs, pegs, self._colours), np.int64),
            term_parts=np.zeros((terms, 3), np.int64),
            term_values=_vectors(terms),
            term_starts=np.zeros((ranks, MOST_PEGS), np.uint32),
            labels=_vectors(ranks),
            starts=np.arange(ranks, dtype=np.int64) * LANES,
            tallies=np.zeros((labels + 7, LANES), np.uint16),
            scores=np.zeros(LANES, np.int64),
            listed=np.zeros(MOST_GROWN, np.int64),
            ends=np.zeros(labels, np.int64),
            pending=np.zeros((MOST_GROWN, 3), np.int64),
            work=np.zeros(1, np.int64),
        )


def _vectors(count: int) -> Array:
    """Zeros, with each vector in one cache line."""
    block = np.zeros((count + 1) * LANES, np.uint8)
    return block[-block.ctypes.data % LANES :][: count * LANES]
