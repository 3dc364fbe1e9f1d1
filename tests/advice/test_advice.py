"""Advice and grades against brute force, and the cache of positions."""

import dataclasses
import json
import math
import pickle
import shutil
import sqlite3
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest
import reference

import unriddle
from unriddle import errors, sources, store
from unriddle.cli import main

EXAMPLE = ["1234=1A1B", "1356=2A0B"]


def test_the_example():
    advice = unriddle.advise("mastermind", EXAMPLE)
    assert (len(advice.candidates), advice.guess, advice.total, advice.worst, advice.optimal) == (
        19,
        "4151",
        47,
        3,
        True,
    )
    assert advice.candidate.total == 48
    assert advice.candidate.guess in advice.reason


def test_a_tie_goes_to_the_better_worst_case(tmp_path):
    (tmp_path / "a.txt").write_text("bumpy\ndumpy\njumpy\n")
    (tmp_path / "g.txt").write_text("jibed\n")
    advice = unriddle.advise(f"words:answers={tmp_path / 'a.txt'},guesses={tmp_path / 'g.txt'}")
    assert (advice.guess, advice.total, advice.worst, advice.ties) == ("jibed", 6, 2, 4)
    assert advice.candidate == unriddle.Choice("bumpy", 6, 3)


def draw(seed, most=12):
    """A game, a random history that leaves a few candidates, and the rules from there."""
    random = Random(seed)
    while True:
        spec, rules = reference.random_peg_game(random, most_secrets=64, most_guesses=64)
        secret, history, left = random.choice(rules.secrets), [], rules.secrets
        while len(left) > most or random.random() < 0.3:
            guess = random.choice(rules.guesses)
            history.append((guess, rules.reply(guess, secret)))
            left = [other for other in left if rules.reply(guess, other) == history[-1][1]]
            if len(history) > 5:
                break
        if 1 < len(left) <= most and set(rules.secrets) <= set(rules.guesses):
            options = {"goal": random.choice(["reveal", "determine"]), "consistent": random.random() < 0.25}
            if random.random() < 0.3:
                options["weights"] = {secret: random.randint(1, 4) for secret in rules.secrets}
            return random, spec, history, dataclasses.replace(rules, secrets=left), options


def worth(rules, guess, objective, limit, options):
    """How the guess fares by the objective, then by the tie-break; None if it is useless or breaks the options."""
    found = reference.optimum(rules, objective, max_guesses=limit, first=guess, **options)
    if not found or len({rules.reply(guess, secret) for secret in rules.secrets}) < 2:
        return None
    if objective != "average":
        return (found["worst"], found.get("total")), found["worst"]
    within = (reference.optimum(rules, max_guesses=n, first=guess, **options) for n in range(1, 20))
    return found["total"], next(n for n, limited in enumerate(within, 1) if limited == found)


@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
@pytest.mark.parametrize("seed", range(20))
def test_advice_agrees_with_brute_force(seed, objective):
    random, spec, history, rules, options = draw(f"{seed} {objective}", most=8)
    limit = random.choice([None, reference.optimum(rules, "worst", **options)["worst"]])
    worths = {guess: w for guess in rules.guesses if (w := worth(rules, guess, objective, limit, options))}
    best = min(worths, key=lambda guess: (worths[guess], guess not in rules.secrets))
    arguments = {"objective": objective, "max_guesses": limit and limit + len(history), **options}

    advice = unriddle.advise(spec, history, **arguments)
    assert advice.optimal
    assert advice.candidates == tuple(rules.secrets)
    assert advice.tied == tuple(guess for guess in worths if worths[guess][0] == worths[best][0])
    assert advice.worst == worths[best][1]
    if objective != "worst":
        assert advice.guess == best
        assert advice.total == (worths[best][0] if objective == "average" else worths[best][0][1])
        winning = min((guess for guess in worths if guess in rules.secrets), key=worths.get, default=None)
        assert (advice.candidate and advice.candidate.guess) == winning
    again = unriddle.advise(spec, history, **arguments)
    assert (again, again.source) == (advice, "cache")


