"""Local morphological patterns: making the symbols, and comparing eleven in three instructions.

The squared distance between two points' symbols is x.x - 2 x.y + y.y. Eleven symbols make a group of three
32-bit words, and each word has a partner. The bytes of x's words are its symbols plus 3, since the instructions
want one side unsigned, and last x.x. Those of y's partners are -2 times its symbols, and last 1. Their products
add up to x.x - 2 x.y - 6 sum(y), so the first plane holds what is missing: y.y + 6 sum(y).
"""

from typing import Any

import numpy as np

from tsviz.engine.jit import inline, kernel
from tsviz.engine.products import add_byte_products

_GROUP = 11


@kernel
def pattern_codes(padded: np.ndarray, epsilon: float, codes: np.ndarray) -> None:
    """Fill `codes` (length / 2, windows) with the symbols of every window of `padded`."""
    half, count = codes.shape
    centres = padded[half:]
    for k in range(half):
        steps = max(1, abs(k + 1 - (half + 1) // 2))
        first = padded[2 * k :]
        second = padded[2 * k + 1 :]
        symbols = codes[k]
        for i in range(count):
            slope = ((first[i] + second[i]) / 2 - centres[i]) / steps
            size = 1 + (abs(slope) >= epsilon) + (abs(slope) > epsilon)
            symbols[i] = size * (slope > 0) - size * (slope < 0)


def pack_words(codes: np.ndarray) -> np.ndarray:
    """Symbols (count, points) as planes: the term that the products miss, then words and partners in turn."""
    words = np.zeros((1 + 6 * -(-len(codes) // _GROUP), codes.shape[1]), np.int32)
    words[6::6] = 1 << 24
    _pack(codes, words)
    return words


@kernel
def _pack(codes: np.ndarray, words: np.ndarray) -> None:
    for k in range(len(codes)):
        group = 1 + k // _GROUP * 6
        byte = k % _GROUP
        packed = words[group + byte // 4 * 2]
        partners = words[group + byte // 4 * 2 + 1]
        place = 1 << 8 * (byte % 4)
        symbols = codes[k]
        missing = words[0]
        last_word = words[group + 4]
        for i in range(len(symbols)):
            missing[i] += symbols[i] * (symbols[i] + 6)
            packed[i] += (symbols[i] + 3) * place
            partners[i] += (-2 * symbols[i] & 255) * place
        for i in range(len(symbols)):
            last_word[i] += symbols[i] * symbols[i] << 24


@inline
def _add_group(total: Any, x: Any, y: Any, k: int) -> Any:
    return add_byte_products(total, (x[k], x[k + 2], x[k + 4]), (y[k + 1], y[k + 3], y[k + 5]))


@inline
def symbol_distance(x: Any, y: Any, planes: int) -> Any:
    """The sum of squared differences between the symbols of two points, exactly."""
    total = _add_group(y[0], x, y, 1)
    k = 7
    while k < planes:
        total = _add_group(total, x, y, k)
        k += 6
    return total
