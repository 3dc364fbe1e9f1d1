import functools
import itertools
import json
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import reference

from unriddle import ContradictionError, InputError, TooLargeError, classes, info, load_game


def peg_game_with(spec, **traits):
    game = load_game(spec)
    game.__class__ = type("Variant", (type(game),), traits)
    return game


def permute(code, pegs, colours):
    return "".join(colours[code[pegs.index(place)]] for place in sorted(pegs))


@functools.cache
def position(seed):
    random = Random(seed)
    spec, rules = reference.random_peg_game(random, most_secrets=130, most_guesses=130)
    while len(load_game(spec).symbols) > 5:
        spec, rules = reference.random_peg_game(random, most_secrets=130, most_guesses=130)
    secret, guesses = random.choice(rules.secrets), random.choices(rules.guesses, k=random.choice([0, 1, 1, 1, 2, 3]))
    history = [(guess, rules.reply(guess, secret) if random.random() < 0.6 else None) for guess in guesses]
    candidates = {s for s in rules.secrets if all(r in (None, rules.reply(g, s)) for g, r in history)}
    return spec, rules, history, candidates


def allowed_permutations(seed, by):
    spec, rules, history, candidates = position(seed)
    symbols, places, guessed = load_game(spec).symbols, range(1, len(rules.secrets[0]) + 1), [g for g, _ in history]
    for pegs, images in itertools.product(itertools.permutations(places), itertools.permutations(symbols)):
        colours = dict(zip(symbols, images, strict=True))
        if by == "constraint":
            kept = [*({guess} for guess in guessed), candidates, rules.secrets, rules.guesses]
        elif list(pegs) == list(places):
            if any(colours[c] != c for c in set("".join(guessed)) & set("".join(candidates))):
                continue
            kept = [candidates, rules.guesses]
        else:
            continue
        if all({permute(code, pegs, colours) for code in codes} == set(codes) for codes in kept):
            yield pegs, colours


@pytest.mark.parametrize("by", ["constraint", "colour"])
@pytest.mark.parametrize("seed", range(120))
def test_against_every_permutation(seed, by):
    spec, rules, history, candidates = position(seed)
    allowed, result = list(allowed_permutations(seed, by)), classes(spec, history, by=by)
    expected = {frozenset(permute(guess, *each) for each in allowed) for guess in rules.guesses}
    assert {frozenset(each.members) for each in result.classes} == expected
    assert (result.count, result.candidates) == (len(expected), len(candidates))
    for each in result.classes:
        found = result.permutation(each.members[-1], each.guess)
        assert (found.pegs, found.colours) in allowed
        assert permute(each.members[-1], found.pegs, found.colours) == each.guess
    for one, other in itertools.pairwise(result.classes):
        assert result.permutation(one.guess, other.guess) is None


@pytest.mark.parametrize("seed", range(60))
def test_against_every_partition(seed):
    spec, rules, history, candidates = position(seed)
    expected = {}
    for guess in rules.guesses:
        cells = {}
        for secret in candidates:
            cells.setdefault(rules.reply(guess, secret), set()).add(secret)
        expected.setdefault(frozenset(map(frozenset, cells.values())), []).append(guess)
    assert [list(each.members) for each in classes(spec, history, by="partition").classes] == list(expected.values())


@pytest.mark.parametrize("seed", range(60))
def test_volumes_against_every_guess(seed):
    spec, rules, _, _ = position(seed)
    expected = Counter()
    for guess in rules.guesses:
        expected |= Counter(rules.reply(guess, secret) for secret in rules.secrets)
    assert info(spec).volumes == expected


def test_large_groups_are_not_listed():
    assert classes("mastermind:16x2").count == 9  # by the number of the rarer colour
    assert classes("ab:8x8", ["01234567"]).count == 22  # by cycle type: the partitions of 8
    assert classes("mastermind:2x300", ["1.2"]).count == 7
    assert classes("mastermind:64x1").count == 1


def test_a_reply_in_tiles_holds_its_pegs():
    assert classes("ab:3x5,reply=tiles", ["012"]).permutation("034", "314")
    assert not classes("ab:3x5,reply=tiles", ["012=GBB"]).permutation("034", "314")


