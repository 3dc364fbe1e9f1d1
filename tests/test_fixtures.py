"""Stored files of every format and version, which must always open. Add to them, and never rewrite one."""

import gzip
import json
import logging
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from paths import FIXTURES

import unriddle
from unriddle.engine.anytime import bounds_file
from unriddle.games.tables.contents import contents_of
from unriddle.strategy.notations.registry import notations

# Secrets, total and worst case. With lies there is no total to compare.
SCORES = {
    "strategy-1.json": (27, 73, 4),
    "strategy-2.json": (4, None, 4),
    "strategy-3.json": (4, 15, 3),
    "ulam.json": (8, None, 6),
    "lamps.json": (6, 16, 3),
    "words.json": (6, 12, 3),
    "attributes-1.json": (4, 13, 3),
    "wordle-1.json": (12, 265291, 4),
    "wordle-2.json": (12, 1624031, 4),
    "wordle-es.json": (6, 11, 2),
    "table-1.json": (4, 4, 1),
    "table-2.json": (3, Fraction(33, 2), 2),
    "table-3.json": (3, Fraction(33, 2), 2),
}
TWINS = {
    "strategy.irving": "strategy-1.json",
    "strategy.huang": "strategy-1.json",
    "strategy.arai": "strategy-1.json",
    "strategy.paths": "strategy-1.json",
    "weighted.irving": "strategy-3.json",
    "words.selby": "words.json",
}


@pytest.mark.parametrize("name", SCORES)
def test_a_json_strategy_needs_no_other_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = shutil.copy(FIXTURES / name, tmp_path)
    score, has_lies = unriddle.verify(path), unriddle.load_strategy(path).game.lies
    assert (score.secrets, None if has_lies else score.total, score.worst) == SCORES[name]


@pytest.mark.parametrize("name", TWINS)
def test_a_notation_holds_the_whole_tree(name):
    twin = unriddle.load_strategy(FIXTURES / TWINS[name])
    assert unriddle.load_strategy(FIXTURES / name, twin.game) == twin


def test_a_digest_of_the_first_prior_brings_back_its_words_and_weights(tmp_path):
    strategy = unriddle.load_strategy(FIXTURES / "wordle-1.paths")
    unriddle.save_strategy(strategy, tmp_path / "again.json")
    assert unriddle.verify(strategy).total == unriddle.verify(tmp_path / "again.json").total == 203395


def test_each_notation_that_is_read_has_a_file():
    kept = {Path(name).suffix[1:] for name in SCORES | TWINS}
    assert kept == {name for name, notation in notations().items() if notation.read}


def test_the_game_file_is_that_of_its_strategy():
    game = unriddle.load_game(str(FIXTURES / "lamps.game"))
    assert (game.secret_count, game.guess_count) == (6, 15)
    assert unriddle.verify(FIXTURES / "lamps.json", game=game).total == 16


def test_a_key_with_a_miss_cost():
    score = unriddle.verify(FIXTURES / "noisy.json")
    assert (score.miss_cost, score.accuracy) == (Fraction(61, 2), Fraction(81, 100))


def test_a_key_whose_table_has_steps_conditions_and_chances():
    score = unriddle.verify(FIXTURES / "needs.json")
    assert (score.cost, score.accuracy) == (Fraction(7, 3), Fraction(29, 30))
    table = unriddle.load_strategy(FIXTURES / "needs.json").game.table_rules.table
    stored = json.loads((FIXTURES / "needs.json").read_text())["contents"]
    assert contents_of(table) == stored


def test_bounds_with_an_unfinished_cell_resume(tmp_path, monkeypatch):
    monkeypatch.setattr("unriddle.engine.runs.HEAD_START_FROM", 0)  # so small a proof then goes cell by cell
    shutil.copy(FIXTURES / "bounds-unfinished.json", tmp_path / "bounds.json")
    game, content = unriddle.load_game("mastermind:4x5"), bounds_file.read(tmp_path / "bounds.json")
    again = bounds_file.text_of(bounds_file.settled_of(content, game), game, content["search"])
    assert '"unfinished"' in again and json.loads(again)["openings"] == content["openings"]
    solution = unriddle.solve(game, checkpoint=tmp_path)
    assert (solution.total, solution.optimal) == (2463, True)


