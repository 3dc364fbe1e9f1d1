"""A fixed random sample of a game's guesses, to choose from when there is no time to generate them all."""

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.offers import Batch
from unriddle.kinds.logic.generated_heuristics import Ranking
from unriddle.search.problem import Problem

_MOST_GUESSES, _LEAST_GUESSES = 1 << 11, 1 << 6
_LABELS = 1 << 20


class Sample:
    def __init__(self, problem: Problem) -> None:
        game = problem.game
        assert game.guess_generator is not None
        count = min(max(_LABELS // len(game.secrets), _LEAST_GUESSES), _MOST_GUESSES)
        self._names, labels = game.guess_generator.draw(np.random.default_rng(0), count)
        self.size = len(self._names)
        self._labels = labels[problem.candidates] if self._names else labels

    def best(self, ranking: Ranking, members: Array) -> str | None:
        """None if no guess of the sample tells any of the members apart."""
        if not self._names:
            return None
        cells = self._labels[members].T
        useful = np.flatnonzero((cells != cells[:, :1]).any(axis=1))
        if not len(useful):
            return None
        names = self._names
        batch = Batch(cells[useful], np.zeros(int(cells.max()) + 1, bool), lambda row: names[useful[row]])
        return batch.name(int(np.argmin(ranking(batch, members))))
