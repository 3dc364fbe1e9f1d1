import random
from itertools import product

import pytest

import unriddle


@pytest.fixture
def fibble(tmp_path):
    words = random.Random(2).sample(["".join(letters) for letters in product("abcde", repeat=3)], 40)
    (tmp_path / "answers").write_text("\n".join(words[:25]))
    (tmp_path / "guesses").write_text("\n".join(words))
    return unriddle.load_game(f"words:answers={tmp_path / 'answers'},guesses={tmp_path / 'guesses'},fibble=yes")
