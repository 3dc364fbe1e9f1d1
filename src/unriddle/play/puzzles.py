"""Puzzles: clues in no order, each a guess with its reply, from which the answer is to be deduced."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unriddle.errors import InputError, NoStrategyError
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.history import TypedHistory, misfits, narrow, parse_rows, require_replies
from unriddle.games.lies import require_truth
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import require_plain_win
from unriddle.kinds.contradictions import diagnose
from unriddle.results import Displayed

_BLIND_DRAWS = 20  # guesses tried at random before one is sought for a particular rival
_TRUE_CLUES = "A puzzle takes every clue for true (`advise` lists what fits clues that may be false)"
_FRESH_SEEDS = 1_000_000  # short enough to pass on by hand


@dataclass(frozen=True, repr=False)
class Puzzle(Displayed):
    game: Game
    clues: tuple[tuple[str, str], ...]
    answers: tuple[str, ...]
    """All that fit every clue, in the game's order."""
    redundant: tuple[int, ...]
    """The rows, from 1, of the clues that can each be dropped alone without letting in another answer."""
    seed: int | None = None
    """What makes this puzzle again, if it was made."""


def check_puzzle(game: GameLike, clues: TypedHistory) -> Puzzle:
    """The answers and the redundant clues. Clues are such as `"682=1A0B"`. Raises `ContradictionError` if none fits."""
    game = load_game(game)
    require_truth(game, _TRUE_CLUES)
    require_plain_win(game, "A puzzle")
    return _check(game, require_replies(parse_rows(game, clues)))


def make_puzzle(game: GameLike, *, seed: int | None = None) -> Puzzle:
    """A puzzle with one answer and no redundant clue. A seed gives the same puzzle on every platform.

    Raises `NoStrategyError` if no clues single out any answer.
    """
    game = load_game(game)
    require_truth(game, _TRUE_CLUES)
    require_plain_win(game, "A puzzle")
    if seed is None:
        seed = random.SystemRandom().randrange(_FRESH_SEEDS)
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"The seed should be a whole number from 0 up, not {seed!r:.40}.")
    source, secrets = random.Random(seed), game.familiar.secrets
    # A word game accepts many guesses that few players know, so its clues are its answers wherever those suffice.
    is_words = game.code_format is not None and game.code_format.is_words
    lists = [secrets, game.guesses] if is_words and secrets != game.guesses else [game.guesses]
    for may_give_away, guesses in itertools.product((False, True), lists):
        for number in _shuffled(len(secrets), source):
            if (clues := _draw_clues(game, secrets[number], guesses, may_give_away, source)) is not None:
                return replace(_prune(game, clues), seed=seed)
    raise NoStrategyError(
        f"{game.spec} has no puzzle with one answer: each secret has a twin that no clue tells apart."
    )


def _check(game: Game, clues: History) -> Puzzle:
    missed = misfits(game, clues)
    misses = missed.sum(axis=0)
    if not (answers := _answers(game, misses == 0)):
        raise diagnose(game, clues, ordered=False)
    let_in = (_answers(game, row & (misses == 1)) for row in missed)
    redundant = (number for number, more in enumerate(let_in, 1) if more.keys() <= answers.keys())
    return Puzzle(game, tuple(clues), tuple(answers), tuple(redundant))


def _answers(game: Game, chosen: Array) -> dict[str, None]:
    secrets = game.secrets
    return dict.fromkeys(game.answer(secrets[secret]) for secret in np.flatnonzero(chosen).tolist())


def _draw_clues(
    game: Game, secret: str, guesses: Sequence[str], may_give_away: bool, source: random.Random
) -> History | None:
    """Clues that leave only the answer of `secret`, or None if there are none."""
    answer, secrets = game.answer(secret), game.secrets
    barred = None if may_give_away or game.winning_reply is None else secret
    rivals = np.flatnonzero([game.answer(other) != answer for other in secrets])
    clues = []
    while len(rivals):
        rival = secrets[rivals[_draw(len(rivals), source)]]
        drawn = (guesses[number] for number in _shuffled(len(guesses), source))
        # Few guesses may tell the two apart, as with neighbouring numbers, but the rival itself always does.
        own = [rival] if game.winning_reply is not None and rival in guesses else []
        for guess in itertools.chain(itertools.islice(drawn, _BLIND_DRAWS), own, drawn):
            if guess != barred and (reply := game.reply(guess, secret)) != game.reply(guess, rival):
                clues.append((guess, reply))
                break
        else:
            return None
        rivals = narrow(game, clues[-1:], rivals)
    return clues


def _prune(game: Game, clues: History) -> Puzzle:
    """One at a time, since two redundant clues may each stand in for the other."""
    while (puzzle := _check(game, clues)).redundant:
        clues = [clue for number, clue in enumerate(clues, 1) if number != puzzle.redundant[0]]
    return puzzle


def _draw(count: int, source: random.Random) -> int:
    """Python promises the same sequence in every version for `random()` alone."""
    return int(source.random() * count)


def _shuffled(count: int, source: random.Random) -> Iterator[int]:
    """Fisher and Yates's shuffle of range(count), done only as far as it is read."""
    moved: dict[int, int] = {}
    for start in range(count):
        chosen = start + _draw(count - start, source)
        yield moved.get(chosen, chosen)
        moved[chosen] = moved.get(start, start)
