"""The patterns and their equations as text, in Peczarski's terms: n counts a pattern's explicit colours too."""

from collections.abc import Iterator

from unriddle.proofs.formulas.catalogue import Catalogue, Row
from unriddle.proofs.formulas.induction import fillings
from unriddle.proofs.formulas.polynomials import spell, through
from unriddle.proofs.formulas.shelf import EXTRA, STAR, TOTAL


def lines(catalogue: Catalogue, measure: int) -> Iterator[str]:
    """A new catalogue finds its patterns as it goes, so the first lines come at once."""
    number, numbers, colours = 0, catalogue.forms["number"], catalogue.forms["colours"]
    while number < catalogue.pattern_count:
        form = catalogue.pattern(number)
        clauses, explicit, splits = catalogue.clauses(form), int(colours[form]), catalogue.split_form(form)
        yield f"M{number} = " + " | ".join(map(_spell_row, catalogue.decode(clauses)))
        sizes = [int(catalogue.stars(clauses) @ fillings(catalogue.pegs, catalogue.repeats, m)) for m in range(5)]
        size = through([(explicit + m, count) for m, count in enumerate(sizes)])
        costs = catalogue.finite_costs(splits.cells, measure)
        for question, fresh, cells, finite in zip(
            catalogue.decode(splits.questions), splits.fresh.tolist(), splits.cells, costs, strict=True
        ):
            drops = [(numbers[cell], explicit + fresh - colours[cell]) for cell in cells if numbers[cell] >= 0]
            terms = [f"A{child}(n - {drop})" if drop else f"A{child}(n)" for child, drop in drops]
            if measure == TOTAL:
                right = " + ".join([*terms, spell((size[0] + int(finite.sum()), *size[1:]))])
            else:
                right = f"1 + max({', '.join([*terms, str(finite.max())])})"
            yield f"  {_spell_row(question)}: A{number}(n) = {right}"
        number += 1


def _spell_row(row: Row) -> str:
    return "(" + ",".join({STAR: "*", EXTRA: "a"}.get(colour, str(colour)) for colour in row) + ")"
