"""The operations of `simd.py`, as LLVM code. Only the compiler imports this.

The scans keep their running results in registers across all candidates, which no auto-vectoriser does for them.
LLVM splits a vector to fit the processor, so the same code serves AVX-512, AVX2 and NEON.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from unriddle.jit.simd import LANES

PULSE = "unriddle_pulse"
"""In WebAssembly, the function that gives Python a turn. `wasm_compiler.py` defines it."""
_I32 = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.dtype.bitwidth), LANES))


def _operation(typer: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typer))


def _constant(kind: Any, value: int) -> Any:
    return ir.Constant(kind, [value] * kind.count)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _generic(builder: Any, name: str, result: Any, *args: Any) -> Any:
    return _call(builder, f"llvm.{name}.v{LANES}i{args[0].type.element.width}", result, *args)


def _pick(builder: Any, a: Any, b: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_I32, len(lanes)), list(lanes)))


def _spread(builder: Any, kind: Any, element: Any) -> Any:
    first = builder.insert_element(ir.Constant(kind, None), element, _I32(0))
    return _pick(builder, first, first, [0] * LANES)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    at = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, builder.add(at, at.type(LANES - 1)), array.nitems)
    kind = context.get_value_type(_Vector(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [at]), kind.as_pointer())


@_operation
def load(_: Any, array: Any, at: Any) -> Any:
    """`array[at : at + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=1)

    return _Vector(array.dtype)(array, at), emit


@_operation
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write to `array[at : at + LANES]`, which must be at least as wide."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args)
        builder.store(builder.zext(args[2], address.type.pointee), address, align=1)

    return types.void(array, at, vector), emit


@_operation
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """A hint that `array[at]` will be read soon. It may lie past the end."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_word(context, builder, signature, args), ir.IntType(8).as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))

    return types.void(array, at), emit


@_operation
def splat(_: Any, like: Any, value: Any) -> Any:
    """`value` in every lane, with the element type of the array or vector `like`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        element = context.cast(builder, args[1], signature.args[1], like.dtype)
        return _spread(builder, kind, element)

    return _Vector(like.dtype)(like, value), emit


def _lanewise(build: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    """An operation on two vectors. The second is widened to the type of the first."""

    def typer(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, args: build(
            builder, args[0], builder.zext(args[1], args[0].type)
        )

    return _operation(typer)


add = _lanewise(lambda builder, a, b: builder.add(a, b))
union = _lanewise(lambda builder, a, b: builder.or_(a, b))
common = _lanewise(lambda builder, a, b: builder.and_(a, b))
differ = _lanewise(lambda builder, a, b: builder.xor(a, b))
smaller = _lanewise(lambda builder, a, b: _generic(builder, "umin", a.type, a, b))
larger = _lanewise(lambda builder, a, b: _generic(builder, "umax", a.type, a, b))
surplus = _lanewise(lambda builder, a, b: _generic(builder, "usub.sat", a.type, a, b))
equal = _lanewise(lambda builder, a, b: builder.zext(builder.icmp_unsigned("==", a, b), a.type))


@_operation
def popcount(_: Any, a: Any) -> Any:
    return a(a), lambda context, builder, signature, args: _generic(builder, "ctpop", args[0].type, args[0])


@_operation
def count_bits(_: Any, word: Any) -> Any:
    """`popcount` for one 64-bit word."""
    return types.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@_operation
def largest(_: Any, a: Any) -> Any:
    """The greatest lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(_generic(builder, "vector.reduce.umax", args[0].type.element, args[0]), ir.IntType(64))

    return types.int64(a), emit


def _compared(context: Any, builder: Any, relation: str, a: Any, b: Any) -> Any:
    """A word with a bit for each lane in which the relation holds."""
    holds, word = builder.icmp_unsigned(relation, a, b), ir.IntType(LANES)
    if not _has(context, "simd128"):
        return builder.bitcast(holds, word)
    # For WebAssembly LLVM fails on that cast unless the lanes are bytes. So gather the bits a register at a time.
    masks, width, bits = builder.sext(holds, a.type), a.type.element.width, word(0)
    for start in range(0, LANES, step := 128 // width):
        register = _pick(builder, masks, masks, range(start, start + step))
        part = builder.zext(_call(builder, f"llvm.wasm.bitmask.v{step}i{width}", _I32, register), word)
        bits = builder.or_(bits, builder.shl(part, word(start)))
    return bits


@_operation
def reaches(_: Any, a: Any, b: Any) -> Any:
    """Whether some lane of `a` is at least that of `b`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = _compared(context, builder, ">=", *args)
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(a, b), emit


@_operation
def equal_lanes(_: Any, a: Any, b: Any) -> Any:
    """A word with a bit for each lane in which the two agree."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _compared(context, builder, "==", *args)

    return types.uint64(a, b), emit


@_operation
def shifted(_: Any, a: Any, places: Any) -> Any:
    """Each lane moved left by a constant number of bits, or right if that is negative."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, is_left = args[0].type, builder.icmp_signed(">", args[1], args[1].type(0))
        count = builder.select(is_left, args[1], builder.neg(args[1]))
        counts = _spread(builder, kind, builder.trunc(count, kind.element))
        return builder.select(is_left, builder.shl(args[0], counts), builder.lshr(args[0], counts))

    return a(a, places), emit


def _has(context: Any, feature: str) -> bool:
    return f"+{feature}" in context.codegen().magic_tuple()[2].split(",")


def _has_neon(context: Any) -> bool:
    """Every 64-bit Arm has it, though LLVM may not list it among the host's features."""
    return bool(context.codegen().magic_tuple()[0].startswith(("aarch64", "arm64")))


def _shuffle(context: Any, builder: Any, source: Any, index: Any) -> Any:
    """x86 picks bytes within each run of 16 in one step, and gives 0 where an index has its top bit set."""
    if _has(context, "avx512bw"):
        return _call(builder, "llvm.x86.avx512.pshuf.b.512", index.type, source, index)
    if _has(context, "avx2"):
        name, width = "llvm.x86.avx2.pshuf.b", 32
    else:  # both give 0 for any index from 16 on, where x86 ignores the three bits below the top one
        name = "llvm.aarch64.neon.tbl1.v16i8" if _has_neon(context) else "llvm.wasm.swizzle"
        width, index = 16, builder.and_(index, _constant(index.type, 0x8F))
    parts = []
    for start in range(0, LANES, width):
        lanes = range(start, start + width)
        arguments = _pick(builder, source, source, lanes), _pick(builder, index, index, lanes)
        parts.append(_call(builder, name, arguments[0].type, *arguments))
    while len(parts) > 1:
        parts = [_pick(builder, a, b, range(2 * a.type.count)) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def _has_shuffle(context: Any) -> bool:
    return _has(context, "avx2") or _has(context, "simd128") or _has_neon(context)


def _look_up(context: Any, builder: Any, table: Sequence[int], index: Any) -> Any:
    return _shuffle(context, builder, ir.Constant(index.type, [*table] * 4), index)


def _can_shuffle(context: Any, like: Any) -> bool:
    return bool(like.dtype.bitwidth == 8 and _has_shuffle(context))


@_operation
def shuffles_fast(_: Any, like: Any) -> Any:
    """Whether this processor has `shuffled` for the elements of that array."""
    return types.boolean(like), lambda context, *_: context.get_constant(types.boolean, _can_shuffle(context, like))


@_operation
def shuffled(_: Any, a: Any, index: Any) -> Any:
    """In each run of 16 lanes, the lanes of `a` that `index` names, and 0 for 128. Only where `shuffles_fast`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _shuffle(context, builder, *args) if _can_shuffle(context, a) else args[0].type(ir.Undefined)

    return a(a, index), emit


@_operation
def greater(_: Any, a: Any, b: Any, lesser: Any) -> Any:
    """`larger(a, b)`, given `smaller(a, b)`. AVX-512 may have one port for those, and has several for a triple XOR."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if _has(context, "avx512bw"):
            return builder.xor(builder.xor(args[0], args[1]), args[2])
        return _generic(builder, "umax", args[0].type, args[0], args[1])

    return a(a, b, lesser), emit


def _bit_by_shift(builder: Any, places: Any) -> Any:
    inside = builder.icmp_unsigned("<", places, _constant(places.type, 8))
    return builder.select(inside, builder.shl(_constant(places.type, 1), places), _constant(places.type, 0))


def _bit_from(context: Any, builder: Any, labels: Any, base: Any) -> Any:
    kind = labels.type
    bases = _spread(builder, kind, builder.trunc(base, kind.element))
    if kind.element.width == 8 and _has(context, "avx512vbmi"):  # a table of 64, which LLVM moves out of the loop
        table = _bit_by_shift(builder, builder.sub(ir.Constant(kind, list(range(LANES))), bases))
        return _call(builder, "llvm.x86.avx512.permvar.qi.512", kind, table, labels)
    places = builder.sub(labels, bases)
    if kind.element.width == 8 and _has_shuffle(context):
        index = _generic(builder, "uadd.sat", kind, places, _constant(kind, 0x70))
        return _look_up(context, builder, [1 << i if i < 8 else 0 for i in range(16)], index)
    return _bit_by_shift(builder, places)


@_operation
def bit_from(_: Any, labels: Any, base: Any) -> Any:
    """`1 << (label - base)` for the eight labels from `base`, and 0 for the others. All labels are below 64."""
    return labels(labels, base), lambda context, builder, signature, args: _bit_from(context, builder, *args)


@_operation
def bit(_: Any, labels: Any, plane: Any, planes: Any) -> Any:
    """Byte number `plane` of `1 << label`, for labels below `8 * planes`. Both are literals, and `planes` is 2 or 4."""
    if not isinstance(plane, types.IntegerLiteral) or not isinstance(planes, types.IntegerLiteral):
        return None
    base = 8 * plane.literal_value

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        index, kind = args[0], args[0].type
        if kind.element.width != 8 or _has(context, "avx512vbmi") or not _has_shuffle(context):
            return _bit_from(context, builder, index, _I32(base))
        if planes.literal_value == 4:  # the sixteen labels of the other two planes get the top bit
            index = builder.add(index, _constant(kind, 0x70 if base < 16 else -16))
        return _look_up(context, builder, [1 << (i % 8) if i // 8 == base % 16 // 8 else 0 for i in range(16)], index)

    return labels(labels, plane, planes), emit


@_operation
def read_shared(_: Any, array: Any, at: Any) -> Any:
    """One word that other threads write, read whole and afresh."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if _has(context, "simd128"):
            _call(builder, PULSE, ir.VoidType())
        return builder.load_atomic(_word(context, builder, signature, args), "monotonic", 8)

    return array.dtype(array, at), emit


@_operation
def write_shared(_: Any, array: Any, at: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store_atomic(args[2], _word(context, builder, signature, args), "monotonic", 8)

    return types.void(array, at, array.dtype), emit


@_operation
def flattened(_: Any, array: Any) -> Any:
    """A contiguous array in one dimension. Numba's `reshape` calls into Numba's own library."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = context.make_array(signature.args[0])(context, builder, args[0])
        flat = context.make_array(signature.return_type)(context, builder)
        context.populate_array(
            flat, data=whole.data, shape=[whole.nitems], strides=[whole.itemsize], itemsize=whole.itemsize, meminfo=None
        )
        return flat._getvalue()

    return (array.copy(ndim=1)(array), emit) if array.layout == "C" else None


def _word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
