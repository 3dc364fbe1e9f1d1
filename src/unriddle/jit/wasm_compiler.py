"""The compiler's process for WebAssembly: from a pickled job on stdin to an object file on stdout."""

import gc
import importlib
import os
import pickle
import sys

from numba.core.codegen import JITCPUCodegen

from unriddle.jit import cache, compiler, prebuilt
from unriddle.jit.intrinsics import PULSE

_TARGET = (
    "wasm32-unknown-emscripten",
    "generic",
    "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals",
)
# The two functions that a library adds to its entry. `PULSE` reads the clock at every 64th call, and calls Python when
# that is due. `CALL` is the body of a Python function, and passes the block on as `Entry._run` lays it out.
_GLUE = f"""
@{prebuilt.ON_PULSE} = global ptr null
@reads = internal global i32 0
@due = internal global double 0.0
declare double @emscripten_get_now()
declare ptr @PyLong_AsVoidPtr(ptr)
declare ptr @PyLong_FromLong(i32)
declare i32 @{cache.SYMBOL}(ptr, ptr, ptr)

define hidden void @{PULSE}() {{
  %before = load i32, ptr @reads
  %reads = add i32 %before, 1
  store i32 %reads, ptr @reads
  %rest = and i32 %reads, 63
  %is_turn = icmp eq i32 %rest, 0
  br i1 %is_turn, label %look, label %done
look:
  %now = call double @emscripten_get_now()
  %due = load double, ptr @due
  %is_due = fcmp oge double %now, %due
  br i1 %is_due, label %call, label %done
call:
  %next = fadd double %now, {prebuilt.PULSE_SECONDS * 1000 / 2:.1f}
  store double %next, ptr @due
  %pulse = load ptr, ptr @{prebuilt.ON_PULSE}
  call void %pulse()
  br label %done
done:
  ret void
}}

define ptr @{prebuilt.CALL}(ptr %self, ptr %address) {{
  %block = call ptr @PyLong_AsVoidPtr(ptr %address)
  %spare = getelementptr i64, ptr %block, i32 3
  %status = call i32 @{cache.SYMBOL}(ptr %spare, ptr %spare, ptr %block)
  %result = call ptr @PyLong_FromLong(i32 %status)
  ret ptr %result
}}
"""


def main() -> None:
    gc.disable()
    module, name, kinds = pickle.load(sys.stdin.buffer)
    llvm = cache.native_llvm()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    JITCPUCodegen.magic_tuple = lambda codegen: _TARGET
    whole, machine = compiler.optimised(getattr(importlib.import_module(module), name), kinds)
    whole.link_in(
        llvm.parse_assembly(f'target triple = "{whole.triple}"\ntarget datalayout = "{whole.data_layout}"{_GLUE}')
    )
    sys.stdout.buffer.write(machine.emit_object(whole))
    sys.stdout.flush()
    os._exit(0)  # freeing the compiler's objects would take another second


if __name__ == "__main__":
    main()
