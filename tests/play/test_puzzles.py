import json
from random import Random

import pytest
from paths import EXAMPLES
from reference import random_peg_game

from unriddle import InputError, NoStrategyError, check_puzzle, load_game, make_puzzle

LOCK = "682=1A0B 614=0A1B 206=0A2B 738=0A0B 380=0A1B"
PRINTER = EXAMPLES / "printer.csv"


def fitting(game, clues):
    return tuple(secret for secret in game.secrets if all(game.reply(guess, secret) == reply for guess, reply in clues))


def assert_sound(puzzle):
    game, clues = puzzle.game, puzzle.clues
    assert (fitting(game, clues), len(puzzle.answers), puzzle.redundant) == (puzzle.answers, 1, ())
    assert all(len(fitting(game, clues[:at] + clues[at + 1 :])) > 1 for at in range(len(clues)))


def test_the_lock_puzzle(run):
    code, out, _ = run(f"puzzle check ab:3x10 {LOCK} --json")
    assert code == 0
    assert json.loads(out) == {"game": "ab:3x10", "answers": ["042"], "clues": LOCK.split(), "redundant": [4, 5]}
    assert "738=0A0B  redundant" in run(f"puzzle check ab:3x10 {LOCK}")[1]


@pytest.mark.parametrize("seed", range(30))
def test_check_agrees_with_brute_force(seed):
    random = Random(seed)
    game = load_game(random_peg_game(random, 200, 400)[0])
    secret = random.choice(game.secrets)
    clues = [(guess, game.reply(guess, secret)) for guess in random.choices(game.guesses, k=4)]
    puzzle, answers = check_puzzle(game, clues), fitting(game, clues)
    assert puzzle.answers == answers
    assert [*puzzle.redundant] == [at + 1 for at in range(4) if fitting(game, clues[:at] + clues[at + 1 :]) == answers]


@pytest.mark.parametrize("spec", ["ab:3x10", "mastermind", "mastermind:3x4,reply=black", "number:500", PRINTER])
@pytest.mark.parametrize("seed", range(5))
def test_made_puzzles(spec, seed):
    puzzle = make_puzzle(spec, seed=seed)
    assert_sound(puzzle)
    assert puzzle.answers[0] not in dict(puzzle.clues)


def test_a_word_puzzle(tmp_path):
    (tmp_path / "list").write_text("bumpy dumpy jumpy lumpy elder")
    assert_sound(make_puzzle(f"words:answers={tmp_path / 'list'},hard=yes", seed=1))


def test_the_answer_is_a_clue_only_where_it_must_be():
    # The one guess is 1, so only the secret 0 can be found without being named.
    spec = "mastermind:1x2,symbols=01,guess-leading-zero=no"
    assert {make_puzzle(spec, seed=seed).answers for seed in range(10)} == {("0",)}
    assert make_puzzle("number:1").clues == ()


def test_twins_are_never_the_answer(tmp_path):
    table = tmp_path / "pets.csv"
    table.write_text("pet,legs\ncat,4\ndog,4\nhen,2\n")
    assert {make_puzzle(table, seed=seed).answers for seed in range(10)} == {("hen",)}
    table.write_text("pet,legs\ncat,4\ndog,4\nhen,2\nowl,2\n")
    with pytest.raises(NoStrategyError):
        make_puzzle(table)


def test_a_seed_names_one_puzzle(run):
    assert json.loads(run("puzzle make ab:3x10 --seed 7 --json")[1])["clues"] == [
        "645=0A0B",
        "531=1A1B",
        "062=0A1B",
        "043=0A1B",
    ]
    fresh = run("puzzle make ab:3x10 --json")[1]
    assert run(f"puzzle make ab:3x10 --json --seed {json.loads(fresh)['seed']}")[1] == fresh


def test_refusals(run):
    code, out, err = run("puzzle check ab:3x10 123=0A0B 124=2A0B --json")
    assert (code, json.loads(out)["answers"], "row 1" in err) == (1, [], True)
    assert run("puzzle check ab:3x10 123")[0] == 2
    with pytest.raises(InputError, match="seed"):
        make_puzzle("ab", seed=-1)
