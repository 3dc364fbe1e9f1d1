"""The checker's own view of a game. Only the lists of secrets and guesses come from elsewhere."""

from collections.abc import Sequence

import numpy as np

from unriddle.errors import InputError, InvalidCertificateError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.codes.code_game import CodeGame
from unriddle.games.game import Game, require_plain
from unriddle.games.stored.stored_game import StoredGame
from unriddle.games.tables.table_game import TableGame
from unriddle.jit import entry

PEGS, BLACK, JOTTO, SLOTS, TILES, SLOT_COUNTS = range(6)
_RULES = "pegs", "black", "jotto", "slots", "tiles", "slot-counts"
_MAX_SECRETS, _MAX_ENTRIES = 65_535, 1 << 31


def require_covered(game: Game) -> None:
    if not isinstance(game, CodeGame | TableGame | StoredGame) or getattr(game, "hard", False):
        raise InputError(
            "Certificates cover peg, word and table games and games from a function, without lies or hard mode, "
            f"so not {game.spec}."
        )
    require_plain(game, "A certificate")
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
        self.own = np.full(len(secrets), -1)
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
            self.own = np.array([places.get(secret, -1) for secret in secrets])

        matrix, replies = np.zeros((len(guesses), len(secrets)), np.uint16), np.zeros(len(secrets), np.int64)
        for number, guess in enumerate(guesses):
            if codes:
                _score(_RULES.index(codes.rule), self._guesses[number], self._secrets, replies)
            else:  # the replies are the game's data
                replies = np.array([game.unchecked_reply(guess, secret) for secret in secrets])
            matrix[number] = (1 + np.unique(replies, return_inverse=True)[1]) * (self.own != number)
        self.matrix = matrix.T.astype(np.min_scalar_type(matrix.max()), order="C")
        """[secret, guess]: 0 for a win. Otherwise two secrets have the same label iff they give the same reply."""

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


def _find(rows: Array, among: Array) -> Array:
    """[row]: its place in `among`, or -1."""
    rows, among = (np.ascontiguousarray(side, ">u2").view(f"V{2 * side.shape[1]}").ravel() for side in (rows, among))
    order = np.argsort(among)
    places = order[np.searchsorted(among, rows, sorter=order) % len(among)]
    return np.where(among[places] == rows, places, -1)


@entry
def _score(rule: int, guess: Array, secrets: Array, replies: Array) -> None:
    """A number for each secret's reply. Pegs in place are matched first, then the others from the left."""
    for number, secret in enumerate(secrets):
        black = white = tiles = matched = 0
        for peg in range(len(guess)):
            if guess[peg] == secret[peg]:
                black, matched = black + 1, matched | 1 << peg
        for peg in range(len(guess)):
            tile = 2 * (guess[peg] == secret[peg])
            for other in range(len(guess)):
                if (
                    not tile
                    and guess[peg] == secret[other]
                    and (rule in (SLOTS, SLOT_COUNTS) or not matched >> other & 1)
                ):
                    tile, white, matched = 1, white + 1, matched | 1 << other
            tiles = 3 * tiles + tile
        if rule in (SLOTS, TILES):
            replies[number] = tiles
        else:
            replies[number] = black if rule == BLACK else black + white if rule == JOTTO else 100 * black + white
