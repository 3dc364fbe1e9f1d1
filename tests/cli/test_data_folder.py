"""The data folder and the caches are private, and results do not pile up in them."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from paths import FIXTURES

import unriddle
from unriddle import files, store
from unriddle.cli import data_folder as kept
from unriddle.cli import main
from unriddle.jit import cache as kernels

WEIGHTED = "plain.csv,weights=Weight"
needs_permissions = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")


@pytest.fixture
def table_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "tables", tmp_path / "tables"))
    usual = os.umask(0o022)
    yield
    os.umask(usual)


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def open_to_others(folder):
    return [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


@needs_permissions
@pytest.mark.usefixtures("table_folder")
def test_the_data_folder_and_the_cache_are_private_from_the_start(data_folder, cache_folder, monkeypatch):
    monkeypatch.setattr(files, "close_to_others", lambda path: None)
    monkeypatch.setattr(store, "close_to_others", lambda path: None)
    assert main(["solve", WEIGHTED]) == main(["advise", WEIGHTED]) == 0
    assert list(data_folder.rglob("*.json")) and list(cache_folder.iterdir())
    assert open_to_others(data_folder / "unriddle") == open_to_others(cache_folder) == []


@needs_permissions
@pytest.mark.usefixtures("table_folder")
def test_folders_that_are_open_to_others_are_closed(data_folder, tmp_path, monkeypatch):
    data, cache = data_folder / "unriddle", tmp_path / "usual"
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name, appauthor: str(cache))
    for path in data / "strategies" / "old.json", cache / "kernels" / "old.kernel":
        path.parent.mkdir(parents=True)
        path.touch()
    kept.tighten()
    kernels._write(next(filter(kernels._is_writable, kernels._folders())), "new.kernel", b"code")
    assert (cache / "kernels" / "new.kernel").exists()
    assert open_to_others(data) == open_to_others(cache) == []


@needs_permissions
@pytest.mark.usefixtures("table_folder")
def test_a_folder_that_the_user_chose_keeps_its_permissions(cache_folder):
    cache_folder.mkdir()
    store.keep("key", 1)
    assert list(cache_folder.iterdir()) and open_to_others(cache_folder) == [cache_folder]


@needs_permissions
@pytest.mark.usefixtures("table_folder")
def test_the_draft_of_a_private_file_is_private():
    Path("key.json").touch(mode=0o600)
    with files.writing("key.json") as file:
        assert not os.fstat(file.fileno()).st_mode & 0o077


@pytest.mark.usefixtures("table_folder")
def test_edits_leave_one_quick_result_and_every_long_one(data_folder, monkeypatch):
    def solve_after_edit(old, new, *flags):
        edit("plain.csv", old, new)
        assert main(["solve", WEIGHTED, *flags]) == 0
        return set(data_folder.rglob("*.json"))

    with monkeypatch.context() as slow:
        slow.setattr(kept, "_QUICK_SECONDS", 0)
        solve_after_edit("cat", "lion")
        long = solve_after_edit("lion", "tiger")
    monkeypatch.setattr(kept, "_QUICK_SECONDS", 1000)
    [other] = solve_after_edit("tiger", "puma", "--objective", "worst") - long
    solve_after_edit("puma", "lynx")
    [latest] = solve_after_edit("lynx", "ocelot") - long - {other}
    assert len(long) == 2 and all(path.exists() for path in (*long, other))
    assert "ocelot" in latest.read_text()


def test_solve_keeps_the_strategy_in_the_data_folder(run, data_folder, tmp_path):
    code, out, _ = run("solve mastermind:3x3")
    [saved] = data_folder.rglob("*.json")
    assert code == 0
    assert all(part in out for part in ("73", "2.7037", "proved optimal", "Opening guess", "Guesses", str(saved)))
    assert list(tmp_path.iterdir()) == [data_folder]


def test_an_unusable_data_folder_loses_no_strategy(run, data_folder, tmp_path, monkeypatch):
    data_folder.touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    code, out, _ = run("solve mastermind:2x2 --json")
    assert (code, unriddle.verify(json.loads(out)["file"]).total) == (0, 8)
    monkeypatch.setattr("tempfile.tempdir", str(data_folder))
    code, out, err = run("solve mastermind:2x2 --json")
    assert (code, json.loads(out)["file"]) == (0, None)
    assert "Warning: The strategy was not saved" in err
