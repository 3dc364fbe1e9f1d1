import copy
import functools
import itertools
import json
import os
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest
import reference
from paths import EXAMPLES

import unriddle
from unriddle.advice.regret import Judge
from unriddle.games.rules import Rules
from unriddle.kinds import cache
from unriddle.kinds.registry import start

TIGHT = 0.0004
"""An effort that proves only some positions of Mastermind."""


@pytest.fixture(autouse=True)
def forgotten():
    cache.forget()


def judge_of(game, effort=None, **rules):
    return Judge(start(Rules.of(unriddle.load_game(game), **rules)), effort)


def episode(judge, seed, moves=4):
    """Each random move's position, guess and regret."""
    random, position = Random(seed), judge.opening
    game = position.game
    secret = random.choice(game.secrets)
    while not position.is_over and len(position.history) < moves:
        guess = random.choice([guess for guess in game.guesses if not position.objection(guess)])
        after = position.after([(guess, position.draw_reply(guess, secret, random))])
        yield position, guess, judge.regret(position, after)
        position = after


def brute_force(game, goal, weights):
    """The least weight that misses the turns, and then the least total, of a position or a guess there."""

    def after(guess, names, history):
        cells = defaultdict(list)
        for name in names:
            cells[game.reply(guess, name)].append(name)
        rest = [
            best(tuple(cell), (*history, (guess, reply))) for reply, cell in cells.items() if not game.is_win(reply)
        ]
        weight = sum(map(weights.get, names))
        return weight * (len(history) == game.traits.turns) + sum(m for m, _ in rest), weight + sum(t for _, t in rest)

    def best(names, history):
        if goal == "determine" and len(names) == 1:
            return 0, 0
        legal = tuple(guess for guess in game.guesses if not game.objection(guess, history))
        key = names, legal, game.traits.turns and len(history)
        if key not in known:
            useful = (g for g in legal if g in names or len({game.reply(g, name) for name in names}) > 1)
            known[key] = min(after(guess, names, history) for guess in useful)
        return known[key]

    known = {}
    return best, after


def assert_agrees(spec, goal="reveal", weights=None, moves=4):
    judge = judge_of(spec, goal=goal, weights=weights)
    game = judge.opening.game
    assert judge.opening.move_totals(1.0)
    weights = weights or dict.fromkeys(game.secrets, 1)
    best, after = brute_force(game, goal, weights)
    for position, guess, regret in itertools.chain(*(episode(judge, seed, moves) for seed in range(6))):
        names = tuple(position.names())
        saved = best(names, position.history)[1] - after(guess, names, position.history)[1]
        assert regret.proved
        assert regret.skill == min(Fraction(saved, sum(map(weights.get, names))), 0)


@pytest.mark.parametrize("seed", range(30))
def test_regret_agrees_with_brute_force_on_peg_games(seed):
    random = Random(seed)
    spec, rules = reference.random_peg_game(random)
    while not set(rules.secrets) <= set(rules.guesses):
        spec, rules = reference.random_peg_game(random)
    weights = {secret: random.choice([[3], [1, 2], [1, 5, 9]][seed % 3]) for secret in rules.secrets}
    assert_agrees(spec, random.choice(["reveal", "determine"]), weights if seed % 2 else None)


@pytest.mark.parametrize("options", ["", ",hard=yes"])
@pytest.mark.parametrize("seed", range(3))
def test_regret_agrees_with_brute_force_within_the_turns(seed, options, tmp_path):
    rhymes = ["bills", "dills", "fills", "gills", "hills", "kills", "mills", "pills", "tills", "wills"]
    words = Random(seed).sample(rhymes, 8) + Random(seed).sample(["dumpy", "fight", "bulks", "walls", "might"], 2)
    (path := tmp_path / "words.txt").write_text("\n".join(words))
    assert_agrees(f"wordle:answers={path},guesses={path}{options}", moves=6)


@pytest.mark.parametrize(
    "game", ["mastermind:3x5", "ab:3x6", "number:40", EXAMPLES / "printer.csv", EXAMPLES / "pump.csv"]
)
def test_regret_is_the_skill_of_a_grade(game, monkeypatch):
    judge = judge_of(game)
    steps = [*itertools.chain(*(episode(judge, seed) for seed in range(4)))]
    monkeypatch.setattr("unriddle.kinds.listed.listed_position.adds_up", lambda _: False)
    for position, guess, regret in steps:
        rows = [*position.history, (guess, next(iter(position.split(guess))))]
        assert regret.skill == unriddle.grade(game, rows).moves[-1].skill


