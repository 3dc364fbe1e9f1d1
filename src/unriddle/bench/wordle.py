"""Proofs for SALET and a sample of openings, beside Selby's solver, and the two-phase search with no opening."""

from pathlib import Path
from random import Random

from unriddle.bench.measure import Measurement, Row, Settings, measure, ratio, require_agreement
from unriddle.bench.peers import measure_selby
from unriddle.games.load import load_game

_SAMPLE = 3


def run(settings: Settings) -> list[Row]:
    answers, guesses = settings.wordle / "answers.txt", settings.wordle / "guesses.txt"
    if not (game := settings.wordle_game()):
        return []
    rows = []
    for name, hard in ("salet", False), ("salet, hard", True):
        spec, options = f"{game},hard=yes" if hard else game, {"first": "salet", "max_guesses": 6}
        runs = {"1 thread": measure(spec, 1, 1, **options)[0], "2 threads": measure(spec, 2, 1, **options)[0]}
        if "wordle" in settings.peers:
            runs["peer"] = measure_selby(settings.peers["wordle"], answers, guesses, "salet", hard)
        require_agreement(name, list(runs.values()))
        for run, result in runs.items():
            against = {"over_peer": ratio(runs["peer"].seconds, result.seconds)} if "peer" in runs else {}
            rows.append(result.row(name, run) | against)
    if "wordle" in settings.peers:
        rows += _sample(game, settings.peers["wordle"], answers, guesses)
    return [*rows, measure(game, 2, method="two-phase", max_guesses=6)[0].row("any opening", "two-phase")]


def _sample(game: str, peer: Path, answers: Path, guesses: Path) -> list[Row]:
    """The exact total of each of a few seeded openings, one thread each."""
    rows, ours, theirs = [], 0.0, 0.0
    for first in Random(0).sample(load_game(game).secrets, _SAMPLE):
        own, other = (
            measure(game, 1, 1, first=first, max_guesses=6)[0],
            measure_selby(peer, answers, guesses, first, False),
        )
        require_agreement(first, [own, other])
        rows += [
            own.row(first, "1 thread") | {"over_peer": ratio(other.seconds, own.seconds)},
            other.row(first, "peer"),
        ]
        ours, theirs = ours + own.seconds, theirs + other.seconds
    return [
        *rows,
        Measurement(0, None, ours, None).row("the sample", "1 thread")
        | {"value": None, "over_peer": ratio(theirs, ours)},
    ]
