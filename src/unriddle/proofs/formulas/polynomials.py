"""Polynomials in n, as fractions from the constant term up, and how they are written."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

Polynomial: TypeAlias = tuple[Fraction, ...]


def through(points: Sequence[tuple[int, int]]) -> Polynomial:
    """The polynomial through the points, by Lagrange's interpolation."""
    total = [Fraction(0)] * len(points)
    for x, y in points:
        term = [Fraction(y)]
        for other, _ in points:
            if other != x:
                pairs = zip([*term, Fraction(0)], [Fraction(0), *term], strict=True)
                term = [(high - low * other) / (x - other) for low, high in pairs]
        total = [one + two for one, two in zip(total, term, strict=True)]
    while len(total) > 1 and not total[-1]:
        total.pop()
    return tuple(total)


def value_at(polynomial: Polynomial, n: int) -> Fraction:
    return sum((coefficient * n**power for power, coefficient in enumerate(polynomial)), Fraction(0))


def spell(polynomial: Polynomial, latex: bool = False) -> str:
    """The polynomial as text, over one denominator. The plain form is an expression in Python."""
    denominator, terms = math.lcm(*(coefficient.denominator for coefficient in polynomial)), []
    for power, coefficient in reversed(list(enumerate(polynomial))):
        if whole := int(coefficient * denominator):
            factors = [] if abs(whole) == 1 and power else [str(abs(whole))]
            if power:
                factors.append("n" if power == 1 else f"n{'^' if latex else '**'}{power}")
            terms.append(("- " if whole < 0 else "+ ") + ("" if latex else "*").join(factors))
    numerator = " ".join(terms).removeprefix("+ ") or "0"
    if denominator == 1:
        return numerator
    return rf"\frac{{{numerator}}}{{{denominator}}}" if latex else f"({numerator})/{denominator}"


def as_floor(polynomials: Sequence[Polynomial]) -> tuple[int, int] | None:
    """(a, b) such that the polynomial of each residue of n is floor((n + a) / period) + b, if there are such."""
    period = len(polynomials)
    if period > 1 and all(polynomial[1:] == (Fraction(1, period),) for polynomial in polynomials):
        first = int(polynomials[0][0])
        for shift in range(period):
            if all(value_at(own, n) == (n + shift) // period + first for n, own in enumerate(polynomials)):
                return shift, first
    return None
