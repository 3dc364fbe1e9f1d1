import dataclasses
import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import reference

import unriddle
from unriddle import InputError, TooLargeError, formula, solve
from unriddle.cli import main
from unriddle.kinds.patterns import induction, system
from unriddle.kinds.patterns.form_store import TOTAL, WORST
from unriddle.kinds.patterns.inventory import Inventory
from unriddle.kinds.patterns.proof import proof_of

slow = pytest.mark.slow
OBJECTIVES = "average", "worst"


def by_parity(even, odd, denominator):
    return lambda n: Fraction(sum(c * n**power for power, c in enumerate((odd if n % 2 else even)[::-1])), denominator)


def by_thirds(denominator, *cases):
    return lambda n: Fraction(sum(c * n**power for power, c in enumerate(cases[n % 3][::-1])), denominator)


# These two are the theorem of docs/reference/formulas.md. The others are published.
MASTERMIND_3 = (81, 1084, -1557, -22500, 304884), (81, 1084, -1533, -23604, 321404), (81, 1084, -1419, -26430, 321376)
AB_3 = (27, 266, -1893, 3744, 1080), (27, 266, -1923, 4506, -2876), (27, 266, -1899, 3450, 4292)
KNOWN = [
    ("mastermind", 1, "average", 1, lambda n: n * (n + 1) // 2),
    ("ab", 1, "average", 1, lambda n: n * (n + 1) // 2),
    ("mastermind", 2, "average", 3, by_parity((8, 51, -74, 48), (8, 51, -80, 69), 24)),
    ("ab", 2, "average", 2, by_parity((4, 21, -76, 72), (4, 21, -82, 105), 12)),
    ("mastermind", 2, "worst", 2, lambda n: n // 2 + 2),
    ("ab", 2, "worst", 2, lambda n: (n + 1) // 2 + 1),
    pytest.param("mastermind", 3, "average", 44, by_thirds(324, *MASTERMIND_3), marks=slow),
    pytest.param("ab", 3, "average", 15, by_thirds(108, *AB_3), marks=slow),
    pytest.param("mastermind", 3, "worst", 5, lambda n: (n - 1) // 3 + 4, marks=slow),
    pytest.param("ab", 3, "worst", 6, lambda n: n // 3 + 3 if n <= 7 else (n + 1) // 3 + 3, marks=slow),
]


@pytest.mark.parametrize(("family", "pegs", "objective", "start", "known"), KNOWN)
def test_known_formulas(family, pegs, objective, start, known):
    found = formula(family, pegs, objective=objective)
    assert (found.proved, found.start) == (True, start)
    for n in *range(start, 60), 1000, 10**30 + 1:
        assert found.at(n) == known(n)
    for n in range(start, start + 6):
        assert eval(found.floor or found.formulas[n % found.period], {"n": Fraction(n)}) == known(n)


@pytest.mark.parametrize(
    ("family", "pegs", "counts"),
    [
        ("mastermind", 2, (6, 47)),
        ("ab", 2, (3, 17)),
        pytest.param("mastermind", 3, (13388, 9096599), marks=slow),
        pytest.param("ab", 3, (7496, 4188421), marks=slow),
    ],
)
def test_peczarskis_counts(family, pegs, counts):
    found = formula(family, pegs)
    assert (found.patterns, found.equations) == counts


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(("family", "colours"), [("mastermind", n) for n in (1, 2, 3, 4)] + [("ab", 2), ("ab", 4)])
def test_agrees_with_brute_force(family, colours, objective):
    repeats, measure = family == "mastermind", OBJECTIVES.index(objective)
    secrets = reference.codes("12345"[:colours], 2, repeats, True)
    proof = proof_of(2, repeats, measure)
    for value, spare in (formula(family, 2, objective=objective).at(colours), 0), (proof.values(colours)[0], 1):
        rules = reference.Rules(secrets, reference.codes("12345"[: colours + spare], 2, repeats, True), reference.pegs)
        assert [value] == [*reference.optimum(rules, objective).values()]


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("family", ["mastermind", "ab"])
@pytest.mark.parametrize(("pegs", "most"), [(2, 9), pytest.param(3, 12, marks=slow)])
def test_agrees_with_the_engine(family, pegs, most, objective):
    found = formula(family, pegs, objective=objective)
    for n in range(pegs, most + 1):
        assert found.at(n) == solve(f"{family}:{pegs}x{n}", objective=objective).value


@slow
@pytest.mark.parametrize(("colours", "total"), [(15, 17555), (16, 22555), (17, 28482)])
def test_three_peg_formula_equals_the_engine_past_its_threshold(colours, total):
    """One size for each residue, so each of the three polynomials is compared."""
    found, searched = formula("ab", 3), solve(f"ab:3x{colours}")
    assert found.start <= colours and searched.optimal
    assert found.at(colours) == searched.total == total


@pytest.mark.parametrize("measure", [TOTAL, WORST])
@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize("pegs", [2, pytest.param(3, marks=slow)])
def test_formulas_equal_the_recurrences_up_to_a_thousand(pegs, repeats, measure):
    proof = proof_of(pegs, repeats, measure)
    for m in range(proof.fit.base, 1001):
        assert (proof.fit.at(m) == proof.exact.at(m)).all()
    for n in range(990, 1001):
        assert proof.real.whole(n) == proof.exact.at(n)[0]


@slow
def test_three_pegs():
    ab, mastermind = formula("ab", 3), formula("mastermind", 3)
    assert (ab.proved, ab.period, ab.start, ab.at(4), ab.with_extra_colour) == (True, 3, 15, 72, {4: 69})
    assert (mastermind.proved, mastermind.period, mastermind.start, mastermind.with_extra_colour) == (True, 3, 44, {})
    huang = [4, 4, 4, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8]
    assert [formula("ab", 3, objective="worst").at(n) for n in range(3, 17)] == huang


@pytest.mark.parametrize("measure", [TOTAL, WORST])
def test_any_falsified_coefficient_fails_the_proof(measure):
    proof = proof_of(2, True, measure)
    assert not induction.objections(proof.exact, proof.fit)
    for place in np.ndindex(proof.fit.coefficients.shape):
        for change in -1, 1:
            coefficients = proof.fit.coefficients.copy()
            coefficients[place] += change
            assert induction.objections(proof.exact, dataclasses.replace(proof.fit, coefficients=coefficients))


@pytest.mark.parametrize("measure", [TOTAL, WORST])
def test_a_dropped_case_fails_the_proof(measure):
    proof = proof_of(2, True, measure)
    assert induction.objections(proof.exact, induction.fit(proof.exact, proof.fit.base, 1))  # one residue for both
    assert induction.objections(proof.exact, induction.fit(proof.exact, 0, 2))  # no exception for small n

    whole, best = proof.system, np.flatnonzero(proof.system.fresh[: proof.system.firsts[1]] == 2)
    parts = {name: np.delete(getattr(whole, name), best, axis=0) for name in ("fresh", "children", "finite")}
    without_best = whole._replace(firsts=np.maximum(whole.firsts - len(best), 0), **parts)
    found = induction.objections(induction.Values(without_best, True, measure, str), proof.fit)
    assert any(text.startswith("No equation equals the formula of pattern 0") for text in found)


def test_the_system_is_cached_and_damage_is_repaired(monkeypatch):
    made = system.system_of(Inventory(2, True), str)
    path = system.cache_path(2, True)
    with monkeypatch.context() as patched:
        patched.setattr(system, "generate", None)
        inventory = Inventory(2, True)
        assert all(map(np.array_equal, system.system_of(inventory, str), made)) and inventory.pattern_count == 6
    path.write_bytes(path.read_bytes()[:500])
    assert all(map(np.array_equal, system.system_of(Inventory(2, True), str), made))


def test_equations_are_peczarskis():
    lines = list(unriddle.equations("mastermind", 2))
    assert (len(lines), lines[0]) == (6 + 47, "M0 = (*,*)")
    assert "  (0,0): A0(n) = A0(n - 1) + A2(n) + n**2" in [line.replace("A1(", "A2(") for line in lines]


def test_command(capsys):
    formula("ab", 2)
    command = [sys.executable, "-m", "unriddle", "formula", "ab", "--pegs", "2", "--at", "10", "--json"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)  # kernels from the disk
    assert [found[key] for key in ("proved", "patterns", "period", "from", "value")] == [True, 3, 2, 2, 451]
    assert main(["formula", "ab", "--pegs", "1", "--latex"]) == 0
    assert capsys.readouterr().out.startswith(r"\frac{n^2 + n}{2}")
    with pytest.raises(TooLargeError, match="up to 3 pegs"):
        formula("ab", 4)
    with pytest.raises(InputError, match="number of colours"):
        formula("ab", 2).at(1)
