"""Using a given set of guesses: checking it, and decoding its replies."""

from collections.abc import Iterable
from dataclasses import dataclass

from unriddle.analysis.static.problem import StaticRules
from unriddle.errors import ContradictionError, InputError
from unriddle.files import FilePath
from unriddle.games.game import Game
from unriddle.games.history import TypedHistory, misfits, parse_rows, require_replies
from unriddle.games.load import load_game
from unriddle.results import Displayed


@dataclass(frozen=True, repr=False)
class StaticCheck(Displayed):
    game: Game
    guesses: tuple[str, ...]
    confused: tuple[str, str] | None
    """Two secrets with different answers that could get the same replies."""

    @property
    def valid(self) -> bool:
        return self.confused is None


@dataclass(frozen=True)
class FalseReply:
    row: int
    """The row's number, from 1."""
    guess: str
    given: str
    true: str


@dataclass(frozen=True)
class Reading:
    """A secret that fits the replies, and which of them are false if it is the one."""

    secret: str
    false_replies: tuple[FalseReply, ...]


@dataclass(frozen=True, repr=False)
class Decoding(Displayed):
    game: Game
    answer: str | None
    """None if the secrets that fit differ in their answers."""
    readings: tuple[Reading, ...]


def check_static(game: FilePath | Game, guesses: Iterable[str]) -> StaticCheck:
    """Whether the replies to `guesses` identify every secret."""
    rules = StaticRules(load_game(game))
    rows = parse_rows(rules.game, guesses)
    for number, (guess, reply) in enumerate(rows, 1):
        if reply is not None:
            raise InputError(f"Row {number}: {guess} has a reply. A set is checked without replies.")
    names = tuple(guess for guess, _ in rows)
    return StaticCheck(rules.game, names, rules.confusion(names))


def decode_static(game: FilePath | Game, history: TypedHistory) -> Decoding:
    """The secret that the replies name. Raises `ContradictionError` if none fits with as many lies as are allowed."""
    rules = StaticRules(load_game(game))
    game, rows = rules.game, require_replies(parse_rows(rules.game, history))
    missed, readings = misfits(rules.truthful, rows), []
    counts = missed.sum(axis=0)
    for number in (counts <= game.lies).nonzero()[0].tolist():
        secret = rules.problem.names[number]
        false = [(row + 1, *rows[row]) for row in missed[:, number].nonzero()[0].tolist()]
        readings.append(Reading(secret, tuple(FalseReply(*row, game.reply(row[1], secret)) for row in false)))
    if not readings:
        nearest = int(counts.argmin())
        wrong = [str(row + 1) for row in missed[:, nearest].nonzero()[0].tolist()]
        allowance = f", even if {game.lies} may be false" if game.lies else ""
        raise ContradictionError(
            f"No secret fits these replies{allowance}. None comes nearer than {rules.problem.names[nearest]}, "
            f"which contradicts {'rows' if len(wrong) > 1 else 'row'} {', '.join(wrong)}."
        )
    answers = {game.answer(reading.secret) for reading in readings}
    return Decoding(game, answers.pop() if len(answers) == 1 else None, tuple(readings))
