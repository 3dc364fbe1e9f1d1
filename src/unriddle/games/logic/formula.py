"""Propositional formulas, which may speak of an experiment's parameters."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Formula:
    """Combine with `~`, `&`, `|`, `implies` and `iff`. A formula used twice is evaluated once."""

    def __invert__(self) -> "Formula":
        return Count(0, 0, (self,))

    # A chain such as a & b & c stays flat, so that its length does not count as nesting.

    def __and__(self, other: "Formula") -> "Formula":
        if isinstance(self, Count) and self.low == len(self.operands) <= self.high:
            return all_of(*self.operands, other)
        return all_of(self, other)

    def __or__(self, other: "Formula") -> "Formula":
        if isinstance(self, Count) and self.low == 1 and self.high >= len(self.operands):
            return any_of(*self.operands, other)
        return any_of(self, other)

    def implies(self, other: "Formula") -> "Formula":
        return any_of(~self, other)

    def iff(self, other: "Formula") -> "Formula":
        return ~exactly(1, self, other)

    def __bool__(self) -> bool:
        raise TypeError("A formula has no truth value. Write &, | and ~ in place of and, or and not.")


@dataclass(frozen=True, eq=False)
class Variable(Formula):
    name: str


@dataclass(frozen=True, eq=False)
class Mapped(Formula):
    """The variable that a mapping gives to the symbol in a parameter."""

    mapping: str
    parameter: int
    """From 1."""


@dataclass(frozen=True, eq=False)
class Count(Formula):
    """From `low` to `high` of the operands hold. Every operator is a case of this."""

    low: int
    high: int
    operands: tuple[Formula, ...]

    def __post_init__(self) -> None:
        for operand in self.operands:
            require_formula(operand)


def require_formula(value: object) -> None:
    if not isinstance(value, Formula):
        raise TypeError(f"Expected a formula, not {type(value).__name__}. Unpack a list with *, as in any_of(*parts).")


def all_of(*operands: Formula) -> Formula:
    return Count(len(operands), len(operands), operands)


def any_of(*operands: Formula) -> Formula:
    return Count(1, len(operands), operands)


def at_least(count: int, *operands: Formula) -> Formula:
    return Count(count, len(operands), operands)


def at_most(count: int, *operands: Formula) -> Formula:
    return Count(0, count, operands)


def exactly(count: int, *operands: Formula) -> Formula:
    return Count(count, count, operands)


def walk(formulas: Sequence[Formula]) -> Iterator[Formula]:
    """Each distinct part once, operands before what holds them."""
    seen: set[Formula] = set()
    pending = [(formula, False) for formula in reversed(formulas)]
    while pending:
        formula, ready = pending.pop()
        if ready:
            yield formula
        elif formula not in seen:
            seen.add(formula)
            pending.append((formula, True))
            if isinstance(formula, Count):
                pending += [(operand, False) for operand in reversed(formula.operands)]


def holds(
    formula: Formula, true: Container[str], mappings: Mapping[str, Sequence[str]], symbols: Sequence[int]
) -> bool:
    """Plain evaluation for one secret, whose true variables are given, and one list of parameters."""
    if isinstance(formula, Variable):
        return formula.name in true
    if isinstance(formula, Mapped):
        return mappings[formula.mapping][symbols[formula.parameter - 1]] in true
    assert isinstance(formula, Count)
    count, unseen = 0, len(formula.operands)
    for operand in formula.operands:
        if count > formula.high or count + unseen < formula.low or formula.low <= count <= formula.high - unseen:
            break
        count, unseen = count + holds(operand, true, mappings, symbols), unseen - 1
    return formula.low <= count <= formula.high
