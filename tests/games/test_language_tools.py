"""Strategy files, completion, classes, puzzles and weights on games in the language."""

import pytest
from paths import EXAMPLES, SHARED

import unriddle
from unriddle import InputError, Node, NoStrategyError, Strategy, TooLargeError

LAMPS = EXAMPLES / "lamps.game"
SAMPLES = SHARED / "games"
GUESSING = """VARIABLES a, b, c CONSTRAINT Exactly-1(a, b, c) ALPHABET '1', '2', '3' MAPPING F a, b, c
EXPERIMENT 'try' 1 OUTCOME 'hit' F$1 OUTCOMEX 'miss' !F$1"""


def written(folder, text):
    (folder / "my.game").write_text(text)
    return unriddle.load_game(folder / "my.game")


@pytest.mark.parametrize(
    ("text", "total"),
    [(LAMPS.read_text(), 16), (LAMPS.read_text() + "TARGET dead1", 6), (GUESSING, 6)],
    ids=["lamps", "target", "charged"],
)
def test_strategies_verify_without_the_file_and_in_every_notation(tmp_path, text, total):
    game = written(tmp_path, text)
    unriddle.save_strategy(unriddle.solve(game).strategy, tmp_path / "s.json")
    (tmp_path / "my.game").unlink()
    assert unriddle.convert(tmp_path / "s.json", tmp_path / "s.paths").total == total
    assert unriddle.verify(tmp_path / "s.paths", game).total == total
    unriddle.convert(tmp_path / "s.json", tmp_path / "s.dot")
    assert (tmp_path / "s.dot").read_text().count("->") >= 2
    with pytest.raises(InputError, match="These can: json, dot, paths"):
        unriddle.convert(tmp_path / "s.json", tmp_path / "s.irving")


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are in ../shared, which is absent")
@pytest.mark.parametrize("name", ["black-pegs-3x3.game", "coins-4-draft.game"])
def test_samples_round_trip_through_paths(tmp_path, name):
    solution = unriddle.solve(SAMPLES / name, method="expected-fixed")
    unriddle.save_strategy(solution.strategy, tmp_path / "s.paths")
    assert unriddle.verify(tmp_path / "s.paths", solution.game) == solution.score


def test_completion_counts_the_surcharge(tmp_path):
    game = written(tmp_path, GUESSING)
    assert unriddle.complete(Strategy(game, "determine", Node("try 2", {}))).score.total == 6
    partial = Strategy(game, "determine", Node("try 1", {"miss": Node("try 2", {})}))
    assert unriddle.complete(partial, max_guesses=3).score.worst == 3
    with pytest.raises(NoStrategyError, match="already plays 3"):
        unriddle.complete(partial, max_guesses=2)


def test_weights_name_secrets_by_their_variables(tmp_path):
    (tmp_path / "w.csv").write_text("secret,weight\nDEAD3,100\n-,2\n")
    solution = unriddle.solve(LAMPS, weights=f"{tmp_path}/w.csv,others=1")
    assert solution.first == "one 3"
    assert unriddle.verify(solution.strategy, weights={"dead3": 100, "-": 2, ...: 1}) == solution.score


def test_classes_and_puzzles():
    game = unriddle.load_game(LAMPS)
    assert unriddle.classes(game, [("12", "broken")], by="partition").count == 2
    assert unriddle.classes(game).count == unriddle.classes(game, by="partition").count
    puzzle = unriddle.make_puzzle(game, seed=1)
    assert len(unriddle.check_puzzle(game, puzzle.clues).answers) == 1


def test_a_game_whose_experiments_cannot_be_listed(tmp_path):
    game = unriddle.load_game("coins:39")
    for job in lambda: unriddle.classes(game, by="partition"), lambda: unriddle.make_puzzle(game, seed=1):
        with pytest.raises(TooLargeError, match="can be listed"):
            job()
    solution = unriddle.solve(game, method="minimax")
    for name in "s.json", "s.paths":
        unriddle.save_strategy(solution.strategy, tmp_path / name)
        assert unriddle.verify(tmp_path / name, game) == solution.score
    completion = unriddle.complete(Strategy(game, "determine", Node(solution.first, {})), method="minimax")
    assert completion.score.secrets == 78
    assert len(completion.gaps) == 3