def test_a_game_without_symmetry():
    game = peg_game_with("mastermind:2x3", symmetries=None)
    assert classes(game, ["11=1A0B"], by="partition").classes == classes(game.spec, "11=1A0B", by="partition").classes
    assert info(game).volumes == info(game.spec).volumes
    for by in "constraint", "colour":
        with pytest.raises(InputError, match="by partition"):
            classes(game, by=by)


def test_secrets_that_only_look_symmetric_are_refused():
    symmetry = load_game("mastermind:2x3").symmetries
    cycle = replace(symmetry, secrets=np.array([[0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0]]))
    game = peg_game_with("mastermind:2x3", secrets=("11", "22", "33", "12", "23", "31"), symmetries=cycle)
    with pytest.raises(InputError, match="irregular"):
        classes(game)


def test_forbidden_guesses():
    game = peg_game_with("mastermind:2x2", objection=lambda _, g, history: "No." if g in dict(history) else None)
    result = classes(game, ["11=1A0B"])
    assert [each.members for each in result.classes] == [("12", "21"), ("22",)]
    with pytest.raises(InputError, match="forbid 11"):
        result.class_of("11")
    with pytest.raises(InputError, match="Row 2: No"):
        classes(game, ["11=1A0B", "11"])


def test_library_refusals(monkeypatch):
    with pytest.raises(InputError, match="Did you mean 'colour'"):
        classes("ab", by="color")
    with pytest.raises(InputError, match=r"Row 2: .* not 1234"):
        classes("ab", [("0123", "0a1b"), 1234])
    with pytest.raises(InputError, match="no permutation"):
        classes("ab:2x3", by="partition").permutation("01", "10")
    with pytest.raises(ContradictionError, match="Row 2: 1111=0A1B fits no secret"):
        classes("mastermind", ["1122=1A0B", "1111=0A1B"])
    monkeypatch.setattr("unriddle.limits.MAX_PARTITION_PAIRS", 1000)
    with pytest.raises(TooLargeError, match="more replies"):
        classes("mastermind", by="partition")


def test_command_lists(run):
    assert "1122        90  1133 1144" in run("classes mastermind")[1]
    listed = json.loads(run("classes mastermind:2x3 11=0A0B --by colour --json")[1])
    assert (listed["count"], listed["candidates"]) == (5, 4)
    assert listed["classes"][1] == {"guess": "12", "size": 2, "members": ["12", "13"]}


def test_command_maps(run):
    code, out, _ = run("classes ab 0123 --map 0213 0132 --json")
    assert (code, json.loads(out)["count"], permute("0213", **json.loads(out)["map"])) == (0, 20, "0132")
    assert "moves to  2 1" in run("classes mastermind:2x3 11 --map 12 21")[1]
    assert "same cells" in run("classes mastermind 1122=0A0B --by partition --map 1133 2233")[1]
    code, out, err = run("classes ab 0123 --map 0213 4567 --json")
    assert (code, json.loads(out)["equivalent"], json.loads(out)["map"]) == (1, False, None)
    assert "not equivalent" in err


@pytest.mark.parametrize(
    ("line", "exit_code", "message"),
    [
        ("ab 0123=0A0B 4567 0124=2A0B", 1, "Row 3: 0124=2A0B contradicts"),
        ("ab 0123 0012", 2, "Row 2: '0012' is not a guess"),
        ("ab 0123=", 2, "Row 1: '' is not a reply"),
        ("ab --map 0123 01", 2, "'01' is not a guess"),
        ("ab --map 0123", 2, "--map"),
        ("ab --by pegs", 2, "partition"),
        ("mastermind:12x12", 2, "can be listed"),
    ],
)
def test_command_refuses(run, line, exit_code, message):
    code, out, err = run(f"classes {line}")
    assert (code, out) == (exit_code, "")
    assert exit_code == 1 or err.count("\n") == 1  # only a diagnosis takes several lines
    assert message in err


def test_info_shows_volumes(run):
    assert ["0A1B", "1440"] in [line.split() for line in run("info ab")[1].splitlines()]
    assert json.loads(run("info ab --json")[1])["volumes"]["0A0B"] == 360
    assert "omitted: the game is too large" in run("info mastermind:12x12")[1]
    assert json.loads(run("info mastermind:5x8,reply=tiles --json")[1])["volumes"] is None
