"""The small objects that a `Game` offers or lacks. Code outside games/ asks for these, never for a game's class.

A table offers its `TableRules`, which are in tables/knowledge.py, and an attribute game its `Attribute`s.
"""

import hashlib
import json
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from unriddle.games.arrays import Array, History

if TYPE_CHECKING:
    from unriddle.budget import Budget
    from unriddle.games.logic.description import Description, Experiment


@dataclass(frozen=True)
class Traits:
    guess_words: tuple[str, str]
    """What a person calls a guess of this game, and several."""
    has_average: bool = True
    """False where only the worst case is defined or solved."""
    has_random_lies: bool = False
    """Whether each lie is as likely as any other. A grade can then estimate the average that no search finds."""
    shares_subtrees: bool = False
    """Whether lines of play meet again so often that a strategy must store each node once."""
    when_too_large: str = "Use a smaller game."
    """For a refusal: what still works if the game is too large to list or search."""
    turns: int | None = None
    """The game's own limit on guesses. Advice keeps to it where it can, and otherwise plays for the best chance."""
    basis: str | None = None
    """The list that a proof holds for, where the real game may have another. Such a game widens if it must."""
    has_costs: bool = False
    """Whether guesses differ in cost, so that the expected cost takes the place of the average."""
    has_risk: bool = False
    """Whether replies come by chance. Play then ends by naming a name that may be wrong, and minimises the risk."""
    shares_answers: bool = False
    """Whether secrets that no guess tells apart end play together, as one answer."""
    has_products: bool = False
    """Whether counts and totals are products over several boards, and so may be huge."""
    has_lists: bool = True
    """False where the secrets and guesses are only counted, however few they are."""
    reply_depends_on: str | None = None
    """What a reply depends on besides the guess and the secret, in words."""


@dataclass(frozen=True, eq=False)
class Anagrams:
    """Guesses with the same multiset of colours have the same overlap with each secret, whatever their order."""

    codes: "PegCodes"
    score: Callable[[Array, Array], Array]
    """[secret, guess]: the labels of any two arrays of codes."""
    multisets: Array
    """[guess]: the number of its multiset. None is left out."""
    overlaps: Array
    """[label]: the pegs that the reply counts, in place or not."""


@dataclass(frozen=True)
class PegCodes:
    """Every secret and guess as a row of colours, where a reply is the numbers of black and white pegs."""

    secrets: Array
    guesses: Array
    colours: int


