"""Find and prove the best strategy for deductive games.

The names here are the public interface. Each is imported on first use, so `import unriddle` costs almost nothing.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unriddle.analysis.advice import Advice as Advice
    from unriddle.analysis.advice import Choice as Choice
    from unriddle.analysis.advise import advise as advise
    from unriddle.analysis.classes import Classes as Classes
    from unriddle.analysis.classes import Equivalence as Equivalence
    from unriddle.analysis.classes import GuessClass as GuessClass
    from unriddle.analysis.classes import Permutation as Permutation
    from unriddle.analysis.classes import classes as classes
    from unriddle.analysis.codebreakers import random_guess as random_guess
    from unriddle.analysis.codemakers import devil_reply as devil_reply
    from unriddle.analysis.codemakers import draw_secret as draw_secret
    from unriddle.analysis.complete import Completion as Completion
    from unriddle.analysis.complete import Gap as Gap
    from unriddle.analysis.complete import complete as complete
    from unriddle.analysis.doubts import Doubt as Doubt
    from unriddle.analysis.doubts import Layer as Layer
    from unriddle.analysis.duel import BestReply as BestReply
    from unriddle.analysis.duel import Duel as Duel
    from unriddle.analysis.duel import best_reply as best_reply
    from unriddle.analysis.duel import duel as duel
    from unriddle.analysis.equilibrium import equilibrium as equilibrium
    from unriddle.analysis.equilibrium_file import save_equilibrium as save_equilibrium
    from unriddle.analysis.equilibrium_file import verify_equilibrium as verify_equilibrium
    from unriddle.analysis.grading import Grade as Grade
    from unriddle.analysis.grading import Move as Move
    from unriddle.analysis.grading import grade as grade
    from unriddle.analysis.info import Info as Info
    from unriddle.analysis.info import info as info
    from unriddle.analysis.mixtures import Equilibrium as Equilibrium
    from unriddle.analysis.mixtures import SecretShare as SecretShare
    from unriddle.analysis.mixtures import TreeShare as TreeShare
    from unriddle.analysis.puzzles import Puzzle as Puzzle
    from unriddle.analysis.puzzles import check_puzzle as check_puzzle
    from unriddle.analysis.puzzles import make_puzzle as make_puzzle
    from unriddle.analysis.robustness import Robustness as Robustness
    from unriddle.analysis.robustness import SecretClass as SecretClass
    from unriddle.analysis.robustness import codemaker as codemaker
    from unriddle.errors import ContradictionError as ContradictionError
    from unriddle.errors import InputError as InputError
    from unriddle.errors import InvalidCertificateError as InvalidCertificateError
    from unriddle.errors import InvalidStrategyError as InvalidStrategyError
    from unriddle.errors import NoStrategyError as NoStrategyError
    from unriddle.errors import NotFoundError as NotFoundError
    from unriddle.errors import Suspect as Suspect
    from unriddle.errors import TooLargeError as TooLargeError
    from unriddle.errors import UnriddleError as UnriddleError
    from unriddle.errors import Variant as Variant
    from unriddle.games.families import Family as Family
    from unriddle.games.families import Setting as Setting
    from unriddle.games.families import list_games as list_games
    from unriddle.games.game import Game as Game
    from unriddle.games.game import Goal as Goal
    from unriddle.games.load import load_game as load_game
    from unriddle.games.weights import Weights as Weights
    from unriddle.proofs.certificates.certify import certify as certify
    from unriddle.proofs.checker.check import Claim as Claim
    from unriddle.proofs.checker.check import check as check
    from unriddle.proofs.formulas.formula import Formula as Formula
    from unriddle.proofs.formulas.formula import equations as equations
    from unriddle.proofs.formulas.formula import formula as formula
    from unriddle.search.options import Heuristic as Heuristic
    from unriddle.search.options import Method as Method
    from unriddle.search.options import Objective as Objective
    from unriddle.search.options import Pruning as Pruning
    from unriddle.search.options import Scoring as Scoring
    from unriddle.search.solution import Interrupted as Interrupted
    from unriddle.search.solution import Progress as Progress
    from unriddle.search.solution import Solution as Solution
    from unriddle.search.solve import solve as solve
    from unriddle.search.static.given import Decoding as Decoding
    from unriddle.search.static.given import FalseReply as FalseReply
    from unriddle.search.static.given import Reading as Reading
    from unriddle.search.static.given import StaticCheck as StaticCheck
    from unriddle.search.static.given import check_static as check_static
    from unriddle.search.static.given import decode_static as decode_static
    from unriddle.search.static.smallest import StaticSet as StaticSet
    from unriddle.search.static.smallest import static as static
    from unriddle.strategy.convert import convert as convert
    from unriddle.strategy.storage import load_strategy as load_strategy
    from unriddle.strategy.storage import save_strategy as save_strategy
    from unriddle.strategy.tree import Leaf as Leaf
    from unriddle.strategy.tree import Node as Node
    from unriddle.strategy.tree import Strategy as Strategy
    from unriddle.strategy.verifier import Score as Score
    from unriddle.strategy.verify import verify as verify

_MODULES = {
    "analysis.advice": ("Advice", "Choice"),
    "analysis.advise": ("advise",),
    "analysis.classes": ("Classes", "Equivalence", "GuessClass", "Permutation", "classes"),
    "analysis.codebreakers": ("random_guess",),
    "analysis.codemakers": ("devil_reply", "draw_secret"),
    "analysis.complete": ("Completion", "Gap", "complete"),
    "analysis.doubts": ("Doubt", "Layer"),
    "analysis.duel": ("BestReply", "Duel", "best_reply", "duel"),
    "analysis.equilibrium": ("equilibrium",),
    "analysis.equilibrium_file": ("save_equilibrium", "verify_equilibrium"),
    "analysis.grading": ("Grade", "Move", "grade"),
    "analysis.info": ("Info", "info"),
    "analysis.mixtures": ("Equilibrium", "SecretShare", "TreeShare"),
    "analysis.puzzles": ("Puzzle", "check_puzzle", "make_puzzle"),
    "analysis.robustness": ("Robustness", "SecretClass", "codemaker"),
    "errors": (
        "ContradictionError",
        "InputError",
        "InvalidCertificateError",
        "InvalidStrategyError",
        "NoStrategyError",
        "NotFoundError",
        "Suspect",
        "TooLargeError",
        "UnriddleError",
        "Variant",
    ),
    "games.families": ("Family", "Setting", "list_games"),
    "games.game": ("Game", "Goal"),
    "games.load": ("load_game",),
    "games.weights": ("Weights",),
    "proofs.formulas.formula": ("Formula", "equations", "formula"),
    "proofs.certificates.certify": ("certify",),
    "proofs.checker.check": ("Claim", "check"),
    "search.options": ("Heuristic", "Method", "Objective", "Pruning", "Scoring"),
    "search.solution": ("Interrupted", "Progress", "Solution"),
    "search.solve": ("solve",),
    "search.static.given": ("Decoding", "FalseReply", "Reading", "StaticCheck", "check_static", "decode_static"),
    "search.static.smallest": ("StaticSet", "static"),
    "strategy.convert": ("convert",),
    "strategy.storage": ("load_strategy", "save_strategy"),
    "strategy.tree": ("Leaf", "Node", "Strategy"),
    "strategy.verifier": ("Score",),
    "strategy.verify": ("verify",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'unriddle' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"unriddle.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
