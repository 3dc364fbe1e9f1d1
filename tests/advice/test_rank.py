"""`rank` against brute force and published values, and the alternatives of `advise`."""

import json
from dataclasses import replace
from random import Random

import pytest
import reference
from paths import WORDLE

import unriddle
from unriddle.cli import main
from unriddle.kinds.listed import listed_ranker

KNUTH = ["1122=1A0B", "1344=0A1B"]


def random_position(random, folder):
    """A spec, a history, and what is left as rules of its own."""
    if random.random() < 0.6:
        spec, rules = reference.random_peg_game(random, 12, 27)
    else:
        words = sorted({"".join(random.choices("abcd", k=3)) for _ in range(10)})
        (folder / "words.txt").write_text("\n".join(words))
        spec = f"words:answers={folder / 'words.txt'},hard=yes"
        game = unriddle.load_game(spec)
        rules = reference.Rules(words, words, reference.tiles, lambda guess, rows: not game.objection(guess, rows))
    secret, guess = random.choice(rules.secrets), random.choice(rules.guesses)
    history = [(guess, rules.reply(guess, secret))] if guess != secret and random.random() < 0.5 else []
    left = [s for s in rules.secrets if all(s != g and rules.reply(g, s) == reply for g, reply in history)]
    legal = rules.legal and (lambda guess, rows: rules.legal(guess, (*history, *rows)))
    return spec, history, rules.secrets, replace(rules, secrets=left, legal=legal)


@pytest.mark.parametrize("seed", range(60))
def test_rank_agrees_with_brute_force(seed, tmp_path):
    random = Random(seed)
    spec, history, secrets, rules = random_position(random, tmp_path)
    objective = random.choice(["average", "average", "worst", "worst-then-average"])
    weights = {s: random.randint(1, 5) for s in secrets} if objective != "worst" and random.random() < 0.4 else None
    limit, goal = random.choice([None, None, 3, 4]), random.choice(["reveal", "reveal", "determine"])
    if not set(secrets) <= set(rules.guesses) or len(rules.secrets) == 1:
        history, (spec, rules), weights = [], ("ab:2x3", None), None
        codes = list(unriddle.load_game(spec).secrets)
        rules = reference.Rules(codes, codes, reference.pegs)
    options = {"objective": objective, "goal": goal, "consistent": random.random() < 0.3, "weights": weights}
    expected = {guess: reference.optimum(rules, max_guesses=limit, first=guess, **options) for guess in rules.guesses}
    expected = {guess: value for guess, value in expected.items() if value}
    options |= {"max_guesses": limit and limit + len(history), "time_limit": None}
    if not expected:
        with pytest.raises(unriddle.NoStrategyError):
            unriddle.rank(spec, history, **options)
        return

    def values(ranking):
        assert ranking.optimal
        rows = [row for row in ranking.guesses if not row.cannot_finish]
        return {row.guess: {name: getattr(row, name) for name in expected[row.guess]} for row in rows}

    top = values(unriddle.rank(spec, history, top=3, **options))
    named = random.sample(sorted(expected), min(2, len(expected)))
    assert values(unriddle.rank(spec, history, guess=named, **options)) == {guess: expected[guess] for guess in named}
    every = values(ranking := unriddle.rank(spec, history, all=True, **options))
    assert every == expected
    assert list(top.items()) == list(every.items())[:3]
    order = [tuple(value.values()) for value in every.values()]
    assert order == sorted(order)
    if objective == "average":
        for row in ranking.guesses[: len(expected)]:
            assert row.regret == row.total - order[0][0]
            shallower = {"goal": goal, "consistent": options["consistent"], "weights": weights, "first": row.guess}
            assert reference.optimum(rules, max_guesses=row.worst - 1, **shallower) != {"total": row.total}


def test_consistent_openings():
    expected = {"1233": 5660, "1234": 5743, "1122": 5752, "1222": 5848, "1111": 6359}
    ranking = unriddle.rank("mastermind", guess=expected, consistent=True, time_limit=None)
    assert [(row.guess, row.total, row.regret) for row in ranking.guesses] == [
        (guess, total, total - 5660) for guess, total in expected.items()
    ]


@pytest.mark.slow
@pytest.mark.skipif(not WORDLE.is_dir(), reason="needs Wordle's lists")
@pytest.mark.parametrize(("file", "rule"), [("first-words.txt", ""), ("first-words-hard.txt", ",hard=yes")])
def test_first_words(file, rule):
    spec = f"words:answers={WORDLE / 'answers.txt'},guesses={WORDLE / 'guesses.txt'}{rule}"
    expected = {word: int(total) for word, total in map(str.split, (WORDLE / file).read_text().splitlines()[:10])}
    assert {row.guess: row.total for row in unriddle.rank(spec, max_guesses=6, time_limit=None).guesses} == expected


