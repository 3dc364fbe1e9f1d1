"""The listing of secrets, and how a SAT solver gives way to time limits and signals."""

import itertools
import random
import signal
import subprocess
import sys
import time

import pytest

import unriddle
from unriddle import NotFoundError
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.games.logic import cnf, solvers
from unriddle.games.logic.formula import holds
from unriddle.games.logic.parser import parse


def text(variables, constraints):
    lines = [f"VARIABLES {', '.join(variables)}", *(f"CONSTRAINT {each}" for each in constraints)]
    return "\n".join([*lines, f"EXPERIMENT 'look' OUTCOME 'yes' {variables[0]} OUTCOME 'no' !{variables[0]}"])


@pytest.fixture
def seating(tmp_path):
    """Twenty guests on nineteen chairs: no solver refutes it in a test's lifetime."""
    seats = [[f"g{guest}c{chair}" for chair in range(19)] for guest in range(20)]
    rules = [f"Or({', '.join(row)})" for row in seats]
    rules += [f"AtMost-1({', '.join(column)})" for column in zip(*seats, strict=True)]
    path = tmp_path / "seating.game"
    path.write_text(text([*itertools.chain(*seats)], rules))
    return str(path)


@pytest.mark.parametrize("seed", range(30))
def test_the_listing_equals_brute_force(seed, monkeypatch):
    if seed % 2:  # fresh solvers, and queries that go to CaDiCaL
        monkeypatch.setattr(cnf, "_LEAST_BLOCKED", 2)
        monkeypatch.setattr(solvers, "_CONFLICTS", 1)
    chance = random.Random(seed)
    names = [f"v{n}" for n in range(chance.randint(4, 9))]
    rules = [
        f"{chance.choice(['AtLeast', 'AtMost', 'Exactly'])}-2("
        f"{', '.join(chance.choice(['', '!']) + name for name in chance.sample(names, 4))})"
        for _ in range(chance.randint(0, 6))
    ]
    description = parse(text(names, rules), "random")
    wanted = [
        list(values)
        for values in itertools.product([True, False], repeat=len(names))
        if all(holds(rule, set(itertools.compress(names, values)), {}, ()) for rule in description.constraints)
    ]
    assert cnf.list_models(description, 1000, Budget()).tolist() == wanted


def test_each_secret_takes_two_queries(monkeypatch):
    queries, solve = [], solvers.QuickSolver.solve
    monkeypatch.setattr(solvers.QuickSolver, "solve", lambda *given: queries.append(1) or solve(*given))
    names = [f"v{n}" for n in range(300)]
    description = parse(text(names, [f"Exactly-1({', '.join(names)})"]), "one")
    assert len(cnf.list_models(description, 1000, Budget())) == 300
    assert len(queries) <= 600


def test_an_easy_listing_stops_too_and_can_be_tried_again(monkeypatch):
    monkeypatch.setattr(cnf, "_LEAST_WORK", 0)
    game = unriddle.load_game("bags:8")
    with pytest.raises(OutOfBudgetError):
        game.sat_reasoner.list_secrets(Budget.of(0))
    assert not game.sat_reasoner.is_listed_by(Budget.of(0))
    assert game.secret_count == 256


@pytest.mark.parametrize("function", ["info", "static"])
def test_a_hard_game_ends_at_the_time_limit(function, seating):
    with pytest.raises(NotFoundError, match="Raise time_limit"):
        getattr(unriddle, function)(seating, time_limit=0.2)


WAITER = """
import signal, sys, unriddle, unriddle.games.logic.solvers
signal.signal(int(sys.argv[2]), lambda number, frame: sys.exit(42))
game = unriddle.load_game(sys.argv[1])
print(flush=True)
game.secrets
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_python_handler_runs_while_a_solver_does(number, seating):
    with subprocess.Popen([sys.executable, "-c", WAITER, seating, str(int(number))], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(0.4)
            process.send_signal(number)
            assert process.wait(60) == 42
        finally:
            process.kill()
