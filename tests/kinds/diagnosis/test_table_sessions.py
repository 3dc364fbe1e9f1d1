"""Sessions on tables that have no whole key, keys that share subtrees, and the limits on time and memory."""

import itertools
import json
import random
from dataclasses import replace
from fractions import Fraction

import pytest
from key_reference import Twin, questions_of, random_table, with_needs
from random_tables import write_table

import unriddle
from unriddle import InvalidStrategyError, Leaf, Node, NotFoundError, Strategy, TooLargeError, clock
from unriddle.budget import Budget
from unriddle.games.tables.knowledge import Knowledge, TableRules
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.kinds.diagnosis import table_position as table_positions
from unriddle.kinds.diagnosis.keys import cheapest, overlaps, workspace
from unriddle.kinds.diagnosis.keys.cheapest import cheapest_key
from unriddle.kinds.diagnosis.keys.next_question import next_question
from unriddle.kinds.diagnosis.keys.scale import Scale
from unriddle.kinds.diagnosis.keys.state import State
from unriddle.strategy.shared import steps_in_order, unfolded_size
from unriddle.web.descriptions import describe


def sparse_table(rows, questions, gaps, replies="abcd", **fields):
    rng, every = random.Random(0), tuple(range(len(replies)))
    cells = [[every if rng.random() < gaps else (rng.choice(every),) for _ in range(rows)] for _ in range(questions)]
    columns = tuple(Column(f"q{at}", tuple(replies), tuple(column)) for at, column in enumerate(cells))
    return Table(tuple(f"t{row}" for row in range(rows)), columns, **fields)


@pytest.fixture(scope="module")
def hopeless():
    return table_game("sparse.csv", sparse_table(60, 60, 0.7))


@pytest.fixture(scope="module")
def chain():
    """Three of the four replies to each question lead on to the next, so the key has 3**25 paths."""
    every = (0, 1, 2, 3)
    columns = tuple(Column(f"q{at}", tuple("abcd"), (every, every[:3])) for at in range(25))
    return table_game("chain.csv", Table(("any", "never d"), columns, notes=("first", "second")))


def random_game(table, has_costs):
    columns = table.columns if has_costs else tuple(replace(column, cost=Fraction(1)) for column in table.columns)
    return table_game("random.csv", replace(table, columns=columns, has_costs=has_costs))


def unfolded(node):
    return node if isinstance(node, Leaf) else Node(node.guess, {r: unfolded(child) for r, child in node.next.items()})


# Estimates


def test_a_table_with_no_whole_key_has_candidates_and_an_estimate(hopeless):
    advice = unriddle.advise(hopeless, ["q1=a"])
    table = hopeless.table_rules.table
    assert advice.candidates == tuple(
        name for name, cell in zip(table.names, table.columns[1].allowed, strict=True) if 0 in cell
    )
    assert (advice.estimate, advice.optimal, advice.total, advice.worst) == (True, False, None, None)
    assert len(advice.cells) == 4
    assert unriddle.advise(hopeless, first="q7").guess == "q7"
    assert unriddle.advise(hopeless, [f"{advice.guess}=?", "q1=a"]).guess != advice.guess


def test_grades_ranks_and_the_devil_need_no_whole_key(hopeless):
    best = unriddle.advise(hopeless).guess
    [move] = unriddle.grade(hopeless, ["q1=a"]).moves
    assert (move.best, move.regret, move.proved) == ((best,), None, False)
    ranking = unriddle.rank(hopeless, effort=0.3)
    assert (ranking.guesses[0].guess, ranking.optimal) == (best, False)
    cells = unriddle.advise(hopeless, first="q1").cells
    assert cells[unriddle.devil_reply(hopeless, (), "q1")] == max(cells.values())


def test_solve_says_what_would_work(hopeless):
    with pytest.raises(TooLargeError, match="`advise` and `play` need no whole key"):
        unriddle.solve(hopeless, memory=1 << 20)


