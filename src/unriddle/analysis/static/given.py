"""Using a given set of guesses: checking it, and decoding its replies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from unriddle.analysis.static.panel_facts import PanelFacts, panel_facts, plain_facts
from unriddle.analysis.static.problem import StaticRules
from unriddle.errors import ContradictionError, InputError
from unriddle.games.game import Game
from unriddle.games.history import TypedHistory, misfits, parse_rows, read_rows, require_replies
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Rules
from unriddle.games.tables.separation import Separation
from unriddle.kinds.registry import start
from unriddle.results import Displayed


@dataclass(frozen=True, repr=False)
class StaticCheck(Displayed, PanelFacts):
    game: Game
    guesses: tuple[str, ...]
    confused: tuple[str, str] | None
    """Two secrets with different answers that could get the same replies. In a table, all questions separate them."""
    replies: tuple[tuple[str, str], ...] = ()
    """For each guess, the replies of those two."""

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


def check_static(game: GameLike, guesses: Iterable[str]) -> StaticCheck:
    """Whether the replies to `guesses` identify every secret. In a table: separate all that its questions do."""
    game = load_game(game)
    rules = game.separation or StaticRules(game)
    rows = parse_rows(game, guesses)
    for number, (guess, reply) in enumerate(rows, 1):
        if reply is not None:
            raise InputError(f"Row {number}: {guess} has a reply. A set is checked without replies.")
    names = tuple(guess for guess, _ in rows)
    if isinstance(rules, Separation):
        return _check_panel(game, rules, names)
    pair = rules.confusion(names)
    replies = tuple((game.reply(guess, pair[0]), game.reply(guess, pair[1])) for guess in names) if pair else ()
    return StaticCheck(game, names, pair, replies, **plain_facts(game, len(names)))


def _check_panel(game: Game, separation: Separation, questions: Sequence[str]) -> StaticCheck:
    table, columns = separation.table, list[int]()
    for name in dict.fromkeys(questions):
        question = separation.rules.question(name)
        if question.cut:
            raise InputError(f"A panel takes the whole reading. Write {table.columns[question.column].name!r}.")
        columns.append(question.column)
    for at in columns:
        if missing := [table.columns[other].name for other in table.with_controlling([at]) if other not in columns]:
            raise InputError(f"{table.columns[at].name!r} depends on {missing[0]!r}. Add that to the panel.")
    names = tuple(table.columns[at].name for at in columns)
    facts = panel_facts(separation, table.with_controlling(columns))
    if (rows := separation.confusion(columns)) is None:
        return StaticCheck(game, names, None, **facts)
    first, second = rows
    replies = tuple((separation.worded(first, at), separation.worded(second, at)) for at in columns)
    return StaticCheck(game, names, (game.secrets[first], game.secrets[second]), replies, **facts)


def decode_static(game: GameLike, history: TypedHistory) -> Decoding:
    """The secret that the replies name. Raises `ContradictionError` if none fits with as many lies as are allowed."""
    game = load_game(game)
    if game.separation:
        return _decode_panel(game, game.separation, history)
    rules = StaticRules(game)
    rows = require_replies(parse_rows(game, history))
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


def _decode_panel(game: Game, separation: Separation, history: TypedHistory) -> Decoding:
    if any(column.error for column in separation.table.columns):
        raise InputError("With errors, replies give each name only a chance. `advise` shows those chances.")
    names = [*start(Rules.of(game)).after(read_rows(game, history)).names()]
    return Decoding(game, names[0] if len(names) == 1 else None, tuple(Reading(name, ()) for name in names))
