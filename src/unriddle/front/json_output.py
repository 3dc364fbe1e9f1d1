"""Results as JSON values, for the command and the explorer alike. It imports no search, so help stays quick."""

import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from unriddle.errors import ContradictionError, InputError, InvalidStrategyError, NoStrategyError, Option, UnriddleError
from unriddle.names import HUGE, figure

if TYPE_CHECKING:
    from unriddle.advice.grade import Grade
    from unriddle.advice.result import Advice
    from unriddle.analysis.classes.guesses import Classes
    from unriddle.analysis.complete import Completion
    from unriddle.analysis.duel import BestReply, Duel
    from unriddle.analysis.equilibrium.mixtures import Equilibrium, TreeShare
    from unriddle.analysis.robustness import Robustness
    from unriddle.analysis.static.given import Decoding, StaticCheck
    from unriddle.analysis.static.smallest import StaticSet
    from unriddle.games.game import Game
    from unriddle.kinds.details import Details
    from unriddle.kinds.game_info import Info
    from unriddle.kinds.ranking import RankedGuess, Ranking
    from unriddle.play.puzzles import Puzzle
    from unriddle.play.tasks import Task
    from unriddle.proofs.checker.check import Claim
    from unriddle.proofs.formulas.formula import Formula
    from unriddle.results import Weighed
    from unriddle.search.solution import Solution
    from unriddle.strategy.replay import Score

Fields = dict[str, object]

_TOTALS = "total", "lower_bound", "regret", "wins"
LISTED = 30
"""Advice names its candidates if they are no more than this."""


def to_json(result: object) -> str:
    """The JSON that the command prints for a result or an error, without the name of any file that it would write."""
    return json.dumps(fields_of(result))


def fields_of(result: object) -> Fields:
    if isinstance(result, UnriddleError):
        return error_fields(result)
    for kind in type(result).__mro__:
        if kind.__module__.startswith("unriddle.") and kind.__name__ in _FIELDS:
            return _FIELDS[kind.__name__](result)
    raise InputError(f"to_json takes a result of solve, advise or the like, not a {type(result).__name__}.")


def error_fields(error: UnriddleError, name_option: Callable[[Option], str] = str) -> Fields:
    fields: Fields = {"error": error.worded(name_option)}
    if error.place is not None and error.place.row is not None:
        fields["row"] = error.place.row
    if isinstance(error, InvalidStrategyError):
        fields["secret"] = error.secret
    if isinstance(error, NoStrategyError) and error.advice is not None:
        fields |= advice_fields(error.advice)
    if isinstance(error, ContradictionError):
        fields |= {
            "candidates": 0,
            "suspects": [*map(asdict, error.suspects)],
            "variants": [*map(asdict, error.variants)],
        }
    return fields


def score_fields(score: "Score") -> Fields:
    return {
        "secrets": score.secrets,
        "total": _plain(score.total),
        "average": None if score.average is None else float(score.average),
        "average_exact": None if score.average is None else str(score.average),
        **weight_fields(score),
        "worst": score.worst,
        **_cost_fields(score),
        **({} if score.risk is None else _risk_fields(score)),
        "distribution": {str(guesses): count for guesses, count in score.distribution.items()},
    }


def weight_fields(result: "Weighed") -> Fields:
    return {"weighted": result.weighted} | ({"weights_rounded": True} if result.weights_rounded else {})


def _cost_fields(result: "Score | Advice | RankedGuess") -> Fields:
    return {} if result.cost is None else {"cost": str(result.cost), "worst_cost": str(result.worst_cost)}


def _risk_fields(result: "Score | Advice") -> Fields:
    return {name: _plain(getattr(result, name)) for name in ("risk", "accuracy", "miss_cost")}


def _chance_fields(result: "Solution | Advice") -> Fields:
    return {"wins": result.wins, "chance": _plain(result.chance)}


