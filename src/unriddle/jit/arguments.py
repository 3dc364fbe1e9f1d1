"""An entry's arguments as one block of 64-bit words, which kernels read in place.

A number takes one word, a record its address, and an array its address, shape and strides. A NamedTuple takes the words
of its fields in order, so kernels pass it on as a single pointer.
"""

import ctypes
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

Kind: TypeAlias = tuple[Any, ...]
"""("array", dtype, dimensions, is_contiguous), ("record", dtype), ("number", dtype) or ("fields", names, kinds)."""

_INT, _BOOL = ("number", np.dtype(np.int64)), ("number", np.dtype(np.bool_))
_DATA = object.__basicsize__  # in NumPy's C API the address of an array's data follows the object's header
_word_at = ctypes.c_size_t.from_address


def pack(values: Iterable[Any], words: list[int]) -> tuple[Kind, ...]:
    """Append the values to `words`, and return their kinds. The values must outlive every use of the words."""
    kinds: list[Kind] = []
    for value in values:
        if isinstance(value, np.ndarray):
            words.append(_word_at(id(value) + _DATA).value)  # five times quicker than `value.ctypes.data`
            words += value.shape
            words += value.strides
            kinds.append(("array", value.dtype, value.ndim, value.flags.c_contiguous))
        elif isinstance(value, tuple):
            kinds.append(("fields", value._fields, pack(value, words)))  # type: ignore[attr-defined]
        elif isinstance(value, np.void):
            words.append(np.frombuffer(value.data, np.uint8).ctypes.data)
            kinds.append(("record", value.dtype))
        elif isinstance(value, int | np.integer | np.bool_):
            words.append(int(value))
            kinds.append(_BOOL if isinstance(value, bool | np.bool_) else _INT)
        else:
            raise TypeError(f"A kernel cannot take a {type(value).__name__}.")
    return tuple(kinds)


def word_count(kind: Kind) -> int:
    if kind[0] == "fields":
        return sum(map(word_count, kind[2]))
    return 1 + 2 * int(kind[2]) if kind[0] == "array" else 1
