import random
from collections import Counter
from dataclasses import replace

import pytest
import reference
from random_tables import number_game, random_table, write_table

from unriddle import ContradictionError, InputError, devil_reply, draw_secret, load_game


def test_a_seed_fixes_the_secret():
    secrets = [draw_secret("ab", seed=seed) for seed in range(20)]
    assert secrets == [draw_secret("ab", seed=seed) for seed in range(20)]
    assert len(set(secrets)) > 15


def test_secrets_are_drawn_by_weight():
    game = load_game("number:3")
    drawn = Counter(draw_secret(game, weights={"1": 0, "2": 1, "3": 9}, seed=seed) for seed in range(1000))
    assert drawn.keys() == {"2", "3"}
    assert 860 < drawn["3"] < 940


def longest_reply(rules, candidates, guess, goal, consistent=False):
    cells = {}
    for secret in candidates:
        cells.setdefault(rules.reply(guess, secret), []).append(secret)

    def length(reply):
        if cells[reply] == [guess]:
            return -1, 0
        best = reference.optimum(replace(rules, secrets=cells[reply]), "worst", goal, consistent=consistent)
        return best["worst"], len(cells[reply])

    reply = max(cells, key=length)
    return reply, cells[reply]


@pytest.mark.parametrize("seed", range(60))
def test_the_devil_agrees_with_brute_force(seed, tmp_path):
    chance = random.Random(seed)
    goal, consistent = chance.choice(["reveal", "determine"]), False
    if seed % 3 == 0:
        goal = "determine"
        spec, rules = random_table(chance, tmp_path / "table.csv", 14, 7, [2, 2, 3, 5])
    elif seed % 10 == 1:
        spec, rules = number_game(chance.randint(2, 14))
    else:
        spec, rules = reference.random_peg_game(chance)
        while not set(rules.secrets) <= set(rules.guesses):
            spec, rules = reference.random_peg_game(chance)
        consistent = chance.random() < 0.3
    candidates, history = rules.secrets, []
    for guess in chance.choices(rules.guesses, k=3):
        reply, candidates = longest_reply(rules, candidates, guess, goal, consistent)
        assert devil_reply(spec, history, guess, goal=goal, consistent=consistent, time_limit=None) == reply
        if candidates == [guess]:
            break
        history.append((guess, reply))


def test_the_devil_prefers_a_longer_game_to_a_larger_cell(tmp_path):
    # One question tells the four easy secrets apart, and the three hard ones need two.
    easy = [[f"easy {number}", "easy", number, "no", "no"] for number in range(4)]
    hard = [["x", "hard", 0, "yes", "no"], ["y", "hard", 0, "no", "yes"], ["z", "hard", 0, "no", "no"]]
    spec = write_table(tmp_path / "table.csv", [["name", "kind", "number", "is x", "is y"], *easy, *hard])
    assert devil_reply(spec, [], "kind") == "hard"


def test_the_devil_concedes_only_the_last_candidate():
    assert devil_reply("number:2", [], "1", goal="determine") == "<"
    assert devil_reply("number:2", ["1=<"], "2") == "="


def test_the_devil_takes_the_largest_cell_of_a_game_too_large_to_search():
    assert devil_reply("number:300000", [], "200000") == ">"


def test_the_devil_refuses_bad_input():
    with pytest.raises(InputError, match="4 pegs"):
        devil_reply("mastermind", [], "12")
    with pytest.raises(InputError, match="time limit"):
        devil_reply("mastermind", [], "1234", time_limit=-1)
    with pytest.raises(ContradictionError):
        devil_reply("number:9", ["5=<", "6=>"], "7")
