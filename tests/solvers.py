"""The engine with a memory plan of a test's choice, and its matrix as an array."""

import numpy as np

import unriddle
from unriddle.engine.solver import Solver
from unriddle.engine.workspace import Workspace
from unriddle.search.options import Options
from unriddle.search.problem import Problem


def solver_for(spec, layout):
    game = unriddle.load_game(spec)
    problem = Problem(game, "reveal", False, np.arange(game.secret_count), None)
    return Solver(problem, Workspace(problem, layout), Options())


def labels_of(c, members):
    return np.array([c.matrix[start : start + c.submatrices[0]["width"]] for start in c.rows[0, members]])
