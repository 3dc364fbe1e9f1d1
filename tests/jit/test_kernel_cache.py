"""Upgrades never run stale kernels. A toy package stands in for the real kernels, which take a minute to compile."""

import importlib
import os
import subprocess
import sys

import numpy as np
import pytest

from unriddle import UnriddleError
from unriddle.jit import cache, waiting

MODULES = {
    "toy_origin": "BASE = 1\nUNUSED = 0",
    "toy_plain": """
from typing import NamedTuple
from toy_origin import BASE
STEP = 10 * BASE
OFFSET = 100
class Pair(NamedTuple):
    left: int
    right: int
""",
    "toy_callee": """
from unriddle.jit import kernel
from toy_plain import STEP
@kernel
def step(x):
    return x + STEP
""",
    "toy": """
from toy_plain import OFFSET, Pair
from unriddle.jit import entry
from toy_callee import step
@entry
def run(pair):
    return step(pair.left) + OFFSET
""",
}


class Toy:
    def __init__(self, folder, monkeypatch):
        self.folder, self.cache = folder, folder / "cache" / "kernels"
        for name, text in MODULES.items():
            (folder / f"{name}.py").write_text(text)
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder / "cache"))
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        self.waits = []
        monkeypatch.setattr(waiting, "listeners", [self.waits.append])
        monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def edit(self, name, old, new):
        path = self.folder / f"{name}.py"
        path.write_text(path.read_text().replace(old, new))

    def forget(self):
        for name in MODULES:
            sys.modules.pop(name, None)
            cache._sources.pop(name, None)
        cache.note_sources.cache_clear()

    def start(self):
        """As a new process would."""
        self.forget()
        return importlib.import_module("toy")

    def run(self, module=None):
        """The result, and whether it took compiling."""
        module = module or self.start()
        self.waits.clear()
        return module.run(module.Pair(1, 2)), bool(self.waits)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    toy = Toy(tmp_path, monkeypatch)
    yield toy
    toy.forget()


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("toy_origin", "UNUSED = 0", "UNUSED = 1", (111, False)),
        ("toy_origin", "BASE = 1", "BASE = 2", (121, True)),
        ("toy_plain", "OFFSET = 100", "OFFSET = 200", (211, True)),
        ("toy_plain", "left: int\n    right", "right: int\n    left", (112, True)),
        ("toy_callee", "x + STEP", "x - STEP", (91, True)),
        ("toy", "pair.left", "pair.right", (112, True)),
    ],
    ids=["nothing used", "derived constant", "imported constant", "fields", "callee", "kernel"],
)
def test_an_upgrade_recompiles_what_it_changes(toy, module, old, new, expected):
    assert toy.run() == (111, True)
    toy.edit(module, old, new)
    assert toy.run() == expected


def test_a_process_from_before_an_upgrade_leaves_nothing_stale(toy):
    old = toy.start()
    toy.edit("toy_callee", "x + STEP", "x - STEP")
    with pytest.raises(UnriddleError, match="upgraded while"):
        toy.run(old)
    assert toy.run() == (91, True)


def test_a_damaged_file_is_replaced(toy):
    toy.run()
    [path] = toy.cache.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    assert [toy.run(), toy.run()] == [(111, True), (111, False)]


def test_what_has_long_been_unused_is_removed(toy):
    toy.run()
    [used] = toy.cache.iterdir()
    stale, foreign = toy.cache / "old.kernel", toy.cache / "notes.txt"
    for path in used, stale, foreign:
        path.touch()
        os.utime(path, (0, 0))
    toy.run()
    toy.edit("toy_origin", "BASE = 1", "BASE = 2")
    toy.run()
    assert [path.exists() for path in (used, stale, foreign)] == [True, False, True]


@pytest.mark.parametrize("is_private", [True, False])
def test_only_a_private_folder_stands_in_for_an_unwritable_cache(toy, monkeypatch, caplog, is_private):
    (toy.folder / "cache").touch()
    monkeypatch.setattr("tempfile.tempdir", str(toy.folder))
    cache._warn_unsaved.cache_clear()
    if not is_private:
        spare = toy.folder / f"unriddle-kernels-{os.getuid()}"
        spare.mkdir()
        spare.chmod(0o777)
    assert [toy.run(), toy.run()] == [(111, True), (111, not is_private)]
    assert caplog.text.count("NUMBA_CACHE_DIR") == (not is_private)


def test_two_processes_compile_a_kernel_once(toy):
    program = f"""
import sys
sys.path.append({str(toy.folder)!r})
import toy
from unriddle.jit import waiting
run_compiler, runs = waiting.run_compiler, []
waiting.run_compiler = lambda *job: runs.append(job) or run_compiler(*job)
print(flush=True)
input()
print(toy.run(toy.Pair(1, 2)), len(runs))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", program], **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert sorted(process.communicate()[0] for process in processes) == ["111 0\n", "111 1\n"]
    assert [path.suffix for path in toy.cache.iterdir()] == [".kernel"]


def test_another_processor_gets_its_own_code(toy, monkeypatch):
    toy.run()
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert toy.run() == (111, True)


def test_a_user_who_disables_numba_still_gets_kernels(toy, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert toy.run() == (111, True)


def test_one_engine_serves_pegs_words_and_tables_without_numba(tmp_path):
    (tmp_path / "t.csv").write_text("Name,Hat,Size\nAda,yes,1\nBob,no,1\nCy,no,2\n")
    (tmp_path / "w.txt").write_text("crane slate pride prize brine")
    program = """if True:
        import sys, unriddle
        from unriddle.engine.kernels import recursion as engine
        for game in "mastermind:3x4", "words:answers=w.txt", "words:answers=w.txt,hard=yes", "t.csv":
            unriddle.advise(game, cache=False)
        print(len(engine.run._loaded), "numba" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "1 False\n"


APART = """
from unriddle.jit import apart, entry
from toy_callee import step
@apart
def fill(out, at):
    if at >= len(out):
        raise IndexError
    out[at] = step(at)
@entry
def run(out, at):
    fill(out, at)
    return step(out[at])
"""


def test_a_kernel_compiled_apart_shares_callees_and_passes_on_its_failure(toy):
    (toy.folder / "toy.py").write_text(APART)
    run, out = toy.start().run, np.zeros(3, np.int64)
    assert (run(out, 2), out.tolist()) == (22, [0, 0, 12])
    with pytest.raises(RuntimeError, match="failed"):
        run(out, 3)


def test_a_kernel_compiled_apart_must_return_nothing(toy):
    (toy.folder / "toy.py").write_text(APART.replace("out[at] = step(at)", "return at"))
    with pytest.raises(UnriddleError, match="must return nothing"):
        toy.start().run(np.zeros(3, np.int64), 2)


@pytest.mark.parametrize("package", ["numba", "llvmlite"])
def test_a_kernel_is_named_by_the_versions_of_its_compilers(package, monkeypatch):
    from unriddle.kinds.patterns.form_store import _score

    version, files = importlib.import_module(package).__version__.encode(), cache._compilers()
    before = cache.file_name(_score.function, ())
    monkeypatch.setattr(cache, "_compilers", lambda: [text.replace(version, b"99.0") for text in files])
    assert cache.file_name(_score.function, ()) != before
