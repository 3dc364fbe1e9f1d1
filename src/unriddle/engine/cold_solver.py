"""Small positions of one game, each solved from an empty cache and without threads or a tree.

A warm cache would let the same work go further. Here the work of a search depends on its position alone, and so does
whether it ends within an allowance. Only the reply matrix is kept between searches.
"""

from typing import TypeAlias

import numpy as np

from unriddle.engine.kernels import context as ctx
from unriddle.engine.kernels import recursion
from unriddle.engine.kernels.cache import IN_USE
from unriddle.engine.kernels.open_cells import NO_GUESS, Splitter, split
from unriddle.engine.kernels.shapes import Shapes
from unriddle.engine.solver import Solver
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
        by_code = _by_code(c.shapes, whole.game.reply_matrix.features is not None)
        self._splitter = Splitter(c, by_code, np.zeros(count, np.uint16), np.zeros(count, np.int64))
        self._split, self._run = bind_first(split, self._splitter), bind_first(recursion.run, c)
        self._outputs = space.outputs(1, False)

    def split(self, secrets: Array, guess: int | None) -> tuple[int, list[Cell]]:
        """The total of the guess and of its cells that need no search, and its other cells or their symmetric images.

        Without a guess the secrets are one cell.
        """
        members = self._numbers[secrets]
        if self._is_reordered:
            members.sort()
        total, count = self._split(members, NO_GUESS if guess is None else guess)
        cells, start = [], 0
        for end in self._splitter.ends[:count].tolist():
            cell, start = self._splitter.cells[start:end], end
            cell.sort()
            cells.append(cell.tobytes())
        return total, cells

    def secrets_of(self, cell: Cell) -> Array:
        """By the game's numbers, rising."""
        return np.sort(self._secrets[np.frombuffer(cell, np.uint16)])

    def least_total(self, cell: Cell, turns: int | None, revealed: bytes, work: int) -> int | None:
        """Among the strategies that win most within `turns`. None if a search takes more than that work.

        `revealed` has the bytes of `Problem.revealed`.
        """
        members = np.frombuffer(cell, np.uint16)
        count = len(members)
        if revealed:
            self._context.revealed[0] = np.frombuffer(revealed, np.uint64)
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

    def _search(self, members: Array, left: int, work: int, is_priced: bool = False) -> int | None:
        c, cache = self._context, self._space.cache
        for memory, content in self._fresh:
            memory[:] = content
        cache[: cache[IN_USE]] = 0
        cache[IN_USE] = min(_WORDS_PER_MEMBER << len(members).bit_length(), len(cache))
        c.rules["last_work"], c.rules["first_left"] = work, left
        if is_priced:
            c.rules["priced"], c.rules["using"] = True, self._priced_rules
        cost: int = self._run(members, left, ctx.INF, *self._outputs)
        return cost if c.signal[0] == ctx.RUNNING else None


def _by_code(shapes: Shapes, is_hard: bool) -> Array:
    """As in `Splitter`. In hard mode an image need not keep what is legal."""
    codes = len(shapes.colour_kinds) ** len(shapes.peg_kinds)
    if is_hard or not len(shapes.secrets) or codes > _MOST_CODES:
        return np.zeros(0, np.int32)
    secrets = np.full(codes, -1, np.int32)
    # An image has its pegs and colours sorted by kind. Reading the secrets so too makes it a symmetry of the game.
    pegs, names = np.argsort(shapes.peg_kinds, kind="stable"), np.argsort(shapes.colour_kinds, kind="stable").argsort()
    secrets[names.astype(np.uint64)[shapes.secrets[:, pegs]] @ shapes.places] = np.arange(
        len(shapes.secrets), dtype=np.int32
    )
    return secrets
