"""The brute-force twin of the package: sets, memoisation, no bounds, and no code shared with it."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass


def pegs(guess, secret):
    exact = sum(g == s for g, s in zip(guess, secret, strict=True))
    return f"{exact}A{(Counter(guess) & Counter(secret)).total() - exact}B"


def black(guess, secret):
    return pegs(guess, secret).partition("A")[0] + "A"


def slots(guess, secret):
    return "".join("G" if secret[i] == symbol else "BY"[symbol in secret] for i, symbol in enumerate(guess))


def tiles(guess, secret):
    wrong = [i for i in range(len(guess)) if guess[i] != secret[i]]
    reply = ["G"] * len(guess)
    for i in wrong:
        asked = sum(guess[j] == guess[i] for j in wrong if j <= i)
        reply[i] = "Y" if asked <= sum(secret[j] == guess[i] for j in wrong) else "B"
    return "".join(reply)


RULES = {"pegs": pegs, "black": black, "slots": slots, "tiles": tiles}


def codes(symbols, length, repeats, leading_zero):
    every = map("".join, itertools.product(symbols, repeat=length))
    return [code for code in every if (repeats or len(set(code)) == length) and (leading_zero or code[0] != "0")]


@dataclass
class Rules:
    """A guess wins when it equals the secret. `legal(guess, history)` may only grow stricter as the history grows."""

    secrets: list
    guesses: list
    reply: object
    legal: object = None


def random_peg_game(random, most_secrets=16, most_guesses=36):
    """A spec that draws on every peg option, and the same game as `Rules`."""
    while True:
        family, length, colours = random.choice(["mastermind", "ab"]), random.randint(1, 4), random.randint(2, 6)
        rule, spare, repeats = random.choice(list(RULES)), random.choice([0, 0, 1, 2]), family == "mastermind"
        guess_repeats = repeats ^ (random.random() < 0.25)
        spec = f"{family}:{length}x{colours},reply={rule},spare={spare},guess-repeats={_switch(guess_repeats)}"
        symbols = "0123456789"[repeats:][: colours + spare]
        if random.random() < 0.4:
            symbols = "".join(random.sample("0RGBYOPW"[: colours + spare], colours + spare))
            spec += f",symbols={symbols}"
        zero, guess_zero = ("0" not in symbols or random.random() < 0.7 for _ in range(2))
        spec += f",leading-zero={_switch(zero)},guess-leading-zero={_switch(guess_zero)}"
        secrets = codes(symbols[:colours], length, repeats, zero)
        guesses = codes(symbols, length, guess_repeats, guess_zero)
        # Games of one peg are always small enough, and would crowd out the others.
        if 2 <= len(secrets) <= most_secrets and 0 < len(guesses) <= most_guesses and random.random() < length / 4:
            return spec, Rules(secrets, guesses, RULES[rule])


def _switch(value):
    return "yes" if value else "no"


def optimum(rules, objective="average", goal="reveal", max_guesses=None, consistent=False, first=None, weights=None):
    """What the objective fixes, as {"total": ..., "worst": ...} or one of the two. None where no strategy exists."""
    weight = dict.fromkeys(rules.secrets, 1) | (weights or {})
    replies = {guess: {secret: rules.reply(guess, secret) for secret in rules.secrets} for guess in rules.guesses}
    memo = {}

    def least_total(candidates, left, history):
        if goal == "determine" and len(candidates) == 1:
            return 0
        if left == 0:
            return math.inf
        key = candidates, left, frozenset(history) if rules.legal else not history
        if key not in memo:
            forced = first is not None and not history
            guesses = [first] if forced else rules.guesses
            memo[key] = min(total_after(guess, candidates, left, history, forced) for guess in guesses)
        return memo[key]

    def total_after(guess, candidates, left, history, forced):
        if (consistent and guess not in candidates) or (rules.legal and not rules.legal(guess, history)):
            return math.inf
        partition = {}
        for secret in candidates - {guess}:
            partition.setdefault(replies[guess][secret], set()).add(secret)
        if not forced and candidates in partition.values():
            return math.inf  # the guess tells nothing
        return sum(weight[secret] for secret in candidates) + sum(
            least_total(frozenset(cell), left - 1, (*history, (guess, reply))) for reply, cell in partition.items()
        )

    secrets = frozenset(rules.secrets)
    limit = math.inf if max_guesses is None else max_guesses
    total = least_total(secrets, limit, ())
    if total == math.inf:
        return None
    if objective == "average":
        return {"total": total}
    worst = next(depth for depth in itertools.count() if least_total(secrets, depth, ()) < math.inf)
    return {"worst": worst} if objective == "worst" else {"worst": worst, "total": least_total(secrets, worst, ())}


def play(rules, tree, secret, goal, consistent=False):
    """The guesses that `tree` makes on `secret`, asserting that each is allowed and that the game ends rightly."""
    history = []
    while hasattr(tree, "guess"):
        guess = tree.guess
        assert guess in rules.guesses
        assert not rules.legal or rules.legal(guess, tuple(history))
        if consistent:
            assert guess in rules.secrets
            assert all(rules.reply(earlier, guess) == reply for earlier, reply in history)
        history.append((guess, rules.reply(guess, secret)))
        if guess == secret:
            return [guess for guess, _ in history]
        tree = tree.next[history[-1][1]]
    assert goal == "determine"
    assert tree.answer == secret
    return [guess for guess, _ in history]


def _partition(rules, guess, candidates):
    cells = {}
    for secret in candidates:
        cells.setdefault(rules.reply(guess, secret), []).append(secret)
    return cells


MEASURES = {
    "first": lambda sizes: 0,
    "minimax": max,
    "expected": lambda sizes: sum(size * size for size in sizes),
    "entropy": lambda sizes: math.prod(size**size for size in sizes),
    "parts": lambda sizes: -len(sizes),
}


def two_phase(rules, heuristic, goal, branching=1, depth=0, consistent=False, first=None, combine=sum):
    """The total of TPOA+, or with `combine=max` its worst case. At branching 1 that is the plain heuristic."""

    def cost(candidates, history):
        if goal == "determine" and len(candidates) == 1:
            return 0
        ranked = []
        for number, guess in enumerate(rules.guesses):
            sizes = sorted(map(len, _partition(rules, guess, candidates).values()))
            allowed = (guess in candidates or not consistent) and (not rules.legal or rules.legal(guess, history))
            if allowed and (len(sizes) > 1 or guess in candidates):
                ranked.append((MEASURES[heuristic](sizes), guess not in candidates, number, sizes))
        groups = {}
        for _, loses, number, sizes in sorted(ranked):
            groups.setdefault((loses, *sizes), rules.guesses[number])
        tried = list(groups.values())[: branching if len(history) < depth else 1]
        return (
            min((after(guess, candidates, history) for guess in tried), default=math.inf)
            if history or not first
            else after(first, candidates, history)
        )

    def after(guess, candidates, history):
        cells = _partition(rules, guess, [secret for secret in candidates if secret != guess])
        below = [cost(cell, (*history, (guess, reply))) for reply, cell in cells.items()]
        return len(candidates) + sum(below) if combine is sum else 1 + max(below, default=0)

    return cost(rules.secrets, ())
