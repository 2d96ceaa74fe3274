"""Descriptors as 16-bit whole numbers, two to a word, so that comparing sixteen takes eight instructions."""

from typing import Any

import numpy as np

from tsviz.engine.jit import inline, kernel
from tsviz.engine.products import add_short_products

# The longest descriptors of candidates and queries: twice the first fits in 16 bits, and their squared sum in 32.
CANDIDATE_NORM, QUERY_NORM = 16_000, 29_000
_GROUP = 16


def pack_shorts(values: np.ndarray, unit: float, factor: int) -> np.ndarray:
    """Features (count, points) in whole `unit`s, as planes: their squared norm, then words of `factor` times them."""
    words = np.zeros((1 + _GROUP // 2 * -(-len(values) // _GROUP), values.shape[1]), np.int32)
    _pack(values, 1 / unit, factor, words)
    return words


@kernel
def _pack(values: np.ndarray, scale: float, factor: int, words: np.ndarray) -> None:
    for k in range(len(values)):
        features, norms, packed, shift = values[k], words[0], words[1 + k // 2], 16 * (k % 2)
        for i in range(len(features)):
            whole = np.int32(np.rint(features[i] * scale))
            norms[i] += whole * whole
            packed[i] |= (factor * whole & 0xFFFF) << shift


@inline
def _group(words: Any, k: int) -> Any:
    return words[k], words[k + 1], words[k + 2], words[k + 3], words[k + 4], words[k + 5], words[k + 6], words[k + 7]


@inline
def short_distance(x: Any, y: Any, planes: int) -> Any:
    """The squared distance between two descriptors, exactly, where y's were packed with a factor of -2."""
    total = add_short_products(x[0] + y[0], _group(x, 1), _group(y, 1))
    k = 9
    while k < planes:
        total = add_short_products(total, _group(x, k), _group(y, k))
        k += 8
    return total
