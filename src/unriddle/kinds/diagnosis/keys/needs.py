"""What must come before a question: steps that are paid once on a path, and replies to other questions.

A question that only pays for steps is never worth asking, since they cost the same later. One that tells nothing may
still open another, so the dice of `find_live` are asked where they do.
"""

from unriddle.jit import inline, kernel
from unriddle.kinds.diagnosis.keys.context import Context, entries

CLOSED, LATER, OPEN = range(3)
"""Whether a column can be asked: never, perhaps after other questions, or now."""


@inline
def unpaid(ctx: Context, column: int) -> int:
    """The cost of the steps that the column still needs."""
    cost = 0
    for link in range(ctx.step_starts[column], ctx.step_starts[column + 1]):
        if not ctx.paid[ctx.step_numbers[link]]:
            cost += ctx.step_costs[ctx.step_numbers[link]]
    return cost


@inline
def count_asking(ctx: Context, column: int, times: int) -> None:
    """Note that the path asks about the column, or with -1 that it no longer does."""
    ctx.asked[column] += times
    for link in range(ctx.step_starts[column], ctx.step_starts[column + 1]):
        ctx.paid[ctx.step_numbers[link]] += times


@inline
def _fits(ctx: Context, condition: int, value: int) -> bool:
    return bool(ctx.condition_values[condition * ctx.most_values + value])


@kernel
def mark_needs(ctx: Context, half: int) -> int:
    """Half the fingerprint of the steps that are paid, and of the conditions that have held or failed."""
    mark = 0
    for step in range(ctx.step_count):
        if ctx.paid[step]:
            mark ^= ctx.need_marks[2 * step + half]
    for condition in range(ctx.condition_starts[ctx.column_count]):
        column = ctx.condition_columns[condition]
        if ctx.asked[column]:
            outcome = 2 * condition + (1 if _fits(ctx, condition, ctx.low[column]) else 0)
            mark ^= ctx.need_marks[2 * (ctx.step_count + outcome) + half]
    return mark


@kernel
def drop_closed(ctx: Context, at: int, size: int, live: int) -> int:
    """Set `access`, take the closed columns out of `live`, and count the rest. Some of those may prove closed too."""
    for index in range(ctx.dependent_count):
        column, access = ctx.dependents[index], OPEN
        for condition in range(ctx.condition_starts[column], ctx.condition_starts[column + 1]):
            other = ctx.condition_columns[condition]
            if not _may_fit(ctx, at, size, condition):
                access = CLOSED
            elif not ctx.asked[other]:
                access = min(access, ctx.access[other], LATER)
        ctx.access[column] = access
    count = 0
    for index in range(live):
        if ctx.access[ctx.live[index]] != CLOSED:
            ctx.live[count] = ctx.live[index]
            count += 1
    return count


@inline
def _may_fit(ctx: Context, at: int, size: int, condition: int) -> bool:
    for place in range(at, at + size):
        start, end = entries(ctx, ctx.rows[place], ctx.condition_columns[condition])
        for entry in range(start, end):
            if _fits(ctx, condition, ctx.values[entry]):
                return True
    return False


@kernel
def list_askable(ctx: Context, live: int) -> int:
    """Change `live` to the open columns that are live or lead to one that is, and count them. There is at least one."""
    for index in range(live):
        ctx.wanted[ctx.live[index]] = 1
    for index in range(ctx.dependent_count - 1, -1, -1):
        column = ctx.dependents[index]
        if ctx.wanted[column]:
            for condition in range(ctx.condition_starts[column], ctx.condition_starts[column + 1]):
                if not ctx.asked[ctx.condition_columns[condition]]:
                    ctx.wanted[ctx.condition_columns[condition]] = 1
    count = 0
    for column in range(ctx.column_count):
        if ctx.wanted[column] and ctx.access[column] == OPEN:
            ctx.live[count] = column
            count += 1
        ctx.wanted[column] = 0
    return count