def solution_fields(solution: "Solution") -> Fields:
    fields = {
        "game": solution.game.spec,
        "objective": solution.objective,
        "goal": solution.strategy.goal,
        **score_fields(solution.score),
        **({} if solution.wins is None else {"within": solution.within, **_chance_fields(solution)}),
        "first": solution.first,
        "optimal": solution.optimal,
        "lower_bound": _plain(solution.lower_bound),
        **({} if solution.least_cost is None else {"least_cost": float(solution.least_cost)}),
        "seconds": round(solution.seconds, 4),
        "nodes": solution.nodes,
    }
    return without_huge(solution.game, fields)


def advice_fields(advice: "Advice") -> Fields:
    fields = {
        "game": advice.game.spec,
        "candidates": advice.count,
        **({} if advice.likely is None else {"likely": advice.likely}),
        "remaining": advice.candidates if 0 < len(advice.candidates) <= LISTED else None,
        "answer": advice.answer,
        "guess": advice.guess,
        "total": _plain(advice.total),
        "average": None if advice.average is None else float(advice.average),
        "average_exact": None if advice.average is None else str(advice.average),
        **weight_fields(advice),
        "worst": advice.worst,
        **_cost_fields(advice),
        **({"steps": advice.steps} if advice.steps else {}),
        **(_risk_fields(advice) if advice.game.traits.has_risk else {}),
        **({"notes": advice.notes} if advice.notes else {}),
        "optimal": advice.optimal,
        "estimate": advice.estimate,
        "lower_bound": _plain(advice.lower_bound),
        "ties": advice.ties,
        "tied": advice.tied,
        "candidate": advice.candidate and asdict(advice.candidate),
        "alternatives": [*map(asdict, advice.alternatives)],
        "reason": advice.reason,
        "cells": advice.cells,
        "source": advice.source,
        "seconds": round(advice.seconds, 4),
        **({} if advice.game.traits.has_average else _doubt_fields(advice)),
        **({} if advice.game.traits.turns is None else _turn_fields(advice)),
        **({} if advice.within is None else {"within": advice.within, **_chance_fields(advice)}),
        **({"likeliest": dict(advice.likeliest)} if advice.likeliest else {}),
        **({} if advice.fits else nearest_fields(advice) | {"notices": advice.notices}),
        **({"boards": _board_fields(advice)} if advice.boards else {}),
    }
    return without_huge(advice.game, fields)


def nearest_fields(found: "Advice | Details") -> Fields:
    return {"fits": False, "nearest": [*map(asdict, found.nearest)], "nearest_count": found.nearest_count}


def ranking_fields(ranking: "Ranking") -> Fields:
    fields = {
        "game": ranking.game.spec,
        "objective": ranking.objective,
        "candidates": ranking.count,
        "guesses": [*map(_ranked_fields, ranking.guesses)],
        "best": ranking.best and _ranked_fields(ranking.best),
        **weight_fields(ranking),
        "optimal": ranking.optimal,
        "basis": ranking.basis,
        "notices": ranking.notices,
        "seconds": round(ranking.seconds, 4),
    }
    return without_huge(ranking.game, fields)


def _ranked_fields(row: "RankedGuess") -> Fields:
    names = "guess", "total", "average", "worst", "regret", "lower_bound", "optimal", "is_candidate"
    chance = {} if row.chance is None else {"wins": row.wins, "chance": _plain(row.chance)}
    risks = () if row.risk is None else ("risk", "accuracy")
    return {name: _plain(getattr(row, name)) for name in (*names, *risks)} | _cost_fields(row) | chance


def _board_fields(advice: "Advice") -> list[Fields]:
    boards: list[Fields] = [
        {"candidates": len(words), "remaining": words if len(words) <= LISTED else None} for words in advice.boards
    ]
    for board, likely in zip(boards, advice.likely_by_board, strict=False):
        board["likely"] = likely
    return boards


def _turn_fields(advice: "Advice") -> Fields:
    return {
        "turns_left": advice.turns_left,
        "chance": _plain(advice.chance),
        "basis": advice.basis,
        "letters": advice.letters,
        "notices": advice.notices,
    }


