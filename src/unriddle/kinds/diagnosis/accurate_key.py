"""The key behind a session with a wanted accuracy. It is kept, so that every move of the session follows the same."""

import hashlib
import json
from dataclasses import dataclass
from fractions import Fraction
from weakref import WeakKeyDictionary

from unriddle import store
from unriddle.errors import NotFoundError, TooLargeError
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.diagnosis.noisy_search import NoisySearch
from unriddle.kinds.diagnosis.noisy_verifier import belief_after
from unriddle.search.options import Options, Resources
from unriddle.strategy.shared import list_entries
from unriddle.strategy.tree import Leaf, Node, Strategy


@dataclass(frozen=True)
class AccurateKey:
    strategy: Strategy
    gap: Fraction
    """Its risk, less the lower bound."""


_sessions: WeakKeyDictionary[Rules, AccurateKey | None] = WeakKeyDictionary()


def key_for_accuracy(rules: Rules, options: Options, resources: Resources, cache: Cache) -> AccurateKey | None:
    """From the start of play. None if none was found, and `NoStrategyError` if it is proved that there is none."""
    if rules not in _sessions:
        try:
            _sessions[rules] = _recalled_or_found(rules, options, resources, cache)
        except (NotFoundError, TooLargeError):
            _sessions[rules] = None
    return _sessions[rules]


def _recalled_or_found(rules: Rules, options: Options, resources: Resources, cache: Cache) -> AccurateKey:
    limits = resources.time_limit, options.max_guesses, options.first, options.method
    question = "accurate key", rules.game.provenance.identity, rules.weights, str(rules.accuracy), limits
    digest = hashlib.sha256(json.dumps(question, default=str).encode()).hexdigest()
    remembers = cache.remembers and not resources.budget.is_effort
    if remembers and (kept := store.fetch(digest)):
        nodes: list[Node | Leaf] = []
        for word, branches in kept["entries"]:
            nodes.append(Node(word, {reply: nodes[at] for reply, at in branches}) if branches else Leaf(word))
        strategy = Strategy(rules.game, rules.goal, nodes[-1], rules.weighting, Fraction(kept["miss_cost"]))
        return AccurateKey(strategy, Fraction(kept["gap"]))
    found = NoisySearch(rules, (), belief_after(rules.game, (), rules.weights), options, resources).solve()
    key = AccurateKey(found.strategy, Fraction(found.value - found.lower_bound))
    if remembers:
        entries = [(each.answer, ()) if isinstance(each, Leaf) else each for each in list_entries(key.strategy.tree)]
        store.keep(digest, {"entries": entries, "miss_cost": str(key.strategy.miss_cost), "gap": float(key.gap)})
    return key
