"""Tiny jobs that call every kernel that the explorer can reach, with every kind of arguments. The build runs them."""

import itertools
import tempfile
from pathlib import Path

import numpy as np

import unriddle
from unriddle.engine.cold_solver import ColdSolver
from unriddle.engine.kernels.cache import double
from unriddle.engine.kernels.scores import ENTROPY
from unriddle.engine.peg_scorer import PegScorer
from unriddle.files import only_uploads
from unriddle.games.codes.scoring import Scorer
from unriddle.games.rules import Rules
from unriddle.jit import prepare
from unriddle.search.problem import Problem

_NARROW, _WIDE = "mastermind:3x4", "mastermind:6x2,reply=tiles"  # replies of one byte, and of two


def run() -> None:
    _score()
    _prove()
    for game in _NARROW, _WIDE:
        unriddle.solve(game)
        unriddle.solve(game, method="entropy")
        unriddle.advise(game)
        unriddle.rank(game)
        unriddle.solve(f"{game},lies=1", effort=0.2)
        unriddle.static(game)
        ColdSolver(Problem.whole(Rules.of(game))).split(np.arange(9), 0)  # for grades
    PegScorer(Problem.whole(Rules.of(_NARROW)), ENTROPY).compile()
    unriddle.static("mastermind:3x5")  # needs a proof
    replies = np.random.default_rng(0).integers(0, 2, (13, 300))
    replies[0] = np.arange(300).clip(max=260)  # and so does this, with replies of two bytes
    unriddle.static(unriddle.game_from(range(300), replies, guesses=range(300, 313)))
    unriddle.rank("coins:9,fakes=2", top=1)  # finds the symmetries of a matrix
    unriddle.advise("mastermind:2x5000")  # has patterns
    rows = "".join(f"name {row},a{row % 8},b{row // 8}{' or b0' * (row == 9)}\n" for row in range(64))
    with only_uploads({"table.csv": f"Name,A,B\nCost,1,2\n{rows}".encode()}):
        unriddle.solve("table.csv")
        unriddle.solve("table.csv,errors=1%")
        unriddle.info("table.csv")
        unriddle.static("table.csv,errors=1%")


def _prove() -> None:
    """The explorer has no checkpoints or certificates. With their few kernels, every stored file opens."""
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):  # the second resumes
            unriddle.solve(_NARROW, checkpoint=folder)
        unriddle.certify(_NARROW, Path(folder, "proof"))
        unriddle.check(Path(folder, "proof"))
    prepare(double, np.zeros(1, np.uint64), 1)


def _score() -> None:
    """Each rule, for every width of a colour and of a label. The games that need the widest are far from tiny."""
    rules, labels = ("pegs", "tiles"), (np.uint8, np.uint16, np.uint32)
    for rule, colour, label, length in itertools.product(rules, (np.uint8, np.uint16), labels, (2, 30)):
        codes = np.zeros((2, length), colour)
        Scorer(rule, codes, 1).fill(np.zeros((2, 2), label), codes)
