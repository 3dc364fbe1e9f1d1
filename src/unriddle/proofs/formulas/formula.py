"""`formula`: the least total or worst case as a function of the number of colours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from unriddle import limits
from unriddle.errors import InputError, Remedy, TooLargeError, unknown
from unriddle.kinds.patterns.inventory import Inventory
from unriddle.kinds.patterns.proof import LOCK, proof_of
from unriddle.proofs.formulas.listing import lines
from unriddle.proofs.formulas.polynomials import Polynomial, as_floor, spell, through, value_at
from unriddle.results import Displayed
from unriddle.search.options import check_number

_FAMILIES = {"mastermind": "mastermind", "ab": "ab", "bulls": "ab"}
_MEASURES = "average", "worst"


@dataclass(frozen=True, repr=False)
class Formula(Displayed):
    """For the real game, without an additional colour. Under `average` its values are totals."""

    family: str
    pegs: int
    objective: Literal["average", "worst"]
    proved: bool
    """Whether `polynomials` hold for every n from `start` on. Otherwise they are a conjecture."""
    objections: tuple[str, ...]
    """Where the proof fails."""
    patterns: int
    equations: int
    start: int
    polynomials: tuple[Polynomial, ...]
    """For each residue of n, the coefficients from the constant term up."""
    earlier: Mapping[int, int] = field(repr=False)
    """The value for each n below `start`."""
    with_extra_colour: Mapping[int, int] = field(repr=False)
    """The value with an additional colour, for each n where that is less."""

    @property
    def period(self) -> int:
        return len(self.polynomials)

    @property
    def formulas(self) -> tuple[str, ...]:
        """For each residue of n, an expression in Python."""
        return tuple(map(spell, self.polynomials))

    @property
    def floor(self) -> str | None:
        """One expression for every residue, where that is a division rounded down."""
        if not (found := as_floor(self.polynomials)):
            return None
        return (f"(n + {found[0]})" if found[0] else "n") + f"//{self.period} + {found[1]}"

    @property
    def latex(self) -> str:
        if self.period == 1:
            return spell(self.polynomials[0], latex=True)
        cases = [
            rf"{spell(polynomial, latex=True)} & n \equiv {residue} \pmod{{{self.period}}}"
            for residue, polynomial in enumerate(self.polynomials)
        ]
        return r"\begin{cases} " + r" \\ ".join(cases) + r" \end{cases}"

    def at(self, n: int) -> int:
        """The exact value for n colours."""
        check_colours(self.family, self.pegs, n)
        if n < self.start:
            return self.earlier[n]
        if self.proved:
            return int(value_at(self.polynomials[n % self.period], n))
        check_number("Without a proved formula, the number of colours", n, 1, limits.MAX_COLOURS)
        with LOCK:
            return proof_of(self.pegs, self.family == "mastermind", _MEASURES.index(self.objective)).real.whole(n)


def formula(family: str, pegs: int, *, objective: Literal["average", "worst"] = "average") -> Formula:
    """Derive and prove the formula for `mastermind` or `ab`. Three pegs take a minute or two, the first time."""
    family = check_request(family, pegs, objective)
    with LOCK:
        proof = proof_of(pegs, family == "mastermind", _MEASURES.index(objective))
        fit, sizes = proof.fit, range(_fewest(family, pegs), proof.horizon)
        objections = (*proof.objections, *proof.real_objections())
        real, bounds = {n: proof.real.whole(n) for n in sizes}, {n: int(proof.values(n)[0]) for n in sizes}
    polynomials = []
    for residue in range(fit.period):
        first = fit.base + (residue - fit.base) % fit.period
        points = range(first, first + fit.period * (fit.degree + 1), fit.period)
        polynomials.append(through([(n, int(fit.at(n)[0])) for n in points]))
    period = next(step for step in range(1, fit.period + 1) if polynomials == polynomials[step:] + polynomials[:step])
    start = 1 + max((n for n in sizes if real[n] != value_at(polynomials[n % period], n)), default=sizes[0] - 1)
    return Formula(
        family,
        pegs,
        objective,
        not objections,
        objections,
        len(proof.system.stars),
        int(proof.system.generated[0]),
        start,
        tuple(polynomials[:period]),
        {n: real[n] for n in sizes if n < start},
        {n: bounds[n] for n in sizes if bounds[n] < real[n]},
    )


def equations(family: str, pegs: int, *, objective: Literal["average", "worst"] = "average") -> Iterator[str]:
    """Each pattern as a line of text, and below it an equation for each of its questions."""
    family = check_request(family, pegs, objective)
    return lines(Inventory(pegs, family == "mastermind"), _MEASURES.index(objective))


def check_request(family: str, pegs: int, objective: str) -> str:
    """Return the family's usual name."""
    if family.lower() not in _FAMILIES:
        if family.lower().partition(":")[0] in _FAMILIES:
            raise InputError(
                "Name only the family, such as mastermind.", remedy=Remedy("Give the size with {}.", "pegs")
            )
        raise unknown("family for a formula:", family, _FAMILIES)
    if objective not in _MEASURES:
        raise unknown("objective for a formula:", objective, _MEASURES)
    check_number("The number of pegs", pegs, 1)
    if pegs > limits.MAX_FORMULA_PEGS:
        raise TooLargeError(
            f"Formulas go up to {limits.MAX_FORMULA_PEGS} pegs: with more, the patterns are too many. "
            "`solve` takes one number of colours at a time."
        )
    return _FAMILIES[family.lower()]


def check_colours(family: str, pegs: int, n: int) -> None:
    check_number("The number of colours", n, _fewest(family, pegs), 10**100)


def _fewest(family: str, pegs: int) -> int:
    return 1 if family == "mastermind" else pegs
