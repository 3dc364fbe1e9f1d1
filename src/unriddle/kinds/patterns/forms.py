"""Normal forms under permutations of pegs and explicit colours.

Signatures are refined until they tell all pegs and colours apart. Where they cannot, each way of breaking the tie is
tried. The least image is the normal form. It is always a true image, and forms are compared clause by clause, so an
unlucky signature could only leave two forms where one would do.
"""

import numpy as np

from unriddle.engine.kernels.cache import mix
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.kinds.patterns.form_store import BASE, EXTRA, STAR, FormStore, clauses_of

_ONE = np.uint64(1)


@kernel
def form_of(s: FormStore, clauses: Array, dead: int) -> int:
    """The form that is isomorphic to `clauses`. A new one is added to the store."""
    size, state = len(clauses), s.state
    if not size:
        return 0
    colours = _load(s, clauses)
    _branch(s, 1, size, colours, 0)
    hashed, starred = np.uint64(dead), False
    for i in range(size):
        hashed = mix(hashed + np.uint64(s.best[i]) + _ONE)
        for peg in range(state.pegs):
            starred |= s.rows[i, peg] == STAR
    at = np.int64(hashed >> _ONE) & (len(s.slots) - 1)
    while s.slots[at]:
        known = s.slots[at]
        if s.forms[known].size == size and s.forms[known].dead == dead and not _compare(clauses_of(s, known), s.best):
            return int(known)
        at = (at + 1) & (len(s.slots) - 1)

    new, start = state.forms, s.forms[state.forms - 1].start + s.forms[state.forms - 1].size
    if new == len(s.forms) or start + size > len(s.clauses) or state.patterns == len(s.patterns):
        state.full = 1
        return 0
    form, s.slots[at], state.forms = s.forms[new], new, new + 1
    form.start, form.size, form.colours, form.dead, form.number = start, size, colours, dead, -1
    for i in range(size):
        s.clauses[start + i] = s.best[i]
    if starred:
        form.number, s.patterns[state.patterns] = state.patterns, new
        state.patterns += 1
    return int(new)


@entry
def add_form(s: FormStore, clauses: Array, dead: int) -> int:
    return form_of(s, clauses, dead)


@kernel
def mark_redundant(s: FormStore, normal: Array) -> None:
    """Mark the questions that a symmetry of this normal form maps to lesser ones."""
    s.redundant[:] = False
    colours = _load(s, normal)
    for i in range(len(normal)):  # under their own names, so that a symmetry is found in those
        s.best[i] = normal[i]
        for peg in range(s.state.pegs):
            s.rows[i, peg] = s.digits[normal[i], peg]
    _branch(s, 1, len(normal), colours, 1)


@inline
def _load(s: FormStore, clauses: Array) -> int:
    """Fill `s.rows`, with the explicit colours numbered from 0. Return how many there are."""
    colours, names = 0, s.names
    names[:] = -1
    names[STAR] = STAR
    for i in range(len(clauses)):
        for peg in range(s.state.pegs):
            colour = s.digits[clauses[i], peg]
            if names[colour] < 0:
                names[colour], colours = colours, colours + 1
            s.rows[i, peg] = names[colour]
    for vertex in range(s.signatures.shape[1]):
        s.signatures[1, vertex] = mix(np.uint64(1 + (vertex >= STAR) + (vertex > STAR))) | _ONE
    s.state.found = 0
    return colours


@kernel
def _branch(s: FormStore, depth: int, size: int, colours: int, marking: int) -> None:
    own, pegs = s.signatures[depth], s.state.pegs
    tied = _refine(s, own, size, colours)
    if tied < 0:
        _finish(s, own, size, colours, marking)
        return
    for vertex in range(tied, BASE + pegs if tied >= BASE else colours):
        if own[vertex] != own[tied]:
            continue
        if tied < vertex < BASE and not marking and _are_twins(s, size, tied, vertex):
            continue
        for other in range(len(own)):
            s.signatures[depth + 1, other] = own[other]
        s.signatures[depth + 1, vertex] = mix(own[vertex] + np.uint64(depth)) | _ONE
        _branch(s, depth + 1, size, colours, marking)


