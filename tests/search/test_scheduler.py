"""The loop that shares a budget among a search's steps."""

import itertools

import pytest

from unriddle import clock
from unriddle.budget import Budget
from unriddle.search.scheduler import Steps, schedule

UNIT = 10**9


def step(log, name, needs=float("inf")):
    """It works in tenths of a unit until it has done what it needs. The log gets the units of each turn."""
    done = 0

    def run(budget):
        nonlocal done
        log.append([name, 0])
        while done < 10 * needs:
            done, log[-1][1] = done + 1, round(log[-1][1] + 0.1, 1)
            budget.check(UNIT // 10)
        return True

    return run


@pytest.mark.parametrize("seconds", [0, 1e6])
def test_turns_grow_and_go_by_work_alone(seconds, monkeypatch):
    readings, log = itertools.count(), []
    monkeypatch.setattr(clock, "now", lambda: seconds * next(readings))
    steps = Steps(
        is_finished=lambda: len(log) >= 6,
        first_tree=step(log, "first", 1),
        improve=step(log, "improve"),
        prove=step(log, "prove"),
        head_start=3 * UNIT,
        first_round=4 * UNIT,
    )
    schedule(steps, Budget.of(None, effort=100))
    assert log == [["prove", 3], ["first", 1], ["improve", 2], ["prove", 2], ["improve", 3], ["prove", 3]]


def test_the_last_step_gets_all_that_is_left_in_one_turn():
    log = []
    steps = Steps(
        is_finished=lambda: False, improve=step(log, "improve", 1), prove=step(log, "prove"), first_round=4 * UNIT
    )
    schedule(steps, Budget.of(None, effort=20))
    assert log == [["improve", 1], ["prove", 19]]


def test_a_proof_that_ends_in_its_head_start_needs_no_first_tree():
    log = []
    steps = Steps(
        is_finished=lambda: bool(log), first_tree=step(log, "first"), prove=step(log, "prove", 1), head_start=5 * UNIT
    )
    schedule(steps, Budget())
    assert log == [["prove", 1]]


def test_a_quick_machine_works_on_until_the_clock_stops_it(monkeypatch):
    budget, log = None, []
    monkeypatch.setattr(clock, "now", lambda: budget.spent / UNIT / 5 if budget else 0)
    budget = Budget.of(2)
    schedule(Steps(is_finished=lambda: False, improve=step(log, "improve"), prove=step(log, "prove")), budget)
    assert budget.spent == 10 * UNIT and {name for name, _ in log[-3:]} == {"improve", "prove"}
