"""One game between a codemaker and a codebreaker: its state, its legal moves and its end."""

import random
from numbers import Integral

from unriddle.errors import InputError, Place
from unriddle.games.arrays import History
from unriddle.games.history import false_rows, parse_move
from unriddle.games.load import GameLike
from unriddle.games.rules import Rules
from unriddle.games.words.boards import SEPARATOR
from unriddle.kinds.position import Position, no_devil
from unriddle.kinds.registry import after_or_nearest, among_familiar, start
from unriddle.names import counted
from unriddle.play.codemakers import Devil
from unriddle.search.options import check_number


class Match:
    """A game to play move by move. Without a `secret`, one is drawn by `seed`, which also decides any lies."""

    def __init__(
        self,
        game: GameLike,
        *,
        seed: int | None = None,
        secret: str | None = None,
        max_guesses: int | None = None,
    ) -> None:
        self._begin(start(Rules.of(game)), max_guesses)
        self._choose_secret(seed, secret)

    def _begin(self, position: Position, max_guesses: int | None) -> None:
        check_number("The limit on guesses", max_guesses, 1)
        self._position, self.game, self._is_named = position, position.game, False
        self.max_guesses = max_guesses or self.game.traits.turns

    def _choose_secret(self, seed: int | None, secret: str | None) -> None:
        seed = int(seed) if isinstance(seed, Integral) else seed  # `random` refuses NumPy's integers
        self._liar = random.Random(None if seed is None else f"lies {seed}")
        secret = self.position.draw_secret(random.Random(seed)) if secret is None else self.game.parse_secret(secret)
        if len(false_rows(self.game, self.history, secret)) > self.game.lies:
            raise InputError("That history was not played with this seed and codemaker. Start a new game.")
        self._codemaker: Devil | str = secret

    def __repr__(self) -> str:
        return f"<Match of {self.game.spec} after {counted(len(self.history), *self.game.traits.guess_words)}>"

    @property
    def position(self) -> Position:
        return self._position

    @property
    def history(self) -> History:
        return self.position.history

    @property
    def has_devil(self) -> bool:
        return isinstance(self._codemaker, Devil)

    @property
    def secret(self) -> str:
        """The devil holds none, and names a candidate."""
        return among_familiar(self.position).some_candidate() if isinstance(self._codemaker, Devil) else self._codemaker

    @property
    def is_over(self) -> bool:
        """The secret is guessed, the answer is known, or the guesses are used up."""
        return self.position.is_over or (self.max_guesses is not None and len(self.history) >= self.max_guesses)

    @property
    def surcharge(self) -> int:
        """The further moves that the last reply costs, once it has settled the answer."""
        return self.position.surcharge

    @property
    def won(self) -> bool:
        if self.game.traits.has_risk:
            return self._is_named and self.position.answer == self.game.answer(self.secret)
        return self.position.is_over and (self.max_guesses is None or self.position.length <= self.max_guesses)

    def legal_guess(self, text: str) -> str:
        """The game's spelling of a guess. Raises `InputError` unless it may be played now."""
        if not isinstance(text, str):
            raise InputError(f"A guess should be a string, not {text!r:.40}.")
        guess = self.position.stands_for(parse_move(self.game, text))
        if not guess:
            raise InputError(f"{text[:40]!r} asks about no number.")
        if (refusal := self.game.refusal(guess)) and not self._is_secret(guess):
            raise InputError(refusal)
        if objection := self.position.objection(guess):
            raise InputError(f"{guess} is not allowed: {objection}.")
        if self.position.rules.consistent:
            self.require_candidate(self.game.parse_secret(guess))
        return guess

    def _is_secret(self, guess: str) -> bool:
        """A secret that the caller chose can be guessed, however odd it is."""
        return isinstance(self._codemaker, str) and guess in self._codemaker.split(SEPARATOR)

    def require_candidate(self, secret: str) -> None:
        """Raises `InputError` with the rows that rule the secret out."""
        false = false_rows(self.game, self.history, secret)
        if len(false) <= self.game.lies:
            return
        if self.game.lies:
            raise InputError(f"{secret} cannot be the secret: rows {', '.join(map(str, false))} would be lies.")
        row, truth = min(false.items())
        reply = self.history[row - 1][1]
        raise InputError(f"{secret} cannot be the secret: row {row} would have been {truth}, not {reply}.")

    def guess(self, text: str) -> str:
        """Play a guess, and return the codemaker's reply. A refused guess raises `InputError` and costs no turn."""
        if self.is_over:
            raise InputError("The game is over.", place=Place(row=len(self.history) + 1))
        try:
            guess = self.legal_guess(text)
        except InputError as error:
            raise error.restated(place=Place(row=len(self.history) + 1)) from None
        return self._play(guess)

    def name(self, text: str) -> bool:
        """End the match of a table with errors or chances by naming one name. Returns whether it is right."""
        if not self.game.traits.has_risk:
            raise InputError(f"A match of {self.game.spec} ends by its replies. Only errors or chances need a name.")
        if self._is_named:
            raise InputError("The game is over.")
        self._position, self._is_named = self.position.stopped(self.game.answer(self.game.parse_secret(text))), True
        return self.won

    def _play(self, guess: str) -> str:
        if isinstance(self._codemaker, Devil):
            reply = self._codemaker.reply(self.position, guess)
        else:
            reply = self.position.draw_reply(guess, self._codemaker, self._liar)
        self._position = self.position.after([(guess, reply)])
        return reply


class StagedMatch(Match):
    """A match from any position, perhaps against the devil. `liar` decides the lies in place of `seed`."""

    def __init__(
        self,
        position: Position,
        *,
        seed: int | None = None,
        secret: str | None = None,
        max_guesses: int | None = None,
        devil: Devil | None = None,
        liar: random.Random | None = None,
    ) -> None:
        self._begin(position, max_guesses)
        if devil is None:
            self._choose_secret(seed, secret)
            self._liar = liar or self._liar
        elif self.game.traits.has_risk:
            raise no_devil(self.game)
        else:
            self._codemaker = devil

    def play_own(self, guess: str) -> str:
        """Play a guess of the program's, which comes from the game's list and is not refused."""
        return self._play(self.position.stands_for(guess))


class MakerMatch(Match):
    """A match in which a person holds the secret. Replies are recorded, and may be wrong until they are fixed."""

    def __init__(self, opening: Position) -> None:
        self._begin(opening, None)
        self._rows: list[tuple[str, str]] = []

    @property
    def position(self) -> Position:
        """Raises `ContradictionError` while no secret fits the replies. A table goes on with its nearest rows."""
        return after_or_nearest(self._position, self._rows)

    @property
    def history(self) -> History:
        return tuple(self._rows)

    def record(self, guess: str, reply: str) -> None:
        self._rows.append((guess, reply))

    def undo(self) -> str:
        """Take back the last reply, and return its guess."""
        return self._rows.pop()[0]

    def fix(self, index: int, reply: str) -> None:
        """Later rows still tell something, so they stay, unless they follow a win or the rules now forbid them."""
        later = self._rows[index + 1 :]
        self._rows[index:] = [(self._rows[index][0], reply)]
        for row in later if not self.game.is_win(reply) else ():
            if self.game.objection(row[0], self._rows) is None:
                self._rows.append(row)
