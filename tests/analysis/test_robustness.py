import json
import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations, product
from random import Random

import pytest
from paths import SHARED

import unriddle
from unriddle import Node, Strategy
from unriddle.analysis.classes.secrets import secret_classes
from unriddle.cli import main

STRATEGIES = SHARED / "strategies"
needs_shared = pytest.mark.skipif(not STRATEGIES.is_dir(), reason="the published strategies in ../shared are absent")


def random_tree(game, candidates, random):
    guess = random.choice(game.guesses if random.random() < 0.3 else candidates)
    cells = defaultdict(list)
    for secret in candidates:
        if secret != guess:
            cells[game.reply(guess, secret)].append(secret)
    return Node(guess, {reply: random_tree(game, cell, random) for reply, cell in cells.items()})


def symmetries(game):
    """Every permutation of pegs and colours that keeps the secrets and the guesses, as a map of codes."""
    symbols = sorted(set("".join(game.guesses)))
    for order, renamed in product(permutations(range(len(game.secrets[0]))), permutations(symbols)):
        names = dict(zip(symbols, renamed, strict=True))
        image = {code: "".join(names[code[peg]] for peg in order) for code in game.guesses}
        if all({image[code] for code in side} == set(side) for side in (game.secrets, game.guesses)):
            yield image


def variant(game, node, candidates, image):
    """The tree with every guess moved. Replies are scored anew, since some speak of each peg."""
    cells = defaultdict(list)
    for secret in set(candidates) - {node.guess}:
        cells[game.reply(node.guess, secret), game.reply(image[node.guess], image[secret])].append(secret)
    after = {new: variant(game, node.next[old], cell, image) for (old, new), cell in cells.items()}
    return Node(image[node.guess], after)


def length(game, node, secret):
    return 1 if node.guess == secret else 1 + length(game, node.next[game.reply(node.guess, secret)], secret)


@pytest.mark.parametrize(
    "spec",
    [
        *("mastermind:1x1", "mastermind:2x3", "mastermind:3x3", "mastermind:4x2", "ab:3x4", "mastermind:2x2,spare=2"),
        *("ab:3x4,leading-zero=no", "ab:3x3,leading-zero=no", "ab:2x2,leading-zero=no", "ab:2x3,guess-repeats=yes"),
        *("ab:3x4,leading-zero=no,guess-leading-zero=no", "mastermind:3x3,reply=tiles", "mastermind:2x3,reply=black"),
    ],
)
def test_orbits_agree_with_playing_every_variant(spec):
    game = unriddle.load_game(spec)
    tree, images = random_tree(game, game.secrets, Random(spec)), list(symmetries(game))
    variants = [variant(game, tree, game.secrets, image) for image in images]
    classes = unriddle.codemaker(Strategy(game, "reveal", tree)).classes
    for secret, number in zip(game.secrets, secret_classes(game), strict=True):
        own, orbit = classes[number], {image[secret] for image in images}
        lengths = [length(game, each, secret) for each in variants]
        assert (own.example, own.size) == (min(orbit), len(orbit))
        assert (own.least, own.greatest, own.mean) == (min(lengths), max(lengths), Fraction(sum(lengths), len(images)))
        assert Counter(lengths) == {n: count * len(images) // own.size for n, count in own.distribution.items()}


@pytest.mark.parametrize(
    ("spec", "sizes"),
    [
        ("ab", [5040]),
        ("ab:leading-zero=no", [1512, 3024]),
        ("ab:2x3,guess-leading-zero=no", [2, 2, 2]),
        ("mastermind:5x8", [8, 280, 560, 3360, 5040, 16800, 6720]),
        ("mastermind:2x3,lies=1", [3, 6]),
        ("coins:4", [4, 4]),
        ("number:3", [1, 1, 1]),
    ],
)
def test_sizes_of_classes(spec, sizes):
    assert list(Counter(secret_classes(unriddle.load_game(spec)).tolist()).values()) == sizes


def test_unequal_weights_split_a_class(monkeypatch):
    game = unriddle.load_game("mastermind:2x2")
    monkeypatch.setattr(type(game), "weights", (5, 1, 1, 1))
    assert secret_classes(game).tolist() == [0, 1, 1, 2]


@needs_shared
def test_arais_tables():
    result = unriddle.codemaker(STRATEGIES / "knuth-arai.txt")
    assert result.score.distribution == {1: 1, 2: 6, 3: 62, 4: 530, 5: 697}
    assert Counter(each.least for each in result.classes for _ in range(each.size)) == {1: 90, 2: 720, 3: 486}
    assert [(each.example, each.size, each.least, str(each.mean)) for each in result.classes] == [
        ("1111", 6, 3, "25/6"),
        ("1112", 120, 3, "89/20"),
        ("1122", 90, 1, "197/45"),
        ("1123", 720, 2, "3221/720"),
        ("1234", 360, 3, "163/36"),
    ]
    assert [each.example for each in result.best_by_least] == ["1111", "1112", "1234"]
    assert [each.example for each in result.best_by_mean] == ["1234"]


def test_command(small_strategy, tmp_path, capsys):
    unriddle.save_strategy(small_strategy, path := str(tmp_path / "small.json"))
    assert main(["codemaker", path, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert fields["classes"] == [
        {"example": "11", "size": 2, "least": 2, "greatest": 3, "mean": "5/2", "distribution": {"2": 1, "3": 1}},
        {"example": "12", "size": 2, "least": 1, "greatest": 2, "mean": "3/2", "distribution": {"1": 1, "2": 1}},
    ]
    assert fields["best_by_least"] == fields["best_by_mean"] == ["11"]
    assert main(["codemaker", path]) == 0
    assert re.search(r"\n11 +2 +2 +3 +2.5000 +5/2\n", capsys.readouterr().out)
    assert main(["codemaker", path, "--game", "mastermind:2x3"]) == 1


def test_text_stays_short_without_symmetry(tmp_path, capsys):
    unriddle.save_strategy(unriddle.solve("number:200", method="minimax").strategy, path := str(tmp_path / "n.json"))
    assert main(["codemaker", path]) == 0
    text = capsys.readouterr().out
    assert "no symmetry" in text
    assert len(text.splitlines()) < 20
