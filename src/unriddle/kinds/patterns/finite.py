"""The least total or worst case of a finite form, by branch and bound over every question.

A question with k cells, of n candidates, totals at least 3n - k, less one if it can win: each cell finishes at most one
candidate with the next guess. It finishes within two guesses only if k = n.
"""

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.kinds.patterns.form_store import LEVELS, TOTAL, FormStore, clauses_of, partition
from unriddle.kinds.patterns.forms import form_of

_NONE = 1 << 14


@inline
def _bound(s: FormStore, clauses: Array, question: int, measure: int) -> int:
    seen = cells = 0
    for clause in clauses:
        bit = 1 << s.replies[clause, question]
        cells += not seen & bit
        seen |= bit
    if cells < 2:
        return _NONE
    if measure == TOTAL:
        return int(3 * len(clauses) - cells - (seen >> (s.sizes.shape[1] - 1)))
    return 2 + (cells < len(clauses))


@inline
def _least(size: int, measure: int) -> int:
    return 2 * size - 1 if measure == TOTAL else min(size, 2)


@inline
def _is_obvious(s: FormStore, clauses: Array, measure: int) -> bool:
    """Whether guessing some candidate attains `_least`."""
    for clause in clauses:
        if _bound(s, clauses, clause, measure) == _least(len(clauses), measure):
            return True
    return len(clauses) == 1


@kernel
def cost_of(s: FormStore, level: int, number: int, measure: int) -> int:
    form, clauses = s.forms[number], clauses_of(s, number)
    if form.cost[measure] or not number:
        return int(form.cost[measure])
    if level == LEVELS:
        s.state.full = 1
        return 0
    if _is_obvious(s, clauses, measure):
        form.cost[measure] = _least(len(clauses), measure)
        return int(form.cost[measure])

    questions, bounds, target = s.questions[: s.ends[form.colours]], s.bounds[level], _NONE
    for rank, question in enumerate(questions):
        bounds[rank] = _bound(s, clauses, question, measure) if s.extras[question] <= form.dead else _NONE
        target = min(target, bounds[rank])
    best = _NONE
    while target < best and not s.state.full:
        for rank, question in enumerate(questions):
            if bounds[rank] != target or target >= best:
                continue
            partition(s, level, clauses, question)
            cost = target
            for label in range(s.sizes.shape[1] - 1):
                cell = s.cells[level, label, : s.sizes[level, label]]
                if cost < best and len(cell) > 2 and not _is_obvious(s, cell, measure):
                    dead = min(form.dead + form.colours - _colours(s, cell), s.state.ample)
                    below = cost_of(s, level + 1, form_of(s, cell, dead), measure)
                    cost = cost + below - _least(len(cell), TOTAL) if measure == TOTAL else max(cost, below + 1)
            best = min(best, cost)
        target += 1
    form.cost[measure] = best
    return best


@inline
def _colours(s: FormStore, clauses: Array) -> int:
    seen = count = 0
    for clause in clauses:
        for colour in s.digits[clause]:
            count += not seen >> colour & 1
            seen |= 1 << colour
    return count


@entry
def solve_finite(s: FormStore, forms: Array, measure: int, out: Array) -> None:
    """The cost of each finite form, and 0 for each pattern."""
    for i, form in enumerate(forms):
        out[i] = cost_of(s, 0, form, measure) if s.forms[form].number < 0 else 0
