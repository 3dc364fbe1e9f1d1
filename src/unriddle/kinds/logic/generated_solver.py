"""Branch and bound for games that the engine's matrix cannot hold: their guesses are generated for each position.

It is plain Python over NumPy batches, since symmetry leaves such games few positions. A guess is dropped for a counting
bound, or because an earlier guess has the same cells, or cells that a symmetry of the game maps onto them.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import NoStrategyError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.logic.files import twins_advice
from unriddle.games.offers import Batch
from unriddle.kinds.logic.generated_heuristics import Ranking
from unriddle.kinds.logic.sample import Sample
from unriddle.search.counting import counting_bounds
from unriddle.search.problem import Problem
from unriddle.strategy.tree import Leaf, Node

_ROUND = 40_000  # guesses that are generated and sorted before the first is tried
_WORK_PER_STEP, _WORK_PER_GUESS, _WORK_PER_LABEL = 300_000, 6_000, 20


@dataclass(frozen=True)
class Aim:
    """What is minimised: the total, or nothing but that the limit is met."""

    total: bool
    ranking: Ranking
    budget: Budget = field(compare=False)
    branching: int | None = None
    """If given, the first `depth` guesses are chosen among that many of different scores; later ones among one."""
    depth: float = math.inf


@dataclass(frozen=True)
class _Choice:
    batch: Batch
    row: int
    bound: float


def _work_of(batch: Batch) -> int:
    return _WORK_PER_STEP + _WORK_PER_GUESS * len(batch.cells) + _WORK_PER_LABEL * int(batch.cells.size)


class Generated:
    """Members are indices into the problem's candidates. `left` is the number of guesses still allowed."""

    def __init__(self, problem: Problem, poll: Callable[[], None]) -> None:
        self._problem, self._game, self._poll = problem, problem.game, poll
        assert problem.game.guess_generator is not None
        self._generator = problem.game.guess_generator
        self.weights = problem.weight_array
        self.nodes, self.seconds = 0, 0.0
        bounds = [counting_bounds(self._game, "determine", k) for k in range(int(problem.answers.max()) + 2)]
        self._least_total, self._least_worst = np.array(bounds).T
        self._known: dict[object, tuple[float, bool]] = {}

    def value(self, task: Aim, left: float, first: str | None) -> float:
        members = np.arange(len(self.weights))
        if first is None:
            return self._search(task, members, left, math.inf, 0)
        total = self._weight(task, members)
        for reply, cell in self._cells(first, members).items():
            total += self._cell_value(task, cell, self._game.surcharge(first, reply), left - 1, math.inf, 1)
        return total

    def tree(self, task: Aim, left: float, first: str | None) -> Node | Leaf:
        """A strategy for a finite `value`: at each node the first guess that attains it."""
        return self._grow(first, lambda members, depth: self._choose(task, members, left - depth, depth))

    def greedy_tree(self, ranking: Ranking, first: str | None, haste: Budget, last: Budget) -> Node | Leaf:
        """A heuristic's strategy. Past `haste` it is finished quickly. Past `last` it raises `OutOfBudgetError`."""
        task = Aim(True, ranking, haste, branching=1)

        def choose(members: Array, depth: int) -> str:
            with suppress(OutOfBudgetError):
                task.budget.check()
                return self._choose(task, members, math.inf, depth)
            last.check(_WORK_PER_STEP + _WORK_PER_LABEL * self._sample.size * len(members))
            self._poll()
            self.nodes += 1
            return self._sample.best(ranking, members) or self._first_useful(ranking, members, last)

        return self._grow(first, choose)

    @cached_property
    def _sample(self) -> Sample:
        return Sample(self._problem)

    def _first_useful(self, ranking: Ranking, members: Array, last: Budget) -> str:
        """The best guess of the first batch that tells any members apart."""
        for batch in self._generator.generate(self._problem.candidates[members], self.weights[members]):
            if len(rows := np.flatnonzero((batch.cells != batch.cells[:, :1]).any(axis=1))):
                scores = ranking(Batch(batch.cells[rows], batch.charged, batch.name), members)
                return batch.name(int(rows[np.argmin(scores)]))
            last.check(_work_of(batch))
            self._poll()
        raise self._inseparable(members)

    def _inseparable(self, members: Array) -> NoStrategyError:
        names = "; ".join(self._problem.names[member] for member in members[:12].tolist())
        cause = f"No experiment tells these secrets apart, so there is no strategy: {names}."
        return NoStrategyError(cause + twins_advice(self._game))

    def _grow(self, first: str | None, choose: Callable[[Array, int], str]) -> Node | Leaf:
        top: dict[str, Node | Leaf] = {}
        pending = [(top, "", np.arange(len(self.weights)), 0)]
        while pending:
            parent, reply, members, depth = pending.pop()
            if self._is_settled(members):
                parent[reply] = Leaf(self._game.answer(self._problem.names[members[0]]))
                continue
            if depth >= limits.MAX_DEPTH:
                raise TooLargeError(f"A strategy for this game runs past {limits.MAX_DEPTH} guesses.")
            guess = first if depth == 0 and first is not None else choose(members, depth)
            children: dict[str, Node | Leaf] = {}
            parent[reply] = Node(guess, children)
            pending += [(children, r, cell, depth + 1) for r, cell in sorted(self._cells(guess, members).items())[::-1]]
        return top[""]

    def _choose(self, task: Aim, members: Array, left: float, depth: int) -> str:
        is_greedy = task.branching == 1 and left == math.inf
        cutoff = math.inf if is_greedy else self._search(task, members, left, math.inf, depth) + 1
        for choice in self._choices(task, members, left, lambda: cutoff, depth):
            if is_greedy or self._try(task, members, choice, left, cutoff, depth) < cutoff:
                return choice.batch.name(choice.row)
        raise RuntimeError("The search lost a strategy that it had found. Please report this.")

    def _search(self, task: Aim, members: Array, left: float, cutoff: float, depth: int) -> float:
        """The least cost if it is below `cutoff`, otherwise a lower bound of at least `cutoff`."""
        answers = len(set(self._problem.answers[members].tolist()))
        if self._least_worst[answers] > left:
            return math.inf
        if depth > limits.MAX_GENERATED_DEPTH:
            raise TooLargeError(
                f"The search of this game runs past {limits.MAX_GENERATED_DEPTH} guesses. Try a heuristic."
            )
        weights = self.weights[members]
        if task.branching:  # ties go by the guesses' order, so isomorphic positions may differ
            key: object = task, members.tobytes(), left, depth if task.depth < math.inf else 0
        else:
            key = task.total, self._generator.form(self._problem.candidates[members], weights), left
        lower, exact = self._known.get(key, (task.total * int(self._least_total[answers]) * int(weights.min()), False))
        if exact or lower >= cutoff:
            return lower
        best = cutoff
        for choice in self._choices(task, members, left, lambda: best, depth):  # noqa: B023  (it must see each new best)
            best = min(best, self._try(task, members, choice, left, best, depth))
            if best <= lower:
                break
        self._known[key] = best, best < cutoff
        return best

    def _try(self, task: Aim, members: Array, choice: _Choice, left: float, cutoff: float, depth: int) -> float:
        """The guess's cost if it is below `cutoff`, otherwise something that is not."""
        labels, total = choice.batch.cells[choice.row], choice.bound
        cells = sorted((members[labels == label] for label in np.unique(labels)), key=len, reverse=not task.total)
        for cell in cells:
            if total < cutoff and not self._is_settled(cell):
                answers = len(set(self._problem.answers[cell].tolist()))
                rest = total - int(
                    self._floor(task, np.array(answers), np.array(self._weight(task, cell), np.int64), members)
                )
                total = rest + self._search(task, cell, left - 1, cutoff - rest, depth + 1)
        return total

    def _cell_value(self, task: Aim, cell: Array, charge: int, left: float, cutoff: float, depth: int) -> float:
        if not self._is_settled(cell):
            return self._search(task, cell, left, cutoff, depth)
        return math.inf if charge > left else charge * self._weight(task, cell)

    def _choices(
        self, task: Aim, members: Array, left: float, best: Callable[[], float], depth: int
    ) -> Iterator[_Choice]:
        """The guesses whose bounds are below the best so far, promising ones first, without equivalent ones."""
        self.nodes += 1
        candidates, weights = self._problem.candidates[members], self.weights[members]
        seen: set[bytes] = set()
        for ranked in self._rounds(task, members, left):
            if task.branching:
                width = task.branching if depth < task.depth else 1
                ranked = [next(c for c in ranked if c[0] == score) for score in sorted({c[0] for c in ranked})[:width]]
            for _, choice in ranked:
                if choice.bound >= best():
                    continue
                cells, charged = choice.batch.cells[choice.row], choice.batch.charged
                form = b"" if task.branching else self._generator.form(candidates, weights, cells, charged)
                if task.branching or form not in seen:
                    seen.add(form)
                    yield choice
                task.budget.check(_WORK_PER_STEP)

    def _rounds(self, task: Aim, members: Array, left: float) -> Iterator[list[tuple[float, _Choice]]]:
        ranked: list[tuple[float, _Choice]] = []
        generated, splits = 0, False
        for batch in self._generator.generate(self._problem.candidates[members], self.weights[members]):
            task.budget.check(_work_of(batch))
            self._poll()
            bounds, useful = self._bounds(task, batch, members, left), (batch.cells != batch.cells[:, :1]).any(axis=1)
            rows = np.flatnonzero(useful if task.branching else useful & (bounds < math.inf))
            splits, generated = splits or bool(useful.any()), generated + len(batch.cells)
            if len(rows):
                scores = task.ranking(Batch(batch.cells[rows], batch.charged, batch.name), members)
                if task.branching:
                    keep = np.unique(scores, return_index=True)[1][: task.branching]
                else:
                    partitions = np.ascontiguousarray(batch.cells[rows]).view(f"V{2 * len(members)}")
                    keep = np.sort(np.unique(partitions, return_index=True)[1])
                ranked += [(scores[i], _Choice(batch, int(rows[i]), bounds[rows[i]])) for i in keep.tolist()]
            if generated >= _ROUND and not task.branching and not task.total:
                yield sorted(ranked, key=lambda item: item[0])
                ranked, generated = [], 0
        if not splits:
            raise self._inseparable(members)
        yield sorted(ranked, key=lambda item: item[0])

    def _bounds(self, task: Aim, batch: Batch, members: Array, left: float) -> Array:
        answers = np.unique(self._problem.answers[members], return_inverse=True)[1]
        order, weights = np.argsort(answers, kind="stable"), self.weights[members] * task.total
        starts = np.flatnonzero(np.diff(answers[order], prepend=-1))
        bounds, late = np.full(len(batch.cells), weights.sum()), np.zeros(len(batch.cells), bool)
        for label, charged in enumerate(batch.charged.tolist()):
            inside = batch.cells == label
            shown = inside if len(starts) == len(members) else np.logical_or.reduceat(inside[:, order], starts, axis=1)
            count, weight = np.count_nonzero(shown, axis=1), inside @ weights if task.total else np.zeros_like(bounds)
            bounds += np.where(count > 1, self._floor(task, count, weight, members), weight * charged)
            late |= np.where(count == 1, charged, self._least_worst[count]) > left - 1
        return np.where(late, math.inf, bounds)

    def _floor(self, task: Aim, answers: Array, weight: Array, parent: Array) -> Array:
        """For unsettled cells: every candidate needs a guess, and one for each answer fills a tree at best."""
        floor: Array = weight + task.total * (self._least_total[answers] - answers) * self.weights[parent].min()
        return floor

    def _weight(self, task: Aim, members: Array) -> float:
        return int(self.weights[members].sum()) * task.total

    def _is_settled(self, members: Array) -> bool:
        answers = self._problem.answers[members]
        return bool((answers == answers[0]).all())

    def _cells(self, guess: str, members: Array) -> dict[str, Array]:
        candidates = self._problem.candidates
        return {
            r: np.searchsorted(candidates, cell)
            for r, cell in self._game.reply_matrix.cells(guess, candidates[members]).items()
        }
