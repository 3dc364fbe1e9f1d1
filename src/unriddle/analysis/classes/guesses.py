"""Classes of equivalent guesses after a history."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from unriddle.analysis.classes.orbits import Orbits
from unriddle.analysis.classes.partitions import least_by_partition
from unriddle.errors import InputError, unknown
from unriddle.games.game import Game
from unriddle.games.history import TypedHistory, parse_rows, replied
from unriddle.games.lies import require_truth
from unriddle.games.load import GameLike, load_game
from unriddle.kinds.contradictions import find_candidates
from unriddle.results import Displayed

Equivalence: TypeAlias = Literal["constraint", "colour", "partition"]


@dataclass(frozen=True, repr=False)
class GuessClass(Displayed):
    members: tuple[str, ...]
    """In the game's order."""

    @property
    def guess(self) -> str:
        """The least member."""
        return self.members[0]

    @property
    def size(self) -> int:
        return len(self.members)


@dataclass(frozen=True)
class Permutation:
    pegs: tuple[int, ...]
    """For each peg, the place that it moves to. Places count from 1."""
    colours: Mapping[str, str]
    """For each symbol, the symbol that replaces it."""


@dataclass(frozen=True, repr=False)
class Classes(Displayed):
    game: Game
    by: Equivalence
    candidates: int
    classes: tuple[GuessClass, ...] = field(repr=False)
    """In the order of their least guesses."""
    _orbits: Orbits | None = field(repr=False, compare=False)

    @property
    def count(self) -> int:
        return len(self.classes)

    def class_of(self, guess: str) -> GuessClass:
        guess = self.game.parse_guess(guess)
        for found in self.classes:
            if guess in found.members:
                return found
        raise InputError(f"The rules forbid {guess} after this history.")

    def permutation(self, source: str, target: str) -> Permutation | None:
        """A permutation that takes the guess `source` to `target`, or None if they are not equivalent."""
        if self._orbits is None:
            raise InputError("Classes by partition rest on no permutation. Use constraint or colour.")
        if self.class_of(source) is not self.class_of(target):
            return None
        images = self._orbits.between(
            *(self.game.reply_matrix.guess_numbers[self.game.parse_guess(g)] for g in (source, target))
        )
        assert images is not None
        symbols = self._orbits.symmetry.symbols
        colours = {symbol: symbols[image] for symbol, image in zip(symbols, images.colours, strict=True)}
        return Permutation(tuple(peg + 1 for peg in images.pegs), colours)


def classes(game: GameLike, history: TypedHistory = (), *, by: Equivalence | None = None) -> Classes:
    """Sort the next guesses into classes. The rows of `history` are such as `"1122"` or `"1122=1A0B"`.

    - `constraint`: a permutation of pegs and colours that fixes every earlier guess takes one to the other.
    - `colour`: they differ by a permutation of the colours not yet guessed and of those known to be absent.
    - `partition`: they split the candidates into the same cells.

    The default is `constraint` where there are pegs and colours, and otherwise `partition`.
    Raises `ContradictionError` if no secret fits the replies.
    """
    game = load_game(game)
    require_truth(game, "`classes` takes every reply for true")
    if by is None:
        by = "partition" if game.symmetries is None else "constraint"
    if by not in get_args(Equivalence):
        raise unknown("equivalence", str(by), get_args(Equivalence))
    rows = parse_rows(game, history)
    guesses, candidates = game.guesses, find_candidates(game, rows)
    if by == "partition":
        orbits, least = None, least_by_partition(game, candidates)
    elif game.symmetries is None:
        raise InputError(f"{game.spec} has no pegs and colours to permute, so class its guesses by partition.")
    else:
        guessed = [guesses.index(guess) for guess, _ in rows]
        orbits = Orbits(game.symmetries, guessed, candidates, move_pegs=by == "constraint")
        least = orbits.least()

    members, known = defaultdict(list), replied(rows)
    for guess, number in zip(guesses, least.tolist(), strict=True):
        if game.objection(guess, known) is None:
            members[number].append(guess)
    return Classes(game, by, len(candidates), tuple(GuessClass(tuple(each)) for each in members.values()), orbits)
