import io
import itertools
import json
from fractions import Fraction
from random import Random

import highspy
import pytest
from random_tables import number_game, random_table
from reference import random_peg_game

import unriddle
from unriddle import store
from unriddle.cli import main


def every_strategy(rules, goal, limit, consistent):
    """Each as the guesses that the secrets need. No symmetry is used."""
    memo = {}

    def costs(cell, left):
        if goal == "determine" and len(cell) == 1:
            return {((cell[0], 0),)}
        if (cell, left) not in memo:
            found = memo[cell, left] = set()
            for guess in (cell if consistent else rules.guesses) if left else ():
                parts = {}
                for secret in cell:
                    if secret != guess:
                        parts.setdefault(rules.reply(guess, secret), []).append(secret)
                if list(cell) not in parts.values():
                    for below in itertools.product(*(costs(tuple(part), left - 1) for part in parts.values())):
                        needed = dict(itertools.chain(*below))
                        found.add(tuple((secret, 1 + needed.get(secret, 0)) for secret in cell))
        return memo[cell, left]

    return [[count for _, count in pairs] for pairs in costs(tuple(rules.secrets), limit or len(rules.secrets))]


def plain_value(strategies):
    highs = highspy.Highs()
    highs.silent()
    value, chances = highs.addVariable(), [highs.addVariable() for _ in strategies[0]]
    highs.addConstr(sum(chances) == 1)
    for needed in strategies:
        highs.addConstr(value <= sum(count * chance for count, chance in zip(needed, chances, strict=True)))
    highs.maximize(value)
    return highs.val(value)


@pytest.mark.parametrize("seed", range(45))
def test_agrees_with_a_programme_over_all_strategies(seed, tmp_path):
    random, goal, consistent = Random(seed), "determine", False
    if seed % 3 == 0:
        spec, rules = random_table(random, tmp_path / "t.csv", 7, 5, [2, 2, 3])
    else:
        spec, rules = number_game(random.randint(1, 7)) if seed % 9 == 1 else random_peg_game(random, 6, 16)
        goal, consistent = random.choice(["reveal", "determine"]), random.random() < 0.3
    limit = random.choice([None, None, 2, 3])
    if not set(rules.secrets) <= set(rules.guesses) and seed % 3:
        goal, consistent = "determine", False
    strategies = every_strategy(rules, goal, limit, consistent)
    options = {"goal": goal, "max_guesses": limit, "consistent": consistent, "threads": 1}
    if not strategies:
        with pytest.raises(unriddle.NoStrategyError):
            unriddle.equilibrium(spec, **options)
        return
    found = unriddle.equilibrium(spec, **options)
    assert float(found.value) == pytest.approx(plain_value(strategies), abs=1e-7)
    chance = {secret: share.probability / share.size for share in found.classes for secret in share.secrets}
    costs = (sum(chance[s] * n for s, n in zip(rules.secrets, needed, strict=True)) for needed in strategies)
    assert min(costs) == found.value
    unriddle.save_equilibrium(found, tmp_path / "mix.json")
    (tmp_path / "t.csv").unlink(missing_ok=True)
    assert unriddle.verify_equilibrium(tmp_path / "mix.json") == found.value


@pytest.mark.slow
def test_mastermind():
    found = unriddle.equilibrium("mastermind")
    assert found.value == Fraction(560, 129)
    assert [share.probability * 1290 for share in found.classes] == [0] + [c.size for c in found.classes[1:]]


@pytest.fixture
def saved(tmp_path, capsys):
    path = tmp_path / "mix.json"
    assert main(["equilibrium", "mastermind:2x3", "-o", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == "29/12"
    return path


def test_verify_recognises_the_file(saved, capsys):
    assert main(["verify", str(saved), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["guarantee"] == "29/12"
    assert main(["convert", str(saved), "-o", str(saved.with_name("out.json"))]) == 2
    assert "holds an equilibrium" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda file: file.update(upper_bound="7/3"), 1),
        (lambda file: file.update(lower_bound="5/2"), 1),
        (lambda file: file.update(max_guesses=2), 1),
        (lambda file: file["mixture"].pop(), 1),
        (lambda file: file["mixture"][0]["tree"]["next"].popitem(), 1),
        (lambda file: [tree.update(probability=f"1/{len(file['mixture'])}") for tree in file["mixture"]], 1),
        (lambda file: [c.update(probability=p) for c, p in zip(file["classes"], "10", strict=True)], 1),
        (lambda file: file["classes"][0].update(size=4), 1),
        (lambda file: file["mixture"][0].update(probability="1/0"), 2),
        (lambda file: file.update(mixture=3), 2),
        (lambda file: file.update(version=2), 2),
    ],
)
def test_a_changed_file_is_rejected(saved, change, code):
    file = json.loads(saved.read_text())
    change(file)
    saved.write_text(json.dumps(file))
    assert main(["verify", str(saved)]) == code


def test_bounds_that_do_not_meet_are_no_value(monkeypatch):
    hurried = unriddle.equilibrium("mastermind:2x3", time_limit=1e-6)
    monkeypatch.setattr("unriddle.limits.MAX_TOTAL_WEIGHT", 8)
    monkeypatch.setattr(
        "unriddle.analysis.equilibrium.equilibrium_search._Search._improve_quickly", lambda search: False
    )
    for found in hurried, unriddle.equilibrium("mastermind:2x3"):
        assert found.value is None
        assert found.lower_bound <= Fraction(29, 12) <= found.upper_bound


@pytest.mark.parametrize("game", ["mastermind,lies=1", "ulam:100", "mastermind:8x12"])
def test_refusals(game):
    with pytest.raises(unriddle.InputError):
        unriddle.equilibrium(game)


def test_secrets_are_drawn_from_the_distribution(saved, monkeypatch, capsys):
    store.forget()
    monkeypatch.setattr("unriddle.analysis.equilibrium.equilibrium_search._Search", None)  # the cache must do
    drawn = [unriddle.draw_secret("mastermind:2x3", equilibrium=True, seed=seed) for seed in range(600)]
    assert 260 < sum(secret[0] == secret[1] for secret in drawn) < 340
    for seed, option in enumerate([["--equilibrium"], ["--equilibrium-file", str(saved)]] * 2):
        monkeypatch.setattr("sys.stdin", io.StringIO(""))
        assert main(["play", "mastermind:2x3", "--seed", str(seed), *option]) == 0
        assert f"The secret was {drawn[seed]}" in capsys.readouterr().out
    with pytest.raises(unriddle.InputError, match="is for mastermind:2x3"):
        unriddle.draw_secret("mastermind:2x4", equilibrium=saved)
