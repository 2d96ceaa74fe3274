"""Descriptors as 16-bit whole numbers, two to a word, so that comparing sixteen takes eight instructions."""

from typing import Any

import numpy as np

from tsviz.engine.jit import inline, kernel
from tsviz.engine.products import add_short_products

# The longest descriptors of candidates and queries: twice the first fits in 16 bits, and their squared sum in 32.
CANDIDATE_NORM = 16_000
QUERY_NORM = 29_000


def pack_shorts(values: np.ndarray, unit: float, factor: int) -> np.ndarray:
    """Features (count, points) in whole `unit`s, as planes: their squared norm, then words of `factor` times them."""
    words = np.zeros((1 + (len(values) + 1) // 2, values.shape[1]), np.int32)
    _pack(values, 1 / unit, factor, words)
    return words


@kernel
def _pack(values: np.ndarray, scale: float, factor: int, words: np.ndarray) -> None:
    for k in range(len(values)):
        features = values[k]
        norms = words[0]
        packed = words[1 + k // 2]
        shift = 16 * (k % 2)
        for i in range(len(features)):
            whole = np.int32(np.rint(features[i] * scale))
            norms[i] += whole * whole
            packed[i] |= (factor * whole & 0xFFFF) << shift


@inline
def short_distance(x: Any, y: Any, planes: int) -> Any:
    """The squared distance between two descriptors, exactly, where y's were packed with a factor of -2."""
    total = x[0] + y[0]
    for k in range(1, planes):
        total = add_short_products(total, (x[k],), (y[k],))
    return total
