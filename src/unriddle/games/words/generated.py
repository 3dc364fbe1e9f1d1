"""Lists that follow from a game's rules: the equations of Nerdle and the primes of Primel."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from unriddle import limits
from unriddle.errors import InputError
from unriddle.games.arrays import Array

_SHORTEST_EQUATION = 5
_TOLERANCE = 1e-5  # as in the game
_EQUATION = re.compile(r"[+-]*\d+(?:[-+*/][+-]*\d+)*=[+-]?\d+", re.ASCII)
_OPERAND = re.compile(r"([*/]?)([+-]*)(\d+)")


@cache
def equations(length: int) -> tuple[str, ...]:
    """The left side has an operator and positive numbers without leading zeros. The right is a whole number, or 0."""
    if not _SHORTEST_EQUATION <= length <= limits.MAX_EQUATION:
        raise InputError(f"nerdle takes from {_SHORTEST_EQUATION} to {limits.MAX_EQUATION} symbols, not {length}.")
    found: list[str] = []
    for count in range(2, length // 2 + 1):
        for digits in itertools.product(range(1, length), repeat=count):
            if (result_digits := length - sum(digits) - count) > 0:
                for operators in itertools.product("+-*/", repeat=count - 1):
                    found += _true_equations(digits, operators, result_digits)
    return tuple(found)


def _true_equations(digits: Sequence[int], operators: Sequence[str], result_digits: int) -> Iterator[str]:
    numbers = np.ix_(*(np.arange(10 ** (count - 1), 10**count, dtype=np.int64) for count in digits))
    numerators, denominators = _evaluate(numbers, operators)
    results = numerators // denominators
    least = 10 ** (result_digits - 1) if result_digits > 1 else 0
    is_true = (numerators % denominators == 0) & (least <= results) & (results < 10**result_digits)
    form = "{}" + "".join(operator + "{}" for operator in operators) + "={}"
    return map(form.format, *(part[is_true].tolist() for part in np.broadcast_arrays(*numbers, results)))


def _evaluate(numbers: Sequence[Array], operators: Sequence[str]) -> tuple[Array, Array]:
    """The value as a fraction, since 3/2*4 is whole. The finished terms and the current one share the denominator."""
    finished, term, denominator = np.array(0), numbers[0], np.array(1)
    for operator, number in zip(operators, numbers[1:], strict=True):
        if operator == "*":
            term = term * number
        elif operator == "/":
            finished, denominator = finished * number, denominator * number
        else:
            finished, term = finished + term, (number if operator == "+" else -number) * denominator
    return finished + term, denominator


def is_true_equation(text: str) -> bool:
    """A guess may have zeros and signs that no secret has, as in 0*-12=00."""
    left, _, right = text.partition("=")
    return bool(_EQUATION.fullmatch(text)) and _value(left, Fraction) == int(right)


def commutes(guess: str, secret: str) -> bool:
    """Nerdle's own test of swapped operands. 9-8+7=8 commutes with 7+9-8=8, but 1*2+8=10 not with 1*8+2=10.

    The symbols and the result must agree, and so must the left sides once each number n becomes n + n * n / (n + 1).
    """
    if guess == secret or sorted(guess) != sorted(secret) or not _EQUATION.fullmatch(guess):
        return guess == secret
    (ours, result), (theirs, wanted) = guess.split("="), secret.split("=")
    one, other = (_value(left, lambda number: number + number * number / (number + 1)) for left in (ours, theirs))
    is_alike = one is not None and other is not None and abs(one - other) < _TOLERANCE
    return is_alike and int(result) == int(wanted) and is_true_equation(guess)


def _value(left: str, operand: Callable[[int], Any]) -> Any:
    """With `operand` applied to each number. None after a division by zero."""
    terms: list[Any] = []
    for operator, signs, digits in _OPERAND.findall(left):
        number = (-1) ** signs.count("-") * operand(int(digits))
        if not operator:
            terms.append(number)
        elif operator == "*":
            terms[-1] *= number
        elif number:
            terms[-1] /= number
        else:
            return None
    return sum(terms)


@cache
def primes(digits: int) -> tuple[str, ...]:
    if digits > limits.MAX_PRIME_DIGITS:
        raise InputError(f"primel takes from 1 to {limits.MAX_PRIME_DIGITS} digits, not {digits}.")
    is_prime = np.ones(10**digits, bool)
    is_prime[: max(10 ** (digits - 1), 2)] = False
    for factor in range(2, math.isqrt(10**digits) + 1):
        is_prime[factor * factor :: factor] = False
    return tuple(map(str, np.flatnonzero(is_prime).tolist()))
