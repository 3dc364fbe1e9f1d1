"""Wordle, Jotto and Fallout's terminals: games whose secrets and guesses are words from lists."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from unriddle.errors import InputError
from unriddle.games.arrays import Array, History
from unriddle.games.codes.code_game import CodeGame, CodeMatrix
from unriddle.games.codes.replies import Code
from unriddle.games.codes.spellings import ambiguous_colour, colours_of
from unriddle.games.game import Game, Neighbour
from unriddle.games.offers import CodeFormat, Traits
from unriddle.games.words.generated import is_true_equation
from unriddle.games.words.languages import (
    ENGLISH,
    Accents,
    Language,
    is_offensive,
    long_spellings,
    spelled_out,
    without_accents,
)
from unriddle.names import counted
from unriddle.readers.words.letters import DOTLESS_I, fold, letters

Vocabulary: TypeAlias = Literal["listed", "language", "equations", "primes", "unknown"]
"""What the real game accepts as a guess."""


@dataclass(frozen=True)
class WordSettings:
    """All of a word game but its lists."""

    spec: str
    rule: str
    hard: bool = False
    turns: int | None = None
    prior: Mapping[str, int] | None = None
    """Weighs the answers. One that it lacks weighs 1."""
    recommended: Collection[str] | None = None
    """Advice names a guess outside these only as the likely secret."""
    familiar: Collection[str] | None = None
    """The words that a player would know, where the answers hold others too."""
    vocabulary: Vocabulary = "listed"
    pattern: str | None = None
    """Such as `d....`. Only the answers that match it are kept."""
    accents: Accents = "keep"
    kept_letters: str = ""
    """The letters that `fold` leaves as they are."""
    language: Language = ENGLISH
    """Of the prior, and of the words that fill in for a missing list."""
    prior_version: int | None = None
    """Where the answers and their weights come from a prior."""
    widens: bool = False
    """Whether the game takes more answers when none of its own fits. It never takes the `excluded` ones."""
    excluded: Collection[str] = ()

    @property
    def folds_accents(self) -> bool:
        """Whether élite is scored and may be typed as elite."""
        return self.accents == "fold"

    def scored(self, word: str) -> str:
        """The letters that the replies are about."""
        return without_accents(word, self.kept_letters) if self.folds_accents else word


class WordGame(CodeGame):
    def __init__(self, settings: WordSettings, answers: Iterable[str], guesses: Iterable[str]) -> None:
        """The words are in lower case and of one length. Answers are always allowed as guesses."""
        self.settings, self.hard, self.turns = settings, settings.hard, settings.turns
        answers = sorted(dict.fromkeys(answers))
        allowed = dict.fromkeys([*answers, *sorted(guesses)])
        if settings.folds_accents:  # words that are scored alike are one word, under the first spelling
            allowed = dict.fromkeys({settings.scored(word): word for word in reversed(allowed)}.values())
            answers = [word for word in answers if word in allowed]
        if (pattern := settings.pattern) is not None:
            answers = [word for word in answers if self._matches(word, pattern)]
            if not answers:
                raise InputError(
                    f"No answer matches the pattern {pattern[:80]!r}. Write a dot for each unknown letter."
                )
        self._answers, self._allowed = tuple(answers), tuple(sorted(allowed))
        text = "".join(self._allowed)
        alphabet = set(text) if text.isascii() else {letter for word in self._allowed for letter in self._split(word)}
        super().__init__(settings.spec, settings.rule, len(self._split(self._answers[0])), sorted(alphabet))

    def _matches(self, word: str, pattern: str) -> bool:
        own, known = self._split(word), self._split(pattern)
        return len(own) == len(known) and all(
            wanted in (".", letter) for letter, wanted in zip(own, known, strict=True)
        )

    def _with(self, answers: Iterable[str], guesses: Iterable[str], **changes: Any) -> "WordGame":
        """The same rules on other lists."""
        return type(self)(replace(self.settings, **changes), answers, guesses)

    @property
    def secrets(self) -> Sequence[str]:
        return self._answers

    @property
    def guesses(self) -> Sequence[str]:
        return self._allowed

    @cached_property
    def weights(self) -> Sequence[int] | None:
        prior = self.settings.prior
        return None if prior is None else [prior.get(word, 1) for word in self._answers]

    @cached_property
    def traits(self) -> Traits:
        basis = f"the {len(self._answers):,} possible answers" if self.settings.widens else None
        return Traits(("guess", "guesses"), turns=self.turns, basis=basis)

    def parse_guess(self, text: str) -> str:
        word = self._spell(text)
        if word not in self.reply_matrix.guess_numbers:
            raise InputError(f"{text[:80]!r} is not in the list of allowed words.")
        return word

    def _parse_played(self, text: str) -> str:
        """Any word of the right length, if the list has characters of its kinds: letters, digits or signs."""
        word = self._spell(text)
        if word not in self.reply_matrix.guess_numbers:
            kinds = {_kind(letter) for letter in self.symbols}
            for letter in letters(word):
                if _kind(letter) not in kinds or letter.isspace() or not letter[0].isprintable():
                    raise InputError(f"{text[:80]!r} holds {letter!r}, which is no letter of this game.")
        return word

    def parse_reply(self, text: str) -> str:
        reply = super().parse_reply(text)
        is_nerdle = self.settings.vocabulary == "equations"
        if is_nerdle and "red" in (colours := colours_of(text)) and "yellow" not in colours:
            raise ambiguous_colour("red", "in Nerdle, whose misplaced tiles are dark red")
        return reply

    def refusal(self, guess: str) -> str | None:
        is_listed = guess in self.reply_matrix.guess_numbers
        match self.settings.vocabulary:
            case "listed" if not is_listed:
                return f"{guess} is not in the list of allowed words."
            case "primes" if not is_listed:
                return f"{guess} is not a prime of {counted(self.length, 'digit')}."
            case "equations" if not is_true_equation(guess):
                return f"{guess} is not a true equation with a number on the right."
            case "language":
                from unriddle.games.words.spelling import could_be_word

                # Under the English prior the list holds every string that was ever seen, such as AAAAA.
                recommended = self.settings.recommended if self.settings.language == ENGLISH else None
                is_word = is_listed if recommended is None else guess in recommended
                if not (is_word or could_be_word(guess, self.settings.language)):
                    return f"{guess} is not a word."
        return None

    def is_offensive(self, word: str) -> bool:
        return is_offensive(word, self.settings.language)

    @cached_property
    def familiar(self) -> "WordGame":
        for words in self.settings.familiar, self.settings.recommended:
            if words and (answers := [word for word in self._answers if word in words]):
                return self if len(answers) == len(self._answers) else self._with(answers, self._allowed)
        return self

    def _spell(self, text: str) -> str:
        if text in self.reply_matrix.guess_numbers:
            return text
        word = fold(text, dotless=DOTLESS_I in self.symbols).strip()
        if self.settings.language != ENGLISH and not set(word) <= set(self.symbols):
            word = spelled_out(word, self.settings.accents)
        if (count := len(letters(word))) != self.length:
            raise InputError(f"{text[:80]!r} has {counted(count, 'letter')}, not {self.length}.")
        return self._spellings.get(self.settings.scored(word), word) if self.settings.folds_accents else word

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {self.settings.scored(word): word for word in self._allowed}

    def _without(self, guesses: Collection[str]) -> "WordGame":
        kept = [word for word in self._answers if word not in guesses]
        if not kept:
            raise InputError("Every secret is excluded.")
        return self._with(kept, (word for word in self._allowed if word not in guesses), excluded=guesses)

    def _allowing(self, guess: str) -> "WordGame":
        return self if guess in self.reply_matrix.guess_numbers else self._with(self._answers, [*self._allowed, guess])

    def objection(self, guess: str, history: History) -> str | None:
        """Hard mode. After ALLEY = BYYBB a guess needs two Ls, anywhere: FALLS is legal, SLOWS is not."""
        played = self._split(guess)
        for earlier, reply in history if self.hard else ():
            shown = list(zip(self._split(earlier), reply, strict=True))
            for place, (letter, tile) in enumerate(shown):
                if tile == "G" and played[place] != letter:
                    return f"in hard mode letter {place + 1} must be {letter}, as {earlier} showed"
            for letter, count in Counter(letter for letter, tile in shown if tile != "B").items():
                if played.count(letter) < count:
                    times = f" {count} times" if count > 1 else ""
                    return f"in hard mode it must hold {letter}{times}, as {earlier} showed"
        return None

    @cached_property
    def _neighbours(self) -> Sequence[Neighbour]:
        if self._allowed == self._answers:
            return [*self._scoring_neighbours()]
        wider = self._with(self._allowed, ())
        missing = Neighbour("the secret is allowed as a guess but missing from the answers", wider)
        return [missing, *self._scoring_neighbours()]

    def _scored_by(self, rule: str) -> tuple[Game, None]:
        return self._with(self._answers, self._allowed, rule=rule), None

    def _split(self, code: str) -> Code:
        return letters(self.settings.scored(code))

    @property
    def _contents(self) -> Mapping[str, Any]:
        others = [word for word in self._allowed if word not in self.reply_matrix.secret_numbers]
        version = self.settings.prior_version  # version 1 was stored without a number
        return {"answers": list(self._answers), "guesses": others} | ({"prior": version} if (version or 0) > 1 else {})

    @cached_property
    def _guess_codes(self) -> Array:
        if (text := "".join(self._allowed)).isascii():
            places = np.zeros(128, np.uint8)
            places[[ord(letter) for letter in self.symbols]] = range(len(self.symbols))
            codes: Array = places[np.frombuffer(text.encode(), np.uint8)].reshape(-1, self.length)
            return codes
        numbers = {letter: number for number, letter in enumerate(self.symbols)}
        flat = [numbers[letter] for word in self._allowed for letter in self._split(word)]
        return np.array(flat, np.min_scalar_type(len(numbers) - 1)).reshape(-1, self.length)

    @cached_property
    def _secret_codes(self) -> Array:
        if self._answers == self._allowed:
            return self._guess_codes
        codes: Array = self._guess_codes[self.reply_matrix.own_guess]
        return codes

    @cached_property
    def code_format(self) -> CodeFormat:
        split = self._split if self.settings.folds_accents else letters
        spellings = {} if self.settings.language == ENGLISH else long_spellings(self.settings.accents)
        played = {letter: spelled for letter, spelled in spellings.items() if letter not in self.symbols}
        return CodeFormat(self.rule, self.length, self.symbols, split, True, spellings=played)

    @cached_property
    def reply_matrix(self) -> "_WordMatrix":
        return _WordMatrix(self)


def _kind(letter: str) -> tuple[bool, bool]:
    return letter[0].isalpha(), letter[0].isdigit()


class _WordMatrix(CodeMatrix[WordGame]):
    def _likeness(self, guess: str, secrets: Array) -> Array:
        is_spelled = set(self.game._split(guess)) <= set(self.game.symbols)
        return super()._likeness(guess, secrets) if is_spelled else secrets

    @cached_property
    def recommended(self) -> Array | None:
        words = self.game.settings.recommended
        return None if words is None else np.array([word in words for word in self.game.guesses])

    @cached_property
    def features(self) -> Array | None:
        """A word has "this letter here" for each place, and "this letter at least k times" for each k that holds."""
        return self._as_bits(self._feature_kinds(self.game._guess_codes)) if self.game.hard else None

    def played_features(self, guesses: Sequence[str]) -> Array:
        """A feature that no listed word has is left out, since no secret can share it."""
        numbers = {letter: number for number, letter in enumerate(self.game.symbols)}
        codes = [[numbers.get(letter, len(numbers)) for letter in self.game._split(guess)] for guess in guesses]
        return self._as_bits(self._feature_kinds(np.array(codes, np.int64).reshape(-1, self.game.length)))

    def _feature_kinds(self, codes: Array) -> Array:
        """[word, feature]: a number for it."""
        length, codes = self.game.length, codes.astype(np.int64)
        earlier = np.stack([(codes[:, :place] == codes[:, [place]]).sum(axis=1) for place in range(length)], 1)
        kinds = np.hstack([np.broadcast_to(np.arange(length), codes.shape), length + earlier])
        numbers: Array = kinds * (len(self.game.symbols) + 1) + np.hstack([codes, codes])
        return numbers

    @cached_property
    def _is_listed_feature(self) -> Array:
        kinds = 2 * self.game.length * (len(self.game.symbols) + 1)
        return np.bincount(self._feature_kinds(self.game._guess_codes).ravel(), minlength=kinds) > 0

    def _as_bits(self, kinds: Array) -> Array:
        listed = self._is_listed_feature
        bits = (np.cumsum(listed) - 1).clip(min=0)
        features = np.zeros((len(kinds), bits[-1] // 64 + 1), np.uint64)
        for column in kinds.T:
            shifted = listed[column].astype(np.uint64) << (bits[column] % 64).astype(np.uint64)
            features[np.arange(len(kinds)), bits[column] // 64] |= shifted
        return features

    @cached_property
    def families(self) -> Array:
        blanked = [np.delete(self.game._secret_codes, place, axis=1) for place in range(self.game.length)]
        return np.stack([np.unique(rest, axis=0, return_inverse=True)[1].ravel() for rest in blanked], 1)
