"""The twin must itself be right."""

import pytest
from reference import Rules, black, codes, optimum, pegs, tiles


@pytest.mark.parametrize(
    ("symbols", "length", "repeats", "reply", "options", "expected"),
    [
        ("123", 3, True, pegs, {}, {"total": 73}),
        ("0123", 3, False, pegs, {}, {"total": 72}),
        ("1234", 2, True, pegs, {"goal": "determine"}, {"total": 36}),
        ("1234", 2, True, pegs, {"objective": "worst"}, {"worst": 4}),
        ("1234", 2, True, pegs, {"max_guesses": 3}, None),
        ("123", 3, True, black, {}, {"total": 95}),
    ],
)
def test_known_values(symbols, length, repeats, reply, options, expected):
    listed = codes(symbols, length, repeats, True)
    assert optimum(Rules(listed, listed, reply), **options) == expected


def test_hard_mode_takes_away_the_guess_that_splits():
    def keeps_greens(guess, history):
        return all(guess[i] == old[i] for old, reply in history for i in range(5) if reply[i] == "G")

    words = ["bumpy", "dumpy", "jumpy", "lumpy"]
    for legal, worst in (None, 3), (keeps_greens, 4):
        assert optimum(Rules(words, [*words, "jibed"], tiles, legal), "worst", first="lumpy") == {"worst": worst}
