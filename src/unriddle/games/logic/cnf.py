"""Formulas as clauses, and the listing of a game's secrets by a SAT solver."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import Array
from unriddle.games.logic.description import Description
from unriddle.games.logic.formula import Count, Formula, Mapped, Variable, walk

TRUE = 1
_LEAST_WORK = 5 * 10**9
_LEAST_BLOCKED = 200
_COUNTS = {1_500: False, 8_192: True}
"""After how many models to ask for a count, and whether to wait for it. Counting a small set can be the slower way."""


class Clauses:
    """Every new variable is defined by an equivalence, so each secret extends to exactly one model."""

    def __init__(self) -> None:
        self.clauses: list[list[int]] = [[TRUE]]
        self.variables = 1
        self._gates: dict[frozenset[int], int] = {}

    def fresh(self) -> int:
        self.variables += 1
        return self.variables

    def secret(self, description: Description) -> dict[str, int]:
        """New variables that obey the constraints."""
        numbers = {name: self.fresh() for name in description.variables}
        self.clauses += [[literal] for literal in self.literals(description.constraints, numbers)]
        return numbers

    def literals(
        self, formulas: Sequence[Formula], secret: Mapping[str, int], mapped: Callable[[Mapped], int] | None = None
    ) -> list[int]:
        """A literal equivalent to each formula, given one for each variable and mapped parameter."""
        known: dict[Formula, int] = {}
        for part in walk(formulas):
            if isinstance(part, Count):
                known[part] = self.count(part.low, part.high, [known[operand] for operand in part.operands])
            elif isinstance(part, Variable):
                known[part] = secret[part.name]
            else:
                assert isinstance(part, Mapped) and mapped
                known[part] = mapped(part)
        return [known[formula] for formula in formulas]

    def count(self, low: int, high: int, literals: Sequence[int]) -> int:
        return -self.any_of([-self.at_least(low, literals), self.at_least(high + 1, literals)])

    def any_of(self, literals: Sequence[int]) -> int:
        literals = [literal for literal in dict.fromkeys(literals) if literal != -TRUE]
        if TRUE in literals or len(literals) < 2:
            return TRUE if TRUE in literals else literals[0] if literals else -TRUE
        # Shared gates let a solver see that two counts of the same literals agree.
        if (key := frozenset(literals)) not in self._gates:
            result = self._gates[key] = self.fresh()
            self.clauses += [[-result, *literals], *([result, -literal] for literal in literals)]
        return self._gates[key]

    def at_least(self, count: int, literals: Sequence[int]) -> int:
        if count <= 0 or count > len(literals):
            return TRUE if count <= 0 else -TRUE
        if count == 1:
            return self.any_of(literals)
        if 2 * count > len(literals) + 1:
            return -self.at_least(len(literals) - count + 1, [-literal for literal in literals])
        reached = [TRUE] + [-TRUE] * count
        for literal in literals:
            steps = itertools.pairwise(reached)
            reached = [TRUE] + [self.any_of([same, -self.any_of([-fewer, -literal])]) for fewer, same in steps]
        return reached[count]


def list_models(
    description: Description, most: int, budget: Budget, is_over: Callable[[bool], bool] = lambda _: False
) -> Array | None:
    """[secret, variable]: its value, with secrets whose first variables are true first.

    None if there are over `most`. A long listing asks `is_over` twice: for a quick count, then a full one.
    A hard query ends at `budget`, and a run of easy ones at `with_grace(budget)`.
    """
    models, latest = [], with_grace(budget)
    for model in _models(description, budget):
        models.append(model)
        if len(models) > most or (len(models) in _COUNTS and is_over(_COUNTS[len(models)])):
            return None
        latest.check()
    values = np.array(models, bool).reshape(len(models), len(description.variables))
    ordered: Array = values[np.lexsort(~values.T[::-1])]
    return ordered


def with_grace(budget: Budget) -> Budget:
    """Extend a small budget for listing the secrets, since nothing can be answered without them."""
    return budget.at_least(_LEAST_WORK)


def _models(description: Description, budget: Budget) -> Iterator[Array]:
    """The values of the variables in each secret, by two queries for each.

    A region is the secrets that obey some fixed literals. The pending regions are disjoint, hold every secret not yet
    found, and each hold exactly one that was found. A second one splits its region on a variable where the two differ.
    """
    from unriddle.games.logic.solvers import QuickSolver

    clauses = Clauses()
    numbers = np.array(list(clauses.secret(description).values()))
    last = int(numbers[-1])

    def values(model: list[int]) -> Array:
        literals, true = np.array(model[:last]), np.zeros(last + 1, bool)
        true[literals[literals > 0]] = True  # a variable that is in no clause may be missing from the model
        found: Array = true[numbers]
        return found

    solver, blocked = QuickSolver(clauses.clauses), set[bytes]()
    if (model := solver.solve([], budget)) is None:
        return
    pending: list[tuple[list[int], Array]] = [([], values(model))]
    yield pending[0][1]
    while pending:
        fixed, known = pending.pop()
        if len(fixed) == len(numbers):
            continue
        # Clauses against the secrets of other regions only slow the solver, so it starts afresh now and then.
        if len(blocked) > max(_LEAST_BLOCKED, len(clauses.clauses) // 10):
            solver, blocked = QuickSolver(clauses.clauses), set()
        literals = np.where(known, numbers, -numbers)
        if known.tobytes() not in blocked:
            blocked.add(known.tobytes())
            solver.add((-literals).tolist())
        if (model := solver.solve(fixed, budget)) is not None:
            other = values(model)
            yield other
            split = int(literals[np.argmax(known != other)])
            pending += [([*fixed, split], known), ([*fixed, -split], other)]
