"""Cost against accuracy: the cheapest key that is right often enough, and the points of a plot."""

from fractions import Fraction

from unriddle.kinds.diagnosis.risk.key import AccuracyResult, Result
from unriddle.kinds.diagnosis.risk.least_risk import Terms, least_risk
from unriddle.kinds.diagnosis.risk.state import State


def for_accuracy(state: State, accuracy: Fraction, terms: Terms) -> AccuracyResult:
    """Reports give the key that would be returned then. For a session, pass the result's miss cost to `next_move`."""
    points = trade_offs(state, terms)
    reaching = [point for point in points if point.accuracy >= accuracy]
    return AccuracyResult(reaching[0] if reaching else points[-1], bool(reaching), 0.0, 1.0)


def trade_offs(state: State, terms: Terms) -> list[Result]:
    """Keys for several miss costs, each dearer and more accurate than the one before."""
    points: list[Result] = []
    for power in range(12):
        found = least_risk(state, Fraction(2**power), terms)
        if not points or found.miss < points[-1].miss:
            points.append(found)
    return points