def test_the_equilibrium():
    assert unriddle.verify_equilibrium(FIXTURES / "equilibrium.json") == Fraction(29, 12)


@pytest.mark.parametrize(
    ("name", "spec", "value"), [("certificate.gz", "mastermind:3x3", 73), ("certificate-2.gz", "mastermind:3x6", 854)]
)
def test_the_certificates(name, spec, value):
    claim = unriddle.check(FIXTURES / name)
    assert (claim.game.spec, claim.objective, claim.value) == (spec, "average", value)


@pytest.mark.parametrize(("name", "positions"), [("checkpoint", "0"), ("checkpoint-2", r"[1-9]\d*")])
def test_the_checkpoint_resumes(name, positions, tmp_path, caplog):
    folder = shutil.copytree(FIXTURES / name, tmp_path / "checkpoint")
    with caplog.at_level(logging.INFO, "unriddle"):
        solution = unriddle.solve("mastermind:3x4", checkpoint=folder)
    assert (solution.total, solution.optimal) == (206, True)
    assert re.search(f"Resuming with {positions} solved positions", caplog.text)


def test_no_file_names_a_folder():
    for path in filter(Path.is_file, FIXTURES.rglob("*")):
        if path.suffix == ".xlsx":  # its parts lie in folders of its own
            continue
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert not re.search(rb"/[a-z]{3,}/[a-z]{2,}", data), path.name


def test_a_saved_game(tmp_path):
    game = unriddle.load_game(FIXTURES / "game.json")
    assert (game.secrets, game.guesses[-1], game.weights) == (("a b", "c=d", "e", "f"), "long one", (1, 2, 3, 4))
    assert [game.reply("c=d", secret) for secret in game.secrets] == ["True", "win", "False", "False"]
    assert unriddle.solve(game).total == 17
    unriddle.save_game(game, tmp_path / "again.json")
    assert unriddle.load_game(tmp_path / "again.json").provenance.contents == game.provenance.contents


def test_a_compressed_game_and_its_strategy(monkeypatch):
    monkeypatch.setattr("unriddle.limits.MAX_CARRIED_PAIRS", 0)  # these small files stand for large ones
    monkeypatch.chdir(FIXTURES)
    game = unriddle.load_game("game-2.json")
    assert [game.reply("c=d", secret) for secret in game.secrets] == ["True", "win", "False", "False"]
    assert unriddle.verify("game-2-strategy.json").total == 17


def test_a_stored_table_keeps_the_reading_of_its_version():
    """Both hold the same rows."""
    first, second = (unriddle.load_strategy(FIXTURES / f"table-{version}.json").game for version in (1, 2))
    assert (first.secrets, first.guesses) == (("Cost", "fuse", "belt", "motor"), ("Probability", "Lamp", "Volts"))
    assert first.replies_to("Lamp") == ("1", "off", "on", "on or off")
    assert first.replies_to("Volts") == ("5", "0", "12", "12.0")
    assert (second.secrets, second.guesses) == (("fuse", "belt", "motor"), ("Lamp", "Volts"))
    assert second.weights == (6, 3, 1)


def test_a_digest_of_a_table_keeps_the_reading_of_its_version(monkeypatch):
    monkeypatch.chdir(FIXTURES)
    assert unriddle.verify("table-1.paths").secrets == 4


def test_a_tree_that_was_copied_with_no_break_spaces(tmp_path):
    twin = unriddle.load_strategy(FIXTURES / TWINS["words.selby"])
    rows = [row for row in (FIXTURES / "words.selby").read_text().splitlines() if not row.startswith("#")]
    (tmp_path / "copied.txt").write_text("\n".join(rows).replace(" ", "\u00a0"), encoding="utf-8")
    assert unriddle.load_strategy(tmp_path / "copied.txt", twin.game).tree == twin.tree
