"""Symmetries of the candidate set itself.

A permutation of pegs and colours that respects their kinds maps the guesses onto themselves and cells onto cells. So
it maps a strategy for a set to one of equal cost for the set's image. That gives two rules:

- A set may be cached under any image's fingerprint. `shape_fingerprint` picks one that isomorphic sets mostly share.
- If the set is its own image, a guess and its image are equally good, and only the lesser need be tried.

Signatures only suggest permutations. A poor one only costs time: a fingerprint is always that of a true image, with
the weights and answers, and a symmetry is used only after the image's fingerprint has been found equal to the set's.

A game without pegs and colours may have a `Pool` of permutations instead, which serves the second rule only.
"""

import numpy as np

from unriddle.engine.kernels.cache import mix, mix_again
from unriddle.engine.kernels.shapes import Pool, Shapes
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import flattened

_SIGNATURE, _NAME = 0, 1  # rows of `pegs` and `colours`
_ORDERED_FROM = 48  # members: a smaller set is solved about as quickly as its orders are compared
_HEAD, _NEXT, _TAKEN = 0, 1, 2  # rows of `classes`: each class of interchangeable colours is a rising linked list


@inline
def _sign(s: Shapes, members: Array) -> None:
    """Give each peg and colour a number that no permutation changes, from how often each colour stands on each peg."""
    counts, pegs, colours = s.counts, s.pegs[_SIGNATURE], s.colours[_SIGNATURE]
    flat = flattened(counts)
    for i in range(len(flat)):
        flat[i] = 0
    for member in members:
        for peg in range(len(pegs)):
            counts[s.secrets[member, peg], peg] += 1
    for peg in range(len(pegs)):
        pegs[peg] = s.peg_kinds[peg]
    for colour in range(len(colours)):
        total = s.colour_kinds[colour]
        for peg in range(len(pegs)):
            total += _scatter(counts[colour, peg])
        total = mix(total)
        for peg in range(len(pegs)):
            pegs[peg] += _scatter(counts[colour, peg]) * total
    for colour in range(len(colours)):
        total = s.colour_kinds[colour]
        for peg in range(len(pegs)):
            total += _scatter(counts[colour, peg]) * pegs[peg]
        colours[colour] = total


@inline
def _scatter(count: int) -> np.uint64:
    x = np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    return x ^ (x >> np.uint64(29))


@inline
def _rank(signatures: Array, i: int) -> np.uint64:
    rank = 0
    for j in range(len(signatures)):
        rank += (signatures[j] < signatures[i]) | ((signatures[j] == signatures[i]) & (j < i))
    return np.uint64(rank)


@inline
def image_code(s: Shapes, member: int) -> np.uint64:
    """Its tag and code, after its pegs get the place values, and its colours the names, that stand in `s`."""
    places, names = s.pegs[_NAME], s.colours[_NAME]
    number: np.uint64 = s.tags[member]
    for peg in range(len(places)):
        number += places[peg] * names[s.secrets[member, peg]]
    return number


@inline
def _image_fingerprint(s: Shapes, members: Array) -> tuple[np.uint64, np.uint64]:
    low = high = np.uint64(0)
    for member in members:
        number = image_code(s, member)
        low += mix(number)
        high += mix_again(number)
    return low, high


@kernel
def shape_fingerprint(s: Shapes, members: Array) -> tuple[np.uint64, np.uint64]:
    """The fingerprint of the image in which pegs and colours are sorted by kind, then by signature."""
    _sign(s, members)
    _name_by_signature(s)
    return _image_fingerprint(s, members)


@kernel
def choose_image(s: Shapes, members: Array) -> None:
    """Ready `image_code` for an image that more isomorphic sets share.

    Pegs with equal signatures take the order that gives the least sum of marks, and the colours are sorted by those.
    """
    _sign(s, members)
    _name_by_signature(s)
    signatures, places, colours = s.pegs[_SIGNATURE], s.pegs[_NAME], s.colours[_SIGNATURE]
    chosen, least = 0, ~np.uint64(0)
    for order in range(len(s.orders) if len(members) >= _ORDERED_FROM else 0):
        is_tie = True
        for peg in range(len(places)):
            is_tie &= signatures[s.orders[order, peg]] == signatures[peg]
        total = np.uint64(0)
        for colour in range(len(colours) if is_tie else 0):
            total += _mark(s, colour, order)
        if is_tie and total < least:
            chosen, least = order, total
    for colour in range(len(colours)):
        colours[colour] = _mark(s, colour, chosen)
    _name_colours(s)
    for peg in range(len(places)):
        signatures[peg] = places[s.orders[chosen, peg]]
    for peg in range(len(places)):
        places[peg] = signatures[peg]


@inline
def _mark(s: Shapes, colour: int, order: int) -> np.uint64:
    """A number for how often the colour stands on each peg, once the pegs have swapped their places by that order."""
    total = s.colour_kinds[colour]
    for peg in range(len(s.places)):
        total += mix(_scatter(s.counts[colour, peg]) + s.pegs[_NAME, s.orders[order, peg]])
    return mix(total)


