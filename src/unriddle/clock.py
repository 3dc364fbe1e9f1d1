"""A clock that stands still while kernels compile, since that one-time cost is no part of a search or its limit."""

import logging
import time

_SAY_EVERY = 5.0  # seconds
_stood_still = 0.0
_stopped_at: list[float] = []  # one entry for each compilation under way; they nest, and never overlap otherwise


def now() -> float:
    first = _stopped_at[:1]
    return (first[0] if first else time.perf_counter()) - _stood_still


def stop() -> None:
    _stopped_at.append(time.perf_counter())


def resume() -> None:
    global _stood_still
    if len(_stopped_at) == 1:
        _stood_still += time.perf_counter() - _stopped_at[0]
    _stopped_at.pop()


class Notices:
    """Passes on what a long step is doing, now and then."""

    def __init__(self) -> None:
        self._due = now() + _SAY_EVERY

    def __call__(self, step: str) -> None:
        if now() >= self._due:
            self._due = now() + _SAY_EVERY
            logging.getLogger("unriddle").info("%s", step)
