"""The scorer of single moves, against a plain count."""

import math
from collections import Counter

import numpy as np
import pytest

from unriddle.search.one_move import entropies


@pytest.mark.parametrize("label_count", [5, 6561])
def test_entropies_agree_with_a_plain_count_for_few_and_many_labels(label_count):
    random = np.random.default_rng(label_count)
    labels, shares = random.choice(random.choice(label_count, 5), (20, 7)), random.dirichlet(np.ones(20))
    expected = []
    for column in labels.T:
        cells = Counter()
        for label, share in zip(column, shares, strict=True):
            cells[label] += share
        expected.append(-sum(share * math.log2(share) for share in cells.values()))
    assert entropies(labels, shares, label_count) == pytest.approx(expected)
