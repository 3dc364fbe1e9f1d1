"""The patterns and their equations as text, in Peczarski's terms: n counts a pattern's explicit colours too."""

from collections.abc import Iterator

from unriddle.kinds.patterns.form_store import EXTRA, STAR, TOTAL
from unriddle.kinds.patterns.induction import fillings
from unriddle.kinds.patterns.inventory import Inventory, Row
from unriddle.proofs.formulas.polynomials import spell, through


def lines(inventory: Inventory, measure: int) -> Iterator[str]:
    """A new inventory finds its patterns as it goes, so the first lines come at once."""
    number, numbers, colours = 0, inventory.forms["number"], inventory.forms["colours"]
    while number < inventory.pattern_count:
        form = inventory.pattern(number)
        clauses, explicit, splits = inventory.clauses(form), int(colours[form]), inventory.split_form(form)
        yield f"M{number} = " + " | ".join(map(_spell_row, inventory.decode(clauses)))
        sizes = [int(inventory.stars(clauses) @ fillings(inventory.pegs, inventory.repeats, m)) for m in range(5)]
        size = through([(explicit + m, count) for m, count in enumerate(sizes)])
        costs = inventory.finite_costs(splits.cells, measure)
        for question, fresh, cells, finite in zip(
            inventory.decode(splits.questions), splits.fresh.tolist(), splits.cells, costs, strict=True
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
