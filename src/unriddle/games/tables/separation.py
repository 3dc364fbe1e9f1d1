"""Which rows and names of a table its questions surely separate.

A question *separates* two rows if it surely applies to both, and they allow no reply in common. Errors are set aside.
Some questions separate two names if each row of the one is separated from each row of the other by one of them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.knowledge import TableRules
from unriddle.games.tables.packed import Packed

_BLOCK = 1 << 12  # pairs of rows that are compared without splitting them further
_BATCH = 1 << 16  # pairs of rows that are compared at once


class _Cells:
    """The cells of one column on some rows. Where the question may not apply, a row allows every value."""

    def __init__(self, packed: Packed, rows: Array, applies: Array) -> None:
        starts, self._packed, self._kinds = packed.starts, packed, packed.kinds[rows]
        lowest, highest = packed.values[starts], packed.values[starts + packed.sizes - 1]
        self.lowest = np.where(applies[rows], lowest[self._kinds], 0)
        self.highest = np.where(applies[rows], highest[self._kinds], highest.max())
        self._applies, self._has_holes = applies[rows], (highest - lowest >= packed.sizes)[self._kinds]

    @cached_property
    def _entries(self) -> Array:
        """Each kind of cell with each of its values, as one rising number."""
        entries: Array = self._packed.owners.astype(np.int64) << 32 | self._packed.values
        return entries

    @cached_property
    def chance_to_meet(self) -> float:
        """That the spans of two random rows meet."""
        count = len(self.lowest)
        return 1 - 2 * float(np.searchsorted(np.sort(self.highest), self.lowest).sum()) / count**2

    def meet(self, first: Array, second: Array) -> Array:
        """[pair]: whether the two rows allow a value in common."""
        meets: Array = (self.lowest[first] <= self.highest[second]) & (self.lowest[second] <= self.highest[first])
        has_holes = self._has_holes[first] | self._has_holes[second]
        if len(unsure := np.flatnonzero(meets & has_holes & self._applies[first] & self._applies[second])):
            meets[unsure] = self._kinds_meet(self._kinds[first[unsure]], self._kinds[second[unsure]])
        return meets

    def _kinds_meet(self, first: Array, second: Array) -> Array:
        """Look up each value of the smaller cell in the larger one."""
        sizes = self._packed.sizes
        is_smaller = sizes[first] <= sizes[second]
        smaller, larger = np.where(is_smaller, [first, second], [second, first]).astype(np.int64)
        pairs, places = np.unique(smaller * len(sizes) + larger, return_inverse=True)
        smaller, larger = np.divmod(pairs, len(sizes))
        owners = np.repeat(np.arange(len(pairs)), sizes[smaller])
        is_shared = np.isin(larger[owners] << 32 | self._packed.values_of(smaller), self._entries)
        meets: Array = (np.bincount(owners, is_shared, len(pairs)) > 0)[places]
        return meets


class Separation:
    """Its *pairs* are pairs of rows that a panel must separate: all questions together separate their names."""

    def __init__(self, rules: TableRules) -> None:
        self.rules, self.table = rules, rules.table
        columns = self.table.columns
        patterns = np.unique(np.stack([column.packed.kinds for column in columns], axis=1), axis=0, return_inverse=True)
        rows_by_name = defaultdict[str, dict[int, int]](dict)
        for row, (name, pattern) in enumerate(zip(self.table.names, patterns[1].ravel().tolist(), strict=True)):
            rows_by_name[name].setdefault(pattern, row)
        # Names with the same rows are a class, for which the first one stands.
        classes = defaultdict[frozenset[int], list[str]](list)
        for name, rows in rows_by_name.items():
            classes[frozenset(rows)].append(name)
        self._classes = [*classes.values()]
        own_rows = [rows_by_name[names[0]].values() for names in self._classes]
        self._rows = np.array([row for rows in own_rows for row in rows], np.int64)
        self._owners = np.repeat(np.arange(len(own_rows)), [*map(len, own_rows)])
        self._has_several_rows = np.bincount(self._owners) > 1
        self._applies = applies = self._surely_applies()
        self._cells = [_Cells(column.packed, self._rows, applies[at]) for at, column in enumerate(columns)]
        self._inseparable = np.empty(0, np.int64)
        """The pairs of classes that nothing separates, as rising numbers. Not those of two single rows."""
        self.unseparated = self._find_inseparable()
        """How many pairs of names all questions together do not separate."""

    def _surely_applies(self) -> dict[int, Array]:
        """For each column, [row]: whether all the replies that the row allows meet the column's conditions."""
        columns, applies = self.table.columns, dict[int, Array]()
        for at in self.table.with_controlling(range(len(columns))):
            applies[at] = np.ones(len(self.table.names), bool)
            for condition in columns[at].conditions:
                cells = columns[condition.column].packed
                may_fail = np.bincount(cells.owners, ~np.isin(cells.values, [*condition.values])) > 0
                applies[at] &= applies[condition.column] & ~may_fail[cells.kinds]
        return applies

    def _find_inseparable(self) -> int:
        sizes = np.array([*map(len, self._classes)], np.int64)
        count = int((sizes * (sizes - 1) // 2).sum())
        for first, second in self._overlapping(range(len(self._cells))):
            one, other = self._owners[first], self._owners[second]
            is_single = ~(self._has_several_rows[one] | self._has_several_rows[other])
            new = np.unique(self._numbers(one, other)[~is_single])
            self._inseparable = np.insert(self._inseparable, np.searchsorted(self._inseparable, new), new)
            count += int((sizes[one] * sizes[other])[is_single].sum())
        one, other = np.divmod(self._inseparable, len(sizes))
        return count + int((sizes[one] * sizes[other]).sum())

    def confused(self, columns: Iterable[int]) -> Iterator[Array]:
        """The pairs that none of the columns separates, in batches of [pair, 2]. No batch is empty."""
        chosen = set(columns)
        others = self._sharpest_first(at for at in range(len(self._cells)) if at not in chosen)
        for first, second in self._overlapping(chosen):
            is_separable = np.ones(len(first), bool)
            is_separable[self._meeting(first, second, others)] = False
            if is_separable.any():
                yield np.stack([first, second], axis=1)[is_separable]

    def separators(self, pairs: Array) -> Array:
        """[pair, column]: whether the column separates it."""
        return ~np.stack([cells.meet(pairs[:, 0], pairs[:, 1]) for cells in self._cells], axis=1)

    def confusion(self, columns: Iterable[int]) -> tuple[int, int] | None:
        """A pair that the columns do not separate, as rows of the table."""
        for pairs in self.confused(columns):
            first, second = self._rows[min(pairs.tolist())].tolist()
            return first, second
        return None

    def worded(self, row: int, at: int) -> str:
        """What a row of the table may reply."""
        if not self._applies[at][row]:
            return "may not be asked"
        column = self.table.columns[at]
        return column.worded(column.allowed[row])

    def _numbers(self, one: Array, other: Array) -> Array:
        numbers: Array = np.minimum(one, other) * np.int64(len(self._classes)) + np.maximum(one, other)
        return numbers

    def _are_excused(self, one: Array, other: Array) -> Array:
        """Whether two classes are the same, or known to be inseparable."""
        is_excused: Array = one == other
        if len(known := self._inseparable):
            numbers = self._numbers(one, other)
            is_excused |= known[np.searchsorted(known, numbers) % len(known)] == numbers
        return is_excused

    def _sharpest_first(self, columns: Iterable[int]) -> list[_Cells]:
        return sorted((self._cells[at] for at in columns), key=lambda cells: cells.chance_to_meet)

    @staticmethod
    def _meeting(first: Array, second: Array, columns: Sequence[_Cells]) -> Array:
        """The places of the pairs of rows that no column separates."""
        places = np.arange(len(first))
        for cells in columns:
            if len(places):
                places = places[cells.meet(first[places], second[places])]
        return places

    def _overlapping(self, columns: Iterable[int]) -> Iterator[tuple[Array, Array]]:
        """Each pair of rows that no column separates, once, unless their classes are excused."""
        chosen = self._sharpest_first(columns)
        for first, second in _batches(self._blocks(chosen)):
            places = self._meeting(first, second, chosen)
            places = places[~self._are_excused(self._owners[first[places]], self._owners[second[places]])]
            yield first[places], second[places]

    def _blocks(self, columns: Sequence[_Cells]) -> Iterator[tuple[Array, Array]]:
        """Pairs of rising lists of rows. Each overlapping pair lies in just one, with its earlier row on the left.

        A large block is split by the next column, since two rows with different single values are separated.
        """
        every = np.arange(len(self._rows))
        pending = [(every, every, 0)]
        while pending:
            left, right, depth = pending.pop()
            if len(left) * len(right) > _BLOCK:
                left, right = self._unexcused(left, right)
            if not len(left) or not len(right) or left[0] >= right[-1]:
                continue
            if len(left) * len(right) <= _BLOCK or depth == len(columns):
                yield left, right
                continue
            values, highest = columns[depth].lowest, columns[depth].highest
            is_left_sure, is_right_sure = values[left] == highest[left], values[right] == highest[right]
            lefts, rights = _by_value(left[is_left_sure], values), _by_value(right[is_right_sure], values)
            parts = [(left[~is_left_sure], right), (left[is_left_sure], right[~is_right_sure])]
            parts += [(rows, rights[value]) for value, rows in lefts.items() if value in rights]
            pending += [(*part, depth + 1) for part in parts]

    def _unexcused(self, left: Array, right: Array) -> tuple[Array, Array]:
        """In a block of few classes, leave out each class that is excused from all on the other side."""
        ones, left_places = np.unique(self._owners[left], return_inverse=True)
        others, right_places = np.unique(self._owners[right], return_inverse=True)
        if len(ones) * len(others) > _BATCH:
            return left, right
        matters: Array = ~self._are_excused(ones[:, None], others[None, :])
        return left[matters.sum(axis=1)[left_places] > 0], right[matters.sum(axis=0)[right_places] > 0]


def _by_value(rows: Array, values: Array) -> dict[int, Array]:
    rows = rows[np.argsort(values[rows], kind="stable")]
    found, starts = np.unique(values[rows], return_index=True)
    return dict(zip(found.tolist(), np.split(rows, starts)[1:], strict=True))


def _batches(blocks: Iterable[tuple[Array, Array]]) -> Iterator[Array]:
    """The pairs of the blocks whose earlier row is on the left, as arrays of [2, pair]."""
    batch, count = [], 0
    for left, right in blocks:
        step = _BATCH // len(right) + 1
        for start in range(0, len(left), step):
            first, second = np.nonzero(left[start : start + step, None] < right)
            batch.append(np.stack([left[start + first], right[second]]))
            if (count := count + len(first)) >= _BATCH:
                yield np.concatenate(batch, axis=1)
                batch, count = [], 0
    if count:
        yield np.concatenate(batch, axis=1)