@pytest.mark.parametrize(
    "game", ["mastermind", "ab:4x7", "ab:3x6,leading-zero=no", "mastermind:3x4,spare=1", "mastermind:3x4,reply=tiles"]
)
def test_symmetric_moves_have_the_same_cells_and_their_true_totals(game):
    from unriddle.engine.cold_solver import ColdSolver

    opening = start(Rules.of(game))
    solver, totals = ColdSolver(opening.problem), opening.move_totals(1.0)
    for guess in Random(0).sample(opening.game.guesses, 4):
        assert totals.value(opening, guess).total == unriddle.solve(game, first=guess).total
    if game == "mastermind":
        cells = [solver.split(opening.numbers, guess)[1] for guess in range(1296)]
        assert len({frozenset(cell for cell in move if len(cell) >= 96) for move in cells}) == 5


def test_a_batch_without_best_guesses_has_the_same_figures(run):
    def moves(options):
        out = run(f"grade mastermind --batch {EXAMPLES / 'games.jsonl'} --threads 1 {options}")[1]
        return [move | {"best": None} for line in out.splitlines() for move in json.loads(line)["moves"]]

    assert moves("--no-best") == moves("") != []


def test_an_unproved_regret_is_never_a_gain_and_a_proved_one_is_exact():
    tight, ample = judge_of("mastermind", TIGHT), judge_of("mastermind")
    pairs = [
        (rough, exact)
        for seed in range(8)
        for (*_, rough), (*_, exact) in zip(episode(tight, seed), episode(ample, seed), strict=True)
    ]
    assert {rough.proved for rough, _ in pairs} == {True, False}
    assert all(rough == exact if rough.proved else rough.skill <= 0 for rough, exact in pairs)


_PLAYER = """
import json, sys
from random import Random
from unriddle.gym import GameEnv
env, rewards = GameEnv(sys.argv[1], reward="regret", effort=float(sys.argv[2]), max_guesses=4), {}
for seed in map(int, sys.argv[3:]):
    env.reset(seed=seed)
    guesses = Random(f"moves {seed}").choices(env.match.game.guesses, k=4)
    rewards[seed] = [(step[1], step[4].get("proved")) for step in map(env.step, guesses)]
print(json.dumps(rewards))
"""


def test_rewards_depend_on_neither_load_nor_cache_nor_order(tmp_path):
    def player(folder, seeds):
        command = [sys.executable, "-c", _PLAYER, "mastermind", str(TIGHT), *map(str, seeds)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"UNRIDDLE_CACHE": str(folder)})

    def rewards(process):
        return json.loads(process.communicate()[0])

    seeds = range(10)
    alone = rewards(player(tmp_path / "a", seeds))
    assert {proved for steps in alone.values() for _, proved in steps} >= {True, False}
    # At once: with the first run's cache, and two that share an empty one.
    orders = {"a": [seeds[::-1]], "b": [seeds[::-1], Random(0).sample(seeds, len(seeds))]}
    others = [player(tmp_path / folder, order) for folder in orders for order in orders[folder]]
    assert [*map(rewards, others)] == [alone] * 3


def test_the_work_of_a_cell_does_not_depend_on_earlier_searches():
    from unriddle.engine.cold_solver import ColdSolver

    opening = start(Rules.of("mastermind"))
    cells = [cell for guess in (0, 7, 51) for cell in ColdSolver(opening.problem).split(opening.numbers, guess)[1]]

    def works(order):
        solver = ColdSolver(opening.problem)
        return {c: (solver.least_total(c, 3 + len(c) % 3, b"", 10**6), solver._context.rules["work"]) for c in order}

    assert works(cells) == works(cells[::-1])


@pytest.mark.parametrize(
    ("game", "first", "symmetric"), [("mastermind", "1123", "6465"), (EXAMPLES / "pump.csv", None, None)]
)
def test_first_moves_are_kept_for_other_processes(game, first, symmetric, monkeypatch):
    def regret(guess):
        judge = judge_of(game)
        guess = guess or judge.opening.game.guesses[0]
        return judge.regret(judge.opening, next(iter(judge.opening.split(guess).values())))

    found = regret(first)
    cache.forget()
    refuse = functools.partial(pytest.fail, "It searched again.")
    monkeypatch.setattr("unriddle.kinds.listed.move_totals.MoveTotals._search", lambda *_: refuse())
    monkeypatch.setattr(Judge, "_searched", lambda *_: refuse())
    assert regret(symmetric) == found


def test_a_copy_of_a_judge_gives_the_same_regret():
    judge = judge_of("mastermind:3x4")
    found = [regret for *_, regret in episode(judge, 0)]
    assert [regret for *_, regret in episode(copy.deepcopy(judge), 0)] == found
