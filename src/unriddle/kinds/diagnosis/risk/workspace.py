"""The kernels' arrays for one miss cost, and the calls of the kernel on them."""

import math
from collections.abc import Callable

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.jit import prepare
from unriddle.kinds.diagnosis.risk import context as c
from unriddle.kinds.diagnosis.risk.bounds import slacks
from unriddle.kinds.diagnosis.risk.key import TOLERANCE, Key, Terms
from unriddle.kinds.diagnosis.risk.layout import Arrangement
from unriddle.kinds.diagnosis.risk.writing import EXPAND, IMPROVE, PROVE, WRITE, enter
from unriddle.search.memory import share
from unriddle.search.threads import run_all

_MOST_STAGES = 128
_ENDLESS = 1 << 60
_MOST_DEPTH = 200  # a deeper position keeps its first bounds
_PLAIN_UP_TO = 2_000  # cells, summed over all positions: such a table is solved before a kernel could be loaded
_MOST_ENTRIES, _LEAST_ENTRIES, _WORK_PER_ENTRY = 1 << 24, 1 << 10, 4_000
_GRAIN, _FEW_NAMES = 2e-3, 20
_RUNTIME = 200 << 20
_QUICK_WORK = 2 * 10**7  # a call that does no more needs no thread to watch the clock
_WORK_PER_CALL, _WORK_PER_BRANCH = 100_000, 2_000
_ROOT_HASH = 0x2545F4914F6CDD1D  # not 0, which an empty entry has


