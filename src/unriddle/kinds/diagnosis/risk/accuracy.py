"""Cost against accuracy: the cheapest key that is right often enough, and the points of a plot.

The best keys of all miss costs are the corners of a convex curve of cost over the chance of a miss. Two keys risk the
same at one miss cost, and the best key there is either a corner between them or shows that there is none.

The search takes the corners on either side of the wanted accuracy P, until no new corner appears. A key between two
corners may be cheaper and still accurate enough. But if no key risks less than R at the miss cost C, none with the
accuracy P costs less than R - C (1 - P). The best such bound is reported.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from unriddle.kinds.diagnosis.risk.key import TOLERANCE, AccuracyResult, Result, Terms, meets
from unriddle.kinds.diagnosis.risk.least_risk import arrange, search_key
from unriddle.kinds.diagnosis.risk.state import State

_ROUNDING = 1e-12  # of a figure
_SHARES = 1 / 100, 1 / 20
"""Of the budget, for each search of a round. The rest goes to the miss cost of the result."""
_DIGITS = 2, 3, 13
"""A short miss cost is tried first, since the user sees it."""
_RISES = 3, 3, 10, 100, 10**4, 10**12
"""From one miss cost to the next, until a key is right often enough."""
_MOST_MISS_COST = 10**9  # times the cost of everything: the best key there misses within 1e-9 of the least
_PLOT_POINTS, _PLOT_MISS_COST = 24, 100


class _Curve:
    """The keys found at several miss costs."""

    def __init__(self, state: State, terms: Terms) -> None:
        self._laid, self.terms = arrange(state, terms)
        table = self._laid.table
        costs = [cost for cost in (*table.costs.tolist(), *table.step_costs.tolist()) if cost]
        self.whole_cost: float = sum(costs)
        """No key costs more."""
        self.least_miss_cost = _rounded(min(costs, default=1) / 2, 1)
        """There the best key pays for no question unless it must."""
        self.found: list[Result] = []

    def search(self, miss_cost: Fraction, work: float, terms: Terms) -> None:
        """The greedy key is finished first, even if it takes more than that work."""
        self.found.append(search_key(self._laid, miss_cost, terms, work))

    def times_whole_cost(self, times: int) -> Fraction:
        return _rounded(times * (self.whole_cost or 1), 1)


def _rounded(number: float, digits: int) -> Fraction:
    return Fraction(f"{number:.{digits - 1}e}")


def _slope(cheaper: Result, dearer: Result) -> float:
    """The miss cost at which both risk the same."""
    return (dearer.cost - cheaper.cost) / (cheaper.miss - dearer.miss)


def _corners(found: Iterable[Result]) -> list[Result]:
    """Those on the convex curve, the cheapest first."""
    corners: list[Result] = []
    for point in _undominated(found):
        while len(corners) > 1 and _slope(corners[-2], corners[-1]) > _slope(corners[-1], point) * (1 + TOLERANCE):
            corners.pop()
        corners.append(point)
    return corners


def _undominated(found: Iterable[Result]) -> list[Result]:
    """Each is dearer and more accurate than the one before. Of equal keys, the one that was found first."""
    kept: list[Result] = []
    for point in sorted(found, key=lambda point: (float(f"{point.cost:.11e}"), float(f"{point.miss:.11e}"))):
        if not kept or point.miss < kept[-1].miss * (1 - _ROUNDING):
            kept.append(point)
    return kept


def for_accuracy(state: State, accuracy: Fraction, terms: Terms) -> AccuracyResult:
    """Reports give the key that would be returned then. For a session, pass the result's miss cost to `next_move`."""
    return _AccuracySearch(state, float(1 - accuracy), terms).run()


