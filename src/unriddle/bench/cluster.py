"""Two workers of one thread beside two threads, and rehearsals of larger clusters."""

import tempfile
from pathlib import Path
from random import Random

from unriddle.bench.measure import Bench, Measurement, Row, ratio, require_agreement, word_game
from unriddle.games.rules import Rules
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem

_ROUNDS = 3
_CORES = 64, 1000
_ANSWERS = 5800


def cluster(bench: Bench) -> list[Row]:
    rows = []
    for game in bench.games or ("mastermind:4x9",):
        rounds = sorted(
            (_round(bench, game) for _ in range(_ROUNDS)), key=lambda runs: runs[0].seconds - runs[1].seconds
        )
        threads, workers = rounds[_ROUNDS // 2]
        rows += _rows(game, {"2 threads": threads, "2 workers": workers} | _estimates(game))
    return rows


def rehearsal(bench: Bench) -> list[Row]:
    """By default on a word game that is large enough for a thousand cores. That takes most of an hour."""
    if bench.games or not (lists := bench.wordle_lists()):
        return [row for game in bench.games for row in _rows(game, _estimates(game))]
    guesses = lists[1]
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.txt")
        answers.write_text("\n".join(Random(0).sample(guesses.read_text("utf-8").split(), _ANSWERS)), "utf-8")
        return _rows(f"{_ANSWERS} words", _estimates(word_game(answers, guesses)))


def _rows(game: str, runs: dict[str, Measurement]) -> list[Row]:
    """`speed` is over that of the first run."""
    require_agreement(game, list(runs.values()))
    first = next(iter(runs.values()))
    return [run.row(game, name) | {"speed": ratio(first.seconds, run.seconds)} for name, run in runs.items()]


def _round(bench: Bench, game: str) -> tuple[Measurement, Measurement]:
    from unriddle.engine.anytime.session_search import Session

    threads = bench.solve(game, threads=2)
    session = Session(Problem.whole(Rules.of(game)), Options(), Resources(threads=2, cluster="local"))
    solution = session.solve_or_salvage()
    workers = Measurement(int(solution.value), solution.nodes, solution.seconds, None)
    require_agreement(game, [threads, workers])
    return threads, workers


def _estimates(game: str) -> dict[str, Measurement]:
    """The larger cluster is rehearsed. The smaller is credited with sharing the same tasks perfectly."""
    from unriddle.bench.rehearsal import Rehearsal

    few, many = _CORES
    search = Rehearsal(Problem.whole(Rules.of(game)), Options(), many)
    solution = search.solve()
    return {
        f"{few} cores, an estimate": Measurement(int(solution.value), solution.nodes, search.task_seconds / few, None),
        f"{many} cores, an estimate": Measurement(int(solution.value), solution.nodes, solution.seconds, None),
    }
