"""The lemmas that a bound needs, found from the top down.

The search only advises how much each cell can be asked for. If it is wrong, some lemma finds no justification.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from unriddle.engine.kernels.context import EVEN, FEASIBILITY, INF, WEIGHTED
from unriddle.engine.solver import Solver
from unriddle.errors import Remedy, TooLargeError
from unriddle.games.arrays import Array
from unriddle.proofs.certificates.drafting import advance
from unriddle.proofs.certificates.witnesses import Witnesses
from unriddle.proofs.checker.check import MAX_LEMMAS, MAX_MEMBERS
from unriddle.proofs.checker.lemmas import ANY, IMPOSSIBLE, new_ledger
from unriddle.proofs.checker.replies import Rules

_WITNESS_FROM = 24  # candidates: a smaller set has too few unproved guesses to be worth a symmetry
_BATCH = 2_000  # lemmas between two polls
_NONE = np.zeros(0, np.int64)


class Prover:
    def __init__(self, rules: Rules, solver: Solver, say: Callable[[str], None], poll: Callable[[], None]) -> None:
        """`poll` is called between steps and during searches. It may raise, which ends the work."""
        problem, self._poll = solver.problem, poll
        self._solver, self._say, self.witnesses = solver, say, Witnesses(rules, solver.space.contexts[0].shapes)
        lemmas = min(MAX_LEMMAS, max(rules.matrix.size * len(rules.weights) // 64, 1 << 16))
        options = rules, problem.goal == "reveal", problem.consistent, self.witnesses.images
        self._book = book = new_ledger(*options, (lemmas - 1, min(MAX_MEMBERS, 64 * lemmas)))
        self._aside = new_ledger(*options, (0, 0))
        self._glances = np.zeros(lemmas, np.int64)
        self._open = np.zeros((len(book.sizes) + 1, 2), np.int64)
        self._order: list[Array] = []
        self._named: dict[int, Array] = {}

    def prove(self, obligations: list[tuple[int, int]], first: int) -> None:
        """Each obligation is the guesses allowed, and a bound on all the secrets."""
        book, count = self._book, len(self._book.weights)
        for number, (left, bound) in enumerate(obligations, 1):
            book.lemmas[number], book.used[0] = ((number - 1) * count, count, left, first, bound), number + 1
            book.members[(number - 1) * count : number * count] = np.arange(count)
        roots = int(book.used[0])
        self._justify(np.arange(1, roots), count)
        waiting, seen = _NONE, roots
        while len(waiting := np.concatenate([waiting, np.arange(seen, seen := int(book.used[0]))])):
            sizes = book.lemmas["size"][waiting]
            size = int(sizes.max())
            turn, waiting = waiting[sizes == size], waiting[sizes < size]
            self._justify(turn[book.lemmas["bound"][turn] > 0], size)

    @property
    def totals(self) -> dict[str, int]:
        sizes = [self._book.lemmas["size"][numbers] for numbers in self._order]
        return {"lemmas": sum(map(len, sizes)), "members": sum(int(part.sum()) for part in sizes)}

    def lines(self) -> Iterator[str]:
        """The lemmas as blocks of lines, the smallest sets first."""
        book = self._book
        for numbers in reversed(self._order):
            lemmas = book.lemmas[numbers]
            size, bounds = int(lemmas["size"][0]), np.where(lemmas["bound"] >= IMPOSSIBLE, ANY, lemmas["bound"])
            members = book.members[lemmas["start"][:, None] + np.arange(size)].astype(np.int64)
            named = self._named.get(int(numbers[0]), _NONE)
            shared = np.tile([len(named), size, *named], (len(numbers), 1))
            rows = np.column_stack([bounds, lemmas["left"], lemmas["only"], shared, np.diff(members, prepend=-1) - 1])
            yield ("%d " * (rows.shape[1] - 1) + "%d\n") * len(rows) % tuple(rows.ravel().tolist())

    def _justify(self, numbers: Array, size: int) -> None:
        book, step = self._book, 1 if size >= _WITNESS_FROM else _BATCH
        for start in range(0, len(numbers), step):
            self._say(f"Lemmas about {size} candidates: {start:,} of {len(numbers):,}")
            self._poll()
            queue, cursor, named = numbers[start : start + step], np.zeros(2, np.int64), _NONE
            self._order.append(queue)
            if step == 1 and book.lemmas[queue[0]]["only"] == ANY:
                named = self._named[int(queue[0])] = self.witnesses.of(self._members(book.lemmas[queue[0]]))
            while gap := advance(book, self._aside, self._glances, queue, named, cursor, self._open):
                if gap < 0:
                    raise TooLargeError(
                        "The certificate outgrows its limit on lemmas.",
                        remedy=Remedy("Try a smaller game, or {}.", "first"),
                    )
                cells = self._open[: self._open[:, 0].argmin()].tolist()
                self._share_out(gap if book.lemmas[queue[cursor[0]]]["bound"] < IMPOSSIBLE else IMPOSSIBLE, cells)

    def _share_out(self, gap: int, cells: list[list[int]]) -> None:
        """Raise the cells' lemmas by `gap` in all. A bound near the truth takes a long proof, so each gives a share."""
        lemmas = self._book.lemmas
        waiting = sorted((int(lemmas[number]["size"]), number, lower) for number, lower in cells)
        while gap == IMPOSSIBLE and waiting:
            lemma = lemmas[waiting.pop()[1]]
            if self._bound(FEASIBILITY, lemma, 1) >= INF:
                lemma["bound"] = IMPOSSIBLE
                return
        while gap > 0 and waiting:
            rest, unsolved = sum(size for size, _, _ in waiting), []
            for size, number, lower in waiting:
                wanted, rest = lower + gap * size // rest, rest - size
                given = max(self._truth(lemmas[number], wanted), lower) if wanted > lower else lower
                if given > lower:
                    lemmas[number]["bound"], gap = given, gap - (given - lower)
                if given == wanted:
                    unsolved.append((size, number, given))
            waiting = unsolved
        if gap > 0:
            raise RuntimeError("The search claims a bound that cannot be proved. Please report this.")

    def _truth(self, lemma: Any, wanted: int) -> int:
        """The cost of a lemma's candidates, or `wanted` if that is less."""
        problem = self._solver.problem
        costing, unit = (WEIGHTED, 1) if problem.is_weighted else (EVEN, int(self._book.weights[0]))
        return min(unit * self._bound(costing, lemma, -(-wanted // unit)), wanted)

    def _bound(self, costing: int, lemma: Any, cutoff: int) -> int:
        return self._solver.bound(costing, self._members(lemma), _limit(lemma), cutoff, lambda _: self._poll())

    def _members(self, lemma: Any) -> Array:
        return self._book.members[lemma["start"] : lemma["start"] + lemma["size"]]


def _limit(lemma: Any) -> int | None:
    return None if lemma["left"] == ANY else int(lemma["left"])
