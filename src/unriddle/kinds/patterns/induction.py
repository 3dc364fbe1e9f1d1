"""Values of every pattern with the additional colour, formulas fitted to them, and the proof that those always hold.

The proof is by induction on m, then on the number of clauses. *Base:* the formulas equal the values for `pegs` values
of m from `base` on. *Step:* for each later m, with formulas in place of the children's values, no equation is less than
the pattern's formula and one equals it. The least equation is the value, so that equals the formula.
"""

import math
from dataclasses import dataclass

import numpy as np

from unriddle.games.arrays import Array
from unriddle.kinds.patterns.form_store import TOTAL
from unriddle.kinds.patterns.recurrences import NO_IDENTITY, check, evaluate
from unriddle.kinds.patterns.system import Say, System

_BASES = 8, 16, 24, 32, 48, 64, 96, 128, 192, 256
_PERIODS = 1, 2, 3, 4, 6, 9, 12, 18
_NAMED = 10  # the most failures that are reported


@dataclass(frozen=True)
class Fit:
    """A quasi-polynomial in m for each pattern."""

    base: int
    coefficients: Array
    """[residue, j, pattern]: at m = base + residue + k * period, the coefficient of C(k, j)."""

    @property
    def period(self) -> int:
        return len(self.coefficients)

    @property
    def degree(self) -> int:
        return int(self.coefficients.shape[1]) - 1

    def at(self, m: int) -> Array:
        """[pattern], for any m up to the limit on colours: n**4 is then far inside 64 bits."""
        k, residue = divmod(m - self.base, self.period)
        binomials = [math.prod(range(k - j + 1, k + 1)) // math.factorial(j) for j in range(self.degree + 1)]
        values: Array = np.array(binomials, np.int64) @ self.coefficients[residue]
        return values


class Values:
    """The exact values, by m and pattern. They are computed on demand."""

    def __init__(self, system: System, repeats: bool, measure: int, say: Say) -> None:
        self.system, self.repeats, self.measure, self.say = system, repeats, measure, say
        self.pegs = system.stars.shape[1] - 1
        self._order = np.argsort(system.stars.sum(axis=1), kind="stable")
        self._values, self._known = np.zeros((0, len(self._order)), np.int64), 0

    def sizes(self, m: int) -> Array:
        """[pattern]: its candidates."""
        counts: Array = self.system.stars @ fillings(self.pegs, self.repeats, m)
        return counts

    def at(self, m: int) -> Array:
        if m >= len(self._values):
            self._values = np.pad(self._values, ((0, max(m + 1, 2 * self._known) - len(self._values)), (0, 0)))
        while self._known <= m:
            self.say(f"Values for {self._known} colours in a star")
            evaluate(self.system, self.measure, self._order, self.sizes(self._known), self._values, self._known)
            self._known += 1
        row: Array = self._values[m]
        return row


def fillings(pegs: int, repeats: bool, m: int) -> Array:
    """[k]: the secrets that a clause with k stars stands for."""
    return np.array([m**stars if repeats else math.perm(m, stars) for stars in range(pegs + 1)], np.int64)


def differences(points: list[Array]) -> Array:
    """[j, ...]: the coefficients of C(k, j) in the polynomial through the points at k = 0, 1, ..."""
    return np.array([np.diff(points, j, axis=0)[0] for j in range(len(points))])


def fit(exact: Values, base: int, period: int) -> Fit:
    steps = range(exact.pegs + 2 if exact.measure == TOTAL else 2)
    residues = [differences([exact.at(base + residue + k * period) for k in steps]) for residue in range(period)]
    return Fit(base, np.array(residues))


def objections(exact: Values, formulas: Fit) -> list[str]:
    """Where the proof fails. None are found only if the formulas hold for every m from their base on."""
    system, period, start = exact.system, formulas.period, formulas.base + exact.pegs
    found = [
        f"The formula of pattern {pattern} is not its value at m = {m}."
        for m in range(formulas.base, start)
        for pattern in np.flatnonzero(formulas.at(m) != exact.at(m))[:_NAMED]
    ]
    terms = max(formulas.degree, exact.pegs * (exact.measure == TOTAL)) + 1
    for first in range(start, start + period):
        exact.say(f"Induction from m = {first}, in steps of {period}")
        points = range(first, first + terms * period, period)
        sizes = differences([exact.sizes(m) for m in points]).T
        shifted = [differences([formulas.at(m - fresh) for m in points]).T for fresh in range(exact.pegs + 1)]
        failures = np.zeros((_NAMED, 2), np.int64)
        count = check(
            system, exact.measure, sizes.copy(), np.array(shifted, order="C"), np.zeros(terms, np.int64), failures
        )
        for pattern, equation in failures[:count].tolist():
            fault = "No equation equals" if equation == NO_IDENTITY else f"Equation {equation} may be less than"
            found.append(f"{fault} the formula of pattern {pattern}, for m = {first} + {period}k.")
    return found


def prove(exact: Values) -> tuple[Fit, list[str]]:
    """The first formulas that the induction proves, or else the last tried, with their objections."""
    formulas = fit(exact, _BASES[0], 1)
    for base in _BASES:
        for period in _PERIODS[: 2 + base // 4]:
            guess = fit(exact, base, period)
            beyond = base + period * (guess.degree + 1)
            if all((guess.at(m) == exact.at(m)).all() for m in range(beyond, beyond + 2 * period)):
                formulas = guess
                if not objections(exact, formulas):
                    return formulas, []
                break
    return formulas, objections(exact, formulas)