@pytest.mark.parametrize("seed", range(25))
def test_regret_agrees_with_brute_force(seed):
    random, spec, history, rules, options = draw(f"grade {seed}")
    options["consistent"], secret, guess = False, random.choice(rules.secrets), random.choice(rules.guesses)
    move = unriddle.grade(spec, [*history, (guess, rules.reply(guess, secret))], **options).moves[-1]
    own, best = (reference.optimum(rules, first=first, **options)["total"] for first in (guess, None))
    assert (move.candidates, move.regret, move.proved) == (len(rules.secrets), own - best, True)


def test_the_example_of_regret():
    start = ["1111=3A0B", "1112=3A0B"]
    regrets = {
        guess: unriddle.grade("mastermind", [*start, (guess, reference.pegs(guess, "1116"))]).moves[-1].regret
        for guess in ("1134", "1113", "1114", "1115", "1116")
    }
    assert regrets == {"1134": 0, "1113": 1, "1114": 1, "1115": 1, "1116": 1}


def test_a_games_length_is_par_less_skill_and_luck():
    history = [(guess, reference.pegs(guess, "3632")) for guess in ("1122", "1344", "3526", "1462", "3632")]
    result = unriddle.grade("mastermind", history)
    assert (result.finished, result.par) == (True, Fraction(5625, 1296))
    assert result.par - sum(move.skill + move.luck for move in result.moves) == 5
    assert sum(move.information for move in result.moves) == pytest.approx(math.log2(1296))


def test_equal_guesses_get_equal_grades():
    one, other = (unriddle.grade("mastermind", [row], cache=False).moves[0] for row in ("1122=1A0B", "6446=1A0B"))
    assert dataclasses.replace(one, guess="6446") == other


@pytest.mark.parametrize(
    "spec", ["mastermind:3x5", "mastermind:3x4,reply=tiles", "ab:3x5,leading-zero=no,guess-leading-zero=no"]
)
def test_isomorphic_histories_share_an_entry_and_get_their_own_answer(spec):
    game, random, hits = unriddle.load_game(spec), Random(spec), 0
    for _ in range(60):
        secret, *played = random.sample(game.guesses, random.randint(2, 3))
        history = [(guess, game.reply(guess, secret)) for guess in played]
        advice = unriddle.advise(game, history)
        assert advice == unriddle.advise(game, history, cache=False)
        hits += advice.source == "cache"
    assert hits >= 10


def test_weights_and_limits_are_part_of_the_key():
    variants = {}, {"weights": {"1126": 99, ...: 1}}, {"consistent": True}, {"goal": "determine"}, {"first": "1111"}
    assert len({unriddle.advise("mastermind", EXAMPLE, **options).total for options in variants}) == len(variants)
    with pytest.raises(unriddle.NoStrategyError, match="After 2 of 4"):
        unriddle.advise("mastermind", EXAMPLE, max_guesses=4)


@pytest.mark.parametrize("damage", ["noise", "truncated", "edited"])
def test_a_damaged_cache_costs_only_a_search(cache_folder, damage):
    expected = unriddle.advise("mastermind", EXAMPLE)
    [path] = cache_folder.iterdir()
    if damage == "edited":
        with sqlite3.connect(path) as connection:
            connection.execute("UPDATE positions SET entry = replace(entry, '47', '46')")
    else:
        path.write_bytes(Random(0).randbytes(9000) if damage == "noise" else path.read_bytes()[:5000])
    for source in "search", "cache":
        store.forget()
        advice = unriddle.advise("mastermind", EXAMPLE)
        assert (advice, advice.source) == (expected, source)


def test_the_cache_can_be_off_or_unwritable(cache_folder):
    unriddle.advise("mastermind", EXAMPLE, cache=False)
    assert not cache_folder.exists()
    cache_folder.write_text("a file where the folder should be")
    assert unriddle.advise("mastermind", EXAMPLE).guess == "4151"


