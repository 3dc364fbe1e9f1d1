"""Tests that `test_pyodide.py` runs under Pyodide. The file's name keeps pytest from collecting them elsewhere."""

import itertools
from contextlib import suppress
from random import Random

import numpy as np
import pytest

import unriddle
from unriddle import limits, machine, packs, stopping
from unriddle.errors import InputError, NotFoundError, TooLargeError, UnriddleError
from unriddle.games.codes.scoring import Scorer
from unriddle.jit.prebuilt import MissingKernelError
from unriddle.readers.words.letters import letters


def hard_table(folder):
    random = Random(0)
    rows = [[f"name {row}", *random.choices(["a", "b", "a", "b", "a or b"], k=40)] for row in range(120)]
    head = [["Name", *(f"Q{at}" for at in range(40))], ["Cost", *(str(random.randint(5, 9)) for _ in range(40))]]
    (folder / "hard.csv").write_text("\n".join(map(",".join, head + rows)))
    return folder / "hard.csv"


@pytest.fixture(params=["mastermind:4x7,reply=black", "mastermind:3x6,lies=1,reply=black", "{}", "{},errors=5%"])
def endless(request, tmp_path):
    """A game for each searching kernel, whose proof would take far longer than the tests."""
    return request.param.format(hard_table(tmp_path))


def test_a_time_limit_ends_a_search_with_a_tree(endless):
    reports = []
    solution = unriddle.solve(endless, time_limit=4, progress=reports.append)
    assert reports and not solution.optimal and unriddle.verify(solution.strategy).worst == solution.worst


def test_cancel_keeps_the_best_tree(endless):
    reports, later = [], itertools.count()

    def report(progress):
        stopping.obey()
        reports.append(progress)

    def is_cancelled():
        return bool(reports) and reports[-1].upper is not None and next(later) > 10

    with stopping.polled(is_cancelled), pytest.raises(unriddle.Interrupted) as stop:
        unriddle.solve(endless, progress=report)
    assert unriddle.verify(stop.value.solution.strategy).worst == stop.value.solution.worst
    assert not stopping.is_asked() and unriddle.solve("mastermind:3x4").total == 206


def test_an_error_of_the_poll_ends_advice():
    def abandon():
        raise GeneratorExit

    with stopping.polled(abandon), pytest.raises(GeneratorExit):
        unriddle.advise("mastermind:4x7,reply=black", time_limit=None)


def test_a_search_that_is_too_large_is_refused():
    with pytest.raises(TooLargeError, match="Use the command line"):
        unriddle.solve("mastermind:5x9")


def test_memory_comes_back_after_searches():
    for _ in range(20):
        unriddle.solve("mastermind:4x5")
    assert machine.free_memory() > limits.MAX_BROWSER_BYTES // 2


def test_the_deepest_tree_fits_the_stack_and_a_deeper_one_is_refused():
    def solve_line(count):
        game = unriddle.game_from(range(count), np.eye(count, dtype=int))
        return unriddle.solve(game, goal="determine", objective="worst", effort=5)

    assert solve_line(limits.MAX_DEPTH).worst == limits.MAX_DEPTH - 1
    with pytest.raises(TooLargeError):
        solve_line(1_990)


def test_weights_past_32_bits():
    secrets = unriddle.load_game("mastermind:3x3").secrets
    small = {secret: 1 + at % 5 for at, secret in enumerate(secrets)} | {secrets[0]: 100}
    large = {secret: weight * 10**9 + 1 for secret, weight in small.items()}
    totals = [unriddle.solve("mastermind:3x3", weights=weights).total for weights in (small, large)]
    assert totals[1] // 10**9 == totals[0]


def test_a_missing_kernel_is_an_error(monkeypatch):
    monkeypatch.setattr("unriddle.jit.prebuilt.on_missing", None)
    with pytest.raises(MissingKernelError, match="lacks the kernel"):
        Scorer("pegs", np.zeros((1, 1), np.int64), 1)


def test_a_pack_that_cannot_be_downloaded(monkeypatch):
    monkeypatch.setitem(packs._holders, "absent", "packs/absent.zip")
    with pytest.raises(UnriddleError, match="Go online"):
        __import__("absent")


@pytest.mark.parametrize("spec", ["wordle:12", "wordle:6,language=de"])
def test_words_that_the_build_lacks_are_refused(spec):
    with pytest.raises(TooLargeError, match="In a browser"):
        unriddle.advise(spec)


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "it", "nl", "pt"])
def test_each_language(language):
    assert len(unriddle.advise(f"wordle:language={language}", effort=0.05).guess) == 5


def test_letters_without_regex():
    assert letters("n\u0303a🇫🇷") == ("n\u0303", "a", "🇫🇷")


@pytest.mark.parametrize("spec", [family.default for family in unriddle.list_games() if family.default])
def test_each_named_game_has_its_kernels(spec):
    game = unriddle.load_game(spec)
    guess = unriddle.advise(game, effort=0.05).guess
    with suppress(InputError, NotFoundError, TooLargeError):  # some games refuse natively too
        history = [(guess, game.reply(guess, game.secrets[-1]))]
        unriddle.advise(game, history, effort=0.05)
        unriddle.rank(game, history, top=2, effort=0.05)


def test_patterns_of_three_pegs_need_no_cache():
    advice = unriddle.advise("mastermind:3x100")
    assert (advice.guess, advice.optimal) == ("1.2.3", True)
