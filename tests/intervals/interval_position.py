"""The position: the numbers that are left, as a range."""

from intervals.interval_search import IntervalSearch
from unriddle.errors import InputError
from unriddle.kinds.position import Position


class IntervalPosition(Position):
    def __init__(self, rules, history, numbers):
        super().__init__(rules, history)
        self.numbers = numbers

    @classmethod
    def whole(cls, rules, time_limit=None):
        if rules.goal != "reveal" or rules.given_weights is not None:
            raise InputError("Intervals take neither weights nor the goal determine.")
        return cls(rules, (), range(1, rules.game.secret_count + 1))

    @property
    def count(self):
        return len(self.numbers)

    def names(self):
        return map(str, self.numbers)

    def split(self, guess):
        start, stop, at = self.numbers.start, self.numbers.stop, int(guess)
        cells = {">": (start, at), "=": (at, at + 1), "<": (at + 1, stop)}
        return {
            reply: IntervalPosition(self.rules, (*self.history, (guess, reply)), numbers)
            for reply, (low, high) in cells.items()
            if (numbers := range(max(low, start), min(high, stop)))
        }

    def search(self, options, resources):
        return IntervalSearch(self, options, resources)
