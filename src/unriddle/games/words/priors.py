"""Wordle without a list: how likely each word is to be the answer, and which words are safe to recommend.

A word's weight is how well it is known, times a factor for its kind. Being known rises with its frequency and levels
off, since a setter likes any word that everybody knows. The more sources agree on a word, the higher its factor.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from unriddle.games.words import english
from unriddle.games.words.languages import ENGLISH, Accents, Language, is_offensive, offensive_words, without_accents
from unriddle.games.words.lexicon import Lexicon, read_lexicon, remembered

FULL_WEIGHT = 100_000
PRIOR_VERSION = 2
"""Stored with a game. Version 1 is English only, and only what was stored with it still uses it."""

_HALF_KNOWN, _STEEPNESS = 2.6, 3.0  # on the Zipf scale
_LEAST_KNOWN, _LEAST_KNOWN_IN_ENGLISH = 0.05, 0.08  # for a word that a lexicon holds, however rare it is
_OFFENSIVE_FACTOR = 0.1

# English
_FACTORS = {"word": 1.0, "past": 0.25, "plural": 0.005, "name": 0.005, "unlikely": 0.005}
_UNLISTED_FACTORS = 0.02, 0.15, 0.7  # outside the dictionary, by the number of lexicons that hold the word
_FIRST_FACTORS = {"word": 1.0, "past": 0.05, "plural": 0.005, "unlisted": 0.03, "name": 0.005, "unlikely": 0.005}
_SAFE_KINDS = "word", "past", "plural"
_SAFE_FROM, _BARE_SAFE_FROM = 2.0, 3.0  # Zipf. Rarer entries of the dictionary include jargon
_FAMILIAR_FROM = 3.0

# Other languages
_HEADWORD_FACTORS, _INFLECTION_FACTORS = (0.3, 1.0), (0.06, 0.4)  # without and with pyspellchecker's agreement
_SPELLING_FACTOR, _STRING_FACTOR = 0.15, 0.02  # for what only pyspellchecker holds, and only wordfreq
_FOREIGN_FACTOR = 0.5  # for a word that is commoner in English
_NAME_FACTOR = 0.2  # for one that English knows as a name
_STRINGS_FROM = 2.0  # Zipf
_HEADWORDS_SAFE_FROM, _INFLECTIONS_SAFE_FROM, _HEADWORDS_FAMILIAR_FROM = 2.0, 3.0, 3.5


@dataclass(frozen=True)
class Prior:
    weights: Mapping[str, int]
    """Every possible word, in order. Each weighs at least 1."""
    recommended: frozenset[str]
    """The words that a word game will surely accept, without the offensive ones."""
    familiar: frozenset[str]
    """The recommended words that every player knows, in their plain form."""


class _Rated(NamedTuple):
    word: str
    share: float
    """Of the full weight."""
    is_safe: bool
    is_familiar: bool


@cache
def prior_of(
    length: int, language: Language = ENGLISH, accents: Accents = "keep", kept: str = "", version: int = PRIOR_VERSION
) -> Prior:
    """The one door to the word data. Under `fold`, words that differ only in accents are the likeliest of them."""
    rule = repr(["prior", version, language.code, accents, kept, sorted(offensive_words(language))])
    words, weights, safe, familiar = remembered(rule, length, partial(_derive, language, accents, kept, version))
    return Prior(dict(zip(words.split(), weights, strict=True)), frozenset(safe.split()), frozenset(familiar.split()))


def _derive(language: Language, accents: Accents, kept: str, version: int, length: int) -> list[object]:
    if language == ENGLISH:
        rated = sorted(_rate_english(length, version))
    else:
        rated = sorted(_rate_other(language, length, accents))
        rated = _one_spelling_each(rated, kept) if accents == "fold" else rated
    weights = [max(round(FULL_WEIGHT * each.share), 1) for each in rated]
    safe = [each.word for each in rated if each.is_safe]
    familiar = [each.word for each in rated if each.is_safe and each.is_familiar]
    return [" ".join(each.word for each in rated), weights, " ".join(safe), " ".join(familiar)]


def _one_spelling_each(rated: Iterable[_Rated], kept: str) -> list[_Rated]:
    by_rank = sorted(rated, key=lambda each: (each.is_safe, each.share))
    return sorted({without_accents(each.word, kept): each for each in by_rank}.values())


def _known(zipf: float) -> float:
    return 1 / (1 + math.exp(_STEEPNESS * (_HALF_KNOWN - zipf)))


def _rate_english(length: int, version: int) -> Iterator[_Rated]:
    """The dictionary decides what is safe. It is small and American, so the lexicons vouch for DONUT and PINKY."""
    lexicon, words = read_lexicon(ENGLISH, length, "keep"), english.known_strings(length)
    if version > 1:
        words |= {*lexicon.lemmas, *lexicon.spellings, *english.derived_words(length)}
    for word, kind in english.kinds_of(words, length).items():
        zipf, is_bare = lexicon.zipf.get(word, 0), english.is_bare(word)
        rudeness = _OFFENSIVE_FACTOR if is_offensive(word) else 1
        if version == 1:
            share = _FIRST_FACTORS[kind] * rudeness * _known(zipf) ** (1 if kind in _SAFE_KINDS else 2)
        else:
            share = rudeness * _english_share(word, kind, lexicon)
        is_safe = kind in _SAFE_KINDS and zipf >= (_BARE_SAFE_FROM if is_bare else _SAFE_FROM) and rudeness == 1
        is_familiar = kind == "word" and zipf >= _FAMILIAR_FROM and not is_bare and word not in english.names()
        yield _Rated(word, share, is_safe, is_familiar)


def _english_share(word: str, kind: str, lexicon: Lexicon) -> float:
    known, lemma = _known(lexicon.zipf.get(word, 0)), lexicon.lemmas.get(word, word)
    # Setters avoid a word with -ed stuck on. TRIED is respelled, and EMBED is a word of its own.
    is_suffixed = word.endswith("ed") and not word.endswith("eed") and lemma != word and word.startswith(lemma)
    if kind == "past" and word in lexicon.lemmas and not is_suffixed:
        kind = "word"
    if kind in _SAFE_KINDS:
        return _FACTORS[kind] * max(known, _LEAST_KNOWN_IN_ENGLISH)
    if kind != "unlisted":
        return _FACTORS[kind] * known**2  # the rarer such a string is, the less likely it is a word at all
    votes = (word in lexicon.lemmas) + (word in lexicon.spellings)
    factor = min(_UNLISTED_FACTORS[votes], _FACTORS["past"]) if is_suffixed else _UNLISTED_FACTORS[votes]
    return factor * max(known**2, _LEAST_KNOWN_IN_ENGLISH if votes else 0)


def _rate_other(language: Language, length: int, accents: Accents) -> Iterator[_Rated]:
    """A word is safe only if both lexicons hold it. What neither holds is possible only if it is not English."""
    lexicon, in_english = read_lexicon(language, length, accents), read_lexicon(ENGLISH, length, "keep").zipf
    for word in {*lexicon.zipf, *lexicon.lemmas, *lexicon.spellings}:
        zipf, lemma, is_spelled = lexicon.zipf.get(word, 0), lexicon.lemmas.get(word), word in lexicon.spellings
        is_foreign, is_headword = in_english.get(word, 0) > zipf, lemma == word
        if lemma is not None:
            share = (_HEADWORD_FACTORS if is_headword else _INFLECTION_FACTORS)[is_spelled]
            share *= max(_known(zipf), _LEAST_KNOWN)
        elif is_spelled:
            share = _SPELLING_FACTOR * max(_known(zipf) ** 2, _LEAST_KNOWN)
        elif zipf >= _STRINGS_FROM and not is_foreign:
            share = _STRING_FACTOR * _known(zipf) ** 2
        else:
            continue
        is_rude = is_offensive(word, language) or is_offensive(lemma or word, language)
        share *= (_OFFENSIVE_FACTOR if is_rude else 1) * (_FOREIGN_FACTOR if is_foreign else 1)
        share *= _NAME_FACTOR if word in english.names() else 1
        if is_headword:
            is_common = zipf >= _HEADWORDS_SAFE_FROM
        else:
            is_common = lemma is not None and language.takes_inflections and zipf >= _INFLECTIONS_SAFE_FROM
        may_be_name = lemma not in lexicon.inflecting or word in english.names()
        is_safe = is_common and is_spelled and not (is_foreign or may_be_name or is_rude)
        yield _Rated(word, share, is_safe, is_headword and zipf >= _HEADWORDS_FAMILIAR_FROM)
