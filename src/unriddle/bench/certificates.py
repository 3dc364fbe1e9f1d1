"""Certificates: their sizes, and the time to write and to check them."""

import json
import tempfile
import time
from pathlib import Path

from unriddle.bench.measure import Row, Settings, run_python
from unriddle.bench.worker import WARM_UP

_CASES = ("mastermind:4x6",), ("mastermind:4x6", "--max-guesses", "5"), ("mastermind:4x7",), ("ab:4x10",)


def run(settings: Settings) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _measure(Path(folder), WARM_UP)
        return [_measure(Path(folder), *case) for case in [(game,) for game in settings.games] or _CASES]


def _measure(folder: Path, *arguments: str) -> Row:
    """The times are of the whole command."""
    proof, began = folder / "proof.gz", time.perf_counter()
    run_python(["-m", "unriddle", "solve", *arguments, "--certificate", str(proof), "-o", str(folder / "best.json")])
    written = time.perf_counter()
    [(output, peak)] = run_python(["-m", "unriddle", "check", str(proof), "--json"])
    claim = json.loads(output)
    return {
        "game": " ".join(arguments),
        "value": claim["value"],
        "lemmas": claim["lemmas"],
        "kib": proof.stat().st_size >> 10,
        "write_seconds": written - began,
        "check_seconds": time.perf_counter() - written,
        "check_peak_mib": peak,
    }
