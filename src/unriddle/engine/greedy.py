"""Strategies that play a heuristic's choice at every node. Replies are scored as needed, so no matrix is stored."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from unriddle import clock, limits
from unriddle.budget import Budget
from unriddle.choices import Heuristic, Scoring
from unriddle.engine import peg_scorer
from unriddle.engine.kernels.greedy_choice import least_equivalents, pick
from unriddle.engine.kernels.scan import TALLY_LABELS
from unriddle.engine.kernels.scores import ENTROPY, EXPECTED, FIRST, KINDS, USELESS, entropy_terms
from unriddle.engine.symmetry_arrays import shapes_for
from unriddle.errors import NotFoundError, TooLargeError
from unriddle.games.arrays import WIN, Array
from unriddle.jit.simd import LANES, stride_for
from unriddle.search.problem import Problem
from unriddle.search.threads import drain, run_all

_BLOCK = 1 << 23  # labels held at a time
_HURRIED = 256  # guesses
_WORK_PER_NODE, _WORK_PER_GUESS, _WORK_PER_REPLY = 100_000, 30, 2
_SYMMETRY_FROM = 60  # members: below that, scoring every guess is quicker than sorting out the equivalent ones
_PEG_BLOCK, _PEG_SYMMETRY_FROM = 1 << 26, 6000  # the same for a `PegScorer`, which is far quicker
Score: TypeAlias = tuple[bool, float, int]
"""Whether the guess is useless; its score; whether it cannot win, where the score does not say."""
_NO_SCORE: Score = True, 0, 0
_NO_WEIGHTS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class _Position:
    members: Array
    """Indices into the problem's candidates."""
    line: tuple[int, ...]
    """The guesses so far."""
    revealed: Array | None


