import signal

import pytest

from unriddle import Node, Strategy, load_game, store
from unriddle.cli import main

pytest.register_assert_rewrite("comparisons")


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and the commands that the tests start would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps every test, and every process that it starts, out of the user's data folder."""
    folder = tmp_path / "data"
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, appauthor: folder / name)
    return folder


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Each test starts with no solved position."""
    monkeypatch.setenv("UNRIDDLE_CACHE", str(tmp_path / "cache"))
    store.forget()
    return tmp_path / "cache"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and returns its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(line.split()), *capsys.readouterr())


@pytest.fixture
def load_words(tmp_path):
    """Loads the word game whose list of answers has this text."""

    def load(text, options="", encoding="utf-8", length=""):
        (tmp_path / "list.txt").write_bytes(text.encode(encoding))
        return load_game(f"words:{length},answers={tmp_path / 'list.txt'}{options}")

    return load


@pytest.fixture
def small_strategy():
    """Needs 2, 1, 2 and 3 guesses for 11, 12, 21 and 22."""
    tree = Node("12", {"0A2B": Node("21"), "1A0B": Node("11", {"0A0B": Node("22")})})
    return Strategy(load_game("mastermind:2x2"), "reveal", tree)
