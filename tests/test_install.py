"""The wheel, as a user gets it: outside the checkout, with only the dependencies that it declares."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import httpx
import openpyxl
import pytest
from explorer import solved
from packaging.requirements import Requirement
from paths import EXAMPLES, ROOT

OLDEST_AND_NEWEST_PYTHON = "3.11", "3.15"
PAGE = ROOT / "src" / "unriddle" / "web" / "static"
LAUNCHER = """
import sys
from importlib.metadata import distribution
sys.exit(distribution("unriddle").entry_points["unriddle"].load()())
"""
FUNCTION_GAME = """
import unriddle
game = unriddle.game_from(range(1, 31), lambda guess, secret: (secret > guess, (secret - guess) % 2))
unriddle.save_game(game, "mine.json")
"""


def needs(distribution, found):
    """The distributions that an installer would bring with it."""
    for requirement in map(Requirement, distribution.requires or ()):
        if requirement.name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found[requirement.name] = metadata.distribution(requirement.name)
            needs(found[requirement.name], found)
    return found


def install(wheel, folder, without=()):
    """An environment that links to the dependencies of this one, so nothing is downloaded. Returns the command."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", vars={"base": str(folder)}))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for name, distribution in needs(metadata.PathDistribution(next(site.glob("*.dist-info"))), {}).items():
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if name not in without and not (site / top).exists():
                (site / top).symlink_to(distribution.locate_file(top))
    return [folder / "bin" / "python", "-I", "-c", LAUNCHER]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("environment"))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Outside the checkout, with folders for results that even root cannot make."""
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    for name in "UNRIDDLE_CACHE", "XDG_DATA_HOME":
        monkeypatch.setenv(name, str(tmp_path / "file" / "folder"))


def run(command, *arguments):
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def answer(command, *arguments):
    done = run(command, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def check_commands(command):
    assert answer(command, "solve", "mastermind:3x3")["total"] == 73
    assert answer(command, "advise", "mastermind", "1234=1A1B", "1356=2A0B")["candidates"] == 19
    assert answer(command, "solve", "coins:4", "--objective", "worst")["worst"] == 3
    assert answer(command, "advise", "wordle", "salet=BYBBY", "train=YYYBB")["guess"] == "actor"
    assert answer(command, "rank", "mastermind:3x3", "--top", "2")["guesses"][0]["total"] == 73
    book = openpyxl.Workbook()
    for row in ["Fault", "Hums", "Warm"], ["Bulb", "no", "no"], ["Starter", "yes", "no"], ["Ballast", "yes", "yes"]:
        book.active.append(row)
    book.save("lamp.xlsx")
    assert answer(command, "solve", "lamp.xlsx", "-o", "key.html")["total"] == 5
    # Both replies are true in 81% of cases. The pair that no fault has is named rightly in 3% more.
    key = answer(command, "solve", "lamp.xlsx,errors=10%", "--miss-cost", "1000", "-o", "key.json")
    assert key["accuracy"] == answer(command, "verify", "key.json")["accuracy"] == pytest.approx(0.84)
    assert answer(command, "advise", "lamp.xlsx,errors=10%", "Hums=yes")["guess"] == "Warm"
    dragons = shutil.copy(EXAMPLES / "dragons.csv", ".") + ",guess=rows"
    assert answer(command, "advise", dragons, "Ember=BGBGG")["remaining"] == ["Lumen"]
    assert answer(command, "solve", dragons)["total"] == 30
    assert run([Path(command[0]).with_name("python")], "-I", "-c", FUNCTION_GAME).returncode == 0
    assert answer(command, "solve", "mine.json")["total"] == 102
    with subprocess.Popen(
        [*command, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                assert client.get(re.search(r'src="([^"]+\.js)"', client.get("/").text)[1]).status_code == 200
                for path in filter(Path.is_file, PAGE.rglob("*")):
                    assert client.get(f"/static/{path.relative_to(PAGE).as_posix()}").content == path.read_bytes()
                assert client.get("/api/examples").json()["examples"]
                assert solved(client, game="mastermind:2x2")["result"]["total"] == 8
        finally:
            server.terminate()


def test_the_wheel_holds_every_file_of_the_package(wheel):
    source = ROOT / "src"
    wanted = {path for path in source.rglob("*") if path.is_file() and "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert {source / name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_the_wheel_runs_and_leaves_its_own_folder_alone(command):
    def contents():
        package = next(command[0].parent.parent.glob("lib/*/site-packages/unriddle"))
        return {path for path in package.rglob("*") if path.suffix != ".pyc" and path.is_file()}

    before = contents()
    check_commands(command)
    assert contents() == before


@pytest.mark.parametrize(("extra", "value"), [("plot", "picture.svg"), ("cluster", "local")])
def test_a_missing_extra_is_named(command, extra, value):
    done = run(command, "solve", "mastermind:3x3", f"--{extra}", value)
    assert done.returncode == 2 and f"pip install 'unriddle[{extra}]'" in done.stderr


def test_advice_goes_on_without_the_model_counter(wheel, tmp_path):
    done = run(install(wheel, tmp_path / "bare", without=["pyganak"]), "advise", "bags:40", "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["guess"]
    assert done.stderr.count("pip install pyganak") == 1


@pytest.fixture(scope="module", params=OLDEST_AND_NEWEST_PYTHON)
def python(request, tmp_path_factory):
    """Another Python gets its own kernels: they are named alike for all, and Numba must cope with its bytecode."""
    if request.param == sysconfig.get_python_version():
        yield sys.executable
        return
    if not shutil.which("micromamba"):
        pytest.skip(f"needs micromamba for Python {request.param}")
    folder = tmp_path_factory.mktemp("python")
    options = ["--yes", "--quiet", "--prefix", folder / "conda", "--override-channels", "-c", "conda-forge"]
    subprocess.run(["micromamba", "create", *options, f"python={request.param}"], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", str(folder / "kernels"))
        yield folder / "conda" / "bin" / "python"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_it(python, source, wheel, tmp_path):
    """Needs a package index."""
    if source == "git" and not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is no clone")
    subprocess.run([python, "-m", "venv", tmp_path / "clean"], check=True)
    programs = tmp_path / "clean" / "bin"
    target = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([programs / "pip", "install", "--quiet", "--no-compile", target], check=True)
    check_commands([programs / "unriddle"])


@pytest.mark.slow
def test_the_oldest_declared_versions_work(wheel, tmp_path):
    """Needs a package index."""
    venv.create(tmp_path / "oldest", with_pip=True, symlinks=True)
    programs = tmp_path / "oldest" / "bin"
    subprocess.run([programs / "pip", "install", "--quiet", "uv"], check=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = [*project["dependencies"], *extras["plot"], *extras["cluster"]]
    options = ["--python", programs / "python", "--resolution", "lowest-direct", "--only-binary", ":all:"]
    subprocess.run([programs / "uv", "pip", "install", *options, wheel, *declared], check=True)

    command = [programs / "unriddle"]
    check_commands(command)  # numba, numpy, platformdirs, psutil, starlette, typer, uvicorn
    assert "Usage" in run(command, "solve", "--help").stdout
    Path("one.game").write_text("VARIABLES a EXPERIMENT 'look' OUTCOME 'yes' a OUTCOME 'no' !a")
    assert answer(command, "solve", "one.game")["total"] == 2  # lark
    assert answer(command, "info", "coins:12")["distinguishable"]  # python-sat
    if run([programs / "python"], "-c", "import pyganak").returncode == 0:
        assert answer(command, "info", "bags:20")["secrets"] == 2**20
    assert answer(command, "solve", "coins:12", "--objective", "worst")["worst"] == 3  # igraph
    assert answer(command, "equilibrium", "mastermind:2x3")["optimal"]  # highspy
    assert answer(command, "info", "words:3")["secrets"] > 100  # regex, spylls, wordfreq
    played = subprocess.run(
        [*command, "play", "mastermind:2x2"], input="11\n12\n21\n22\n", capture_output=True, text=True
    )
    assert "2A0B" in played.stdout, played.stderr  # rich
    assert answer(command, "solve", "mastermind:3x3", "--plot", "chart.svg")["total"] == 73  # matplotlib
    assert "<svg" in Path("chart.svg").read_text()
    assert answer(command, "solve", "mastermind:3x4", "--cluster", "local")["total"] == 206  # dask
