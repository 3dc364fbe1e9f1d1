import pytest

import unriddle
from unriddle import InputError, TooLargeError, load_game


@pytest.mark.parametrize(("row", "candidates"), [("5==", 1), ("5=<", 15), ("05=>", 4), ("5=too high", 4), ("5", 20)])
def test_histories(row, candidates):
    assert unriddle.classes("number:20", [row], by="partition").candidates == candidates


@pytest.mark.parametrize("spec", ["number:0", "number:-3", "number:ten", "number:5,odd=yes"])
def test_bad_specs(spec):
    with pytest.raises(InputError):
        load_game(spec)


@pytest.mark.parametrize("size", [1, 2, 7, 100, 300])
def test_bisection_is_optimal(size):
    total = sum(number.bit_length() for number in range(1, size + 1))
    assert unriddle.solve(f"number:{size}").total == unriddle.info(f"number:{size}").lower_bound == total


@pytest.mark.parametrize("size", [2, 3, 4, 11, 30, 64])
def test_info_is_exact_under_determine(size):
    assert (
        unriddle.solve(f"number:{size}", goal="determine").total
        == unriddle.info(f"number:{size}", "determine").lower_bound
    )


def test_info_needs_no_listing():
    assert unriddle.info(f"number:{2**70}").worst_lower_bound == 71


@pytest.mark.parametrize(
    ("size", "method"), [(10**5, "exact"), (10**6, "entropy"), (10**30, "minimax"), (2001, "first"), (4001, "parts")]
)
def test_too_large(size, method):
    with pytest.raises(TooLargeError, match="`info`"):
        unriddle.solve(f"number:{size}", method=method)


@pytest.mark.parametrize("goal", ["reveal", "determine"])
@pytest.mark.parametrize("notation", ["json", "paths"])
def test_round_trip(tmp_path, notation, goal):
    strategy = unriddle.solve("number:12", goal=goal).strategy
    unriddle.save_strategy(strategy, tmp_path / "saved", notation)
    loaded = unriddle.load_strategy(tmp_path / "saved")
    assert (loaded.game.spec, loaded.goal, loaded.tree) == ("number:12", goal, strategy.tree)
