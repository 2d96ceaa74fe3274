"""Dot products of small integers packed into 32-bit words, by the best instruction that the processor has."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from tsviz.engine.lanes import INSTRUCTIONS, Lanes, shuffle

Pairs = list[tuple[Any, Any]]
Way = Callable[[Any, Any, Pairs], Any]


def _viewed(builder: Any, vector: Any, bits: int) -> Any:
    count = vector.type.count * vector.type.element.width // bits
    return builder.bitcast(vector, ir.VectorType(ir.IntType(bits), count))


def _call(builder: Any, name: str, like: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(like.type, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), arguments)


def _all(like: Any, number: int) -> Any:
    return ir.Constant(like.type, [number] * like.type.count)


def _halves(builder: Any, vector: Any) -> tuple[Any, Any]:
    """The low and the high half of each element, with their signs."""
    half = _all(vector, vector.type.element.width // 2)
    return builder.ashr(builder.shl(vector, half), half), builder.ashr(vector, half)


def _vnni(instruction: str, builder: Any, total: Any, pairs: Pairs) -> Any:
    for pair in pairs:
        total = _call(builder, f"x86.avx512.{instruction}.{32 * total.type.count}", total, total, *pair)
    return total


def _shorts_by_avx2(builder: Any, total: Any, pairs: Pairs) -> Any:
    products = (
        _call(builder, "x86.avx2.pmadd.wd", total, *(_viewed(builder, each, 16) for each in pair)) for pair in pairs
    )
    return reduce(builder.add, products, total)


def _bytes_by_avx2(builder: Any, total: Any, pairs: Pairs) -> Any:
    shorts = _viewed(builder, total, 16)
    products = (
        _call(builder, "x86.avx2.pmadd.ub.sw", shorts, *(_viewed(builder, each, 8) for each in pair)) for pair in pairs
    )
    return _shorts_by_avx2(builder, total, [(reduce(builder.add, products), _all(shorts, 1))])


def _bytes_by_neon(builder: Any, total: Any, pairs: Pairs) -> Any:
    for pair in pairs:
        operands = (_viewed(builder, each, 8) for each in pair)
        total = _call(builder, "aarch64.neon.sdot.v4i32.v16i8", total, total, *operands)
    return total


def _shorts_anywhere(builder: Any, total: Any, pairs: Pairs) -> Any:
    for first, second in pairs:
        total = reduce(builder.add, map(builder.mul, _halves(builder, first), _halves(builder, second)), total)
    return total


def _bytes_anywhere(builder: Any, total: Any, pairs: Pairs) -> Any:
    shorts = [(_viewed(builder, first, 16), _viewed(builder, second, 16)) for first, second in pairs]
    sums = _shorts_anywhere(builder, _all(shorts[0][0], 0), shorts)
    return reduce(builder.add, _halves(builder, _viewed(builder, sums, 32)), total)


def _adder(*ways: tuple[str | None, Way, int]) -> Any:
    """The first way that this processor can take. Each comes with what it needs, and its registers' lanes."""
    add, lanes = next((way, lanes) for needs, way, lanes in ways if needs is None or needs in INSTRUCTIONS)

    @intrinsic
    def add_products(_: Any, total: Lanes, first_words: Any, second_words: Any) -> Any:
        def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
            def register(vector: Any, start: int) -> Any:
                return shuffle(builder, vector, vector, [(start + lane) % total.size for lane in range(lanes)])

            pairs = list(zip(*(cgutils.unpack_tuple(builder, each) for each in values[1:]), strict=True))
            result = values[0]
            for start in range(0, total.size, lanes):
                operands = [(register(first, start), register(second, start)) for first, second in pairs]
                part = add(builder, register(values[0], start), operands)
                spread = shuffle(builder, part, part, [lane % lanes for lane in range(total.size)])
                picks = [lane + total.size * (start <= lane < start + lanes) for lane in range(total.size)]
                result = shuffle(builder, result, spread, picks)
            return result

        return total(total, first_words, second_words), emit

    return add_products


# Four bytes a word. Those of the first words may not be negative, and any sum of products must fit in 16 bits.
add_byte_products = _adder(
    ("+avx512vnni", partial(_vnni, "vpdpbusd"), 16),
    ("+avxvnni", partial(_vnni, "vpdpbusd"), 8),
    ("+avx2", _bytes_by_avx2, 8),
    ("+dotprod", _bytes_by_neon, 4),
    (None, _bytes_anywhere, 4),
)
# Two signed 16-bit numbers a word.
add_short_products = _adder(
    ("+avx512vnni", partial(_vnni, "vpdpwssd"), 16),
    ("+avxvnni", partial(_vnni, "vpdpwssd"), 8),
    ("+avx2", _shorts_by_avx2, 8),
    (None, _shorts_anywhere, 4),
)
HAS_SHORT_PRODUCTS = "+avx2" in INSTRUCTIONS
