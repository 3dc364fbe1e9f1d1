"""The one entry to the kernels, and the writing of the best key from the cache."""

import math

from unriddle.jit import entry, kernel
from unriddle.kinds.diagnosis.risk.cache import recall
from unriddle.kinds.diagnosis.risk.context import (
    GRAIN,
    KEY_ROWS_LEFT,
    KEY_SIZE,
    MISS_COST,
    NONE,
    STOPPED,
    Context,
    is_open,
    pop_reply,
    price_of,
    push_reply,
)
from unriddle.kinds.diagnosis.risk.expansion import expand, follow, likeliest
from unriddle.kinds.diagnosis.risk.recursion import improve, prove

EXPAND, IMPROVE, PROVE, WRITE = range(4)


@kernel
def _write(ctx: Context, depth: int, slot: int, level: int) -> int:
    """Append the position's key to `key`. Returns 0 if it does not fit.

    A subtree that saves less than GRAIN for each of its branches gives way to a name. With a `level`, which must be
    exact, any part of the key that the cache has lost is found again.
    """
    position, at = ctx.positions[depth, slot], ctx.counters[KEY_SIZE]
    ctx.counters[KEY_ROWS_LEFT] = rows_left = ctx.counters[KEY_ROWS_LEFT] - ctx.sizes[depth]
    if at == len(ctx.key) or rows_left < 0:
        return 0
    name, best, rest = likeliest(ctx, depth)
    stop, is_forced = ctx.settings[MISS_COST] * rest, depth == 0 and ctx.first != NONE
    if depth:
        position["weight"], position["stop"], position["upper"] = best + rest, stop, stop
        position["lower"] = stop if depth == ctx.max_questions else 0.0
        recall(ctx, position)
    if level and stop > ctx.settings[GRAIN] and is_open(position, 0.0):
        prove(ctx, depth, slot, level, math.inf)
    column = ctx.first if is_forced else position["question"]
    if column != NONE and (is_forced or stop - position["upper"] > ctx.settings[GRAIN]):
        start, end = ctx.table.slot_starts[column], ctx.table.slot_starts[column + 1]
        if end - start >= len(ctx.key):
            return 0
        ctx.counters[KEY_SIZE] = at + 1
        cost, miss, fits = price_of(ctx, column) * (best + rest), 0.0, 1
        for reply in range(start, end):
            push_reply(ctx, depth, column, reply)
            if ctx.sizes[depth + 1]:
                place = ctx.counters[KEY_SIZE]
                follow(ctx, position, reply, ctx.positions[depth + 1, reply])
                fits = _write(ctx, depth + 1, reply, level)
                if fits:
                    ctx.key[place]["value"] = reply - start
                    cost, miss = cost + ctx.key[place]["cost"], miss + ctx.key[place]["miss"]
            pop_reply(ctx, column)
            if not fits:
                return 0
        saving = stop - cost - ctx.settings[MISS_COST] * miss
        if is_forced or saving > ctx.settings[GRAIN] * (ctx.counters[KEY_SIZE] - at - 1):
            branch = ctx.key[at]
            branch["column"], branch["end"], branch["cost"], branch["miss"] = column, ctx.counters[KEY_SIZE], cost, miss
            return 1
    leaf = ctx.key[at]
    leaf["column"], leaf["name"], leaf["end"], leaf["cost"], leaf["miss"] = NONE, name, at + 1, 0.0, rest
    ctx.counters[KEY_SIZE], ctx.counters[KEY_ROWS_LEFT] = at + 1, rows_left
    return 1


@entry
def enter(ctx: Context, task: int, number: int) -> int:
    """At the root. `number` is the stage or the level. EXPAND counts the questions, and WRITE says if the key fits."""
    ctx.counters[STOPPED] = 0
    root = len(ctx.sizes) * 0  # a literal would have Numba compile each kernel twice
    if task == EXPAND:
        return expand(ctx, root, ctx.positions[0, 0])
    if task == IMPROVE:
        return improve(ctx, root, root, number)
    if task == PROVE:
        return prove(ctx, root, root, number, math.inf)
    ctx.counters[KEY_SIZE] = 0
    return _write(ctx, root, root, number)
