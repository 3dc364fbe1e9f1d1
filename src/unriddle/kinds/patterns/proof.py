"""One game's system, values and proof together, kept for the life of the process."""

import threading
from functools import cache, cached_property

from unriddle.clock import Notices
from unriddle.games.arrays import Array
from unriddle.kinds.patterns.form_store import TOTAL
from unriddle.kinds.patterns.induction import Values, prove
from unriddle.kinds.patterns.inventory import Inventory
from unriddle.kinds.patterns.real import RealGame
from unriddle.kinds.patterns.system import System, system_of

LOCK = threading.RLock()
"""Hold it while using a `Proof`: the kernels share their scratch."""


class Proof:
    def __init__(self, pegs: int, repeats: bool, measure: int) -> None:
        self.inventory, self.system = _system(pegs, repeats)
        self.exact = Values(self.system, repeats, measure, Notices())
        self.fit, self.objections = prove(self.exact)
        self.real = RealGame(self.inventory, measure, self.values)

    def values(self, m: int) -> Array:
        """[pattern]: its exact value with the additional colour."""
        return self.exact.at(m) if m < self.fit.base or self.objections else self.fit.at(m)

    @cached_property
    def horizon(self) -> int:
        """If the real game meets the bound for the last period of n below this, it does for every greater n.

        At such an n, a position without ample dead colours has m at least `degree` periods into the induction's step.
        Those positions are finitely many. Ask the same questions there with a period more of colours, as is legal.
        For the total, each has no slack at that m. Its slack has no negative coefficient, so it has none at all, and
        the strategy stays optimal. For the worst case, each line of play grows by the slope of the pattern where it
        leaves those positions, and `real_objections` checks that none is steeper than the whole game's.
        """
        inventory, fit = self.inventory, self.fit
        explicit = int(inventory.forms["colours"][inventory.store.patterns[: inventory.pattern_count]].max())
        return fit.base + 2 * inventory.pegs + fit.period * (fit.degree + 1) + explicit + inventory.ample

    def real_objections(self) -> list[str]:
        found = [
            f"At n = {n} the real game does not meet the bound."
            for n in range(self.horizon - self.fit.period, self.horizon)
            if self.real.whole(n) != self.values(n)[0]
        ]
        slopes = self.fit.coefficients[:, 1]
        if self.exact.measure != TOTAL and slopes.max() > slopes[:, 0].min():
            found.append("Some pattern's worst case grows faster than the whole game's.")
        return found


@cache
def proof_of(pegs: int, repeats: bool, measure: int) -> Proof:
    return Proof(pegs, repeats, measure)


@cache
def _system(pegs: int, repeats: bool) -> tuple[Inventory, System]:
    inventory = Inventory(pegs, repeats)
    return inventory, system_of(inventory, Notices())