def test_two_processes_fill_one_cache():
    program = "import sys; from unriddle import store\nfor i in range(300): store.keep(sys.argv[1] + str(i), i)"
    processes = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    found = {(name, i): store.fetch(f"{name}{i}") for name in "ab" for i in range(300)}
    assert all(value in (i, None) for (_, i), value in found.items())
    assert list(found.values()).count(None) < 30


def test_a_strategy_is_followed_until_the_player_leaves_it():
    knuth = unriddle.solve("mastermind", method="minimax").strategy
    followed = unriddle.advise("mastermind", ["1122=1A0B"], strategy=knuth)
    assert (followed.guess, followed.source, followed.optimal) == ("1344", "strategy", False)
    assert unriddle.advise("mastermind", EXAMPLE, strategy=knuth) == unriddle.advise("mastermind", EXAMPLE)


def test_the_last_moves():
    assert unriddle.advise("mastermind:2x2", ["12=0A2B"]).guess == "21"
    assert unriddle.advise("mastermind:2x2", ["12=0A2B"], goal="determine").guess is None
    assert unriddle.advise("mastermind:2x2", ["12=2A0B"]).guess is None


@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
@pytest.mark.parametrize("time_limit", [1e-6, 0.03, 0.3, 60])
def test_any_time_limit_gives_a_tree_and_a_true_bound(objective, time_limit):
    exact = unriddle.solve("mastermind:4x7", objective=objective)
    solution = unriddle.solve("mastermind:4x7", objective=objective, time_limit=time_limit)
    assert solution.lower_bound <= exact.value
    assert solution.optimal <= (solution.lower_bound == solution.value == exact.value)
    assert solution.optimal or time_limit < 60


def test_advice_that_runs_out_of_time_says_so_and_is_kept(cache_folder):
    advice = unriddle.advise("mastermind:4x8", time_limit=1e-6)
    assert (advice.optimal, advice.ties) == (False, None)
    assert advice.lower_bound < 20471 <= advice.total
    assert unriddle.advise("mastermind:4x8", time_limit=1e-6).source == "cache"


