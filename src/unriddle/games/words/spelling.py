"""Whether a string could be a word of a language.

Wordle accepts thousands of words that no package here knows, such as ROATE. So a string is judged by its spelling, and
leniently.

A string is refused for a letter three times running, only vowels, only consonants, a stretch of the alphabet or the
keyboard, or letters in an order that the language hardly has.
"""

import math
import re
import string
from collections import Counter
from functools import cache, partial

from unriddle.games.words.languages import Language, spelled_out, without_accents
from unriddle.games.words.lexicon import remembered

_MOST_BITS = 6.5
"""The most surprise for each letter, in bits. The oddest of Wordle's guesses, ABMHO, has 6.3."""
_PAIR_WEIGHT = 10  # the chance after one letter counts as so many observations of the chance after two
_ROWS = string.ascii_lowercase, "qwertyuiop", "asdfghjkl", "zxcvbnm"
_THRICE = re.compile(r"(.)\1\1")
_LOPSIDED = re.compile("[aeiou]+|[^aeiouyw]+")  # W is the vowel of CRWTH
_EXCEPTIONS = {"grrls", "grrrl", "phpht"}


def could_be_word(word: str, language: Language) -> bool:
    """`word` is in lower case. SOARE could be English, and AAAAA, ABCDE and XQZVK could not."""
    if word in _EXCEPTIONS:
        return True
    if not set(word) <= set(language.alphabet):
        return False
    word = without_accents(word)
    if _THRICE.search(word) or _LOPSIDED.fullmatch(word) or any(word in row for row in _ROWS):
        return False
    return _surprise(word, language) <= _MOST_BITS * (len(word) + 1)


def _surprise(word: str, language: Language) -> float:
    """The surprise in bits of each letter and of the end, given the two letters before."""
    counts, bits = letter_counts(language), 0.0
    for first, second, third in map(tuple, _triples(word)):
        after_one = (counts[f".{second}{third}"] + 1) / (counts[f".{second}."] + len(string.ascii_lowercase) + 1)
        seen, chances = counts[first + second + third], counts[f"{first}{second}."]
        bits -= math.log2((seen + _PAIR_WEIGHT * after_one) / (chances + _PAIR_WEIGHT))
    return bits


def _triples(word: str) -> list[str]:
    padded = f"^^{word}$"
    return [padded[at : at + 3] for at in range(len(word) + 1)]


@cache
def letter_counts(language: Language) -> Counter[str]:
    """How often three letters follow each other in the language's words. A dot stands for any letter."""
    return Counter(remembered(f"letter triples of {language.code}", 3, partial(_count_triples, language)))


def _count_triples(language: Language, length: int) -> Counter[str]:
    import wordfreq

    alphabet = set(language.alphabet)
    spelled = (spelled_out(word, language.accents) for word in wordfreq.iter_wordlist(language.code, "large"))
    words = (without_accents(word) for word in spelled if alphabet.issuperset(word))
    counts = Counter(
        triple for word in words if len(word) > length and not _THRICE.search(word) for triple in _triples(word)
    )
    for triple, count in [*counts.items()]:
        first, second, third = tuple(triple)
        counts.update(dict.fromkeys([f"{first}{second}.", f".{second}{third}", f".{second}."], count))
    return counts