def _doubt_fields(advice: "Advice") -> Fields:
    layers = [
        {
            "lies": layer.lies,
            "candidates": layer.count,
            "remaining": layer.candidates if len(layer.candidates) == layer.count <= LISTED else None,
        }
        for layer in advice.layers
    ]
    return {"layers": layers, "doubts": [*map(asdict, advice.doubts)]}


def grade_fields(result: "Grade", with_best: bool = True) -> Fields:
    left_out = [] if with_best else ["best"]
    left_out += [] if any(move.likely for move in result.moves) else ["likely", "likely_remaining"]
    moves = [{key: _plain(value) for key, value in vars(move).items() if key not in left_out} for move in result.moves]
    summary = {"finished": result.finished, "par": _plain(result.par), "length": result.length}
    fields = {"game": result.game.spec, **summary, **weight_fields(result), "moves": moves} | (
        {"notices": result.notices} if result.notices else {}
    )
    return without_huge(result.game, fields)


def without_huge(game: "Game", fields: Mapping[str, object]) -> Fields:
    """On several boards, a count past 64 bits is rounded to a float. Such a total is null, and its average remains."""

    def fitted(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: fitted(key, part) for key, part in value.items()}
        if isinstance(value, list):
            return [fitted(name, part) for part in value]
        if name == "average_exact" and value and Fraction(value).numerator >= HUGE:
            return None
        if isinstance(value, int) and value >= HUGE:
            return float(figure(value)) if name not in _TOTALS and value < sys.float_info.max / 2 else None
        return value

    return {name: fitted(name, value) if game.traits.has_products else value for name, value in fields.items()}


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value


def _claim(claim: "Claim") -> Fields:
    names = "objective", "value", "worst", "goal", "max_guesses", "first", "consistent", "lemmas", "digest"
    return {
        "game": claim.game.spec,
        "source": claim.source,
        "matches": claim.matches,
        "secrets": claim.game.secret_count,
        "guesses": claim.game.guess_count,
        **{name: getattr(claim, name) for name in names},
        "weighted": claim.weights is not None,
        "weighting": claim.weighting,
        "total_weight": total_weight(claim),
    }


def total_weight(claim: "Claim") -> int:
    return claim.game.secret_count if claim.weights is None else sum(claim.weights)


def _classes(result: "Classes") -> Fields:
    return {
        "game": result.game.spec,
        "by": result.by,
        "candidates": result.candidates,
        "count": result.count,
        "classes": [{"guess": each.guess, "size": each.size, "members": each.members} for each in result.classes],
    }


def _robustness(result: "Robustness") -> Fields:
    return {
        "game": result.game.spec,
        "goal": result.goal,
        **score_fields(result.score),
        "classes": [vars(each) | {"mean": str(each.mean)} for each in result.classes],
        "best_by_least": [each.example for each in result.best_by_least],
        "best_by_mean": [each.example for each in result.best_by_mean],
    }


def _completion(result: "Completion") -> Fields:
    game = result.strategy.game
    gaps = [
        {
            "history": [f"{guess}={reply}" for guess, reply in gap.history],
            "candidates": gap.candidates,
            "guess": gap.guess,
            "total": gap.score.total,
            "worst": gap.score.worst,
        }
        for gap in result.gaps
    ]
    return {"game": game.spec, "goal": result.strategy.goal, **score_fields(result.score), "gaps": gaps}


def _duel(result: "Duel") -> Fields:
    chances = {"win": str(result.win), "draw": str(result.draw), "loss": str(result.loss)}
    flags: Fields = {"weighted": [score.weighted for score in result.scores]}
    if any(score.weights_rounded for score in result.scores):
        flags["weights_rounded"] = True
    return {**chances, "totals": [score.total for score in result.scores], **flags}


