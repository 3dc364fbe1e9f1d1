"""A position whose secrets are too many to list. It looks one move ahead, and proves only a lower bound."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NoReturn

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import ContradictionError, NoStrategyError, NotFoundError, Remedy, Suspect, TooLargeError
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.game_info import Info, VolumeCounter
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.logic.logic_info import lower_bounds, reasoned_info
from unriddle.kinds.position import Position, no_values
from unriddle.search.objective import no_chance
from unriddle.search.one_move import entropies, spread
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_MOST_NAMED = 500
_MOST_WORK = 3_600 * 10**9  # even without a time limit, since a count may never end


class SatPosition(Position):
    """Even counting may take long here, so all queries share the budget that the first position was given."""

    def __init__(self, rules: Rules, history: History, budget: Budget) -> None:
        super().__init__(rules, history)
        assert rules.game.sat_reasoner is not None
        self._reasoner, self._budget = rules.game.sat_reasoner, budget

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> Position:
        return ListedPosition.whole(rules, budget)

    @classmethod
    def for_advice(cls, rules: Rules, resources: Resources) -> Position:
        """The SAT solver stands in only where the secrets cannot be listed in half the budget."""
        assert rules.game.sat_reasoner is not None
        if rules.game.sat_reasoner.is_listed_by(resources.afresh().budget.share(0.5)):
            return cls.whole(rules, resources.afresh().budget)
        budget = resources.afresh().budget
        return cls(rules, (), budget if budget.is_effort else budget.within(_MOST_WORK))

    @classmethod
    def check_solve(cls, game: Game, options: Options, resources: Resources) -> None:
        ListedPosition.check_solve(game, options, resources)

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        return reasoned_info(rules.game, rules.goal, time_limit, volumes)[0]

    @cached_property
    def _witnesses(self) -> list[str]:
        with _in_time(self._budget):
            return self._reasoner.witnesses(self.history, self._budget)

    @cached_property
    def _census(self) -> tuple[tuple[str, ...], int | None]:
        names, count = None, None
        with suppress(OutOfBudgetError):
            names = self._reasoner.candidates(self.history, _MOST_NAMED, self._budget.share(0.2))
        with suppress(OutOfBudgetError):
            count = len(names) if names else self._reasoner.count(self.history, self._budget.share(0.5))
        return tuple(names or ()), count

    def census(self) -> tuple[tuple[str, ...], int | None]:
        return self._census

    @property
    def count(self) -> int:
        with _in_time(self._budget):
            return self._census[1] or self._reasoner.count(self.history, self._budget)

    def names(self) -> Iterator[str]:
        """Only one or two where they are too many to name."""
        return iter(self._census[0] or self._witnesses)

    def split(self, guess: str) -> Mapping[str, "SatPosition"]:
        cells = {reply: self._extended([(guess, reply)]) for reply in self._reasoner.replies(guess)}
        return {reply: cell for reply, cell in cells.items() if cell._witnesses}

    def reply_counts(self, guess: str) -> Mapping[str, int]:
        """Empty if the time runs out."""
        names, count = self._census
        with suppress(OutOfBudgetError):
            if count and not names:
                return self._count_replies(self.history, guess)
        return Counter(self.game.reply(guess, name) for name in names)

    def _count_replies(self, history: History, guess: str) -> dict[str, int]:
        replies = self._reasoner.replies(guess)
        sizes = Counter({reply: self._reasoner.count([*history, (guess, reply)], self._budget) for reply in replies})
        return {reply: size for reply, size in sizes.most_common() if size}

    def _extended(self, rows: History) -> "SatPosition":
        return SatPosition(self.rules, (*self.history, *rows), self._budget)

    def after(self, rows: History) -> Position:
        """With one query for all the rows."""
        position = self._extended(rows)
        if not position._witnesses:
            raise self._diagnose(position.history, len(position.history) - 1)
        return position

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        suspects, lines = [], ["No secret fits every reply."]
        try:
            for row, (guess, _) in enumerate(history, 1):
                self._budget.check()
                if cells := self._count_replies([*history[: row - 1], *history[row:]], guess):
                    suspects.append(Suspect(row, sum(cells.values()), tuple(cells)))
                    lines.append(f"Row {row} may be wrong: the reply to {guess} could be {', '.join(cells)}.")
        except OutOfBudgetError:
            lines.append("The time ran out before every row was checked.")
        return ContradictionError("\n".join(lines), suspects)

    @cached_property
    def answer(self) -> str | None:
        return self.game.answer(self._witnesses[0]) if len(self._witnesses) == 1 else None

    def suited_to(self, options: Options, has_strategy: bool = False) -> Position:
        if options.objective.within is not None:
            raise no_chance(self.game)
        has_weights = self.rules.given_weights is not None
        if options.method != "exact" or options.max_guesses is not None or has_weights or has_strategy:
            remedy = Remedy("for {}, {}, {} or {}.", "method", "max_guesses", "weights", "strategy")
            raise TooLargeError(f"{self.game.spec} has too many secrets to list", remedy=remedy)
        return self

    def for_ranking(self) -> NoReturn:
        raise no_values(self.game)

    def search(self, options: Options, resources: Resources) -> NoReturn:
        raise TooLargeError(f"{self.game.spec} has too many secrets to list.")

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        reasoner, budget, began = self._reasoner, self._budget, time.perf_counter()
        first = None if options.first is None else self.game.parse_guess(options.first)
        names, count = self._census
        with _in_time(self._budget):
            others = names or reasoner.sample(self.history, budget.share(0.3))
            seen = list(dict.fromkeys([*self._witnesses, *others]))
            guess = first or reasoner.choose(seen, _information, budget.share(0.6))
        if guess is None:
            twins = ", ".join(self._witnesses)
            raise NoStrategyError(f"No question tells these secrets apart, so there is no strategy: {twins}.")
        answers = len(set(map(self.game.answer, seen)))
        if count and not names:
            with suppress(OutOfBudgetError):
                answers = count if reasoner.asks_all else reasoner.count_answers(self.history, budget)
        lower = options.objective.value(*lower_bounds(self.game, count or len(seen), answers))
        return Evaluation((guess,), Value(lower=lower), seconds=time.perf_counter() - began)


def _information(labels: Array, answers: Array) -> Array:
    """[guess]: what its reply tells of the answer. The reply's own entropy breaks ties, so any split beats none."""
    shares, width = np.full(len(answers), 1 / len(answers)), int(labels.max()) + 1
    both = entropies(answers[:, None] * width + labels.T, shares, width * (answers.max() + 1))
    gains: Array = 1.001 * entropies(labels.T, shares, width) + spread(np.bincount(answers, shares)).sum() - both
    return gains


@contextmanager
def _in_time(budget: Budget) -> Iterator[None]:
    try:
        yield
    except OutOfBudgetError:
        remedy = Remedy("Raise {}.", budget.option)
        raise NotFoundError("The time ran out before a useful question was found.", remedy=remedy) from None
