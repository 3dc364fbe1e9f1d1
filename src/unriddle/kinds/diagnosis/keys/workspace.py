"""A position of a table as whole numbers in arrays, and the calls of the kernel on it."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import Option, Remedy, TooLargeError
from unriddle.games.arrays import Array
from unriddle.jit import bind
from unriddle.kinds.diagnosis.keys.cache import BUCKET_WORDS, LIMIT_MARKS
from unriddle.kinds.diagnosis.keys.context import (
    COLUMN,
    COUNTERS,
    LAST_NODE,
    NODES,
    NONE,
    POSITIONS_LEFT,
    ROWS_LEFT,
    STOPPED,
    THRESHOLD,
    WORST,
    Context,
)
from unriddle.kinds.diagnosis.keys.key import NO_KEY_NEEDED, Key
from unriddle.kinds.diagnosis.keys.levels import MOST_LEVELS, PARTS, STEP, mean_steps
from unriddle.kinds.diagnosis.keys.needs import OPEN
from unriddle.kinds.diagnosis.keys.overlaps import find_overlaps
from unriddle.kinds.diagnosis.keys.recursion import BUSY_WORDS, enter
from unriddle.kinds.diagnosis.keys.scale import Scale
from unriddle.kinds.diagnosis.keys.state import Question, State
from unriddle.search.memory import share
from unriddle.search.threads import run_all

ENDLESS = 1 << 60
"""Nodes."""
_MOST_STACK = 1 << 20  # every question leaves fewer to ask, so a full stack also keeps the depth below 1,500
_LARGEST = 1 << 61
_LEAST_ROUNDED_WEIGHT = 1 << 20
_PLAIN_UP_TO = 48  # entries: such a table is solved before a kernel could be loaded
_MOST_CACHE, _LEAST_CACHE, _RUNTIME, _LEAST_SPARE = 320 << 20, 1 << 20, 200 << 20, 16 << 20
_OVERLAP_BYTES = 128  # for a pair of rows, while the pairs are sorted
_MOST_OVERLAPS = 1 << 20  # more take seconds to sort, and slow down every bound
_STACK_BYTES = 72  # for one place on all the stacks
_FIRST_BUCKETS = 1 << 10
_EVEN_WEIGHT = 1 << 12
_MARKS_AT_ONCE = 1 << 18
_PLAIN_WORD_BYTES = 120
_WORK_PER_CELL, _PLAIN_SLOWDOWN = 3, 256
_WORK_PER_CALL, _WORK_PER_CALLED_ROW = 60_000, 1_000  # in Python, with the splitting of the position
_WORK_PER_CHECK, _WORK_PER_CHECKED_ROW = 20_000, 10
_QUICK_CELLS = 1 << 22  # a call that reads no more needs no thread to watch the clock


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


def spare_memory(memory: int | None) -> int:
    """Bytes that the search may use. Where Python itself outweighs the limit, that is still a little."""
    return max(share(memory, 1) - _RUNTIME, _LEAST_SPARE)


def setup_work(rows: int) -> int:
    """Of one step of the set-up: a pass over the rows in NumPy."""
    return _WORK_PER_CHECK + _WORK_PER_CHECKED_ROW * rows


class Workspace:
    """Where the weights are too large for 64 bits, the compiled kernel gets them rounded down.

    Its keys are then good and its bounds still sound, since less weight never costs more. The proof is left to a
    workspace that is `plain`: it runs the same kernel as Python, on big integers.
    """

    def __init__(
        self,
        scale: Scale,
        spare: int,
        poll: Callable[[], None],
        budget: Budget,
        *,
        greedy_positions: int | None = None,
        plain: bool = False,
        threads: int = 1,
    ) -> None:
        """A workspace for a greedy key of some `greedy_positions` is quick to lay out, and has only weak bounds."""
        self._scale, self._poll, root = scale, poll, scale.root
        columns = [root.table.columns[at] for at in scale.columns]
        rows, costs = len(root.rows), [scale.costs[at] for at in scale.columns]
        entries = sum(int(cells.sizes[cells.kinds].sum()) for cells in scale.cells)
        most_values = max((len(column.values) for column in columns), default=1)
        dearest = 1 + sum(scale.step_costs)
        dearest += sum(
            cost * (1 if column.bands is None else len(column.values))
            for cost, column in zip(costs, columns, strict=True)
        )
        room = _LARGEST // (PARTS * (dearest + rows))
        self._is_plain = plain or entries <= _PLAIN_UP_TO or room < max(_LEAST_ROUNDED_WEIGHT, most_values**2)
        self._unit = 1 if self._is_plain else -(-scale.root_weight // room)

        questions = sum(1 if column.bands is None else len(column.values) for column in columns)
        all_values = sum(len(column.values) for column in columns)
        self._stack = min((questions + 3) * (rows + questions + most_values) + entries + all_values, _MOST_STACK)

        word_bytes = _PLAIN_WORD_BYTES if self._is_plain else 8
        needed = word_bytes * (rows * len(columns) + 3 * entries)
        if needed > spare:
            raise _out_of_memory(needed)
        allowed = min(_MOST_CACHE, max((spare - needed) // 2, _LEAST_CACHE))
        buckets = min(allowed // (BUCKET_WORDS * word_bytes), 8 * rows * entries + 1, 4 * (greedy_positions or ENDLESS))
        buckets = 1 << buckets.bit_length() - 1

        pairs = None
        if greedy_positions is None:
            most_pairs = min(max(spare - needed, _LEAST_CACHE) // (2 * _OVERLAP_BYTES), _MOST_OVERLAPS)
            with suppress(OutOfBudgetError):
                part = budget.share(0.5)
                pairs = find_overlaps(scale, most_pairs, lambda: self._check(part), entries <= _PLAIN_UP_TO)
        order, names, overlap_starts, overlaps = _arrange(root.name_numbers, pairs)
        self._row_numbers = dict(zip(root.row_array[order].tolist(), range(rows), strict=True))
        self._column_numbers = {column: number for number, column in enumerate(scale.columns)}
        cells, values, marks = self._lay_out(order, entries, budget)
        priors, given, blank = scale.priors[order] // self._unit, self._given, self._blank
        self._low, self._high = given([0] * len(columns)), given([len(column.values) - 1 for column in columns])
        replies = [
            2 if column.bands is not None else max(int(np.count_nonzero(np.bincount(own.values))), 2)
            for column, own in zip(columns, scale.cells, strict=True)
        ]
        steps = [mean_steps(count) for count in range(max(replies, default=2) + 1)]
        prices = [cost * PARTS * STEP // steps[count] for cost, count in zip(costs, replies, strict=True)]
        self._ctx = Context(
            row_count=rows,
            column_count=len(columns),
            most_values=most_values,
            infinite=dearest * (priors.sum() + 1),
            most_replies=max(replies, default=2),
            even_weight=_EVEN_WEIGHT if self._is_plain else max(min(room // rows, _EVEN_WEIGHT), 1),
            most_buckets=buckets,
            stack=self._stack,
            thread=0,
            replies=given(replies),
            mean_steps=given(steps),
            prices=given(prices),
            by_price=given(sorted(range(len(columns)), key=prices.__getitem__)),
            limit_marks=given(_random_words(LIMIT_MARKS + 2 * dearest.bit_length(), 2)),
            knows_overlaps=int(pairs is not None),
            **self._lay_out_needs(most_values),
            costs=given(costs),
            is_numeric=given([int(column.bands is not None) for column in columns]),
            names=given(names),
            priors=given(priors),
            cells=given(cells),
            values=given(values),
            marks=given(marks),
            overlap_starts=given(overlap_starts),
            overlaps=given(overlaps),
            cache=blank(buckets * BUCKET_WORDS),
            cache_mask=given([(buckets if self._is_plain else min(buckets, _FIRST_BUCKETS)) - 1]),
            busy=blank(BUSY_WORDS),
            **self._own_arrays(most_values),
        )
        self._row_cells = entries // rows + most_values
        """About so much is read for each row of a position."""
        threads = 1 if self._is_plain else max(min(threads, (spare - needed) // (4 * _STACK_BYTES * self._stack)), 1)
        self._contexts = [self._ctx]
        self._contexts += [self._ctx._replace(thread=at, **self._own_arrays(most_values)) for at in range(1, threads)]
        self._kernels = [
            partial(enter.function, ctx) if self._is_plain else bind(enter, ctx, 5)  # type: ignore[attr-defined]
            for ctx in self._contexts
        ]

    def _own_arrays(self, most_values: int) -> dict[str, Any]:
        """The fields of the context that threads cannot share."""
        scale, given, blank = self._scale, self._given, self._blank
        rows, columns = len(scale.root.rows), len(scale.columns)
        return {
            **{name: given([0] * columns) for name in ("low", "high", "live", "asked", "wanted")},
            **{name: blank(rows) for name in ("places", "groups", "heap", "heap_groups", "group_places")},
            **{
                name: blank(self._stack)
                for name in ("rows", "weights", "columns", "thresholds", "reply_bounds", "reply_claims")
            },
            **{name: blank(most_values, float) for name in ("mass", "name_mass", "entropy")},
            **{name: blank(MOST_LEVELS) for name in ("level_prices", "level_groups")},
            "hashes": blank(2 * self._stack),
            "scores": blank(self._stack, float),
            "counters": given([0] * COUNTERS),
            "paid": given([0] * len(scale.step_costs)),
            "access": given([OPEN] * columns),
            **{name: blank(most_values) for name in ("tally", "tally_groups")},
            "parts": blank(sum(len(scale.root.table.columns[at].values) for at in scale.columns)),
            "part_starts": blank(columns + 1),
            "tests": blank(3 * columns),
        }

    def _lay_out(self, order: Array, entries: int, budget: Budget) -> tuple[Array, Array, Array]:
        """`cells`, `values` and `marks` of the context."""
        rows, columns = len(order), self._scale.cells
        cells, values = np.zeros(rows * len(columns) + 1, np.int64), np.empty(entries, np.int64)
        for at, column in enumerate(columns):
            self._check(budget)
            kinds, start = column.kinds[order], cells[at * rows]
            cells[at * rows + 1 : (at + 1) * rows + 1] = start + np.cumsum(column.sizes[kinds])
            values[start : cells[(at + 1) * rows]] = column.values_of(kinds)
        marks, bits = np.empty(2 * entries + 2, np.int64), random.Random(0)
        for start in range(0, len(marks), _MARKS_AT_ONCE):
            self._check(budget)
            part = marks[start : start + _MARKS_AT_ONCE]
            part[:] = np.frombuffer(bits.randbytes(part.nbytes), np.int64)
        return cells, values, marks

    def _lay_out_needs(self, most_values: int) -> dict[str, Any]:
        """Those fields of the context. A condition that holds at the root is left out."""
        scale, root, numbers = self._scale, self._scale.root, self._column_numbers
        columns = [root.table.columns[at] for at in scale.columns]
        pending = [[each for each in column.conditions if not root.holds(each)] for column in columns]
        conditions = [*chain(*pending)]
        opening = {each.column for each in conditions}
        dependents = [numbers[at] for at in root.dependents if at in numbers and pending[numbers[at]]]
        arrays: dict[str, Any] = {
            "step_costs": scale.step_costs,
            "step_starts": [0, *accumulate(len(column.steps) for column in columns)],
            "step_numbers": [step for column in columns for step in column.steps],
            "dependents": dependents,
            "condition_starts": [0, *accumulate(map(len, pending))],
            "condition_columns": [numbers[each.column] for each in conditions],
            "condition_values": [int(value in each.values) for each in conditions for value in range(most_values)],
            "opens": [int(at in opening) for at in scale.columns],
            "need_marks": _random_words(2 * len(scale.step_costs) + 4 * len(conditions), 1),
        }
        counts = {"step_count": len(scale.step_costs), "dependent_count": len(dependents)}
        return counts | {name: self._given(array) for name, array in arrays.items()}

    def _check(self, budget: Budget) -> None:
        self._poll()
        budget.check(setup_work(len(self._scale.root.rows)))

    def _given(self, numbers: Sequence[int] | Array) -> Any:
        return np.asarray(numbers, object).tolist() if self._is_plain else np.asarray(numbers, np.int64)

    def _blank(self, size: int, kind: type = int) -> Any:
        return defaultdict(kind) if self._is_plain else np.zeros(size, np.int64 if kind is int else np.float64)

    @property
    def nodes(self) -> int:
        return sum(int(ctx.counters[NODES]) for ctx in self._contexts)

    def is_exact(self, limits: Limits) -> bool:
        return self._unit == 1 or limits.cash == WORST

    def _set_position(self, ctx: Context, state: State) -> None:
        for place, row in enumerate(sorted(self._row_numbers[row] for row in state.rows)):
            ctx.rows[place] = row
        ctx.low[:], ctx.high[:] = self._low, self._high
        for column, span in state.spans.items():
            if (at := self._column_numbers.get(column)) is not None:
                ctx.low[at], ctx.high[at] = span[0], span[-1]
        if state.table.has_needs:
            ctx.asked[:] = [int(column in state.spans) for column in self._scale.columns]
            ctx.paid[:] = [int(step in state.paid) for step in range(ctx.step_count)]
        ctx.counters[STOPPED] = 0

    def search(
        self,
        state: State,
        limits: Limits,
        width: int,
        limit: int | None,
        nodes: int,
        budget: Budget,
        positions: int = ENDLESS,
    ) -> tuple[int | None, Question | None] | None:
        """The value as the kernel's `search` gives it, and below the limit the best question, if play is not over.

        The value is None if it is infinite. The whole is None if the stacks were too short, or `nodes` too few, or
        if questions had to be tried in more than so many `positions`.
        """
        ctx, columns = self._ctx, self._scale.columns
        if len(state.rows) > self._stack:
            return None
        unit = 1 if limits.cash == WORST else self._unit
        own_limit = ctx.infinite if limit is None else min(-(-limit // unit), ctx.infinite)
        value = 0

        def run(thread: int) -> int:
            self._set_position(self._contexts[thread], state)
            try:
                return int(self._kernels[thread](len(state.rows), *limits, width, own_limit))
            except RecursionError:  # Python's stack is full
                ctx.counters[STOPPED] = 1
                return 0

        def lead() -> None:
            nonlocal value
            value = run(0)
            stop()

        def assist(thread: int) -> None:
            """It searches the same position, and helps only by what it leaves in the cache."""
            run(thread)

        def stop() -> None:
            for each in self._contexts:
                each.counters[LAST_NODE] = 0

        def poll() -> None:
            self._poll()
            budget.check()

        budget.charge(_WORK_PER_CALL + _WORK_PER_CALLED_ROW * len(state.rows))
        poll()
        row_cells = self._row_cells * (_PLAIN_SLOWDOWN if self._is_plain else 1)
        quick = _QUICK_CELLS // (len(state.rows) * row_cells)
        ctx.counters[ROWS_LEFT] = rows = int(min(budget.room / (_WORK_PER_CELL * row_cells), ENDLESS))
        ctx.counters[LAST_NODE], ctx.counters[POSITIONS_LEFT] = ctx.counters[NODES] + min(nodes, quick), positions
        try:
            value = run(0)
            if ctx.counters[STOPPED] and nodes > quick and ctx.counters[ROWS_LEFT] >= 0:
                ctx.counters[LAST_NODE], ctx.counters[POSITIONS_LEFT] = ctx.counters[NODES] + nodes, positions
                helpers = range(1, len(self._contexts) if width == NONE else 1)
                for thread in helpers:
                    self._contexts[thread].counters[[LAST_NODE, ROWS_LEFT, POSITIONS_LEFT]] = ENDLESS
                run_all([lead, *(partial(assist, thread) for thread in helpers)], poll, stop)
        finally:
            budget.charge(_WORK_PER_CELL * row_cells * (rows - int(ctx.counters[ROWS_LEFT])))
        if ctx.counters[STOPPED]:
            if ctx.counters[ROWS_LEFT] < 0:
                raise OutOfBudgetError
            return None
        if value >= ctx.infinite:
            return None, None
        column, threshold = int(ctx.counters[COLUMN]), int(ctx.counters[THRESHOLD])
        if value >= own_limit or column == NONE:
            return value * unit, None
        return value * unit, Question(columns[column], None if threshold == NONE else threshold)


def _arrange(names: Array, pairs: Array | None) -> tuple[Array, Array, Array, Array]:
    """The rows in the kernels' order, and `names`, `overlap_starts` and `overlaps` of the context.

    Names that overlap few others come first, which leaves the most groups for the bounds.
    """
    ones, others = np.zeros((2, 0), np.int64) if pairs is None else pairs.T
    counts = np.bincount(ones, minlength=names.max() + 1)
    numbers = np.argsort(np.argsort(counts, kind="stable"))
    order, links = np.argsort(numbers[names], kind="stable"), np.lexsort((numbers[others], numbers[ones]))
    return order, numbers[names][order], np.append(0, np.cumsum(np.sort(counts))), numbers[others][links]


def _random_words(count: int, seed: int) -> Array:
    return np.frombuffer(bytearray(random.Random(seed).randbytes(8 * count)), np.int64)


def _out_of_memory(needed: int) -> TooLargeError:
    mebibytes = ((needed + _RUNTIME + _LEAST_SPARE) >> 20) + 1
    return TooLargeError(
        f"The search for a key to this table needs {mebibytes} MiB. {NO_KEY_NEEDED}",
        remedy=Remedy("For a key, allow {} or more.", Option("memory", mebibytes << 20)),
    )
