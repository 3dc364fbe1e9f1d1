"""The values that a row allows, in one column or in several, and whether some rows allow all that others do."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from typing import TypeAlias, TypeVar

Box: TypeAlias = tuple[frozenset[int], ...]
"""For each of some columns: the values that a row allows."""
_Values = TypeVar("_Values", list[int], tuple[int, ...])


def among(values: _Values, span: range) -> _Values:
    """Those of some rising values that lie in the span."""
    return values[bisect_left(values, span.start) : bisect_left(values, span.stop)]


def count_among(values: Sequence[int], span: range) -> int:
    return max(bisect_left(values, span.stop) - bisect_left(values, span.start), 0)


def covers(cover: Collection[Box], boxes: Iterable[Box]) -> bool:
    """Whether every reading of `boxes` is a reading of `cover`. A box is cut until one of the cover holds each part."""
    for whole in boxes:
        pending = [] if whole in cover else [(whole, cover)]
        while pending:
            box, others = pending.pop()
            others = [other for other in others if not any(map(frozenset.isdisjoint, box, other))]
            if not others:
                return False
            outside = min(([at for at, part in enumerate(box) if not part <= other[at]] for other in others), key=len)
            if outside:
                at = outside[0]
                inside = next(box[at] & other[at] for other in others if not box[at] <= other[at])
                pending += [((*box[:at], part, *box[at + 1 :]), others) for part in (inside, box[at] - inside)]
    return True
