"""The search: always guess the middle."""

from intervals import interval_verifier
from unriddle.errors import InputError
from unriddle.search.driver import Result, Search
from unriddle.strategy.tree import Node


class IntervalSearch(Search):
    def __init__(self, position, options, resources):
        super().__init__(position.game, position.rules.goal, position.history, options, resources)
        if options.method != "exact" or options.objective.prices is not None:
            raise InputError("Intervals take only the method exact, for the average or the worst case.")
        self._position, self._found = position, None

    def improve(self):
        """Guess d finds at most 2 ** (d - 1) numbers of a cell, and halving attains that."""
        first = self.options.first or middle(self._position)
        cells = [cell for cell in self._position.split(first).values() if not cell.is_won]
        depths = [place.bit_length() for cell in cells for place in range(1, cell.count + 1)]
        total, worst = self._position.count + sum(depths), 1 + max(depths, default=0)
        self.raise_worst(worst)
        self._found = Result(halving(self._position, first), self.objective.value(total, worst))

    def _result(self):
        return self._found

    def _replay(self, strategy):
        return interval_verifier.replay(strategy, None, [*self._position.names()], self.history)


def middle(position):
    return str(position.numbers[position.count // 2])


def halving(position, guess):
    cells = position.split(guess).items()
    return Node(guess, {reply: halving(cell, middle(cell)) for reply, cell in cells if not cell.is_won})
