"""A fingerprint of the search. A refactor keeps values and nodes; a new pruning rule moves only the nodes."""

from unriddle.bench.measure import Row, Settings, measure

GAMES = ("mastermind:3x8", "mastermind:4x6", "mastermind:5x3", "ab:3x10", "ab:4x7", "mastermind:3x4,reply=black")


def run(settings: Settings) -> list[Row]:
    runs = {game: measure(game, threads=1)[0] for game in GAMES}
    nodes = sum(measurement.nodes or 0 for measurement in runs.values())
    return [*({"game": game, **vars(runs[game])} for game in GAMES), {"game": "all", "nodes": nodes}]
