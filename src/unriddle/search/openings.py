"""How far a proof has got through its openings, and how long the rest may take."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from unriddle import clock
from unriddle.games.arrays import Array

_LEAST_SAMPLE = 3  # openings: fewer give no pace


@dataclass(frozen=True)
class Openings:
    """The openings of one run of the engine, at one moment."""

    count: int
    unsettled: Array
    """The guesses that may still cost less than `target`."""
    target: int
    contenders: Array | None = None
    """The unsettled guesses, the one that costs `target`, and those before it that may cost as little."""


class Tally:
    """Follows one proof through all its turns. A settled opening stays so, though a new turn lists it again."""

    def __init__(self, first: Openings) -> None:
        self.count, self._unsettled, self._target = first.count, first.unsettled, first.target
        self._times, self._searched = [clock.now()], [0]
        """At each of these times, so many openings had been settled by searching them."""

    def note(self, latest: Openings) -> None:
        unsettled = np.intersect1d(self._unsettled, latest.unsettled)
        newly = len(self._unsettled) - len(unsettled)
        if newly:
            # A better tree settles many openings at a stroke, which says nothing about the pace.
            self._searched.append(self._searched[-1] + (1 if latest.target < self._target else newly))
            self._times.append(clock.now())
        self._unsettled, self._target = unsettled, latest.target

    @property
    def settled(self) -> int:
        return self.count - len(self._unsettled)

    @property
    def seconds_left(self) -> float | None:
        """At the pace of the later half of the time so far, since the first openings are by far the slowest."""
        now = clock.now()
        span = (now - self._times[0]) / 2
        recent = self._searched[-1] - self._searched[bisect_right(self._times, now - span) - 1]
        return len(self._unsettled) * span / recent if recent >= _LEAST_SAMPLE else None
