"""A game that asks no more than its experiments can tell."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import Array, History
from unriddle.games.logic.logic_game import LogicGame
from unriddle.games.logic.reasoner import SatReasoner

_LISTED_UP_TO, _BATCH = 20_000, 256  # experiments


class _TwinReasoner(SatReasoner):
    """The formulas know nothing of twins, so the listed answers are used where there are any."""

    _game: "UpToTwins"

    @property
    def asks_all(self) -> bool:
        return not (self.is_listed and self._game._shared_answers)

    def count_answers(self, history: History, budget: Budget) -> int:
        if not self.is_listed:
            return super().count_answers(history, budget)
        game = self._game
        return len({game.answer(s) for s in game.secrets if all(game._apply_rules(g, s) == r for g, r in history)})

    def confused(self, budget: Budget) -> tuple[str, str] | None:
        return None if self.is_listed else super().confused(budget)


class UpToTwins(LogicGame):
    """Twins are secrets that give the same outcome in every experiment. They share one answer, which names them all."""

    def answer(self, secret: str) -> str:
        return self._shared_answers.get(secret) or super().answer(secret)

    @cached_property
    def sat_reasoner(self) -> SatReasoner:
        return _TwinReasoner(self)

    @cached_property
    def _shared_answers(self) -> dict[str, str]:
        own = [LogicGame.answer(self, secret) for secret in self.secrets]
        order = {answer: place for place, answer in enumerate(dict.fromkeys(own))}
        shared: dict[str, str] = {}
        for group in self._listed_twins() if self.guess_count <= _LISTED_UP_TO else self._generated_twins():
            answers = sorted({own[member] for member in group}, key=order.__getitem__)
            if len(answers) > 1:
                shared |= {self.secrets[member]: " or ".join(answers) for member in group}
        return shared

    def _listed_twins(self) -> list[Array]:
        """Find twins by scoring every guess. The reply matrix cannot serve, since its labels depend on the answers."""
        members = np.arange(len(self.secrets))
        groups = np.zeros_like(members)
        for experiment, rows in self._listing:
            for start in range(0, len(rows), _BATCH):
                outcomes = self._outcomes(experiment, rows[start : start + _BATCH], self._values[members])
                groups = _numbered(np.vstack([groups, outcomes]))
                has_twin = np.bincount(groups)[groups] > 1
                members, groups = members[has_twin], groups[has_twin]
                if not len(members):
                    return []
        return _split(members, groups)

    def _generated_twins(self) -> Iterator[Array]:
        """If any experiment splits a group, so does the one that is generated for its class."""
        pending = [np.arange(len(self.secrets))]
        while pending:
            group = pending.pop()
            batches = self.guess_generator.generate(group, np.ones(len(group), np.int64))
            cells = next((batch.cells for batch in batches if (batch.cells != batch.cells[:, :1]).any()), None)
            if cells is None:
                yield group
            else:
                pending += [part for part in _split(group, _numbered(cells)) if len(part) > 1]


def _numbered(columns: Array) -> Array:
    """A number for each column, which equal columns share."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(column.tobytes(), len(numbers)) for column in columns.T])


def _split(members: Array, numbers: Array) -> list[Array]:
    order = np.argsort(numbers, kind="stable")
    return np.split(members[order], np.flatnonzero(np.diff(numbers[order])) + 1)
