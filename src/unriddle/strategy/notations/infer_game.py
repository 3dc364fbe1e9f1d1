"""The game of a file that names none, where its guesses make it clear."""

import math
import string
from collections import Counter
from collections.abc import Iterator

from unriddle import limits
from unriddle.strategy.notations.source import Draft

_ALPHABET = string.digits + string.ascii_uppercase
_FAMILIES = ("mastermind", 1), ("ab", 0), ("mastermind", 0), ("ab", 1)
"""Each with its first symbol. The usual spellings come first and win ties."""
_LEAST_FIT = 0.75
"""Below 1, so that a file with gaps or slips is still judged against its own game."""


def evident_game(draft: Draft) -> str | None:
    """The spec of the peg game whose secrets are, most nearly, the codes of the file."""
    fit, spec = max(_fits(draft), key=lambda pair: pair[0], default=(0, None))
    return spec if fit >= _LEAST_FIT else None


def _fits(draft: Draft) -> Iterator[tuple[float, str]]:
    lengths = Counter(map(len, draft.codes))
    pegs = max(lengths, key=lambda length: (lengths[length], length), default=0)
    if not 0 < pegs <= limits.MAX_PEGS:
        return
    shapes = Counter(
        (min(code), max(code), len(set(code)) < pegs)
        for code in draft.codes
        if len(code) == pegs and not code.strip(_ALPHABET)
    )
    for family, first in _FAMILIES:
        repeats = family == "mastermind"
        for colours in range(1 if repeats else pegs, len(_ALPHABET) - first + 1):
            symbols = _ALPHABET[first : first + colours]
            secrets = colours**pegs if repeats else math.perm(colours, pegs)
            if draft.secret_count not in (None, secrets):
                continue
            shared = sum(
                count
                for (least, most, repeated), count in shapes.items()
                if least in symbols and most in symbols and (repeats or not repeated)
            )
            # A file that counts its secrets need not spell them all.
            unnamed = secrets - shared if draft.secret_count is None else 0
            options = "" if first == repeats else f",symbols={symbols}"
            yield shared / (len(draft.codes) + unnamed), f"{family}:{pegs}x{colours}{options}"
