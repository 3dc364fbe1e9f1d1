"""The cluster's coordinator, with more workers than a test could start."""

from random import Random

import pytest
import reference
from comparisons import random_case

from unriddle import NoStrategyError, solve
from unriddle.bench.rehearsal import Rehearsal
from unriddle.engine.cluster import agenda, worker
from unriddle.engine.cluster import cluster_solver as solver
from unriddle.games.rules import Rules
from unriddle.search.objective import objective_for
from unriddle.search.options import Options
from unriddle.search.problem import Problem


def rehearse(spec, cores, goal=None, consistent=False, weights=None, objective=None, **options):
    rules = Rules.of(spec, goal, consistent, weights)
    return Rehearsal(Problem.whole(rules), Options(objective_for(rules.game, objective), **options), cores).solve()


@pytest.mark.parametrize("seed", range(36))
def test_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(agenda, "TASKS_FROM", 3)
    monkeypatch.setattr(agenda, "FEW_OPENINGS", 64 * (seed % 2))
    monkeypatch.setattr(solver, "_MOST_PATIENCE", 20 * (seed % 3))  # with none, every guess is split
    spec, options, expected = random_case(100 + seed)
    if expected is None:
        with pytest.raises(NoStrategyError):
            rehearse(spec, 1 + seed, **options)
    else:
        solution = rehearse(spec, 1 + seed, **options)
        assert solution.optimal and expected.items() <= {"total": solution.total, "worst": solution.worst}.items()


@pytest.mark.parametrize("hard", ["yes", "no"])
@pytest.mark.parametrize("patience", [0, 20])
def test_openings_are_shared_out_and_slow_guesses_are_split(hard, patience, monkeypatch, tmp_path):
    def carry_out(solver, task, is_cancelled, real=worker.carry_out):
        tasks.append(task)
        return real(solver, task, is_cancelled)

    tasks = []
    monkeypatch.setattr(worker, "carry_out", carry_out)
    monkeypatch.setattr(agenda, "TASKS_FROM", 3)
    monkeypatch.setattr(agenda, "FEW_OPENINGS", 0)
    monkeypatch.setattr(solver, "_MOST_PATIENCE", patience)
    (tmp_path / "words").write_text("\n".join(Random(1).sample(reference.codes("abcdefghijkl", 3, True, True), 70)))
    spec = f"words:answers={tmp_path / 'words'},hard={hard}"
    assert rehearse(spec, 3).total == solve(spec).total
    if patience:
        assert any(not task.line and len(task.guesses) > 1 for task in tasks)
    else:
        assert any(len(task.line) > 1 and not task.reads_out for task in tasks)