@pytest.mark.parametrize("count", [30, pytest.param(150, marks=pytest.mark.slow)])
def test_the_estimate_is_the_greedy_keys_question(count):
    """So following it costs what the greedy key costs."""
    compared = 0
    for seed in range(count):
        table = random_table(rng := random.Random(seed), 12)
        pending = [State.start(with_needs(rng, table) if seed % 2 else table)]
        while pending:
            state = pending.pop()
            if (question := cheapest_key(state, greedy=True).key.question) is not None:
                found = next_question(state, True, Budget())
                assert found in questions_of(state) or state.table.has_needs
                pending += state.split(question).values()
                compared += 1
                assert found == question
    assert compared > 3 * count


@pytest.mark.parametrize("objective", ["average", "worst"])
def test_the_bound_of_an_estimate_is_true(objective, monkeypatch):
    def refuse(search):
        raise TooLargeError("No key.")

    for seed in range(40):
        table = random_table(random.Random(seed))
        if table.weights and not any(table.weights):
            continue
        game = random_game(table, has_costs=seed % 2 == 0)
        least = unriddle.solve(game, objective=objective).value
        with monkeypatch.context() as patch:
            patch.setattr(table_positions.KeySearch, "solve", refuse)
            assert unriddle.advise(game, objective=objective, cache=False).lower_bound <= least


def test_a_session_of_estimates_ends_with_the_secret(hopeless):
    table, rng = hopeless.table_rules.table, random.Random(0)
    for row in range(2):
        history = []
        while (advice := unriddle.advise(hopeless, history, effort=0.05)).guess:
            column = table.columns[int(advice.guess[1:])]
            history.append((advice.guess, column.values[rng.choice(column.allowed[row])]))
        assert advice.answer == table.names[row]
        assert len(dict(history)) == len(history) < 40


def test_a_long_measurement_is_asked_without_listing_its_thresholds(tmp_path):
    rows = [["Name", "Length"], *([f"t{row}", f"{row}.5"] for row in range(5_000))]
    game = unriddle.load_game(write_table(tmp_path / "long.csv", rows) + ",numbers=Length")
    assert unriddle.advise(game, ["Length <= 1000=yes"], effort=0.1).guess.startswith("Length <= ")
    assert unriddle.advise(game, effort=0.1).cells == {"yes": 2_500, "no": 2_500}
    assert "questions" not in vars(game.table_rules)


def test_the_explorer_knows_the_replies_of_a_table_with_too_many_questions_to_list():
    described = describe(table_game("wide.csv", sparse_table(3, 501, 0.5)))
    assert described["questions"] is None
    assert described["columns"][500] == {"name": "q500", "replies": ("a", "b", "c", "d")}


def test_replies_are_counted_as_they_are_split():
    for seed in range(60):
        rules = TableRules(random_table(random.Random(seed)))
        first = next(iter(rules.questions))
        for known in rules.start(), *rules.start().split(first).values():
            for question in *rules.questions, *rules.measurements:
                cells = known.split(question).items()
                assert known.reply_counts(question) == {reply: len(cell.names) for reply, cell in cells}
                assert known.reply_weights(question) == {reply: cell.weight for reply, cell in cells}


# Shared subtrees


def test_a_key_with_countless_paths_is_proved_stored_and_printed(chain, tmp_path):
    solution = unriddle.solve(chain)
    total = 25 + sum(Fraction(3, 4) ** at for at in range(25))
    assert (solution.total, solution.worst, solution.optimal) == (total, 25, True)
    assert len(steps_in_order(solution.strategy.tree)) == 25
    assert unfolded_size(solution.strategy.tree) > 3**25
    unriddle.save_strategy(solution.strategy, path := tmp_path / "key.json")
    assert json.loads(path.read_text())["version"] == 2
    assert unriddle.verify(path).total == total
    assert unriddle.advise(chain, [f"{solution.first}=b"], strategy=path).worst == 24
    unriddle.save_strategy(solution.strategy, path := tmp_path / "key.md")
    assert path.read_text().count("a or b or c") == 25
    with pytest.raises(TooLargeError, match="every path"):
        unriddle.save_strategy(solution.strategy, tmp_path / "key.dot")


