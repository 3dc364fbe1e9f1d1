"""More answers for a word game when none of its own fits the rows, and what the rows tell of the letters."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.words.priors import FULL_WEIGHT
from unriddle.games.words.word_game import WordGame
from unriddle.games.words.wordle import prior_for, weights_among
from unriddle.names import counted

_BEAM, _MOST_STRINGS = 2_000, 200


@dataclass(frozen=True)
class Widened:
    game: WordGame
    rows: History
    """As given, unless the winning word shows that a reply was mistyped."""
    notice: str
    suggests_typo: bool = False
    """Whether a mistyped reply is a likelier cause than a missing word."""


class KnownLetters:
    def __init__(self, game: WordGame, rows: History) -> None:
        self.places = list(game._split(game.settings.pattern or "." * game.length))
        """The letter in each place, or a dot."""
        self.barred: list[set[str]] = [set() for _ in self.places]
        self.least: Counter[str] = Counter()
        self.most: dict[str, int] = {}
        for guess, reply in rows:
            tiles = list(zip(game._split(guess), reply, strict=True))
            shown = Counter(letter for letter, tile in tiles if tile != "B")
            self.least |= shown
            for place, (letter, tile) in enumerate(tiles):
                if tile == "G":
                    self.places[place] = letter
                else:
                    self.barred[place].add(letter)
                if tile == "B":
                    self.most[letter] = shown[letter]

    def __str__(self) -> str:
        parts = ["".join(self.places)] if set(self.places) != {"."} else []
        for letter, count in sorted(self.least.items()):
            if count > self.places.count(letter):
                places = ", ".join(str(place) for place, barred in enumerate(self.barred, 1) if letter in barred)
                parts.append(f"has {letter}{f' {count} times' if count > 1 else ''}, not in place {places}")
        if absent := sorted(letter for letter, count in self.most.items() if not count):
            parts.append(f"no {' '.join(absent)}")
        return "; ".join(parts)

    def may_start(self, start: tuple[str, ...]) -> bool:
        """Whether a word can begin so, given that it can without the last letter."""
        place, letter = len(start) - 1, start[-1]
        if self.places[place] not in (".", letter) or letter in self.barred[place]:
            return False
        missing = sum(max(count - start.count(needed), 0) for needed, count in self.least.items())
        return start.count(letter) <= self.most.get(letter, len(start)) and missing <= len(self.places) - len(start)


def known_letters(game: Game, rows: History) -> str | None:
    """What the rows tell of the letters, as text, for a game that widens."""
    return str(KnownLetters(game, rows)) if isinstance(game, WordGame) and game.settings.widens and rows else None


def widen(game: Game, rows: History) -> Widened | None:
    """A game with more answers, for rows that fit none. None if it does not widen, or no string of letters fits."""
    if not isinstance(game, WordGame) or not game.settings.widens:
        return None
    settings, known = game.settings, prior_for(game.settings, game.length)

    def fits(word: str) -> bool:
        is_open = word not in settings.excluded and (settings.pattern is None or game._matches(word, settings.pattern))
        return is_open and all(game.unchecked_reply(guess, word) == reply for guess, reply in rows)

    def adding(weights: dict[str, int]) -> WordGame:
        prior = {**(settings.prior or dict.fromkeys(game.secrets, FULL_WEIGHT)), **weights}
        recommended = set(game.guesses) if settings.recommended is None else settings.recommended
        return game._with(prior.keys() & {*game.secrets, *weights}, game.guesses, prior=prior, recommended=recommended)

    word, reply = rows[-1]
    if reply == game.winning_reply:
        true = tuple((guess, game.unchecked_reply(guess, word)) for guess, _ in rows)
        notices = [] if word in game.reply_matrix.secret_numbers else [f"{word} is not in the list of answers."]
        for number, (given, due) in enumerate(zip(rows, true, strict=True), 1):
            if given != due:
                notices.append(f"With {word} as the answer, row {number} is {due[1]}, not {given[1]}.")
        wider = adding(weights_among([word], known, settings))
        if word not in wider.reply_matrix.secret_numbers:  # the pattern was wrong
            wider = wider._with([*wider.secrets, word], wider.guesses, pattern=None)
        return Widened(wider, true, " ".join(notices))
    for source, words in ("allowed guesses", game.guesses), (f"{settings.language.name} words", known.weights):
        if found := weights_among([*filter(fits, words)], known, settings):
            notice = f"No answer in the list fits every row. Carrying on with the {source} that do: {len(found):,}."
            return Widened(adding(found), rows, notice)
    if found := {word: weight for word, weight in _likely_strings(game, rows).items() if fits(word)}:
        notice = f"No known word fits every row. Carrying on with {counted(len(found), 'string')} of letters."
        return Widened(adding(found), rows, notice, suggests_typo=True)
    return None


def _likely_strings(game: WordGame, rows: History) -> dict[str, int]:
    """Strings that obey what is known, weighted by how often their pairs of letters occur in the game's words."""
    known, pairs = KnownLetters(game, rows), defaultdict[tuple[str, ...], int](int)
    for word in game.settings.recommended or game.guesses:
        for pair in pairwise(["", *game._split(word)]):
            pairs[pair] += 1
    alphabet = sorted({*game.symbols, *known.least})
    starts: list[tuple[int, tuple[str, ...]]] = [(1, ())]
    for _ in range(game.length):
        longer = (
            (score * (1 + pairs[start[-1] if start else "", letter]), (*start, letter))
            for score, start in starts
            for letter in alphabet
            if known.may_start((*start, letter))
        )
        starts = heapq.nlargest(_BEAM, longer)
    return {"".join(start): 1 + 100 * score // starts[0][0] for score, start in starts[:_MOST_STRINGS]}
