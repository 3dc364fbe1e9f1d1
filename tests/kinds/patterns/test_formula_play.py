"""Advice, grades and the devil by patterns, against the formulas and the engine."""

import random
from fractions import Fraction

import pytest

import unriddle
from unriddle import ContradictionError, Node, Strategy, formula, load_game
from unriddle.games.pegs.peg_game import PegGame
from unriddle.games.rules import Rules
from unriddle.kinds.patterns import pattern_position as patterns
from unriddle.kinds.registry import locate

OBJECTIVES = "average", "worst"
SMALL = ["mastermind:1x1", "ab:1x5", "mastermind:2x2", "mastermind:2x3", "mastermind:2x6", "ab:2x2", "ab:2x3", "ab:2x7"]
SMALL += [
    pytest.param(f"{family}:3x{n}", marks=pytest.mark.slow) for family in ("mastermind", "ab") for n in (3, 4, 5, 7)
]


def by_patterns(monkeypatch):
    monkeypatch.setattr("unriddle.kinds.registry._FEW_COLOURS", 0)
    monkeypatch.setattr(patterns, "_FEW_GUESSES", 0)


@pytest.fixture
def unlisted(monkeypatch):
    monkeypatch.setattr(PegGame, "_list", lambda *_: pytest.fail("The secrets were listed."))


def measured(result, objective):
    return result.worst if objective == "worst" else result.total


def random_history(game, chance):
    secret, rows = chance.choice(game.secrets), []
    for guess in chance.choices(game.guesses, k=chance.randint(1, 3)):
        if guess != secret:
            rows.append((guess, game.reply(guess, secret)))
    return rows


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("spec", SMALL)
def test_following_the_advice_attains_the_formula(spec, objective, monkeypatch, unlisted):
    by_patterns(monkeypatch)
    game = load_game(spec)

    def tree(rows):
        advice = unriddle.advise(game, rows, objective=objective)
        assert advice.source == "patterns"
        assert game.parse_guess(advice.guess) == advice.guess
        replies = [reply for reply in advice.cells if reply != game.winning_reply]
        return Node(advice.guess, {reply: tree([*rows, (advice.guess, reply)]) for reply in replies})

    strategy = Strategy(game, "reveal", tree([]))
    monkeypatch.undo()
    expected = formula(spec.partition(":")[0], game.length, objective=objective).at(len(game.symbols))
    assert measured(unriddle.verify(strategy), objective) == expected


@pytest.mark.parametrize("spec", SMALL)
def test_random_positions_agree_with_the_engine(spec, monkeypatch):
    game, chance = load_game(spec), random.Random(spec)
    cases = [(random_history(game, chance), chance.choice(game.guesses)) for _ in range(12)]

    def findings():
        for rows, guess in cases:
            for objective in OBJECTIVES:
                advice = unriddle.advise(game, rows, objective=objective, time_limit=None)
                forced = unriddle.advise(game, rows, objective=objective, first=advice.guess, time_limit=None)
                yield (
                    measured(advice, objective),
                    measured(forced, objective),
                    advice.count,
                    advice.candidates[:1] * (advice.count < 100),
                )
            yield unriddle.devil_reply(game, rows, guess, time_limit=None)
            if rows:
                grade = unriddle.grade(game, rows, time_limit=None)
                yield (
                    grade.par,
                    [(m.regret, m.luck, m.remaining, round(m.expected_information, 9)) for m in grade.moves],
                )

    expected = list(findings())
    by_patterns(monkeypatch)
    assert list(findings()) == expected


@pytest.mark.parametrize("spec", ["mastermind:2x5", "ab:3x6", "mastermind:3x4"])
def test_suspects_agree_with_the_list(spec, monkeypatch):
    game, chance = load_game(spec), random.Random(1)
    histories = [
        [(guess, chance.choice(["0A0B", "1A0B", "0A1B"])) for guess in chance.sample(game.guesses, 4)]
        for _ in range(20)
    ]

    def findings():
        for rows in histories:
            try:
                yield list(locate(Rules.of(game), rows).names())
            except ContradictionError as error:
                yield error.suspects

    expected = list(findings())
    by_patterns(monkeypatch)
    assert any(isinstance(found, tuple) and found for found in expected)
    assert list(findings()) == expected


@pytest.mark.parametrize("spec", ["mastermind:2x13", "ab:3x14"])
def test_a_seed_draws_the_same_secret_as_from_the_list(spec):
    game = load_game(spec)
    assert [game.reply_matrix.secret_at(number) for number in range(game.secret_count)] == list(game.secrets)
    assert unriddle.draw_secret(game, seed=5) == random.Random(5).choices(game.secrets)[0]


def test_the_most_colours_need_no_list(unlisted):
    advice = unriddle.advise("mastermind:2x10000")
    assert (advice.total, advice.optimal, advice.worst) == (formula("mastermind", 2).at(10_000), True, None)
    assert advice.average == Fraction(advice.total, 10**8)
    assert sum(advice.cells.values()) == advice.count == 10**8


def test_a_position_without_a_star_needs_no_system(unlisted, monkeypatch):
    monkeypatch.setattr("unriddle.kinds.patterns.player.proof_of", lambda *_: pytest.fail("It asked for the system."))
    advice = unriddle.advise("ab:3x300", ["1.2.3=0A3B"])
    assert (advice.candidates, advice.guess, advice.total) == (("2.3.1", "3.1.2"), "2.3.1", 3)


def test_few_candidates_keep_their_ties():
    advice = unriddle.advise("mastermind:2x13", ["12=0A2B"])
    assert (advice.tied, advice.total, advice.worst) == (("21",), 1, 1)


def test_a_mid_size_position_keeps_its_ties():
    advice = unriddle.advise("mastermind:2x13", time_limit=None)
    assert (advice.total, advice.ties, advice.source) == (formula("mastermind", 2).at(13), 13 * 12, "search")


def devil_game(game):
    rows = []
    while (guess := unriddle.advise(game, rows, objective="worst").guess) is not None:
        rows.append((guess, unriddle.devil_reply(game, rows, guess)))
    return rows


def test_the_devil_forces_the_worst_case(unlisted):
    assert len(devil_game(load_game("ab:2x200"))) == formula("ab", 2, objective="worst").at(200)


@pytest.mark.slow
@pytest.mark.parametrize("n", [*range(3, 24), 100, 300])
def test_huangs_structural_reduction(n, monkeypatch, unlisted):
    by_patterns(monkeypatch)
    game = load_game(f"ab:3x{n}")
    rows = devil_game(game)
    assert len(rows) == (n // 3 + 3 if n <= 7 else (n + 1) // 3 + 3)
    for at, m in enumerate(range(n, 10, -3)):
        assert rows[at] == (game.spell(range(3 * at, 3 * at + 3)), "0A0B"), m
