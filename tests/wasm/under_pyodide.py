"""Runs tests of this suite under Pyodide, in Node, against a built runtime."""

import sysconfig
from pathlib import Path

from unriddle.wasm import tools

ROOT = Path(__file__).parents[2]
# The runtime supplies the package and its libraries. Only what the tests themselves import comes from outside it.
_PYTEST = """
import os, signal, sys
from importlib.machinery import PathFinder

BORROWED = (
    "_pytest annotated_doc click et_xmlfile iniconfig markdown_it mdurl openpyxl packaging pluggy py pygments pytest "
    "rich shellingham typer typing_extensions"
).split()

class Borrowed:
    def find_spec(name, path=None, target=None):
        folder = {"unriddle.cli": "/host/1/src/unriddle", "unriddle.bench": "/host/1/src/unriddle"}.get(name)
        return PathFinder.find_spec(name, [folder or "/host/2"]) if folder or name in BORROWED else None

sys.meta_path.append(Borrowed)
sys.pycache_prefix, sys.dont_write_bytecode = "/host/3", False
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
os.chdir("/host/1")
import pytest

class Plugin:
    def pytest_sessionstart():  # the command would start a thread to watch for them
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, signal.SIG_IGN)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(items):  # so many cases of each test
        import itertools, random
        groups = [[*cases] for _, cases in itertools.groupby(items, lambda item: (item.path, item.originalname))]
        items[:] = [case for cases in groups for case in random.Random(0).sample(cases, min(len(cases), CASES))]

plain = ["-q", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=sys", "--tb=short"]
assert pytest.main([*plain, *ARGUMENTS], [Plugin]) == 0
"""


def pytest_code(arguments, cases):
    return f"ARGUMENTS, CASES = {[*arguments]!r}, {cases}\n{_PYTEST}"


def folders():
    """Those that `pytest_code` expects from /host/1 on."""
    return ROOT, Path(sysconfig.get_path("purelib")), tools.cached("test-bytecode", tools.PYODIDE, Path.mkdir)
