import io
import itertools
import random
from functools import cache

import pytest

import unriddle
from unriddle import Leaf, Node, Strategy
from unriddle.budget import Budget
from unriddle.kinds.ranges.ulam_bounds import lower_bound
from unriddle.kinds.ranges.ulam_solver import UlamSolver


@cache
def fits_by_subsets(spare, left):
    """The twin: `spare` has the lies left to each candidate, and every subset is tried."""
    if len(spare) < 2 or left == 0:
        return len(spare) < 2
    splits = {
        tuple(
            tuple(sorted(s - (held != reply) for s, held in zip(spare, subset, strict=True) if s or held == reply))
            for reply in (True, False)
        )
        for subset in itertools.product((True, False), repeat=len(spare))
    }
    return any(fits_by_subsets(yes, left - 1) and fits_by_subsets(no, left - 1) for yes, no in splits)


def by_subsets(spare):
    return next(left for left in itertools.count() if fits_by_subsets(tuple(sorted(spare)), left))


def nodes_of(tree):
    found, pending = {}, [tree]
    while pending:
        if isinstance(node := pending.pop(), Node) and id(node) not in found:
            found[id(node)] = node
            pending += node.next.values()
    return list(found.values())


@pytest.mark.parametrize(("lies", "worst"), [(0, 20), (1, 25), (2, 29), (3, 33)])
def test_a_million(lies, worst, tmp_path):
    solution = unriddle.solve(f"ulam:1000000,lies={lies}")
    assert (solution.worst, solution.lower_bound, solution.optimal, solution.secrets) == (worst, worst, True, 10**6)
    unriddle.save_strategy(solution.strategy, tmp_path / "s.json")
    assert unriddle.verify(tmp_path / "s.json") == solution.score
    assert (tmp_path / "s.json").stat().st_size < 200_000


def test_one_lie_follows_pelcs_formula():
    for n in [*range(2, 300), 1290554, 1290555, 1290556]:
        worst = next(q for q in itertools.count(1) if n * (q + 1) + n % 2 * (q - 1) <= 2**q)
        solution = unriddle.solve(f"ulam:{n},lies=1")
        assert (solution.worst, solution.optimal) == (worst, True), n


@pytest.mark.parametrize(("lies", "most"), [(0, 9), (1, 8), (2, 7), (3, 6)])
def test_small_games_agree_with_brute_force(lies, most):
    for n in range(1, most + 1):
        solution = unriddle.solve(f"ulam:{n},lies={lies}")
        assert (solution.worst, solution.optimal) == (by_subsets([lies] * n), True)


def test_the_bounds_and_the_bare_search_agree_with_brute_force_in_every_small_position():
    for counts in itertools.product(range(7), repeat=4):
        if 0 < sum(counts) <= 6:
            worst = by_subsets([3 - layer for layer, count in enumerate(counts) for _ in range(count)])
            solver = UlamSolver(Budget(), int)
            assert lower_bound(counts) <= worst
            assert not solver.fits(counts, worst - 1)
            assert solver.fits(counts, worst)


@pytest.mark.parametrize(("n", "lies"), [(11, 0), (21, 1), (9, 2), (5, 3)])
def test_the_strategy_finds_real_numbers_under_every_placement_of_lies(n, lies):
    solution = unriddle.solve(f"ulam:{n},lies={lies}")

    def play(node, told, secret):
        if isinstance(node, Leaf):
            assert [number for number in told if told[number] <= lies] == [secret]
            return 0
        asked = set()
        for layer, count in enumerate(node.guess.removeprefix("least:").split("/")):
            asked.update([number for number in told if told[number] == layer][: int(count)])
        lengths = []
        for reply in ("yes", "no"):
            after = {number: told[number] + ((number in asked) != (reply == "yes")) for number in told}
            if after[secret] <= lies:
                lengths.append(play(node.next[reply], after, secret))
        return 1 + max(lengths)

    needed = [play(solution.strategy.tree, dict.fromkeys(range(1, n + 1), 0), s) for s in range(1, n + 1)]
    assert max(needed) == solution.worst
    assert solution.distribution == ({} if lies else {length: needed.count(length) for length in needed})
    assert solution.total == (None if lies else sum(needed))


