"""`certify`: solve a game, and write the proof."""

import gzip
import json
import logging
import threading
from collections.abc import Callable

from unriddle import files, stopping
from unriddle.budget import OutOfBudgetError
from unriddle.choices import Objective
from unriddle.clock import Notices
from unriddle.engine.anytime.anytime_search import AnytimeSearch
from unriddle.errors import NoStrategyError
from unriddle.games.game import Goal
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Rules
from unriddle.games.weights import Weights
from unriddle.proofs.certificates.prover import Prover
from unriddle.proofs.checker import check, replies
from unriddle.proofs.checker.ledger import ANY
from unriddle.search.driver import salvaging
from unriddle.search.listed_search import SettledSearch
from unriddle.search.memory import plan
from unriddle.search.objective import objective_for
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.solution import Callback, Solution
from unriddle.search.threads import run_all
from unriddle.strategy.tree import Node, Strategy


@files.protecting_inputs()
def certify(
    game: GameLike,
    certificate: files.FilePath,
    *,
    objective: Objective | None = None,
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    first: str | None = None,
    weights: Weights | None = None,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
    on_solved: Callable[[Solution], None] | None = None,
) -> Solution:
    """As an exact `solve`, and write a file that `check` accepts. It proves a `NoStrategyError` too.

    `on_solved` is given the solution before the work on the certificate, which takes longer than the search.
    """
    game = load_game(game)
    replies.require_covered(game)
    files.check_writable(certificate)
    rules, resources = Rules.of(game, goal, consistent, weights), Resources(threads, memory, progress=progress)
    options = Options(objective_for(game, objective), max_guesses=max_guesses, first=first)
    plan(game, game.secret_count, resources.thread_count, memory)
    search = AnytimeSearch(Problem.whole(rules), options, resources)
    try:
        is_settled = search.problem.is_settled
        solution = (SettledSearch(search.problem, options, resources) if is_settled else search).solve_or_salvage()
    except NoStrategyError:
        with stopping.stoppable():
            _write(certificate, search, None)
        logging.getLogger("unriddle").info("The proof that there is no strategy is in %s.", certificate)
        raise
    if on_solved is not None:
        on_solved(solution)
    with salvaging(lambda: solution), stopping.stoppable():
        _write(certificate, search, solution)
    return solution


def _write(path: files.FilePath, search: AnytimeSearch, solution: Solution | None) -> None:
    problem, options, game = search.problem, search.options, search.problem.game
    rules = replies.Rules(game, problem.weights or [1] * game.secret_count)
    notices, is_abandoned = Notices(), threading.Event()

    def poll(positions: int) -> None:
        if is_abandoned.is_set():
            raise OutOfBudgetError
        notices(f"Certificate: {positions:,} positions")

    def prove() -> None:
        for left, bound in check.obligations(options.objective.name, options.max_guesses, total, worst):
            prover.prove(left, first, bound, poll)

    prover = Prover(rules, problem.goal == "reveal", problem.consistent, search.solver.space.contexts[0].shapes)
    total, worst = (solution.score.whole_total, solution.worst) if solution else (None, None)
    first = ANY if search.openings is None else int(search.openings[0])
    try:  # in a thread, since compiling the kernel takes seconds and cannot be stopped
        run_all([prove], search.tick)
    finally:
        is_abandoned.set()
    head = {
        "format": check.FORMAT,
        "version": check.VERSION,
        "game": game.spec,
        "goal": problem.goal,
        "objective": options.objective.name,
        "max_guesses": options.max_guesses,
        "first": search.first,
        "consistent": problem.consistent,
        "value": solution and solution.value,
        "worst": worst,
        **prover.totals,
        "weights": problem.weights,
        "contents": game.provenance.contents,
        "symmetries": list(prover.witnesses.numbers),
        "strategy": solution and _paths(solution.strategy, rules),
    }
    with files.writing(path) as raw, gzip.GzipFile("", "wb", 6, raw, mtime=0) as file:
        file.write(json.dumps(head, separators=(",", ":")).encode() + b"\n")
        for block in prover.lines():
            file.write(block.encode())
            search.tick()


def _paths(strategy: Strategy, rules: replies.Rules) -> list[list[int]]:
    game, paths = strategy.game, []
    for secret in (game.secrets[number] for number in rules.order):
        node, path = strategy.tree, []
        while isinstance(node, Node):
            path.append(game.reply_matrix.guess_numbers[node.guess])
            if (reply := game.reply(node.guess, secret)) == game.winning_reply:
                break
            node = node.next[reply]
        paths.append(path)
    return paths
