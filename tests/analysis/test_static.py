import json
from collections import Counter
from itertools import combinations, combinations_with_replacement, count
from random import Random

import numpy as np
import pytest
from random_tables import random_table

from unriddle import ContradictionError, NoStrategyError, check_static, decode_static, game_from, load_game, static
from unriddle.analysis.static import proof, smallest
from unriddle.analysis.static.floor import unlisted_bound
from unriddle.analysis.static.pairs import LabelMatrix
from unriddle.analysis.static.problem import StaticRules
from unriddle.analysis.static.stabiliser import Stabiliser
from unriddle.cli import main
from unriddle.games.catalogue import dyson

SIX = ["1221", "2354", "3311", "4524", "5656", "6643"]
BLACK = [1, 2, 3, 4, 4, 5, 6, 6, 7, 7]


def separators(game, guesses):
    """For each pair of secrets with different answers, the guesses that tell it apart."""
    rows = {secret: [game.reply(guess, secret) for guess in guesses] for secret in game.secrets}
    return {
        frozenset(n for n, (x, y) in enumerate(zip(rows[a], rows[b], strict=True)) if x != y)
        for a, b in combinations(game.secrets, 2)
        if game.answer(a) != game.answer(b)
    }


def is_static(game, guesses):
    if game.lies:
        return all(len(apart) > 2 * game.lies for apart in separators(game, guesses))
    seen = {(tuple(game.reply(guess, secret) for guess in guesses), game.answer(secret)) for secret in game.secrets}
    return len(seen) == len(dict(seen))


def brute_force(game):
    pairs = sorted(separators(game, game.guesses), key=len)
    for size in count():
        for chosen in combinations_with_replacement(range(len(game.guesses)), size):
            if all(sum(guess in apart for guess in chosen) > 2 * game.lies for apart in pairs):
                return size


def assert_smallest(spec, size):
    found = static(spec, time_limit=600)
    assert (found.size, found.lower_bound, found.optimal) == (size, size, True)
    assert is_static(found.game, found.guesses)


def search_alone(game, size, symmetric=True):
    """The exhaustive search without the local search, whose luck would hide a cut that loses a set."""
    rules = StaticRules(game)
    matrix = LabelMatrix.of(rules.truthful.reply_matrix.labels(rules.everything), rules.problem.answers, rules.need)
    symmetry = rules.truthful.symmetries if symmetric else None
    search = proof.Exhaustion(matrix, symmetry and Stabiliser(symmetry, matrix), np.empty((0, 2), np.int32)).search(
        size
    )
    try:
        while True:
            next(search)
    except StopIteration as end:
        return None if end.value is None else [game.guesses[source] for source in matrix.sources[end.value]]


def assert_agrees(spec):
    game = load_game(spec)
    size = brute_force(game)
    assert_smallest(game, size)
    if size:
        assert search_alone(game, size - 1) is None
        assert is_static(game, search_alone(game, size))
        assert unlisted_bound(StaticRules(game)) <= size


@pytest.mark.parametrize(
    ("spec", "size"),
    [
        *((f"mastermind:2x{colours}", size) for colours, size in zip(range(2, 7), [2, 2, 3, 4, 4], strict=True)),
        *((f"mastermind:{pegs}x2,reply=black", size) for pegs, size in enumerate(BLACK[:8], 1)),
        pytest.param("mastermind:9x2,reply=black", BLACK[8], marks=pytest.mark.slow),
        pytest.param("mastermind:10x2,reply=black", BLACK[9], marks=pytest.mark.slow),
        ("mastermind:3x4", 3),
        ("ab:3x5", 4),
        ("coins:3", 2),
        ("coins:11", 3),
        ("coins:12", 3),
        ("coins:13", 4),
        ("coins:39", 4),
        ("coins:13,genuine=1", 3),
        ("coins:13,name-direction=no", 3),
        ("coins:27,direction=light", 3),
        ("number:100", 50),
        pytest.param("coins:40", 5, marks=pytest.mark.slow),
        pytest.param("coins:120", 5, marks=pytest.mark.slow),
        pytest.param("mastermind", 6, marks=pytest.mark.slow),
    ],
)
def test_known_sizes(spec, size):
    assert_smallest(spec, size)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "size"), [("mastermind", 6), ("mastermind:9x2,reply=black", 7), ("mastermind:10x2,reply=black", 7)]
)
def test_exhaustive_search_finds_the_published_sizes(spec, size):
    assert is_static(load_game(spec), search_alone(load_game(spec), size))


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", ["mastermind:4x4", "mastermind:4x5", "mastermind:3x6", "ab:3x6,leading-zero=no", "mastermind:3x3,lies=1"]
)
def test_symmetry_changes_no_size(spec):
    found = static(spec, time_limit=600)
    assert search_alone(found.game, found.size - 1, symmetric=False) is None
    assert is_static(found.game, search_alone(found.game, found.size))


@pytest.mark.parametrize("lies", [0, 1, 2])
@pytest.mark.parametrize("seed", range(20))
def test_tables_agree_with_brute_force(seed, lies, tmp_path, monkeypatch):
    random = Random(seed)
    if seed % 2:  # most pairs are then met only on the way
        monkeypatch.setattr(proof, "_FIRST_WATCHED", 1)
    secrets, questions = random.randint(2, 16 - 4 * lies), random.randint(3, [12, 7, 5][lies])
    spec, _ = random_table(random, tmp_path / "t.csv", secrets, questions, [2, 3, 4])
    assert_agrees(f"{spec},lies={lies}")


