"""The compiler's process: from an entry and the kinds of its arguments to an object file on stdout.

Left alone, Numba optimises each kernel and emits its machine code, and does so again inside every caller. Here it only
writes IR, and LLVM optimises the whole once.
"""

import gc
import importlib
import multiprocessing
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

import numba
import psutil
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen

from unriddle.jit import cache, intrinsics, packed
from unriddle.jit.arguments import Kind
from unriddle.jit.kernels import RESULT_WORDS, Apart, Kernel
from unriddle.jit.simd import Intrinsic

# Without Numba's runtime nothing is reference counted, and nothing can allocate: buffers come from the caller.
_BARE = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
_dispatchers: dict[Kernel, Any] = {}
_modules: list[Any] = []
_parts: dict[str, Callable[[], bytes]] = {}
"""For each kernel that is compiled apart, a function that waits for its bitcode."""
_CAN_FORK = sys.platform == "linux"  # Windows has no fork, and the libraries of macOS may crash after one


def optimised(entry: Kernel, kinds: tuple[Kind, ...]) -> tuple[Any, Any]:
    """The entry as one LLVM module, and the machine to emit it for."""
    numba.njit("void()")(lambda: None)  # Numba sets itself up on first use, and runs code of its own to do so
    JITCodeLibrary.add_ir_module = lambda library, module: _modules.append(module)
    JITCodeLibrary.finalize = lambda library: setattr(library, "_finalized", True)
    JITCodeLibrary.get_pointer_to_function = lambda library, name: 0
    JITCPUCodegen.set_env = lambda codegen, name, environment: None
    function, block = packed.caller(_dispatcher(entry), kinds, RESULT_WORDS)
    return _optimise(numba.njit(**_BARE)(function), (block,), cache.SYMBOL)


def _optimise(dispatcher: Any, arguments: tuple[Any, ...], symbol: str) -> tuple[Any, Any]:
    """A kernel with all its callees, as a module in which it is named `symbol`."""
    dispatcher.compile(arguments)
    llvm = cache.native_llvm()
    triple, processor, features = dispatcher.targetctx.codegen().magic_tuple()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    # Only the engine is large enough to be compiled in parts. Its hot loops have explicit vectors, so the highest
    # level and the unrolling of its many short loops would double LLVM's time for no gain. Small kernels do gain.
    is_small = symbol == cache.SYMBOL and not _parts
    level = 3 if is_small else 2
    if target.name == "wasm32":
        machine = target.create_target_machine(processor, features, level, "pic", "default")
        for module in _modules:  # the parser takes alignments from the layout, and pointers have 32 bits
            module.triple, module.data_layout = triple, str(machine.target_data)
    else:
        machine = target.create_target_machine(processor, features, level, relocation, "jitdefault", jit=True)
    whole = llvm.parse_assembly(str(_modules.pop()))
    for module in _modules:
        whole.link_in(llvm.parse_assembly(str(module)))
    whole.triple, whole.data_layout = triple, str(machine.target_data)
    whole.get_function(dispatcher.overloads[arguments].fndesc.mangled_name).name = symbol
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.slp_vectorization = False
    tuning.loop_unrolling = tuning.loop_interleaving = is_small
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(whole, passes)
    for bitcode in _parts.values() if symbol == cache.SYMBOL else ():
        whole.link_in(llvm.parse_bitcode(bitcode()))
    for function in whole.functions:
        if function.is_declaration and function.name.lower().startswith(("numba", "nrt", "py", "_zn")):
            raise TypeError(f"A kernel needs {function.name}, which exists only where Numba is loaded.")
    return whole, machine


def _compilable(value: Any) -> Any:
    """What Numba is to see in place of a kernel's global."""
    if isinstance(value, Intrinsic):
        return getattr(intrinsics, value.name)
    if isinstance(value, Apart):
        return _call_apart(value)
    return _dispatcher(value) if isinstance(value, Kernel) else value


def _dispatcher(kernel: Kernel) -> Any:
    if kernel not in _dispatchers:
        function: Any = kernel.function
        space = {"__name__": function.__module__, "__builtins__": __builtins__}
        copy = FunctionType(function.__code__, space, None, function.__defaults__)
        dispatcher = _dispatchers[kernel] = numba.njit(**_BARE, **kernel.options)(copy)
        space.update({name: _compilable(used) for name, used in cache.used_globals(function).items()})
        # Left alone, Numba compiles another copy for each constant that a caller passes.
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(numba.types.unliteral, args)), keywords)
    return _dispatchers[kernel]


def _call_apart(kernel: Apart) -> Any:
    """A call by name. As soon as the types of its arguments are known, work starts on the kernel."""

    def typer(typing: Any, *given: Any) -> Any:
        arguments = tuple(map(numba.types.unliteral, given))
        symbol = f"apart.{kernel.function.__module__}.{kernel.function.__name__}.{'.'.join(map(str, arguments))}"
        if symbol not in _parts:
            _parts[symbol] = _start_part(kernel, arguments, symbol)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            convention, values = context.call_conv, cgutils.unpack_tuple(builder, args[0])
            kind = convention.get_function_type(numba.none, arguments)
            function = cgutils.get_or_insert_function(builder.module, kind, symbol)
            status, result = convention.call_function(builder, function, numba.none, arguments, values)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        return numba.none(numba.types.StarArgTuple.from_types(arguments)), emit

    return numba.extending.intrinsic(typer)


def _start_part(kernel: Apart, arguments: tuple[Any, ...], symbol: str) -> Callable[[], bytes]:
    """In another process if this one can fork, and else here and now. The machine code is the same."""

    def compiled() -> bytes:
        module, _ = _optimise(_dispatcher(kernel), arguments, symbol)
        if _dispatcher(kernel).overloads[arguments].signature.return_type != numba.none:
            raise TypeError(f"{kernel.function.__name__} is compiled apart, so it must return nothing.")
        return bytes(module.as_bitcode())

    if not _CAN_FORK:
        bitcode = compiled()
        return lambda: bitcode
    (reader, writer), parent = multiprocessing.Pipe(duplex=False), os.getpid()

    def work() -> None:
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
        writer.send_bytes(compiled())

    multiprocessing.get_context("fork").Process(target=work, daemon=True).start()
    writer.close()
    return reader.recv_bytes


def _end_with(parent: int) -> None:
    """`os.getppid` will not do: on Windows it never changes, and in a virtual environment it names a launcher."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.3)
    os._exit(1)


def main(job: str) -> None:
    gc.disable()
    module, name, kinds, file_name, parent = pickle.loads(bytes.fromhex(job))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    entry = getattr(importlib.import_module(module), name)
    if cache.file_name(entry.function, kinds) != file_name:
        sys.exit("unriddle was changed or upgraded while this program ran. Start the program again.")
    whole, machine = optimised(entry, kinds)
    sys.stdout.buffer.write(machine.emit_object(whole))
    sys.stdout.flush()
    os._exit(0)  # freeing the compiler's objects would take another second


if __name__ == "__main__":
    main(sys.argv[1])
