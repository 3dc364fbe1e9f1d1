"""Several boards, against a brute force over whole combinations of words."""

import functools
import itertools
import math
import random
from fractions import Fraction

import pytest

import unriddle
from unriddle import ContradictionError, InputError, Match, NoStrategyError, advise, load_game, solve
from unriddle.bench import probes
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.word_game import WordGame, WordSettings

SIX = "drill frill grill bumpy dumpy jumpy"


@pytest.fixture
def six(tmp_path):
    (tmp_path / "six.txt").write_text(SIX.replace(" ", "\n"))
    return f"words:answers={tmp_path / 'six.txt'},boards=2"


def tiles(guess, word):
    spare = [letter for letter, played in zip(word, guess, strict=True) if letter != played]
    row = ""
    for played, letter in zip(guess, word, strict=True):
        row += "G" if played == letter else "Y" if played in spare else "B"
        if row[-1] == "Y":
            spare.remove(played)
    return row


def brute_force(weights, guesses, boards, turns=math.inf):
    """The least weight that is lost, and then the least total. A solved board's word is None."""

    @functools.cache
    def best(games, left):
        results = []
        for guess in guesses:
            cells = {}
            for words, weight in games:
                if any(rest := tuple(None if word == guess else word for word in words)):
                    cells.setdefault(tuple(word and tiles(guess, word) for word in words), []).append((rest, weight))
            if [*map(tuple, cells.values())] != [games]:
                later, whole = [best(tuple(cell), left - 1) for cell in cells.values()], sum(w for _, w in games)
                lost = whole if left == 0 else sum(lost for lost, _ in later)
                results.append((lost if left >= 0 else 0, whole + sum(total for _, total in later)))
        return min(results)

    combinations = itertools.product(weights, repeat=boards)
    return best(tuple((words, math.prod(map(weights.get, words))) for words in combinations), turns)


def random_game(seed):
    chance = random.Random(seed)
    boards = 3 if seed % 5 == 0 else 2
    stems = ["".join(chance.choices("abcdef", k=2)) for _ in range(2)]
    pool = sorted({letter + stem for letter in "abcdef" for stem in stems})
    answers = chance.sample(pool, 4 if boards == 3 else chance.randint(4, 6))
    guesses = sorted({*answers, *("".join(chance.choices("abcdef", k=3)) for _ in range(3))})
    weights = {word: chance.randint(1, 9) if seed % 2 else 1 for word in answers}
    turns = boards + chance.randint(0, 2)
    single = WordGame(WordSettings(f"words:answers={seed}", "tiles", turns=turns, prior=weights), answers, guesses)
    return BoardsGame(single, boards), functools.partial(brute_force, weights, guesses, boards)


@pytest.mark.parametrize("seed", range(16))
def test_against_brute_force(seed):
    game, twin = random_game(seed)
    solution = solve(game)
    assert (solution.total, solution.optimal) == (twin()[1], True)
    least = next(turns for turns in itertools.count(1) if not twin(turns)[0])
    tight = solve(game, objective="worst-then-average")
    assert (tight.worst, tight.total) == (least, twin(least)[1])
    with pytest.raises(NoStrategyError):
        solve(game, max_guesses=least - 1)
    (lost, total), advice = twin(game.traits.turns), advise(game)
    assert (advice.total, advice.chance, advice.optimal) == (total, 1 - Fraction(lost, sum(game.weights)), True)


def test_six_words_total_109_and_reopen_without_the_list(six, tmp_path):
    unriddle.save_strategy(solve(six).strategy, tmp_path / "s.json")
    assert advise(six, ["drill=GGGGG/BGGGG"], strategy=tmp_path / "s.json").total == 3
    (tmp_path / "six.txt").unlink()
    score = unriddle.verify(tmp_path / "s.json")
    assert (score.secrets, score.total) == (36, 109)


def test_a_strategy_must_solve_every_board(six):
    strategy = solve(six, first="drill").strategy
    cut = {reply: node for reply, node in strategy.tree.next.items() if reply != "GGGGG/BGGGG"}
    with pytest.raises(unriddle.InvalidStrategyError):
        unriddle.verify(unriddle.Strategy(strategy.game, "reveal", unriddle.Node("drill", cut)))


