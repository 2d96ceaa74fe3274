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


def _call(builder: Any, name: str, bits: int, like: Any, *arguments: Any) -> Any:
    """Apply an instruction for registers of so many `bits` all along these vectors. The result is typed `like` one."""
    size = like.type.count * like.type.element.width
    result = ir.VectorType(like.type.element, bits // like.type.element.width)

    def register(vector: Any, number: int) -> Any:
        count = bits // vector.type.element.width
        return shuffle(builder, vector, vector, [(number * count + lane) % vector.type.count for lane in range(count)])

    parts = []
    for number in range(max(1, size // bits)):
        operands = [register(each, number) for each in arguments]
        signature = ir.FunctionType(result, [each.type for each in operands])
        parts.append(builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), operands))
    while len(parts) > 1:
        both = list(range(2 * parts[0].type.count))
        parts = [shuffle(builder, parts[k], parts[k + 1], both) for k in range(0, len(parts), 2)]
    return shuffle(builder, parts[0], parts[0], list(range(like.type.count)))


def _all(like: Any, number: int) -> Any:
    return ir.Constant(like.type, [number] * like.type.count)


def _halves(builder: Any, vector: Any) -> tuple[Any, Any]:
    """The low and the high half of each element, with their signs."""
    half = _all(vector, vector.type.element.width // 2)
    return builder.ashr(builder.shl(vector, half), half), builder.ashr(vector, half)


def _vnni(instruction: str, bits: int, builder: Any, total: Any, pairs: Pairs) -> Any:
    for pair in pairs:
        total = _call(builder, f"x86.avx512.{instruction}.{bits}", bits, total, total, *pair)
    return total


def _shorts_by_avx2(builder: Any, total: Any, pairs: Pairs) -> Any:
    products = (
        _call(builder, "x86.avx2.pmadd.wd", 256, total, *(_viewed(builder, each, 16) for each in pair))
        for pair in pairs
    )
    return reduce(builder.add, products, total)


def _bytes_by_avx2(builder: Any, total: Any, pairs: Pairs) -> Any:
    shorts = _viewed(builder, total, 16)
    products = (
        _call(builder, "x86.avx2.pmadd.ub.sw", 256, shorts, *(_viewed(builder, each, 8) for each in pair))
        for pair in pairs
    )
    return _shorts_by_avx2(builder, total, [(reduce(builder.add, products), _all(shorts, 1))])


def _bytes_by_neon(builder: Any, total: Any, pairs: Pairs) -> Any:
    for pair in pairs:
        operands = (_viewed(builder, each, 8) for each in pair)
        total = _call(builder, "aarch64.neon.sdot.v4i32.v16i8", 128, total, total, *operands)
    return total


def _shorts_anywhere(builder: Any, total: Any, pairs: Pairs) -> Any:
    for first, second in pairs:
        products = map(builder.mul, _halves(builder, first), _halves(builder, second), strict=True)
        total = reduce(builder.add, products, total)
    return total


def _bytes_anywhere(builder: Any, total: Any, pairs: Pairs) -> Any:
    shorts = [(_viewed(builder, first, 16), _viewed(builder, second, 16)) for first, second in pairs]
    sums = _shorts_anywhere(builder, _all(shorts[0][0], 0), shorts)
    return reduce(builder.add, _halves(builder, _viewed(builder, sums, 32)), total)


def _adder(*ways: tuple[str | None, Way]) -> Any:
    """The first way that this processor can take. Each comes with what it needs."""
    add = next(way for needs, way in ways if needs is None or needs in INSTRUCTIONS)

    @intrinsic
    def add_products(_: Any, total: Lanes, first_words: Any, second_words: Any) -> Any:
        def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
            words = (cgutils.unpack_tuple(builder, each) for each in values[1:])
            return add(builder, values[0], list(zip(*words, strict=True)))

        return total(total, first_words, second_words), emit

    return add_products


# Four bytes a word. Those of the first words may not be negative, and any sum of products must fit in 16 bits.
add_byte_products = _adder(
    ("+avx512vnni", partial(_vnni, "vpdpbusd", 512)),
    ("+avxvnni", partial(_vnni, "vpdpbusd", 256)),
    ("+avx2", _bytes_by_avx2),
    ("+dotprod", _bytes_by_neon),
    (None, _bytes_anywhere),
)
# Two signed 16-bit numbers a word.
add_short_products = _adder(
    ("+avx512vnni", partial(_vnni, "vpdpwssd", 512)),
    ("+avxvnni", partial(_vnni, "vpdpwssd", 256)),
    ("+avx2", _shorts_by_avx2),
    (None, _shorts_anywhere),
)
HAS_SHORT_PRODUCTS = "+avx2" in INSTRUCTIONS
