"""Lower bounds on the risk of a position that has not been searched. Both are for a position of weight 1.

By price. A key names a name at once, or pays at least the least cost of a column.

By information. Let the names have the entropy H, and let a key cost c on average and miss with the chance m. Take any
rate r > 0. A reply tells at most its column's capacity, and a column is asked at most once. So all replies tell at most
r c + surplus, where the surplus sums what the columns' capacities exceed r times their costs by. By Fano's inequality
they must tell at least H - h(m) - m log(n - 1) for n names. The most that h(m) + m log(n - 1) - r C m can be, for the
miss cost C, is slack = log(1 + (n - 1) exp(-r C)). Together: c + C m >= (H - surplus - slack) / r.
"""

import math

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import kernel
from unriddle.kinds.diagnosis.risk.context import NONE, Context, Layout

_ROUNDING = 1e-11  # nats: far more than the error of a computed entropy


def slacks(table: Layout, miss_cost: float) -> Array:
    """[column]: the slack at that column's own rate."""
    rates = table.capacities / np.where(table.costs > 0, table.costs, 1)
    found: Array = np.log1p((table.name_count - 1) * np.exp(-rates * miss_cost)) + _ROUNDING
    return found


@kernel
def choose_rate(ctx: Context, entropy: float) -> tuple[float, float]:
    """The rate of the column that gives the best bound for this entropy, and its surplus plus its slack."""
    table = ctx.table
    best, best_rate, best_allowance = -math.inf, 1.0, math.inf
    capacity, cost = 0.0, 0.0
    for column in table.by_rate:
        if ctx.replies[column] != NONE:
            continue
        if table.costs[column] > 0 and table.capacities[column] > 0:
            rate = table.capacities[column] / table.costs[column]
            allowance = capacity - rate * cost + ctx.slacks[column]
            if (entropy - allowance) / rate > best:
                best, best_rate, best_allowance = (entropy - allowance) / rate, rate, allowance
        capacity += table.capacities[column]
        cost += table.costs[column]
    return best_rate, best_allowance


@kernel
def least_costs(ctx: Context) -> tuple[float, float]:
    """The two least among the columns that were not asked."""
    least, second = math.inf, math.inf
    for column in range(len(ctx.replies)):
        if ctx.replies[column] == NONE:
            cost = ctx.table.costs[column]
            least, second = min(least, cost), min(second, max(least, cost))
    return least, second
