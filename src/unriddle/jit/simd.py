"""Explicit vectors for kernels: `LANES` unsigned integers as one value. `intrinsics.py` defines each operation."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from unriddle.jit import inline
from unriddle.machine import IS_BROWSER

if IS_BROWSER:
    from unriddle.jit.prebuilt import read_with_pulse

LANES = 64


@inline
def stride_for(width: int) -> int:
    """A row's length: an odd number of vectors, or the rows of a scan would all fight for the same cache lines."""
    return (((width + LANES - 1) // LANES) | 1) * LANES


@dataclass(frozen=True)
class Intrinsic:
    """Stands for an operation until a kernel is compiled, so that importing a kernel does not import Numba."""

    name: str
    plain: Callable[..., Any] | None = None
    """What it does in a kernel that runs as Python."""

    def __call__(self, *arguments: Any) -> Any:
        if self.plain:
            return self.plain(*arguments)
        raise TypeError(f"{self.name} exists only in compiled kernels.")


load = Intrinsic("load")
store = Intrinsic("store")
prefetch = Intrinsic("prefetch")
splat = Intrinsic("splat")
add = Intrinsic("add")
union = Intrinsic("union")
common = Intrinsic("common")
differ = Intrinsic("differ")
smaller = Intrinsic("smaller")
larger = Intrinsic("larger")
surplus = Intrinsic("surplus")
equal = Intrinsic("equal")
equal_lanes = Intrinsic("equal_lanes")
greater = Intrinsic("greater")
shuffled = Intrinsic("shuffled")
shuffles_fast = Intrinsic("shuffles_fast")
popcount = Intrinsic("popcount")
count_bits = Intrinsic("count_bits")
largest = Intrinsic("largest")
reaches = Intrinsic("reaches")
shifted = Intrinsic("shifted")
bit = Intrinsic("bit")
bit_from = Intrinsic("bit_from")
read_shared = Intrinsic("read_shared", read_with_pulse if IS_BROWSER else operator.getitem)
write_shared = Intrinsic("write_shared", operator.setitem)
flattened = Intrinsic("flattened")
