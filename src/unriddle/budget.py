"""Budgets of work. Steps charge what they do, and every choice of what to do next goes by that count.

A unit of work is about a nanosecond of one core. The count is the same on every machine, so a budget without a time
limit always ends at the same step. The clock only stops a search.

Kernels count the entries that they read and stop by themselves, the SAT solvers are charged for their propagations and
conflicts, and steps in NumPy by their size. With several threads, the busiest one counts.

A time limit is taken to hold 10⁹ units a second, but only to size the turns and to judge whether a matrix or a first
tree is worth starting. The rounds go on until the clock stops them. Only the cluster's dealing of tasks goes by
seconds, and that changes no tree.
"""

import math
from dataclasses import dataclass, field, replace

from unriddle import clock, stopping

WORK_PER_EFFORT = 10**9
WORK_PER_SECOND = 10**9
"""What a time limit is taken to hold, where it must size something in advance. No other guess at speed is made."""
_OVERTIME = 0.1  # of a time limit's work: a machine that is quicker than planned always has that much still ahead


class DefaultSeconds(float):
    """A time limit that the user did not ask for. It gives way to an effort."""


USUAL_TIME_LIMIT: float = DefaultSeconds(10)


class OutOfBudgetError(Exception):
    """Ends one step of a search or a query. It never reaches the user."""


@dataclass
class _Meter:
    """The work so far, shared by a budget and all its parts."""

    work: float = 0


@dataclass(frozen=True)
class Budget:
    """`Budget()` has no limit."""

    size: float = math.inf
    """The work that it was planned to hold when it was made."""
    _planned: float = math.inf
    """The meter's reading when that is done."""
    _end: float = math.inf
    """The reading at which it is spent. A time limit sets none: work goes on until the clock stops it."""
    _stop: float = math.inf
    """On the clock."""
    _meter: _Meter = field(default_factory=_Meter, compare=False)
    is_effort: bool = False
    """Then the answer must depend only on the question: not on a cache, nor on a step that counts no work."""

    @classmethod
    def of(cls, time_limit: float | None, effort: float | None = None) -> "Budget":
        """From now. With both limits, the effort sizes everything."""
        stop = math.inf if time_limit is None else clock.now() + time_limit
        if effort is not None:
            return cls(_stop=stop, is_effort=True).within(effort * WORK_PER_EFFORT)
        size = math.inf if time_limit is None else time_limit * WORK_PER_SECOND
        return cls(size, size, _stop=stop)

    @property
    def is_limited(self) -> bool:
        return self.size < math.inf

    @property
    def option(self) -> str:
        """The one to raise for a larger budget."""
        return "effort" if self.is_effort and clock.now() < self._stop else "time_limit"

    @property
    def spent(self) -> float:
        """The meter's reading."""
        return self._meter.work

    @property
    def room(self) -> float:
        """The work after which a kernel must stop by itself."""
        return max(self._end - self.spent, 0)

    @property
    def is_spent(self) -> bool:
        return self.spent >= self._end or clock.now() >= self._stop

    @property
    def left(self) -> float:
        """The work to plan with."""
        return 0 if self.is_spent else min(self.room, max(self._planned - self.spent, _OVERTIME * self.size))

    @property
    def timeout(self) -> float | None:
        """In seconds, for another program that counts no work."""
        seconds = min(self._stop - clock.now(), self.room / WORK_PER_SECOND)
        return None if seconds == math.inf else max(seconds, 0)

    def charge(self, work: float) -> None:
        self._meter.work += work

    def check(self, work: float = 0) -> None:
        """Charge that work, and raise `OutOfBudgetError` if the budget is spent."""
        self.charge(work)
        stopping.poll()
        if self.is_spent:
            raise OutOfBudgetError

    def check_clock(self) -> None:
        """For the thread that watches another. The worker checks the work itself, so as to stop at a fixed step."""
        if clock.now() >= self._stop:
            raise OutOfBudgetError

    def within(self, work: float) -> "Budget":
        """A part, of at most that work."""
        size = max(min(work, self.left), 0)
        return replace(self, size=size, _planned=self.spent + size, _end=min(self._end, self.spent + work))

    def share(self, part: float) -> "Budget":
        """That part of what is left."""
        return self if part >= 1 else self.within(part * self.left)

    def keeping(self, work: float) -> "Budget":
        """All but the work of what must follow. A negative amount is a grace."""
        stop = self._stop - work / WORK_PER_SECOND
        return replace(
            self, size=max(self.size - work, 0), _planned=self._planned - work, _end=self._end - work, _stop=stop
        )

    def at_least(self, work: float) -> "Budget":
        """For a step without which there is no answer: it gets that work even if this budget is spent."""
        end, stop = self.spent + work, max(self._stop, clock.now() + work / WORK_PER_SECOND)
        planned = max(self._planned, end)
        return replace(self, size=max(self.size, work), _planned=planned, _end=max(self._end, end), _stop=stop)

    def extra(self, work: float = math.inf) -> "Budget":
        """Just that work, whatever is left. It is charged to the same meter, and no clock stops it."""
        return Budget(_meter=self._meter, is_effort=self.is_effort).within(work)
