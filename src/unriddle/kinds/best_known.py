"""Unproved evaluations in the cache, each with the time that was spent on it."""

import math
from dataclasses import asdict, dataclass, replace

from unriddle.kinds.evaluation import Best, Cache, Evaluation
from unriddle.search.objective import Objective


@dataclass(frozen=True)
class BestKnown:
    found: Evaluation
    spent: float
    """The longest time limit that it was searched with. Infinite once nothing is left to find."""

    def suffices_for(self, time_limit: float | None) -> bool:
        return (time_limit or math.inf) <= self.spent

    def keep(self, cache: Cache, fingerprint: str | None) -> None:
        if fingerprint:
            cache.keep(fingerprint, {"found": asdict(self.found), "spent": self.spent})

    @classmethod
    def fetch(cls, cache: Cache, fingerprint: str | None) -> "BestKnown | None":
        if not (fingerprint and (entry := cache.fetch(fingerprint))):
            return None
        found = entry["found"]
        best, winning = (
            part and Best(tuple(part["guesses"]), part["total"], part["worst"])
            for part in (found["best"], found["winning"])
        )
        changes = {"best": best, "winning": winning, "tied": tuple(found["tied"]), "source": "cache", "seconds": 0.0}
        return cls(Evaluation(**found | changes), entry["spent"])


def merged(earlier: Evaluation, later: Evaluation, objective: Objective) -> Evaluation:
    """The better answer with the better bound, from two evaluations of one position. A tie goes to the later."""

    def rank(found: Evaluation) -> tuple[object, ...]:
        total, worst = found.best.total, found.best.worst
        if total is None or worst is None:
            return True, True
        return not found.optimal, False, not found.tied, objective.rank(total, worst)

    better = replace(min(later, earlier, key=rank), source=later.source, seconds=later.seconds)
    if better.optimal:
        return better
    lower = max(earlier.lower_bound, later.lower_bound)
    if better.best.total is None or better.best.worst is None:
        return replace(better, lower_bound=lower)
    value = objective.value(better.best.total, better.best.worst)
    if objective.has_two_stages:  # the bound is for the least worst case, and this tree may be deeper
        return replace(better, lower_bound=min(lower, value))
    return replace(better, lower_bound=lower, optimal=lower == value)
