"""The one loop that shares a budget among the steps of a search: a first tree, better trees, higher bounds, the proof.

It goes by the work that the steps charge, so the same budget gives the same turns on any machine.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from unriddle.budget import Budget, OutOfBudgetError

Step: TypeAlias = Callable[[Budget], bool]
"""Returns True once it has done all it can. Otherwise, or if it raises `OutOfBudgetError`, it gets another turn, and
should lose little by having been cut short."""

_GROWTH = 1.5
_SHORTEST_LATE_ROUND = 5 * 10**8  # near the end of the budget the rounds shrink, but not below this
_TREE_SHARE = 0.6  # of what the proof leaves of a round; the rest is for the bound
_STALLED_PROOF_SHARE = 0.95
_LONG_ROUND = 5 * 10**10  # by then a better tree does little to shorten the proof


@dataclass(frozen=True, kw_only=True)
class Steps:
    """What a search supplies. It may lack any step."""

    is_finished: Callable[[], bool]
    first_tree: Callable[[Budget], object] | None = None
    """It gets the whole budget once, and hurries as it sees fit. It is called even if nothing is left."""
    improve: Step | None = None
    raise_bound: Step | None = None
    prove: Step | None = None
    head_start: float = 0
    """Work that the proof gets before the first tree, where it may well end sooner than that."""
    first_round: float = math.inf
    proof_share: float = 0.5
    """Of each round."""
    upper: Callable[[], object] = lambda: None
    """The value of the best tree, or None. Without a limit, the proof gets more once this stops falling."""


def schedule(steps: Steps, budget: Budget) -> None:
    """Return when the search is finished, every step has done all it can, or the budget is spent."""
    rest = 1 - steps.proof_share
    offered = (steps.improve, rest * _TREE_SHARE), (steps.raise_bound, rest * (1 - _TREE_SHARE))
    shares = {step: share for step, share in offered if step}
    prove, proof_share = steps.prove, steps.proof_share

    if prove and steps.head_start > 0 and _take_turn(prove, budget.within(steps.head_start)):
        prove = None
    if steps.first_tree and not steps.is_finished():
        with suppress(OutOfBudgetError):
            steps.first_tree(budget)

    work = steps.first_round
    while (shares or prove) and not steps.is_finished() and not budget.is_spent:
        work, before = min(work, budget.left), steps.upper()
        # The share of a step that is over goes to the others. The last one needs no turns.
        scale = work * (1 - proof_share if prove else 1) / (sum(shares.values()) or 1)
        for step, share in list(shares.items()):
            if _take_turn(step, budget.within(scale * share) if prove or len(shares) > 1 else budget):
                del shares[step]
            if steps.is_finished():
                return
        if not budget.is_limited and before is not None and (before == steps.upper() or work > _LONG_ROUND):
            proof_share = max(proof_share, _STALLED_PROOF_SHARE)
        if prove and _take_turn(prove, budget.within(work * proof_share) if shares else budget):
            prove = None
        work = min(_GROWTH * work, max(budget.left / 2, _SHORTEST_LATE_ROUND))


def _take_turn(step: Step, budget: Budget) -> bool:
    with suppress(OutOfBudgetError):
        budget.check()
        return step(budget)
    return False
