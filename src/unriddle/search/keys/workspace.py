"""A position of a table as whole numbers in arrays, and the calls of the kernel on it."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from unriddle.clock import Deadline, OutOfTimeError
from unriddle.jit import prepare
from unriddle.search.keys.bounds import PARTS
from unriddle.search.keys.context import COLUMN, LAST_NODE, NODES, NONE, STACK, STOPPED, THRESHOLD, WORST, Context
from unriddle.search.keys.engine import SLOT_WORDS, enter
from unriddle.search.keys.key import Key
from unriddle.search.keys.state import Question, State, places
from unriddle.search.memory import share
from unriddle.search.threads import run_all

ENDLESS = 1 << 60
"""Nodes."""
_LARGEST = 1 << 61
_LEAST_ROUNDED_WEIGHT = 1 << 20
_PLAIN_UP_TO = 48  # entries: such a table is solved before a kernel could be loaded
_MOST_CACHE, _LEAST_CACHE, _RUNTIME = 320 << 20, 1 << 20, 200 << 20
_PLAIN_WORD_BYTES = 120
_QUICK_CELLS = 1 << 21  # a call that reads no more needs no thread to watch the clock


class Limits(NamedTuple):
    turns: int
    """Questions on one path, or NONE."""
    cash: int
    """The cost of one path, or NONE; or WORST, to minimise that cost."""

    def after(self, cost: int) -> "Limits":
        return Limits(NONE if self.turns == NONE else self.turns - 1, self.cash - cost if self.cash >= 0 else self.cash)

    def value(self, key: Key) -> int:
        """The cost that is minimised under these limits."""
        return key.worst if self.cash == WORST else key.total


class Scale:
    """Whole numbers for the costs, and for the weights of every position that follows `root`."""

    def __init__(self, root: State) -> None:
        self.root, columns = root, root.table.columns
        self.columns = [column for column in range(len(columns)) if column not in root.spent]
        self.cost_unit = Fraction(1, math.lcm(*(column.cost.denominator for column in columns)))
        self.costs = [int(column.cost / self.cost_unit) for column in columns]
        self.cells = {row: [root.boxes[row][at] & root.masks[at] for at in self.columns] for row in root.rows}
        self._vague = {
            row: [(at, cell) for at, cell in zip(self.columns, cells, strict=True) if cell.bit_count() > 1]
            for row, cells in self.cells.items()
        }
        readings = {row: math.prod(cell.bit_count() for _, cell in self._vague[row]) for row in root.rows}
        weights = {row: root.weight(row) for row in root.rows}
        if not any(weights.values()):
            weights = {row: root.chance(row) for row in root.rows}
        each = {row: weights[row] / readings[row] for row in root.rows}
        unit = Fraction(
            math.gcd(*(part.numerator for part in each.values())),
            math.lcm(*(part.denominator for part in each.values())),
        )
        self._reading_weights = {row: int(part / unit) for row, part in each.items()}

    def row_weight(self, state: State, row: int) -> int:
        readings = math.prod((cell & state.masks[column]).bit_count() for column, cell in self._vague[row])
        return self._reading_weights[row] * readings

    def weight(self, state: State) -> int:
        return sum(self.row_weight(state, row) for row in state.rows)


class Workspace:
    """Where the weights are too large for 64 bits, the compiled kernel gets them rounded down.

    Its keys are then good and its bounds still sound, since less weight never costs more. The proof is left to a
    workspace that is `plain`: it runs the same kernel as Python, on big integers.
    """

    def __init__(self, scale: Scale, memory: int | None, poll: Callable[[], None], plain: bool = False) -> None:
        self._scale, self._poll, root = scale, poll, scale.root
        order, names, overlaps = _arrange(scale)
        self._row_numbers = {row: number for number, row in enumerate(order)}
        cells = [places(scale.cells[row][at]) for at in range(len(scale.columns)) for row in order]
        values = [value for cell in cells for value in cell]
        columns = [root.table.columns[at] for at in scale.columns]
        costs, priors = [scale.costs[at] for at in scale.columns], [scale.row_weight(root, row) for row in order]
        most_values = max((len(column.values) for column in columns), default=1)
        dearest = 1 + sum(
            cost * (1 if column.bands is None else len(column.values))
            for cost, column in zip(costs, columns, strict=True)
        )
        room = _LARGEST // (PARTS * (dearest + len(order)))
        self._is_plain = plain or len(values) <= _PLAIN_UP_TO or room < max(_LEAST_ROUNDED_WEIGHT, most_values**2)
        self._unit = 1 if self._is_plain else -(-sum(priors) // room)
        priors = [prior // self._unit for prior in priors]
        allowed = min(_MOST_CACHE, max(share(memory, 1) - _RUNTIME, _LEAST_CACHE))
        buckets = allowed // (2 * SLOT_WORDS * (_PLAIN_WORD_BYTES if self._is_plain else 8))
        buckets = 1 << min(buckets, 8 * len(order) * len(values) + 1).bit_length() - 1
        bits, given, blank = random.Random(0), self._given, self._blank
        self._ctx = Context(
            row_count=len(order),
            column_count=len(columns),
            most_values=most_values,
            infinite=dearest * (sum(priors) + 1),
            cache_mask=buckets - 1,
            costs=given(costs),
            is_numeric=given([int(column.bands is not None) for column in columns]),
            names=given(names),
            priors=given(priors),
            cells=given([0, *accumulate(map(len, cells))]),
            values=given(values),
            marks=given(np.frombuffer(bits.randbytes(16 * len(values) + 16), np.int64).tolist()),
            overlap_starts=given([0, *accumulate(map(len, overlaps))]),
            overlaps=given([name for others in overlaps for name in others]),
            **{name: given([0] * len(columns)) for name in ("low", "high", "live")},
            **{name: given([0] * len(order)) for name in ("places", "groups", "heap", "unpaired")},
            **{name: blank(STACK) for name in ("rows", "weights", "columns", "thresholds", "reply_bounds")},
            **{name: blank(most_values, float) for name in ("mass", "name_mass", "doubt")},
            hashes=blank(2 * STACK),
            scores=blank(STACK, float),
            cache=blank(buckets * 2 * SLOT_WORDS),
            counters=given([0] * (THRESHOLD + 1)),
            steps=blank(64),
            tests=blank(3 * len(columns)),
        )
        self._kernel = enter.function if self._is_plain else enter  # type: ignore[attr-defined]
        if not self._is_plain:
            prepare(enter, self._ctx, 0, 0, 0, 0, 0)

    def _given(self, numbers: Sequence[int]) -> Any:
        return numbers if self._is_plain else np.array(numbers, np.int64)

    def _blank(self, size: int, kind: type = int) -> Any:
        return defaultdict(kind) if self._is_plain else np.zeros(size, kind)

    @property
    def nodes(self) -> int:
        return int(self._ctx.counters[NODES])

    def is_exact(self, limits: Limits) -> bool:
        return self._unit == 1 or limits.cash == WORST

    def search(
        self, state: State, limits: Limits, width: int, limit: int | None, work: int, deadline: Deadline
    ) -> tuple[int | None, Question | None] | None:
        """The value as the kernel's `search` gives it, and below the limit the best question, if play is not over.

        The value is None if it is infinite. The whole is None if `work` nodes, or the stacks, were too few.
        """
        ctx, columns = self._ctx, self._scale.columns
        unit = 1 if limits.cash == WORST else self._unit
        own_limit = ctx.infinite if limit is None else min(-(-limit // unit), ctx.infinite)
        value = 0

        def run() -> None:
            nonlocal value
            for place, row in enumerate(sorted(self._row_numbers[row] for row in state.rows)):
                ctx.rows[place] = row
            ctx.low[:] = [(state.masks[at] & -state.masks[at]).bit_length() - 1 for at in columns]
            ctx.high[:] = [state.masks[at].bit_length() - 1 for at in columns]
            ctx.counters[STOPPED] = 0
            try:
                value = self._kernel(ctx, len(state.rows), *limits, width, own_limit)
            except RecursionError:  # Python's stack is full
                ctx.counters[STOPPED] = 1

        def poll() -> None:
            self._poll()
            deadline.check()

        def stop() -> None:
            ctx.counters[LAST_NODE] = 0

        self._poll()
        if deadline.left <= 0:
            raise OutOfTimeError
        quick = 4 + (_QUICK_CELLS >> (7 if self._is_plain else 0)) // (len(state.rows) * len(columns) + 1)
        ctx.counters[LAST_NODE] = self.nodes + min(work, quick)
        run()
        if ctx.counters[STOPPED] and work > quick:
            ctx.counters[LAST_NODE] = self.nodes + work
            run_all([run], poll, stop)
        if ctx.counters[STOPPED]:
            return None
        if value >= ctx.infinite:
            return None, None
        column, threshold = int(ctx.counters[COLUMN]), int(ctx.counters[THRESHOLD])
        if value >= own_limit or column == NONE:
            return value * unit, None
        return value * unit, Question(columns[column], None if threshold == NONE else threshold)


def _arrange(scale: Scale) -> tuple[list[int], list[int], list[list[int]]]:
    """The rows in the kernels' order, the number of each one's name, and for each name those that it overlaps.

    Names that overlap few others come first, which leaves the most groups for the bounds.
    """
    rows, names = scale.root.rows, scale.root.table.names
    touching = dict.fromkeys(rows, sum(1 << row for row in rows))
    for at in range(len(scale.columns)):
        allowing: dict[int, int] = defaultdict(int)
        cells = {row: places(scale.cells[row][at]) for row in rows}
        for row, values in cells.items():
            for value in values:
                allowing[value] |= 1 << row
        for row, values in cells.items():
            near = 0
            for value in values:
                near |= allowing[value]
            touching[row] &= near
    overlaps: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        overlaps[names[row]] |= {names[other] for other in places(touching[row])} - {names[row]}
    numbers = {name: number for number, name in enumerate(sorted(overlaps, key=lambda name: len(overlaps[name])))}
    order = sorted(rows, key=lambda row: numbers[names[row]])
    links = [sorted(numbers[other] for other in overlaps[name]) for name in numbers]
    return order, [numbers[names[row]] for row in order], links
