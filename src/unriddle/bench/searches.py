"""The sections on the main engine: its proofs, its threads, its pruning rules, and its trees without a proof."""

import re
import statistics
import tempfile
from pathlib import Path
from random import Random
from typing import get_args

from unriddle.bench import probes
from unriddle.bench.measure import Bench, Measurement, Row, ratio, require_agreement, word_game
from unriddle.bench.peers import measure_baseline, measure_mmstrat, measure_selby
from unriddle.choices import Heuristic, Pruning
from unriddle.games.load import load_game

SIGNATURE = "mastermind:3x8", "mastermind:4x6", "mastermind:5x3", "ab:3x10", "ab:4x7", "mastermind:3x4,reply=black"
_EXACT = "mastermind:4x7", "mastermind:4x8", "mastermind:4x9", "ab:4x10", "mastermind:5x5", "mastermind:6x4", "ab:5x7"
_HEADLINE = "mastermind:4x9", "mastermind:4x10", "mastermind:5x6", "ab:5x8"
_UNTUNED = "ab:4x11", "mastermind:3x12", "mastermind:7x3", "ab:4x9"
_THREAD_ROUNDS = 5
_EARLY_SECONDS, _EARLY_MEMORY = 60, 2 << 30
_SAMPLED_OPENINGS = 3


def signature(bench: Bench) -> list[Row]:
    """A fingerprint of the search. A refactor keeps values and nodes; a new pruning rule moves only the nodes."""
    runs = {game: bench.solve(game, threads=1) for game in SIGNATURE}
    nodes = sum(measurement.nodes or 0 for measurement in runs.values())
    return [*({"game": game, **vars(runs[game])} for game in SIGNATURE), {"game": "all", "nodes": nodes}]


def exact(bench: Bench) -> list[Row]:
    """The exact search, beside the baseline and mmstrat."""
    rows: list[Row] = []
    for game in bench.games or _EXACT:
        runs = {"1 thread": bench.solve(game, threads=1), "2 threads": bench.solve(game, threads=2)}
        is_plain = re.fullmatch(r"(mastermind|ab):\d+x\d+", game)  # all that the others know
        if bench.baseline and is_plain:
            runs["baseline"] = measure_baseline(bench.baseline, game)
        asks_peer = is_plain and "mmstrat" in bench.peers
        if asks_peer and (peer := measure_mmstrat(bench.peers["mmstrat"], game, bench.peer_seconds)):
            runs["mmstrat"] = peer
        require_agreement(game, list(runs.values()))
        for name, measurement in runs.items():
            row = measurement.row(game, name) | {"speed_up": ratio(runs["1 thread"].seconds, measurement.seconds)}
            if "baseline" in runs:
                row["over_baseline"] = ratio(runs["baseline"].seconds, measurement.seconds)
            if "mmstrat" in runs:
                row["over_peer"] = ratio(runs["mmstrat"].seconds, measurement.seconds)
            elif asks_peer:
                row["over_peer_at_least"] = ratio(bench.peer_seconds, measurement.seconds)
            rows.append(row)
    return rows


def speed(bench: Bench) -> list[Row]:
    """The long proofs on one thread."""

    def proof(name: str, spec: str, **options: object) -> Row:
        return bench.solve(spec, threads=1, **options).row(name, "1 thread")

    if bench.games:
        return [proof(game, game) for game in bench.games]
    rows = [proof(game, game) for game in _HEADLINE]
    if wordle := bench.wordle_game():
        rows.append(proof("Wordle", wordle, max_guesses=6))
    with tempfile.TemporaryDirectory() as folder:
        primes = Path(folder, "primes.txt")  # the revision of `--release` may lack the family
        primes.write_text("\n".join(load_game("primel").secrets))
        rows.append(proof("primel", f"words:answers={primes}"))
    mean = statistics.geometric_mean(float(row["seconds"] or 0) for row in rows)
    summary: Row = dict.fromkeys(rows[0]) | {"game": "geometric mean", "seconds": mean}
    return [*rows, summary, *(proof(game, game) for game in _UNTUNED)]


def worst(bench: Bench) -> list[Row]:
    rows = []
    for game in bench.games or ("ab:4x10", "mastermind:4x8"):
        runs = {objective: bench.solve(game, threads=2, objective=objective) for objective in ("average", "worst")}
        rows += [
            run.row(game, name) | {"of_average": ratio(run.seconds, runs["average"].seconds)}
            for name, run in runs.items()
        ]
    return rows


def growth(bench: Bench) -> list[Row]:
    games = bench.games or (*(f"mastermind:4x{n}" for n in range(5, 11)), *(f"ab:4x{n}" for n in range(7, 12)))
    return [bench.solve(game, threads=2).row(game, "2 threads") for game in games]


def rules(bench: Bench) -> list[Row]:
    """What each pruning rule is worth: one thread, with that rule alone switched off."""
    cases: dict[str, tuple[str, dict[str, object]]] = {
        game: (game, {}) for game in bench.games or ("mastermind:4x6", "ab:4x8")
    }
    if not bench.games and (wordle := bench.wordle_game()):
        cases["salet, hard"] = f"{wordle},hard=yes", {"first": "salet", "objective": "worst"}
    rows = []
    for name, (game, options) in cases.items():
        usual = bench.solve(game, threads=1, **options)
        runs = {f"no {rule}": bench.solve(game, threads=1, without=[rule], **options) for rule in get_args(Pruning)}
        require_agreement(name, [usual, *runs.values()])
        for label, run in ({"all rules": usual} | runs).items():
            factors = {
                "times_nodes": ratio(run.nodes or 0, usual.nodes or 0),
                "times_seconds": ratio(run.seconds, usual.seconds),
            }
            rows.append(run.row(name, label) | factors)
    return rows


