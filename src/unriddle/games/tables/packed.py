"""The cells of one column as arrays, for work on all rows at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from unriddle.games.arrays import Array


@dataclass(frozen=True, eq=False)
class Packed:
    """Rows with equal cells are of one kind, whose values stand once. Each value of a kind is an entry."""

    kinds: Array
    """[row]"""
    sizes: Array
    """[kind]: the number of its entries."""
    values: Array
    """[entry]: rising within a kind."""

    @classmethod
    def of(cls, cells: Sequence[tuple[int, ...]]) -> "Packed":
        # A gap is long and slow to hash, and usually one object on all its rows. So go by identity first.
        objects = dict(zip(map(id, cells), cells, strict=True))
        distinct: dict[tuple[int, ...], int] = {}
        numbers = {address: distinct.setdefault(cell, len(distinct)) for address, cell in objects.items()}
        kinds = np.fromiter(map(numbers.__getitem__, map(id, cells)), np.min_scalar_type(len(distinct)), len(cells))
        return cls(kinds, np.fromiter(map(len, distinct), np.int64), np.fromiter(chain(*distinct), np.int32))

    @property
    def is_vague(self) -> bool:
        """Whether some cell allows several values."""
        return len(self.values) > len(self.sizes)

    @property
    def starts(self) -> Array:
        """[kind]: its first entry."""
        starts: Array = (np.cumsum(self.sizes) - self.sizes).astype(np.intp, copy=False)
        return starts

    @property
    def owners(self) -> Array:
        """[entry]: its kind."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def cut(self, rows: Array, span: range) -> "Packed":
        """Only these rows, and of their values those in `span`. Two kinds may then be equal."""
        kinds, owners = self.kinds[rows], self.owners
        is_used = np.bincount(kinds, minlength=len(self.sizes)) > 0
        is_kept = is_used[owners] & (self.values >= span.start) & (self.values < span.stop)
        sizes = np.bincount(owners[is_kept], minlength=len(self.sizes))[is_used]
        return Packed((np.cumsum(is_used) - 1)[kinds].astype(kinds.dtype), sizes, self.values[is_kept])

    def values_of(self, kinds: Array) -> Array:
        """The values of each of these kinds in turn."""
        sizes = self.sizes[kinds]
        shifts = self.starts[kinds] - (np.cumsum(sizes) - sizes)
        values: Array = self.values[np.repeat(shifts, sizes) + np.arange(sizes.sum())]
        return values
