"""A reply that comes before the one that it needs shows that the need was met."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

import unriddle

INSECTS = """Animal,Wings,Colour,Veins,Tail
Needs,,Wings=two or four,Wings=two or four,
Ant,none,,,no
Bee,four,clear,few,no
Fly,two,clear,few,yes
Aphid,{},clear,many,yes
Moth,four,brown,many,no
"""


def load(tmp_path, text, options=""):
    (tmp_path / "table.csv").write_text(text)
    return unriddle.load_game(f"{tmp_path / 'table.csv'}{options}")


@pytest.mark.parametrize(
    ("cell", "aphid"), [("none or four", Fraction(1, 5)), ("none (90%) or four (10%)", Fraction(1, 21))]
)
def test_a_row_is_weighed_by_its_chance_of_meeting_the_need(tmp_path, cell, aphid):
    game = load(tmp_path, INSECTS.format(cell))
    advice = unriddle.advise(game, [("Colour", "clear")])
    assert dict(advice.likeliest)["Aphid"] == pytest.approx(aphid)
    assert advice.optimal
    assert advice.average == 1 + (1 + aphid) / 2
    assert unriddle.advise(game, [("Colour", "clear"), ("Wings", "?"), ("Tail", "yes")]).guess == "Veins"


@pytest.mark.parametrize("options", ["", ",errors=10%"])
def test_a_reply_outside_the_need_contradicts_in_either_order(tmp_path, options):
    game = load(tmp_path, INSECTS.format("none or four"), options)
    for history in permutations([("Colour", "clear"), ("Wings", "none")]):
        with pytest.raises(unriddle.ContradictionError):
            unriddle.advise(game, history)


@pytest.mark.parametrize("seed", range(30))
def test_an_implied_reply_is_the_sum_of_those_that_it_may_be(tmp_path, seed):
    chance = random.Random(seed)
    cells = ["p", "q", "r", "p or q", "q or r", "?", *["p (70%) or r (30%)"] * (seed % 3 == 1)]
    rows = [f"n{row},{chance.randrange(4) + (row == 0)},{','.join(chance.choices(cells, k=4))}" for row in range(4)]
    rows += [f"all {reply},1,{','.join(reply * 4)}" for reply in "pqr"]
    text = "\n".join(["Name,Prior,A,B,C,D", "Needs,,,A=p or q,B=q or r,A=q or r", *rows])
    game = load(tmp_path, text, ",errors=10%" * (seed % 3 == 2))

    def weights(history):
        known = game.table_rules.after(history, [1] * 7)
        return Counter({name: share * known.weight for name, share in known.chances().items()})

    summed = sum((weights([("A", a), ("B", b), ("C", "q")]) for a in "pq" for b in "qr"), Counter())
    assert weights([("C", "q")]) == summed
    whole = [("A", "q"), ("B", "r"), ("C", "q"), ("D", "p")]
    assert all(weights(history) == weights(whole) for history in permutations(whole))
    for history in [("C", "q")], [("C", "q"), ("D", "q")], [("B", "?"), ("C", "q")], [("D", "r"), ("A", "?")]:
        assert unriddle.advise(game, history).optimal  # the verifier has replayed its key
