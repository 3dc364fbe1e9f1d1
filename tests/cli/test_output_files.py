"""No output replaces an input, and no failure to write loses the tree."""

import errno
from pathlib import Path

import pytest

import unriddle
from unriddle.cli import main
from unriddle.engine.anytime import checkpoint


def fill_disk_after(saves, monkeypatch, is_full):
    """From that many writes on, the files for which `is_full` holds cannot be written."""
    replace, written = Path.replace, []

    def limited(draft, target):
        if is_full(target):
            written.append(target)
            if len(written) > saves:
                raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", limited)


@pytest.mark.parametrize(("option", "saves"), [("--certificate", 0), ("--checkpoint", 3)])
def test_a_full_disk_loses_no_tree(option, saves, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(checkpoint, "SAVE_EVERY", 0)
    fill_disk_after(saves, monkeypatch, lambda target: "full" in target.parts)
    game = "mastermind:4x7" if saves else "mastermind:3x3"
    code = main(["solve", game, option, str(tmp_path / "full"), "-o", str(tmp_path / "best.json")])
    out, err = capsys.readouterr()
    assert (code, err.count("No space left")) == (2, 1)
    assert str(unriddle.verify(tmp_path / "best.json").total) in out and "Certificate" not in out


@pytest.mark.parametrize(
    "line",
    [
        "solve t.csv -o t.csv",
        "solve t.csv -o link.csv",
        "solve t.csv --certificate ./t.csv",
        "solve mastermind:2x2 --weights w.csv -o w.csv",
        "solve words:answers=w.txt -o w.txt",
        "convert s.json -o s.json",
        "convert s.json --game t.csv -o t.csv",
        "complete s.json -o s.json",
        "duel s.json --best-reply -o s.json",
        "equilibrium t.csv -o t.csv",
    ],
)
def test_no_output_replaces_an_input(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {"t.csv": "Name,Hat\nAda,yes\nBob,no\n", "w.csv": "11,5\n", "w.txt": "cat\ndog\n"}.items():
        Path(name).write_text(text)
    Path("link.csv").symlink_to("t.csv")
    assert main(["solve", "t.csv", "-o", "s.json"]) == 0
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert main(line.split()) == 2
    assert "is an input" in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in tmp_path.glob("*.*")}


def test_no_output_replaces_the_checkpoint(tmp_path, capsys):
    assert main(["solve", "mastermind:2x2", "--checkpoint", str(tmp_path), "-o", str(tmp_path / "search.npz")]) == 2
    assert "cannot hold both" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["chart.pdf", "chart.PNG", "chart.jpg"])
def test_a_picture_that_is_not_written_is_refused(name, tmp_path, capsys):
    assert main(["solve", "mastermind:2x2", "-o", str(tmp_path / name)]) == 2
    assert "picture" in capsys.readouterr().err and not (tmp_path / name).exists()


def test_an_unwritable_output_is_refused_before_the_search(run, monkeypatch):
    monkeypatch.setitem(vars(unriddle), "solve", lambda *arguments, **options: pytest.fail("the search began"))
    assert run("solve ab -o absent/best.json")[0] == 2


def test_a_refused_certificate_names_the_options_to_leave_out(tmp_path, capsys):
    options = ["--certificate", str(tmp_path / "proof.gz"), "--time-limit", "9", "--method", "entropy"]
    assert main(["solve", "mastermind:2x2", *options]) == 2
    assert "Leave out --method and --time-limit." in capsys.readouterr().err
