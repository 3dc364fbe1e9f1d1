"""The `Game` type: all that solvers, the verifier and front ends may know about a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast, get_args

import numpy as np

from unriddle.errors import InputError, unknown
from unriddle.games.arrays import History
from unriddle.games.offers import (
    Chances,
    CodeFormat,
    GuessGenerator,
    NumberRanges,
    Provenance,
    Reasoner,
    Remainder,
    Symmetry,
    Traits,
)
from unriddle.games.reply_matrix import ChargedGuesses, NoMatrix, ReplyMatrix
from unriddle.names import listing, natural_order, without_overrides

if TYPE_CHECKING:
    from unriddle.games.tables.knowledge import TableRules
    from unriddle.games.tables.separation import Separation
    from unriddle.readers.attributes.attribute import Attribute

Goal: TypeAlias = Literal["reveal", "determine"]

SHOWN_NAMES = 40
"""In the rules of a game."""
_MAX_REMEMBERED = 1 << 17  # checked guesses, and as many secrets


def as_goal(name: object) -> Goal:
    if name not in get_args(Goal):
        raise unknown("goal", str(name), get_args(Goal))
    return cast(Goal, name)


@dataclass(frozen=True)
class Neighbour:
    """A game that a player may have been playing in the belief that it was another."""

    rule: str
    """How it differs, as a clause."""
    game: "Game"
    spec: str | None = None
    """What to load instead, where a spec names it."""
    typed: Callable[[str], str] = str
    """From its reply to the one that the player would have typed."""


@dataclass(frozen=True)
class Boards:
    """What a game offers in which each guess is played on several independent boards."""

    single: "Game"
    """The game of one board."""
    count: int


class Game(ABC):
    """A deductive game. Secrets, guesses and replies are strings.

    A subclass needs only `secrets`, `guesses` and `reply`. Where the secret is to be guessed, it also sets `goal` to
    `"reveal"` and names its `winning_reply`.
    """

    spec: str = "custom"
    """The string that names this game, as `load_game` takes it."""
    goal: Goal = "determine"
    """The goal where the user names none."""
    winning_reply: str | None = None
    """The reply to guessing the secret itself. None where secrets cannot be guessed, or that reply may be a lie."""
    lies: int = 0
    """How many replies may be false. `reply` is always the true one."""

    # The rules, by name

    @property
    @abstractmethod
    def secrets(self) -> Sequence[str]:
        """Every secret, in the game's order. Raises `TooLargeError` where they are too many to list."""

    @property
    @abstractmethod
    def guesses(self) -> Sequence[str]:
        """Every guess, in the game's order. Raises `TooLargeError` where they are too many to list."""

    @property
    def secret_count(self) -> int:
        return len(self.secrets)

    @property
    def guess_count(self) -> int:
        return len(self.guesses)

    def reply(self, guess: str, secret: str) -> str:
        """The reply to `guess` when the codemaker holds `secret`, each as a person typed it.

        Raises `InputError` if the guess is no guess of this game, or the secret no secret of it.
        A user's subclass overrides this method. The package passes it only the game's own spellings.
        """
        guesses, secrets = self._checked
        guess, secret = _parsed(guess, self._parse_played, guesses), _parsed(secret, self.parse_secret, secrets)
        return self._apply_rules(guess, secret)

    @property
    def unchecked_reply(self) -> Callable[[str, str], str]:
        """`reply` without its checks, for names that came from the game. An override of `reply` is used as it is."""
        is_inherited = getattr(self.reply, "__func__", None) is Game.reply
        return self._apply_rules if is_inherited else self.reply

    def reply_after(self, guess: str, secret: str, history: History) -> str:
        """`reply` as a player sees it after `history`. They differ only on several boards, once one is solved."""
        return self.reply(guess, secret)

    def reply_rule(self, history: History) -> Callable[[str, str], str]:
        """The quickest function from a guess and a secret to the reply that follows `history`."""
        if self.traits.reply_depends_on is None:
            return self.unchecked_reply
        return partial(self.reply_after, history=history)

    def may_show(self, truth: str, shown: str) -> bool:
        """Whether the rules let a player see `shown` where the reply is `truth`, without spending one of `lies`."""
        return shown == truth

    def is_win(self, reply: str) -> bool:
        """Whether the reply says that the secret was guessed."""
        return reply == self.winning_reply

    def parse_guess(self, text: str) -> str:
        """The game's spelling of a guess as a person typed it. Raises `InputError` if it is none."""
        return spelled("guess", text, self.reply_matrix.guess_numbers)

    def parse_secret(self, text: str) -> str:
        """The game's spelling of a secret as a person typed it. Raises `InputError` if it is none."""
        try:
            secret = self.parse_guess(text)
        except InputError:
            if self.winning_reply is None or text in self.reply_matrix.secret_numbers:
                return spelled("secret", text, self.reply_matrix.secret_numbers)
            raise
        if secret not in self.reply_matrix.secret_numbers:
            raise InputError(f"{secret} is not a secret of {self.spec}.")
        return secret

    def parse_reply(self, text: str) -> str:
        """The game's spelling of a reply as a person typed it. Raises `InputError` if it is none."""
        return spelled("reply", text, self._all_replies)

    def parse_reply_to(self, guess: str, text: str) -> str:
        """As `parse_reply`, where the guess is known."""
        return self.parse_reply(text)

    def replies_to(self, guess: str) -> Sequence[str]:
        """Every reply that a liar may give to `guess`."""
        return tuple(self.reply_matrix.cells(guess, np.arange(len(self.secrets))))

    def order_replies(self, guess: str, replies: Iterable[str]) -> list[str]:
        """As a printed key lists them."""
        return sorted(replies, key=natural_order)

    def cost_of(self, history: History) -> Fraction:
        """Of all its guesses. Each costs 1 unless `traits.has_costs`."""
        return Fraction(len(history))

    def objection(self, guess: str, history: History) -> str | None:
        """Why the rules forbid `guess` after `history`, or None if they allow it.

        The verifier obeys a subclass's override. The searches cannot, so they refuse such a class.
        """
        return None

    def refusal(self, guess: str) -> str | None:
        """Why a codemaker would not take a well-formed guess, such as a word that is none. A history may hold it."""
        return None

    def guesses_after(self, history: History) -> Sequence[str]:
        """The legal guesses. A game with too many to list generates one of each class of equivalent guesses here."""
        return [guess for guess in self.guesses if self.objection(guess, history) is None]

    def answer(self, secret: str) -> str:
        """What is asked about `secret`. Under `determine` the game ends once all candidates give the same answer."""
        return secret

    def surcharge(self, guess: str, reply: str) -> int:
        """1 if a further move is counted when the answer becomes known on this reply, else 0."""
        return 0

    @property
    def weights(self) -> Sequence[int] | None:
        """The game's own weight for each secret, or None where all are equally likely."""
        return None

    def rules_in_words(self) -> list[str]:
        """What a secret and a reply look like, in sentences."""
        return [f"The secrets are {listing(self.secrets, SHOWN_NAMES)}."]

    def remark(self, guess: str, reply: str) -> str:
        """What a player must know of the guess to make sense of the reply, if its name does not show that."""
        return ""

    @property
    def reading(self) -> tuple[str, ...]:
        """For a table: how each row and column was read, in sentences."""
        return self.table_rules.table.reading if self.table_rules else ()

    # What the game offers to searches and front ends. offers.py describes each.

    @cached_property
    def traits(self) -> Traits:
        return Traits(("question", "questions") if self.winning_reply is None else ("guess", "guesses"))

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.spec, self._contents, not is_users_class(self))

    @cached_property
    def reply_matrix(self) -> ReplyMatrix["Game"]:
        return ReplyMatrix(self, restricts=getattr(self.objection, "__func__", None) is not Game.objection)

    @property
    def familiar(self) -> "Game":
        """This game with only the secrets that a player would know. The program chooses its own among them."""
        return self

    @property
    def code_format(self) -> CodeFormat | None:
        return None

    @property
    def symmetries(self) -> Symmetry | None:
        return None

    @property
    def guess_generator(self) -> GuessGenerator | None:
        is_charged = type(self).surcharge is not Game.surcharge and self.winning_reply is None
        return ChargedGuesses(self.reply_matrix) if is_charged else None

    @property
    def sat_reasoner(self) -> Reasoner | None:
        return None

    @property
    def remainder(self) -> Remainder | None:
        """Before the first guess."""
        return None

    def chances(self, weights: Sequence[int] | None) -> Chances | None:
        """In a game with a risk, it takes the place of `remainder`."""
        return None

    @property
    def number_ranges(self) -> NumberRanges | None:
        return None

    @property
    def boards(self) -> Boards | None:
        return None

    @property
    def table_rules(self) -> "TableRules | None":
        return None

    @property
    def marked_columns(self) -> "Sequence[Attribute]":
        """In an attribute game, what each mark of a reply is about."""
        return ()

    @property
    def separation(self) -> "Separation | None":
        """What a static set needs of a table that is not plain."""
        return None

    # For the families in this package

    def _parse_played(self, text: str) -> str:
        """As `parse_guess`, for a guess that was played already. A word game takes it even if no list has it."""
        return self.parse_guess(text)

    def _without(self, guesses: Collection[str]) -> "Game":
        """This game without these guesses, and without the secrets that they name."""
        raise InputError(f"Guesses can be excluded only in a word game, not in {self.spec}.")

    def _allowing(self, guess: str) -> "Game":
        """This game with one more guess, which was played though no list has it."""
        return self

    def _apply_rules(self, guess: str, secret: str) -> str:
        """The reply rule. The guess and the secret are spelled as the game spells them."""
        raise NotImplementedError(f"{type(self).__name__} must define reply(guess, secret).")

    @property
    def _contents(self) -> Mapping[str, Any] | None:
        """For `provenance`."""
        return None

    @property
    def _neighbours(self) -> Sequence[Neighbour]:
        """The games to try when no secret fits a history. Each scores every guess of this one."""
        return ()

    @cached_property
    def _all_replies(self) -> Sequence[str]:
        return tuple(dict.fromkeys(reply for guess in self.guesses for reply in self.replies_to(guess)))

    @cached_property
    def _checked(self) -> tuple[set[str], set[str]]:
        """The guesses and the secrets that `reply` has parsed."""
        return set(), set()

    def __repr__(self) -> str:
        return f"load_game({self.spec!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game) or self.provenance.identity is None:
            return self is other
        return self.provenance.identity == other.provenance.identity

    def __hash__(self) -> int:
        return hash(self.spec)

    def __getstate__(self) -> dict[str, Any]:
        """Cached values are left out and worked out again. Some hold functions or solvers, which cannot be pickled."""
        cached = _cached_names(type(self))
        return {name: value for name, value in vars(self).items() if name not in cached}


