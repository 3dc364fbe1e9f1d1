"""A lemma says: these candidates, with `left` guesses allowed, cost at least `bound`.

It holds if each legal guess reaches the bound, by the rules of `bounds.py`. Those rely on other lemmas, which may be
checked later or by another thread. That is no circle. A lemma about any guess relies only on smaller sets, since wasted
guesses are skipped, and no lemma relies on one about an `only` guess. So if all pass, all are true, by induction.
"""

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.proofs.checker.bounds import bound_guess, survey
from unriddle.proofs.checker.ledger import ANY, IMPOSSIBLE, Ledger, enter, next_start

HOLDS, MALFORMED, FALSE_SYMMETRY = -1, -2, -3


@entry
def read_lemmas(book: Ledger, numbers: Array, named: Array, ends: Array) -> tuple[int, int]:
    """Enter the lemmas that `numbers` spell, unchecked. Return `HOLDS` or a fault, and how much of `named` is filled.

    `named` gets their symmetries, and `ends[lemma]` counts those of all the lemmas up to that one.
    """
    at = filled = 0
    while at < len(numbers):
        if at + 5 > len(numbers) or book.used[0] == len(book.lemmas):
            return MALFORMED, 0
        bound, left, only, count, size = numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]
        start = next_start(book)
        if not (0 <= count <= len(numbers) and 2 - book.reveal <= size <= len(book.members) - start):
            return MALFORMED, 0
        if at + 5 + count + size > len(numbers) or left < ANY or not ANY <= only < book.guesses or bound < ANY:
            return MALFORMED, 0
        members, secret = book.members[start : start + size], -1
        for rank, gap in enumerate(numbers[at + 5 + count : at + 5 + count + size]):
            if not 0 <= gap < len(book.weights) - 1 - secret:
                return MALFORMED, 0
            secret = members[rank] = secret + 1 + gap
        for symmetry in numbers[at + 5 : at + 5 + count]:
            if only != ANY or not 0 <= symmetry < len(book.secret_images) or not _keeps(book, symmetry, members):
                return FALSE_SYMMETRY, 0
            named[filled], filled = symmetry, filled + 1
        number = enter(book, members, left, only, IMPOSSIBLE if bound == ANY else min(bound, IMPOSSIBLE))
        ends[number], at = ends[number - 1] + count, at + 5 + count + size
    return HOLDS, filled


@inline
def _keeps(book: Ledger, symmetry: int, members: Array) -> bool:
    """Whether the symmetry maps the candidates onto themselves, each to one of equal weight."""
    keeps = True
    for member in members:
        book.seen[member] = True
    for member in members:
        image = book.secret_images[symmetry, member]
        keeps = keeps and image >= 0 and book.seen[image] and book.weights[image] == book.weights[member]
    for member in members:
        book.seen[member] = False
    return keeps


@entry
def check_lemmas(
    book: Ledger, named: Array, ends: Array, start: int, stop: int, part: int, parts: int
) -> tuple[int, int]:
    """Check one of `parts` shares of the guesses of some lemmas. Return a lemma and its unproved guess, or `HOLDS`."""
    for number in range(start, stop):
        lemma = book.lemmas[number]
        if not lemma.left:  # there is no strategy, so every bound holds
            continue
        members = book.members[lemma.start : lemma.start + lemma.size]
        count, branches = survey(book, members, lemma.left, lemma.only, lemma.bound)
        count = drop_images(book, count, named[ends[number - 1] : ends[number]])
        for guess in book.live[count * part // parts : count * (part + 1) // parts]:
            if bound_guess(book, members, lemma.left, guess, lemma.bound, branches)[0] < lemma.bound:
                return number, guess
    return 0, HOLDS


@kernel
def drop_images(book: Ledger, count: int, symmetries: Array) -> int:
    """Drop each live guess to which the symmetries lead from one that is kept: it costs the same. Return the rest."""
    if not len(symmetries):
        return count
    kept = done = found = 0
    for guess in book.live[:count]:
        if not book.seen[guess]:
            book.live[kept], book.reached[found], book.seen[guess] = guess, guess, True
            kept, found = kept + 1, found + 1
        while done < found:
            for symmetry in symmetries:
                image = book.guess_images[symmetry, book.reached[done]]
                if not book.seen[image]:
                    book.reached[found], book.seen[image], found = image, True, found + 1
            done += 1
    book.seen[:] = False
    return kept
