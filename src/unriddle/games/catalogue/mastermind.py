"""Relatives of Mastermind."""

import itertools
import re
from collections.abc import Sequence

from unriddle.errors import InputError
from unriddle.games.catalogue.sizes import option
from unriddle.games.logic.builder import GameBuilder, SymbolMapping
from unriddle.games.logic.formula import Formula, Variable, all_of, any_of, at_least, at_most, exactly
from unriddle.games.spec import Spec


class _Code:
    def __init__(self, spec: Spec, usual: str) -> None:
        found = re.fullmatch(r"([1-8])x([2-9])", (spec.argument or usual).lower())
        if not found:
            raise InputError(f"{spec.family} takes 1 to 8 pegs x 2 to 9 colours, as in {spec.family}:{usual}.")
        self.size, self.pegs, self.colours = found[0], int(found[1]), [str(n) for n in range(1, int(found[2]) + 1)]
        self.game = GameBuilder(self.colours)
        self.holds: list[list[Variable]] = []
        self.at: list[SymbolMapping] = []
        for peg in range(1, self.pegs + 1):
            self.holds.append(self.game.variables(f"peg{peg}is{colour}" for colour in self.colours))
            self.game.constraint(exactly(1, *self.holds[-1]))
            self.at.append(self.game.mapping(f"Peg{peg}", self.holds[-1]))
        self.in_place = [at[peg] for peg, at in enumerate(self.at, 1)]


def string_matching(spec: Spec) -> tuple[str, GameBuilder]:
    code = _Code(spec, "4x4")
    guess = code.game.experiment("guess", code.pegs)
    for black in range(code.pegs + 1):
        guess.outcome(f"{black}A", exactly(black, *code.in_place), charged=black < code.pegs)
    return code.size, code.game


def with_sets(spec: Spec) -> tuple[str, GameBuilder]:
    code = _Code(spec, "3x3")
    each = option(spec, "colours", len(code.colours) - 1, 1, len(code.colours))
    sets = [range(1 + peg * each, 1 + (peg + 1) * each) for peg in range(code.pegs)]
    guess = code.game.experiment("guess", code.pegs * each, sorted=sets)
    hits = [any_of(*(at[place] for place in places)) for at, places in zip(code.at, sets, strict=True)]
    for black in range(code.pegs + 1):
        guess.outcome(f"{black}A", exactly(black, *hits))
    return code.size, code.game


def with_questions(spec: Spec) -> tuple[str, GameBuilder]:
    code, ask = _Code(spec, "4x4"), spec.choice("ask", ("colour", "place", "both", "none"))
    pegs, game = code.pegs, code.game
    guess, matched = game.experiment("guess", pegs), [_is_matched(code.at, place) for place in range(1, pegs + 1)]
    for black, common in itertools.combinations_with_replacement(range(pegs + 1), 2):
        if (black, common) != (pegs - 1, pegs):
            formula = exactly(black, *code.in_place) & exactly(common, *matched)
            guess.outcome(f"{black}A{common - black}B", formula, charged=black < pegs)
    for peg, holds in enumerate(code.holds if ask in ("colour", "both") else (), 1):
        question = game.experiment(f"colour at {peg}")
        for colour, variable in zip(code.colours, holds, strict=True):
            question.outcome(colour, variable, charged=True)
    if ask in ("place", "both"):
        question = game.experiment("where is", 1)
        for there in itertools.product((False, True), repeat=pegs):
            name = " ".join(str(peg) for peg in range(1, pegs + 1) if there[peg - 1]) or "nowhere"
            formula = all_of(*(at[1] if is_there else ~at[1] for at, is_there in zip(code.at, there, strict=True)))
            question.outcome(name, formula, charged=True)
    return code.size, game


def _is_matched(pegs: Sequence[SymbolMapping], place: int) -> Formula:
    """The secret holds this place's colour more often than the places before it do.

    Parameters cannot be compared, but two colours that occur in the secret are equal if one peg has both.
    """
    earlier = [any_of(*(at[other] & at[place] for at in pegs)) for other in range(1, place)]
    return any_of(*(at_least(k + 1, *(at[place] for at in pegs)) & at_most(k, *earlier) for k in range(place)))
