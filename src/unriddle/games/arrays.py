"""The names that every layer uses for arrays and histories."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
History: TypeAlias = Sequence[tuple[str, str]]
"""The guesses so far, each with its reply."""

WIN = 0
"""The label of the winning reply. A game without one leaves the label unused."""
CANNOT_TELL = "?"
"""In a history, the reply of a player who skipped a question of a table."""


def distinct(values: Array) -> Array:
    """As `np.unique`, which imports `numpy.ma` unless it is asked for more than the values."""
    return np.unique(values, return_counts=True)[0]
