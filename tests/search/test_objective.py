"""How an objective scores, orders and bounds values."""

from fractions import Fraction

import numpy as np

from unriddle.search.objective import AVERAGE, WORST, WORST_THEN_AVERAGE, chance_within, turns_first
from unriddle.search.value import Value

SHORT, SHALLOW = Value(10, 4), Value(11, 3)


def test_each_objective_prefers_its_own_figure():
    values = [Value(proved=True), Value(lower=1), SHORT, SHALLOW]
    assert sorted(values, key=AVERAGE.order) == [SHORT, SHALLOW, Value(lower=1), Value(proved=True)]
    assert min(values, key=WORST.order) == min(values, key=WORST_THEN_AVERAGE.order) == SHALLOW
    assert WORST.place(SHALLOW) == WORST.place(Value(12, 3))


def test_costs_stand_in_for_guesses():
    cheap = Value(20, 5, cost=Fraction(3, 2), worst_cost=Fraction(2))
    dear = Value(10, 2, cost=Fraction(2), worst_cost=Fraction(7))
    assert (AVERAGE.regret(dear, cheap), WORST.regret(dear, cheap)) == (Fraction(1, 2), 5)


def test_a_win_within_the_turns_comes_first_unless_a_prior_prices_the_risk():
    weights, safe, quick = np.array([1000, 1000, 1]), np.array([2, 2, 1]), np.array([1, 2, 3])
    for objective, best in (
        (turns_first(2, 2001), safe),
        (chance_within(2), safe),
        (turns_first(2, 2001, has_prior=True), quick),
    ):
        assert min(safe, quick, key=lambda lengths: objective.order(objective.appraise(lengths, weights))) is best


def test_a_regret_is_given_only_where_one_figure_tells_the_loss():
    assert (AVERAGE.regret(SHALLOW, SHORT), WORST.regret(SHORT, SHALLOW)) == (1, 1)
    assert WORST_THEN_AVERAGE.regret(SHORT, SHALLOW) is None
    risky, safe = Value(9, 5, misses=2), Value(10, 4, misses=0)
    assert (AVERAGE.regret(risky, safe), chance_within(4).regret(risky, safe)) == (None, 2)


def test_a_bound_proves_a_value_only_by_meeting_it():
    assert [AVERAGE.bounded(SHORT, lower).proved for lower in (9, 10)] == [False, True]
    assert WORST_THEN_AVERAGE.bounded(SHORT, 11) == Value(10, 4, lower=10)
