"""Tile shapes for this processor, and features arranged so that a tile is one contiguous load."""

from typing import Any, NamedTuple

import numpy as np

from tsviz.engine.jit import inline
from tsviz.engine.lanes import AVX512, Shape, size_of, tile_shape
from tsviz.engine.memory import address, ahead


class Tiles(NamedTuple):
    """Enough independent lanes to hide the latency of a step, and few enough to stay in registers."""

    wide: Shape
    solo: Shape
    tall: Shape  # as wide, for a step so short that fewer rows would wait for their own results

    @property
    def width(self) -> int:
        return len(self.wide[1])

    @property
    def too_few_for_wide(self) -> int:
        """So few series are faster one by one."""
        return self.width // 3


def _tiles(dtype: Any, rows: int, width: int, solo_rows: int, tall_rows: int) -> Tiles:
    return Tiles(tile_shape(rows, width, dtype), tile_shape(solo_rows, 1, dtype), tile_shape(tall_rows, width, dtype))


TILES = {
    "float64": _tiles(np.float64, 4, 16, 32, 4) if AVX512 else _tiles(np.float64, 4, 4, 32, 4),
    "float32": _tiles(np.float32, 8, 16, 64, 8) if AVX512 else _tiles(np.float32, 4, 8, 32, 8),
}
WIDE, SOLO, _ = TILES["float64"]

NO_WORDS = np.empty((0, 0), np.int32)


class Features(NamedTuple):
    """What a rule reads, for series laid end to end: series s is `offsets[s]:offsets[s + 1]`."""

    values: np.ndarray  # (features, points), float64 or float32
    words: np.ndarray  # (planes, points) int32: packed symbols, or NO_WORDS
    offsets: np.ndarray


class Planes(NamedTuple):
    """Where the first point of a query or block lies in its arranged planes."""

    values: Any
    words: Any
    stride: int


@inline
def aligned(buffer: np.ndarray) -> Any:
    """The first cache line of a buffer that has 16 elements to spare."""
    return ahead(address(buffer), -np.intp(buffer.ctypes.data) % 64 // buffer.itemsize)


@inline
def _copy(source: np.ndarray, first: int, length: int, target: Any, stride: int, step: int) -> None:
    for k in range(source.shape[0]):
        points = ahead(address(source), k * source.shape[1] + first)
        for i in range(length):
            target[k * stride + i * step] = points[i]


@inline
def arrange(
    values: np.ndarray, words: np.ndarray, first: int, length: int, planes: Planes, lane: int, step: int
) -> None:
    """Copy one series into a lane: `step` is 1 for a query, and minus the width for a block."""
    _copy(values, first, length, ahead(planes.values, lane), planes.stride, step)
    _copy(words, first, length, ahead(planes.words, lane), planes.stride, step)


@inline
def plane_size(tile: Any, length: int, width: int) -> int:
    """Room for the points, and for the rows of a tile that overhang either end."""
    return (length + 2 * size_of(tile)[0]) * width


@inline
def query_planes(tile: Any, values: Any, words: Any, length: int) -> Planes:
    rows = size_of(tile)[0]
    return Planes(ahead(values, rows), ahead(words, rows), plane_size(tile, length, 1))


@inline
def block_planes(tile: Any, values: Any, words: Any, length: int) -> Planes:
    """A block runs backwards in time, since each lower row of a tile is one column behind."""
    rows, width = size_of(tile)
    first = (length + rows - 1) * width
    return Planes(ahead(values, first), ahead(words, first), plane_size(tile, length, width))
