"""The checker's own view of a game. Only the lists of secrets and guesses come from elsewhere."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from unriddle.errors import InputError, InvalidCertificateError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.attributes.attribute_game import AttributeGame
from unriddle.games.codes.code_game import CodeGame
from unriddle.games.game import Game, require_plain
from unriddle.games.stored.stored_game import StoredGame, require_carried
from unriddle.games.tables.table_game import TableGame
from unriddle.jit import entry, inline
from unriddle.jit.simd import LANES, stride_for

PEGS, BLACK, JOTTO, SLOTS, TILES, SLOT_COUNTS = range(6)
_RULES = "pegs", "black", "jotto", "slots", "tiles", "slot-counts"
_MAX_SECRETS, _MAX_ENTRIES = 65_535, 1 << 31
_SCATTER = 0x5851F42D4C957F2D


def require_covered(game: Game) -> None:
    if not isinstance(game, CodeGame | TableGame | AttributeGame | StoredGame) or getattr(game, "hard", False):
        raise InputError(
            "Certificates cover peg, word and table games and games from a function, without lies or hard mode, "
            f"so not {game.spec}."
        )
    require_plain(game, "A certificate")
    require_carried(game, "A certificate")
    if game.secret_count > _MAX_SECRETS or game.secret_count * game.guess_count > _MAX_ENTRIES:
        raise TooLargeError(
            f"A certificate takes at most {_MAX_SECRETS} secrets, and {_MAX_ENTRIES} pairs with guesses."
        )


class Rules:
    """Secrets are numbered by falling weight, and otherwise, like guesses, in the game's order."""

    def __init__(self, game: Game, weights: Sequence[int]) -> None:
        require_covered(game)
        self.order = np.argsort(-np.array(weights), kind="stable")
        self.weights = np.array(weights, np.int64)[self.order]
        secrets, guesses = [game.secrets[number] for number in self.order], game.guesses
        self.own = np.full(len(secrets), -1, np.int64)
        """[secret]: the guess that wins on it, or -1."""
        self._secrets = self._guesses = np.zeros((0, 0), np.int64)
        if codes := game.code_format:
            colours = {symbol: number for number, symbol in enumerate(codes.symbols)}
            self._colours = len(colours)
            self._secrets, self._guesses = (
                np.array([[colours[symbol] for symbol in codes.split(code)] for code in side])
                for side in (secrets, guesses)
            )
            self.own = _find(self._secrets, self._guesses)
        elif game.winning_reply is not None:
            places = {guess: number for number, guess in enumerate(guesses)}
            self.own = np.array([places.get(secret, -1) for secret in secrets], np.int64)

        matrix, replies = np.zeros((len(guesses), len(secrets)), np.uint16), np.zeros(len(secrets), np.int64)
        slots = np.zeros(4 << len(secrets).bit_length(), np.uint16)
        by_peg = np.ascontiguousarray(self._secrets.T, np.uint16)
        scratch = np.zeros((len(by_peg) + 1, len(secrets)), np.uint16)
        for number, guess in enumerate(guesses):
            if codes:
                _score(_RULES.index(codes.rule), self._guesses[number], by_peg, scratch, replies)
            else:  # the replies are the game's data
                texts = [game.unchecked_reply(guess, secret) for secret in secrets]
                replies[:] = np.unique(texts, return_inverse=True)[1]
            _label(replies, self.own, number, slots, matrix[number])
        # The type also holds the number of labels.
        self.padded = _aligned_ones(len(secrets), stride_for(len(guesses)), np.min_scalar_type(int(matrix.max()) + 1))
        """`matrix`, with rows that are filled up to whole vectors by guesses that tell nothing."""
        self.matrix = self.padded[:, : len(guesses)]
        """[secret, guess]: 0 for a win. Otherwise two secrets have the same label iff they give the same reply."""
        for at in range(0, len(guesses), 256):  # in strips, which stay in the processor's cache
            self.matrix[:, at : at + 256] = matrix[at : at + 256].T

    def images(self, pegs: Sequence[int], colours: Sequence[int]) -> tuple[Array, Array]:
        """Where each secret and each guess goes if peg i takes what stood on `pegs[i]`, and c becomes `colours[c]`.

        Whether two secrets give the same reply does not depend on the order of pegs or the names of colours. So if
        guesses go to guesses, a strategy for some candidates becomes one for their images. -1 is no secret.
        """
        length = self._guesses.shape[1]
        if not length or sorted(pegs) != list(range(length)) or sorted(colours) != list(range(self._colours)):
            raise InvalidCertificateError("A symmetry is not a permutation of this game's pegs and colours.")
        secrets, guesses = (_find(np.array(colours)[side[:, pegs]], side) for side in (self._secrets, self._guesses))
        if guesses.min() < 0:
            raise InvalidCertificateError("A symmetry turns a guess into something that is not one.")
        return secrets, guesses


