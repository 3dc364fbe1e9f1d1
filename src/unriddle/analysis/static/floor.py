"""Lower bounds on the size of a static set, by counting."""

from math import comb

import numpy as np

from unriddle.analysis.static.problem import StaticRules
from unriddle.games.game import has_matrix

_MOST_GENERATED = 5_000


def counting_bound(answers: int, width: int, lies: int) -> int:
    """For guesses with at most `width` replies. The lists of replies form a code, so three bounds on codes apply."""
    size, need, pairs = 0, 2 * lies + 1, comb(answers, 2)
    if answers < 2:
        return 0
    each, larger = divmod(answers, width)
    most_separated = pairs - larger * comb(each + 1, 2) - (width - larger) * comb(each, 2)
    while (
        # Singleton: the set still separates everything without any 2 * lies of its guesses.
        width ** max(size - 2 * lies, 0) < answers
        # Hamming: no list of replies, lies included, belongs to two answers.
        or width**size < answers * sum(comb(size, false) * (width - 1) ** false for false in range(lies + 1))
        # Plotkin: an even split separates the most pairs.
        or size * most_separated < need * pairs
    ):
        size += 1
    return size


def unlisted_bound(rules: StaticRules) -> int:
    """The bound without a matrix. The other guesses of a set must separate the largest cell of any one of them."""
    game, lies, width = rules.truthful, rules.game.lies, rules.width
    bound = counting_bound(rules.answer_count, width, lies)
    if has_matrix(game) or game.guess_generator is None or not bound:
        return bound
    least, seen = rules.answer_count, 0
    for batch in game.guess_generator.generate(rules.everything, np.ones(len(rules.everything), np.int64)):
        if (seen := seen + len(batch.cells)) > _MOST_GENERATED:
            return bound
        for cells in batch.cells:
            kinds = np.unique(cells.astype(np.int64) * rules.answer_count + rules.problem.answers)
            least = min(least, int(np.bincount(kinds // rules.answer_count).max()))
    return max(bound, 1 + counting_bound(least, width, lies))
