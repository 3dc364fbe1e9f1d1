"""The engine's parts that small games do not reach."""

import os
import platform
import re
import subprocess
import sys

import numpy as np
import pytest
from solvers import labels_of, solver_for

import unriddle
from unriddle.engine.kernels import cache
from unriddle.engine.kernels.context import EVEN
from unriddle.engine.kernels.packing import tally_packed
from unriddle.engine.kernels.scan import tally
from unriddle.engine.kernels.wide import split_sorted
from unriddle.engine.kernels.widest_first import best_cell_split
from unriddle.games.arrays import WIN
from unriddle.jit import entry
from unriddle.jit.cache import native_llvm
from unriddle.jit.simd import LANES
from unriddle.search.memory import Plan


@pytest.mark.parametrize("spec", ["mastermind", "ab:4x7", "mastermind:5x3"])
def test_a_tiny_cache_and_no_room_for_submatrices_change_nothing(spec):
    roomy = solver_for(spec, Plan(1, 1 << 22, 1 << 24)).search(EVEN, None, None, paths=True)
    cramped = solver_for(spec, Plan(2, 0, 1 << 12)).search(EVEN, None, None, paths=True)
    assert cramped.value == roomy.value
    assert (cramped.paths == roomy.paths).all()


def test_the_cache_keeps_its_entries_when_it_grows():
    solver = solver_for("mastermind", Plan(1, 0, 1 << 20))
    words = solver.space.cache
    words[cache.IN_USE] = 1 << 9
    solver.search(EVEN, None, None)

    def entries():
        buckets = words[: words[cache.IN_USE]].reshape(-1, cache.BUCKET_WORDS)
        found = [(at, *row[slot : slot + 3]) for at, row in enumerate(buckets.tolist()) for slot in (0, 3)]
        assert all((low ^ data) // cache.BUCKET_WORDS % len(buckets) == at for at, low, _, data in found if data)
        return {entry[1:] for entry in found if entry[3]}

    before = entries()
    cache.double(words, int(words[cache.IN_USE]))
    assert entries() == before != set()


def test_a_deep_strategy_gets_more_levels():
    solution = unriddle.solve("mastermind:1x90")
    assert (solution.total, solution.worst) == (90 * 91 // 2, 90)


@pytest.mark.parametrize("count", [1, 7, 8, 9, 100, 248, 249, 600])
def test_tallies_agree_with_counting(count):
    labels, width = 21, 2 * LANES
    matrix = np.random.default_rng(count).integers(0, labels, (count, width), np.uint8)
    matrix[:, 0] = 5
    out = np.zeros((24, width), np.uint16)
    entry(tally.function)(matrix.ravel(), np.arange(count) * width, width, labels, out, 0)
    assert (out == [(matrix == label).sum(axis=0) for label in range(24)]).all()


@pytest.mark.skipif(
    platform.machine().lower() not in ("aarch64", "arm64") and not native_llvm().get_host_cpu_features().get("avx2"),
    reason="packing needs a byte shuffle",
)
def test_packed_tallies_agree_with_counting():
    [c], random = solver_for("mastermind", Plan(1, 0, 1 << 12)).space.contexts, np.random.default_rng(0)
    for share in 0.002, 0.05, 0.3, 1:
        members = np.sort(random.choice(1296, 70, replace=False))
        columns = np.flatnonzero(random.random(1296) < share)
        entry(tally_packed.function)(c, c.rows[0, members], columns)
        expected = [(labels_of(c, members)[:, columns] == label).sum(axis=0) for label in range(14)]
        assert (c.tallies[:14, c.tallied_at[columns]] == expected).all()


def test_a_scan_that_takes_the_widest_guesses_first_finds_the_best_split():
    [c], random = solver_for("mastermind:5x4", Plan(1, 1 << 20, 1 << 12)).space.contexts, np.random.default_rng(0)
    scan = entry(best_cell_split.function)
    for size in 12, 40, 200:
        members = np.sort(random.choice(1024, size, replace=False)).astype(np.uint16)
        c.frames[:] = 0
        for _ in range(40):
            cell = np.sort(random.choice(members, random.integers(2, size), replace=False))
            expected = max(2 * len(set(column)) + (WIN in column) for column in labels_of(c, cell).T.tolist())
            assert scan(c, 0, members, cell, 255) == expected
        assert c.frames[0]["copied"]


@pytest.mark.parametrize(("kind", "labels"), [(np.uint8, 256), (np.uint16, 2000)])
def test_sorted_splits_agree_with_counting(kind, labels):
    split, width, random = entry(split_sorted.function), 2 * LANES, np.random.default_rng(0)
    for count in [*range(1, 140), 255, 256, 257, 520, 1030, 3000]:
        matrix = (random.integers(0, labels, (count, width)) % random.integers(1, labels + 1, width)).astype(kind)
        expected = [2 * len(set(column)) + (WIN in column) for column in matrix.T.tolist()]
        out, rows = np.zeros(width, np.uint16), np.zeros((2 * count + 16) * LANES, kind)
        best = split(matrix.ravel(), np.arange(count) * width, width, 1 << 20, out, True, rows)
        assert (best, out.tolist()) == (max(expected), expected)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "aarch64", "arm64"), reason="needs known vector registers")
def test_the_scans_are_vectorised():
    program = """if True:
        import numpy as np
        from unriddle.jit import arguments, compiler
        from unriddle.engine.kernels.scan import tally
        given = np.zeros(128, np.uint8), np.array([0, 64]), 64, 14, np.zeros((16, 64), np.uint16), 0
        module, machine = compiler.optimised(tally, arguments.pack(given, []))
        print(machine.emit_assembly(module))
    """
    code = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert len(re.findall(r"\bv?p(?:xor|ternlog)\w*|\beor\b.*\.16b", code)) >= 8


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting",
    [
        {"NUMBA_CPU_NAME": "generic"},
        {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2"},
        {"NUMBA_BOUNDSCHECK": "1"},
    ],
)
def test_other_processors_and_checked_indices(setting):
    if "NUMBA_CPU_FEATURES" in setting and "X86" not in str(np.show_config("dicts")["Machine Information"]).upper():
        pytest.skip("needs x86")
    program = """if True:
        import unriddle
        for spec, options in [("mastermind", {}), ("mastermind:5x3", {}), ("mastermind", {"consistent": True})]:
            print(unriddle.solve(spec, **options).total)
    """
    done = subprocess.run([sys.executable, "-c", program], env=os.environ | setting, capture_output=True, text=True)
    assert done.stdout.split() == ["5625", "816", "5660"], done.stderr
