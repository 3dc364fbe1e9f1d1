"""The best bounds of a search so far."""

from typing import get_args

from unriddle.search.openings import Openings, Tally
from unriddle.search.solution import Measure


class Bounds:
    def __init__(self) -> None:
        self.measure: Measure = "total"
        """The one that was narrowed last."""
        self.lower: dict[Measure, int] = dict.fromkeys(get_args(Measure), 0)
        self.upper: dict[Measure, int | None] = dict.fromkeys(get_args(Measure))
        """Only whoever holds a strategy may lower these, since a stop must keep what was shown."""
        self.tally: Tally | None = None
        """Of the proof that is under way."""
        self._tallies: dict[object, Tally] = {}

    def note_openings(self, question: object, openings: Openings) -> None:
        """`question` is the same for all turns of one proof."""
        if question not in self._tallies:
            self._tallies[question] = Tally(openings)
        self.tally = self._tallies[question]
        self.tally.note(openings)

    def end_proof(self, question: object) -> None:
        if self._tallies.pop(question, None) is self.tally:
            self.tally = None

    def narrow(self, measure: Measure, lower: int = 0, upper: int | None = None) -> None:
        uppers = [bound for bound in (upper, self.upper[measure]) if bound is not None]
        self.measure, self.lower[measure] = measure, max(lower, self.lower[measure])
        self.upper[measure] = min(uppers, default=None)
