"""Published and independently computed optima."""

import pytest

import unriddle

# From a family, pegs and the least number of colours to the least totals, one for each number of colours.
TOTALS = {
    ("mastermind", 3, 2): [18, 73, 206, 451, 854, 1474, 2359, 3596, 5242, 7361],
    ("mastermind", 4, 2): [44, 246, 905, 2463, 5625, 11228, 20471],
    ("mastermind", 5, 2): [97, 816, 3954],
    ("ab", 3, 3): [15, 72, 196, 436, 836, 1449, 2337, 3575, 5204, 7343],
    ("ab", 4, 4): [86, 462, 1446, 3639, 7817, 14914, 26274],
}
SLOW = {"mastermind:3x10", "mastermind:3x11", "mastermind:4x8", "ab:3x11", "ab:3x12", "ab:4x10"}
GAMES = {
    f"{family}:{pegs}x{colours}": total
    for (family, pegs, least), totals in TOTALS.items()
    for colours, total in enumerate(totals, least)
}


def worst(spec):
    return unriddle.solve(spec, objective="worst").worst


@pytest.mark.parametrize("spec", [pytest.param(spec, marks=[pytest.mark.slow] * (spec in SLOW)) for spec in GAMES])
def test_least_total(spec):
    solution = unriddle.solve(spec)
    assert (solution.total, solution.lower_bound, solution.optimal) == (GAMES[spec], GAMES[spec], True)


@pytest.mark.parametrize(
    ("spec", "options", "expected"),
    [
        ("mastermind", {"max_guesses": 5}, {"total": 5626, "worst": 5}),
        ("mastermind", {"objective": "worst-then-average"}, {"total": 5626, "worst": 5}),
        ("mastermind", {"objective": "worst"}, {"worst": 5}),
        ("mastermind:3x5", {"consistent": True}, {"total": 455}),
        ("mastermind", {"consistent": True}, {"total": 5660}),
        ("mastermind:2x4", {"goal": "determine"}, {"total": 36}),
        ("mastermind:3x3", {"goal": "determine"}, {"total": 54}),
        ("ab:3x4", {"goal": "determine"}, {"total": 58}),
        ("mastermind:3x3,reply=black", {}, {"total": 95}),
        ("mastermind:3x3,reply=black", {"objective": "worst"}, {"worst": 5}),
    ],
)
def test_with_options(spec, options, expected):
    solution = unriddle.solve(spec, **options)
    assert {measure: getattr(solution, measure) for measure in expected} == expected


def test_mastermind_needs_five_guesses():
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.solve("mastermind", max_guesses=4)


@pytest.mark.parametrize("n", [1, 2, 3, 10, 40])
def test_one_peg(n):
    assert unriddle.solve(f"mastermind:1x{n}").total == unriddle.solve(f"ab:1x{n}").total == n * (n + 1) // 2


@pytest.mark.parametrize("n", range(3, 11))
def test_totals_for_two_pegs(n):
    mastermind = 8 * n**3 + 51 * n**2 + (69 - 80 * n if n % 2 else 48 - 74 * n)
    ab = 4 * n**3 + 21 * n**2 + (105 - 82 * n if n % 2 else 72 - 76 * n)
    assert 24 * unriddle.solve(f"mastermind:2x{n}").total == mastermind
    assert 12 * unriddle.solve(f"ab:2x{n}").total == ab


@pytest.mark.parametrize("n", range(2, 10))
def test_worst_for_two_pegs(n):
    assert worst(f"mastermind:2x{n}") == n // 2 + 2
    assert worst(f"ab:2x{n}") == (n + 1) // 2 + 1


@pytest.mark.parametrize("n", range(5, 8))
def test_worst_for_mastermind_with_three_pegs(n):
    assert worst(f"mastermind:3x{n}") == (n - 1) // 3 + 4


@pytest.mark.parametrize("n", range(3, 9))
def test_worst_for_ab_with_three_pegs(n):
    assert worst(f"ab:3x{n}") == (n if n <= 7 else n + 1) // 3 + 3


@pytest.mark.parametrize("n", range(4, 8))
def test_worst_for_ab_with_four_pegs(n):
    assert worst(f"ab:4x{n}") == (n + 2) // 3 + 3