@inline
def _name_by_signature(s: Shapes) -> None:
    pegs = s.pegs[_SIGNATURE]
    for peg in range(len(pegs)):
        pegs[peg] = (pegs[peg] >> np.uint64(8)) | (s.peg_kinds[peg] << np.uint64(56))
    for peg in range(len(pegs)):
        s.pegs[_NAME, peg] = s.places[_rank(pegs, peg)]
    _name_colours(s)


@inline
def _name_colours(s: Shapes) -> None:
    colours = s.colours[_SIGNATURE]
    for colour in range(len(colours)):
        colours[colour] = (colours[colour] >> np.uint64(8)) | (s.colour_kinds[colour] << np.uint64(56))
    for colour in range(len(colours)):
        s.colours[_NAME, colour] = _rank(colours, colour)


@kernel
def find_symmetries(s: Shapes, members: Array) -> int:
    """Fill `s.classes` and `s.maps` for `lesser_image`. Return the number of maps, or 0 if there is no symmetry."""
    if len(s.pool.guesses):
        return _keep_fixing(s.pool, members)
    _sign(s, members)
    names, head, after = s.colours[_NAME], s.classes[_HEAD], s.classes[_NEXT]
    for peg in range(len(s.places)):
        s.pegs[_NAME, peg] = s.places[peg]
    for colour in range(len(names)):
        names[colour], head[colour], after[colour] = colour, colour, -1
    own, joined = _image_fingerprint(s, members), False
    for colour in range(len(names)):
        for last in range(colour):
            if after[last] < 0 and _alike(s, colour, last):
                names[colour], names[last] = last, colour
                swappable = _image_fingerprint(s, members) == own
                names[colour], names[last] = colour, last
                if swappable:
                    head[colour], after[last], joined = head[last], colour, True
                    break
    found = 0
    for order in range(len(s.orders)):
        if _match_colours(s, s.orders[order]) and (order == 0 or _image_fingerprint(s, members) == own):
            s.maps[found, 0] = order
            for colour in range(len(names)):
                s.maps[found, 1 + colour] = head[names[colour]]
            found += 1
    return found if joined or found > 1 else 0


@kernel
def _keep_fixing(pool: Pool, members: Array) -> int:
    """List the permutations that map the members onto themselves, and return their number."""
    if len(members) == pool.spared[0]:
        return 0
    inside, kept, count = pool.inside, pool.kept, len(pool.kept)
    for member in members:
        inside[member] = 1
    for i in range(count):
        kept[i] = i
    for member in members:
        images, before, count = pool.secrets[member], count, 0
        for i in range(before):
            number = kept[np.uint64(count)] = kept[i]
            count += inside[images[number]] > 0
    for member in members:
        inside[member] = 0
    return count


@inline
def _alike(s: Shapes, a: int, b: int) -> bool:
    return bool(s.colours[_SIGNATURE, a] == s.colours[_SIGNATURE, b] and s.colour_kinds[a] == s.colour_kinds[b])


@kernel
def _match_colours(s: Shapes, order: Array) -> bool:
    """Set up the image in which peg `order[i]` moves to i, with colours renamed class by class so that counts agree."""
    names, head, after, taken = s.colours[_NAME], s.classes[_HEAD], s.classes[_NEXT], s.classes[_TAKEN]
    for peg in range(len(order)):
        if s.pegs[_SIGNATURE, order[peg]] != s.pegs[_SIGNATURE, peg]:
            return False
        s.pegs[_NAME, order[peg]] = s.places[peg]
    taken[:] = 0
    for colour in range(len(names)):
        if head[colour] != colour:
            continue
        target = -1
        for other in range(len(names)):
            fits = target < 0 and head[other] == other and not taken[other] and _alike(s, colour, other)
            for peg in range(len(order) if fits else 0):
                fits &= s.counts[other, peg] == s.counts[colour, order[peg]]
            if fits:
                target = other
        if target < 0:
            return False
        taken[target], source = 1, colour
        while source >= 0 and target >= 0:
            names[source] = target
            source, target = after[source], after[target]
        if source != target:
            return False
    return True


@inline
def lesser_image(s: Shapes, maps: int, guess: int) -> int:
    """The first map that takes the guess to a lesser one, or -1. A lesser code is left in `s.image`."""
    if len(s.pool.guesses):
        for m in range(maps):
            if s.pool.guesses[s.pool.kept[m], guess] < guess:
                return m
        return -1
    code, after, image = s.guesses[guess], s.classes[_NEXT], s.image
    for m in range(maps):
        order, heads, lesser = s.orders[s.maps[m, 0]], s.maps[m, 1:], False
        for peg in range(len(code)):
            # A colour met before keeps its name, and a new one takes the next of its class.
            source = code[order[peg]]
            name = np.int64(heads[source])
            for earlier in range(peg):
                if code[order[earlier]] == source:
                    name = np.int64(image[earlier])
                    break
                if image[earlier] == name:
                    name = np.int64(after[name])
            if name > code[peg] and not lesser:
                break
            image[peg], lesser = name, lesser or name < code[peg]
        if lesser:
            return m
    return -1