def _best_reply(reply: "BestReply") -> Fields:
    return _duel(reply.duel) | {"optimal": reply.optimal, "seconds": round(reply.seconds, 4)}


def _equilibrium(found: "Equilibrium") -> Fields:
    from unriddle.analysis.equilibrium.storage import class_fields

    return rule_fields(found) | {
        "value": None if found.value is None else str(found.value),
        "optimal": found.optimal,
        "lower_bound": str(found.lower_bound),
        "upper_bound": str(found.upper_bound),
        "classes": class_fields(found),
        "mixture": [
            {"probability": str(tree.probability), "first": opening_of(tree), "means": [*map(str, tree.means)]}
            for tree in found.mixture
        ],
        "seconds": round(found.seconds, 4),
    }


def rule_fields(found: "Equilibrium") -> Fields:
    rules = {"max_guesses": found.max_guesses, "consistent": found.consistent}
    return {"game": found.game.spec, "goal": found.goal, **rules}


def opening_of(tree: "TreeShare") -> str | None:
    return getattr(tree.strategy.tree, "guess", None)


def _formula(found: "Formula") -> Fields:
    names = "family", "pegs", "objective", "proved", "objections", "patterns", "equations", "period", "formulas"
    more = "floor", "latex", "earlier", "with_extra_colour"
    return {name: getattr(found, name) for name in (*names, *more)} | {"from": found.start}


def _info(result: "Info") -> Fields:
    plain = {
        "game": result.game.spec,
        "volumes": result.volumes and dict(result.volumes),
        "counterexample": result.counterexample and asdict(result.counterexample),
        "distinguishable": result.distinguishable,
        "groups": result.groups and asdict(result.groups),
    }
    fields = vars(result) | plain | ({"reading": result.reading} if result.reading else {})
    return without_huge(result.game, fields)


def _puzzle(puzzle: "Puzzle") -> Fields:
    clues = [f"{guess}={reply}" for guess, reply in puzzle.clues]
    seed = {} if puzzle.seed is None else {"seed": puzzle.seed}
    return {"game": puzzle.game.spec, "answers": puzzle.answers, "clues": clues, "redundant": puzzle.redundant, **seed}


def _task(task: "Task") -> Fields:
    return {key: _plain(value) for key, value in vars(task).items()}


def _static_set(found: "StaticSet") -> Fields:
    keys = "size", "guesses", "optimal", "lower_bound", "exhaustive", "seconds"
    return {"game": found.game.spec, **{key: _plain(getattr(found, key)) for key in keys}, **_panel_fields(found)}


def _panel_fields(panel: "StaticSet | StaticCheck") -> Fields:
    if panel.cost is None:
        return {}
    fields: Fields = {"cost": str(panel.cost), "steps": panel.steps, "unseparated": panel.unseparated}
    return fields | ({"accuracy": panel.accuracy, "notices": panel.notices} if panel.notices else {})


def _static_check(check: "StaticCheck") -> Fields:
    fields = {"size": len(check.guesses), "guesses": check.guesses, "valid": check.valid}
    return {"game": check.game.spec, **fields, "confused": check.confused, **_panel_fields(check)}


def _decoding(decoding: "Decoding") -> Fields:
    return {"game": decoding.game.spec, "answer": decoding.answer, "readings": [*map(asdict, decoding.readings)]}


# By the name of the class, so that one result does not import the modules of all others.
_FIELDS: dict[str, Callable[[Any], Fields]] = {
    "Advice": advice_fields,
    "BestReply": _best_reply,
    "Claim": _claim,
    "Classes": _classes,
    "Completion": _completion,
    "Decoding": _decoding,
    "Duel": _duel,
    "Equilibrium": _equilibrium,
    "Formula": _formula,
    "Grade": grade_fields,
    "Info": _info,
    "Puzzle": _puzzle,
    "Ranking": ranking_fields,
    "Robustness": _robustness,
    "Solution": solution_fields,
    "StaticCheck": _static_check,
    "StaticSet": _static_set,
    "Task": _task,
}
