"""Small positions of one game, each solved from an empty cache and without threads or a tree.

A warm cache would let the same work go further. Here the work of a search depends on its position alone, and so does
whether it ends within an allowance. Only the reply matrix is kept between searches.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from unriddle.engine.kernels import context as ctx
from unriddle.engine.kernels import recursion
from unriddle.engine.kernels.cache import IN_USE
from unriddle.engine.kernels.greedy_choice import least_equivalents
from unriddle.engine.kernels.open_cells import NO_GUESS, Splitter, split
from unriddle.engine.kernels.shapes import Shapes
from unriddle.engine.solver import Solver, root_guesses
from unriddle.engine.workspace import Workspace
from unriddle.games.arrays import Array
from unriddle.jit import bind_first
from unriddle.search.memory import Plan
from unriddle.search.objective import turns_first
from unriddle.search.options import Options
from unriddle.search.problem import Problem

Cell: TypeAlias = bytes
"""A set of candidates: their numbers in the engine, rising, as uint16."""

_PLAN = Plan(threads=1, arena_bytes=16 << 20, cache_bytes=32 << 20)  # fixed, since the work depends on it
_MOST_CODES = 1 << 22
_WORDS_PER_MEMBER = 128  # of the cache at first: few enough to be cleared quickly


@dataclass(frozen=True)
class Best:
    """The best guesses of a position, by rising numbers."""

    total: int
    tied: Array
    """Those that attain the total."""
    shallowest: Array
    """Those of them that do so with the least worst case."""

    def renumbered(self, numbers: Array) -> "Best":
        return Best(self.total, np.sort(numbers[self.tied]), np.sort(numbers[self.shallowest]))


class ColdSolver:
    """For one caller at a time. `whole` has every secret of its game, and no dead ends."""

    def __init__(self, whole: Problem) -> None:
        space = self._space = Workspace(whole, _PLAN)
        rules = np.array([space.contexts[0].rules], ctx.RULES)
        c = self._context = space.contexts[0]._replace(rules=rules[0])
        solver, priced = Solver(whole, space, Options()), Solver(whole, space, Options(turns_first(1, 1)))
        self._scale, self._numbers = solver.scale, space.numbers_of(whole.candidates)
        self._secrets = np.argsort(self._numbers)
        self._is_reordered = whole.is_weighted

        c.frames[0]["costing"], c.frames["best"] = solver.costing, ctx.INF
        c.rules["weighted"], c.rules["using"] = whole.is_weighted, solver.sound_rules(None)
        self._priced_rules = priced.sound_rules(None)
        space.cache[IN_USE] = 0
        # All that a search leaves behind and the next one reads, beside the cache.
        changed = (array.view(np.uint8).data for array in (c.frames, rules, c.signal))
        self._fresh = [(memory, bytes(memory)) for memory in changed]

        count = len(whole.candidates)
        by_code = _by_code(c.shapes, c.shapes.secrets, whole.game.reply_matrix.features is not None)
        self._splitter = Splitter(c, by_code, np.zeros(count, np.uint16), np.zeros(count, np.int64))
        self._split, self._run = bind_first(split, self._splitter), bind_first(recursion.run, c)
        self._outputs = space.outputs(1, False)

    def split(self, secrets: Array, guess: int | None) -> tuple[int, list[Cell]]:
        """The total of the guess and of its cells that need no search, and its other cells or their symmetric images.

        Without a guess the secrets are one cell.
        """
        total, count = self._split(self._members(secrets), NO_GUESS if guess is None else guess)
        cells, start = [], 0
        for end in self._splitter.ends[:count].tolist():
            cell, start = self._splitter.cells[start:end], end
            cell.sort()
            cells.append(cell.tobytes())
        return total, cells

    def _members(self, secrets: Array) -> Array:
        members: Array = self._numbers[secrets]
        if self._is_reordered:
            members.sort()
        return members

    def image(self, secrets: Array) -> tuple[Cell, Array | None]:
        """A cell that symmetric positions share, and the image of each guess. None where nothing has moved."""
        own, shapes = self._members(secrets).tobytes(), self._context.shapes
        if not len(self._splitter.by_code) or (cells := self.split(secrets, None)[1]) in ([], [own]):
            return own, None
        places, names = shapes.pegs[1], shapes.colours[1]  # `split` has left its permutation there
        images = self._guess_by_code[names[shapes.guesses] @ places]
        return (cells[0], images) if images.min() >= 0 else (own, None)

    @cached_property
    def _guess_by_code(self) -> Array:
        return _by_code(self._context.shapes, self._context.shapes.guesses, is_hard=False)

    def secrets_of(self, cell: Cell) -> Array:
        """By the game's numbers, rising."""
        return np.sort(self._secrets[np.frombuffer(cell, np.uint16)])

    def least_total(self, cell: Cell, turns: int | None, revealed: bytes, work: int) -> int | None:
        """Among the strategies that win most within `turns`. None if a search takes more than that work.

        `revealed` has the bytes of `Problem.revealed`.
        """
        members = np.frombuffer(cell, np.uint16)
        count = len(members)
        self._demand(revealed)
        cost = self._search(members, turns or count + 1, work)
        if turns and cost is not None and cost >= ctx.INF:
            # The guess after the last turn costs more than all others together, so the remainder counts those.
            price = int(self._context.weights[members].sum()) // self._scale * count + 1
            self._space.prices[count + 1 - turns] = price
            try:
                cost = self._search(members, count + 1, work, is_priced=True)
            finally:
                self._space.prices[count + 1 - turns] = 1
            cost = cost and sum(divmod(cost, price))
        return None if cost is None else self._scale * cost

    def best(self, cell: Cell, turns: int | None, revealed: bytes, work: int) -> Best | None:
        """Among the strategies that always win within `turns`. None if there is none, or it takes more work."""
        members, c = np.frombuffer(cell, np.uint16), self._context
        left = min(turns or ctx.INF, len(members) + 1)
        self._demand(revealed)
        if (cost := self._search(members, left, work)) is None or cost >= ctx.INF:
            return None

        def attaining(left: int, openings: Array | None) -> Array | None:
            """The cache stays, since it has what the first search proved."""
            nonlocal work
            self._ready(left, work := work - int(c.rules["work"]), openings)
            c.frames["task"][0] = ctx.ALL_OPTIMAL
            if self._finish(members, left, cost + 1) is None:
                return None
            guesses = root_guesses(c, ctx.ALL_OPTIMAL, cost + 1)[0]
            return np.zeros(0, np.int32) if guesses is None else guesses

        if (tied := attaining(left, None)) is None:
            return None
        shallowest = tied
        for fewer in range(2, left if len(tied) > 1 else 0):
            if (found := attaining(fewer, tied)) is None:
                return None
            if len(found):
                shallowest = found
                break
        least = least_equivalents(c.shapes, members)
        return Best(self._scale * cost, _with_equivalents(tied, least), _with_equivalents(shallowest, least))

    def total_after(self, secrets: Array, guess: int, turns: int | None, revealed: bytes, work: int) -> int | None:
        """As the total of `best`, where a legal guess is forced."""
        members = self._members(secrets)
        self._demand(revealed)
        cost = self._search(members, min(turns or ctx.INF, len(members) + 1), work, openings=np.array([guess]))
        return None if cost is None or cost >= ctx.INF else self._scale * cost

    def _demand(self, revealed: bytes) -> None:
        if revealed:
            self._context.revealed[0] = np.frombuffer(revealed, np.uint64)

    def _search(
        self, members: Array, left: int, work: int, is_priced: bool = False, openings: Array | None = None
    ) -> int | None:
        c, cache = self._context, self._space.cache
        cache[: cache[IN_USE]] = 0
        cache[IN_USE] = min(_WORDS_PER_MEMBER << len(members).bit_length(), len(cache))
        c.root_fingerprint[:] = 0
        self._ready(left, work, openings)
        if is_priced:
            c.rules["priced"], c.rules["using"] = True, self._priced_rules
        return self._finish(members, left, ctx.INF)

    def _ready(self, left: int, work: int, openings: Array | None) -> None:
        c = self._context
        for memory, content in self._fresh:
            memory[:] = content
        c.rules["last_work"], c.rules["first_left"] = work, left
        if openings is not None:
            c.frames["listed"][0], c.openings[: len(openings)] = len(openings), openings

    def _finish(self, members: Array, left: int, cutoff: int) -> int | None:
        cost: int = self._run(members, left, cutoff, *self._outputs)
        return cost if self._context.signal[0] == ctx.RUNNING else None


def _with_equivalents(guesses: Array, least: Array | None) -> Array:
    if least is None:
        return guesses
    is_chosen = np.zeros(len(least), bool)
    is_chosen[guesses] = True
    return np.flatnonzero(is_chosen[least]).astype(np.int32)


def _by_code(shapes: Shapes, rows: Array, is_hard: bool) -> Array:
    """As in `Splitter`, for the secrets or the guesses. In hard mode an image need not keep what is legal."""
    codes = len(shapes.colour_kinds) ** len(shapes.peg_kinds)
    if is_hard or not len(rows) or codes > _MOST_CODES:
        return np.zeros(0, np.int32)
    numbers = np.full(codes, -1, np.int32)
    # An image has its pegs and colours sorted by kind. Reading the rows so too makes it a symmetry of the game.
    pegs, names = np.argsort(shapes.peg_kinds, kind="stable"), np.argsort(shapes.colour_kinds, kind="stable").argsort()
    numbers[names.astype(np.uint64)[rows[:, pegs]] @ shapes.places] = np.arange(len(rows), dtype=np.int32)
    return numbers
