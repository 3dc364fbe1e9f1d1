"""The compiler's process: from an entry and the kinds of its arguments to an object file on stdout.

Left alone, Numba optimises each kernel and emits its machine code, and does so again inside every caller. Here it only
writes IR, and LLVM optimises the whole once.
"""

import gc
import importlib
import os
import pickle
import sys
import threading
import time
from types import FunctionType
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen

from unriddle.jit import cache, intrinsics, packed
from unriddle.jit.arguments import Kind
from unriddle.jit.kernels import RESULT_WORDS, Kernel
from unriddle.jit.simd import Intrinsic

# Without Numba's runtime nothing is reference counted, and nothing can allocate: buffers come from the caller.
_BARE = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
_dispatchers: dict[Kernel, Any] = {}


def optimised(entry: Kernel, kinds: tuple[Kind, ...]) -> tuple[Any, Any]:
    """The entry as one LLVM module, and the machine to emit it for."""
    llvm, modules = cache.native_llvm(), list[Any]()
    numba.njit("void()")(lambda: None)  # Numba sets itself up on first use, and runs code of its own to do so
    JITCodeLibrary.add_ir_module = lambda library, module: modules.append(module)
    JITCodeLibrary.finalize = lambda library: setattr(library, "_finalized", True)
    JITCodeLibrary.get_pointer_to_function = lambda library, name: 0
    JITCPUCodegen.set_env = lambda codegen, name, environment: None
    function, block = packed.caller(_compilable(entry), kinds, RESULT_WORDS)
    dispatcher = numba.njit(**_BARE)(function)
    dispatcher.compile((block,))

    triple, processor, features = dispatcher.targetctx.codegen().magic_tuple()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    machine = target.create_target_machine(processor, features, 2, relocation, "jitdefault", jit=True)
    whole = llvm.parse_assembly(str(modules.pop()))
    for module in modules:
        whole.link_in(llvm.parse_assembly(str(module)))
    whole.triple, whole.data_layout = triple, str(machine.target_data)
    main = whole.get_function(dispatcher.overloads[block,].fndesc.mangled_name)
    main.name = cache.SYMBOL
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name != cache.SYMBOL:
            value.linkage = "internal"
    # The hot loops have explicit vectors. Unrolling the many short ones doubles LLVM's time, and gains nothing.
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.slp_vectorization = tuning.loop_unrolling = tuning.loop_interleaving = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(whole, passes)
    for function in whole.functions:
        if function.is_declaration and function.name.lower().startswith(("numba", "nrt", "py", "_zn")):
            raise TypeError(f"A kernel needs {function.name}, which exists only where Numba is loaded.")
    return whole, machine


def _compilable(value: Any) -> Any:
    """What Numba is to see in place of a kernel's global."""
    if isinstance(value, Intrinsic):
        return getattr(intrinsics, value.name)
    if not isinstance(value, Kernel):
        return value
    if value not in _dispatchers:
        function: Any = value.function
        space = {"__name__": function.__module__, "__builtins__": __builtins__}
        copy = FunctionType(function.__code__, space, None, function.__defaults__)
        dispatcher = _dispatchers[value] = numba.njit(**_BARE, **value.options)(copy)
        space.update({name: _compilable(used) for name, used in cache.used_globals(function).items()})
        # Left alone, Numba compiles another copy for each constant that a caller passes.
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(numba.types.unliteral, args)), keywords)
    return _dispatchers[value]


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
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
