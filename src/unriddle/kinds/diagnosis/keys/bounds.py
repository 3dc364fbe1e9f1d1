"""Lower bounds on the cost of a position in which play is not over.

A reading is one value for each column. All the readings that reach a leaf are allowed by the same names.

Groups. Two names that share no reading never share a leaf. Names are put in groups such that none shares a reading with
a name of another group; a name that would join two groups is left out. A group may reach many leaves, but moving all
its weight to the cheapest of them costs no more. So a key is at least as dear as some tree with a leaf for each group.

Steps. A question with up to 2^b replies is a binary tree of b steps, each at 1/b of its cost. A path of d steps costs
at least the d cheapest steps together, which is convex in d. The mean of d is at least Huffman's, so by Jensen's
inequality the mean cost is at least that of so many cheapest steps (Pattipati and Alexandridis 1990).

Pairs. Take two rows, each the only one of its name. Play on a reading of the first goes on until the second is ruled
out, or else until every column in which they differ has been asked about. Let one question reveal a whole column, which
only helps. The columns are independent, so the cheapest order is by cost over the chance of ruling the second row out:
exchanging two neighbours that are out of that order never costs more.

The expected cost is a sum over rows, so some rows may be bounded by pairs and the others by groups.

Needs. Dropping them only helps. Every path asks about a live column, so some column's steps are paid on top.
A column that is not open may never be asked. So a pair gets it for nothing, it parts two groups only where both are
sure to open it, and a path may end without asking about any live column.
"""

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import NONE, WORST, Context, entries, name_at
from unriddle.kinds.diagnosis.keys.needs import OPEN, unpaid

PARTS = 12
"""Steps are priced in these parts of a unit of cost, rounded down."""
_ALL_PAIRS_UP_TO = 4  # rows; larger positions pair only names that overlap
_MOST_PARTNERS = 3


@kernel
def lower_bound(ctx: Context, at: int, size: int, live: int, turns: int, cash: int, weight: int) -> int:
    """`live` columns are listed. The bound is infinite if `turns` questions cannot be enough."""
    cheapest = least_unpaid = ctx.infinite
    for index in range(live):
        column = ctx.live[index]
        cheapest, least_unpaid = min(cheapest, ctx.costs[column]), min(least_unpaid, unpaid(ctx, column))
        if ctx.access[column] != OPEN:
            cheapest = least_unpaid = 0
    bound = _without_steps(ctx, at, size, live, turns, cash, cheapest)
    return int(min(bound + least_unpaid * (1 if cash == WORST else weight), ctx.infinite))


