"""The section on tables of real specimens with false replies: the UCI's Zoo and Soybean (Large)."""

import logging
import tempfile
from pathlib import Path

from unriddle.bench import probes
from unriddle.bench.measure import Bench, Row

_ZOO, _ZOO_ACCURACY = "names=type,ignore=animal,errors=5%", 0.97
_SOYBEAN = "names=class,cells=literal,errors=5%"
"""A missing reading is a reply of its own, as it is for a decision tree on one-hot columns."""
_SOYBEAN_EFFORT = 2
_FOLDS = 4


def errors(bench: Bench) -> list[Row]:
    """The zoo's key for an accuracy, and the soybean's keys on every fourth row, which is held out in turn."""
    if bench.tables is None or not all((bench.tables / name).is_file() for name in ("zoo.csv", "soybean.csv")):
        logging.getLogger("unriddle").warning(
            "Specimens are left out: give --tables a folder with zoo.csv and soybean.csv."
        )
        return []
    zoo = bench.probe(probes.accurate_key, f"{bench.tables / 'zoo.csv'},{_ZOO}", _ZOO_ACCURACY)
    header, *lines = (bench.tables / "soybean.csv").read_text(encoding="utf-8").splitlines()
    folds = []
    with tempfile.TemporaryDirectory() as folder:
        known, held_out = Path(folder, "known.csv"), Path(folder, "held-out.csv")
        for fold in range(_FOLDS):
            kept = [line for at, line in enumerate(lines) if at % _FOLDS != fold]
            known.write_text("\n".join([header, *kept]), encoding="utf-8")
            held_out.write_text("\n".join([header, *lines[fold::_FOLDS]]), encoding="utf-8")
            tried = bench.probe(probes.try_key, f"{known},{_SOYBEAN}", str(held_out), "class", effort=_SOYBEAN_EFFORT)
            folds.append(tried.fields)
    totals = {figure: sum(fold[figure] for fold in folds) for figure in folds[0]}
    soybean: Row = {
        "game": "soybean, held out",
        "right_percent": 100 * totals["right"] / len(lines),
        "questions": totals["questions"] / len(lines),
        "dead_ends": totals["dead_ends"],
        "seconds": totals["seconds"],
    }
    return [{"game": "zoo, right 97%", **zoo.row}, soybean]
