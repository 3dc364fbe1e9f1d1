"""The reply matrix of a game in the language."""

from functools import cached_property

import numpy as np

from unriddle.games.arrays import WIN, Array
from unriddle.games.logic.logic_rules import LogicRules
from unriddle.games.reply_matrix import ReplyMatrix

LISTED_UP_TO = 20_000  # experiments: past that, generating them up to symmetry is quicker than the matrix
_KEPT_UP_TO = 1 << 27  # labels


class LogicMatrix(ReplyMatrix[LogicRules]):
    @property
    def label_count(self) -> int:
        return 1 + max(len(experiment.outcomes) for experiment in self.game.description.experiments)

    def _likeness(self, guess: str, secrets: Array) -> Array:
        experiment, symbols = self.game._split(guess)
        likeness: Array = self.game._outcomes(experiment, [symbols], self.game._values[secrets])[0]
        return likeness

    def fill(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        if self.game.secret_count * self.game.guess_count > _KEPT_UP_TO:
            self._evaluate(out, secrets, guesses)
        else:
            super().fill(out, secrets, guesses)

    @cached_property
    def _stored(self) -> tuple[Array, int]:
        """The whole matrix. It is kept, since walking the formulas costs much the same for a few secrets as for all."""
        matrix = np.empty((self.game.secret_count, self.game.guess_count), self.label_type)
        self._evaluate(matrix, np.arange(len(matrix)), None)
        return matrix, self.label_count

    def _evaluate(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        guesses, start = np.arange(self.game.guess_count) if guesses is None else guesses, 0
        for experiment, rows in self.game._listing:
            columns = np.flatnonzero((guesses >= start) & (guesses < start + len(rows)))
            if len(columns):
                wins = [self.ends_by_guessing and not outcome.charged for outcome in experiment.outcomes]
                labels = np.where(wins, WIN, np.arange(1, len(wins) + 1)).astype(out.dtype)
                found = self.game._outcomes(experiment, rows[guesses[columns] - start], self.game._values[secrets])
                out[: len(secrets), columns] = labels[found].T
            start += len(rows)

    @cached_property
    def own_guess(self) -> Array:
        """Where the charges amount to the goal `reveal`: each secret has one experiment with an uncharged outcome, and
        that outcome is its alone."""
        count, start, owners = len(self.game.secrets), 0, []
        none = np.full(count, -1, np.int32)
        if (
            not self.is_charged
            or self.game.guess_count > LISTED_UP_TO
            or len(set(map(self.game.answer, self.game.secrets))) < count
        ):
            return none
        for experiment, rows in self.game._listing:
            free = np.array([not outcome.charged for outcome in experiment.outcomes])
            wins = free[self.game._outcomes(experiment, rows, self.game._values)]
            if wins.sum(axis=1).max(initial=0) > 1:
                return none
            owners += [(secret, start + row) for row, secret in np.argwhere(wins).tolist()]
            start += len(rows)
        owners.sort()
        return (
            np.array([guess for _, guess in owners], np.int32) if [s for s, _ in owners] == list(range(count)) else none
        )

    @property
    def is_charged(self) -> bool:
        return any(
            outcome.charged for experiment in self.game.description.experiments for outcome in experiment.outcomes
        )

    @cached_property
    def ends_by_guessing(self) -> bool:
        return bool(self.own_guess.min() >= 0)
