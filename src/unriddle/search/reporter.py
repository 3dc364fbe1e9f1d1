"""Keeps the best bounds of a search, and passes them to the user's callback."""

from collections.abc import Callable
from typing import get_args

from unriddle import clock
from unriddle.search.solution import Callback, Measure, Progress


class Reporter:
    def __init__(self, callback: Callback, nodes: Callable[[], int]) -> None:
        self._callback, self._nodes = callback, nodes
        self._began = clock.now()
        self._measure: Measure = "total"
        self.on_tick: Callable[[], None] = lambda: None
        self._bounds: dict[Measure, tuple[int, int | None]] = dict.fromkeys(get_args(Measure), (0, None))

    @property
    def is_watched(self) -> bool:
        return self._callback is not None

    def narrow(self, measure: Measure, lower: int = 0, upper: int | None = None) -> None:
        """From now on `measure` is the one reported."""
        known_lower, known_upper = self._bounds[measure]
        uppers = [bound for bound in (upper, known_upper) if bound is not None]
        self._measure, self._bounds[measure] = measure, (max(lower, known_lower), min(uppers, default=None))

    def lower(self, measure: Measure) -> int:
        return self._bounds[measure][0]

    def tick(self, *_: object) -> None:
        self.on_tick()
        if self._callback:
            elapsed = clock.now() - self._began
            self._callback(Progress(self._measure, *self._bounds[self._measure], self._nodes(), elapsed))
