"""The SAT side of games in the language, against plain enumeration."""

import itertools
import json
from collections import Counter
from random import Random

import pytest
from random_logic import random_game

import unriddle
from unriddle import ContradictionError, NoStrategyError, TooLargeError, limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.cli import main


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "random.game"
        path.write_text(text)
        return unriddle.load_game(str(path))

    return load


@pytest.fixture
def unlisted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCHED", 2)


def true_in(secret):
    return frozenset(secret.split()) - {"-"}


def holding(twin, guess, secret):
    return tuple(name for name, test, _ in twin.experiments[guess] if test(secret))


def confused_pairs(twin):
    replies = {secret: [holding(twin, guess, secret) for guess in twin.experiments] for secret in twin.secrets}
    pairs = itertools.permutations(twin.secrets, 2)
    return [(a, b) for a, b in pairs if a & twin.target != b & twin.target and replies[a] == replies[b]]


@pytest.mark.parametrize("seed", range(20))
def test_info_agrees_with_enumeration(seed, load, monkeypatch):
    twin = random_game(Random(seed))
    listed = unriddle.info(load(twin.text))
    monkeypatch.setattr(limits, "MAX_SEARCHED", 2)
    solved, pairs = unriddle.info(load(twin.text)), confused_pairs(twin)
    for found in listed, solved:
        assert (found.secrets, found.guesses, found.well_formed) == (len(twin.secrets), len(twin.experiments), True)
        assert found.distinguishable == (not pairs)
        assert all(tuple(map(true_in, pair)) in pairs for pair in found.confused)
    assert (solved.lower_bound, solved.worst_lower_bound) == (listed.lower_bound, listed.worst_lower_bound)
    assert solved.lower_bound <= twin.optimum()
    volumes = Counter()
    for guess in twin.experiments:
        volumes |= Counter(holding(twin, guess, secret)[0] for secret in twin.secrets)
    assert listed.volumes == volumes


@pytest.mark.parametrize("seed", range(60))
def test_a_dropped_or_doubled_outcome_is_found_exactly_where_it_can_occur(seed, load):
    random = Random(seed)
    twin, is_doubled = random_game(random), seed % 2
    lines = twin.text.splitlines()
    at = random.choice([at for at, line in enumerate(lines) if line.startswith("OUTCOME")])
    name = lines[at].split("'")[1]
    experiment = next(line for line in reversed(lines[:at]) if line.startswith("EXPERIMENT")).split("'")[1]
    lines[at : at + 1] = [lines[at], lines[at].replace(f"'{name}'", "'again'")] * is_doubled
    cases = itertools.product(twin.secrets, twin.experiments)
    faults = [(s, guess) for s, guess in cases if guess.split()[0] == experiment and holding(twin, guess, s) == (name,)]

    found = unriddle.info(load("\n".join(lines)))
    assert found.well_formed == (not faults)
    if faults:
        assert (true_in(found.counterexample.secret), found.counterexample.guess) in faults
        assert found.counterexample.outcomes == (name, "again") * is_doubled


@pytest.mark.parametrize("seed", range(20))
def test_advice_without_a_list_finds_the_answer(seed, load, unlisted):
    random = Random(seed)
    twin = random_game(random)
    game, secret, history, left = load(twin.text), random.choice(twin.secrets), [], twin.secrets
    while True:
        try:
            advice = unriddle.advise(game, history)
        except NoStrategyError:
            assert any(a in left and b in left for a, b in confused_pairs(twin))
            return
        assert advice.count == len(left) and set(map(true_in, advice.candidates)) == set(left)
        if advice.guess is None:
            assert {each & twin.target for each in left} == {true_in(advice.answer)}
            return
        assert (advice.optimal, advice.total, advice.average, advice.worst) == (False, None, None, None)
        assert advice.lower_bound <= twin.optimum()
        assert advice.cells == Counter(holding(twin, advice.guess, each)[0] for each in left)
        assert len(advice.cells) > 1
        reply = holding(twin, advice.guess, secret)
        history.append((advice.guess, reply[0]))
        left = [each for each in left if holding(twin, advice.guess, each) == reply]


@pytest.mark.parametrize(("spec", "secrets", "worst"), [("coins:39", 78, 4), ("bags:40", 2**40, 16)])
def test_info_on_large_games(spec, secrets, worst):
    found = unriddle.info(spec, time_limit=600)
    assert (found.secrets, found.worst_lower_bound) == (secrets, worst)
    assert found.well_formed and found.distinguishable


def test_a_check_without_time_is_unknown(capsys):
    assert main(["info", "coins:12", "--time-limit", "1e-12", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["secrets"], found["well_formed"], found["distinguishable"]) == (24, None, None)


def test_a_count_without_time_is_undecided():
    with pytest.raises(OutOfBudgetError):
        unriddle.load_game("bags:40").sat_reasoner.count((), Budget.of(0))


def test_advice_counts_and_invents_nothing(capsys):
    assert main(["advise", "bags:40", "weigh5 1 2 3 4 5=2", "--time-limit", "600", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["candidates"] == sum(found["cells"].values()) == 10 * 2**35
    assert len(found["cells"]) == 6
    assert (found["optimal"], found["total"], found["worst"], found["remaining"]) == (False, None, None, None)


def test_a_contradiction_names_its_suspects():
    with pytest.raises(ContradictionError) as error:
        unriddle.advise("bags:40", ["weigh1 1=1", "weigh1 3=0", "weigh2 1 2=0"], time_limit=600)
    assert [(each.row, each.candidates) for each in error.value.suspects] == [(1, 2**37), (3, 2**38)]


def test_what_needs_a_list_is_refused():
    with pytest.raises(TooLargeError, match=f"{2**40} secrets.*`advise`"):
        unriddle.solve("bags:40")
    with pytest.raises(TooLargeError, match="max_guesses"):
        unriddle.advise("bags:40", max_guesses=20)
