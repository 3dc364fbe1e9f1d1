"""The families of word games: from a spec and its lists to the game."""

import logging
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from unriddle import limits
from unriddle.errors import InputError, Remedy, TooLargeError
from unriddle.games import families
from unriddle.games.game import Game, one_board
from unriddle.games.spec import Spec
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.commutative import CommutativeGame
from unriddle.games.words.english import common_words
from unriddle.games.words.fibble import FibbleGame
from unriddle.games.words.generated import equations, primes
from unriddle.games.words.languages import ENGLISH, Accents, Language, language_named, offensive_words, without_accents
from unriddle.games.words.priors import PRIOR_VERSION
from unriddle.games.words.word_game import Vocabulary, WordGame, WordSettings
from unriddle.games.words.wordle import TURNS, wordle_game
from unriddle.readers.words.letters import fold, letters, misfit

_LISTS = "answers", "guesses"
_USUAL_LENGTHS = {"words": 5, "wordle": 5, "nerdle": 8, "primel": 5}
_TURNS = {"wordle": TURNS, "nerdle": 6, "primel": 6, "fallout": 4}
"""The turns on one board. Each further board brings one more."""
_NAMED_BOARDS = {"dordle": "2", "quordle": "4", "octordle": "8"}
_FIBBLE_TURNS = 9
_GENERATED = {"nerdle": equations, "primel": primes}
_VOCABULARIES: dict[str, Vocabulary] = {"nerdle": "equations", "primel": "primes"}


