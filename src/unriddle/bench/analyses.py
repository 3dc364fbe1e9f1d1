"""The sections on other kinds of game, and on analyses and certificates."""

import csv
import random
import tempfile
import time
from pathlib import Path

from unriddle.bench import probes
from unriddle.bench.measure import Bench, Row

_LANGUAGE = (
    ("coins:39", "worst"),
    ("coins:40", "worst"),
    ("ask-mastermind:4x4,ask=none", "average"),
    ("ask-mastermind:4x6,ask=none", "average"),
    ("coins:10,fakes=2", "average"),
)
_CERTIFIED = ("mastermind:4x6",), ("mastermind:4x6", "--max-guesses", "5"), ("mastermind:4x7",), ("ab:4x10",)
_STATIC = "mastermind:4x6", "mastermind:8x2,reply=black", "coins:39"
_STATIC_SECONDS = 120
_TABLES = (100, 16, 60), (150, 20, 60), (200, 24, 60), (300, 30, 60), (500, 60, 20)
"""Rows, questions, and the time limit in seconds."""
_VAGUE = 0.05
_REPEATS = 3
_READ = "import sys, unriddle; unriddle.load_game(sys.argv[1])"


def language(bench: Bench) -> list[Row]:
    """Games in the language: many coins, whose weighings are generated, and games that run on the engine."""
    cases = [(game, "worst") for game in bench.games] or _LANGUAGE
    return [bench.solve(game, threads=2, objective=objective).row(game, objective) for game, objective in cases]


def lies(bench: Bench) -> list[Row]:
    """Games with a lie, each to a proof and a verified tree."""
    rows = []
    for game in bench.games or ("mastermind:4x6,lies=1", "ab:4x10,lies=1"):
        bench.solve("number:4,lies=1", threads=2)  # compiles
        began = time.perf_counter()
        result = bench.solve(game, threads=2)
        rows.append(result.row(game, "exact") | {"whole_seconds": time.perf_counter() - began})
    return rows


def tables(bench: Bench) -> list[Row]:
    """The cheapest keys of seeded tables with costs and vague cells, beside the greedy ones, and some waits."""

    def wait(label: str, target: float, *arguments: str) -> Row:
        return {"game": label, **bench.repeated(_REPEATS, *arguments), "target_seconds": target}

    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for names, questions, seconds in _TABLES:
            _write_table(path, names, questions)
            bench.probe(probes.cheapest_key, str(path), 1)  # or the compiler's memory would count as the search's
            found = bench.probe(probes.cheapest_key, str(path), seconds)
            rows.append({"game": f"{names} rows, {questions} questions", **found.row})
        _write_table(path, 100_000, 30, vague=0, has_costs=False)
        rows.append(wait("reading 100000 rows, 30 questions", 3.0, "-c", _READ, str(path)))
        advise = "-m", "unriddle", "advise", str(path), "--no-cache"
        solve = "-m", "unriddle", "solve", str(path), "--time-limit", "5", "-o", str(Path(folder, "key.json"))
        _write_table(path, 100_000, 60, vague=0, has_costs=False)  # with 30, some rows are alike
        rows.append(wait("a first question on 100000 rows, 60 questions", 3.0, *advise))
        rows.append(wait("a saved key to 100000 rows, 60 questions", 6.0, *solve))
        _write_table(path, 1_000, 100, vague=0.4, has_costs=False)
        rows.append(wait("a next question on 1000 sparse rows, 100 questions", 1.0, *advise))
        _write_table(path, 150, 30, vague=0)
        noisy = "-m", "unriddle", "advise", f"{path},errors=4%"
        rows.append(wait("a first question on 150 rows, 30 questions, 4% errors", 2.0, *noisy))
    return rows


def _write_table(path: Path, names: int, questions: int, vague: float = _VAGUE, has_costs: bool = True) -> None:
    """One question in eight has five replies, and the others two of unequal frequency. Costs run from 1 to 20."""
    rng = random.Random(0)
    odds = [[1] * 5 if at % 8 == 7 else [rng.uniform(1, 4), 1] for at in range(questions)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["Name", *(f"Q{at}" for at in range(questions))])
        if has_costs:
            writer.writerow(["Cost", *(rng.randint(1, 20) for _ in odds)])
        for name in range(names):
            cells = ["?" if rng.random() < vague else rng.choices("abcde"[: len(each)], each)[0] for each in odds]
            writer.writerow([f"name {name}", *cells])


def static(bench: Bench) -> list[Row]:
    """How soon a static set is found, and how soon it is proved smallest."""
    bench.probe(probes.static, "mastermind:3x5", _STATIC_SECONDS)  # compiles
    return [bench.probe(probes.static, game, _STATIC_SECONDS).row for game in bench.games or _STATIC]


def codemaker(bench: Bench) -> list[Row]:
    """Robust secrets: the whole analysis beside the replay that it contains. The number of variants should not show."""
    games = bench.games or ("mastermind:4x6", "ab:4x10", "mastermind:5x8")
    return [bench.probe(probes.codemaker, game).fields for game in games]


def equilibrium(bench: Bench) -> list[Row]:
    """The value of a game, to the point where its exact bounds meet."""
    bench.probe(probes.equilibrium, "mastermind:3x3")  # compiles
    return [bench.probe(probes.equilibrium, game).row for game in bench.games or ("mastermind:4x6",)]


def certificates(bench: Bench) -> list[Row]:
    """Their sizes, the time of the search, and that of the whole commands that write and check them."""
    _certified(bench, probes.WARM_UP)
    return [_certified(bench, *case) for case in [(game,) for game in bench.games] or _CERTIFIED]


def _certified(bench: Bench, *arguments: str) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        proof, strategy = Path(folder, "proof.gz"), Path(folder, "best.json")
        written = bench.command("solve", *arguments, "--certificate", str(proof), "-o", str(strategy), "--json")
        checked = bench.command("check", str(proof), "--json")
        return {
            "game": " ".join(arguments),
            "value": checked.fields["value"],
            "lemmas": checked.fields["lemmas"],
            "kib": proof.stat().st_size >> 10,
            "search_seconds": written.fields["seconds"],
            "write_seconds": written.seconds,
            "check_seconds": checked.seconds,
            "check_peak_mib": checked.peak_mib,
        }