@dataclass(frozen=True)
class Provenance:
    spec: str
    contents: Mapping[str, Any] | None = None
    """What the game read from files, as JSON values, so that a strategy can carry it. See `restore_game`."""
    is_fixed: bool = True
    """False for a user's own class, whose objects may change."""

    @cached_property
    def identity(self) -> str | None:
        """A digest that two games share only if they are the same. None unless the game is fixed."""
        if not self.is_fixed:
            return None
        return hashlib.sha256(json.dumps([self.spec, self.contents], sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class CodeFormat:
    """How secrets and guesses are written as rows of symbols."""

    rule: str
    """The name of the reply rule."""
    length: int
    symbols: Sequence[str]
    split: Callable[[str], Sequence[str]]
    """From a code to its symbols."""
    is_words: bool
    separator: str = ""
    guesses_repeat: bool = True
    spellings: Mapping[str, str] = field(default_factory=dict)
    """The letters that are typed as one and played as several, as ö is oe in German."""

    @property
    def has_tiles(self) -> bool:
        """Whether a reply has a letter for each position."""
        return self.rule in ("slots", "tiles")


@dataclass(frozen=True)
class Symmetry:
    """Secrets and guesses as rows of colours, and the permutations that the rules cannot see.

    Permuting pegs of one kind and colours of one kind maps the guesses onto themselves and cells onto cells.
    It need not map the secrets onto themselves: solvers test that on the candidates, weights included.
    """

    secrets: Array
    """[secret, peg]: a colour."""
    guesses: Array
    """[guess, peg]: a colour. The rows are in lexicographic order."""
    peg_kinds: tuple[int, ...]
    colour_kinds: tuple[int, ...]
    symbols: Sequence[str] = ()
    """[colour]: how it is written."""
    replies_by_peg: bool = False
    """A reply speaks of each peg, so permuting pegs renames the replies. Otherwise no reply changes."""


@dataclass(frozen=True)
class Batch:
    """Guesses that were generated for a position."""

    cells: Array
    """int16[guess, candidate]: a number for the reply."""
    charged: Array
    """[reply]: whether it has a surcharge."""
    name: Callable[[int], str]
    """A legal guess with a row's cells."""


class GuessGenerator(Protocol):
    """Offers the guesses of a position without a list of them all."""

    @property
    def is_needed(self) -> bool:
        """Whether searches must use it: the guesses are too many to list, or a matrix cannot hold their costs."""

    @property
    def variables(self) -> Array | None:
        """[secret, variable]: its truth, where a secret is made of variables."""

    def generate(self, candidates: Array, weights: Array) -> Iterator[Batch]:
        """At least one guess of each class that the symmetries of the weighted candidates leave."""

    def form(
        self, candidates: Array, weights: Array, cells: Array | None = None, charged: Array | None = None
    ) -> bytes:
        """Equal only for positions, or positions with a guess's cells, that a symmetry maps onto each other."""
        return repr([part.tolist() for part in (candidates, cells, charged) if part is not None]).encode()

    def swapped_variables(self, weights: Array) -> Iterator[Array]:
        """`variables` after each swap of two symbols that may be a symmetry of the weighted secrets."""
        return iter(())

    def designs(self) -> Iterable[Sequence[str]]:
        """Sets of guesses that may be static if no reply is false. They are not trusted."""
        return ()

    def draw(self, random: "np.random.Generator", count: int) -> tuple[Sequence[str], Array]:
        """Up to `count` random guesses, and [secret, guess]: a number for the reply."""
        return (), np.zeros((0, 0), np.int16)


class NumberRanges(Protocol):
    """The positions of a game whose secrets are numbers that are never listed. A set is a list of ranges."""

    def layers(self, history: History) -> list[list[range]]:
        """[i]: the numbers that contradict exactly i rows."""

    def layers_after(self, layers: Sequence[list[range]], guess: str, reply: str) -> list[list[range]]:
        """The layers after one more row."""

    def asked(self, guess: str, layers: Sequence[list[range]]) -> list[range]:
        """The set that a question stands for."""


@dataclass(frozen=True)
class Counterexample:
    """A secret and a guess for which no outcome holds, or several do."""

    secret: str
    guess: str
    outcomes: tuple[str, ...]


class Reasoner(Protocol):
    """What a game that is given by formulas can find out without listing its secrets or guesses.

    A method that takes a budget may raise `OutOfBudgetError`. The answer is then unknown.
    """

    description: "Description"

    def experiment_of(self, guess: str) -> "Experiment":
        """The experiment that a guess names."""

    def list_secrets(self, budget: "Budget") -> None:
        """List the secrets, or count them if they are too many. The game then answers at once."""

    def is_listed_by(self, budget: "Budget") -> bool:
        """Whether the secrets are few enough to list. False if the time runs out."""

    @property
    def asks_all(self) -> bool:
        """Whether the answer is the whole secret."""

    def count(self, history: History, budget: "Budget") -> int:
        """The number of candidates."""

    def count_answers(self, history: History, budget: "Budget") -> int:
        """The number of different answers among the candidates."""

    def candidates(self, history: History, most: int, budget: "Budget") -> list[str] | None:
        """All the candidates, or None if there are over `most`."""

    def witnesses(self, history: History, budget: "Budget") -> list[str]:
        """Two candidates with different answers; one if the answer is known; none if nothing fits."""

    def sample(self, history: History, budget: "Budget") -> list[str]:
        """Varied candidates, as many as time allows. They are not drawn uniformly."""

    def replies(self, guess: str) -> Sequence[str]:
        """The replies that the rules name for the guess."""

    def choose(self, candidates: Sequence[str], score: Callable[[Array, Array], Array], budget: "Budget") -> str | None:
        """A guess that splits these well. None if it is proved that no guess tells the first two apart.

        `score` takes the labels by guess and candidate, and a number for each candidate's answer.
        """

    def counterexample(self, budget: "Budget") -> Counterexample | None:
        """None if the game is well formed."""

    def confused(self, budget: "Budget") -> tuple[str, str] | None:
        """Two secrets that differ in their answers but in no reply."""

    def volumes(self) -> Mapping[str, int] | None:
        """For each reply, the most secrets that give it to one guess. None where that would take long."""


class Remainder(Protocol):
    """What some replies leave, for the notations of a game whose secrets cannot just be played one by one."""

    @property
    def says_more(self) -> bool:
        """Whether `worded` and `ending` tell a reader more than the tree does."""

    @property
    def names(self) -> Sequence[str]: ...

    def split(self, guess: str, branches: Iterable[str]) -> Mapping[str, "Remainder"]:
        """After each reply that could come. `branches` are the replies that the tree has there."""

    def worded(self, guess: str) -> str: ...

    def preparations(self, guess: str) -> Sequence[tuple[str, Fraction]]:
        """What must be done before the guess, each with its cost."""

    def ending(self, answer: str) -> tuple[str, str]:
        """A leaf's answer and its notes, for a reader."""

    def topic(self, guess: str) -> int:
        """A number for what the guess asks about."""

    def outlook(self, topics: Container[int]) -> Hashable:
        """Equal where a tree that asks only about these topics reads the same."""


class Chances(Remainder, Protocol):
    """The remainder of a game with a risk."""

    @property
    def share(self) -> Fraction:
        """The chance that play comes here."""

    def accuracy(self, answer: str) -> Fraction:
        """The chance that play comes here and the answer is right."""

    def split(self, guess: str, branches: Iterable[str]) -> Mapping[str, "Chances"]: ...
