"""The rules of a description. A guess is an experiment with its symbols; a secret is its true variables."""

import itertools
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import InputError, TooLargeError, unknown
from unriddle.games.arrays import Array
from unriddle.games.game import SHOWN_NAMES, Game
from unriddle.games.logic.checks import words
from unriddle.games.logic.cnf import list_models, with_grace
from unriddle.games.logic.description import Description, Experiment
from unriddle.games.logic.evaluation import outcomes_of
from unriddle.games.logic.formula import holds
from unriddle.games.logic.parameters import Parameters
from unriddle.games.logic.recall import Recall
from unriddle.games.logic.writer import quote
from unriddle.games.offers import Traits
from unriddle.names import counted, listing

NOTHING = "-"
"""The secret in which no variable is true."""
_SHOWN_KINDS = 8
_COUNTING_WORK, _HASTY_WORK = 20 * 10**9, 25 * 10**7


class LogicRules(Game):
    def __init__(self, spec: str, description: Description, text: str | None = None, symmetric: bool = True) -> None:
        """`text` is the game's file, unless the spec alone names it."""
        self.spec, self.goal, self.winning_reply = spec, "determine", None
        self.description, self._text, self._wants_symmetry = description, text, symmetric
        self._experiments = {experiment.name: experiment for experiment in description.experiments}
        self._parameters = {e.name: Parameters(e, len(description.alphabet)) for e in description.experiments}
        self._recalled = {name: Recall() for name in self._experiments}
        self._read: dict[str, tuple[Experiment, tuple[int, ...]]] = {}
        self._known_count: int | None = None
        self._is_uncountable, self._listing_work = False, 0.0

    @cached_property
    def secrets(self) -> Sequence[str]:
        names = np.array(self.description.variables, object)
        return tuple(" ".join(names[row]) or NOTHING for row in self._values)

    @cached_property
    def guesses(self) -> Sequence[str]:
        return tuple(self._name(experiment, row) for experiment, rows in self._listing for row in rows.tolist())

    @property
    def secret_count(self) -> int:
        if self._models is not None:
            return len(self._values)
        if (count := self._count_by(Budget())) is None:
            raise TooLargeError(
                f"{self.spec} has over {limits.MAX_SEARCHED} secrets, and counting them takes too long. `advise` works."
            )
        return count

    @property
    def guess_count(self) -> int:
        return sum(parameters.count for parameters in self._parameters.values())

    def _apply_rules(self, guess: str, secret: str) -> str:
        (experiment, symbols), true = self._split(guess), set(secret.split())
        if symbols:  # such guesses are many, and each is asked of few secrets
            return self._outcome(experiment, symbols, guess, secret, true)
        return self._recalled[experiment.name].get(true, partial(self._outcome, experiment, symbols, guess, secret))

    def _outcome(
        self, experiment: Experiment, symbols: Sequence[int], guess: str, secret: str, true: Container[str]
    ) -> str:
        found = [o.name for o in experiment.outcomes if holds(o.formula, true, self.description.mappings, symbols)]
        if len(found) != 1:
            which = f"the outcomes {found[0]!r} and {found[1]!r} both hold" if found else "no outcome holds"
            raise InputError(f"{self.spec} is not well formed: for the secret {secret} and the guess {guess}, {which}.")
        return found[0]

    def parse_guess(self, text: str) -> str:
        return self._name(*self._split(text))

    def parse_reply(self, text: str) -> str:
        return _match("outcome", text, [o.name for e in self.description.experiments for o in e.outcomes])

    def parse_reply_to(self, guess: str, text: str) -> str:
        return _match("outcome", text, self.replies_to(guess))

    def replies_to(self, guess: str) -> Sequence[str]:
        return tuple(outcome.name for outcome in self._split(guess)[0].outcomes)

    def parse_secret(self, text: str) -> str:
        variables = self.description.variables
        true = {_match("variable", word, variables) for word in re.findall(r"[^\s,]+", text) if word != NOTHING}
        secret = " ".join(name for name in variables if name in true) or NOTHING
        if not all(holds(constraint, true, {}, ()) for constraint in self.description.constraints):
            raise InputError(
                f"{secret} is not a secret of {self.spec}: it breaks a constraint. Name the true variables."
            )
        return secret

    def answer(self, secret: str) -> str:
        return " ".join(name for name in secret.split() if name in self._target) or NOTHING

    def surcharge(self, guess: str, reply: str) -> int:
        return any(outcome.charged for outcome in self._split(guess)[0].outcomes if outcome.name == reply)

    @cached_property
    def traits(self) -> Traits:
        return Traits(("experiment", "experiments"))

    def rules_in_words(self) -> list[str]:
        secrets, experiments = self.secrets, self.description.experiments
        example = self.answer(secrets[len(secrets) // 2])
        lines = [f"There are {len(secrets):,} secrets. An answer names the variables that are true, as in: {example}"]
        if any(experiment.arity for experiment in experiments):
            lines.append(f"The symbols are {listing(self.description.alphabet, SHOWN_NAMES)}.")
            lines.append("An experiment is its name, then its symbols:")
        plain = [experiment.name for experiment in experiments if not experiment.arity]
        kinds = [experiment for experiment in experiments if experiment.arity]
        for kind in kinds[:_SHOWN_KINDS]:
            outcomes = listing([outcome.name for outcome in kind.outcomes], 2 * _SHOWN_KINDS)
            lines.append(f"  {kind.name} and {counted(kind.arity, 'symbol')}. Outcomes: {outcomes}")
        if rest := [kind.name for kind in kinds[_SHOWN_KINDS:]]:
            lines.append(f"  Also {listing(rest, SHOWN_NAMES)}")
        if plain:
            lines.append(
                f"{'These need no symbol' if kinds else 'The experiments are'}: {listing(plain, SHOWN_NAMES)}."
            )
        return lines

    @property
    def _contents(self) -> Mapping[str, Any] | None:
        return None if self._text is None else {"text": self._text}

    @cached_property
    def _target(self) -> frozenset[str]:
        return frozenset(self.description.target)

    def _secret_name(self, values: Iterable[bool]) -> str:
        return " ".join(itertools.compress(self.description.variables, values)) or NOTHING

    def _name(self, experiment: Experiment, symbols: Sequence[int]) -> str:
        return " ".join([experiment.name, *(self.description.alphabet[symbol] for symbol in symbols)])

    def _split(self, text: str) -> tuple[Experiment, tuple[int, ...]]:
        if text not in self._read:
            if len(self._read) > limits.MAX_LISTED_EXPERIMENTS:
                self._read.clear()
            self._read[text] = self._parse(text)
        return self._read[text]

    def _reordered(self, guess: str, reply: str | None) -> tuple[str, str | None]:
        """A row as the game lists it: a weighing with its pans exchanged gets the opposite outcome."""
        experiment, symbols = self._read_symbols(guess)
        if not (mirror := self._mirror(experiment, symbols)):
            return guess, reply
        name, outcomes = mirror
        return name, None if reply is None else outcomes[_match("outcome", reply, [*outcomes])]

    def _mirror(self, experiment: Experiment, symbols: Sequence[int]) -> tuple[str, dict[str, str]] | None:
        """For symbols out of order: the legal guess that asks the same, and what each outcome is called there."""
        parameters = self._parameters[experiment.name]
        if not parameters.objection(symbols) or parameters.objection(ordered := parameters.put_in_order(symbols)):
            return None
        names, images = [outcome.name for outcome in experiment.outcomes], parameters.outcomes_in_order(symbols)
        outcomes = {name: names[image] for name, image in zip(names, images or (), strict=False)}
        # Outcomes that share a name must still share one.
        if not images or any(outcomes[name] != names[image] for name, image in zip(names, images, strict=True)):
            return None
        return self._name(experiment, ordered), outcomes

    def _parse(self, text: str) -> tuple[Experiment, tuple[int, ...]]:
        experiment, symbols = self._read_symbols(text)
        if objection := self._parameters[experiment.name].objection(symbols):
            hint = ""
            if mirror := self._mirror(experiment, symbols):
                changes = [f"{old} becomes {new}" for old, new in mirror[1].items() if old != new]
                hint = f" Its mirror image is: {mirror[0]}." + (f" There {listing(changes, 4)}." if changes else "")
            raise InputError(f"{text[:80]!r} is not a guess: {objection}.{hint}")
        return experiment, symbols

    def _read_symbols(self, text: str) -> tuple[Experiment, tuple[int, ...]]:
        """An experiment's name, then its symbols. The name may be left out where the number of symbols settles it."""
        typed, experiments = words(text), self.description.experiments
        folded = [word.casefold() for word in typed]
        readings = [(e, typed[len(name) :]) for e in experiments if (name := words(e.name)) == typed[: len(name)]]
        readings += [(e, typed[len(n) :]) for e in experiments if (n := words(e.name.casefold())) == folded[: len(n)]]
        is_named = bool(readings)
        readings = sorted(readings, key=lambda reading: len(reading[1])) or [(e, typed) for e in experiments if e.arity]
        fitting = [(e, found) for e, rest in readings if (found := self._symbols(rest, e.arity)) is not None]
        if is_named and not fitting:
            experiment, known = readings[0][0], ", ".join(self.description.alphabet[:12])
            if len(self.description.alphabet) > 12:
                known += ", ..."
            needs = f"{experiment.arity} of the symbols {known}" if experiment.arity else "no symbol"
            raise InputError(f"{text[:80]!r} is not a guess: the experiment {experiment.name!r} takes {needs}.")
        if not fitting or (len(fitting) > 1 and not is_named):
            raise unknown("experiment", text, self._experiments)
        experiment, symbols = fitting[0]
        return experiment, self._parameters[experiment.name].tidied(symbols)

    def _symbols(self, typed: Sequence[str], arity: int) -> tuple[int, ...] | None:
        if len(typed) == 1 and arity > 1 and all(len(symbol) == 1 for symbol in self.description.alphabet):
            typed = typed[0]
        numbers = self._symbol_numbers
        found = tuple(numbers.get(word, numbers.get(word.casefold(), -1)) for word in typed)
        return found if len(found) == arity and -1 not in found else None

    @cached_property
    def _symbol_numbers(self) -> dict[str, int]:
        exact = {symbol: number for number, symbol in enumerate(self.description.alphabet)}
        return {symbol.casefold(): number for symbol, number in exact.items()} | exact

    # By number

    @cached_property
    def _models(self) -> Array | None:
        """[secret, variable], or None where the secrets are too many to list."""
        return self._find_models(Budget())

    @property
    def _has_tried_listing(self) -> bool:
        return "_models" in vars(self)

    def _list_secrets(self, budget: Budget) -> None:
        """Settle `_models` within a budget. If that is spent first, a later call starts again.

        An effort that is too small for the listing fails even where the list is there already.
        """
        budget = with_grace(budget) if budget.is_effort else budget
        if not self._has_tried_listing:
            self._models = self._find_models(budget)
        elif budget.is_effort:
            budget.charge(self._listing_work)
        if budget.is_effort and self._models is not None and not budget.room:
            raise OutOfBudgetError

    def _find_models(self, budget: Budget) -> Array | None:
        """The counter only shortens a listing that would end with too many, so it may run under an effort too."""
        latest, began = with_grace(budget), budget.spent

        def is_too_many(is_patient: bool) -> bool:
            count = self._count_by(latest) if is_patient else self._count(Budget().within(_HASTY_WORK))
            return (count or 0) > limits.MAX_SEARCHED

        models = list_models(self.description, limits.MAX_SEARCHED, budget, is_too_many)
        self._listing_work = budget.spent - began
        return models

    def _count_by(self, budget: Budget) -> int | None:
        """The number of secrets, or None if counting takes too long. It is tried again unless it had the full time."""
        if self._known_count is None and not self._is_uncountable:
            allowed = Budget.of(budget.timeout).within(_COUNTING_WORK)
            self._is_uncountable = self._count(allowed) is None and allowed.size == _COUNTING_WORK
        return self._known_count

    def _count(self, budget: Budget) -> int | None:
        assert self.sat_reasoner is not None
        with suppress(OutOfBudgetError):
            self._known_count = self.sat_reasoner.count((), budget)
        return self._known_count

    @property
    def _values(self) -> Array:
        if self._models is None:
            raise TooLargeError(
                f"{self.spec} has {self._known_count or 'too many'} secrets, and at most {limits.MAX_SEARCHED} can be "
                "listed. `info` and `advise` work on it; other commands need a smaller game."
            )
        if not len(self._models):
            raise InputError(f"{self.spec} has no secret: its constraints contradict each other.")
        return self._models

    @cached_property
    def _listing(self) -> list[tuple[Experiment, Array]]:
        if self.guess_count > limits.MAX_LISTED_EXPERIMENTS:
            raise TooLargeError(
                f"{self.spec} has {self.guess_count} experiments, "
                f"and at most {limits.MAX_LISTED_EXPERIMENTS} can be listed."
            )
        lists = {name: list(parameters.every()) for name, parameters in self._parameters.items()}
        return [
            (e, np.array(lists[e.name], np.int32).reshape(len(lists[e.name]), e.arity))
            for e in self.description.experiments
        ]

    def _outcomes(self, experiment: Experiment, lists: Array | Sequence[Sequence[int]], values: Array) -> Array:
        """As `outcomes_of`, but raises `InputError` unless exactly one outcome holds."""
        rows = np.asarray(lists, np.int32).reshape(len(lists), experiment.arity)
        found = outcomes_of(self.description, experiment, rows, values)
        for row, secret in np.argwhere(found < 0)[:1]:
            symbols = self._parameters[experiment.name].put_in_order(rows[row].tolist())
            self._apply_rules(self._name(experiment, symbols), self._secret_name(values[secret]))  # raises
        return found


def _match(what: str, text: str, names: Sequence[str]) -> str:
    """The name itself, or in quotes, which keep its blanks. Failing that, blanks and then case may differ."""
    if text in names:
        return text
    typed = text.strip()
    if typed not in names and (quoted := re.fullmatch(r"(['\"])(.*)\1", typed)) and quoted[2] in names:
        return quoted[2]
    found = {name for name in names if name.strip() == typed} or {n for n in names if _fold(n) == _fold(typed)}
    if len(found) == 1 and typed:
        return found.pop()
    # A name is shown as it must be typed.
    shown = dict.fromkeys(name if name == name.strip() else quote(name) for name in names)
    raise unknown(what, " ".join(text.split()), shown)


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())