@dataclass(frozen=True)
class _Options:
    family: str
    length: int | None
    paths: dict[str, str]
    rule: str
    hard: bool
    fibble: bool
    commutative: bool
    offensive: bool
    boards: int
    pattern: str | None
    language: Language
    accents: Accents
    kept_letters: str
    punctuation: bool
    prior_version: int = PRIOR_VERSION

    @classmethod
    def parse(cls, spec: Spec) -> "_Options":
        spec.allow(families.option_names(spec.family))
        if spec.family in _NAMED_BOARDS:
            spec = Spec("wordle", spec.argument, spec.options | {"boards": _NAMED_BOARDS[spec.family]})
        if spec.family == "fibble":
            spec = Spec("wordle", spec.argument, spec.options | {"fibble": "yes"})
        paths = {key: spec.options[key] for key in _LISTS if key in spec.options}
        for key, path in paths.items():
            if not path:
                raise InputError(f"The option {key} takes a file, as in {spec.family}:answers=list.txt.")
        if "offensive" in spec.options and "answers" in paths:
            raise InputError("The option offensive is for the common English words. A list is taken as it is.")
        if spec.family == "fallout" and not paths:
            raise InputError("fallout needs the words on the screen. Save them in a file: fallout:answers=FILE.")
        punctuation, pattern = spec.switch("punctuation", False), spec.options.get("pattern")
        if pattern is not None:
            pattern = fold(pattern if punctuation else re.sub("[_?]", ".", pattern))
        language = language_named(spec.options.get("language", ENGLISH.code))
        accents, kept_letters = _accents(spec, language)
        options = cls(
            family=spec.family,
            length=_length(spec, pattern),
            paths=paths,
            rule="black" if spec.family == "fallout" else spec.choice("reply", ("tiles", "black", "jotto")),
            hard=spec.switch("hard", False),
            fibble=spec.switch("fibble", False),
            commutative=spec.switch("commutative", False),
            offensive=spec.switch("offensive", False),
            boards=spec.number("boards", 1),
            pattern=pattern,
            language=language,
            accents=accents,
            kept_letters=kept_letters,
            punctuation=punctuation,
        )
        options._check()
        return options

    def _check(self) -> None:
        rule, hard = self.rule, self.hard
        if hard and rule != "tiles":
            cause = f"hard=yes needs reply=tiles, since reply={rule} shows no letter."
            raise InputError(cause, remedy=Remedy("Try {}.", "consistent"))
        if self.fibble and (hard or rule != "tiles"):
            clash = "hard=yes binds a player to tiles that may be false" if hard else f"reply={rule} shows no tiles"
            raise InputError(f"fibble=yes makes one tile of a row lie, and {clash}. Leave out one of the two.")
        if not 1 <= self.boards <= limits.MAX_BOARDS:
            raise InputError(f"The option boards takes a number from 1 to {limits.MAX_BOARDS}, not {self.boards}.")
        if self.boards > 1 and (hard or self.fibble or rule != "tiles"):
            clash = "hard=yes" if hard else "fibble=yes" if self.fibble else f"reply={rule}"
            raise InputError(f"Several boards are played with true tiles and any guess. Leave out {clash}.")
        if self.commutative and (hard or self.boards > 1):
            raise InputError("commutative=yes is played on one board with any guess. Leave out hard and boards.")
        if self.length is not None:
            _check_length(self.length, rule)

    @property
    def spec(self) -> str:
        """Without the options that wrap a game of one truthful board."""
        items = [
            self.length and str(self.length),
            self.language != ENGLISH and f"language={self.language.code}",
            *(f"{key}={path}" for key, path in self.paths.items()),
            self.rule != "tiles" and self.family == "words" and f"reply={self.rule}",
            self.hard and "hard=yes",
            self.commutative and "commutative=yes",
            self.offensive and "offensive=yes",
            self.pattern and f"pattern={self.pattern}",
            self.accents != self.language.accents and f"accents={self.accents}",
            self.accents == "fold" and self.kept_letters != self.language.letters and f"letters={self.kept_letters}",
            self.punctuation and "punctuation=yes",
        ]
        return f"{self.family}:" + ",".join(item for item in items if item)

    def game(
        self, answers: Collection[str] | None, guesses: Collection[str] | None, stored: Collection[str] = ()
    ) -> Game:
        """The game on these lists. Only `wordle` needs no answers."""
        length = len(letters(min(answers))) if answers else self.length or 0
        _check_length(length, self.rule)
        turns = _TURNS[self.family] + self.boards - 1 if self.family in _TURNS else None
        turns = _FIBBLE_TURNS if turns and self.fibble else turns
        settings = WordSettings(
            self.spec,
            self.rule,
            self.hard,
            turns,
            pattern=self.pattern,
            accents=self.accents,
            kept_letters=self.kept_letters,
            language=self.language,
            prior_version=self.prior_version if answers is None else None,
        )
        if self.family == "wordle":
            game = wordle_game(settings, length, answers, guesses, stored)
        else:
            settings = replace(settings, vocabulary=_VOCABULARIES.get(self.family, "listed"))
            game = (CommutativeGame if self.commutative else WordGame)(settings, answers or (), guesses or ())
        if len(game.symbols) > limits.MAX_COLOURS:
            raise TooLargeError(f"The words have more than {limits.MAX_COLOURS:,} different letters, the most allowed.")
        if self.boards > 1:
            return BoardsGame(game, self.boards)
        return FibbleGame(game) if self.fibble else game


def _accents(spec: Spec, language: Language) -> tuple[Accents, str]:
    """How accents count, and the letters that folding keeps. The language's own game sets the defaults."""
    choices = dict.fromkeys([language.accents, "keep", "fold"])
    accents = cast(Accents, spec.choice("accents", tuple(choices)))
    if accents != "fold":
        if "letters" in spec.options:
            raise InputError("The option letters names the letters that accents=fold keeps. Add accents=fold.")
        return accents, ""
    kept = fold(spec.options.get("letters", language.letters)).replace("+", "").replace(" ", "")
    for letter in letters(kept):
        if len(letter) > 1 or not letter.isalpha():
            raise InputError(f"The option letters takes single letters, as in letters=ñ, not {letter!r}.")
    return accents, "".join(sorted({letter for letter in kept if without_accents(letter) != letter}))


