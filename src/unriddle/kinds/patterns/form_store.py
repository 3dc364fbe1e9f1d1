"""The data that the kernels for patterns work on.

A *clause* is a row of explicit colours and stars, as a number in base `BASE`. A star is any of the `m` colours that no
guess has held yet. A *form* is a set of clauses in normal form: a *pattern* if it has a star, and otherwise *finite*. A
*question* is a row of colours and `EXTRA`, the additional colour, which no candidate holds.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, view

BASE = 16
EXTRA, STAR = BASE - 2, BASE - 1
MAX_CLAUSES = 1024
LEVELS = 12
TOTAL, WORST = 0, 1
"""The measures, as indices of `Form.cost`."""

STATE = np.dtype(
    [
        ("pegs", np.int64),
        ("repeats", np.int64),
        ("ample", np.int64),  # this many dead colours can spell every question
        ("forms", np.int64),
        ("patterns", np.int64),
        ("full", np.int64),  # something did not fit, so no result counts
        ("found", np.int64),  # `best` holds an image
    ]
)

FORM = np.dtype(
    [
        ("start", np.int64),
        ("number", np.int32),  # among the patterns, or -1
        ("size", np.int16),
        ("colours", np.int16),  # explicit ones
        ("dead", np.int16),  # colours that its questions may use as `EXTRA`, up to `ample`
        ("cost", np.int16, 2),  # of a finite form; 0 until known
    ],
    align=True,
)


class FormStore(NamedTuple):
    """Every form met so far, each once. Form 0 is the empty set."""

    state: Any  # STATE
    digits: Array  # uint8[code, peg]
    places: Array  # int64[peg]
    replies: Array  # uint8[clause, question]: black * (pegs + 1) + white
    questions: Array  # uint16[rank]: those without `STAR` that the game allows, by their greatest explicit colour
    ends: Array  # int64[colours]: how many of them need no more explicit colours
    extras: Array  # uint8[code]: the dead colours that it takes
    forms: Array  # FORM[form]
    clauses: Array  # uint16[]
    slots: Array  # int32[a power of two]: forms by hash
    patterns: Array  # int32[number]: its form
    # Scratch for normal forms
    rows: Array  # uint8[clause, peg]
    signatures: Array  # uint64[depth, BASE + peg]
    names: Array  # int64[BASE + peg]
    image: Array  # uint16[clause]
    best: Array  # uint16[clause]
    redundant: Array  # bool[code]: a symmetry maps this question to a lesser one
    # Scratch for splitting
    cells: Array  # uint16[level, label, clause]
    sizes: Array  # int64[level, label]
    bounds: Array  # uint16[level, rank]
    extended: Array  # uint16[fresh, clause]


def new_store(pegs: int, repeats: bool, room: int) -> FormStore:
    """With room for about `room` forms, a power of two. The system supplies pages as they are used."""
    places, labels = BASE ** np.arange(pegs, dtype=np.int64)[::-1], pegs * (pegs + 1) + 1
    digits = (np.arange(BASE**pegs)[:, None] // places % BASE).astype(np.uint8)
    explicit = np.where(digits < EXTRA, digits.astype(np.int64), -1 - np.arange(pegs))
    allowed = (digits != STAR).all(axis=1) & (digits != EXTRA).any(axis=1)
    if not repeats:
        allowed &= (np.diff(np.sort(explicit, axis=1), axis=1) != 0).all(axis=1)
    needs = explicit.max(axis=1) + 1
    questions = np.flatnonzero(allowed)[np.argsort(needs[allowed], kind="stable")]
    state = np.zeros(1, STATE)[0]
    state["pegs"], state["repeats"], state["forms"] = pegs, repeats, 1
    state["ample"] = min(pegs - 1, 1 if repeats else pegs)
    store = FormStore(
        state=state,
        digits=digits,
        places=places.copy(),
        replies=np.zeros((len(digits), len(digits)), np.uint8),
        questions=questions.astype(np.uint16),
        ends=np.searchsorted(needs[questions], np.arange(BASE), "right"),
        extras=np.minimum((digits == EXTRA).sum(axis=1), state["ample"]).astype(np.uint8),
        forms=np.zeros(room, FORM),
        clauses=np.zeros(24 * room, np.uint16),
        slots=np.zeros(2 * room, np.int32),
        patterns=np.zeros(1 << 15, np.int32),
        rows=np.zeros((MAX_CLAUSES, pegs), np.uint8),
        signatures=np.zeros((BASE + pegs + 2, BASE + pegs), np.uint64),
        names=np.zeros(BASE + pegs, np.int64),
        image=np.zeros(MAX_CLAUSES, np.uint16),
        best=np.zeros(MAX_CLAUSES, np.uint16),
        redundant=np.zeros(len(digits), np.bool_),
        cells=np.zeros((LEVELS, labels, MAX_CLAUSES), np.uint16),
        sizes=np.zeros((LEVELS, labels), np.int64),
        bounds=np.zeros((LEVELS, len(questions)), np.uint16),
        extended=np.zeros((pegs + 1, MAX_CLAUSES), np.uint16),
    )
    store.forms[0]["number"] = -1
    _score(store.digits, store.replies)
    return store


@entry
def _score(digits: Array, replies: Array) -> None:
    """Fill `replies`. No question holds a star and no clause the additional colour, so neither ever matches."""
    pegs = digits.shape[1]
    for clause in range(len(digits)):
        for question in range(len(digits)):
            black = shared = taken = 0
            for peg in range(pegs):
                black += digits[clause, peg] == digits[question, peg]
                for other in range(pegs):
                    if digits[clause, other] == digits[question, peg] and not taken >> other & 1:
                        shared, taken = shared + 1, taken | 1 << other
                        break
            replies[clause, question] = black * pegs + shared


@view
def clauses_of(s: FormStore, form: int) -> Array:
    return s.clauses[s.forms[form].start : s.forms[form].start + s.forms[form].size]


@inline
def partition(s: FormStore, level: int, clauses: Array, question: int) -> None:
    """Sort the clauses into `s.cells` and `s.sizes` by their reply. The last label is the win."""
    sizes = s.sizes[level]
    sizes[:] = 0
    for clause in clauses:
        label = s.replies[clause, question]
        s.cells[level, label, sizes[label]] = clause
        sizes[label] += 1
