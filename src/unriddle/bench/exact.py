"""The exact search: beside the baseline and mmstrat, for the worst case, and as games grow."""

import re

from unriddle.bench.measure import Row, Settings, measure, measure_baseline, ratio, require_agreement
from unriddle.bench.peers import measure_mmstrat

GAMES = ("mastermind:4x7", "mastermind:4x8", "mastermind:4x9", "ab:4x10", "mastermind:5x5", "mastermind:6x4", "ab:5x7")


def run(settings: Settings) -> list[Row]:
    rows: list[Row] = []
    for game in settings.games or GAMES:
        runs = {"1 thread": measure(game, threads=1)[0], "2 threads": measure(game, threads=2)[0]}
        is_plain = re.fullmatch(r"(mastermind|ab):\d+x\d+", game)  # all that the others know
        if settings.baseline and is_plain:
            runs["baseline"] = measure_baseline(settings.baseline, game)
        asks_peer = is_plain and "mmstrat" in settings.peers
        if asks_peer and (peer := measure_mmstrat(settings.peers["mmstrat"], game, settings.peer_seconds)):
            runs["mmstrat"] = peer
        require_agreement(game, list(runs.values()))
        for name, measurement in runs.items():
            row = measurement.row(game, name) | {"speed_up": ratio(runs["1 thread"].seconds, measurement.seconds)}
            if "baseline" in runs:
                row["over_baseline"] = ratio(runs["baseline"].seconds, measurement.seconds)
            if "mmstrat" in runs:
                row["over_peer"] = ratio(runs["mmstrat"].seconds, measurement.seconds)
            elif asks_peer:
                row["over_peer_at_least"] = ratio(settings.peer_seconds, measurement.seconds)
            rows.append(row)
    return rows


def worst(settings: Settings) -> list[Row]:
    rows = []
    for game in settings.games or ("ab:4x10", "mastermind:4x8"):
        runs = {objective: measure(game, threads=2, objective=objective)[0] for objective in ("average", "worst")}
        rows += [
            run.row(game, name) | {"of_average": ratio(run.seconds, runs["average"].seconds)}
            for name, run in runs.items()
        ]
    return rows


def growth(settings: Settings) -> list[Row]:
    games = settings.games or (*(f"mastermind:4x{n}" for n in range(5, 11)), *(f"ab:4x{n}" for n in range(7, 12)))
    return [measure(game, threads=2)[0].row(game, "2 threads") for game in games]
