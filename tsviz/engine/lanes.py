"""`Lanes`: a tile of numbers that numba treats as one value and LLVM maps to AVX-512, AVX2 or NEON.

A tile has `rows` x `width` lanes, row by row. Arithmetic, `min`, `max`, `abs` and comparisons work
lane by lane, and mix with plain numbers.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

INSTRUCTIONS = frozenset(cpu_target.target_context.codegen().magic_tuple()[2].split(","))
AVX512 = "+avx512f" in INSTRUCTIONS
_ELEMENTS = {
    types.float64: ir.DoubleType(),
    types.float32: ir.FloatType(),
    types.int32: ir.IntType(32),
    types.boolean: ir.IntType(1),
}
Shape = tuple[tuple[Any, ...], tuple[Any, ...]]


class Lanes(types.Type):
    def __init__(self, dtype: Any, rows: int, width: int) -> None:
        self.dtype, self.rows, self.width = dtype, rows, width
        self.size = rows * width
        self.vector = ir.VectorType(_ELEMENTS[dtype], self.size)
        super().__init__(name=f"Lanes({dtype}, {rows}, {width})")

    def of(self, dtype: Any) -> Lanes:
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
        suffix = f"v{value.type.count}{value.type.element.intrinsic_name}"
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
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
        return (on_integers if lanes.dtype == types.int32 else on_floats)(builder, a, b)

    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(function, *kinds)(lower)


def _unary(function: Any, emit: Any) -> None:
    type_callable(function)(lambda _context: lambda a: a if isinstance(a, Lanes) else None)
    lower_builtin(function, Lanes)(lambda _context, builder, _signature, values: emit(builder, *values))


# "contract" fuses a multiply and an add; nothing is reordered, so every tile shape gives the same bits.
_binary(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]), ir.IRBuilder.add)
_binary(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
_binary(operator.sub, ir.IRBuilder.fsub, ir.IRBuilder.sub)
_binary(operator.truediv, ir.IRBuilder.fdiv)
_binary(operator.le, lambda builder, a, b: builder.fcmp_ordered("<=", a, b), gives=types.boolean)
_binary(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_binary(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_unary(abs, _llvm("fabs"))
_unary(math.sqrt, _llvm("sqrt"))


@intrinsic
def cheaper(_: Any, first: Lanes, second: Lanes) -> Any:
    """`min` of two costs. Numbers that are not negative sort as their bits do, and the integer units are often idle."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        if first.dtype != types.float32:  # AVX2 has no minimum of 64-bit integers
            return builder.select(builder.fcmp_ordered("<", *values), *values)
        bits = [builder.bitcast(value, first.of(types.int32).vector) for value in values]
        return builder.bitcast(builder.select(builder.icmp_unsigned("<", *bits), *bits), first.vector)

    return first(first, second), emit


@intrinsic
def zeros(_: Any, shape: Any) -> Any:
    """A tile of zeros. `shape` comes from `tile_shape`: its type, not its value, holds the size and precision."""
    lanes = Lanes(shape[0].dtype, shape[0].count, shape[1].count)
    return lanes(shape), lambda *_: ir.Constant(lanes.vector, None)


def tile_shape(rows: int, width: int, dtype: Any = np.float64) -> Shape:
    return (dtype(0),) * rows, (dtype(0),) * width


@intrinsic
def size_of(_: Any, tile: Lanes) -> Any:
    """(rows, width), as constants."""
    pair = types.UniTuple(types.intp, 2)
    return pair(tile), lambda context, builder, *_: context.get_constant_generic(builder, pair, (tile.rows, tile.width))


@intrinsic
def halves(_: Any, lanes: Lanes) -> Any:
    """The upper and the lower rows."""
    pair = types.UniTuple(Lanes(lanes.dtype, lanes.rows // 2, lanes.width), 2)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        picks = np.arange(lanes.size).reshape(2, -1).tolist()
        return context.make_tuple(builder, pair, [shuffle(builder, values[0], values[0], each) for each in picks])

    return pair(lanes), emit


@intrinsic
def row_numbers(_: Any, tile: Lanes) -> Any:
    return tile(tile), lambda *_: ir.Constant(tile.vector, [float(lane // tile.width) for lane in range(tile.size)])


@intrinsic
def fill(_: Any, tile: Lanes, number: Any) -> Any:
    return tile(tile, number), lambda context, builder, _, values: _spread(context, builder, values[1], number, tile)


@intrinsic
def to_float(_: Any, tile: Lanes, integers: Lanes) -> Any:
    return tile(tile, integers), lambda _context, builder, _, values: builder.sitofp(values[1], tile.vector)


@intrinsic
def where(_: Any, mask: Lanes, chosen: Any, other: Any) -> Any:
    floats = chosen if isinstance(chosen, Lanes) else other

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
