"""Which names share a reading. The lower bounds need to know."""

from collections.abc import Callable, Iterator

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.packed import Packed
from unriddle.jit import entry
from unriddle.kinds.diagnosis.keys.scale import Scale


def find_overlaps(scale: Scale, most: int, check: Callable[[], None], is_plain: bool) -> Array | None:
    """Pairs of the root's `name_numbers`, each in both orders. None if more than `most` pairs of rows overlap."""
    names, found, count = scale.root.name_numbers.astype(np.int64), [np.zeros(0, np.int64)], 0
    for row, near in _meetings(scale, check, is_plain):
        check()
        if (count := count + len(near)) > most:
            return None
        if len(others := names[near][names[near] != names[row]]):
            found += [names[row] * len(names) + others, others * len(names) + names[row]]
    codes = np.sort(np.concatenate(found))
    return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], len(names)))


def _sure_cells(scale: Scale) -> list[Packed]:
    """For each column. A row that is not sure to open it allows every value, since it may never be asked."""
    root, cells = scale.root, dict(zip(scale.columns, scale.cells, strict=True))
    for column in filter(cells.__contains__, root.dependents):
        own, is_sure = cells[column], np.ones(len(root.rows), np.bool_)
        for each in root.table.columns[column].conditions:
            if not root.holds(each):
                other = cells[each.column]
                is_sure &= (np.bincount(other.owners, ~np.isin(other.values, [*each.values])) == 0)[other.kinds]
        if not is_sure.all():
            every = np.arange(len(root.table.columns[column].values) + 1, dtype=np.int32)  # one more meets no condition
            kinds = np.where(is_sure, own.kinds.astype(np.int64), len(own.sizes))
            cells[column] = Packed(kinds, np.append(own.sizes, len(every)), np.append(own.values, every))
    return [*cells.values()]


def _meetings(scale: Scale, check: Callable[[], None], is_plain: bool) -> Iterator[tuple[int, Array]]:
    """Rows, each with some others that share a reading with it. Every such pair comes once."""
    count, columns = len(scale.root.rows), _sure_cells(scale)
    is_vague = np.zeros(count, bool)
    for cells in columns:
        is_vague |= (cells.sizes > 1)[cells.kinds]
    order, vague = np.argsort(~is_vague, kind="stable"), int(is_vague.sum())

    # Two rows without vague cells share a reading only if they are equal.
    exact, classes = order[vague:], np.zeros(count - vague, np.int64)
    for cells in columns:
        if classes.max(initial=0) + 1 >= len(exact):
            break
        check()
        values = cells.values[cells.starts[cells.kinds[exact]]].astype(np.int64)
        classes = np.unique(classes * (values.max() + 1) + values, return_inverse=True)[1].astype(np.int64)
    exact, classes = exact[np.argsort(classes, kind="stable")], np.sort(classes)
    ends = np.searchsorted(classes, classes, side="right")
    for place in np.flatnonzero(ends > np.arange(len(exact)) + 1).tolist():
        yield exact[place], exact[place + 1 : ends[place]]
    if not vague:
        return

    kinds, first_kind = np.empty((len(columns), count), np.int32), 0
    for at, cells in enumerate(columns):
        kinds[at], first_kind = cells.kinds[order].astype(np.int32) + first_kind, first_kind + len(cells.sizes)
    starts = np.cumsum(np.concatenate([np.zeros(1, np.int64), *(cells.sizes for cells in columns)]))
    values, near = np.concatenate([cells.values for cells in columns]), np.empty(count, np.int32)
    verdicts = np.zeros(first_kind, np.int64)
    later_meetings = _later_meetings.function if is_plain else _later_meetings  # type: ignore[attr-defined]
    for place in range(vague):
        size = later_meetings(kinds.ravel(), starts, values, verdicts, near, count, len(columns), place)
        yield order[place], order[near[:size]]


@entry
def _later_meetings(
    kinds: Array, starts: Array, values: Array, verdicts: Array, near: Array, rows: int, columns: int, row: int
) -> int:
    """List in `near` the later rows that share a value with `row` in every column, and count them.

    `verdicts` remembers for each kind of cell the last row that it was compared with, and in bit 0 whether they met.
    """
    size, stamp = rows - row - 1, 2 * (row + 1)
    for place in range(size):
        near[place] = row + 1 + place
    for column in range(columns):
        own, kept = kinds[column * rows + row], 0
        for place in range(size):
            kind = kinds[column * rows + near[place]]
            if verdicts[kind] < stamp:
                one, other = starts[own], starts[kind]
                while one < starts[own + 1] and other < starts[kind + 1] and values[one] != values[other]:
                    if values[one] < values[other]:
                        one += 1
                    else:
                        other += 1
                verdicts[kind] = stamp + (1 if one < starts[own + 1] and other < starts[kind + 1] else 0)
            near[kept] = near[place]
            kept += verdicts[kind] - stamp
        size = kept
    return size
