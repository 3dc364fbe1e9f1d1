"""The bound by levels: the cost of each question is cut into slices, and each slice is bounded on its own.

Steps. A question with m replies can be played as a tree of binary steps, whose mean number is at most Huffman's for m
equal weights. Groups never share a leaf, and moving a group's weight to its cheapest leaf costs no more. So the steps
of any key, times their weights, sum to at least Huffman's total for the groups. With g groups, only g replies count.

Levels. Charge every live column the same price for each of its steps, as high as the cheapest can bear. That slice of
the cost is at least the price times Huffman's total. The cheapest column has then nothing left, so give its reply away,
and go on in each of its cells with what is left of the other costs. On any one reading, a column is never charged more
than it costs, so the slices add up to a bound. This follows how well the cheap columns really part the rows.

Waste. What is left of a column's cost at the end was not counted. A key that opens with it pays that on top.
"""

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import CHARGED, DEAREST, KEY_COST, NONE, Context, differs, entries, name_at

PARTS = 60
"""Steps are priced in these parts of a unit of cost, rounded down."""
STEP = 15
"""Steps are counted in these parts, rounded up."""
MOST_LEVELS = 64
_MOST_DILUTION = 8  # vague rows multiply; a cell whose rows are so much lighter than at first is not worth the work


def mean_steps(replies: int) -> int:
    """Huffman's mean for so many equal weights, in parts of a step. It is at least one step."""
    replies = max(replies, 2)
    depth = (replies - 1).bit_length()
    return -(-STEP * (replies * (depth + 1) - (1 << depth)) // replies)


@kernel
def bound_by_levels(ctx: Context, at: int, size: int, top: int, weight: int) -> int:
    """In `PARTS`. `groups` must be set.

    CHARGED gets the prices times their weights, and DEAREST the highest level. KEY_COST gets the cost of asking the
    columns as they were given away, without their steps. It is infinite unless that finds every name.
    """
    ctx.counters[CHARGED] = ctx.counters[DEAREST] = ctx.counters[KEY_COST] = 0
    return _level(ctx, at, size, top, 0, 0, 0, weight // (size * _MOST_DILUTION))


@inline
def waste(ctx: Context, column: int, weight: int, charged: int) -> int:
    """In `PARTS`."""
    left = max(ctx.prices[column] * weight - charged, 0)
    return int(left + left // STEP * (ctx.mean_steps[ctx.replies[column]] - STEP))


@kernel
def _level(ctx: Context, at: int, size: int, top: int, depth: int, first: int, level: int, lightest: int) -> int:
    """`level` has been charged for each step so far. The columns of `by_price` before `first` are not live."""
    groups, weight, left_out = _weigh_groups(ctx, at, size)
    if groups < 2 or weight < lightest * size or depth == MOST_LEVELS:
        if name_at(ctx, at) != name_at(ctx, at + size - 1):
            ctx.counters[KEY_COST] = ctx.infinite
        return 0
    best, price = NONE, 0
    for index in range(first, ctx.column_count):
        column = ctx.by_price[index]
        if best != NONE and ctx.prices[column] - level >= price:  # neither it nor a later one has less left
            break
        if differs(ctx, at, size, column):
            bearable = _bearable(ctx, column, groups, depth, level)
            if best == NONE or bearable < price:
                best, price = column, bearable
        elif index == first:
            first += 1
    total = price * (_huffman(ctx.heap, groups) + left_out) if price else 0
    ctx.counters[CHARGED] += price * weight
    ctx.counters[DEAREST] = max(ctx.counters[DEAREST], level + price)
    ctx.counters[KEY_COST] += ctx.costs[best] * weight
    if ctx.is_numeric[best]:  # its whole reply may take several questions
        ctx.counters[KEY_COST] = ctx.infinite
    if size == 2 and _is_certain(ctx, at, best) and _is_certain(ctx, at + 1, best):
        return total
    ctx.level_prices[depth], ctx.level_groups[depth] = price, groups

    old_low, old_high = ctx.low[best], ctx.high[best]
    least, greatest = _sort_into_cells(ctx, at, size, top, best)
    for cell in range(greatest - least, -1, -1):  # from the top down, since each cell overwrites those above it
        start, end = ctx.reply_bounds[top + cell - 1] if cell else at + size, ctx.reply_bounds[top + cell]
        if end - start > 1:
            ctx.low[best] = ctx.high[best] = least + cell
            total += _level(ctx, start, end - start, top + cell, depth + 1, first, level + price, lightest)
    ctx.low[best], ctx.high[best] = old_low, old_high
    return total


@inline
def _is_certain(ctx: Context, place: int, column: int) -> bool:
    start, end = entries(ctx, ctx.rows[place], column)
    return end - start == 1


@inline
def _bearable(ctx: Context, column: int, groups: int, depth: int, level: int) -> int:
    """What is left of the column's cost, for each step that it has among so many groups."""
    replies = ctx.replies[column]
    if replies <= 2:
        return int(ctx.prices[column] - level)
    steps = ctx.mean_steps[replies]
    left = ctx.costs[column] * PARTS * STEP
    while depth and ctx.level_groups[depth - 1] < replies:
        depth -= 1
        left -= ctx.level_prices[depth] * ctx.mean_steps[ctx.level_groups[depth]]
        level -= ctx.level_prices[depth]
    return int((left - level * steps) // ctx.mean_steps[min(replies, groups)])


@inline
def _weigh_groups(ctx: Context, at: int, size: int) -> tuple[int, int, int]:
    """Put their weights in `heap`. Returns their number, the weight of all rows, and that of the rows in no group."""
    count = weight = left_out = 0
    for place in range(at, at + size):
        group = ctx.groups[name_at(ctx, place)]
        weight += ctx.weights[place]
        if group == NONE:
            left_out += ctx.weights[place]
        elif ctx.group_places[group] < count and ctx.heap_groups[ctx.group_places[group]] == group:
            ctx.heap[ctx.group_places[group]] += ctx.weights[place]
        else:
            ctx.group_places[group], ctx.heap_groups[count], ctx.heap[count] = count, group, ctx.weights[place]
            count += 1
    return count, weight, left_out


@inline
def _sort_into_cells(ctx: Context, at: int, size: int, top: int, column: int) -> tuple[int, int]:
    """Push a cell for each value from the least to the greatest, and return those two.

    The ends of the cells go on the stack of questions. There are no cells if they do not fit.
    """
    least, greatest, to = ctx.high[column], ctx.low[column], at + size
    for place in range(at, at + size):
        start, end = entries(ctx, ctx.rows[place], column)
        least, greatest = min(least, ctx.values[start]), max(greatest, ctx.values[end - 1])
        for entry in range(start, end):
            ctx.tally[ctx.values[entry]] += 1
    if top + greatest - least >= ctx.stack:
        to = ctx.stack
    for value in range(least, greatest + 1):
        if to < ctx.stack:
            ctx.reply_bounds[top + value - least] = to
        to, ctx.tally[value] = to + ctx.tally[value], 0
    if to >= ctx.stack:
        ctx.counters[KEY_COST] = ctx.infinite
        return 0, NONE
    for place in range(at, at + size):
        row, share = ctx.rows[place], ctx.weights[place]
        start, end = entries(ctx, row, column)
        if end - start > 1:
            share //= end - start
        for entry in range(start, end):
            cell = top + ctx.values[entry] - least
            to = ctx.reply_bounds[cell]
            ctx.rows[to], ctx.weights[to], ctx.reply_bounds[cell] = row, share, to + 1
    return least, greatest


@kernel
def _huffman(weights: Array, count: int) -> int:
    """Huffman's total for at least two weights, which are overwritten."""
    if count == 2:
        return int(weights[0] + weights[1])
    gap = 1
    while 9 * gap < count:
        gap = 3 * gap + 1
    while gap:  # Shell's sort
        for place in range(gap, count):
            weight, to = weights[place], place
            while to >= gap and weights[to - gap] > weight:
                weights[to] = weights[to - gap]
                to -= gap
            weights[to] = weight
        gap //= 3
    total = leaf = merged = 0  # the sums rise too, and take the places of the leaves that were used
    for made in range(count - 1):
        both = 0
        for _ in range(2):
            if leaf < count and (merged == made or weights[leaf] <= weights[merged]):
                both, leaf = both + weights[leaf], leaf + 1
            else:
                both, merged = both + weights[merged], merged + 1
        weights[made] = both
        total += both
    return total
