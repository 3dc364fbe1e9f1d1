"""Questions that another one makes needless, found with the cells as bit sets.

Let every row give one certain reply to each of two questions, and let each cell of the first lie within a cell of the
second. Then the first tells all that the second would. If its price, steps included, is at most the second's own cost,
a key may open with it instead and go on as before, and no path gets longer or dearer. The second's steps cost the same
later. That fails only if the second opens another question.
"""

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import NONE, Context, entries
from unriddle.kinds.diagnosis.keys.needs import unpaid

_MOST_ROWS = 62  # in one word


@kernel
def drop_dominated(ctx: Context, at: int, size: int, live: int) -> int:
    """Take such columns out of `live`, and count the rest. Of two equal ones, the first stays."""
    if size > _MOST_ROWS or live < 2:
        return live
    for index in range(live):
        ctx.part_starts[index + 1] = _list_cells(ctx, at, size, ctx.live[index], ctx.part_starts[index])
    for index in range(live - 1, -1, -1):
        column = ctx.live[index]
        if _is_listed(ctx, index) and not ctx.opens[column]:
            for other in range(live):
                better = ctx.live[other]
                is_rival = other != index and better != NONE and ctx.costs[better] <= ctx.costs[column]
                if (
                    is_rival
                    and _refines(ctx, other, index)
                    and unpaid(ctx, better) <= ctx.costs[column] - ctx.costs[better]
                ):
                    ctx.live[index] = NONE
                    break
    count = 0
    for index in range(live):
        if ctx.live[index] != NONE:
            ctx.live[count] = ctx.live[index]
            count += 1
    return count


@inline
def _list_cells(ctx: Context, at: int, size: int, column: int, first: int) -> int:
    """Write them to `parts` from `first` on, and return their end. A measurement or a vague column gets none."""
    if ctx.is_numeric[column]:
        return first
    last, is_certain = first, True
    for place in range(size):
        start, end = entries(ctx, ctx.rows[at + place], column)
        value, is_certain = ctx.values[start], is_certain and end - start == 1
        if not ctx.tally[value]:
            ctx.parts[last] = value
            last += 1
        ctx.tally[value] |= 1 << place
    for part in range(first, last):
        value = ctx.parts[part]
        ctx.parts[part], ctx.tally[value] = ctx.tally[value], 0
    return last if is_certain else first


@inline
def _is_listed(ctx: Context, index: int) -> bool:
    return bool(ctx.part_starts[index] < ctx.part_starts[index + 1])


@inline
def _refines(ctx: Context, finer: int, coarser: int) -> bool:
    for part in range(ctx.part_starts[finer], ctx.part_starts[finer + 1]):
        for other in range(ctx.part_starts[coarser], ctx.part_starts[coarser + 1]):
            shared = ctx.parts[part] & ctx.parts[other]
            if shared and shared != ctx.parts[part]:
                return False
    return _is_listed(ctx, finer)
