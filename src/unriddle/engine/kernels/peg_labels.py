"""Replies of black and white pegs, worked out for a vector of codes at a time.

With p pegs, of which m are out of place and u unmatched anywhere, x = (p + 2) m + u tells the reply, and it is a sum
over the secret's pegs. A peg's *term* depends on its place, its colour, and how many earlier pegs have that colour.

As u <= m, row m of x is a triangle's, and row p - m reversed fits into the rest of it. So the label is the lesser of x
and p (p + 3) + 1 - x. A win has the label 0. The other labels are not those of the reply matrix.

The codes lie in *columns*: a row with the colour of each peg, then a row with the count of each colour.
"""

from typing import Any

from unriddle.games.arrays import Array
from unriddle.jit import inline
from unriddle.jit.simd import add, differ, equal, load, shifted, smaller, splat, surplus


@inline
def count_earlier(code: Array, peg: int) -> int:
    earlier = 0
    for other in range(peg):
        earlier += code[other] == code[peg]
    return earlier


@inline
def term_of(columns: Array, stride: int, start: int, pegs: int, peg: int, earlier: int, colour: int) -> Any:
    one = splat(columns, 1)
    is_missed = differ(equal(load(columns, peg * stride + start), splat(columns, colour)), one)
    lacking = surplus(splat(columns, earlier + 1), load(columns, (pegs + colour) * stride + start))
    return add(smaller(shifted(is_missed, 4), splat(columns, pegs + 2)), smaller(lacking, one))


@inline
def label_of(total: Any, pegs: int) -> Any:
    """From the sum of the terms."""
    return smaller(total, surplus(splat(total, pegs * (pegs + 3) + 1), total))
