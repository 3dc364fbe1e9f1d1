"""The questions of a position, and the forms that each leaves."""

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline
from unriddle.kinds.patterns.form_store import EXTRA, STAR, FormStore, partition
from unriddle.kinds.patterns.forms import form_of, mark_redundant, renumbered


@entry
def split(
    s: FormStore, clauses: Array, colours: int, normal: bool, questions: Array, fresh: Array, cells: Array
) -> int:
    """List the questions, how many fresh colours each has, and the form for each reply but the win. Return how many.

    The clauses hold the explicit colours below `colours`. If they are a `normal` form, symmetric questions count once.
    """
    pegs, count = s.state.pegs, 0
    if colours + pegs > EXTRA:
        s.state.full = 1
        return 0
    s.redundant[:] = False
    if normal:
        mark_redundant(s, clauses)
    for more in range(pegs + 1):
        extended = s.extended[more, : _extend(s, clauses, colours, more)]
        for question in s.questions[s.ends[colours + more - 1] if more else 0 : s.ends[colours + more]]:
            if s.redundant[question] or renumbered(s, question, colours)[0] != question:
                continue
            partition(s, 0, extended, question)
            questions[count], fresh[count] = question, more
            for label in range(cells.shape[1]):
                cells[count, label] = form_of(s, s.cells[0, label, : s.sizes[0, label]], s.state.ample)
            count += 1
    return count


@inline
def _extend(s: FormStore, clauses: Array, colours: int, more: int) -> int:
    """Spell out `more` of the stars' colours, each star in every way. Return the number of clauses."""
    out, count, pegs = s.extended[more], 0, s.state.pegs
    for clause in clauses:
        for choices in range((more + 1) ** pegs):
            code, used, rest, fits = 0, 0, choices, True
            for peg in range(pegs):
                colour, choice, rest = int(s.digits[clause, peg]), rest % (more + 1), rest // (more + 1)
                if choice:
                    fits &= colour == STAR and (s.state.repeats > 0 or not used >> choice & 1)
                    colour, used = colours + choice - 1, used | 1 << choice
                code += colour * s.places[peg]
            if fits and count == len(out):
                s.state.full = 1
            elif fits:
                out[count], count = code, count + 1
    return count