def test_a_short_key_stays_nested(tmp_path):
    strategy = unriddle.solve(table_game("small.csv", sparse_table(6, 5, 0.5))).strategy
    assert unfolded_size(strategy.tree) > 1 + sum(len(step.next) for step in steps_in_order(strategy.tree))
    unriddle.save_strategy(strategy, path := tmp_path / "key.json")
    assert json.loads(path.read_text())["version"] == 1


def test_the_verifier_judges_shared_steps_as_it_judges_their_copies():
    """The keys are random, so they share steps between unlike positions, ask twice, and are mostly wrong."""

    def verdict(game, tree):
        try:
            return unriddle.verify(Strategy(game, "determine", tree))
        except InvalidStrategyError:
            return None

    valid = 0
    for seed in range(300):
        rng = random.Random(seed)
        game = random_game(replace(random_table(rng, 4), weights=None), has_costs=seed % 2 == 0)
        tree = unriddle.solve(game, method="entropy").strategy.tree
        steps = steps_in_order(tree)
        for _ in range(rng.randint(0, 2) if steps else 0):  # a branch goes to some later step
            place = rng.randrange(len(steps))
            if later := steps[place + 1 :]:
                steps[place].next[rng.choice([*steps[place].next])] = rng.choice(later)
        for guess in rng.choices(game.guesses, k=rng.randint(0, 2)):  # a question whose reply is ignored
            tree = Node(guess, dict.fromkeys(game.replies_to(guess), tree))
        score = verdict(game, tree)
        assert score == verdict(game, unfolded(tree))
        valid += score is not None
    assert 100 < valid < 290


def test_the_verifier_does_not_walk_every_path(chain, monkeypatch):
    strategy, calls, split = unriddle.solve(chain).strategy, [], Knowledge.split
    monkeypatch.setattr(Knowledge, "split", lambda *arguments: calls.append(1) or split(*arguments))
    unriddle.verify(strategy)
    assert len(calls) == 25


# The set-up of the search


@pytest.mark.parametrize("is_plain", [True, False])
def test_overlaps_are_the_names_that_share_a_reading(is_plain):
    for seed in range(60):
        table = random_table(random.Random(seed), 12)
        state = State.start(table)
        readings = [set(itertools.product(*(column.allowed[row] for column in table.columns))) for row in state.rows]
        names, pairs = state.name_numbers, itertools.permutations(state.rows, 2)
        expected = {(names[a], names[b]) for a, b in pairs if readings[a] & readings[b] and names[a] != names[b]}
        found = overlaps.find_overlaps(Scale(state, lambda: None), 100, lambda: None, is_plain)
        assert [*map(tuple, found)] == sorted(expected)


def test_the_search_is_exact_without_the_overlaps(monkeypatch):
    monkeypatch.setattr(workspace, "find_overlaps", lambda *_: None)
    for seed in range(40):
        table = random_table(random.Random(seed))
        twin, result = Twin(table), cheapest_key(State.start(table))
        assert result.cost == result.lower_bound == twin.least(twin.start, float("inf"), float("inf"), False)


def test_a_search_that_would_pass_the_memory_limit_is_refused_but_advice_is_given():
    game = table_game("large.csv", sparse_table(3_000, 150, 0.3))
    with pytest.raises(TooLargeError, match=r"needs 2\d\d MiB"):
        unriddle.solve(game, memory=200 << 20)
    assert unriddle.advise(game, memory=200 << 20).estimate


def test_the_set_up_watches_the_clock(hopeless, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(clock, "now", lambda: next(ticks) / 10)
    monkeypatch.setattr(cheapest, "now", clock.now)
    monkeypatch.setattr(workspace, "bind", lambda *_: pytest.fail("The set-up ran to its end."))
    with pytest.raises(NotFoundError, match="need no whole key"):
        cheapest_key(State.start(hopeless.table_rules.table), budget=Budget.of(0))
