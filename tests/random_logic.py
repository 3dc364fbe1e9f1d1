"""Seeded random games in the language, each with a plain-Python twin that shares no code with the package."""

import itertools
import math
from dataclasses import dataclass
from functools import cache


@dataclass
class Twin:
    text: str
    secrets: list
    """Sets of true variables."""
    experiments: dict
    """From a guess to its outcomes: (name, test of a secret, charged)."""
    target: frozenset

    def optimum(self, limit=math.inf):
        """The least total within `limit` moves."""
        tables = {
            tuple(next((name, charged) for name, test, charged in outcomes if test(secret)) for secret in self.secrets)
            for outcomes in self.experiments.values()
        }

        @cache
        def cost(members, left, charged):
            if len({self.secrets[member] & self.target for member in members}) == 1:
                return charged * len(members) if charged <= left else math.inf
            best = math.inf
            for table in tables if left > 0 else ():
                cells = {}
                for member in members:
                    cells.setdefault(table[member], []).append(member)
                if len(cells) > 1:
                    best = min(best, len(members) + sum(cost(tuple(c), left - 1, x) for (_, x), c in cells.items()))
            return best

        return cost(tuple(range(len(self.secrets))), limit, False)

    def least_worst(self):
        return next(limit for limit in itertools.count() if self.optimum(limit) < math.inf)


def _formula(random, leaves, depth):
    """Its text, and a function of the true variables and the symbols."""
    if not depth or random.random() < 0.2:
        return random.choice(leaves)
    parts = [_formula(random, leaves, depth - 1) for _ in range(random.randint(2, 3))]
    (a, f), (b, g), texts, k = *parts[:2], ", ".join(text for text, _ in parts), random.randint(0, 2)

    def count(*context):
        return sum(test(*context) for _, test in parts)

    return random.choice(
        [
            (f"!({a})", lambda *c: not f(*c)),
            (f"({a} & {b})", lambda *c: f(*c) and g(*c)),
            (f"({a} or {b})", lambda *c: f(*c) or g(*c)),
            (f"({a} -> {b})", lambda *c: not f(*c) or g(*c)),
            (f"({a} <-> {b})", lambda *c: f(*c) == g(*c)),
            (f"Or({texts})", lambda *c: count(*c) > 0),
            (f"AtLeast-{k}({texts})", lambda *c: count(*c) >= k),
            (f"AtMost-{k}({texts})", lambda *c: count(*c) <= k),
            (f"Exactly-{k}({texts})", lambda *c: count(*c) == k),
        ]
    )


def _named(name):
    return name, lambda true, symbols: name in true


def _block(places, least):
    """A formula in which the places can be permuted."""
    text = f"AtLeast-{least}({', '.join(f'F${place}' for place in places)})"
    return text, lambda true, symbols: sum(f"x{symbols[place - 1]}" in true for place in places) >= least


def _experiment(random, name, size, extra, charge):
    arity = random.randint(1, min(size, 4))
    places = list(range(1, arity + 1))
    cut = random.randint(1, arity)
    blocks = [block for block in (places[:cut], places[cut:]) if block]
    distinct = random.choice([places, places, [], places[:2]])
    chains = random.choice(
        [blocks, blocks, [], [*blocks, [block[0] for block in blocks]], [random.sample(places, arity)]]
    )
    leaves = [_block(block, random.randint(1, 2)) for block in blocks] + [_block(places[:cut], 1), *map(_named, extra)]
    if random.random() < 0.2:
        leaves += [_named("x0"), _block([arity], 1)]
    (a, f), (b, g) = (_formula(random, leaves, random.randint(0, 2)) for _ in range(2))
    outcomes = [("p", f"{a} & {b}", lambda *c: f(*c) and g(*c)), ("q", f"{a} & !{b}", lambda *c: f(*c) and not g(*c))]
    outcomes = [(*outcome, random.random() < charge) for outcome in [*outcomes, ("r", f"!{a}", lambda *c: not f(*c))]]
    lines = [f"EXPERIMENT '{name}' {arity}"] + [f"PARAMS_DISTINCT {str(distinct)[1:-1]}"] * bool(distinct)
    lines += [f"PARAMS_SORTED {str(chain)[1:-1]}" for chain in chains]
    lines += [f"OUTCOME{'X' * charged} '{label}' {text}" for label, text, _, charged in outcomes]
    cases = {
        " ".join([name, *map(str, s)]): [(n, lambda true, t=test, s=s: t(true, s), x) for n, _, test, x in outcomes]
        for s in itertools.product(range(size), repeat=arity)
        if len({s[i - 1] for i in distinct}) == len(distinct)
        and all(s[i - 1] <= s[j - 1] for chain in chains for i, j in itertools.pairwise(chain))
    }
    return lines, cases


def random_game(random, most_secrets=12):
    """It is well formed, but may have secrets that no experiment tells apart."""
    while True:
        size, extra = random.randint(2, 5), ["y"] * (random.random() < 0.6)
        own = [f"x{symbol}" for symbol in range(size)]
        variables, most = own + extra, random.randint(1, 2)
        odd, test = (
            _formula(random, list(map(_named, variables)), 1) if random.random() < 0.3 else ("And()", lambda *c: True)
        )
        every = (
            frozenset(itertools.compress(variables, bits)) for bits in itertools.product((1, 0), repeat=len(variables))
        )
        secrets = [true for true in every if len(true - {"y"}) <= most and test(true, ())]
        target = random.choice([variables, variables, own, own[1:]])
        lines = [
            f"VARIABLES {', '.join(variables)}",
            f"CONSTRAINT AtMost-{most}({', '.join(own)})",
            f"CONSTRAINT {odd}",
        ]
        lines += [
            f"TARGET {', '.join(target)}",
            f"ALPHABET {str([*map(str, range(size))])[1:-1]}",
            f"MAPPING F {', '.join(own)}",
        ]
        experiments, charge = {}, random.choice([0, 0, 0.5, 1])
        for name in "abc"[: random.randint(2, 3)]:
            more, cases = _experiment(random, name, size, extra, charge)
            lines, experiments = lines + more, experiments | cases
        if 2 < len(secrets) <= most_secrets and experiments:
            return Twin("\n".join(lines) + "\n", secrets, experiments, frozenset(target))
