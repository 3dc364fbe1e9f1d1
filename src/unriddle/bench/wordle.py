"""The proofs for the opening SALET, beside Selby's solver, and the two-phase search with no opening given."""

from unriddle.bench.measure import Row, Settings, measure, ratio, require_agreement
from unriddle.bench.peers import measure_selby


def run(settings: Settings) -> list[Row]:
    answers, guesses = settings.wordle / "answers.txt", settings.wordle / "guesses.txt"
    if not (game := settings.wordle_game()):
        return []
    rows = []
    for name, hard in ("salet", False), ("salet, hard", True):
        spec, options = game + ",hard=yes" * hard, {"first": "salet", "max_guesses": 6}
        runs = {"1 thread": measure(spec, 1, 1, **options)[0], "2 threads": measure(spec, 2, 1, **options)[0]}
        if "wordle" in settings.peers:
            runs["peer"] = measure_selby(settings.peers["wordle"], answers, guesses, "salet", hard)
        require_agreement(name, list(runs.values()))
        for run, result in runs.items():
            against = {"over_peer": ratio(runs["peer"].seconds, result.seconds)} if "peer" in runs else {}
            rows.append(result.row(name, run) | against)
    return [*rows, measure(game, 2, method="two-phase", max_guesses=6)[0].row("any opening", "two-phase")]
