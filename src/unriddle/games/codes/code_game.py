"""What all games share whose secrets and guesses are rows of symbols, scored by one of the reply rules."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.codes.replies import RULES, Code
from unriddle.games.codes.slot_counts import SlotCounter
from unriddle.games.codes.spellings import echoed_guess, feedback_of
from unriddle.games.game import SHOWN_NAMES, Game, Neighbour
from unriddle.games.offers import Anagrams, PegCodes
from unriddle.games.reply_matrix import ReplyMatrix

if TYPE_CHECKING:
    from unriddle.games.codes.scoring import Scorer


class CodeGame(Game):
    def __init__(self, spec: str, rule: str, length: int, symbols: Code) -> None:
        self.spec, self.goal = spec, "reveal"
        self.rule, self.length, self.symbols = rule, length, symbols
        self._score = RULES[rule].score
        self.winning_reply = self._score("x" * length, "x" * length)

    def rules_in_words(self) -> list[str]:
        codes, lines = self.code_format, [describe_range(self)]
        if codes and not codes.is_words and len(self.symbols) <= SHOWN_NAMES:
            lines.append(f"A guess is {self.length} of the symbols {' '.join(self.symbols)}.")
        return [*lines, f"A reply is {RULES[self.rule].legend}."]

    @abstractmethod
    def _split(self, code: str) -> Code:
        """The symbols of a secret or a guess."""

    @property
    @abstractmethod
    def _secret_codes(self) -> Array:
        """[secret, peg]: an index into `symbols`."""

    @property
    @abstractmethod
    def _guess_codes(self) -> Array:
        """[guess, peg]: an index into `symbols`."""

    def _apply_rules(self, guess: str, secret: str) -> str:
        return self._score(self._split(guess), self._split(secret))

    def parse_reply(self, text: str) -> str:
        return RULES[self.rule].parse(feedback_of(text), self.length)

    def parse_reply_to(self, guess: str, text: str) -> str:
        reply = self.parse_reply(text)
        self._check_echo(guess, text)
        return reply

    def _check_echo(self, guess: str, text: str) -> None:
        """Refuse tiles that repeat another guess."""
        if self.rule in ("slots", "tiles") and (echo := echoed_guess(text)) and self._parse_played(echo) != guess:
            raise InputError(f"That reply is for {echo}, not for {guess}.")

    def replies_to(self, guess: str) -> Sequence[str]:
        return self._all_replies

    @cached_property
    def _all_replies(self) -> Sequence[str]:
        """The replies that any guess gets from any secret. Unless renumbered, a label always means the same reply."""
        if RULES[self.rule].reply_count(self.length) > limits.MAX_SEARCHED:
            raise TooLargeError(f"{self.spec} has too many replies to try each as a lie. Use shorter codes.")
        replies: dict[int, str] = {}
        for number, secret in enumerate(self.secrets):
            [row] = self.reply_matrix.labels(np.array([number]))
            for label in set(np.flatnonzero(np.bincount(row)).tolist()) - replies.keys():
                replies[label] = self.unchecked_reply(self.guesses[int(np.argmax(row == label))], secret)
            if len(replies) == self.reply_matrix.label_count:
                break
        return tuple(sorted(replies.values()))

    @abstractmethod
    def _scored_by(self, rule: str) -> tuple[Game, str | None]:
        """This game under another reply rule, and the spec of that where there is one."""

    def _scoring_neighbours(self) -> Iterator[Neighbour]:
        if self.rule in ("pegs", "tiles") and self.length <= limits.MAX_TILES:
            rule = "each position is judged alone, so that one symbol of the secret can be matched twice"
            yield Neighbour(rule, *self._scored_by("slot-counts" if self.rule == "pegs" else "slots"))
        if once := {"slots": "tiles", "slot-counts": "pegs"}.get(self.rule):
            yield Neighbour("each symbol of the secret is matched only once", *self._scored_by(once))
        swapped = "in place and misplaced are swapped throughout"
        if self.rule in ("pegs", "slot-counts"):
            yield Neighbour(swapped, self, typed=lambda reply: "{2}A{0}B".format(*reply[:-1].partition("A")))
        if self.rule in ("slots", "tiles"):
            yield Neighbour(swapped, self, typed=lambda reply: reply.translate(str.maketrans("GY", "YG")))


def describe_range(game: Game) -> str:
    size, matrix = game.secret_count, game.reply_matrix
    return f"There are {size:,} secrets, from {matrix.secret_at(0)} to {matrix.secret_at(size - 1)}."


_MOST_ANAGRAM_PEGS = 6  # more pegs have too many replies for the scan that uses anagrams
C = TypeVar("C", bound=CodeGame, covariant=True)


class CodeMatrix(ReplyMatrix[C]):
    @property
    def label_count(self) -> int:
        # Past 16 bits the scorer renumbers each guess's replies.
        count = RULES[self.game.rule].reply_count(self.game.length)
        return count if count <= limits.MAX_SEARCHED else max(self.game.secret_count + 1, 257)

    def fill(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        scorer = self._full_scorer if guesses is None else self._scorer(self.game._guess_codes[guesses])
        scorer.fill(out, self.game._secret_codes[secrets])

    @property
    def has_anagrams(self) -> bool:
        game = self.game
        return game.rule == "pegs" and game.length <= _MOST_ANAGRAM_PEGS and len(game.symbols) < 256

    @cached_property
    def anagrams(self) -> Anagrams | None:
        if not self.has_anagrams or self.peg_codes is None:
            return None
        from unriddle.games.codes.scoring import overlaps

        pegs, codes = self.game.length, np.sort(self.game._guess_codes)
        numbers = codes @ len(self.game.symbols) ** np.arange(pegs, dtype=np.int64)[::-1]
        return Anagrams(self.peg_codes, self._score, np.unique(numbers, return_inverse=True)[1], overlaps(pegs))

    def _score(self, secrets: Array, guesses: Array) -> Array:
        labels = np.empty((len(secrets), len(guesses)), self.label_type)
        self._scorer(guesses).fill(labels, secrets)
        return labels

    @property
    def peg_codes(self) -> PegCodes | None:
        game = self.game
        return PegCodes(game._secret_codes, game._guess_codes, len(game.symbols)) if game.rule == "pegs" else None

    def _likeness(self, guess: str, secrets: Array) -> Array:
        """Every rule sees only which pegs are in place, and how many of each guessed colour are matched."""
        if self.game.length > 31:  # two bits for each peg
            return secrets
        colours = [self.game.symbols.index(symbol) for symbol in self.game._split(guess)]
        columns = np.ascontiguousarray(self.game._secret_codes[secrets].T)
        likeness = np.zeros(len(secrets), np.int64)
        if self.game.rule == "pegs":  # it sees only the two sums
            played = np.array([*Counter(colours).items()], np.int32)
            matched = np.minimum((columns == played[:, :1, None]).sum(axis=1, dtype=np.int32), played[:, 1:])
            likeness += (columns == np.array(colours, np.int32)[:, None]).sum(axis=0) * (len(colours) + 1)
            likeness += matched.sum(axis=0)
            return likeness
        for column, colour in zip(columns, colours, strict=True):
            likeness = 2 * likeness + (column == colour)
        for colour, count in Counter(colours).items():
            likeness = (count + 1) * likeness + np.minimum((columns == colour).sum(axis=0), count)
        return likeness

    @cached_property
    def _full_scorer(self) -> "Scorer | SlotCounter":
        return self._scorer(self.game._guess_codes)

    def _scorer(self, guesses: Array) -> "Scorer | SlotCounter":
        if self.game.rule == "slot-counts":
            return SlotCounter(guesses, len(self.game.symbols))
        from unriddle.games.codes.scoring import Scorer

        return Scorer(self.game.rule, guesses, len(self.game.symbols))
