"""The exact search on one thread and on two, beside the baseline."""

from unriddle.bench.measure import Row, Settings, measure, measure_baseline, ratio, require_agreement

GAMES = ("mastermind:4x7", "mastermind:4x8", "ab:4x10")


def run(settings: Settings) -> list[Row]:
    rows = []
    for game in settings.games or GAMES:
        runs = {"1 thread": measure(game, threads=1)[0], "2 threads": measure(game, threads=2)[0]}
        if settings.baseline and "," not in game:  # the baseline knows no options
            runs["baseline"] = measure_baseline(settings.baseline, game)
        require_agreement(game, list(runs.values()))
        for name, measurement in runs.items():
            row = measurement.row(game, name) | {"speed_up": ratio(runs["1 thread"].seconds, measurement.seconds)}
            if "baseline" in runs:
                row["over_baseline"] = ratio(runs["baseline"].seconds, measurement.seconds)
            rows.append(row)
    return rows
