"""The arrays of a search, laid out as a `Plan` allows."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from unriddle import limits
from unriddle.engine.anagram_arrays import SHARED, tables_for
from unriddle.engine.kernels import context as ctx
from unriddle.engine.kernels import recursion as engine
from unriddle.engine.kernels.cache import IN_USE
from unriddle.engine.kernels.cells import SPREAD_PARTS
from unriddle.engine.kernels.guess_order import SCORE_UNIT
from unriddle.engine.kernels.packing import MOST_PACKED
from unriddle.engine.kernels.scan import TALLY_LABELS
from unriddle.engine.kernels.scores import entropy_terms
from unriddle.engine.kernels.shapes import Shapes
from unriddle.engine.kernels.wide import MOST_SORTED
from unriddle.engine.kernels.widest_first import SPLIT_VALUES
from unriddle.engine.symmetry_arrays import shapes_for
from unriddle.games.arrays import Array
from unriddle.jit import prepare
from unriddle.jit.simd import LANES, stride_for
from unriddle.search.memory import Plan
from unriddle.search.problem import Problem
from unriddle.search.threads import Guard, run_all

T = TypeVar("T", ctx.Context, Shapes, ctx.AnagramTables)
_APART = 2 * LANES  # processors fetch lines in pairs


class Workspace:
    def __init__(self, problem: Problem, plan: Plan) -> None:
        game, count = problem.game, len(problem.candidates)
        threads = plan.threads
        self._problem, self._threads = problem, threads
        self._stride, self._guard = stride_for(game.guess_count), Guard()
        self.levels = min(count + 4, 16)
        self._arena = plan.arena_bytes // game.reply_matrix.label_type.itemsize // LANES * LANES
        self.cache = _aligned(plan.cache_bytes // 8, np.dtype(np.uint64))
        self.cache[IN_USE] = min(len(self.cache), 1 << 19)

        weights = problem.weight_array
        by_weight = np.argsort(-weights, kind="stable")
        self._numbers = np.argsort(by_weight).astype(np.uint16)
        self._secrets = problem.candidates[by_weight]
        self._weights = weights[by_weight]

        matrix = _aligned(count * self._stride + threads * self._arena, game.reply_matrix.label_type)

        anagrams = game.reply_matrix.anagrams if plan.anagram_bytes else None
        tables = tables_for(anagrams, self._secrets, plan.anagram_bytes)
        self._anagrams = _apart(tables, ("renamed",))  # this aligns the vectors; `renamed` has none, and is large

        sizes, terms = np.arange(count + 1), entropy_terms(count)
        random = np.random.default_rng(0)
        self.prices = np.ones(count + 3, np.int64)
        self.signal = _aligned(1, np.dtype(np.int64))
        self._shared: dict[str, Array] = {
            "matrix": matrix,
            "weights": self._weights,
            "prices": self.prices,
            "answers": problem.answers[by_weight],
            "marks": random.integers(0, 2**64, (count, 2), np.uint64),
            "features": np.zeros((0, 0), np.uint64)
            if game.reply_matrix.features is None
            else game.reply_matrix.features,
            "families": _dense(game.reply_matrix.families, self._secrets),
            "spread": np.rint(sizes * np.log2(np.maximum(sizes, 1)) * SCORE_UNIT).astype(np.int64),
            "terms": np.array([terms, terms + random.integers(0, 1 << 24, count + 1) * (sizes > 0)]),
            "cache": self.cache,
            "claims": np.zeros(1 << 12, np.uint64),
            "signal": self.signal,
        }
        self.contexts = [self._context(thread) for thread in range(threads)]
        run_all([self._compile, self._fill_matrix], lambda: None)

    def _compile(self) -> None:
        prepare(engine.run, self.contexts[0], self._numbers, 1, 1, *self.outputs(1, False))

    def _fill_matrix(self) -> None:
        game, count = self._problem.game, len(self._secrets)
        whole = self._shared["matrix"][: count * self._stride].reshape(count, self._stride)
        game.reply_matrix.fill(whole, self._secrets, None)
        whole[:, game.guess_count :] = whole[:, game.guess_count - 1, None]

    def numbers_of(self, secrets: Array) -> Array:
        """The engine's numbers for secrets of the game."""
        numbers: Array = self._numbers[np.searchsorted(self._problem.candidates, secrets)]
        return numbers

    def outputs(self, members: int, paths: bool) -> tuple[Array, Array, Array]:
        """The last three arguments of `engine.run`."""
        played = np.full((len(self._secrets) * paths, self.levels), -1, np.int32)
        return np.empty(members, ctx.PENDING), played, np.empty((members, self._shared["features"].shape[1]), np.uint64)

    def deepen(self) -> None:
        with self._guard.held():
            self.levels = min(4 * self.levels, limits.MAX_DEPTH + 4)
            self.contexts = [self._context(thread) for thread in range(self._threads)]

    @contextmanager
    def readied(
        self, root: Mapping[str, int], rules: Mapping[str, int], openings: Array | None, revealed: Array | None
    ) -> Iterator[Callable[..., None]]:
        """Hold the workspace for one search, with these fields of the root's frame and of the rules.

        Yields the `run_all` for its kernels.
        """
        with self._guard.held() as run:
            self.signal[0] = ctx.RUNNING
            self._shared["claims"][:] = 0
            for c in self.contexts:
                c.frames[:] = 0
                c.frames["best"] = ctx.INF
                c.revealed[0] = 0 if revealed is None else revealed
                if openings is not None:
                    c.frames["listed"][0], c.openings[: len(openings)] = len(openings), openings
                for record, fields in (c.frames[0], root), (c.rules, rules):
                    for name, value in fields.items():
                        record[name] = value
            yield run

    def allow(self, work: float, until_pause: float) -> None:
        """The work of each thread in the next run. The workspace must be held."""
        for c in self.contexts:
            done = int(c.rules["work"])
            c.rules["last_work"], c.rules["next_check"] = done + math.ceil(min(work, ctx.INF)), 0
            c.rules["pause_work"] = done + math.ceil(until_pause)

    def _context(self, thread: int) -> ctx.Context:
        problem, game, levels, stride = self._problem, self._problem.game, self.levels, self._stride
        count, labels, answers = len(self._secrets), game.reply_matrix.label_count, self._shared["answers"]
        partial = problem.is_partial
        shapes = shapes_for(game, self._secrets, self._weights, answers if partial else None)
        arena = count * stride + thread * self._arena

        rules = _aligned(1, ctx.RULES)[0]
        rules["reveal"], rules["partial"] = problem.reveals, partial
        rules["consistent"], rules["hard"] = problem.consistent, problem.revealed is not None
        rules["restricted"] = rules["consistent"] or rules["hard"]
        rules["shared"] = self._threads > 1
        rules["labels"], rules["arena_end"] = labels, arena + self._arena
        rules["next_growth"] = ctx.INF if thread else 0
        rules["dead_ends"] = problem.has_dead_ends

        def grid(width: int, kind: Any) -> Array:
            return np.zeros((levels, width), kind)

        c = ctx.Context(
            **self._shared,
            rules=rules,
            shapes=_apart(shapes, ()),
            anagrams=_apart(self._anagrams, SHARED),
            frames=np.zeros(levels, ctx.FRAME),
            submatrices=np.zeros(levels, ctx.SUBMATRIX),
            rows=grid(count, np.int64),
            guess_of=grid(stride, np.int32),
            column_of=grid(count, np.int32),
            column_for=grid(stride if len(self._anagrams.multisets) else 0, np.int32),
            revealed=grid(self._shared["features"].shape[1], np.uint64),
            reach=grid(count + 3, np.int64),
            floors=grid(count + 1, np.int64),
            order=grid(stride + 1, np.int64),
            bounds=grid(stride, np.int64),
            parts=grid(max(count, SPREAD_PARTS), np.uint16),
            family=grid(count if self._shared["families"].size else 0, np.uint16),
            cells=grid(min(labels, count) + 1, ctx.CELL),
            open=grid(min(labels, count), np.int32),
            subset_bounds=grid(32, ctx.SUBSET_BOUND),
            copy_rows=grid(count, np.int64),
            by_split=grid(stride, np.uint32),
            split_ends=grid(SPLIT_VALUES, np.int32),
            root_fingerprint=np.zeros(2, np.uint64),
            root_splits=np.zeros(stride, np.uint16),
            by_family=np.zeros(count, np.int32),
            spare_fingerprint=np.zeros(2, np.uint64),
            openings=np.zeros(game.guess_count, np.int32),
            starts=np.zeros(count, np.int64),
            splits=np.zeros(stride, np.uint16),
            beyond=np.zeros(stride, np.uint16),
            tallies=np.zeros((labels + 7 if labels <= TALLY_LABELS else 0, stride), np.uint16),
            by_label=np.zeros(labels, np.int32),
            shares=np.zeros(labels, np.int64),
            shortlist=np.zeros((limits.MAX_BRANCHING, 3), np.int64),
            hashes=np.zeros(stride, np.uint32),
            sorted_rows=np.zeros((2 * min(count, MOST_SORTED) + 16) * LANES, game.reply_matrix.label_type),
            packed=np.zeros(min(count, MOST_PACKED) * LANES * (labels <= TALLY_LABELS), game.reply_matrix.label_type),
            packed_starts=np.arange(MOST_PACKED, dtype=np.int64) * LANES,
            picks=np.zeros(stride, game.reply_matrix.label_type),
            tallied_at=np.zeros(stride, np.int32),
            slots=np.zeros(4 * stride + 2, np.int32),
        )
        c = _apart(c, self._shared)
        c.submatrices[0] = game.guess_count, arena
        c.rows[0] = np.arange(count, dtype=np.int64) * stride
        c.guess_of[0] = np.arange(stride)
        c.column_for[0] = np.arange(c.column_for.shape[1])
        c.column_of[0] = game.reply_matrix.own_guess[self._secrets]
        c.reach[0] = count
        return c


def _dense(families: Array | None, secrets: Array) -> Array:
    dense = np.zeros((len(secrets), 0 if families is None else families.shape[1]), np.int32)
    for way, numbers in enumerate(() if families is None else families[secrets].T):
        dense[:, way] = np.unique(numbers, return_inverse=True)[1]
    return dense


def _apart(arrays: T, shared: Collection[str]) -> T:
    """Move a thread's arrays onto lines of the processor's cache that hold nothing of another thread's."""
    moved: dict[str, Any] = {}
    for name, array in arrays._asdict().items():
        if name not in shared and isinstance(array, np.ndarray):
            moved[name] = _aligned(array.size, array.dtype).reshape(array.shape)
            if array.nbytes < 1 << 16 or not isinstance(arrays, ctx.Context):  # large scratch stays untouched
                moved[name][...] = array
    return arrays._replace(**moved)


def _aligned(size: int, kind: np.dtype[Any]) -> Array:
    """Zeros on lines of the processor's cache of their own. The system supplies each page when it is first touched."""
    raw = np.zeros(size * kind.itemsize + 2 * _APART, np.uint8)
    start = -raw.ctypes.data % _APART
    return raw[start : start + size * kind.itemsize].view(kind)
