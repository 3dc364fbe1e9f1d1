"""The cheapest keys of seeded tables with costs and vague cells, beside the greedy ones, and two waits."""

import csv
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import unriddle
from unriddle.bench.measure import Row, Settings, run_python

_SHAPES = (100, 16, 60), (500, 60, 20)  # rows, questions, and the time limit in seconds
_VAGUE = 0.05
_REPEATS = 3
_READ = "import sys, unriddle; unriddle.load_game(sys.argv[1])"


def run(settings: Settings) -> list[Row]:
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as folder:
        for names, questions, seconds in _SHAPES:
            path = Path(folder, "table.csv")
            write_table(path, names, questions)
            run_python(["-m", __name__, str(path), "1"])  # compiles, so that the compiler's memory does not count
            [(output, peak)] = run_python(["-m", __name__, str(path), str(seconds)])
            rows.append({"game": f"{names} rows, {questions} questions", **json.loads(output), "peak_mib": peak})
        write_table(path, 100_000, 30, vague=0, has_costs=False)
        rows.append(_wait("reading 100000 rows, 30 questions", 3.0, ["-c", _READ, str(path)]))
        write_table(path, 1_000, 100, vague=0.4, has_costs=False)
        advise = ["-m", "unriddle", "advise", str(path), "--no-cache"]
        rows.append(_wait("a next question on 1000 sparse rows, 100 questions", 1.0, advise))
    return rows


def _wait(label: str, target: float, arguments: list[str]) -> Row:
    """The wall time from the start of Python to its exit."""
    run_python(arguments, {"PYTHONDONTWRITEBYTECODE": ""})  # compiles the kernels and the bytecode
    seconds = []
    for _ in range(_REPEATS):
        began = time.perf_counter()
        [(_output, peak)] = run_python(arguments)
        seconds.append(time.perf_counter() - began)
    return {"game": label, "seconds": statistics.median(seconds), "target_seconds": target, "peak_mib": peak}


def write_table(path: Path, names: int, questions: int, vague: float = _VAGUE, has_costs: bool = True) -> None:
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


def _measure(game: str, seconds: float) -> Row:
    greedy, best = unriddle.solve(game, method="entropy"), unriddle.solve(game, time_limit=seconds)
    return {
        "greedy_cost": float(greedy.value),
        "cost": float(best.value),
        "lower_bound": float(best.lower_bound),
        "proved": "yes" if best.optimal else "no",
        "saved_percent": float(100 * (1 - best.value / greedy.value)),
        "nodes": best.nodes,
        "seconds": best.seconds,
    }


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1], float(sys.argv[2]))))