def is_users_class(game: Game) -> bool:
    return not type(game).__module__.startswith("unriddle.")


def refresh(game: Game) -> None:
    """Drop the cached values of a game of a user's own class, which may have changed since the last call."""
    if is_users_class(game):
        for name in _cached_names(type(game)):
            vars(game).pop(name, None)


def generates(game: Game) -> bool:
    """Whether searches must generate the guesses of this game."""
    return game.guess_generator is not None and game.guess_generator.is_needed


def has_matrix(game: Game) -> bool:
    """Whether one matrix can hold the true reply of every secret to every guess, which the engine needs."""
    return not (generates(game) or rich_table(game) or isinstance(game.reply_matrix, NoMatrix))


def one_board(game: Game) -> Game:
    """The game of a single board, which has the format of codes and the weights. Most games are their own."""
    return game if game.boards is None else game.boards.single


def guesses_name_secrets(game: Game) -> bool:
    """Whether a single guess can be the whole secret, and so win."""
    return game.winning_reply is not None and game.boards is None


def spelled(what: str, text: str, names: Iterable[str]) -> str:
    """The name that `text` is, or the only one that it is but for blanks around it, letter case and overrides."""
    if text in names:
        return text
    typed = without_overrides(text).strip().casefold()
    alike = [name for name in names if without_overrides(name).strip().casefold() == typed]
    if len(alike) != 1:
        raise unknown(what, text, names)
    return alike[0]


