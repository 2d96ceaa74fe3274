"""`Lanes`: a tile of numbers that numba treats as one value and LLVM maps to AVX-512, AVX2 or NEON.

A tile has `rows` x `width` lanes, row by row. Arithmetic, `min`, `max`, `abs` and comparisons work
lane by lane, and mix with plain numbers.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_PROCESSOR = cpu_target.target_context.codegen().magic_tuple()[2]
AVX512, VNNI = "+avx512f" in _PROCESSOR, "+avx512vnni" in _PROCESSOR
_ELEMENTS = {types.float64: ir.DoubleType(), types.int32: ir.IntType(32), types.boolean: ir.IntType(1)}


class Lanes(types.Type):
    def __init__(self, dtype: Any, rows: int, width: int) -> None:
        self.dtype, self.rows, self.width = dtype, rows, width
        self.size = rows * width
        self.vector = ir.VectorType(_ELEMENTS[dtype], self.size)
        super().__init__(name=f"Lanes({dtype}, {rows}, {width})")

    def of(self, dtype: Any) -> "Lanes":
        return Lanes(dtype, self.rows, self.width)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks))


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    if isinstance(kind, Lanes):
        return value
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(ir.Constant(lanes.vector, None), number, ir.IntType(32)(0))
    return shuffle(builder, first, first, [0] * lanes.size)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        signature = ir.FunctionType(value.type, [value.type])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{value.type.count}f64")
        return builder.call(function, [value])

    return emit


def _binary(function: Any, on_floats: Any, on_integers: Any = None, gives: Any = None) -> None:
    @type_callable(function)
    def _(_context: Any) -> Any:
        def result(a: Any, b: Any) -> Lanes | None:
            lanes = a if isinstance(a, Lanes) else b
            return lanes.of(gives or lanes.dtype) if isinstance(lanes, Lanes) else None

        return result

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = next(kind for kind in signature.args if isinstance(kind, Lanes))
        a, b = (
            _spread(context, builder, value, kind, lanes) for value, kind in zip(values, signature.args, strict=True)
        )
        return (on_floats if lanes.dtype == types.float64 else on_integers)(builder, a, b)

    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(function, *kinds)(lower)


def _unary(function: Any, emit: Any, gives: Any = types.float64) -> None:
    type_callable(function)(lambda _context: lambda a: a.of(gives) if isinstance(a, Lanes) else None)
    lower_builtin(function, Lanes)(lambda _context, builder, _signature, values: emit(builder, *values))


# "contract" fuses a multiply and an add; nothing is reordered, so every tile shape gives the same bits.
_binary(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]), ir.IRBuilder.add)
_binary(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]), ir.IRBuilder.mul)
_binary(operator.sub, ir.IRBuilder.fsub, ir.IRBuilder.sub)
_binary(operator.rshift, None, ir.IRBuilder.ashr)
_binary(operator.le, lambda builder, a, b: builder.fcmp_ordered("<=", a, b), gives=types.boolean)
_binary(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_binary(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_unary(abs, _llvm("fabs"))
_unary(math.sqrt, _llvm("sqrt"))


@intrinsic
def zeros(_: Any, shape: Any) -> Any:
    """A tile of zeros. `shape` comes from `tile_shape`: its type, not its value, holds the size."""
    lanes = Lanes(types.float64, shape[0].count, shape[1].count)
    return lanes(shape), lambda *_: ir.Constant(lanes.vector, None)


def tile_shape(rows: int, width: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return (0,) * rows, (0,) * width


@intrinsic
def size_of(_: Any, tile: Lanes) -> Any:
    """(rows, width), as constants."""
    pair = types.UniTuple(types.intp, 2)
    return pair(tile), lambda context, builder, *_: context.get_constant_generic(builder, pair, (tile.rows, tile.width))


@intrinsic
def row_numbers(_: Any, tile: Lanes) -> Any:
    return tile(tile), lambda *_: ir.Constant(tile.vector, [float(lane // tile.width) for lane in range(tile.size)])


@intrinsic
def fill(_: Any, tile: Lanes, number: Any) -> Any:
    return tile(tile, number), lambda context, builder, _, values: _spread(context, builder, values[1], number, tile)


@intrinsic
def to_float(_: Any, lanes: Lanes) -> Any:
    floats = lanes.of(types.float64)
    return floats(lanes), lambda _context, builder, _, values: builder.sitofp(values[0], floats.vector)


@intrinsic
def where(_: Any, mask: Lanes, chosen: Any, other: Any) -> Any:
    floats = mask.of(types.float64)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        sides = (
            _spread(context, builder, values[1], chosen, floats),
            _spread(context, builder, values[2], other, floats),
        )
        return builder.select(values[0], *sides)

    return floats(mask, chosen, other), emit


@intrinsic
def any_lane(_: Any, mask: Lanes) -> Any:
    bits = ir.IntType(mask.size)
    return types.boolean(mask), lambda _context, builder, _, values: builder.icmp_unsigned(
        "!=", builder.bitcast(values[0], bits), bits(0)
    )


@intrinsic
def first_lane(_: Any, lanes: Lanes) -> Any:
    return lanes.dtype(lanes), lambda _context, builder, _, values: builder.extract_element(
        values[0], ir.IntType(32)(0)
    )


@intrinsic
def add_byte_products(_: Any, total: Lanes, _unsigned: Lanes, _signed: Lanes) -> Any:
    """To each lane, add the products of four unsigned and four signed bytes. Only for processors with VNNI."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        register = ir.VectorType(ir.IntType(32), 16)
        instruction = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(register, [register] * 3), "llvm.x86.avx512.vpdpbusd.512"
        )
        parts = []
        for first in range(0, total.size, 16):
            picks = [(first + lane) % total.size for lane in range(16)]
            parts.append(builder.call(instruction, [shuffle(builder, each, each, picks) for each in values]))
        while len(parts) > 1:
            both = list(range(2 * parts[0].type.count))
            parts = [shuffle(builder, low, high, both) for low, high in zip(parts[::2], parts[1::2], strict=True)]
        return shuffle(builder, parts[0], parts[0], list(range(total.size)))

    return total(total, total, total), emit
