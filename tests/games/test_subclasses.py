"""A user's own subclass of `Game`."""

import itertools
from random import Random

import pytest
import reference

import unriddle
from unriddle import Game, InputError, solve, verify


class OwnGame(unriddle.Game):
    """A user's class, whose table may be edited."""

    spec, goal, winning_reply, _label_count = "own", "determine", None, 9
    parse_guess = parse_reply = staticmethod(str)

    def __init__(self, **columns):
        self.columns, self.names = columns, ["a", "b", "c", "d"]

    @property
    def secrets(self):
        return self.names

    @property
    def guesses(self):
        return list(self.columns)

    def reply(self, guess, secret):
        return self.columns[guess][self.names.index(secret)]


@pytest.mark.parametrize("cache", [True, False])
def test_advice_follows_changed_replies_of_an_own_game(cache):
    game = OwnGame(p="1222", q="2122", r="2212")
    assert unriddle.advise(game, [], cache=cache).total == 9
    game.columns["r"] = "1234"
    advice = unriddle.advise(game, [], cache=cache)
    assert (advice.guess, advice.total, advice.optimal) == ("r", 4, True)
    assert unriddle.solve(game).total == 4


def test_results_follow_changed_lists_of_an_own_game():
    game = OwnGame(p="1222", q="2122", r="2212")
    assert unriddle.advise(game, [], first="p").total == unriddle.solve(game, first="p").total == 9
    game.columns = {"s": "1234", **game.columns}
    assert unriddle.advise(game, [], first="p").total == unriddle.solve(game, first="p").total == 7
    assert unriddle.advise(game, [], first="s").total == 4


class Ladder(Game):
    """From the public members alone."""

    goal, winning_reply = "reveal", "="
    secrets = guesses = tuple("1234567")

    def reply(self, guess, secret):
        return "=" if guess == secret else "<" if guess < secret else ">"


def variant(**members):
    return type("Variant", (Ladder,), members)()


def test_a_subclass_needs_only_public_members():
    game = Ladder()
    assert (solve(game).total, solve(game, method="entropy").total, unriddle.advise(game, ["4=<"]).count) == (17, 17, 3)
    assert unriddle.grade(game, ["4=<", "6=="]).finished
    weights = [9, 1, 1, 1, 1, 1, 3]
    rules = reference.Rules(game.secrets, game.guesses, game.reply)
    best = reference.optimum(rules, weights=dict(zip(game.secrets, weights, strict=True)))
    assert solve(variant(weights=weights)).total == best["total"]


def test_a_subclass_with_lies():
    for size in 4, 6:  # under one name, so that remembered advice would show
        game = variant(lies=1, secrets=Ladder.secrets[:size], guesses=Ladder.secrets[:size])
        assert solve(game).worst == solve(f"number:{size},lies=1").worst
        assert unriddle.advise(game, []).count == size


@pytest.mark.parametrize("seed", range(30))
def test_answers_and_surcharges_agree_with_brute_force(seed):
    random, secrets, can_win = Random(seed), tuple("abcdef"), seed % 2 == 0
    replies = {(g, s): "=" if g == s else random.choice("xy") for g in secrets for s in secrets}
    answers = {secret: random.choice("PQRS") for secret in secrets}
    charges = {pair: 0 if can_win else random.randint(0, 1) for pair in itertools.product(secrets, "xy=")}
    members = {"winning_reply": None, "surcharge": lambda _, *pair: charges[pair]}
    game = variant(
        goal="determine",
        secrets=secrets,
        guesses=secrets,
        reply=lambda _, *pair: replies[pair],
        answer=lambda _, secret: answers[secret],
        **({} if can_win else members),
    )

    def least(candidates, charge=0):
        if len({answers[secret] for secret in candidates}) == 1:
            return charge * len(candidates)
        splits = {g: {r: [s for s in candidates if replies[g, s] == r] for r in "xy="} for g in secrets}
        return len(candidates) + min(
            sum(least(cell, charges[guess, reply]) for reply, cell in cells.items() if cell)
            for guess, cells in splits.items()
            if max(map(len, cells.values())) < len(candidates)
        )

    solution = solve(game)
    assert (solution.total, solution.optimal) == (least(secrets), True)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"objection": lambda _, guess, history: "No." if guess == "4" else None}, "objection"),
        ({"surcharge": lambda *_: 1}, "surcharge"),
        ({"surcharge": lambda *_: 2, "winning_reply": None, "goal": "determine"}, "neither 0 nor 1"),
        ({"weights": [1, 2]}, "weights"),
        ({"weights": [0.5] * 7}, "weights"),
        ({"secrets": range(7)}, "strings"),
        ({"secrets": ("1", "1")}, "twice"),
        ({"reply": lambda *_: 0}, "no string"),
        ({"winning_reply": "<"}, "winning reply"),
        ({"lies": property(lambda _: 1)}, "lies"),
    ],
)
@pytest.mark.parametrize("work", [solve, lambda game: unriddle.advise(game, [])], ids=["solve", "advise"])
def test_a_subclass_that_no_search_can_follow_is_refused(members, message, work):
    with pytest.raises(InputError, match=message):
        work(variant(**members))


def test_the_verifier_obeys_an_objection():
    with pytest.raises(unriddle.InvalidStrategyError, match="illegal"):
        verify(solve(Ladder()).strategy, variant(objection=lambda _, guess, history: "No." if guess == "4" else None))