def _length(spec: Spec, pattern: str | None) -> int | None:
    """None where the list of answers decides."""
    if pattern == "":
        raise InputError("The option pattern takes letters and dots, as in pattern=d.... for five letters.")
    if spec.argument is None:
        if "answers" in spec.options:
            return None
        return _USUAL_LENGTHS[spec.family] if pattern is None else len(letters(pattern))
    if not spec.argument.isdecimal() or len(spec.argument) > 18 or not int(spec.argument):
        forms = [f"{spec.family}:{_USUAL_LENGTHS[spec.family]}"] if spec.family in _USUAL_LENGTHS else []
        forms += [] if spec.family in _GENERATED else [f"{spec.family}:answers=FILE"]
        raise InputError(f"{spec.argument[:80]!r} is not a word length. Write {' or '.join(forms)}.")
    return int(spec.argument)


def load(spec: Spec) -> Game:
    return _load(_Options.parse(spec))


def _load(options: _Options) -> Game:
    length = options.length or 0
    if options.family in _GENERATED:
        return options.game(_GENERATED[options.family](length), ())
    lists = _read_lists(options) if options.paths else {}
    if "answers" in lists or options.family == "wordle":
        return options.game(lists.get("answers"), lists.get("guesses"))
    answers, guesses = common_words(length)
    if not options.offensive:
        answers -= offensive_words()
    if not answers:
        raise InputError(f"No common English word has {length} letters. Give a list with answers=FILE.")
    logging.getLogger("unriddle").info(
        "Taking %d common English words as answers. They are not any game's own list: give that with answers=FILE.",
        len(answers),
    )
    return options.game(answers, lists.get("guesses", guesses))


def _read_lists(options: _Options) -> dict[str, set[str]]:
    from unriddle.readers.words.lists import read_lists

    words = read_lists([*options.paths.values()], options.length, punctuation=options.punctuation)
    return dict(zip(options.paths, words, strict=True))


def earlier_words(game: Game) -> Game | None:
    """The game that an earlier release made of the same spec, where it differs. What was stored then is about that."""
    single = one_board(game)
    if not isinstance(single, WordGame):
        return None
    options = _Options.parse(Spec.parse(game.spec))
    if "answers" in options.paths or options.language != ENGLISH:
        return None
    if options.family == "words":
        return _load(replace(options, offensive=True))
    return _load(replace(options, prior_version=1)) if options.family == "wordle" else None


def restore(spec: str, contents: Mapping[str, Any]) -> Game:
    options, version = _Options.parse(Spec.parse(spec)), contents.get("prior", 1)
    if type(version) is not int or not 1 <= version <= PRIOR_VERSION:
        raise InputError(f'In "contents", "prior" is {version!r:.40}, but only 1 to {PRIOR_VERSION} are known.')
    options = replace(options, prior_version=version if options.language == ENGLISH else PRIOR_VERSION)
    if options.family in _GENERATED:
        return _load(options)  # the rules say what the lists are
    answers, guesses = contents.get("answers"), contents.get("guesses", [])
    if not (isinstance(answers, list) and answers and isinstance(guesses, list)):
        raise InputError('"contents" should hold "answers", a list of words, and may hold "guesses", another.')
    length = options.length
    for word in answers + guesses:
        if not isinstance(word, str) or not word or word != fold(word):
            raise InputError(f'In "contents", {word!r:.40} is not a word in lower case.')
        length = length or len(letters(word))
        if fault := misfit(word, length, punctuation=options.punctuation):
            raise InputError(f'In "contents", {fault}.')
    if options.family == "wordle" and "answers" not in options.paths:
        return options.game(None, answers + guesses) if options.paths else options.game(None, None, answers + guesses)
    return options.game(answers, guesses)


def _check_length(length: int, rule: str) -> None:
    most = limits.MAX_TILES if rule == "tiles" else limits.MAX_PEGS
    if length > most:
        raise TooLargeError(f"With reply={rule} a word can have at most {most} letters, not {length}.")
