"""Kernels as Python holds them, and the calling of their machine code."""

import array
import ctypes
import functools
import threading
from collections.abc import Callable, Iterable
from typing import Any

from unriddle.jit.arguments import Kind, pack
from unriddle.machine import IS_BROWSER

if IS_BROWSER:
    from unriddle.jit import prebuilt
else:
    from unriddle.jit import cache

RESULT_WORDS = 4
"""At the start of the block: how many numbers the kernel returned, then those, and a spare word for Numba."""
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


class Kernel:
    def __init__(self, function: Callable[..., Any], **options: object) -> None:
        self.function, self.options = function, options
        if not IS_BROWSER:
            cache.note_sources(function.__module__)

    def __call__(self, *arguments: Any) -> Any:
        """Outside compiled code, the plain function."""
        return self.function(*arguments)


class Apart(Kernel):
    """Compiled in a process of its own."""


class Entry(Kernel):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._loaded: dict[tuple[Kind, ...], Any] = {}
        self._locks: dict[tuple[Kind, ...], threading.Lock] = {}

    def __call__(self, *arguments: Any) -> Any:
        words = [0] * RESULT_WORDS
        kinds = pack(arguments, words)
        return self._run(self._loaded.get(kinds) or self._load(kinds), words)

    def bind(self, first: Any, integers: int) -> Callable[..., Any]:
        words = [0] * RESULT_WORDS
        code = self._load((*pack([first], words), *pack([0] * integers, [])))
        return lambda *numbers, _keeps=first: self._run(code, [*words, *numbers])

    def bind_first(self, first: Any) -> Callable[..., Any]:
        packed = [0] * RESULT_WORDS
        first_kinds = pack([first], packed)
        load = functools.cache(lambda kinds: self._load(first_kinds + kinds))

        def call(*others: Any, _keeps: Any = first) -> Any:
            words = packed.copy()
            return self._run(load(pack(others, words)), words)

        return call

    def _run(self, code: Any, words: list[int]) -> Any:
        block = array.array("q", words)
        address = block.buffer_info()[0]
        # Numba's convention: where to put a result, where to put an exception, then the arguments.
        if code(address + 24, address + 24, address) > 0:
            raise RuntimeError(f"The kernel {self.function.__name__} failed. Please report this.")
        return block[1] if block[0] == 1 else tuple(block[1 : 1 + block[0]]) or None

    def prepare(self, arguments: Iterable[Any]) -> None:
        self._load(pack(arguments, []))

    def _load(self, kinds: tuple[Kind, ...]) -> Any:
        with self._locks.setdefault(kinds, threading.Lock()):
            if kinds not in self._loaded and IS_BROWSER:
                self._loaded[kinds] = prebuilt.load(self.function, kinds)
            elif kinds not in self._loaded:
                self._loaded[kinds] = _SIGNATURE(_link(cache.machine_code(self.function, kinds)))
            return self._loaded[kinds]


_engines: list[Any] = []
"""They own the memory of the loaded code."""


def _link(code: bytes) -> int:
    """Load an object file, and return the address of its one public function."""
    llvm = cache.native_llvm()
    engine = llvm.create_mcjit_compiler(
        llvm.parse_assembly(""), llvm.Target.from_default_triple().create_target_machine()
    )
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address(cache.SYMBOL))