@inline
def _refine(s: FormStore, own: Array, size: int, colours: int) -> int:
    """Return the first vertex of the tie to break, or -1 if there is none."""
    sums, pegs, before = s.signatures[0], s.state.pegs, BASE + s.state.pegs
    while True:
        sums[:] = 0
        for i in range(size):
            row = np.uint64(0)
            for peg in range(pegs):
                row += own[BASE + peg] * own[s.rows[i, peg]]
            row = mix(row)
            for peg in range(pegs):
                sums[s.rows[i, peg]] += row * own[BASE + peg]
                sums[BASE + peg] += row * own[s.rows[i, peg]]
        tied, ties = -1, 0
        for first, end in ((0, colours), (BASE, BASE + pegs)):
            for vertex in range(first, end):
                own[vertex] = mix(own[vertex] + sums[vertex]) | _ONE
                for other in range(first, vertex):
                    if own[other] == own[vertex]:
                        ties += 1
                        tied = other if tied < first or own[other] < own[tied] else tied
                        break
        if not ties or ties >= before:
            return tied
        before = ties


@inline
def _are_twins(s: FormStore, size: int, one: int, two: int) -> bool:
    """Whether swapping two colours changes nothing, so that breaking the tie at either gives the same images."""
    change = np.uint64(0)
    for i in range(size):
        code = swapped = 0
        for peg in range(s.state.pegs):
            colour = int(s.rows[i, peg])
            code = code * BASE + colour
            swapped = swapped * BASE + (two if colour == one else one if colour == two else colour)
        change += mix(np.uint64(code + 1)) - mix(np.uint64(swapped + 1))
    return bool(change == 0)


@kernel
def _finish(s: FormStore, own: Array, size: int, colours: int, marking: int) -> None:
    names, image, pegs = s.names, s.image[:size], s.state.pegs
    for first, end in ((0, colours), (BASE, BASE + pegs)):
        for vertex in range(first, end):
            names[vertex] = 0
            for other in range(first, end):
                names[vertex] += own[other] < own[vertex]
    for i in range(size):
        code, at = 0, i
        for peg in range(pegs):
            code += names[s.rows[i, peg]] * s.places[names[BASE + peg]]
        while at and image[at - 1] > code:
            image[at] = image[at - 1]
            at -= 1
        image[at] = code
    if marking:
        if not _compare(image, s.best):
            _mark_images(s, colours)
    elif not s.state.found or _compare(image, s.best) < 0:
        s.state.found = 1
        for i in range(size):
            s.best[i] = image[i]


@inline
def _mark_images(s: FormStore, colours: int) -> None:
    """Mark the questions that the symmetry in `s.names` makes lesser. Fresh colours are numbered by first use."""
    pegs, names = s.state.pegs, s.names
    for question in s.questions[: s.ends[min(colours + pegs, EXTRA)]]:
        moved = 0
        for peg in range(pegs):
            colour = s.digits[question, peg]
            moved += (names[colour] if colour < colours else colour) * s.places[names[BASE + peg]]
        s.redundant[question] |= renumbered(s, moved, colours)[0] < question


@inline
def renumbered(s: FormStore, question: int, colours: int) -> tuple[int, int]:
    """The question with its fresh colours in the order of their first use, and how many it has."""
    row, code, fresh = s.digits[question], 0, 0
    for peg in range(len(row)):
        name = int(row[peg])
        if colours <= name < EXTRA:
            earlier = 0
            while row[earlier] != row[peg]:
                earlier += 1
            name = colours + fresh if earlier == peg else code // s.places[earlier] % BASE
            fresh += earlier == peg
        code += name * s.places[peg]
    return code, fresh


@inline
def _compare(one: Array, other: Array) -> int:
    for i in range(len(one)):
        if one[i] != other[i]:
            return 1 if one[i] > other[i] else -1
    return 0
