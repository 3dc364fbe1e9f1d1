"""How an exact search shares out memory. This needs no kernel and no list, so a refusal comes at once."""

import math
from dataclasses import dataclass

from unriddle import limits
from unriddle.errors import Option, Remedy, TooLargeError
from unriddle.games.game import Game
from unriddle.games.lies import without_lies
from unriddle.machine import IS_BROWSER, free_memory

_OTHERWISE = "Heuristics such as {} need no reply matrix, and a smaller game needs a smaller one."
_LEAST_CACHE = 1 << 12
_LEAST_BROWSER_CACHE, _MOST_BROWSER_CACHE = 8 << 20, 64 << 20
_MOST_ARENA = 64 << 20
_RUNTIME = 200 << 20  # Python, NumPy, Numba and the loaded kernels
_BYTES_PER_SECRET = 2 << 10  # names, symmetries, the tree and its replay
_LEAST_SPARE = 16 << 20
_ANAGRAMS_FROM = 200  # candidates: fewer are solved before the tables of anagrams are laid out


@dataclass(frozen=True)
class Plan:
    threads: int
    arena_bytes: int
    """For each thread's submatrices."""
    cache_bytes: int
    """A power of two. The cache grows to this only if the search fills it."""
    anagram_bytes: int = 0
    """The most that the tables of `engine/anagram_arrays.py` may take."""


def plan(game: Game, candidates: int, threads: int, memory: int | None, takes_snapshots: bool = False) -> Plan:
    """Keep the whole process within `memory`. Where Python itself outweighs the matrix, only the search's own arrays.

    Snapshots of the cache, for a checkpoint or a cluster, need room for a while.
    """
    heuristic = Option("method", "entropy")
    if candidates > limits.MAX_SEARCHED or game.guess_count > limits.MAX_LISTED:
        is_listed = max(candidates, game.guess_count) <= limits.MAX_LISTED  # the heuristics need a list too
        remedy = Remedy(game.traits.when_too_large)
        if is_listed and game.traits.has_average:
            remedy = Remedy("Heuristics such as {} take more. " + game.traits.when_too_large, heuristic)
        raise TooLargeError(
            f"{game.spec} has {_count(candidates)} secrets and {_count(game.guess_count)} guesses; the exact search "
            f"takes at most {limits.MAX_SEARCHED} and {limits.MAX_LISTED}.",
            remedy=remedy,
        )
    available = free_memory()
    allowed = available if memory is None else min(memory, available)
    matrix = candidates * (game.guess_count + 128) * without_lies(game).reply_matrix.label_type.itemsize
    scratch = 16 * (64 * candidates + 32 * game.guess_count)  # for each thread, at the usual depth
    runtime = _RUNTIME + _BYTES_PER_SECRET * candidates
    least = matrix + _LEAST_CACHE + (runtime + _LEAST_SPARE if memory is not None and matrix > _RUNTIME // 2 else 0)
    if least + scratch > allowed:
        needed = math.ceil((least + scratch) / 2**20)
        more = Remedy("Use the command line. " if IS_BROWSER else "Use a larger machine. ")
        if needed << 20 <= available:
            more = Remedy("Allow {} or more. ", Option("memory", needed << 20))
        remedy = Remedy(more.template + "Try a smaller game.", *more.options)
        if game.traits.has_average:
            remedy = Remedy(more.template + _OTHERWISE, *more.options, heuristic)
        raise TooLargeError(
            f"The exact search of {game.spec} needs {needed} MiB for its reply matrix, and may use "
            f"{allowed >> 20} MiB.",
            remedy=remedy,
        )
    threads = min(threads, (allowed - least) // scratch)
    spare = allowed - matrix - threads * scratch
    # Left to itself the search takes no more than half of what is free.
    spare = spare // 2 if memory is None else max(spare - runtime, min(spare, _LEAST_SPARE))
    arena = min(2 * matrix + (1 << 16), _MOST_ARENA, spare // (2 * threads))
    anagram_bytes = matrix // 2 if candidates >= _ANAGRAMS_FROM and game.reply_matrix.has_anagrams else 0
    if 2 * anagram_bytes > spare - threads * arena:
        anagram_bytes = 0
    spare -= anagram_bytes
    copies = 2 if takes_snapshots and memory is not None else 1
    cache = max(min((spare - threads * arena) // copies, matrix << 12), _LEAST_CACHE)
    if IS_BROWSER:  # WebAssembly takes and clears all the pages of an array at once
        cache = min(cache, max(matrix << 3, _LEAST_BROWSER_CACHE), _MOST_BROWSER_CACHE)
    return Plan(threads, arena, 1 << (cache.bit_length() - 1), anagram_bytes)


def share(memory: int | None, processes: int) -> int:
    """For each of several processes on this machine."""
    return (memory or free_memory() // 2) // processes


def _count(number: int) -> str:
    return str(number) if number < 10**9 else f"{number:.3g}"
