"""The system of recurrences: every pattern, and an equation for each of its questions."""

import functools
import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unriddle import files
from unriddle.errors import InputError
from unriddle.games.arrays import Array
from unriddle.jit.eviction import evict, mark_used
from unriddle.kinds.patterns.form_store import TOTAL, WORST
from unriddle.kinds.patterns.inventory import Inventory
from unriddle.machine import IS_BROWSER

Say = Callable[[str], None]
"""A callback that is told what a long step is doing."""


class System(NamedTuple):
    """With m colours in a star, a pattern's value is the least over its equations with `fresh` <= m:

        total: its candidates + `finite` + the sum of its children's totals at m - `fresh`
        worst: 1 + the greatest of `finite` and its children's worst cases at m - `fresh`

    A question that leaves the pattern as it is cannot be best, and is left out. Of those that differ only in `finite`,
    the least stands for all. So a child has a smaller m, or the same m and fewer clauses.
    """

    generated: Array  # int64[1]: questions, before any is left out
    clauses: Array  # uint16[]
    clause_ends: Array  # int64[pattern]
    stars: Array  # int64[pattern, k]: its clauses with k stars
    firsts: Array  # int64[pattern + 1]: where its equations start
    fresh: Array  # uint8[equation]
    children: Array  # int16[equation, rank]: patterns, falling, then -1
    finite: Array  # int16[equation, measure]: what the cells without a star cost


def system_of(inventory: Inventory, say: Say) -> System:
    """The system, from the user's cache if it is there. A new `inventory` gets every pattern, under its number."""
    if IS_BROWSER:  # it keeps no files
        return generate(inventory, say)
    path = cache_path(inventory.pegs, inventory.repeats)
    mark_used(path)
    evict(path.parent, "*.npz")
    try:
        with np.load(path, allow_pickle=False) as stored:
            system = System(*(stored[name] for name in System._fields))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        system = generate(inventory, say)
        with suppress(OSError, InputError):
            files.make_cache_folder()
            files.make_private(path.parent)
            with files.writing(path, is_private=True) as file:
                np.savez(file, **system._asdict())
    else:
        for clauses in np.split(system.clauses, system.clause_ends[:-1]):
            inventory.form_of(clauses)
    return system


def cache_path(pegs: int, repeats: bool) -> Path:
    return files.cache_folder() / "patterns" / f"{'mastermind' if repeats else 'ab'}-{pegs}-{_digest()}.npz"


@functools.cache
def _digest() -> str:
    """A digest of the code that makes the system, so that no upgrade reads a stale one."""
    names = "form_store", "forms", "finite", "splitting", "inventory", "system"
    code = b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in names)
    return hashlib.sha256(code).hexdigest()[:12]


def generate(inventory: Inventory, say: Say) -> System:
    equations: list[tuple[Array, Array, Array]] = []
    generated, widest = 0, inventory.pegs * (inventory.pegs + 1) // 2  # the replies that leave room for a star
    while (number := len(equations)) < inventory.pattern_count:
        say(f"Pattern {number:,} of {inventory.pattern_count:,} so far, {generated:,} equations")
        splits = inventory.split_form(inventory.pattern(number))
        generated += len(splits.questions)
        children = -np.sort(-inventory.forms["number"][splits.cells], axis=1)[:, :widest]
        totals, worsts = (inventory.finite_costs(splits.cells, measure) for measure in (TOTAL, WORST))
        useful = (splits.fresh > 0) | (children != number).all(axis=1)
        rows = np.column_stack([splits.fresh, children])[useful]
        order = np.lexsort(rows.T)
        rows, finite = rows[order], np.column_stack([totals.sum(axis=1), worsts.max(axis=1)])[useful][order]
        firsts = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)])
        least = np.minimum.reduceat(finite, firsts)
        equations.append((rows[firsts, 0].astype(np.uint8), rows[firsts, 1:].astype(np.int16), least.astype(np.int16)))
    patterns = [inventory.clauses(inventory.pattern(number)) for number in range(len(equations))]
    return System(
        np.array([generated]),
        np.concatenate(patterns),
        np.cumsum([len(clauses) for clauses in patterns]),
        np.array([inventory.stars(clauses) for clauses in patterns]),
        np.cumsum([0, *(len(fresh) for fresh, _, _ in equations)]),
        *map(np.concatenate, zip(*equations, strict=True)),
    )