def test_a_match_and_its_grade(six):
    match = Match(six, secret="drill/jumpy")
    assert [match.guess(word) for word in ("drill", "bumpy", "jumpy")] == ["GGGGG/BBBBB", "-/BGGGG", "-/GGGGG"]
    assert match.won
    graded = unriddle.grade(six, match.history)
    assert graded.finished and graded.par - sum(move.skill + move.luck for move in graded.moves) == 3


@pytest.mark.parametrize("shown", ["-", "GGGGG", "BBBBB"])
def test_a_solved_board_as_people_type_it(six, shown):
    advice = advise(six, ["drill=GGGGG/BBBBB", f"bumpy={shown}/BGGGG"])
    assert (advice.history[-1], advice.boards) == (("bumpy", "-/BGGGG"), ((), ("jumpy",)))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["drill=BBBBB"], "each of 2 boards"),
        (["drill=-/BBBBB"], "board 1 is not solved"),
        (["drill=GGGGG/BBBBB", "bumpy=YBBBB/BGGGG"], "solved by drill"),
        (["drill=GGGGG/BGGGG", "frill=-/GGGGG", "bumpy=-/BBBBB"], "already won"),
    ],
)
def test_bad_rows(six, rows, message):
    with pytest.raises(InputError, match=message):
        advise(six, rows)


def test_an_unlisted_guess_is_a_fact(six):
    assert advise(six, ["fudge=GBBBB/BGBBB"]).boards == (("frill",), ("bumpy", "jumpy"))
    assert unriddle.grade(six, ["fudge=GBBBB/BGBBB"]).moves[0].regret > 0


def test_an_emptied_board_is_named_or_widened(six, tmp_path):
    rows = ["drill=BGGGG/BBBBB", "frill=GGGGG/BBBBB", "bumpy=-/BBBBY"]
    with pytest.raises(ContradictionError, match="board 2"):
        advise(six, rows)
    (tmp_path / "more.txt").write_text("yacht")
    advice = advise(six.replace("words", "wordle", 1) + f",guesses={tmp_path / 'more.txt'}", rows)
    assert advice.guess == "yacht" and advice.notices[0].startswith("Board 2")


@pytest.mark.parametrize("option", ["hard=yes", "lies=1", "fibble=yes", "reply=black"])
def test_what_does_not_go_with_boards(six, option):
    with pytest.raises(InputError, match="board"):
        load_game(f"{six},{option}")


def test_many_boards_are_played_without_their_product():
    game = load_game("nerdle:6,boards=16")
    assert (unriddle.info(game).secrets, game.traits.turns) == (206**16, 21)
    assert probes.boards(game.spec, 2)["won"] == 2
    with pytest.raises(unriddle.TooLargeError):
        solve(game)


def quordle_after(guesses, secret="drill/bumpy/stone/watch"):
    game, history = load_game("quordle"), []
    for guess in guesses.split():
        history.append((guess, game.reply_after(guess, secret, history)))
    return game, history


def test_quordle_guarantees_a_win_on_the_unlikely_words_too():
    game, history = quordle_after("drill bumpy stone catch")
    advice = advise(game, history)
    assert (advice.turns_left, advice.chance) == (5, 1)
    for secret in advice.candidates:
        rows = [*history]
        while guess := advise(game, rows).guess:
            rows.append((guess, game.reply_after(guess, secret, rows)))
        assert len(rows) <= 9


def test_quordle_promises_nothing_at_its_start():
    assert advise("quordle").chance is None


def test_a_grade_of_quordle_has_skill_and_luck():
    found = unriddle.grade(*quordle_after("crane fuzzy drill stone bumpy watch"))
    assert all(move.skill <= 0 and move.luck is not None for move in found.moves)
    assert 6 < found.par < 8
    assert found.moves[1].skill < found.moves[0].skill - 0.2
    assert not found.moves[0].proved
    assert abs(found.par - sum(move.skill + move.luck for move in found.moves) - found.length) < 0.3
