"""Wordle without a list: how likely each English word is to be the answer, and which words are safe to recommend.

The words are those of wordfreq and of a spelling dictionary. A word's weight is how well it is known, times a factor
for its kind. Being known rises with its frequency and levels off, since a setter likes any word that everybody knows.
"""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache

from unriddle.errors import InputError
from unriddle.games.words.english import dictionary, is_offensive, offensive_words, remembered
from unriddle.games.words.word_game import Vocabulary, WordGame, WordSettings

TURNS = 6
FULL_WEIGHT = 100_000
_HALF_KNOWN, _STEEPNESS = 2.6, 3.0  # on the Zipf scale, where 3 is once in a million words
_FACTORS = {"word": 1.0, "past": 0.05, "plural": 0.005, "unlisted": 0.03, "name": 0.005, "unlikely": 0.005}
_OFFENSIVE_FACTOR = 0.1
_SAFE_KINDS = "word", "past", "plural"
_SAFE_FROM = 2.0  # Zipf. Rarer entries of the dictionary include jargon
_BARE_SAFE_FROM = 3.0  # for an entry without inflected forms, as slang and acronyms often are
_FAMILIAR_FROM = 3.0
_FAR_COMMONER = 10
_NUMERAL = re.compile(r"m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")


@dataclass(frozen=True)
class Prior:
    weights: Mapping[str, int]
    """Every word that the packages know, in order. Each weighs at least 1."""
    recommended: frozenset[str]
    """The words that a word game will surely accept, without the offensive ones."""
    familiar: frozenset[str]
    """The recommended words that every player knows. None is a plural, a past tense or also a name."""


@cache
def english_prior(length: int) -> Prior:
    words, weights, safe, familiar = remembered("prior " + " ".join(sorted(offensive_words())), length, _derive)
    return Prior(dict(zip(words.split(), weights, strict=True)), frozenset(safe.split()), frozenset(familiar.split()))


def wordle_game(
    settings: WordSettings, length: int, answers: Collection[str] | None, guesses: Collection[str] | None
) -> WordGame:
    """Without `answers`, every English word among the `guesses` is possible. Given lists are taken as they are."""
    prior, recommended, familiar = None, None, None
    vocabulary: Vocabulary = "english" if guesses is None else "listed"
    if answers is None:
        english = english_prior(length)
        if not english.recommended and guesses is None:
            raise InputError(f"No common English word has {length} letters. Give a list with answers=FILE.")
        prior, answers = english.weights, english.weights if guesses is None else guesses
        recommended = english.recommended if guesses is None else {word for word in guesses if not is_offensive(word)}
        familiar = english.familiar
    elif guesses is None:
        english = english_prior(length)
        is_english = 2 * sum(word in english.weights for word in answers) > len(answers)
        guesses, vocabulary = (english.recommended, "english") if is_english else ((), "unknown")
    settings = replace(
        settings, prior=prior, recommended=recommended, familiar=familiar, vocabulary=vocabulary, widens=True
    )
    return WordGame(settings, answers, guesses or ())


def _derive(length: int) -> list[object]:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en", "large")
    stems = {entry.stem for entry in dictionary().dic.words if entry.stem.islower()}
    words = sorted(word for word in {*frequencies, *stems} if len(word) == length and word.isascii() and word.isalpha())
    names = {entry.stem.lower() for entry in dictionary().dic.words if not entry.stem.islower()}
    # An abbreviation, such as ASSOC, starts a much longer and much commoner word, and has no plural.
    starts = {
        word[:length]
        for word, frequency in frequencies.items()
        if len(word) > length + 2 and frequency > _FAR_COMMONER * frequencies.get(word[:length], 1)
    }
    weights, safe, familiar = [], [], []
    for word in words:
        zipf, kind = 9 + math.log10(frequencies.get(word, 1e-9)), _kind(word, names)
        if kind == "word" and word in starts and not dictionary().lookup(word + "s"):
            kind = "unlisted"
        factor = _FACTORS[kind] * (_OFFENSIVE_FACTOR if is_offensive(word) else 1)
        known = 1 / (1 + math.exp(_STEEPNESS * (_HALF_KNOWN - zipf)))
        if kind not in _SAFE_KINDS:  # the rarer such a string is, the less likely it is a word at all
            known **= 2
        weights.append(max(round(FULL_WEIGHT * factor * known), 1))
        is_bare = any(not entry.flags for entry in dictionary().dic.homonyms(word))
        if kind in _SAFE_KINDS and zipf >= (_BARE_SAFE_FROM if is_bare else _SAFE_FROM) and not is_offensive(word):
            safe.append(word)
            if kind == "word" and zipf >= _FAMILIAR_FROM and not is_bare and word not in names:
                familiar.append(word)
    return [" ".join(words), weights, " ".join(safe), " ".join(familiar)]


def _kind(word: str, names: Collection[str]) -> str:
    lookup = dictionary().lookuper
    forms = list(lookup.good_forms(word, capitalization=False, compound_forms=False))
    if not forms:
        return "name" if word in names else "unlikely" if re.search(r"[^s]s$|^[^aeiouy]*$", word) else "unlisted"
    # The dictionary marks its worst slurs as never to be suggested.
    is_slur = all(lookup.aff.NOSUGGEST in form.flags() for form in forms)
    if is_slur or _NUMERAL.fullmatch(word) or set(word).isdisjoint("aeiouy"):
        return "unlikely"
    may_be_singular = word.endswith(("us", "is", "os")) and not all(form.suffix for form in forms)
    if word.endswith("s") and not word.endswith("ss") and not may_be_singular:
        return "plural"
    return "past" if word.endswith("ed") and not word.endswith("eed") else "word"
