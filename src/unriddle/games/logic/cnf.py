"""Formulas as clauses, and the listing of a game's secrets by a SAT solver."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from unriddle.games.game import Array
from unriddle.games.logic.description import Description
from unriddle.games.logic.formula import Count, Formula, Variable, walk

TRUE = 1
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

        def leaf(formula: Formula) -> int:
            assert isinstance(formula, Variable)
            return numbers[formula.name]

        self.clauses += [[literal] for literal in self.literals(description.constraints, leaf)]
        return numbers

    def literals(self, formulas: Sequence[Formula], leaf: Callable[[Formula], int]) -> list[int]:
        """A literal equivalent to each formula, given one for each variable and mapped parameter."""
        known: dict[Formula, int] = {}
        for part in walk(formulas):
            if isinstance(part, Count):
                known[part] = self.count(part.low, part.high, [known[operand] for operand in part.operands])
            else:
                known[part] = leaf(part)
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


def list_models(description: Description, most: int, is_over: Callable[[bool], bool] = lambda _: False) -> Array | None:
    """[secret, variable]: its value, with secrets whose first variables are true first.

    None if there are over `most`. A long listing asks `is_over`, first in haste and then patiently.
    """
    from pysat.solvers import Solver

    clauses = Clauses()
    numbers = list(clauses.secret(description).values())
    models = []
    with Solver(name="minisat22", bootstrap_with=clauses.clauses) as solver:
        # Depth first under assumptions: a clause against each model found would slow every later call.
        pending: list[list[int]] = [[]]
        while pending:
            fixed = pending.pop()
            if solver.solve(assumptions=fixed):
                true = set(solver.get_model()[: numbers[-1]])
                model = [number if number in true else -number for number in numbers]
                models.append(model)
                if len(models) > most or (len(models) in _COUNTS and is_over(_COUNTS[len(models)])):
                    return None
                pending += [[*model[:at], -model[at]] for at in range(len(fixed), len(model))]
    values = np.array(models, np.int32).reshape(len(models), len(numbers)) > 0
    ordered: Array = values[np.lexsort(~values.T[::-1])]
    return ordered
