"""Local morphological patterns: making the symbols, and comparing twelve in three multiplications.

Four symbols are the base-256 digits of a 32-bit word. When one word holds them forwards and the
other backwards, the top digit of the product is their dot product. Symbols lie in -3..3, so three
such products add up without a digit overflowing.
"""

from typing import Any

import numpy as np

from tsviz.engine.jit import inline, kernel

_GROUP = 12
_HALF_DIGIT = 1 << 23  # rounds away what the lower, signed digits borrowed from the top one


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
    """Symbols (count, points) as planes: their squared norm, then words forwards and backwards in turn."""
    words = np.zeros((1 + 6 * -(-len(codes) // _GROUP), codes.shape[1]), np.int32)
    _pack(codes, words)
    return words


@kernel
def _pack(codes: np.ndarray, words: np.ndarray) -> None:
    for k in range(len(codes)):
        symbols, norms, forwards, backwards = codes[k], words[0], words[1 + k // 4 * 2], words[2 + k // 4 * 2]
        place, mirrored = 1 << 8 * (k % 4), 1 << 8 * (3 - k % 4)
        for i in range(len(symbols)):
            norms[i] += symbols[i] * symbols[i]
            forwards[i] += symbols[i] * place
            backwards[i] += symbols[i] * mirrored


@inline
def _dot(x: Any, y: Any, k: int) -> Any:
    return (x[k] * y[k + 1] + x[k + 2] * y[k + 3] + x[k + 4] * y[k + 5] + _HALF_DIGIT) >> 24


@inline
def symbol_distance(x: Any, y: Any, planes: int) -> Any:
    """The sum of squared differences between the symbols of two points, exactly."""
    dot = _dot(x, y, 1)
    k = 7
    while k < planes:
        dot = dot + _dot(x, y, k)
        k += 6
    return x[0] + y[0] - dot - dot