class _AccuracySearch:
    def __init__(self, state: State, allowed_miss: float, terms: Terms) -> None:
        self._curve, self._allowed, self._report = _Curve(state, terms), allowed_miss, terms.report
        self._terms = replace(self._curve.terms, report=self._report_with if terms.report else None)

    def run(self) -> AccuracyResult:
        curve, budget = self._curve, self._terms.budget
        whole = budget.left
        curve.search(curve.least_miss_cost, _SHARES[0] * whole, self._terms)
        for share in _SHARES[:1] if self._terms.greedy else _SHARES:
            tried = {curve.least_miss_cost} | {point.miss_cost for point in curve.found if point.optimal}
            while budget.left > (1 / 3 if share > _SHARES[0] else 0) * whole:
                miss_cost = next((one for one in self._miss_costs() if one not in tried), None)
                if miss_cost is None:
                    break
                tried.add(miss_cost)
                curve.search(miss_cost, share * whole, self._terms)
        best = self._best(curve.found)
        if not (best.optimal or self._terms.greedy or budget.is_spent):
            curve.search(best.miss_cost, budget.left, self._terms)
        return self._result()

    def _reaches(self, point: Result) -> bool:
        return point.miss <= self._allowed * (1 + _ROUNDING)

    def _miss_costs(self) -> Iterator[Fraction]:
        """Those worth trying, given the keys so far."""
        curve = self._curve
        corners = _corners(curve.found)
        if not self._reaches(corners[-1]):
            miss_cost, most = curve.times_whole_cost(1), curve.times_whole_cost(_MOST_MISS_COST)
            for rise in (1, *_RISES):
                miss_cost = min(miss_cost * rise, most)
                yield miss_cost
        for cheaper, dearer in pairwise(corners):
            if self._reaches(dearer) and not self._reaches(cheaper):
                is_exact = cheaper.optimal and dearer.optimal
                for digits in _DIGITS if is_exact else _DIGITS[:1]:
                    yield _rounded(_slope(cheaper, dearer), digits) or curve.least_miss_cost

    def _best(self, found: list[Result]) -> Result:
        """The key to return, at the miss cost where its risk is nearest to a lower bound."""
        points = _undominated(found)
        best = next(filter(self._reaches, points), points[-1])

        def judged(by: Result) -> Result:
            risk = best.cost + float(by.miss_cost) * best.miss
            lower, nodes = min(by.lower_bound, risk), sum(point.nodes for point in found)
            return replace(best, miss_cost=by.miss_cost, lower_bound=lower, optimal=meets(lower, risk), nodes=nodes)

        own = [judged(point) for point in found if point.miss_cost == best.miss_cost]
        proved = (one for one in (*own, *map(judged, found)) if one.optimal)
        return next(proved, None) or max(own, key=lambda one: one.lower_bound)

    def _result(self) -> AccuracyResult:
        """Every key has cost + miss cost x miss >= lower bound, at each miss cost. That bounds either figure."""
        curve, best = self._curve, self._best(self._curve.found)
        bounds = [(point.lower_bound * (1 - _ROUNDING), float(point.miss_cost)) for point in curve.found]
        least_cost = max(0, *(lower - miss_cost * self._allowed for lower, miss_cost in bounds))
        least_miss = max(0, *((lower - curve.whole_cost) / miss_cost for lower, miss_cost in bounds))
        return AccuracyResult(best, self._reaches(best), least_cost, 1 - least_miss)

    def _report_with(self, latest: Result) -> None:
        assert self._report
        self._report(self._best([*self._curve.found, latest]))


def trade_offs(state: State, terms: Terms) -> list[Result]:
    """Keys for several miss costs, each dearer and more accurate than the one before. It makes no reports."""
    curve = _Curve(state, replace(terms, report=None))
    budget, most = curve.terms.budget, curve.times_whole_cost(_PLOT_MISS_COST)
    work = budget.left / _PLOT_POINTS

    def search(miss_cost: Fraction) -> None:
        curve.search(miss_cost, work, replace(curve.terms, budget=budget.share(1 / 3)))

    search(curve.least_miss_cost)
    search(most)
    while len(curve.found) < _PLOT_POINTS and not budget.is_spent:
        tried = {point.miss_cost for point in curve.found}
        gaps = sorted(pairwise(_corners(curve.found)), key=lambda pair: pair[0].cost - pair[1].cost)
        slopes = (_rounded(_slope(*pair), digits) for digits in _DIGITS for pair in gaps)
        if not (miss_cost := next((one for one in slopes if one and one not in tried), None)):
            break
        search(miss_cost)
    return _corners(curve.found)
