"""The questions of a position, scored by what they tell about the name for their cost. The greedy key asks the best."""

from math import log2

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import NONE, Context, entries, name_at
from unriddle.kinds.diagnosis.keys.needs import unpaid

LEAST_SHARE = 1e-6  # so that rows without weight are told apart sensibly too
LEAST_COST, LEAST_GAIN = 1e-6, 1e-12
TIE = 1e-9  # rounding must not break a tie


@inline
def _spread(mass: float) -> float:
    return -mass * log2(mass) if mass > 0 else 0.0


@kernel
def list_questions(ctx: Context, at: int, size: int, live: int, top: int, weight: int) -> int:
    """Push the questions about the live columns, and return the new top. With `weight` 0 all rows count alike."""
    for index in range(live):
        column = ctx.live[index]
        least, greatest = ctx.high[column], ctx.low[column]
        first, last, total, name_total, name_entropy = least, greatest, 0.0, 0.0, 0.0
        for place in range(at, at + size):
            share = ctx.weights[place] / weight + LEAST_SHARE if weight else 1 / size
            start, end = entries(ctx, ctx.rows[place], column)
            for entry in range(start, end):
                ctx.name_mass[ctx.values[entry]] += share / (end - start)
            first, last, name_total = min(first, ctx.values[start]), max(last, ctx.values[end - 1]), name_total + share
            if place + 1 == at + size or name_at(ctx, place + 1) != name_at(ctx, place):
                name_entropy += _add_name(ctx, column, first, last, name_total)
                least, greatest, total = min(least, first), max(greatest, last), total + name_total
                first, last, name_total = ctx.high[column], ctx.low[column], 0.0
        below, entropy = 0.0, -_spread(total)
        for value in range(least, greatest + 1):
            below += ctx.mass[value]
            if not ctx.is_numeric[column]:
                entropy += _spread(ctx.mass[value])
            elif ctx.mass[value] and value < greatest:
                gain = _spread(below) + _spread(total - below) - _spread(total) - ctx.entropy[value]
                top = _push(ctx, top, column, value, gain)
            ctx.mass[value] = ctx.entropy[value] = 0.0
        if not ctx.is_numeric[column]:
            top = _push(ctx, top, column, NONE, entropy - name_entropy)
    return top


@inline
def _add_name(ctx: Context, column: int, first: int, last: int, total: float) -> float:
    """Move one name's mass into `mass`. The entropy of its reply is returned, or added to `entropy` by threshold."""
    below = entropy = 0.0
    for value in range(first, last + 1):
        mass, ctx.name_mass[value] = ctx.name_mass[value], 0.0
        ctx.mass[value] += mass
        below += mass
        if ctx.is_numeric[column] and value < last:
            ctx.entropy[value] += _spread(below) + _spread(total - below) - _spread(total)
        elif not ctx.is_numeric[column] and first < last:
            entropy += _spread(mass) - mass / total * _spread(total)
    return entropy


@inline
def _push(ctx: Context, top: int, column: int, threshold: int, gain: float) -> int:
    if top < ctx.stack:  # otherwise the caller stops the search
        ctx.columns[top], ctx.thresholds[top] = column, threshold
        ctx.scores[top] = max(gain, LEAST_GAIN) / (ctx.costs[column] + unpaid(ctx, column) + LEAST_COST)
    return top + 1


@kernel
def bring_best(ctx: Context, place: int, end: int) -> None:
    """Swap the best of the questions from `place` on to that place."""
    best = place
    for other in range(place + 1, end):
        if _is_before(ctx, other, best):
            best = other
    swap(ctx, place, best)


@inline
def _is_before(ctx: Context, one: int, other: int) -> bool:
    """A tie goes to the first in the table, so the order does not depend on which questions were dropped."""
    if ctx.scores[one] > ctx.scores[other] * (1 + TIE) or ctx.scores[other] > ctx.scores[one] * (1 + TIE):
        return bool(ctx.scores[one] > ctx.scores[other])
    if ctx.columns[one] != ctx.columns[other]:
        return bool(ctx.columns[one] < ctx.columns[other])
    return bool(ctx.thresholds[one] < ctx.thresholds[other])


@inline
def swap(ctx: Context, place: int, other: int) -> None:
    ctx.columns[place], ctx.columns[other] = ctx.columns[other], ctx.columns[place]
    ctx.thresholds[place], ctx.thresholds[other] = ctx.thresholds[other], ctx.thresholds[place]
    ctx.scores[place], ctx.scores[other] = ctx.scores[other], ctx.scores[place]
