"""The `Reasoner` of a game in the language, which asks a SAT solver."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.games.arrays import Array, History
from unriddle.games.logic.cnf import with_grace
from unriddle.games.logic.counter import count_models
from unriddle.games.logic.description import Experiment
from unriddle.games.logic.formula import holds, walk
from unriddle.games.logic.logic_rules import LogicRules
from unriddle.games.logic.queries import Query, Secret, Separator, find_flaw
from unriddle.games.offers import Counterexample, Reasoner

Case = tuple[Experiment, tuple[int, ...]]

_WORK_PER_CASE, _WORK_PER_PART = 100_000, 100
_SAMPLES = 400
_NEIGHBOURS = 256
_PARTS_PER_ROUND = 4_000  # of formulas, added to the query for confused secrets
_MOST_SCORED = 20_000_000  # pairs of a secret and a guess
_MOST_GUESSES = 100_000


class SatReasoner(Reasoner):
    def __init__(self, game: LogicRules) -> None:
        self._game, self.description = game, game.description
        self._target = np.isin(game.description.variables, game.description.target)

    def experiment_of(self, guess: str) -> Experiment:
        return self._game._split(guess)[0]

    @property
    def is_listed(self) -> bool:
        """Whether the secrets are few enough to list."""
        return self._game._models is not None

    def list_secrets(self, budget: Budget) -> None:
        latest = with_grace(budget)
        self._game._list_secrets(budget)
        if not self.is_listed and self._game._count_by(latest) is None:
            latest.check()

    def is_listed_by(self, budget: Budget) -> bool:
        try:
            self._game._list_secrets(budget)
        except OutOfBudgetError:
            return False
        return self.is_listed

    @property
    def asks_all(self) -> bool:
        return bool(self._target.all())

    # Candidates

    def count(self, history: History, budget: Budget) -> int:
        query, secret = self._position(history)
        return count_models(query, list(secret.values()), budget) if query.solve(budget) else 0

    def count_answers(self, history: History, budget: Budget) -> int:
        if not history and self._game._has_tried_listing and self.is_listed:
            return len(np.unique(np.packbits(self._game._values[:, self._target], axis=1), axis=0))
        query, secret = self._position(history)
        target = [secret[name] for name in self.description.target]
        return count_models(query, target, budget) if query.solve(budget) else 0

    def candidates(self, history: History, most: int, budget: Budget) -> list[str] | None:
        query, secret = self._position(history)
        found: list[list[bool]] = []
        while query.solve(budget):
            budget.check()
            if len(found) == most:
                return None
            found.append(query.values(secret))
            query.clauses.append([-literal if query.holds(literal) else literal for literal in secret.values()])
        return [self._game._secret_name(values) for values in sorted(found, reverse=True)]

    def witnesses(self, history: History, budget: Budget) -> list[str]:
        query, secret = self._position(history)
        found: list[str] = []
        while len(found) < 2 and query.solve(budget):
            found.append(self._game._secret_name(query.values(secret)))
            target = (secret[name] for name in self.description.target)
            query.clauses.append([-literal if query.holds(literal) else literal for literal in target])
        return found

    def sample(self, history: History, budget: Budget) -> list[str]:
        query, secret = self._position(history)
        chance, found = random.Random(0), []
        with suppress(OutOfBudgetError):
            for _ in range(_SAMPLES):
                budget.check()
                wishes = [chance.choice((literal, -literal)) for literal in secret.values()]
                chance.shuffle(wishes)
                while not query.solve(budget, wishes):
                    if not (core := query.core()):
                        return []
                    wishes.remove(next(wish for wish in reversed(wishes) if wish in core))
                found.append(self._game._secret_name(query.values(secret)))
        return found

    def _position(self, history: History) -> tuple[Query, Secret]:
        query = Query(self.description)
        secret = query.secret(self.description)
        for guess, reply in history:
            experiment, symbols = self._game._split(guess)
            outcomes = zip(experiment.outcomes, query.outcomes(experiment, secret, symbols), strict=True)
            query.clauses.append([literal for outcome, literal in outcomes if outcome.name == reply])
        return query, secret

    # Guesses

    def replies(self, guess: str) -> Sequence[str]:
        return self._game.replies_to(guess)

    def choose(self, candidates: Sequence[str], score: Callable[[Array, Array], Array], budget: Budget) -> str | None:
        """From a case of each experiment that tells the first two apart, climb to the one with the best score."""
        values = np.array([np.isin(self.description.variables, secret.split()) for secret in candidates])
        answers = np.unique(values[:, self._target], axis=0, return_inverse=True)[1].ravel()
        found: list[tuple[float, Case]] = []
        try:
            for experiment, symbols in self._separations(values[:2].tolist(), {}, budget):
                best = -1.0
                while True:
                    cases = [symbols, *self._neighbours(experiment, symbols, _NEIGHBOURS)]
                    scores = score(self._game._outcomes(experiment, cases, values), answers)
                    if scores.max() <= best + 1e-9:
                        break
                    best, symbols = float(scores.max()), cases[int(scores.argmax())]
                    found.append((best, (experiment, symbols)))
                    budget.check(len(cases) * (_WORK_PER_CASE + _WORK_PER_PART * self._sizes[experiment.name]))
        except OutOfBudgetError:
            if not found:
                raise
        return self._game._name(*max(found, key=lambda item: item[0])[1]) if found else None

    def _separations(
        self, pair: Sequence[Sequence[bool]], separators: dict[str, Separator], budget: Budget
    ) -> Iterator[Case]:
        """A separator learns from its queries, so none outlives the question that it serves."""
        for experiment in sorted(self.description.experiments, key=lambda e: (e.arity, self._sizes[e.name])):
            if experiment.name not in separators:
                separators[experiment.name] = Separator(self.description, experiment)
            if (symbols := separators[experiment.name].separate(pair, budget)) is not None:
                yield experiment, symbols

    @cached_property
    def _sizes(self) -> dict[str, int]:
        experiments = self.description.experiments
        return {e.name: len(list(walk([outcome.formula for outcome in e.outcomes]))) for e in experiments}

    def _neighbours(self, experiment: Experiment, symbols: tuple[int, ...], most: int) -> list[tuple[int, ...]]:
        """Legal lists with one symbol changed."""
        parameters = self._game._parameters[experiment.name]
        changes = list(itertools.product(range(experiment.arity), range(len(self.description.alphabet))))
        changes = random.Random(repr(symbols)).sample(changes, min(most, len(changes)))
        lists = (parameters.tidied((*symbols[:at], symbol, *symbols[at + 1 :])) for at, symbol in changes)
        return sorted({each for each in lists if each != symbols and parameters.objection(each) is None})

    # The whole game

    def counterexample(self, budget: Budget) -> Counterexample | None:
        experiments, is_decided = sorted(self.description.experiments, key=lambda e: self._sizes[e.name]), True
        for experiment in experiments:
            budget.check()
            # One hard experiment must not hide a plain fault in the next.
            share = budget.share(1 if experiment is experiments[-1] else 0.5)
            try:
                flaw = find_flaw(self.description, experiment, share)
            except OutOfBudgetError:
                is_decided = False
                continue
            if flaw:
                secret, symbols, mappings = self._game._secret_name(flaw[0]), flaw[1], self.description.mappings
                true = set(secret.split())
                names = tuple(o.name for o in experiment.outcomes if holds(o.formula, true, mappings, symbols))
                return Counterexample(secret, self._game._name(experiment, symbols), names)
        if not is_decided:
            raise OutOfBudgetError
        return None

    def confused(self, budget: Budget) -> tuple[str, str] | None:
        """Take two secrets that the guesses so far confuse, and add a guess that does not, until either runs out."""
        guesses: list[Case] = []
        separators: dict[str, Separator] = {}
        for pair in self._listed_pairs(guesses) if self.is_listed else self._solved_pairs(guesses, budget):
            budget.check()
            if (case := next(self._separations(pair, separators, budget), None)) is None:
                return self._game._secret_name(pair[0]), self._game._secret_name(pair[1])
            guesses.append(case)
        return None

    def _listed_pairs(self, guesses: list[Case]) -> Iterator[list[list[bool]]]:
        """Each pair is confused by all of `guesses`, to which the caller adds one in between."""
        values = self._game._values
        answers = np.unique(np.packbits(values[:, self._target], axis=1), axis=0, return_inverse=True)[1].ravel()
        groups = np.zeros(len(values), np.int64)
        while True:
            _, heads, groups = np.unique(groups, return_index=True, return_inverse=True)
            others = np.flatnonzero(answers != answers[heads[groups]])
            if not len(others):
                return
            yield values[[heads[groups[others[0]]], others[0]]].tolist()
            experiment, symbols = guesses[-1]
            cases = [symbols, *self._neighbours(experiment, symbols, 32)]
            for cells in self._game._outcomes(experiment, cases, values):
                groups = np.unique(groups * np.int64(len(experiment.outcomes)) + cells, return_inverse=True)[1]

    def _solved_pairs(self, guesses: list[Case], budget: Budget) -> Iterator[list[list[bool]]]:
        """As `_listed_pairs`. Guesses that differ in one symbol make the last, failing query far easier."""
        query = Query(self.description)
        secrets = query.rivals()
        while query.solve(budget):
            yield [query.values(secret) for secret in secrets]
            experiment, symbols = guesses[-1]
            most = _PARTS_PER_ROUND // self._sizes[experiment.name]
            for case in [symbols, *self._neighbours(experiment, symbols, most)]:
                for a, b in zip(*(query.outcomes(experiment, secret, case) for secret in secrets), strict=True):
                    query.clauses += [[a, -b], [-a, b]]

    def volumes(self) -> Mapping[str, int] | None:
        game = self._game
        if not self.is_listed or game.guess_count > min(_MOST_GUESSES, _MOST_SCORED // game.secret_count):
            return None
        volumes: Counter[str] = Counter()
        for experiment, rows in game._listing:
            cells = game._outcomes(experiment, rows, game._values)
            sizes = {o.name: int((cells == at).sum(axis=1).max(initial=0)) for at, o in enumerate(experiment.outcomes)}
            volumes |= Counter(sizes)
        return volumes
