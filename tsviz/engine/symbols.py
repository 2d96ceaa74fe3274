"""Local morphological patterns: making the symbols, and comparing twelve in three instructions.

Four symbols make a 32-bit word, and each word has a partner. The squared distance between two
points' symbols comes from their norms and from the products of one's words with the other's partners.

A word's bytes are its symbols plus 3, and the partner's are -2 times those.
"""

from typing import Any

import numpy as np

from tsviz.engine.jit import inline, kernel
from tsviz.engine.products import add_byte_products

_GROUP = 12


@kernel
def pattern_codes(padded: np.ndarray, epsilon: float, codes: np.ndarray) -> None:
    """Fill `codes` (length / 2, windows) with the symbols of every window of `padded`."""
    half, count = codes.shape
    centres = padded[half:]
    for k in range(half):
        steps = max(1, abs(k + 1 - (half + 1) // 2))
        first, second, symbols = padded[2 * k :], padded[2 * k + 1 :], codes[k]
        for i in range(count):
            slope = ((first[i] + second[i]) / 2 - centres[i]) / steps
            size = 1 + (abs(slope) >= epsilon) + (abs(slope) > epsilon)
            symbols[i] = size * (slope > 0) - size * (slope < 0)


def pack_words(codes: np.ndarray) -> np.ndarray:
    """Symbols (count, points) as planes: their squared norm, then words and partners in turn."""
    words = np.zeros((1 + 6 * -(-len(codes) // _GROUP), codes.shape[1]), np.int32)
    _pack(codes, words)
    return words


@kernel
def _pack(codes: np.ndarray, words: np.ndarray) -> None:
    for k in range(len(codes)):
        symbols, norms, packed, partners = codes[k], words[0], words[1 + k // 4 * 2], words[2 + k // 4 * 2]
        place = 1 << 8 * (k % 4)
        for i in range(len(symbols)):
            digit = symbols[i] + 3
            norms[i] += digit * digit
            packed[i] += digit * place
            partners[i] += (-2 * digit & 255) * place


@inline
def _less_twice_dot(total: Any, x: Any, y: Any, k: int) -> Any:
    return add_byte_products(total, (x[k], x[k + 2], x[k + 4]), (y[k + 1], y[k + 3], y[k + 5]))


@inline
def symbol_distance(x: Any, y: Any, planes: int) -> Any:
    """The sum of squared differences between the symbols of two points, exactly."""
    total = _less_twice_dot(x[0] + y[0], x, y, 1)
    k = 7
    while k < planes:
        total = _less_twice_dot(total, x, y, k)
        k += 6
    return total