def test_a_small_effort_leaves_true_bounds():
    ranking = unriddle.rank("ab", guess="0123", effort=0.3)
    [row] = ranking.guesses
    assert row.lower_bound <= 26274 <= (row.total or 26274)
    assert row.optimal == (row.lower_bound == row.total)


@pytest.mark.parametrize("seed", range(20))
def test_chance_in_one_search_agrees_with_a_search_for_each_guess(seed, tmp_path, monkeypatch):
    random = Random(seed)
    spec, history, secrets, rules = random_position(random, tmp_path)
    if not set(secrets) <= set(rules.guesses):
        spec, history, secrets = "ab:2x4", [], unriddle.load_game("ab:2x4").secrets
    options = {"goal": random.choice(["reveal", "determine"]), "time_limit": None}
    weights = {secret: random.randint(1, 5) for secret in secrets} if seed % 2 else None
    options |= {"objective": "chance", "within": random.randint(1, 4), "weights": weights}
    options["max_guesses"] = len(secrets) + 1 if seed % 3 == 0 else None

    def values():
        ranking = unriddle.rank(spec, history, all=True, cache=False, **options)
        assert ranking.optimal
        return {row.guess: (row.wins, row.regret, row.lower_bound) for row in ranking.guesses}

    together = values()
    monkeypatch.setattr(listed_ranker, "_CHANCE_UP_TO", 0)
    assert together == values()


def test_the_best_found_is_no_worse_than_a_named_guess(monkeypatch):
    poor = unriddle.RankedGuess("1111", 156, 4, lower_bound=100)
    monkeypatch.setattr(listed_ranker.ListedRanker, "_best", lambda *_, **__: listed_ranker.Ranked([poor], poor, False))
    best = unriddle.rank("mastermind", KNUTH, guess="3526").best
    assert (best.guess, best.total, best.regret) == ("3526", 121, None)


def test_chance_agrees_with_advise():
    options = {"objective": "chance", "within": 2, "time_limit": None}
    rows = unriddle.rank("mastermind:2x4", all=True, **options).guesses
    assert len(rows) == 16
    for row in rows:
        assert row.wins == unriddle.advise("mastermind:2x4", first=row.guess, **options).wins
        assert row.regret == rows[0].wins - row.wins >= 0


def test_an_unlisted_word_has_the_value_that_advise_gives(tmp_path):
    (tmp_path / "words.txt").write_text("bumpy\ndumpy\njumpy\nlumpy\ncrane\n")
    spec = f"words:answers={tmp_path / 'words.txt'}"
    rows = unriddle.rank(spec, guess=["jibed", "BUMPY"]).guesses
    assert {row.guess: row.total for row in rows} == {
        word: unriddle.advise(spec, first=word).total for word in ("jibed", "bumpy")
    }


def test_advise_lists_the_next_best(monkeypatch):
    monkeypatch.setattr("unriddle.kinds.listed.runners_up._WORK", 6e10)
    advice = unriddle.advise("mastermind", KNUTH, time_limit=None, cache=False)
    rows = {row.guess: row for row in unriddle.rank("mastermind", KNUTH, all=True, time_limit=None).guesses}
    assert next(iter(rows)) == advice.guess
    assert len(advice.alternatives) == 3
    assert advice.alternatives[0].total == min(row.total for row in rows.values() if row.regret)
    assert all((c.total, c.worst) == (rows[c.guess].total, rows[c.guess].worst) for c in advice.alternatives)


def test_command(capsys):
    assert main(["rank", "mastermind", *KNUTH, "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["guesses"]
    assert len(rows) == 10
    assert {"guess", "total", "worst", "regret", "lower_bound", "optimal"} <= set(rows[0])
    assert main(["rank", "mastermind", "--all", "--top", "3"]) == 2
    assert main(["advise", "mastermind", *KNUTH, "--first", "3526", "--first", "1111"]) == 2
    assert "unriddle rank" in capsys.readouterr().err


def test_runs_with_different_limits_share_no_priced_bounds():
    """A price goes by the depth. With one key for both limits, this position had no strategy to read out."""
    history = ["tarse=BBBBB", "lingo=BGGBB"]
    ranking = unriddle.rank("wordle", history, top=5, time_limit=None)
    assert len(ranking.guesses) == 5
    for row in ranking.guesses:
        [alone] = unriddle.rank("wordle", history, guess=row.guess, time_limit=None).guesses
        assert (alone.total, alone.chance) == (row.total, row.chance)


def test_a_tiny_risk_is_not_shown_as_a_certainty(capsys):
    assert main(["rank", "wordle", "salet=BYBBY", "train=YYYBB", "--guess", "actor", "--guess", "aloha"]) == 0
    out = capsys.readouterr().out
    chances = {line.split()[0]: line.split()[1] for line in out.splitlines()[-2:]}
    assert chances == {"actor": ">99.99%", "aloha": "100.00%"}
    assert "A lost game counts as 50 guesses" in out
