"""Point-to-point distances between series of one length, a tile of queries by series at a time."""

import math
from typing import Any

import numpy as np

from tsviz.engine.jit import inline, kernel
from tsviz.engine.lanes import size_of, zeros
from tsviz.engine.layout import WIDE, aligned
from tsviz.engine.memory import address, ahead, keep_alive, per_column, per_row, store


def distances_to_ranges(x: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """How far each series of `x` lies outside each range: (series, points) against (sides, ranges, points).

    With one side, a range is a series and this is the Euclidean distance. Two sides are low and high.
    """
    out = np.empty((len(x), ranges.shape[1]))
    _distances(np.ascontiguousarray(x), np.ascontiguousarray(ranges), out)
    return out


@inline
def _transpose(series: np.ndarray, first: int, lanes: int, target: Any) -> None:
    for lane in range(min(lanes, len(series) - first)):
        for k in range(series.shape[1]):
            target[k * lanes + lane] = series[first + lane, k]


@kernel
def _distances(x: np.ndarray, ranges: np.ndarray, out: np.ndarray) -> None:
    tile = zeros(WIDE)
    rows, width = size_of(tile)
    sides, count, length = ranges.shape
    x_room = np.zeros((len(x) + rows) * length)
    y_room = np.zeros((sides * length + rows) * width + 16)
    for first in range(0, len(x), rows):
        _transpose(x, first, rows, ahead(address(x_room), first * length))
    results = aligned(y_room)
    block = ahead(results, rows * width)
    low = per_column(tile, block, width)
    high = per_column(tile, ahead(block, (sides - 1) * length * width), width)
    for column in range(0, count, width):
        for side in range(sides):
            _transpose(ranges[side], column, width, ahead(block, side * length * width))
        for first in range(0, len(x), rows):
            points = per_row(tile, ahead(address(x_room), first * length), rows)
            total = tile
            for k in range(length):
                gap = points[k] - (low[k] if sides == 1 else min(max(points[k], low[k]), high[k]))
                total = gap * gap + total
            store(results, math.sqrt(total))
            for row in range(min(rows, len(x) - first)):
                target = ahead(address(out), (first + row) * count + column)
                for lane in range(min(width, count - column)):
                    target[lane] = results[row * width + lane]
    keep_alive((x_room, y_room))
