"""Recursion on the heap. A strategy may be deeper than Python's stack."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar, cast

from unriddle import limits

T = TypeVar("T")
Nested: TypeAlias = Generator[Any, Any, T]
"""A recursive function, which writes `result = yield call(...)` where it would write `result = call(...)`."""

TOO_DEEP = f"The strategy is more than {limits.MAX_DEPTH} guesses deep."


def descend(call: Nested[T]) -> T:
    stack = [call]
    result: Any = None
    while True:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as stop:
            stack.pop()
            result = stop.value
            if not stack:
                return cast(T, result)
