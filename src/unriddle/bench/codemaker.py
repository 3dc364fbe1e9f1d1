"""Robust secrets: the whole analysis beside the replay that it contains. The number of variants should not show."""

import time

import unriddle
from unriddle.bench.measure import Row, Settings

_GAMES = "mastermind:4x6", "ab:4x10", "mastermind:5x8"


def run(settings: Settings) -> list[Row]:
    unriddle.codemaker(unriddle.solve("mastermind:2x2", method="first").strategy)  # imports are not timed
    return [_row(game) for game in settings.games or _GAMES]


def _row(game: str) -> Row:
    strategy = unriddle.solve(game, method="first").strategy
    start = time.perf_counter()
    unriddle.verify(strategy)
    middle = time.perf_counter()
    classes = unriddle.codemaker(strategy).classes
    seconds = time.perf_counter() - middle
    return {"game": game, "classes": len(classes), "replay_seconds": middle - start, "seconds": seconds}
