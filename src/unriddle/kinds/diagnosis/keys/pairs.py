"""The bound by pairs, for names that share a reading.

Take two rows, each the only one of its name. Play on a reading of the first goes on until the second is ruled out, or
else until every column in which they differ has been asked about. Let one question reveal a whole column, which only
helps. The columns are independent, so the cheapest order is by cost over the chance of ruling the second row out:
exchanging two neighbours that are out of that order never costs more. A column that is not open may never be asked,
so the pair gets it for nothing.
"""

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import NONE, WORST, Context, entries, name_at
from unriddle.kinds.diagnosis.keys.needs import OPEN

_MOST_PARTNERS = 3


@inline
def _is_alone(ctx: Context, place: int, end: int) -> bool:
    name = name_at(ctx, place)
    return bool(ctx.places[name] == place + 1 and (place + 1 == end or name_at(ctx, place + 1) != name))


@kernel
def bound_by_partners(ctx: Context, place: int, end: int, live: int, turns: int, cash: int) -> int:
    """What the row at `place` pays at least, or NONE if it has no partner. `places` must be set."""
    name, bound, partners = name_at(ctx, place), NONE, 0
    if _is_alone(ctx, place, end):
        for link in range(ctx.overlap_starts[name + 1] - 1, ctx.overlap_starts[name] - 1, -1):  # the vaguest first
            other = ctx.places[ctx.overlaps[link]] - 1
            if other != NONE and _is_alone(ctx, other, end):
                bound = max(bound, _pair(ctx, place, other, live, turns, cash))
                partners += 1
                if partners == _MOST_PARTNERS:
                    break
    return bound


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