def _parsed(text: str, parse: Callable[[str], str], known: set[str]) -> str:
    """`known` holds names that were parsed before, so that a loop over `Game.reply` parses each only once."""
    if (name := str(text)) not in known:
        name = parse(name)
        if len(known) < _MAX_REMEMBERED:
            known.add(name)
    return name


def _cached_names(kind: type) -> set[str]:
    """The cached properties of the package's classes, apart from the lists. A user's own are the user's to manage."""
    ours = (base for base in kind.__mro__ if base.__module__.startswith("unriddle."))
    names = {name for base in ours for name, value in vars(base).items() if isinstance(value, cached_property)}
    return names - {"secrets", "guesses"}


def rich_table(game: Game) -> "TableRules | None":
    """The rules of a table that is not plain. Such a game has no reply matrix."""
    rules = game.table_rules
    return None if rules is None or rules.is_plain else rules


def peculiarity(game: Game) -> str | None:
    """What keeps a table from being plain, in words. None for every other game."""
    return None if game.table_rules is None else game.table_rules.peculiarity


def not_plain(game: Game, what: str) -> InputError:
    return InputError(
        f"{what} needs a plain table, and {game.spec} has {peculiarity(game)}. "
        "Such a table works with solve, advise, grade, play, info, static, verify and convert."
    )


def require_plain(game: Game, what: str) -> None:
    """Refuse a table that is not plain. Every other game passes."""
    if rich_table(game):
        raise not_plain(game, what)
