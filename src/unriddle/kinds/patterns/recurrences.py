"""The two passes over all equations: one finds values, and the other checks formulas. Both use whole numbers only."""

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline
from unriddle.kinds.patterns.form_store import TOTAL
from unriddle.kinds.patterns.system import System

NO_IDENTITY = -1


@entry
def evaluate(system: System, measure: int, order: Array, sizes: Array, values: Array, m: int) -> None:
    """Fill `values[m]` from the rows before it. `order` has the patterns by their number of clauses."""
    for pattern in order:
        best = 1 << 62 if sizes[pattern] else 0
        for equation in range(system.firsts[pattern], system.firsts[pattern + 1]):
            if system.fresh[equation] <= m:
                cost, below = int(system.finite[equation, measure]), values[m - system.fresh[equation]]
                for child in system.children[equation]:
                    if child < 0:
                        break
                    cost = cost + below[child] if measure == TOTAL else max(cost, below[child])
                best = min(best, cost + (sizes[pattern] if measure == TOTAL else 1))
        values[m, pattern] = best


@entry
def check(system: System, measure: int, sizes: Array, formulas: Array, slack: Array, failures: Array) -> int:
    """The step of the induction, for one residue of m. Return the number of failures, and list the first.

    `sizes[pattern]` and `formulas[fresh, pattern]` are polynomials in k, at m = first + k * period and at m - fresh.
    Each is given by its coefficients of C(k, 0), C(k, 1), ..., and is surely not negative for any k if none of them is.
    A failure is a pattern and an equation that may be less than its formula, or `NO_IDENTITY` if none equals it.
    """
    count = 0
    for pattern in range(len(sizes)):
        own, has_identity = formulas[0, pattern], False
        for equation in range(system.firsts[pattern], system.firsts[pattern + 1]):
            below, finite = formulas[system.fresh[equation]], system.finite[equation, measure]
            if measure == TOTAL:
                for j in range(len(slack)):
                    slack[j] = sizes[pattern, j] - own[j]
                slack[0] += finite
                for child in system.children[equation]:
                    for j in range(len(slack) * (child >= 0)):
                        slack[j] += below[child, j]
                at_least, at_most = _signs(slack)
            else:  # a greatest term is at least the formula if some term is, and at most if all are
                for j in range(len(slack)):
                    slack[j] = (1 + finite) * (j == 0) - own[j]
                at_least, at_most = _signs(slack)
                for child in system.children[equation]:
                    if child >= 0:
                        for j in range(len(slack)):
                            slack[j] = (j == 0) + below[child, j] - own[j]
                        more, less = _signs(slack)
                        at_least, at_most = at_least or more, at_most and less
            has_identity |= at_least and at_most
            if not at_least:
                count = _fail(failures, count, pattern, equation)
        if not has_identity:
            count = _fail(failures, count, pattern, NO_IDENTITY)
    return count


@inline
def _signs(coefficients: Array) -> tuple[bool, bool]:
    least = most = 0
    for coefficient in coefficients:
        least, most = min(least, coefficient), max(most, coefficient)
    return least == 0, most == 0


@inline
def _fail(failures: Array, count: int, pattern: int, equation: int) -> int:
    if count < len(failures):
        failures[count, 0], failures[count, 1] = pattern, equation
    return count + 1