def threads(bench: Bench) -> list[Row]:
    """What a second thread gains, beside the throughput of two separate runs at once."""
    rows = []
    for game in bench.games or ("mastermind:4x8", "ab:4x10"):
        # The three runs of a round meet much the same load from elsewhere; the middle round by efficiency stands.
        rounds = [_thread_round(bench, game) for _ in range(_THREAD_ROUNDS)]
        rounds.sort(key=lambda rows: float(rows[-1]["efficiency"] or 0))
        rows += rounds[_THREAD_ROUNDS // 2]
    return rows


def _thread_round(bench: Bench, game: str) -> list[Row]:
    alone, pair = bench.solve(game, threads=1), bench.solve_at_once(2, game, threads=1)
    shared = bench.solve(game, threads=2)
    require_agreement(game, [alone, *pair, shared])
    speed_up = ratio(alone.seconds, shared.seconds)
    gains = [ratio(alone.seconds, one.seconds) for one in pair]
    efficiency = ratio(speed_up or 0, sum(gain or 0 for gain in gains))
    return [
        alone.row(game, "1 thread") | {"speed_up": 1.0},
        *(one.row(game, "1 of 2 runs") | {"speed_up": gain} for one, gain in zip(pair, gains, strict=True)),
        shared.row(game, "2 threads") | {"speed_up": speed_up, "efficiency": efficiency},
    ]


def early(bench: Bench) -> list[Row]:
    """How good the tree is when a time limit ends the search, beside the best that is known."""
    if bench.games:
        return [_early_row(bench, game, game, None, time_limit=_EARLY_SECONDS) for game in bench.games]
    rows = [
        _early_row(bench, "number:65535", "number:65535", 983041, time_limit=2),  # bisection
        _early_row(
            bench, "mastermind:5x8, consistent", "mastermind:5x8", 179929, time_limit=_EARLY_SECONDS, consistent=True
        ),
    ]
    if lists := bench.wordle_lists():
        game = f"words:answers={lists[1]}"
        # The total of Alex Selby's tree.
        rows.append(
            _early_row(bench, "every word, lants", game, 52896, time_limit=_EARLY_SECONDS, first="lants", max_guesses=6)
        )
    return rows


def _early_row(bench: Bench, name: str, game: str, known: int | None, **options: object) -> Row:
    result = bench.solve(game, threads=2, memory=_EARLY_MEMORY, **options)
    over = None if known is None else ratio(100 * (result.value - known), known) or 0.0
    return result.row(name, f"{options['time_limit']} s, {_EARLY_MEMORY >> 20} MiB") | {"percent_over": over}


def heuristics(bench: Bench) -> list[Row]:
    return [
        {"game": game, "run": method, **bench.probe(probes.heuristic_tree, game, method).row}
        for game in bench.games or ("mastermind:5x8",)
        for method in get_args(Heuristic)
    ]


def two_phase(bench: Bench) -> list[Row]:
    """How close the two-phase search comes to the optimum."""
    rows = []
    for game in bench.games or ("mastermind:4x6", "ab:4x10"):
        runs = {method: bench.solve(game, threads=2, method=method) for method in ("exact", "two-phase", "entropy")}
        best = runs["exact"].value
        rows += [
            run.row(game, name) | {"percent_over": ratio(100 * (run.value - best), best) or 0.0}
            for name, run in runs.items()
        ]
    return rows


def wordle(bench: Bench) -> list[Row]:
    """Proofs for SALET and a sample of openings, beside Selby's solver, and the two-phase search with no opening."""
    if not (lists := bench.wordle_lists()):
        return []
    game, rows = word_game(*lists), []
    for name, hard in ("salet", False), ("salet, hard", True):
        spec, options = f"{game},hard=yes" if hard else game, {"first": "salet", "max_guesses": 6}
        runs = {
            "1 thread": bench.solve(spec, threads=1, **options),
            "2 threads": bench.solve(spec, threads=2, **options),
        }
        if "wordle" in bench.peers:
            runs["peer"] = measure_selby(bench.peers["wordle"], *lists, "salet", hard)
        require_agreement(name, list(runs.values()))
        for run, result in runs.items():
            against = {"over_peer": ratio(runs["peer"].seconds, result.seconds)} if "peer" in runs else {}
            rows.append(result.row(name, run) | against)
    if "wordle" in bench.peers:
        rows += _sampled_openings(bench, *lists)
    return [*rows, bench.solve(game, threads=2, method="two-phase", max_guesses=6).row("any opening", "two-phase")]


def _sampled_openings(bench: Bench, answers: Path, guesses: Path) -> list[Row]:
    """The exact total of each of a few seeded openings, one thread each."""
    game, peer = word_game(answers, guesses), bench.peers["wordle"]
    rows, ours, theirs = [], 0.0, 0.0
    for first in Random(0).sample(load_game(game).secrets, _SAMPLED_OPENINGS):
        own = bench.solve(game, threads=1, first=first, max_guesses=6)
        other = measure_selby(peer, answers, guesses, first, False)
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
