"""Decorators for kernels. Numba compiles them in a process of its own, and this one only loads the machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from unriddle.jit.kernels import Apart, Entry, Kernel

F = TypeVar("F", bound=Callable[..., Any])


def entry(function: F) -> F:
    """A kernel that Python calls. It releases the GIL and is kept on disk with all its callees."""
    return cast(F, Entry(function))


def kernel(function: F) -> F:
    """A kernel that only other kernels call."""
    return cast(F, Kernel(function))


def apart(function: F) -> F:
    """A kernel with many callees, which is compiled beside its one caller on another core. It must return nothing."""
    return cast(F, Apart(function))


def inline(function: F) -> F:
    """A kernel so small that a call would cost more than its body."""
    return cast(F, Kernel(function, forceinline=True))


def view(function: F) -> F:
    """A kernel that returns a slice. Without Numba's runtime only a body that is pasted into its caller can."""
    return cast(F, Kernel(function, inline="always"))


def prepare(function: Callable[..., Any], *arguments: object) -> None:
    """Load or compile an entry for arguments like these, without calling it."""
    cast(Entry, function).prepare(arguments)


def bind(function: Callable[..., Any], first: object, integers: int) -> Callable[..., Any]:
    """An entry with its first argument packed once, as a function of the so many integers that follow it."""
    return cast(Entry, function).bind(first, integers)


def bind_first(function: Callable[..., Any], first: object) -> Callable[..., Any]:
    """As `bind`, for further arguments of any kind."""
    return cast(Entry, function).bind_first(first)
