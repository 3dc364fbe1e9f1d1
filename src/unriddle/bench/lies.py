"""Games with a lie, each to a proof and a verified tree."""

from unriddle import clock
from unriddle.bench.measure import Row, Settings, measure


def run(settings: Settings) -> list[Row]:
    rows = []
    for game in settings.games or ("mastermind:4x6,lies=1", "ab:4x10,lies=1"):
        measure("number:4,lies=1", threads=2)  # compiles
        began = clock.now()
        [result] = measure(game, threads=2)
        rows.append(result.row(game, "exact") | {"whole_seconds": clock.now() - began})
    return rows
