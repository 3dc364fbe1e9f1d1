"""The package under Pyodide, in Node. A first build takes minutes, so only one test runs without the marker."""

import gzip
import json
import re
import shutil
import subprocess
import zipfile
from importlib.metadata import version

import pytest
from under_pyodide import ROOT, folders, pytest_code

import unriddle
from unriddle.bench.searches import SIGNATURE
from unriddle.errors import UnriddleError
from unriddle.wasm import build, kernels, tools

pytestmark = pytest.mark.skipif(not shutil.which("node") or not shutil.which("npm"), reason="needs Node.js")
slow = pytest.mark.slow
COMPARISONS = {
    "listed": "tests/engine/test_exact_search.py::test_agrees_with_brute_force",
    "words": "tests/kinds/words/test_word_search.py::test_agrees_with_brute_force",
    "sure-keys": "tests/kinds/diagnosis/test_key_search.py::test_random_tables_agree_with_the_twin",
    "tables": "tests/kinds/diagnosis/test_table_games.py::test_against_brute_force",
    "noisy-tables": "tests/kinds/diagnosis/test_least_risk.py::test_the_least_risk_is_that_of_brute_force",
    "lies": "tests/kinds/lies/test_lies_search.py::test_agrees_with_brute_force",
    "boards": "tests/kinds/boards/test_boards.py::test_against_brute_force",
    "language": "tests/kinds/logic/test_logic_search.py::test_agrees_with_brute_force",
}


@pytest.fixture(scope="module", autouse=True)
def lasting_cache():
    """The tools' folder is the user's, whatever cache each test is given."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tools, "cache_folder", lambda folder=tools.cache_folder(): folder)  # noqa: B008
        yield


@pytest.fixture(scope="module")
def runtime(tmp_path_factory, lasting_cache):
    build.build(folder := tmp_path_factory.mktemp("runtime"))
    return folder


def run(runtime, code):
    """Under Pyodide. Returns the value that the code leaves in `answer`."""
    program = f"import json, unriddle\n{code}\nprint(json.dumps(answer))"
    return json.loads(tools.run(*tools.node_command(runtime / "boot.js", program)).splitlines()[-1])


def run_tests(runtime, arguments, cases):
    command = tools.node_command(runtime / "boot.js", pytest_code(arguments, cases), runtime, *folders())
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr


def test_kernels_in_webassembly_give_the_native_tree(tmp_path):
    """From the source, without a build."""
    for requirement in build.NUMPY, *(f"{name}=={version(name)}" for name in build.FIRST_LIBRARIES):
        zipfile.ZipFile(tools.wheel(requirement)).extractall(tmp_path / "libraries")
    solution = unriddle.solve("mastermind:4x4", method="entropy")
    code = f"""
import pathlib, sys
sys.path += "/host/1", "/host/2"
{kernels.ASKING}
prebuilt.FOLDER = pathlib.Path("/tmp/kernels")
import unriddle
solution = unriddle.solve("mastermind:4x4", method="entropy")
assert (solution.total, solution.worst) == {solution.total, solution.worst}
from unriddle.engine import peg_scorer
peg_scorer.LEAST_ENTRIES = 0
assert unriddle.solve("mastermind:4x4", method="entropy").strategy.tree == solution.strategy.tree
"""
    kernels.collect(tools.pyodide() / "pyodide.mjs", code, tmp_path / "kernels", ROOT / "src", tmp_path / "libraries")
    assert any(tmp_path.glob("kernels/*.pick-*.so"))
    assert any(tmp_path.glob("kernels/*.grow-*.so"))


def test_a_build_replaces_no_other_folder(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UnriddleError, match="other files"):
        build.build(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"


@slow
def test_the_first_download_is_small(runtime):
    first = json.loads((runtime / "manifest.json").read_text())["first"]
    assert sum(len(gzip.compress((runtime / name).read_bytes(), 6)) for name in first) < 14_500_000


@slow
def test_every_entry_is_in_the_build(runtime):
    built = {name.split("/")[-1].split("-")[0] for name in zipfile.ZipFile(runtime / "packs/kernels.zip").namelist()}
    declared = {
        ".".join([*path.relative_to(ROOT / "src").with_suffix("").parts, name])
        for path in (ROOT / "src").rglob("*.py")
        for name in re.findall(r"^@entry\ndef (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert declared - built == {"unriddle.proofs.certificates.descent._index"}  # it writes large certificates


@slow
def test_the_signature(runtime):
    code = f"answer = [[each.value, each.nodes] for each in map(unriddle.solve, {SIGNATURE!r})]"
    native = [unriddle.solve(game, threads=1) for game in SIGNATURE]
    assert run(runtime, code) == [[each.value, each.nodes] for each in native]


@slow
@pytest.mark.parametrize("name", COMPARISONS)
def test_a_sample_of_the_comparisons_with_brute_force(runtime, name):
    run_tests(runtime, [COMPARISONS[name]], cases=6)


@slow
def test_stored_files(runtime):
    files = "tests/test_fixtures.py", "tests/games/test_stored_tables.py"
    run_tests(runtime, [*files, "-k", "not holds_an_ignored_column"], cases=100)  # that one needs HiGHS


@slow
def test_each_library_that_the_package_imports_is_whole(runtime):
    packed = json.loads((runtime / "manifest.json").read_text())["holders"]
    pattern = re.compile(r"^ *((?:from|import) (\w+)[^(\n]*)$", re.MULTILINE)
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    lines = sorted({line for source in sources for line, module in pattern.findall(source) if module in packed})
    assert len(lines) > 10 and run(runtime, "\n".join([*lines, "answer = True"]))


@slow
def test_what_only_a_browser_does(runtime):
    run_tests(runtime, ["tests/wasm/inside_pyodide.py"], cases=100)