def _aligned_ones(rows: int, columns: int, kind: np.dtype[Any]) -> Array:
    """Each vector of it lies within lines of the processor's cache, and not across them."""
    flat = np.ones(rows * columns + LANES, kind)
    start = -flat.ctypes.data % LANES // kind.itemsize
    return flat[start : start + rows * columns].reshape(rows, columns)


def _find(rows: Array, among: Array) -> Array:
    """[row]: its place in `among`, or -1."""
    places = np.zeros(len(rows), np.int64)
    _look_up(np.ascontiguousarray(rows), among, np.full(2 << len(among).bit_length(), -1), places)
    return places


@entry
def _look_up(rows: Array, among: Array, slots: Array, places: Array) -> None:
    for place in range(len(among)):
        slots[_slot_of(among[place], among, slots)] = place
    for number in range(len(rows)):
        places[number] = slots[_slot_of(rows[number], among, slots)]


@inline
def _slot_of(code: Array, among: Array, slots: Array) -> int:
    """The slot that holds the place of this code, or an empty one."""
    hashed = 0
    for colour in code:
        hashed = (hashed + colour + 1) * _SCATTER
    slot = (hashed >> 32) & (len(slots) - 1)
    while slots[slot] >= 0:
        same = True
        for peg in range(len(code)):
            same &= among[slots[slot], peg] == code[peg]
        if same:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@entry
def _label(replies: Array, own: Array, guess: int, slots: Array, labels: Array) -> None:
    """Number the replies from 1 as they first appear, so that common ones tend to get low labels. A win gets 0."""
    slots[:], count = 0, 0  # a slot holds 1 more than the first secret with some reply
    for secret in range(len(replies)):
        if own[secret] == guess:
            continue
        slot = np.uint64((replies[secret] * _SCATTER >> 32) & (len(slots) - 1))
        while slots[slot] and replies[np.uint64(slots[slot] - 1)] != replies[secret]:
            slot = np.uint64((np.int64(slot) + 1) & (len(slots) - 1))
        if not slots[slot]:
            slots[slot], labels[secret], count = secret + 1, count + 1, count + 1
        labels[secret] = labels[np.uint64(slots[slot] - 1)]


@entry
def _score(rule: int, guess: Array, secrets: Array, scratch: Array, replies: Array) -> None:
    """A number for each secret's reply. Pegs in place are matched first, then the others from the left.

    `secrets` has a row for each peg, so that each inner loop treats many secrets at once.
    """
    pegs, count = secrets.shape
    matched, tiles, reuses = scratch[:pegs], scratch[pegs], rule in (SLOTS, SLOT_COUNTS)
    for peg in range(pegs):
        colour = np.uint16(guess[peg])
        for secret in range(count):
            matched[peg, secret] = secrets[peg, secret] == colour
    # What a peg in place and a misplaced one add to the number, and what it is multiplied by before each peg.
    base, black, white = (3, 2, 1) if rule in (SLOTS, TILES) else (1, 1 if rule == JOTTO else 100, int(rule != BLACK))
    replies[:] = 0
    for peg in range(pegs):
        colour = np.uint16(guess[peg])
        for secret in range(count):
            tiles[secret] = 2 * (secrets[peg, secret] == colour)
        for other in range(pegs):
            for secret in range(count):
                is_free = (matched[other, secret] == 0) | reuses
                is_misplaced = (tiles[secret] == 0) & (secrets[other, secret] == colour) & is_free
                tiles[secret] |= is_misplaced
                matched[other, secret] |= is_misplaced
        for secret in range(count):
            replies[secret] = base * replies[secret] + black * (tiles[secret] == 2) + white * (tiles[secret] == 1)
