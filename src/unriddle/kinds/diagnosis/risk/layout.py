"""A state as the arrays that the kernels read."""

import random
from collections.abc import Iterable, Sequence

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.model import Column
from unriddle.kinds.diagnosis.risk.context import Layout
from unriddle.kinds.diagnosis.risk.state import Cells, State, cells_of

_WORK_PER_COLUMN, _WORK_PER_CELL, _WORK_PER_ROW = 200_000, 30, 500
_ROUNDING = 1e-12  # nats


class Arrangement:
    """It keeps the rows that fit the replies, and the columns that can still be reached. Equal rows become one."""

    def __init__(self, state: State) -> None:
        self.state, table = state, state.table
        self.columns = state.reachable
        """The table's column for each of the kernels'."""
        rows = np.flatnonzero(state.fits)
        numbers: dict[str, int] = {}
        names = np.array([numbers.setdefault(table.names[row], len(numbers)) for row in rows.tolist()], np.int32)
        self.names = list(numbers)
        cells = [cells_of(table.columns[at]) for at in self.columns]
        kind_starts = _starts(len(one.sizes) for one in cells)
        kinds = np.empty((len(rows), len(cells)), np.int32)
        for place, at in enumerate(self.columns):
            kinds[:, place] = table.columns[at].cell_kinds[rows] + kind_starts[place]
        self.priors = state.chances[rows]
        if len(self.names) < len(rows):
            names, kinds, self.priors = _merge(names, kinds, self.priors)
        self.table = self._lay_out(names, kinds, kind_starts, cells)
        self.work = len(cells) * (_WORK_PER_COLUMN + _WORK_PER_CELL * len(rows)) + _WORK_PER_ROW * len(rows)
        """Of making it."""

    def _lay_out(self, names: Array, kinds: Array, kind_starts: Array, cells: list[Cells]) -> Layout:
        state = self.state
        columns = [state.table.columns[at] for at in self.columns]
        places = {at: place for place, at in enumerate(self.columns)}
        slot_starts = _starts(len(column.values) for column in columns)
        bases = np.repeat(np.array([one.base for one in cells], np.float64), np.diff(slot_starts))
        costs = np.array([float(column.cost) for column in columns], np.float64)
        capacities = np.array([_capacity(*pair) for pair in zip(columns, cells, strict=True)], np.float64)
        rates = np.divide(capacities, costs, out=np.full(len(costs), np.inf), where=costs > 0)
        steps = [[step for step in column.steps if step not in state.paid_steps] for column in columns]
        conditions = [[one for one in column.conditions if one.column in places] for column in columns]
        flat = [condition for some in conditions for condition in some]
        holds = [[value in one.values for value in range(len(state.table.columns[one.column].values))] for one in flat]
        controlling = [places[condition.column] for condition in flat]
        entry_slots = _joined([one.values + start for one, start in zip(cells, slot_starts, strict=False)], np.int64)
        lifts = _joined([one.lifts for one in cells], np.float64)
        return Layout(
            name_count=len(self.names),
            names=names,
            kinds=kinds,
            kind_starts=kind_starts,
            slot_starts=slot_starts,
            entry_starts=np.append(0, np.cumsum(_joined([one.sizes for one in cells], np.int64))),
            entry_slots=entry_slots,
            lifts=lifts,
            lift_logs=_x_log_x(bases[entry_slots] + lifts) - _x_log_x(bases)[entry_slots],
            slot_bases=bases,
            slot_base_logs=_x_log_x(bases),
            marks=np.frombuffer(random.Random(0).randbytes(16 * len(bases)), np.int64).reshape(-1, 2),
            costs=costs,
            capacities=capacities,
            by_rate=np.argsort(-rates, kind="stable").astype(np.int64),
            step_starts=_starts(map(len, steps)),
            steps=_joined(steps, np.int64),
            step_costs=np.array([float(step.cost) for step in state.table.steps], np.float64),
            condition_starts=_starts(map(len, conditions)),
            condition_columns=np.array(controlling, np.int64),
            condition_offsets=_starts(map(len, holds)),
            condition_holds=_joined(holds, np.uint8),
            opens_others=np.isin(np.arange(len(columns)), controlling).astype(np.uint8),
        )


def _merge(names: Array, kinds: Array, priors: Array) -> tuple[Array, Array, Array]:
    """Sort the rows by name, and sum the priors of equal ones."""
    rows = np.ascontiguousarray(np.column_stack([names, kinds]), ">i4")  # such bytes sort as the numbers do
    _, kept, merged = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return names[kept], kinds[kept], np.bincount(merged, priors)


def _capacity(column: Column, cells: Cells) -> float:
    """At least what the reply tells about the row, in nats, whatever the rows weigh.

    That is at most the greatest divergence of a cell's chances from any one set of chances, such as their mean.
    """
    count, owners, chances = len(column.values), cells.owners, cells.base + cells.lifts
    base_log = _x_log_x(np.array(cells.base))
    own = np.bincount(owners, _x_log_x(chances) - base_log) + count * base_log
    mean = cells.base + np.bincount(cells.values, cells.lifts, count) / len(cells.sizes)
    logs = np.log(mean, out=np.zeros(count), where=mean > 0)
    from_mean = own - cells.base * logs.sum() - np.bincount(owners, cells.lifts * logs[cells.values])
    return max(float(min(from_mean.max(), own.max() + np.log(count))), 0) + _ROUNDING


def _x_log_x(numbers: Array) -> Array:
    products: Array = numbers * np.log(np.where(numbers > 0, numbers, 1))
    return products


def _starts(sizes: Iterable[int]) -> Array:
    return np.cumsum([0, *sizes], dtype=np.int64)


def _joined(parts: Sequence[Sequence[int] | Array], dtype: type) -> Array:
    return np.concatenate([np.zeros(0, dtype), *(np.asarray(part, dtype) for part in parts)])
