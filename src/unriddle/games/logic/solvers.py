"""PySAT's solvers, run in short slices so that the budget and Python's signal handlers get their turn.

In the main thread PySAT normally takes over SIGINT and jumps out of the running solver. That loses Python's handler and
raises PySAT's own error. Every call here avoids that. Import this module late: it loads PySAT.
"""

from collections.abc import Sequence

import pysolvers
from pysat.solvers import Cadical195, Minisat22

from unriddle.budget import Budget

_CONFLICTS = 1_000  # between two looks at the budget
_WORK_PER_CALL, _WORK_PER_VARIABLE, _WORK_PER_PROPAGATION, _WORK_PER_CONFLICT = 30_000, 60, 100, 10_000


class _Meter:
    """Turns a solver's own counts into work."""

    def __init__(self, solver: Cadical195 | Minisat22) -> None:
        self._solver, self._charged = solver, 0

    def charge(self, budget: Budget) -> None:
        """After each call."""
        counts = self._solver.accum_stats()
        work = _WORK_PER_PROPAGATION * counts["propagations"] + _WORK_PER_CONFLICT * counts["conflicts"]
        budget.charge(work - self._charged + _WORK_PER_CALL + _WORK_PER_VARIABLE * self._solver.nof_vars())
        self._charged = work


class Solver:
    """CaDiCaL."""

    def __init__(self) -> None:
        self._solver = Cadical195()
        self._meter = _Meter(self._solver)

    def add(self, clauses: Sequence[Sequence[int]]) -> None:
        self._solver.append_formula(clauses)

    def solve(self, assumptions: Sequence[int], budget: Budget) -> list[int] | None:
        """A model, or None if there is none. A query that needs next to no search is answered on a spent budget too."""
        while True:
            self._solver.conf_budget(_CONFLICTS)
            # `solve_limited` is this call, with a last argument that cannot be set: whether to take over SIGINT.
            status = pysolvers.cadical195_solve_lim(self._solver.cadical, list(assumptions), 0)
            self._meter.charge(budget)
            if status:
                self._solver.status, self._solver.prev_assumps = status > 0, list(assumptions)
                return self._solver.get_model() if status > 0 else None
            budget.check()

    def core(self) -> set[int]:
        """The assumptions that the last query failed on."""
        return set(self._solver.get_core() or ())


class QuickSolver:
    """MiniSat, which starts each of many easy queries sooner. It hands a hard query to CaDiCaL."""

    def __init__(self, clauses: Sequence[Sequence[int]]) -> None:
        self._solver = Minisat22(bootstrap_with=clauses)
        self._meter = _Meter(self._solver)
        self._thorough, self._unsent = Solver(), list(clauses)

    def add(self, clause: Sequence[int]) -> None:
        self._solver.add_clause(clause)
        self._unsent.append(clause)

    def solve(self, assumptions: Sequence[int], budget: Budget) -> list[int] | None:
        """As `Solver.solve`."""
        self._solver.conf_budget(_CONFLICTS)
        # With `expect_interrupt`, PySAT leaves SIGINT alone.
        found = self._solver.solve_limited(assumptions, expect_interrupt=True)
        self._meter.charge(budget)
        if found is not None:
            return self._solver.get_model() if found else None
        self._thorough.add(self._unsent)
        self._unsent = []
        return self._thorough.solve(assumptions, budget)
