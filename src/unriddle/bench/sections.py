"""The list of sections, the checks made before any of them runs, and their comparison with another revision."""

import io
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from unriddle.bench import analyses, cluster, players, searches, specimens
from unriddle.bench.measure import Bench, Row, ratio
from unriddle.bench.peers import find_baseline, find_peers
from unriddle.errors import InputError, unknown
from unriddle.files import FilePath
from unriddle.games.load import load_game

SECTIONS: dict[str, Callable[[Bench], list[Row]]] = {
    "signature": searches.signature,
    "exact": searches.exact,
    "speed": searches.speed,
    "worst": searches.worst,
    "growth": searches.growth,
    "rules": searches.rules,
    "threads": searches.threads,
    "cluster": cluster.cluster,
    "rehearsal": cluster.rehearsal,
    "heuristics": searches.heuristics,
    "two-phase": searches.two_phase,
    "early": searches.early,
    "wordle": searches.wordle,
    "daily": players.daily,
    "boards": players.boards,
    "advice": players.advice,
    "first-advice": players.first_advice,
    "follow": players.follow,
    "batch": players.batch,
    "regret": players.regret,
    "rank": players.rank,
    "language": analyses.language,
    "tables": analyses.tables,
    "errors": specimens.errors,
    "lies": analyses.lies,
    "static": analyses.static,
    "codemaker": analyses.codemaker,
    "equilibrium": analyses.equilibrium,
    "certificates": analyses.certificates,
    "startup": players.startup,
    "cold": players.cold,
}
_INTERNAL = "advice", "cluster", "rehearsal"
"""These sections use more than the public names, so another revision runs its own copy of them."""


def run_sections(
    names: Sequence[str] = (),
    games: Sequence[str] = (),
    baseline: FilePath | None = None,
    peers: Sequence[str] = (),
    peer_seconds: float = 300,
    wordle_lists: FilePath | None = None,
    revision: str | None = None,
    tables: FilePath | None = None,
    effort: float | None = None,
    sample: int | None = None,
) -> Iterator[tuple[str, list[Row]]]:
    """Each section's name and rows as it ends. With no names, every section runs."""
    for name in names:
        if name not in SECTIONS:
            raise unknown("section", name, SECTIONS)
    specs, script = tuple(load_game(game).spec for game in games), None if baseline is None else find_baseline(baseline)
    bench = Bench(specs, script, find_peers(peers), peer_seconds, None if wordle_lists is None else Path(wordle_lists))
    bench = replace(bench, tables=None if tables is None else Path(tables), effort=effort, sample=sample)
    with nullcontext() if revision is None else _checked_out(revision) as source:
        for name in dict.fromkeys(names or SECTIONS):
            rows = SECTIONS[name](bench)
            yield name, _beside(rows, name, replace(bench, source=source)) if source else rows


@contextmanager
def _checked_out(revision: str) -> Iterator[Path]:
    """A folder that holds the package as it was at that revision."""
    command = ["git", "-C", str(Path(__file__).parents[2]), "archive", "--end-of-options", revision, "unriddle"]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise InputError(f"There is no revision {revision[:60]!r}. That needs git, and a clone with history.") from None
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def _beside(ours: list[Row], name: str, other: Bench) -> list[Row]:
    """The rows of a section with those of another revision. `of_release` is the present time over that revision's."""
    if name in _INTERNAL:
        games = [f"--games={game}" for game in other.games]
        lists = [f"--wordle={other.wordle}"] if other.wordle else []
        theirs = other.command("bench", name, *games, *lists, "--json").fields[name]
    else:
        theirs = SECTIONS[name](other)
    compared = [row | _compared(row, their_row) for row, their_row in zip(ours, theirs, strict=False)]
    return compared + ours[len(compared) :]  # the revision's own section may lack later rows


def _compared(ours: Row, theirs: Row) -> Row:
    columns: Row = {f"release_{key}": theirs[key] for key in ours if key.endswith(("seconds", "nodes", "peak_mib"))}
    if theirs.get("value") != ours.get("value"):
        columns["release_value"] = theirs.get("value")
    key = next((key for key in ("seconds", "median", "write_seconds") if key in ours), "")
    today, then = ours.get(key), theirs.get(key)
    if isinstance(today, float) and isinstance(then, float):
        columns["of_release"] = ratio(today, then)
    return columns
