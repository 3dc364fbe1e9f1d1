"""The rules of peg games and word games, for a prompt."""

from unriddle.games.codes.code_game import CodeGame
from unriddle.games.pegs.peg_game import PegGame
from unriddle.games.words.boards import SEPARATOR, SOLVED, BoardsGame
from unriddle.games.words.commutative import CommutativeGame
from unriddle.games.words.fibble import FibbleGame
from unriddle.games.words.word_game import WordGame
from unriddle.games.words.wordle import prior_for
from unriddle.names import counted

_ALWAYS_LISTED = 500
"""Words. A longer list is left out if a dictionary can stand in for it."""
_LISTED_SYMBOLS = 100
_IN_PLACE = "the number of positions in which the guess and the secret agree"
_TILES = "A reply has a letter for each position: G if the secret has that {0} there, "
_REPLIES = {
    "pegs": f"A reply has the form xAyB. x is {_IN_PLACE}. y is the number of further {{0}}s of the guess that the "
    "secret has in other positions. Each {0} of the secret is matched at most once.",
    "black": f"A reply has the form xA. x is {_IN_PLACE}.",
    "slot-counts": f"A reply has the form xAyB. x is {_IN_PLACE}. y is the number of other positions whose guessed "
    "{0} is anywhere in the secret. Each position is judged alone.",
    "slots": _TILES + "Y if it has it elsewhere, and B if it lacks it. Each position is judged alone.",
    "tiles": _TILES + "Y if it has it elsewhere, and B otherwise. Each {0} of the secret is matched at most once: "
    "first for a G, and then for a Y from left to right.",
    "jotto": "A reply is the number of {0}s that the guess shares with the secret, in any position. Each {0} of the "
    "secret is matched at most once. The secret itself gets the reply win.",
}


def peg_rules(game: PegGame) -> list[str]:
    secrets, guesses = game._secret_side, game._guess_side
    lines = [f"I hold a secret code of {counted(game.length, 'symbol')}."]
    for role, side in ("The secret", secrets), ("A guess", guesses):
        symbols = game.symbols[: side.colours]
        is_range = len(symbols) > _LISTED_SYMBOLS and not game._has_names
        shown = f"the numbers {symbols[0]} to {symbols[-1]}" if is_range else " ".join(symbols)
        repeats = "may repeat a symbol" if side.repeats else "has no symbol twice"
        zero = "" if side.barred is None else ", and does not start with 0"
        lines.append(f"{role} {repeats}{zero}. Its symbols are among: {shown}")
    joint = "a dot" if game.code_format.separator else "nothing"
    lines.append(f"Write a guess as {counted(game.length, 'symbol')} with {joint} between them.")
    colours = [colour for colour in range(guesses.colours) if colour != guesses.barred][: game.length]
    if len(colours) < game.length:
        colours = (colours * game.length)[: game.length] if guesses.repeats else [*colours, guesses.barred or 0]
    other = [*colours[:1], *colours[2:], *colours[1:2]]
    return [*lines, *_reply_rules(game, "symbol", game.spell(colours), game.spell(other))]


def _reply_rules(game: CodeGame, unit: str, guess: str, secret: str) -> list[str]:
    reply = game.unchecked_reply(guess, secret)
    return [
        _REPLIES[game.rule].format(unit),
        f"For example, if the secret were {secret}, the guess {guess} would get the reply {reply}.",
    ]


def word_rules(game: WordGame) -> list[str]:
    settings = game.settings
    unit = {"equations": "character", "primes": "digit"}.get(settings.vocabulary, "letter")
    lines = _vocabulary(game)
    if settings.pattern is not None:
        lines.append(f"The secret fits the pattern {settings.pattern} in which a dot is any letter. A guess need not.")
    if settings.folds_accents:
        kept = [letter for letter in game.symbols if not letter.isascii()]
        exception = f", except for these letters of their own: {' '.join(kept)}" if kept else "."
        lines.append(f"A letter with an accent counts as the plain letter{exception}")
    elif not all(letter.isascii() for letter in game.symbols):
        lines.append("A letter with an accent differs from the plain letter.")
    elif settings.accents == "spell":
        lines.append("Write ä, ö, ü and ß as ae, oe, ue and ss, each of which counts as two letters.")
    words = game.familiar.secrets
    lines += _reply_rules(game, unit, words[len(words) // 3], words[len(words) // 2])
    if isinstance(game, CommutativeGame):
        lines.append("The secret with its terms or factors reordered wins too, as 2+1=3 does for 1+2=3.")
    if game.hard:
        lines.append(
            f"Hard mode: a guess must keep every {unit} that got a G in its position, and hold each {unit} at least "
            "as often as any one earlier reply marked it G or Y."
        )
    return lines


def _vocabulary(game: WordGame) -> list[str]:
    """What the secret may be, and what is taken as a guess."""
    length, vocabulary = game.length, game.settings.vocabulary
    if vocabulary == "primes":
        return [f"I hold a secret prime of {counted(length, 'digit')}. A guess is such a prime."]
    if vocabulary == "equations":
        return [
            f"I hold a secret true equation of {length} characters, without blanks. Its left side has positive whole "
            "numbers without leading zeros, joined by one or more of + - * / with the usual precedence. After the = "
            "stands one whole number, which may be 0.",
            f"A guess is a true equation of {length} characters with one number on the right.",
        ]
    size, language = counted(length, "letter"), _language(game)
    if language and game.secret_count > _ALWAYS_LISTED:
        rare = ", though a rare one may be refused" if vocabulary == "listed" else ""
        return [f"I hold a secret {language} word of {size}. A guess is any {language} word of {size}{rare}."]
    lines = [f"I hold a secret word of {size}. It is one of: {' '.join(game.secrets)}"]
    others = sorted({*game.guesses} - {*game.secrets})
    if vocabulary == "unknown":
        return [*lines, f"A guess is any {size}."]
    if language and (vocabulary != "listed" or len(others) > _ALWAYS_LISTED):
        return [*lines, f"A guess is one of those, or another {language} word of {size}."]
    return [*lines, f"A guess is one of those{', or one of: ' + ' '.join(others) if others else '.'}"]


def _language(game: WordGame) -> str | None:
    """The language of nearly all its secrets, where that is known and a list might be too long."""
    if game.settings.vocabulary == "language":
        return game.settings.language.name
    if game.guess_count <= _ALWAYS_LISTED:
        return None
    settings, secrets = game.settings, game.familiar.secrets
    known = {*map(settings.scored, prior_for(settings, game.length).weights)}
    is_known = sum(settings.scored(word) in known for word in secrets) >= 0.98 * len(secrets)
    return settings.language.name if is_known else None


def boards_rules(game: BoardsGame) -> list[str]:
    return [
        f"There are {game.count} boards, each with a secret of its own. The rules of one board follow.",
        *word_rules(game.single),
        "Each guess is played on every board. A board is solved once its secret has been guessed.",
        f"The boards' replies stand side by side, with {SEPARATOR} between them. "
        f"A board that was solved in an earlier turn shows {SOLVED}.",
    ]


def fibble_rules(game: FibbleGame) -> list[str]:
    return [
        *word_rules(game.truthful),
        "That is the true reply. In the reply that you get, exactly one position is false, unless you guessed the "
        f"secret. Only the secret gets {game.winning_reply}.",
    ]
