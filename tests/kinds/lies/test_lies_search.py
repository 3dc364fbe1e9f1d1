import json
import math
from functools import cache
from random import Random

import pytest
from random_tables import number_game, random_table
from reference import random_peg_game

import unriddle
from unriddle import InputError, InvalidStrategyError, Leaf, Node, NoStrategyError, Strategy, load_game, solve
from unriddle.cli import main


def least_worst(rules, lies, first=None):
    """Over every guess and every reply, with no bound of any kind."""
    rows = {guess: [rules.reply(guess, secret) for secret in rules.secrets] for guess in rules.guesses}
    replies = {reply for row in rows.values() for reply in row}

    def after(spare, guess):
        children = {
            tuple(max(left - (true != reply), -1) for left, true in zip(spare, rows[guess], strict=True))
            for reply in replies
        }
        return math.inf if spare in children else 1 + max(map(worst, children))

    @cache
    def worst(spare):
        return 0 if sum(left >= 0 for left in spare) < 2 else min(after(spare, guess) for guess in rows)

    start = (lies,) * len(rules.secrets)
    return worst(start) if first is None else after(start, first)


def random_game(seed, lies, path):
    random = Random(seed)
    if seed % 2:
        return random_table(random, path / "game.csv", random.randint(3, 9 - 2 * lies), random.randint(2, 5), [2, 3, 4])
    return random_peg_game(random, most_secrets=10 - 2 * lies, most_guesses=16)


@pytest.mark.parametrize("lies", [1, 2])
@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_brute_force(seed, lies, tmp_path):
    spec, rules = random_game(seed, lies, tmp_path)
    for first in None, rules.guesses[seed % len(rules.guesses)]:
        if first and len({rules.reply(first, secret) for secret in rules.secrets}) < 2:
            continue
        if (expected := least_worst(rules, lies, first)) == math.inf:
            with pytest.raises(NoStrategyError):
                solve(f"{spec},lies={lies}", first=first)
        else:
            solution = solve(f"{spec},lies={lies}", first=first)
            assert (solution.worst, solution.lower_bound, solution.optimal) == (expected, expected, True)


@pytest.mark.parametrize(
    ("spec", "worst"),
    [
        ("mastermind:2x3,lies=1", 5),
        ("ab:2x4,lies=1", 4),
        ("ab:3x3,lies=1", 6),
        ("mastermind:2x2,lies=2", 6),
        *((f"number:{size},lies=1", worst) for size, worst in enumerate([3, 3, 4, 4, 5, 5, 5], 2)),
        pytest.param("ab,lies=1", 8, marks=pytest.mark.slow),
    ],
)
def test_known_values(spec, worst):
    solution = solve(spec)
    assert (solution.objective, solution.worst, solution.optimal) == ("worst", worst, True)


@pytest.mark.slow
def test_mastermind_with_a_lie_takes_six_guesses_not_the_quoted_seven():
    """Replayed here on whole positions, with the twin's scoring, since it contradicts the quoted value."""
    from reference import pegs

    solution, score = solve("mastermind,lies=1"), cache(pegs)
    replies = {score(guess, secret) for guess in ("1123", "1234") for secret in solution.game.secrets}

    def depth(node, spare):
        if len(spare) == 1:
            assert node == Leaf(*spare)
            return 0
        deepest = 0
        for reply in replies:
            after = {secret: left - (score(node.guess, secret) != reply) for secret, left in spare.items()}
            if after := {secret: left for secret, left in after.items() if left >= 0}:
                deepest = max(deepest, depth(node.next[reply], after))
        return deepest + 1

    assert len(replies) == 14
    assert depth(solution.strategy.tree, dict.fromkeys(solution.game.secrets, 1)) == solution.lower_bound == 6


def test_numbers_with_two_lies():
    spec, rules = number_game(5)
    assert solve(f"{spec},lies=2").worst == least_worst(rules, 2)


def test_language_games_and_partial_answers():
    for spec in "coins:3", "coins:4,name-direction=no":
        game = load_game(spec)
        lying = solve(f"{spec},lies=1")
        assert lying.optimal
        assert solve(game, objective="worst").worst + 2 <= lying.worst == unriddle.verify(lying.strategy).worst


def test_a_limit_below_the_optimum_is_refuted():
    with pytest.raises(NoStrategyError, match="within 4"):
        solve("mastermind:2x3,lies=1", max_guesses=4)


def test_two_phase_gives_both_bounds():
    solution = solve("mastermind:3x4,lies=1", method="two-phase", branching=1)
    assert solution.lower_bound <= solve("mastermind:3x4,lies=1").worst <= solution.worst
    assert solution.optimal == (solution.lower_bound == solution.worst)


@pytest.mark.parametrize("options", [{"objective": "average"}, {"weights": {"11": 2}}])
def test_no_average(options):
    with pytest.raises(InputError, match="no average is defined"):
        solve("mastermind:2x2,lies=1", **options)


def test_the_verifier_tries_lies():
    truthful = solve("number:3", goal="determine").strategy.tree
    trusting = Node("2", {**truthful.next, "=": Leaf("2")})
    with pytest.raises(InvalidStrategyError, match="concludes"):
        unriddle.verify(Strategy(load_game("number:3,lies=1"), "determine", trusting))
    one_lie = solve("number:4,lies=1").strategy
    with pytest.raises(InvalidStrategyError):
        unriddle.verify(one_lie, "number:4,lies=2")


def test_files_share_subtrees(tmp_path, capsys):
    path = tmp_path / "lies.json"
    assert main(["solve", "mastermind:3x3,lies=1", "-o", str(path), "--json"]) == 0
    solved = json.loads(capsys.readouterr().out)
    assert (solved["total"], solved["average"], solved["optimal"]) == (None, None, True)
    assert unriddle.verify(path).worst == solved["worst"]

    document = json.loads(path.read_text())
    nodes = [json.dumps(node) for node in document["nodes"]]
    assert document["version"] == 2 and len(set(nodes)) == len(nodes)
    unriddle.convert(path, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == path.read_text()
    with pytest.raises(InputError, match="These can: json"):
        unriddle.convert(path, tmp_path / "lies.dot")

    document["nodes"][-1]["next"]["0A0B"] = len(nodes) - 1
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="earlier node"):
        unriddle.verify(path)


@pytest.mark.parametrize("spec", ["ulam:10,lies=1", "mastermind:2x2,lies=1"])
def test_lies_leave_no_total_and_no_average(spec):
    solution = unriddle.solve(spec)
    scores = [solution, unriddle.verify(solution.strategy)]
    scores += [] if "ulam" in spec else [unriddle.codemaker(solution.strategy).score]
    assert {(score.total, score.average, score.worst) for score in scores} == {(None, None, solution.lower_bound)}
