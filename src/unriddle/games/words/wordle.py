"""Wordle as played: the lists that a user gave, and the words of a language for those that are missing."""

from collections.abc import Collection
from dataclasses import replace

from unriddle.errors import InputError
from unriddle.games.words.languages import is_offensive
from unriddle.games.words.priors import PRIOR_VERSION, Prior, prior_of
from unriddle.games.words.word_game import Vocabulary, WordGame, WordSettings

TURNS = 6


def prior_for(settings: WordSettings, length: int) -> Prior:
    version = settings.prior_version or PRIOR_VERSION
    return prior_of(length, settings.language, settings.accents, settings.kept_letters, version)


def weights_among(words: Collection[str], prior: Prior, settings: WordSettings) -> dict[str, int]:
    """A list may write a word with other accents than the prior does. A word that the prior lacks weighs 1."""
    weights = {settings.scored(word): weight for word, weight in prior.weights.items()}
    return {word: weights.get(settings.scored(word), 1) for word in words}


def wordle_game(
    settings: WordSettings,
    length: int,
    answers: Collection[str] | None,
    guesses: Collection[str] | None,
    stored: Collection[str] = (),
) -> WordGame:
    """Without `answers`, every word of the language among the `guesses` is possible. Lists are taken as they are.

    `stored` has the words of a saved game without lists. They replace the prior's, since the packages may change.
    """
    vocabulary: Vocabulary = "language" if guesses is None else "listed"
    settings, language = replace(settings, widens=True), settings.language
    if answers is None:
        prior = prior_for(settings, length)
        if guesses is not None:
            weights = weights_among(guesses, prior, settings)
            known = {*map(settings.scored, prior.familiar)}
            familiar = frozenset(word for word in guesses if settings.scored(word) in known)
            prior = Prior(weights, frozenset(word for word in guesses if not is_offensive(word, language)), familiar)
        elif stored:
            prior = replace(prior, weights=weights_among(stored, prior, settings))
        elif not prior.recommended:
            raise InputError(f"No common {language.name} word has {length} letters. Give a list with answers=FILE.")
        answers = prior.weights
        settings = replace(settings, prior=prior.weights, recommended=prior.recommended, familiar=prior.familiar)
    elif guesses is None:
        prior = prior_for(settings, length)
        known = {*map(settings.scored, prior.weights)}
        is_of_language = 2 * sum(settings.scored(word) in known for word in answers) > len(answers)
        guesses, vocabulary = (prior.recommended, "language") if is_of_language else ((), "unknown")
    return WordGame(replace(settings, vocabulary=vocabulary), answers, guesses or ())