class Workspace:
    def __init__(
        self, laid: Arrangement, miss_cost: float, terms: Terms, most_branches: int, work: float = math.inf
    ) -> None:
        """The cache is sized for that work, or for the budget if that is less."""
        table, self._laid = laid.table, laid
        (rows, columns), slots, kinds = table.kinds.shape, len(table.slot_bases), int(table.kind_starts[-1])
        limit = columns if terms.max_questions is None else min(terms.max_questions, columns)
        depths = min(limit, _MOST_DEPTH) + 1
        values = np.diff(table.slot_starts).tolist()
        positions = math.prod(count + 1 for count in values)
        spare = max(share(terms.memory, 1) - _RUNTIME, 0) // 2
        work = min(work, terms.budget.size)
        entries = min(4 * positions, work // _WORK_PER_ENTRY, spare // c.ENTRY.itemsize, _MOST_ENTRIES)
        first = c.NONE if terms.first is None else laid.columns.index(terms.first)
        self._most_key_rows = limits.MAX_RISK_ROWS + rows * (1 if first == c.NONE else 1 + values[first])
        self._ctx = ctx = c.Context(
            table=table,
            first=first,
            max_questions=limit if limit < columns else c.NONE,
            settings=np.zeros(c.GRAIN + 1),
            counters=np.zeros(c.KEY_ROWS_LEFT + 1, np.int64),
            stages=np.zeros(_MOST_STAGES, c.STAGE),
            cache=np.zeros(1 << int(max(entries, _LEAST_ENTRIES)).bit_length() - 1, c.ENTRY),
            slacks=slacks(table, miss_cost),
            replies=np.full(columns, c.NONE, np.int64),
            step_uses=np.zeros(len(table.step_costs), np.int64),
            sizes=np.zeros(depths, np.int64),
            rows=np.zeros((depths, rows), np.int32),
            weights=np.zeros((depths, rows)),
            positions=np.zeros((depths, slots + 1), c.POSITION),
            questions=np.zeros((depths, columns), c.QUESTION),
            key=np.zeros(most_branches + (0 if first == c.NONE else values[first]), c.BRANCH),
            columns=np.zeros(columns, np.int64),
            tallies=np.zeros(slots, c.TALLY),
            kind_weights=np.zeros(kinds),
            factors=np.zeros(kinds),
            name_lifts=np.zeros(slots),
            met_kinds=np.zeros(kinds + 1, np.int64),
            met_slots=np.zeros(slots + 1, np.int64),
        )
        ctx.settings[c.MISS_COST], ctx.settings[c.HORIZON] = miss_cost, -1
        ctx.sizes[0], ctx.rows[0], ctx.weights[0] = rows, np.arange(rows), laid.priors
        weights = np.bincount(table.names, laid.priors)
        self.likeliest = laid.names[int(weights.argmax())]
        stop = miss_cost * float(np.delete(weights, weights.argmax()).sum()) if first == c.NONE else math.inf
        self._root, self._stages = ctx.positions[0, 0], 0
        ctx.positions[0, 0] = (_ROOT_HASH, _ROOT_HASH, 0 if limit else stop, stop, 1, c.NONE, 0, 0, stop)
        is_plain = positions * rows * columns <= _PLAIN_UP_TO
        self._kernel = enter.function if is_plain else enter  # type: ignore[attr-defined]
        if not is_plain:
            prepare(enter, ctx, 0, 0)

    @property
    def lower(self) -> float:
        return float(self._root["lower"])

    @property
    def upper(self) -> float:
        return float(self._root["upper"])

    @property
    def is_solved(self) -> bool:
        return self.lower >= self.upper * (1 - TOLERANCE / 4)

    @property
    def grain(self) -> float:
        """What each branch of a key must save, unless the key is proved. More names need more branches."""
        return self.upper * _GRAIN / max(len(self._laid.names), _FEW_NAMES)

    @property
    def question(self) -> int | None:
        """The table's column with which the best key opens."""
        place = int(self._root["question"])
        return None if place == c.NONE else self._laid.columns[place]

    @property
    def column_count(self) -> int:
        return len(self._laid.columns)

    @property
    def nodes(self) -> int:
        return int(self._ctx.counters[c.NODES])

    def add_stage(self, cutoff: float, width: int = 0, judge: int = 0) -> int:
        """Returns its number. A position that has been through a stage skips all earlier ones."""
        self._stages += 1
        self._ctx.stages[self._stages] = width, judge, cutoff
        return self._stages

    def estimate_from(self, horizon: float, nat_price: float) -> None:
        """From now on a position of at most that weight is only estimated, so no bound here is sound."""
        self._ctx.settings[c.HORIZON], self._ctx.settings[c.NAT_PRICE] = horizon, nat_price

    def openings(self, budget: Budget) -> dict[int, tuple[float, float, float]]:
        """For each column worth asking first: its price, the nats that it tells, and its least risk so far."""
        ctx, starts = self._ctx, self._laid.table.slot_starts
        count, uppers = self._call(EXPAND, 0, _ENDLESS, budget), ctx.positions[1]["upper"]
        return {
            self._laid.columns[at]: (price, gain, price + float(uppers[starts[at] : starts[at + 1]].sum()))
            for at, price, gain, _ in ctx.questions[0, :count].tolist()
        }

    def improve(self, stage: int, budget: Budget, poll: Callable[[], None]) -> None:
        self._search(IMPROVE, stage, budget, poll)

    def prove(self, level: int, cutoff: float, budget: Budget, poll: Callable[[], None]) -> None:
        """Levels must rise as their cutoffs fall."""
        self._ctx.settings[c.CUTOFF] = cutoff
        self._search(PROVE, level, budget, poll)

    def _search(self, task: int, number: int, budget: Budget, poll: Callable[[], None]) -> None:
        """Raises `OutOfBudgetError` unless it finishes. It always looks one question ahead."""
        counters = self._ctx.counters

        def run() -> None:
            self._call(task, number, min(budget.room, _ENDLESS), budget)

        def watch() -> None:
            poll()
            budget.check_clock()

        def halt() -> None:
            counters[c.HALT] = 1

        self._call(task, number, min(budget.room, _QUICK_WORK), budget)
        if counters[c.STOPPED]:
            budget.check()
            try:
                run_all([run], watch, halt)
            finally:
                counters[c.HALT] = 0
        if counters[c.STOPPED]:
            raise OutOfBudgetError

    def _call(self, task: int, number: int, work: float, budget: Budget) -> int:
        counters = self._ctx.counters
        counters[c.WORK_LEFT] = given = int(work)
        try:
            return int(self._kernel(self._ctx, task, number))
        finally:
            budget.charge(_WORK_PER_CALL + given - int(counters[c.WORK_LEFT]))

    def write(self, grain: float, budget: Budget, exact_level: int = 0) -> tuple[float, float] | None:
        """The cost and the miss of the best key whose branches each save `grain`; or None if it is too large.

        With a level above all others, the parts of a proved key that the cache has lost are found again.
        """
        ctx = self._ctx
        ctx.settings[c.GRAIN], ctx.settings[c.CUTOFF] = grain, 0
        ctx.counters[c.KEY_ROWS_LEFT] = self._most_key_rows
        if not self._call(WRITE, exact_level, _ENDLESS, budget):
            return None
        return float(ctx.key[0]["cost"]), float(ctx.key[0]["miss"])

    def key(self, budget: Budget) -> Key:
        """The one that was written last. Equal subtrees are one object."""
        branches = self._ctx.key[: self._ctx.key[0]["end"]].tolist()
        budget.charge(_WORK_PER_BRANCH * len(branches))
        keys: dict[int, Key] = {}
        distinct: dict[object, Key] = {}
        for at in reversed(range(len(branches))):
            _, column, name, end, _, _ = branches[at]
            children, child = {}, at + 1
            while child < end:
                children[branches[child][0]], child = keys[child], branches[child][3]
            if column == c.NONE:
                keys[at] = distinct.setdefault(name, Key(name=self._laid.names[name]))
            else:
                keys[at] = distinct.setdefault((column, *children.items()), Key(self._laid.columns[column], children))
        return keys[0]