@pytest.mark.parametrize(
    "spec",
    [
        "mastermind:3x3",
        "mastermind:3x3,reply=black",
        "mastermind:2x4,reply=slots",
        "mastermind:2x3,spare=1",
        "mastermind:2x3,lies=1",
        "mastermind:2x2,lies=2",
        "mastermind:3x2,reply=black,lies=1",
        "ab:2x5,leading-zero=no",
        "ab:2x5,guess-leading-zero=no",
        "ab:3x4,reply=black",
        "ab:2x3,lies=2",
        "number:1",
        "number:5,lies=2",
        "coins:4,name-direction=no",
        "coins:5,fakes=2,direction=light",
        "coins:3,lies=1",
    ],
)
def test_games_agree_with_brute_force(spec):
    assert_agrees(spec)


def test_words_agree_with_brute_force(tmp_path):
    (tmp_path / "w.txt").write_text("\n".join(["bat", "cat", "hat", "mat", "rat", "cab", "ham", "tar"]))
    assert_agrees(f"words:answers={tmp_path / 'w.txt'}")


@pytest.mark.parametrize("coins", [*range(3, 41), pytest.param(None, marks=pytest.mark.slow)])
def test_dyson_labels_meet_his_bound(coins):
    for size in [coins] if coins else range(41, 201):
        labels = dyson._either_way(size)
        assert labels.shape == (size, next(w for w in count() if (3**w - 3) // 2 >= size))
        assert not labels.sum(axis=0).any()
        assert len({*map(tuple, labels), *map(tuple, -labels)}) == 2 * size


def test_a_wrong_design_is_not_trusted(monkeypatch):
    monkeypatch.setattr(dyson, "designs", lambda names, count: [["weigh1 1 2"]])
    assert_smallest("coins:4", 3)


def test_a_sample_of_guesses_proves_nothing(monkeypatch):
    monkeypatch.setattr(smallest, "_MOST_LABELS", 36 * 20)
    found = static("mastermind:2x6", time_limit=0.1)
    assert not found.exhaustive and not found.optimal and is_static(found.game, found.guesses)


@pytest.mark.slow
def test_unlisted_experiments_are_drawn():
    found = static("coins:16,fakes=2,direction=light", time_limit=0.1)
    assert not found.exhaustive and check_static(found.game, found.guesses).valid


def test_a_seed_gives_the_same_set():
    assert static("ab:3x5", seed=3).guesses == static("ab:3x5", seed=3).guesses


def test_twins_leave_no_set():
    with pytest.raises(NoStrategyError, match="a, b"):
        static(game_from(["a", "b", "c"], lambda guess, secret: str(secret == "c"), guesses=["q"]))


@pytest.mark.parametrize("lies", [0, 1, 2])
def test_checking_agrees_with_brute_force(lies):
    game, random, verdicts = load_game(f"mastermind:2x3,lies={lies}"), Random(lies), Counter()
    for _ in range(40):
        guesses = random.choices(game.guesses, k=random.randint(0, 5 + 6 * lies))
        check = check_static(game, guesses)
        verdicts[check.valid] += 1
        assert check.valid == is_static(game, guesses)
        assert check.valid or sum(len({game.reply(g, s) for s in check.confused}) - 1 for g in guesses) <= 2 * lies
    assert len(verdicts) == 2


def test_decoding_names_the_secret_and_the_lie():
    found = static("mastermind:2x3,lies=1")
    for secret in found.game.secrets:
        for row, guess in enumerate(found.guesses):
            rows = [(each, found.game.reply(each, secret)) for each in found.guesses]
            true = rows[row][1]
            rows[row] = guess, "2A0B" if true != "2A0B" else "0A0B"
            decoding = decode_static(found.game, rows)
            [reading] = decoding.readings
            assert decoding.answer == secret
            assert [(lie.row, lie.true) for lie in reading.false_replies] == [(row + 1, true)]
    with pytest.raises(ContradictionError):
        decode_static(found.game, ["11=2A0B", "11=2A0B", "22=2A0B", "22=2A0B"])


def test_command(capsys):
    def run(*arguments):
        return main(["static", *arguments, "--json"]), json.loads(capsys.readouterr().out)

    code, found = run("mastermind:3x4")
    assert (code, found["size"], len(found["guesses"]), found["optimal"], found["lower_bound"]) == (0, 3, 3, True, 3)
    assert run("mastermind", *SIX)[1]["valid"]
    code, check = run("mastermind", *SIX[1:])
    assert (code, len(check["confused"])) == (1, 2)
    rows = [f"{guess}={load_game('mastermind').reply(guess, '3632')}" for guess in SIX]
    assert run("mastermind", *rows)[1]["answer"] == "3632"
    code, decoding = run("mastermind", rows[0])
    assert (code, decoding["answer"]) == (1, None)
    assert main(["static", "mastermind", "--time-limit", "0.01"]) == 0
    assert "not proved optimal" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mastermind 1122 1234=0A0B", "Row 1"),
        ("mastermind 1129", "Row 1"),
        ("mastermind 1122 --seed 1", "--seed"),
        ("mastermind --seed -1", "seed"),
        ("mastermind --time-limit 0", "time limit"),
        ("mastermind:8x8", "at most"),
        ("ulam:10,lies=1", "list"),
    ],
)
def test_bad_input(arguments, message, capsys):
    assert main(["static", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
