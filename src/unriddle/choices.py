"""The names that users choose from, in the library and on the command line alike."""

from collections.abc import Callable
from typing import Literal, TypeAlias

Objective: TypeAlias = Literal["average", "worst", "worst-then-average", "chance"]
Heuristic: TypeAlias = Literal["first", "minimax", "expected", "entropy", "parts"]
Method: TypeAlias = Literal[
    "exact", "first", "minimax", "expected", "entropy", "parts", "min-fixed", "expected-fixed", "two-phase"
]
Pruning: TypeAlias = Literal[
    "sizes",
    "splits",
    "obvious",
    "cache",
    "shapes",
    "symmetry",
    "sheets",
    "subsets",
    "families",
    "shares",
    "order",
    "anagrams",
]
"""The rules that make the exact search fast. docs/search.md describes them."""
Scoring: TypeAlias = Callable[[tuple[int, ...]], float]
"""A heuristic of the user's own. It gets the sizes of a guess's cells, largest first; the least score is played."""
