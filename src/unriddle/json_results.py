"""`to_json`, and the JSON of the results that only the command shows."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from unriddle import json_output
from unriddle.errors import InputError, UnriddleError
from unriddle.json_output import score_fields

if TYPE_CHECKING:
    from unriddle.analysis.classes.guesses import Classes
    from unriddle.analysis.complete import Completion
    from unriddle.analysis.duel import BestReply, Duel
    from unriddle.analysis.equilibrium.mixtures import Equilibrium, TreeShare
    from unriddle.analysis.robustness import Robustness
    from unriddle.analysis.static.given import Decoding, StaticCheck
    from unriddle.analysis.static.smallest import StaticSet
    from unriddle.kinds.info import Info
    from unriddle.play.puzzles import Puzzle
    from unriddle.proofs.checker.check import Claim
    from unriddle.proofs.formulas.formula import Formula

Fields = dict[str, object]


def to_json(result: object) -> str:
    """The JSON that the command prints for a result or an error, without the name of any file that it would write."""
    return json.dumps(fields_of(result))


def fields_of(result: object) -> Fields:
    if isinstance(result, UnriddleError):
        return json_output.error_fields(result)
    for kind in type(result).__mro__:
        if kind.__module__.startswith("unriddle.") and kind.__name__ in _FIELDS:
            return _FIELDS[kind.__name__](result)
    raise InputError(f"to_json takes a result of solve, advise or the like, not a {type(result).__name__}.")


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
    }
    return vars(result) | plain | ({"reading": result.reading} if result.reading else {})


def _puzzle(puzzle: "Puzzle") -> Fields:
    clues = [f"{guess}={reply}" for guess, reply in puzzle.clues]
    seed = {} if puzzle.seed is None else {"seed": puzzle.seed}
    return {"game": puzzle.game.spec, "answers": puzzle.answers, "clues": clues, "redundant": puzzle.redundant, **seed}


def _static_set(found: "StaticSet") -> Fields:
    keys = "size", "guesses", "optimal", "lower_bound", "exhaustive", "seconds"
    return {"game": found.game.spec, **{key: getattr(found, key) for key in keys}}


def _static_check(check: "StaticCheck") -> Fields:
    fields = {"size": len(check.guesses), "guesses": check.guesses, "valid": check.valid}
    return {"game": check.game.spec, **fields, "confused": check.confused}


def _decoding(decoding: "Decoding") -> Fields:
    return {"game": decoding.game.spec, "answer": decoding.answer, "readings": [*map(asdict, decoding.readings)]}


# By the name of the class, so that one result does not import the modules of all others.
_FIELDS: dict[str, Callable[[Any], Fields]] = {
    "Advice": json_output.advice_fields,
    "BestReply": _best_reply,
    "Claim": _claim,
    "Classes": _classes,
    "Completion": _completion,
    "Decoding": _decoding,
    "Duel": _duel,
    "Equilibrium": _equilibrium,
    "Formula": _formula,
    "Grade": json_output.grade_fields,
    "Info": _info,
    "Puzzle": _puzzle,
    "Ranking": json_output.ranking_fields,
    "Robustness": _robustness,
    "Solution": json_output.solution_fields,
    "StaticCheck": _static_check,
    "StaticSet": _static_set,
}