@inline
def _without_steps(ctx: Context, at: int, size: int, live: int, turns: int, cash: int, cheapest: int) -> int:
    groups = _form_groups(ctx, at, size)
    steps, most_bits = _list_steps(ctx, at, size, live, groups)
    paired = _bound_by_pairs(ctx, at, size, live, turns, cash, cheapest)
    left_out = 0
    for place in range(at, at + size):
        if ctx.groups[name_at(ctx, place)] == NONE:
            left_out += ctx.weights[place]
    for place in range(at, at + size):
        ctx.places[name_at(ctx, place)] = 0
    depth = _bits(groups)
    if turns == 0 or paired >= ctx.infinite or (turns != NONE and depth > turns * most_bits):
        return ctx.infinite
    if cash == WORST:
        parts = 0
        for step in range(min(depth, steps)):
            parts += ctx.steps[step]
        return max(cheapest, paired, (parts + PARTS - 1) // PARTS)
    bound = _huffman(ctx, ctx.heap, groups, steps, cheapest) + left_out * cheapest
    if paired > left_out * cheapest:
        bound = max(bound, paired + _huffman(ctx, ctx.unpaired, groups, steps, cheapest))
    return bound


@inline
def _bits(count: int) -> int:
    bits = 0
    while 1 << bits < count:
        bits += 1
    return bits


@kernel
def _form_groups(ctx: Context, at: int, size: int) -> int:
    """Set each name's group, and in `places` its first place plus one. `heap` gets the weights of the groups."""
    count = 0
    for place in range(at, at + size):
        name = name_at(ctx, place)
        if not ctx.places[name]:
            group = count if ctx.knows_overlaps else 0
            for link in range(ctx.overlap_starts[name], ctx.overlap_starts[name + 1]):
                other = ctx.overlaps[link]
                if ctx.places[other] and ctx.groups[other] != NONE:
                    if group != count and group != ctx.groups[other]:
                        group = NONE
                        break
                    group = ctx.groups[other]
            if group == count:
                ctx.heap[count] = ctx.unpaired[count] = 0
                count += 1
            ctx.places[name], ctx.groups[name] = place + 1, group
        if ctx.groups[name] != NONE:
            ctx.heap[ctx.groups[name]] += ctx.weights[place]
    return count


@kernel
def _list_steps(ctx: Context, at: int, size: int, live: int, groups: int) -> tuple[int, int]:
    """Sort the cheapest steps into `steps`, and return their number and the most that one question has.

    Huffman's mean is at most the depth of a balanced tree, so no more steps than that are needed.
    """
    wanted, count, most_bits = _bits(groups), 0, 1
    for index in range(live):
        column = ctx.live[index]
        replies = ctx.high[column] - ctx.low[column] + 1
        if replies > 2 and not ctx.is_numeric[column]:
            replies = _count_values(ctx, at, size, column)
        bits = 1 if ctx.is_numeric[column] else _bits(replies)
        price, most_bits = PARTS * ctx.costs[column] // bits, max(most_bits, bits)
        for _ in range(min(replies - 1 if ctx.is_numeric[column] else bits, wanted)):
            to = count
            while to and ctx.steps[to - 1] > price:
                ctx.steps[to] = ctx.steps[to - 1]
                to -= 1
            ctx.steps[to], count = price, min(count + 1, wanted)
    return count, most_bits


@kernel
def _count_values(ctx: Context, at: int, size: int, column: int) -> int:
    count = 0
    for mark in (1.0, 0.0):  # the second pass clears the scratch
        for place in range(at, at + size):
            start, end = entries(ctx, ctx.rows[place], column)
            for entry in range(start, end):
                count += ctx.mass[ctx.values[entry]] < mark
                ctx.mass[ctx.values[entry]] = mark
    return count


@kernel
def _huffman(ctx: Context, heap: Array, count: int, steps: int, cheapest: int) -> int:
    """The bound for groups of these weights, which are overwritten."""
    weight = length = parts = 0
    for place in range(count - 1, -1, -1):
        weight += heap[place]
        _sift(heap, place, count)
    for last in range(count - 1, 0, -1):
        least, heap[0] = heap[0], heap[last]
        _sift(heap, 0, last)
        heap[0] += least
        length += heap[0]
        _sift(heap, 0, last)
    for step in range(steps):
        parts += ctx.steps[step] * min(length, weight)
        length -= min(length, weight)
    return max(cheapest * weight, (parts + PARTS - 1) // PARTS)


@kernel
def _sift(heap: Array, place: int, count: int) -> None:
    while 2 * place + 1 < count:
        child = 2 * place + 1
        if child + 1 < count and heap[child + 1] < heap[child]:
            child += 1
        if heap[place] <= heap[child]:
            break
        heap[place], heap[child] = heap[child], heap[place]
        place = child


@inline
def _is_alone(ctx: Context, place: int, end: int) -> bool:
    name = name_at(ctx, place)
    return bool(ctx.places[name] == place + 1 and (place + 1 == end or name_at(ctx, place + 1) != name))


@kernel
def _bound_by_pairs(ctx: Context, at: int, size: int, live: int, turns: int, cash: int, cheapest: int) -> int:
    """The bound for the rows that have a partner or no group. `unpaired` gets the weights of the others, by group."""
    total = 0
    for place in range(at, at + size):
        name, bound, partners = name_at(ctx, place), 0, 0
        first, last = ctx.overlap_starts[name], ctx.overlap_starts[name + 1]
        if size <= _ALL_PAIRS_UP_TO:
            first, last = at, at + size
        if _is_alone(ctx, place, at + size):
            for link in range(last - 1, first - 1, -1):  # the vaguest names come last
                other = link if size <= _ALL_PAIRS_UP_TO else ctx.places[ctx.overlaps[link]] - 1
                if other != NONE and other != place and _is_alone(ctx, other, at + size):
                    bound = max(bound, _pair(ctx, place, other, live, turns, cash))
                    partners += 1
                    if partners == _MOST_PARTNERS:
                        break
        if bound >= ctx.infinite:
            return ctx.infinite
        if cash == WORST:
            total = max(total, bound)
        elif partners or ctx.groups[name] == NONE:
            total += max(bound, cheapest * ctx.weights[place])
        else:
            ctx.unpaired[ctx.groups[name]] += ctx.weights[place]
    return total


@kernel
def _pair(ctx: Context, place: int, other: int, live: int, turns: int, cash: int) -> int:
    """What the row at `place` pays to be told from the other. At worst each reply fits both rows if any does."""
    tests, count = ctx.tests, 0  # three words each: the cost, the values allowed, and those of them that rule out
    differing = all_costs = last_costs = 0
    parting = ctx.infinite
    for index in range(live):
        column = ctx.live[index]
        start, end = entries(ctx, ctx.rows[place], column)
        other_start, other_end = entries(ctx, ctx.rows[other], column)
        is_open, allowed = ctx.access[column] == OPEN, end - start
        cost = ctx.costs[column] if is_open else 0
        ruling = allowed - _count_shared(ctx, start, end, other_start, other_end)
        if not ruling and allowed == other_end - other_start:
            continue
        differing, all_costs = differing + (1 if is_open else 0), all_costs + cost
        if not ruling:
            last_costs += cost
        elif ruling == allowed:
            parting = min(parting, cost)
        else:
            to = 3 * count
            while to and cost * allowed * tests[to - 1] < tests[to - 3] * tests[to - 2] * ruling:
                tests[to], tests[to + 1], tests[to + 2] = tests[to - 3], tests[to - 2], tests[to - 1]
                to -= 3
            tests[to], tests[to + 1], tests[to + 2] = cost, allowed, ruling
            count += 1
    can_part = parting < ctx.infinite
    if not can_part and turns != NONE and differing > turns:
        return ctx.infinite
    if cash == WORST:
        return parting if can_part else all_costs
    total, weight = 0, ctx.weights[place]
    for to in range(0, 3 * count, 3):
        if can_part and parting * tests[to + 2] <= tests[to] * tests[to + 1]:
            break
        total += weight * tests[to]
        weight = weight // tests[to + 1] * (tests[to + 1] - tests[to + 2])
    return int(total + weight * (parting if can_part else last_costs))


@inline
def _count_shared(ctx: Context, start: int, end: int, other: int, other_end: int) -> int:
    count = 0
    while start < end and other < other_end:
        value, other_value = ctx.values[start], ctx.values[other]
        count += value == other_value
        start += value <= other_value
        other += value >= other_value
    return count
