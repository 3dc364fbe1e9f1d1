"""What a second thread gains, against what the machine can give: the throughput of two separate runs at once."""

from unriddle.bench.measure import Row, Settings, measure, ratio, require_agreement

GAMES = ("mastermind:4x8", "ab:4x10")
_ROUNDS = 5


def run(settings: Settings) -> list[Row]:
    rows = []
    for game in settings.games or GAMES:
        # The three runs of a round meet much the same load from elsewhere; the middle round by efficiency stands.
        rounds = sorted((_round(game) for _ in range(_ROUNDS)), key=lambda rows: float(rows[-1]["efficiency"] or 0))
        rows += rounds[_ROUNDS // 2]
    return rows


def _round(game: str) -> list[Row]:
    [alone], pair, [shared] = measure(game, threads=1), measure(game, threads=1, copies=2), measure(game, threads=2)
    require_agreement(game, [alone, *pair, shared])
    speed_up = ratio(alone.seconds, shared.seconds)
    gains = [ratio(alone.seconds, one.seconds) for one in pair]
    efficiency = ratio(speed_up or 0, sum(gain or 0 for gain in gains))
    return [
        alone.row(game, "1 thread") | {"speed_up": 1.0},
        *(one.row(game, "1 of 2 runs") | {"speed_up": gain} for one, gain in zip(pair, gains, strict=True)),
        shared.row(game, "2 threads") | {"speed_up": speed_up, "efficiency": efficiency},
    ]