def test_every_falsified_node_is_rejected():
    strategy = unriddle.solve("ulam:12,lies=2").strategy
    for node in nodes_of(strategy.tree):
        for reply, child in list(node.next.items()):
            early = Leaf("the number left") if isinstance(child, Node) else Leaf("1")
            for wrong in (None, early, Node("least:13/0/0"), Node("least:1")):
                node.next[reply] = wrong
                with pytest.raises(unriddle.InvalidStrategyError):
                    unriddle.verify(strategy)
            node.next[reply] = child
    assert unriddle.verify(strategy).secrets == 12
    with pytest.raises(unriddle.InvalidStrategyError):
        unriddle.verify(strategy, "ulam:13,lies=2")
    with pytest.raises(unriddle.InputError, match="by counts"):
        unriddle.verify(Strategy(strategy.game, "determine", Node("1-6")))


def test_limits_and_openings():
    with pytest.raises(unriddle.NoStrategyError, match="within 24"):
        unriddle.solve("ulam:1000000,lies=1", max_guesses=24)
    assert unriddle.solve("ulam:1000000,lies=1", max_guesses=25).worst == 25
    # The first strategy has some grace past the time limit, as in other games.
    assert unriddle.solve("ulam:1000000,lies=3", time_limit=1e-9).worst == 33
    for taken in range(1, 7):
        solution = unriddle.solve("ulam:6,lies=1", first=f"1-{taken}")
        worst = 1 + max(by_subsets([1] * k + [0] * (6 - k)) for k in (taken, 6 - taken))
        assert (solution.first, solution.worst, solution.optimal) == (f"least:{taken}/0", worst, True)


@pytest.mark.parametrize("lies", range(4))
def test_advice_finds_a_number_in_a_million(lies):
    game, chance = unriddle.load_game(f"ulam:1000000,lies={lies}"), random.Random(lies)
    secret, false, rows = str(chance.randint(1, 10**6)), chance.sample(range(20), lies), []
    promised = unriddle.advise(game, rows).worst
    while (advice := unriddle.advise(game, rows)).guess:
        assert advice.optimal
        assert len(rows) + advice.worst <= promised
        is_yes = (game.reply(advice.guess, secret) == "yes") != (len(rows) in false)
        rows.append(f"{advice.guess}={'y' if is_yes else 'n'}")
    assert advice.answer == secret


def test_the_devil_holds_out_to_the_end():
    game, rows = unriddle.load_game("ulam:1000000,lies=1"), []
    while guess := unriddle.advise(game, rows).guess:
        rows.append((guess, unriddle.devil_reply(game, rows, guess)))
    assert len(rows) == 25


def test_sets_are_kept_as_ranges():
    game = unriddle.load_game("ULAM:20, lies=1")
    assert game.parse_guess(" 7, 1 - 3,4,9..12,10") == "1-4,7,9-12"
    assert game.layers([("1-10", "yes"), ("6-15", "no")]) == [[range(1, 6)], [range(6, 11), range(16, 21)]]
    with pytest.raises(unriddle.ContradictionError, match="rows 1 to 4"):
        unriddle.advise(game, ["1=yes", "1=no"] * 3)
    for text in ("", "0", "21", "5-3", "1 2", "1,,2", "least:1", "9" * 5000):
        with pytest.raises(unriddle.InputError):
            game.parse_guess(text)


@pytest.mark.parametrize("spec", ["ulam:0", "ulam:x", "ulam:9,lies=99", "ulam:9,a=1", "ulam:" + "9" * 19])
def test_bad_specs(spec):
    with pytest.raises(unriddle.InputError):
        unriddle.load_game(spec)


@pytest.mark.parametrize(
    "options", [{"objective": "average"}, {"method": "entropy"}, {"goal": "reveal"}, {"weights": {"1": 2}}]
)
def test_options_that_do_not_apply(options):
    with pytest.raises(unriddle.InputError):
        unriddle.solve("ulam:10", **options)


def test_ulam_has_advice_info_and_play(run, monkeypatch):
    advice = unriddle.advise("ulam:10,lies=1", ["1-5=yes", "1-2,9=no"])
    assert [layer.candidates for layer in advice.layers] == [("3", "4", "5"), ("1", "2", "6", "7", "8", "10")]
    assert [doubt.candidates for doubt in advice.doubts] == [4, 2]
    assert unriddle.info("ulam:1000000,lies=1").worst_lower_bound == 25
    worst = unriddle.solve("ulam:100,lies=2").worst
    code, seen, _ = run("play ulam:100,lies=2 --as spectator --devil")
    assert code == 0 and f"Found in {worst} questions" in seen
    secret = unriddle.draw_secret("ulam:2,lies=1", seed=1)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{secret}\n" * 4))
    code, seen, _ = run("play ulam:2,lies=1 --seed 1")
    assert code == 0 and "Solved in" in seen
