"""The devil with too little time. A clock that leaps at each reading stands in for a slow machine."""

import itertools
import math
from random import Random

import pytest
import reference
from paths import WORDLE
from random_tables import write_table

import unriddle
from unriddle import NotFoundError, clock, devil_reply
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.patterns.pattern_position import PatternPosition
from unriddle.kinds.registry import among_familiar, start
from unriddle.play.codemakers import Devil
from unriddle.search.options import Resources

NO_CACHE = Cache(False)


def leap(monkeypatch, seconds):
    ticks = itertools.count()
    monkeypatch.setattr(clock, "now", lambda: next(ticks) * seconds)


def pegs(chance, folder, lies=0):
    while True:
        spec, rules = reference.random_peg_game(chance, *((6, 9) if lies else (16, 36)))
        if set(rules.secrets) <= set(rules.guesses):
            return f"{spec},lies={lies}" if lies else spec


def vague_table(chance, folder):
    cells = "red", "blue", "green", "red", "blue", "green", "red or blue"
    rows = [[f"row {name}", *chance.choices(cells, k=4)] for name in "abcdefghi"]
    return write_table(folder / "table.csv", [["name", "top", "side", "base", "rim"], *rows])


def boards(chance, folder):
    words = chance.sample(["".join(word) for word in itertools.product("bcd", "ao", "tg")], 5)
    (folder / "words.txt").write_text("\n".join(words))
    return f"words:answers={folder / 'words.txt'},boards=2"


KINDS = {
    "listed": pegs,
    "lies": lambda chance, folder: pegs(chance, folder, lies=1),
    "table": vague_table,
    "boards": boards,
    "ranges": lambda chance, folder: f"ulam:{chance.randint(3, 5)},lies=1",
    "patterns": lambda chance, folder: f"mastermind:1x{chance.randint(13, 14)}",
}


def guesses_of(game):
    if game.number_ranges is None:
        return list(game.guesses)
    numbers = [str(number) for number in range(1, game.secret_count + 1)]
    subsets = (part for size in range(1, len(numbers)) for part in itertools.combinations(numbers, size))
    return [game.parse_guess(",".join(subset)) for subset in subsets]


def brute_force(guesses):
    """The least worst case of a position, by trying every guess at every depth."""
    known = {}

    def state(position):
        if isinstance(position, PatternPosition):  # single pegs are all alike
            return position.count
        if position.game.table_rules:
            return frozenset(position.history)
        return position.is_over, position.details().boards or position.details().layers or tuple(position.names())

    def fits(position, left):
        if position.is_over or not left:
            return position.is_over
        if (key := (state(position), left)) not in known:
            asked = {guess for guess, _ in position.history} if position.game.table_rules else ()
            splits = (position.split(guess).values() for guess in guesses if guess not in asked)
            known[key] = any(all(fits(cell, left - 1) for cell in cells) for cells in splits)
        return known[key]

    return lambda position: next(left for left in range(20) if fits(position, left))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(5))
def test_bounds_hold_and_a_starved_devil_gives_a_longest_reply(kind, seed, tmp_path, monkeypatch):
    chance = Random(f"{kind} {seed}")
    game = unriddle.load_game(KINDS[kind](chance, tmp_path))
    position, guesses = start(Rules.of(game, None, False)), guesses_of(game)
    guess, length = chance.choice(guesses), brute_force(guesses)
    cells = position.split(guess)
    lengths = {reply: length(cell) for reply, cell in cells.items()}
    for seconds in 100, 0.2, 0.02:
        leap(monkeypatch, seconds)
        reply = Devil(Resources(1, time_limit=1), NO_CACHE).reply(position, guess)
        assert lengths[reply] == max(lengths.values())
        for reply, cell in cells.items():
            if not cell.is_over:
                assert cell.fewest_guesses <= lengths[reply] <= cell.most_guesses
                try:
                    least, most = cell.worst_case(Resources(1, time_limit=1), NO_CACHE)
                except NotFoundError:
                    continue
                assert least <= lengths[reply] <= most


class Cell:
    """Its search ends with the bounds that it was given."""

    is_won = is_over = False
    needs_time, fewest_guesses, most_guesses = True, 0, math.inf

    def __init__(self, bounds):
        self.bounds = bounds

    def worst_case(self, resources, cache):
        if self.bounds is None:
            raise NotFoundError("No tree in the time.")
        return self.bounds


def chosen_among(*bounds):
    class Before:
        game = unriddle.load_game("number:3")

        def devil_cells(self, guess):
            return dict(enumerate(map(Cell, bounds)))

    return Devil(Resources(), NO_CACHE).reply(Before(), "guess")


@pytest.mark.parametrize(
    ("bounds", "chosen"),
    [
        ([(4, 4), (2, 5)], 0),  # a poor tree does not make a cell hard
        ([(3, 5), (4, 4)], 0),
        ([(3, 4), (4, 4)], 1),
        ([(3, 3), (4, 6), (4, 4)], 1),
        ([None, (4, 4)], 0),
    ],
)
def test_a_larger_cell_is_given_up_only_for_one_that_lasts_as_long(bounds, chosen):
    assert chosen_among(*bounds) == chosen


def test_no_reply_is_chosen_that_the_bounds_prove_shorter():
    spans = list(itertools.combinations_with_replacement(range(4), 2))
    for bounds in itertools.product(spans, repeat=3):
        assert bounds[chosen_among(*bounds)][1] >= max(least for least, _ in bounds)


@pytest.mark.parametrize("spec", ["mastermind:4x7", "mastermind:3x5,lies=1", "ulam:1000000,lies=4", "quordle"])
def test_a_devil_without_time_still_replies(spec, monkeypatch):
    guess = {"ulam:1000000,lies=4": "1-400000", "quordle": "crane"}.get(spec, "1234"[: 3 if "lies" in spec else 4])
    position = start(Rules.of(spec, None, False))
    leap(monkeypatch, 100)
    assert devil_reply(spec, [], guess, time_limit=1) == next(iter(among_familiar(position).devil_cells(guess)))


@pytest.mark.skipif(not WORDLE.exists(), reason="needs Wordle's lists")
@pytest.mark.parametrize("seconds", [100, 0.1, 0.01, 0.002])
def test_after_crane_the_devil_keeps_263_words(seconds, monkeypatch):
    game = unriddle.load_game(f"wordle:answers={WORDLE / 'answers.txt'},guesses={WORDLE / 'guesses.txt'}")
    leap(monkeypatch, seconds)
    reply = devil_reply(game, [], "crane", time_limit=1, threads=1)
    assert sum(game.reply("crane", secret) == reply for secret in game.secrets) == 263
