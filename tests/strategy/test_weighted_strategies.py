"""A strategy keeps its weights, and every result says that it is weighted."""

import json
from fractions import Fraction

import pytest
from explorer import post, serving, solved

import unriddle
from unriddle.cli import main
from unriddle.strategy.notations.registry import notations, notations_for

GAME, WEIGHTS = "mastermind:3x3", {"333": 40, "121": 7, "111": 0, ...: 1}
TOO_FINE = {"333": Fraction(1, 10**9 + 7), "121": Fraction(1, 10**9 + 9), ...: Fraction(1, 3)}


@pytest.fixture(scope="module")
def solution():
    return unriddle.solve(GAME, weights=WEIGHTS)


@pytest.fixture
def path(solution, tmp_path):
    unriddle.save_strategy(solution.strategy, tmp_path / "s.json")
    return tmp_path / "s.json"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))

    def run(line):
        assert not main(line.split())
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("game", "weights"), [(GAME, WEIGHTS), (GAME, TOO_FINE), ("nerdle:5", "equal"), ("nerdle:5", {"1+1=2": 9, ...: 1})]
)
def test_every_notation_keeps_the_weights(game, weights, tmp_path):
    found = unriddle.solve(game, weights=weights, method="entropy")
    for to in notations_for(found.game, found.strategy.goal):
        if notations()[to].read:
            unriddle.save_strategy(found.strategy, tmp_path / "s", to)
            score = unriddle.verify(tmp_path / "s")
            assert (score, score.weighted) == (found.score, weights != "equal")
            assert score.weights_rounded == (weights is TOO_FINE)


def test_every_function_agrees_with_solve(solution, path, tmp_path):
    assert unriddle.convert(path, tmp_path / "s.arai").total == solution.total
    completion = unriddle.complete(tmp_path / "s.arai")
    assert completion.score.total == unriddle.verify(completion.strategy).total == solution.total
    assert unriddle.advise(GAME, strategy=path).total == solution.total
    assert unriddle.codemaker(path).score.total == solution.total
    assert [score.total for score in unriddle.duel(path, path).scores] == [solution.total] * 2
    assert unriddle.best_reply(path).strategy.weights == solution.strategy.weights


def test_given_weights_replace_the_stored_ones(solution, path, tmp_path):
    plain = sum(guesses * count for guesses, count in solution.distribution.items())
    assert plain != solution.total
    assert unriddle.advise(GAME, strategy=path, weights="equal").total == plain
    assert unriddle.complete(path, weights="equal").score.total == plain
    assert unriddle.convert(path, tmp_path / "plain.json", weights="equal").total == plain
    assert json.loads((tmp_path / "plain.json").read_text())["version"] == 1
    unriddle.convert(tmp_path / "plain.json", tmp_path / "again.json", weights=WEIGHTS)
    assert (tmp_path / "again.json").read_text() == path.read_text()


def test_stored_weights_are_not_invented_for_another_game(path):
    with pytest.raises(unriddle.InputError, match="has weights, but none for 114"):
        unriddle.complete(path, game="mastermind:3x4")


def test_a_reader_without_weights_refuses_the_files(solution, path, tmp_path):
    """It reads versions 1 and 2, and the goals reveal and determine."""
    assert json.loads(path.read_text())["version"] == 3
    unriddle.save_strategy(solution.strategy, tmp_path / "s.irving")
    assert "# goal: reveal, weighted\n" in (tmp_path / "s.irving").read_text()


def test_a_comment_about_weights_in_an_older_file_stays_a_comment(tmp_path):
    (tmp_path / "s.txt").write_text("# weights: none\n4 (12: 1, 0, 0; 2 (11); 1)\n")
    assert unriddle.verify(tmp_path / "s.txt", "mastermind:2x2").total == 8


def test_a_key_keeps_given_weights_and_the_rounding_of_its_own(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("Fault,Probability,A,B\nx,0.1234567890123457,y or n,y\ny,0.2,n,n\nz,0.3,y,n\n")
    for weights, is_rounded in (None, True), ({"x": 5, ...: 1}, False):
        found = unriddle.solve(str(table), weights=weights)
        unriddle.save_strategy(found.strategy, tmp_path / "s.json")
        score = unriddle.verify(tmp_path / "s.json")
        assert (score.total, score.weights_rounded, found.weights_rounded) == (found.total, is_rounded, is_rounded)


@pytest.mark.parametrize("weights", [None, WEIGHTS, TOO_FINE])
def test_results_name_their_weights(weights):
    for function in unriddle.solve, unriddle.advise, unriddle.rank:
        result = function(GAME, weights=weights)
        fields, shown = json.loads(unriddle.to_json(result)), result._repr_html_().lower()
        assert fields["weighted"] == ("weighted total" in shown) == ("weighted" in repr(result)) == bool(weights)
        assert ("weights_rounded" in fields) == ("for the rounded weights" in shown) == (weights is TOO_FINE)


def test_the_commands(run, tmp_path):
    (tmp_path / "w.csv").write_text("333,40\n121,7\n111,0\n")
    (tmp_path / "fine.csv").write_text("333,0.1234567890123457\n")
    found = json.loads(run(f"solve {GAME} --weights w.csv,others=1 --json"))
    assert f"{found['total']} (weighted guesses" in run(f"verify {found['file']}")
    assert f"weighted total {found['total']}" in run(f"advise {GAME} --strategy {found['file']}")
    assert "weighted average" in run(f"duel {found['file']} {found['file']}")
    assert "proved optimal for the rounded weights" in run(f"solve {GAME} --weights fine.csv,others=1")


def test_the_explorer(solution, tmp_path):
    files = {"w.csv": "333,40\n121,7\n111,0\n"}
    with serving(tmp_path) as server:
        [asked] = solved(server, game=GAME, weights="w.csv", files=files)["error"]["ambiguities"]
        job = solved(server, game=GAME, weights="w.csv" + asked["readings"][1]["option"], files=files)
        saved = {"s": post(server, "convert", job=job["id"], to="paths")["text"]}
        for tree in post(server, "tree", job=job["id"]), post(server, "tree", strategy="s", files=saved):
            assert (tree["total"], tree["weighted"]) == (solution.total, True)
