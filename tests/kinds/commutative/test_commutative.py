"""Nerdle in which swapped operands win, against brute force."""

import random
import re
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

import unriddle
from unriddle.games.words.generated import commutes

MINI = "nerdle:6,commutative=yes"


def terms(equation):
    """What swapping operands keeps: each term with its sign, its factors and its divisors."""
    found = re.findall(r"([+-])([^+=-]+)", f"+{equation}")
    return tuple(sorted((sign, *sorted(re.findall(r"[*/]\d+", f"*{term}"))) for sign, term in found))


@pytest.mark.parametrize(
    ("guess", "secret", "wins"),
    [
        ("20+10=30", "10+20=30", True),
        ("8+2*1=10", "1*2+8=10", True),
        ("7+9-8=8", "9-8+7=8", True),
        ("12/2/3=2", "12/3/2=2", True),
        ("3*8/2=12", "8/2*3=12", True),
        ("1*8+2=10", "1*2+8=10", False),
        ("14+32=46", "12+34=46", False),
        ("9-4=5", "9-5=4", False),
        ("1/0=1", "0/1=1", False),
        ("+-=12", "1-+=2", False),
    ],
)
def test_the_rule(guess, secret, wins):
    assert commutes(guess, secret) == commutes(secret, guess) == wins


@pytest.mark.parametrize("length", [5, 6, 8])
def test_the_classes_hold_exactly_the_equations_that_commute(length):
    game, anagrams = unriddle.load_game(f"nerdle:{length},commutative=yes"), defaultdict(list)
    for equation, number in zip(game.secrets, game.secret_classes.tolist(), strict=True):
        anagrams["".join(sorted(equation)), equation.split("=")[1]].append((equation, number))
    for group in anagrams.values():
        for at, (one, ours) in enumerate(group):
            for other, theirs in group[:at]:
                assert commutes(one, other) == (ours == theirs) == (terms(one) == terms(other)), (one, other)


def test_labels_and_cells_agree_with_the_replies():
    game = unriddle.load_game("nerdle:5,commutative=yes")
    secrets = np.arange(game.secret_count)
    for guess, labels in zip(game.guesses, game.labels(secrets).T, strict=True):
        replies = [game.reply(guess, secret) for secret in game.secrets]
        assert replies == ["GGGGG" if terms(guess) == terms(s) else game.plain.reply(guess, s) for s in game.secrets]
        assert len(set(replies)) == len(set(labels)) == len(set(zip(replies, labels, strict=True)))
        assert [reply == "GGGGG" for reply in replies] == (labels == 0).tolist()
        cells = game.reply_matrix.cells(guess, secrets)
        assert {at: reply for reply, cell in cells.items() for at in cell} == dict(enumerate(replies))


def brute_force(game):
    """Gives the least total within so many guesses, which is infinite if there is none."""
    reply = cache(game.reply)

    def after(guess, secrets, left):
        cells = defaultdict(list)
        for secret in secrets:
            cells[reply(guess, secret)].append(secret)
        return len(secrets) + sum(least(tuple(cell), left - 1) for r, cell in cells.items() if not game.is_win(r))

    @cache
    def least(secrets, left):
        if not left or len(secrets) == 1:
            return 1 if left else np.inf
        return min(after(guess, secrets, left) for guess in game.guesses)

    return least, after


@pytest.mark.parametrize("seed", range(6))
def test_small_games_agree_with_brute_force(seed):
    whole, chance = unriddle.load_game("nerdle:7,commutative=yes" if seed % 2 else MINI), random.Random(seed)
    heads = chance.sample(sorted(set(whole.secret_classes.tolist())), 8)
    secrets = [secret for secret, head in zip(whole.secrets, whole.secret_classes, strict=True) if head in heads]
    game = whole._with(chance.sample(secrets, len(secrets) - 2), [*secrets, *chance.sample(whole.guesses, 6)])
    (least, after), secrets = brute_force(game), tuple(game.secrets)
    worst = next(left for left in range(1, 9) if least(secrets, left) < np.inf)
    best = unriddle.solve(game)
    assert (best.total, best.optimal) == (least(secrets, 9), True)
    assert unriddle.info(game).lower_bound <= best.total
    staged = unriddle.solve(game, objective="worst-then-average")
    assert (staged.worst, staged.total, staged.optimal) == (worst, least(secrets, worst), True)
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.solve(game, max_guesses=worst - 1)
    ranked = unriddle.rank(game, all=True).guesses
    assert {row.guess: row.total for row in ranked} == {guess: after(guess, secrets, 6) for guess in game.guesses}
    assert [row.total for row in unriddle.rank(game, top=4).guesses] == [row.total for row in ranked[:4]]


def test_advice_on_the_short_game_agrees_with_brute_force():
    game = unriddle.load_game("nerdle:5,commutative=yes")
    least, after = brute_force(game)
    for reply in sorted({game.reply("8/4=2", secret) for secret in game.secrets} - {"GGGGG"}):
        advice = unriddle.advise(game, [("8/4=2", reply)])
        if advice.count <= 12:
            assert advice.optimal
            assert advice.total == least(advice.candidates, 4) == after(advice.guess, advice.candidates, 4)


def test_a_swapped_guess_wins_a_match_and_a_strategy_is_kept(tmp_path):
    match = unriddle.Match(MINI, secret="4*7=28")
    assert (match.guess("6*7=42"), match.guess("7*4=28"), match.won) == ("BGGGYY", "GGGGGG", True)
    assert unriddle.advise(MINI, match.history).answer == "7*4=28"
    grade = unriddle.grade(MINI, match.history)
    assert all(move.proved for move in grade.moves)
    assert grade.par - sum(move.skill + move.luck for move in grade.moves) == 2
    solution = unriddle.solve(MINI)
    unriddle.save_strategy(solution.strategy, tmp_path / "tree.json")
    assert unriddle.verify(tmp_path / "tree.json").total == solution.total == grade.par * 206
    with pytest.raises(unriddle.InvalidStrategyError):
        unriddle.verify(tmp_path / "tree.json", game="nerdle:6")


def test_tiles_of_a_swapped_guess_point_to_the_plain_game():
    with pytest.raises(unriddle.ContradictionError, match=r"swapped operands do not win \(nerdle:6\)"):
        unriddle.advise(MINI, ["7*4=28=YGYGGG"])


@pytest.mark.parametrize("option", ["hard=yes", "boards=2", "lies=1"])
def test_rules_that_do_not_go_with_it(option):
    with pytest.raises(unriddle.InputError, match="commutative=yes"):
        unriddle.load_game(f"{MINI},{option}")
