"""Results as JSON values, for the command and the explorer alike. It imports no search, so help stays quick."""

from collections.abc import Callable
from dataclasses import asdict
from fractions import Fraction
from typing import TYPE_CHECKING

from unriddle.errors import ContradictionError, InvalidStrategyError, NoStrategyError, Option, UnriddleError

if TYPE_CHECKING:
    from unriddle.advice.grade import Grade
    from unriddle.advice.result import Advice
    from unriddle.kinds.ranking import RankedGuess, Ranking
    from unriddle.search.solution import Solution
    from unriddle.strategy.verifier.replay import Score
    from unriddle.weighing import Weighed

LISTED = 30
"""Advice names its candidates if they are no more than this."""


def error_fields(error: UnriddleError, name_option: Callable[[Option], str] = str) -> dict[str, object]:
    fields: dict[str, object] = {"error": error.worded(name_option)}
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


def score_fields(score: "Score") -> dict[str, object]:
    return {
        "secrets": score.secrets,
        "total": _plain(score.total),
        "average": None if score.average is None else float(score.average),
        "average_exact": None if score.average is None else str(score.average),
        **weight_fields(score),
        "worst": score.worst,
        **_cost_fields(score),
        "distribution": {str(guesses): count for guesses, count in score.distribution.items()},
    }


def weight_fields(result: "Weighed") -> dict[str, object]:
    return {"weighted": result.weighted} | ({"weights_rounded": True} if result.weights_rounded else {})


def _cost_fields(result: "Score | Advice | RankedGuess") -> dict[str, object]:
    return {} if result.cost is None else {"cost": str(result.cost), "worst_cost": str(result.worst_cost)}


def _chance_fields(result: "Solution | Advice") -> dict[str, object]:
    return {"wins": result.wins, "chance": _plain(result.chance)}


def solution_fields(solution: "Solution") -> dict[str, object]:
    return {
        "game": solution.game.spec,
        "objective": solution.objective,
        "goal": solution.strategy.goal,
        **score_fields(solution.score),
        **({} if solution.wins is None else {"within": solution.within, **_chance_fields(solution)}),
        "first": solution.first,
        "optimal": solution.optimal,
        "lower_bound": _plain(solution.lower_bound),
        "seconds": round(solution.seconds, 4),
        "nodes": solution.nodes,
    }


def advice_fields(advice: "Advice") -> dict[str, object]:
    return {
        "game": advice.game.spec,
        "candidates": advice.count,
        "remaining": advice.candidates if 0 < len(advice.candidates) <= LISTED else None,
        "answer": advice.answer,
        "guess": advice.guess,
        "total": _plain(advice.total),
        "average": None if advice.average is None else float(advice.average),
        "average_exact": None if advice.average is None else str(advice.average),
        **weight_fields(advice),
        "worst": advice.worst,
        **_cost_fields(advice),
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
        **({"boards": [*map(_board_fields, advice.boards)]} if advice.boards else {}),
    }


def ranking_fields(ranking: "Ranking") -> dict[str, object]:
    return {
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


def _ranked_fields(row: "RankedGuess") -> dict[str, object]:
    names = "guess", "total", "average", "worst", "regret", "lower_bound", "optimal", "is_candidate"
    chance = {} if row.chance is None else {"wins": row.wins, "chance": _plain(row.chance)}
    return {name: _plain(getattr(row, name)) for name in names} | _cost_fields(row) | chance


def _board_fields(words: tuple[str, ...]) -> dict[str, object]:
    return {"candidates": len(words), "remaining": words if len(words) <= LISTED else None}


def _turn_fields(advice: "Advice") -> dict[str, object]:
    return {
        "turns_left": advice.turns_left,
        "chance": _plain(advice.chance),
        "basis": advice.basis,
        "letters": advice.letters,
        "notices": advice.notices,
    }


def _doubt_fields(advice: "Advice") -> dict[str, object]:
    layers = [
        {
            "lies": layer.lies,
            "candidates": layer.count,
            "remaining": layer.candidates if len(layer.candidates) == layer.count <= LISTED else None,
        }
        for layer in advice.layers
    ]
    return {"layers": layers, "doubts": [*map(asdict, advice.doubts)]}


def grade_fields(result: "Grade") -> dict[str, object]:
    moves = [{key: _plain(value) for key, value in vars(move).items()} for move in result.moves]
    summary = {"finished": result.finished, "par": _plain(result.par), "length": result.length}
    return {"game": result.game.spec, **summary, **weight_fields(result), "moves": moves} | (
        {"notices": result.notices} if result.notices else {}
    )


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Fraction) else value
