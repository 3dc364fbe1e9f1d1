"""SAT queries in which an experiment's parameters are unknowns, so that one query covers all its cases."""

import itertools
from collections.abc import Mapping, Sequence

from unriddle.budget import Budget
from unriddle.games.logic.cnf import TRUE, Clauses
from unriddle.games.logic.description import Description, Experiment
from unriddle.games.logic.formula import Mapped

Secret = Mapping[str, int]
"""A literal for each variable of the game."""

_HINTED = 4


class Query(Clauses):
    """Clauses with an incremental solver."""

    def __init__(self, description: Description) -> None:
        from unriddle.games.logic.solvers import Solver

        super().__init__()
        self.description = description
        self._solver, self._given = Solver(), 0
        self._true: set[int] = set()

    def solve(self, budget: Budget, assumptions: Sequence[int] = ()) -> bool:
        """A query that needs next to no search is answered even after the budget."""
        self._solver.add(self.clauses[self._given :])
        self._given = len(self.clauses)
        model = self._solver.solve(assumptions, budget)
        self._true = set(model or ())
        return model is not None

    def core(self) -> set[int]:
        """The assumptions that the last query failed on."""
        return self._solver.core()

    def holds(self, literal: int) -> bool:
        # A variable that is in no clause may be missing from the model.
        return (abs(literal) in self._true) == (literal > 0)

    def values(self, secret: Secret) -> list[bool]:
        return [self.holds(literal) for literal in secret.values()]

    def symbols(self, choices: Sequence[Sequence[int]]) -> tuple[int, ...]:
        return tuple(next(at for at, literal in enumerate(row) if self.holds(literal)) for row in choices)

    def differ(self, first: Sequence[int], second: Sequence[int]) -> int:
        pairs = zip(first, second, strict=True)
        return self.any_of([-self.any_of([-s * a, s * b]) for a, b in pairs for s in (1, -1)])

    def parameters(self, experiment: Experiment) -> list[list[int]]:
        """[parameter, symbol]: whether it is chosen, under the experiment's rules."""
        choices = [[self.fresh() for _ in self.description.alphabet] for _ in range(experiment.arity)]
        reached = [self._at_most_one(row) for row in choices]
        self.clauses += [row or [-TRUE] for row in choices]
        for group in experiment.distinct:
            for column in zip(*(choices[i - 1] for i in set(group)), strict=True):
                self._at_most_one(column)
        for chain in experiment.sorted:
            for i, j in itertools.pairwise(chain):
                self.clauses += [[a, -b] for a, b in zip(reached[i - 1], reached[j - 1], strict=True)]
        return choices

    def _at_most_one(self, literals: Sequence[int]) -> list[int]:
        """[k]: whether one of the literals up to the k-th holds."""
        reached = [-TRUE]
        for literal in literals:
            self.clauses.append([-reached[-1], -literal])
            reached.append(self.any_of([reached[-1], literal]))
        return reached[1:]

    def open_outcomes(self, experiment: Experiment, secret: Secret, choices: Sequence[Sequence[int]]) -> list[int]:
        """A literal for each outcome, where the parameters are unknown."""
        mapped: dict[str, dict[int, int]] = {}

        def leaf(formula: Mapped) -> int:
            known = mapped.setdefault(formula.mapping, {})
            if formula.parameter not in known:
                value = known[formula.parameter] = self.fresh()
                names = self.description.mappings[formula.mapping]
                for chosen, name in zip(choices[formula.parameter - 1], names, strict=True):
                    self.clauses += [[-chosen, -value, secret[name]], [-chosen, value, -secret[name]]]
            return known[formula.parameter]

        outcomes = self.literals([outcome.formula for outcome in experiment.outcomes], secret, leaf)
        # Distinct symbols show no more true variables than there are. A solver is slow to see that by itself.
        for (mapping, known), group in itertools.product(mapped.items(), experiment.distinct):
            shown = [known[i] for i in sorted(set(group)) if i in known]
            there = [secret[name] for name in self.description.mappings[mapping]]
            for count in range(2, min(len(shown), _HINTED) + 1):
                self.clauses.append([-self.at_least(count, shown), self.at_least(count, there)])
        return outcomes

    def outcomes(self, experiment: Experiment, secret: Secret, symbols: Sequence[int]) -> list[int]:
        """A literal for each outcome, where the parameters are given."""

        def leaf(formula: Mapped) -> int:
            return secret[self.description.mappings[formula.mapping][symbols[formula.parameter - 1]]]

        return self.literals([outcome.formula for outcome in experiment.outcomes], secret, leaf)

    def rivals(self) -> tuple[Secret, Secret]:
        """Two secrets with different answers."""
        a, b = self.secret(self.description), self.secret(self.description)
        target = self.description.target
        self.clauses.append([self.differ([a[name] for name in target], [b[name] for name in target])])
        return a, b


def find_flaw(
    description: Description, experiment: Experiment, budget: Budget
) -> tuple[list[bool], tuple[int, ...]] | None:
    """A secret's values and a legal list of symbols for which other than one outcome holds."""
    # Many experiments are sound whatever their parameters stand for, which is far quicker to prove.
    for is_exact in (False, True):
        query = Query(description)
        secret = query.secret(description)
        choices = query.parameters(experiment) if is_exact else [[-TRUE] * len(description.alphabet)] * experiment.arity
        outcomes = query.open_outcomes(experiment, secret, choices)
        query.clauses.append([-query.count(1, 1, outcomes)])
        if not query.solve(budget):
            return None
    return query.values(secret), query.symbols(choices)


class Separator:
    """Finds a case of one experiment on which two given secrets differ."""

    def __init__(self, description: Description, experiment: Experiment) -> None:
        query = self._query = Query(description)
        self._secrets = [{name: query.fresh() for name in description.variables} for _ in range(2)]
        self._choices = query.parameters(experiment)
        a, b = (query.open_outcomes(experiment, secret, self._choices) for secret in self._secrets)
        query.clauses.append([query.differ(a, b)])

    def separate(self, pair: Sequence[Sequence[bool]], budget: Budget) -> tuple[int, ...] | None:
        fixed = [
            literal if value else -literal
            for secret, values in zip(self._secrets, pair, strict=True)
            for literal, value in zip(secret.values(), values, strict=True)
        ]
        return self._query.symbols(self._choices) if self._query.solve(budget, fixed) else None