def test_the_commands(capsys):
    assert main(["advise", "mastermind", *EXAMPLE, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert [fields[key] for key in ("candidates", "guess", "total", "worst", "optimal", "ties")] == [
        19,
        "4151",
        47,
        3,
        True,
        1,
    ]
    assert main(["grade", "mastermind", *EXAMPLE, "--json"]) == 0
    assert [move["candidates"] for move in json.loads(capsys.readouterr().out)["moves"]] == [1296, 252]
    assert main(["grade", "mastermind", *EXAMPLE]) == 0
    assert "Best play averages 4.34" in capsys.readouterr().out
    assert main(["advise", "mastermind", "1234=3A1B"]) == 2
    assert main(["advise", "ab", "1234=0A0B", "5678=0A1B", "7890=1A2B", "--json"]) == 1
    assert [row["candidates"] for row in json.loads(capsys.readouterr().out)["suspects"]][:2] == [56, 72]


def test_ties_where_an_earlier_position_ruled_out_a_shorter_game():
    game = unriddle.load_game("mastermind:2x14")
    for secret in game.secrets[::15]:
        rows = []
        while (advice := unriddle.advise(game, rows, cache=False, threads=1)).guess is not None:
            assert advice.guess in advice.tied
            rows.append((advice.guess, game.reply(advice.guess, secret)))


class OwnGame(unriddle.Game):
    """A user's class, whose table may be edited."""

    spec, goal, winning_reply, _label_count = "own", "determine", None, 9
    parse_guess = parse_reply = staticmethod(str)

    def __init__(self, **columns):
        self.columns, self.names = columns, ["a", "b", "c", "d"]

    @property
    def secrets(self):
        return self.names

    @property
    def guesses(self):
        return list(self.columns)

    def reply(self, guess, secret):
        return self.columns[guess][self.names.index(secret)]


@pytest.mark.parametrize("cache", [True, False])
def test_advice_follows_changed_replies_of_an_own_game(cache):
    game = OwnGame(p="1222", q="2122", r="2212")
    assert unriddle.advise(game, [], cache=cache).total == 9
    game.columns["r"] = "1234"
    advice = unriddle.advise(game, [], cache=cache)
    assert (advice.guess, advice.total, advice.optimal) == ("r", 4, True)
    assert unriddle.solve(game).total == 4


@pytest.mark.parametrize(
    ("spec", "rows"),
    [
        ("mastermind:3x3", ["111=2A0B", "222=2A0B"]),
        ("mastermind:3x3,reply=tiles", ["111=GGB", "111=BBB"]),
        ("words:answers={words}", ["crane=BBBBB", "slate=BBBBB"]),
        ("number:9", ["3=<", "2=>"]),
        ("coins:3", None),
    ],
)
def test_games_results_and_errors_pickle_after_a_contradiction(spec, rows, tmp_path):
    (tmp_path / "words.txt").write_text("crane\nslate\nplant\n")
    game = unriddle.load_game(spec.format(words=tmp_path / "words.txt"))
    if rows is None:
        guess = game.guesses[0]
        rows = [(guess, reply) for reply in sorted({game.reply(guess, secret) for secret in game.secrets})[:2]]
    with pytest.raises(unriddle.ContradictionError) as caught:
        unriddle.advise(game, rows)
    solution = unriddle.solve(game)
    copy, result, error = pickle.loads(pickle.dumps((game, solution, caught.value)))
    assert copy == game and unriddle.solve(copy).total == unriddle.verify(result.strategy).total == solution.total
    assert (str(error), vars(error)) == (str(caught.value), vars(caught.value))


def test_every_error_pickles_with_its_data():
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, Exception)]
    suspect, variant = errors.Suspect(1, 2, ("1A0B",)), errors.Variant("a rule", None, 1, ("12",))
    data = {errors.ContradictionError: ([suspect], [variant]), errors.InvalidStrategyError: ("1234",)}
    assert data.keys() < set(kinds)
    for kind in kinds:
        error = kind("The cause.", *data.get(kind, ()))
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (kind, "The cause.", vars(error))


def test_results_follow_changed_lists_of_an_own_game():
    game = OwnGame(p="1222", q="2122", r="2212")
    assert unriddle.advise(game, [], first="p").total == unriddle.solve(game, first="p").total == 9
    game.columns = {"s": "1234", **game.columns}
    assert unriddle.advise(game, [], first="p").total == unriddle.solve(game, first="p").total == 7
    assert unriddle.advise(game, [], first="s").total == 4


def test_an_interruption_pickles_with_its_solution():
    error = unriddle.Interrupted(unriddle.solve("mastermind:2x3"))
    assert pickle.loads(pickle.dumps(error)).solution.total == error.solution.total


def test_a_row_may_follow_a_contradiction_in_a_logic_game():
    game = unriddle.load_game("coins:3")
    guess = game.guesses[0]
    replies = sorted({game.reply(guess, secret) for secret in game.secrets})
    with pytest.raises(unriddle.ContradictionError, match="Row 2"):
        unriddle.advise(game, [(guess, reply) for reply in replies])


def test_cached_advice_is_found_only_by_the_source_that_made_it(tmp_path, monkeypatch):
    copy = shutil.copytree(sources.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(store, "_maker", lambda: sources.source_digest(store._MAKERS, str(copy)))
    assert [unriddle.advise("mastermind:2x3").source for _ in range(2)] == ["search", "cache"]
    for name in "engine/kernels/bounds.py", "kinds/listed/listed_evaluation.py", "games/pegs/peg_game.py", "limits.py":
        with (copy / name).open("a") as file:
            file.write("mended = True")
        assert [unriddle.advise("mastermind:2x3").source for _ in range(2)] == ["search", "cache"]