class Greedy:
    def __init__(self, problem: Problem, heuristic: Heuristic | Scoring, haste: Budget, last: Budget) -> None:
        """Once `haste` is spent, nodes choose among a few candidates only. Once `last` is, `paths` gives up."""
        self._problem, self._game, self._haste, self._last = problem, problem.game, haste, last
        self._threads = 1
        self._scoring = cache(heuristic) if callable(heuristic) else None
        self._kind = ENTROPY if callable(heuristic) else KINDS[heuristic]
        self._own = problem.game.reply_matrix.own_guess[problem.candidates]
        self._weights = np.array(problem.weights, np.int64) if problem.is_weighted else None
        self._terms = entropy_terms(len(problem.candidates))
        self._partial = problem.is_partial
        has_pegs = self._scoring is None and peg_scorer.suits(problem)
        self._pegs = peg_scorer.PegScorer(problem, self._kind) if has_pegs else None
        self._lines: list[tuple[list[int], tuple[int, ...]]] = []
        self._subtrees: list[tuple[Array, tuple[int, ...], Array]] = []
        """The members, the line that led to them, and their paths from there."""
        self._local = threading.local()
        self._stopped = False
        self.nodes, self.seconds = 0, 0.0
        run_all([self._compile, self._pegs.compile] if self._pegs else [self._compile], lambda: None)

    def _compile(self) -> None:
        self._best_by_matrix(np.zeros(2, np.int64), np.zeros(1, np.int64))
        self._least_guesses(np.zeros(1, np.int64))

    def paths(self, first: int | None, threads: int, poll: Callable[[], None]) -> Array:
        """[candidate, depth]: the guesses played against it, then -1."""
        began, count = clock.now(), len(self._own)
        root = _Position(np.arange(count), (), self._problem.revealed)
        self._threads = threads

        def watch() -> None:
            poll()
            self._last.check_clock()

        drain(self._expand, [root] if first is None else self._split(root, first), threads, watch, self._stop)
        paths = self._joined_paths()
        self.seconds = clock.now() - began
        return paths

    def _joined_paths(self) -> Array:
        lengths = [len(line) for _, line in self._lines]
        lengths += [len(line) + below.shape[1] for _, line, below in self._subtrees]
        paths = np.full((len(self._own), 1 + max(lengths)), -1, np.int32)
        for cell, line in self._lines:
            paths[cell, : len(line)] = line
        for members, line, below in self._subtrees:
            paths[members, : len(line)] = line
            paths[members, len(line) : len(line) + below.shape[1]] = below
        return np.ascontiguousarray(paths[:, : 1 + (paths >= 0).any(axis=0).sum()])

    def _stop(self) -> None:
        self._stopped = True

    def _expand(self, position: _Position) -> list[_Position]:
        if len(position.line) >= limits.MAX_DEPTH:
            raise TooLargeError(f"This heuristic's strategy runs past {limits.MAX_DEPTH} guesses. Try another.")
        self._last.check(_WORK_PER_NODE / self._threads)
        if self._finishes(position):
            return []
        self.nodes += 1
        guess = self._choose(position)
        return [] if self._stopped else self._split(position, guess)

    def _finishes(self, position: _Position) -> bool:
        """Build the whole subtree in one call of a kernel, if that call will be short."""
        if self._pegs is None or not position.line:
            return False
        count, is_hurried = len(position.members), self._haste.is_spent
        most = _HURRIED - 1 if is_hurried else min(peg_scorer.MOST_GROWN, _PEG_BLOCK // self._game.guess_count)
        if not 1 < count <= most:
            return False
        members, below, nodes, work = self._pegs.subtree(position.members, self._problem.consistent or is_hurried)
        self._subtrees.append((members, position.line, below))
        self.nodes += nodes
        self._last.charge(work / self._threads)
        return True

    def _split(self, position: _Position, guess: int) -> list[_Position]:
        """Note the lines that end with `guess`, and return the cells that are still open."""
        members, line, reveal = position.members, (*position.line, guess), self._problem.reveals
        labels = self._game.reply_matrix.labels(self._problem.candidates[members], np.array([guess]))[:, 0]
        cells: dict[int, list[int]] = {}
        for member, label in zip(members.tolist(), labels.tolist(), strict=True):
            cells.setdefault(label, []).append(member)
        children = []
        for label, cell in cells.items():
            if len(cell) == 1 or (self._partial and len(set(self._problem.answers[cell])) == 1):
                self._lines.append((cell, (*line, self._own[cell[0]]) if reveal and label != WIN else line))
            else:
                revealed, features = position.revealed, self._game.reply_matrix.features
                if revealed is not None and features is not None:
                    revealed = revealed | features[guess] & features[self._own[cell[0]]]
                children.append(_Position(np.array(cell), line, revealed))
        return children

    def _choose(self, position: _Position) -> int:
        members = position.members
        own = self._own[members]
        if self._kind == FIRST and own.max() >= 0:
            return int(own[own >= 0].min())
        if len(members) <= self._game.reply_matrix.label_count and (obvious := self._obvious(members)) >= 0:
            return obvious
        guesses: Array | None
        step = len(own) // _HURRIED + 1  # the sample has the middle candidate, the best where secrets are ordered
        few = own[len(own) // 2 % step :: step] if own.min() >= 0 else None
        if position.line and few is not None and self._haste.is_spent:
            guesses = few
        elif self._problem.consistent:
            guesses = own[own >= 0]
        elif position.revealed is not None and (features := self._game.reply_matrix.features) is not None:
            guesses = np.flatnonzero(~(position.revealed & ~features).any(axis=1))
        else:
            least = _PEG_SYMMETRY_FROM if self._pegs else _SYMMETRY_FROM
            guesses = self._least_guesses(members) if len(members) >= least else None
        picks: list[tuple[Score, int]] = []
        for block in self._blocks(members, guesses):
            late = bool(picks) and few is not None and self._haste.is_spent
            picks.append(self._best_of(members, few if late else block))
            if late:
                break
        (useless, *_), guess = min(picks, default=(_NO_SCORE, 0))
        if useless and not self._stopped:
            raise NotFoundError("This heuristic leads to candidates that no legal guess tells apart.")
        return guess

    def _obvious(self, members: Array) -> int:
        """The guess of the first, and where it matters heaviest, candidate that tells all the others apart; or -1."""
        own = self._own[members]
        if self._weights is not None and self._problem.reveals:
            own = own[self._weights[members] == self._weights[members].max()]
        own = own[own >= 0]
        if len(own) and len(members) > 2:
            labels = np.sort(self._game.reply_matrix.labels(self._problem.candidates[members], own), axis=0)
            own = own[(labels[1:] != labels[:-1]).all(axis=0)]
        return int(own[0]) if len(own) else -1

    def _least_guesses(self, members: Array) -> Array | None:
        """One guess of each symmetric class, or None for all guesses. Equivalent guesses tie, and ties go to these."""
        if not hasattr(self._local, "shapes"):
            answers = self._problem.answers if self._partial else None
            self._local.shapes = shapes_for(self._game, self._problem.candidates, self._weights, answers)
        least = least_equivalents(self._local.shapes, members)
        return None if least is None else np.flatnonzero(least == np.arange(len(least)))

    def _blocks(self, members: Array, guesses: Array | None) -> Iterator[Array | None]:
        count = self._game.guess_count if guesses is None else len(guesses)
        block = _PEG_BLOCK if self._pegs and len(members) <= limits.MAX_SEARCHED else _BLOCK
        step = max(block // len(members), LANES)
        for start in range(0, count, step):
            if self._stopped:
                return
            if guesses is not None:
                yield guesses[start : start + step]
            else:
                yield None if count <= step else np.arange(start, min(start + step, count))

    def _best_of(self, members: Array, guesses: Array | None) -> tuple[Score, int]:
        """The least score among `guesses`, and the first guess that has it."""
        if self._pegs is None or len(members) > limits.MAX_SEARCHED:
            return self._best_by_matrix(members, guesses)
        score, guess, work = self._pegs.best_of(members, guesses)
        self._last.charge(work / self._threads)
        return (False, score, 0), guess

    def _best_by_matrix(self, members: Array, guesses: Array | None) -> tuple[Score, int]:
        game, count, labels = self._game, len(members), self._game.reply_matrix.label_count
        width = game.guess_count if guesses is None else len(guesses)
        stride = stride_for(width)
        self._last.charge(width * (_WORK_PER_GUESS + count * _WORK_PER_REPLY) / self._threads)
        matrix = self._buffer("matrix", count * stride, game.reply_matrix.label_type)
        game.reply_matrix.fill(matrix.reshape(count, stride), self._problem.candidates[members], guesses)
        if self._scoring:
            score, column = _pick_by(self._scoring, matrix.reshape(count, stride)[:, :width])
        else:
            rows = labels + 7 if labels <= TALLY_LABELS and count <= limits.MAX_SEARCHED else 0
            tallies = self._buffer("tallies", rows * stride, np.dtype(np.uint16)).reshape(rows, stride)
            scores = self._buffer("scores", width, np.dtype(np.int64))
            weighed = self._kind in (EXPECTED, ENTROPY)
            weights = self._weights[members] if weighed and self._weights is not None else _NO_WEIGHTS
            starts, zeros = np.arange(count, dtype=np.int64) * stride, np.zeros(labels, np.int64)
            column = pick(self._kind, self._terms, weights, matrix, starts, scores, tallies, zeros)
            score = scores[column] == USELESS, int(scores[column]), 0
        return score, column if guesses is None else int(guesses[column])

    def _buffer(self, name: str, size: int, kind: np.dtype[np.generic]) -> Array:
        """Kept for the thread's next node, since fresh pages cost more than filling them."""
        if len(getattr(self._local, name, ())) <= size:
            setattr(self._local, name, np.empty(size + 1, kind))
        buffer: Array = getattr(self._local, name)
        return buffer[:size]


def _pick_by(scoring: Scoring, labels: Array) -> tuple[Score, int]:
    """The least score by a user's function, and its first column. Each distinct partition is scored once."""
    count, ordered = len(labels), np.sort(labels.T, axis=1, kind="stable")
    cell = np.zeros(ordered.shape, np.int32)
    np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=cell[:, 1:])
    most = int(cell[:, -1].max()) + 1
    sizes = np.bincount((cell + most * np.arange(len(cell))[:, None]).ravel(), minlength=most * len(cell))
    shapes = np.column_stack([-np.sort(-sizes.reshape(-1, most), axis=1), ordered[:, 0] != WIN])
    best = _NO_SCORE, 0
    for column in np.unique(shapes.view(f"V{shapes.strides[0]}"), return_index=True)[1].tolist():
        *cells, cannot_win = shapes[column].tolist()
        if cells[0] < count:
            best = min(best, ((False, scoring(tuple(filter(None, cells))), cannot_win), column))
    return best
