"""Dot products of bytes, by the best instruction that the processor has."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from tsviz.engine.lanes import INSTRUCTIONS, Lanes, shuffle

Pairs = list[tuple[Any, Any]]


def _viewed(builder: Any, vector: Any, bits: int) -> Any:
    count = vector.type.count * vector.type.element.width // bits
    return builder.bitcast(vector, ir.VectorType(ir.IntType(bits), count))


def _call(builder: Any, name: str, like: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(like.type, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), arguments)


def _all(like: Any, number: int) -> Any:
    return ir.Constant(like.type, [number] * like.type.count)


def _vnni(builder: Any, total: Any, pairs: Pairs) -> Any:
    for unsigned, signed in pairs:
        total = _call(builder, f"x86.avx512.vpdpbusd.{32 * total.type.count}", total, total, unsigned, signed)
    return total


def _avx2(builder: Any, total: Any, pairs: Pairs) -> Any:
    halves = _viewed(builder, total, 16)
    products = (
        _call(builder, "x86.avx2.pmadd.ub.sw", halves, *(_viewed(builder, each, 8) for each in pair)) for pair in pairs
    )
    sums = reduce(builder.add, products)
    return builder.add(total, _call(builder, "x86.avx2.pmadd.wd", total, sums, _all(sums, 1)))


def _neon(builder: Any, total: Any, pairs: Pairs) -> Any:
    for pair in pairs:
        operands = (_viewed(builder, each, 8) for each in pair)
        total = _call(builder, "aarch64.neon.sdot.v4i32.v16i8", total, total, *operands)
    return total


def _portable(builder: Any, total: Any, pairs: Pairs) -> Any:
    def sides(vector: Any) -> tuple[Any, Any]:
        """The low and the high half of each element, with their signs."""
        half = _all(vector, vector.type.element.width // 2)
        return builder.ashr(builder.shl(vector, half), half), builder.ashr(vector, half)

    products = (
        builder.mul(*factors)
        for pair in pairs
        for factors in zip(*(sides(_viewed(builder, each, 16)) for each in pair), strict=True)
    )
    return reduce(builder.add, sides(_viewed(builder, reduce(builder.add, products), 32)), total)


# What each way needs, and how many lanes its registers hold.
_WAYS = (("+avx512vnni", _vnni, 16), ("+avxvnni", _vnni, 8), ("+avx2", _avx2, 8), ("+dotprod", _neon, 4))
_ADD, _LANES = next(((way, lanes) for needs, way, lanes in _WAYS if needs in INSTRUCTIONS), (_portable, 4))


@intrinsic
def add_byte_products(_: Any, total: Lanes, positive: Any, signed: Any) -> Any:
    """To each lane, add the products of the four bytes of each word in `positive` with those in `signed`.

    The bytes must be so small that any sum of their products fits in 16 bits.
    """

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        def register(vector: Any, first: int) -> Any:
            return shuffle(builder, vector, vector, [(first + lane) % total.size for lane in range(_LANES)])

        pairs = list(zip(*(cgutils.unpack_tuple(builder, each) for each in values[1:]), strict=True))
        result = values[0]
        for first in range(0, total.size, _LANES):
            part = _ADD(
                builder, register(values[0], first), [(register(a, first), register(b, first)) for a, b in pairs]
            )
            spread = shuffle(builder, part, part, [lane % _LANES for lane in range(total.size)])
            picks = [lane + total.size * (first <= lane < first + _LANES) for lane in range(total.size)]
            result = shuffle(builder, result, spread, picks)
        return result

    return total(total, positive, signed), emit
