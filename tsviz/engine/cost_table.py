"""The one loop that fills a cost table, for a query against a block of series.

The table is swept in strips as high as the tile. At step t, the tile's row r holds the cells
(top + r, t - r), an anti-diagonal, so no lane waits for another. A wide tile compares many series
at once; a tile of width one fills its lanes with a single pair. Only one table row is kept.
"""

import math
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tsviz.engine.jit import inline
from tsviz.engine.lanes import Lanes, any_lane, fill, halves, row_numbers, size_of, where
from tsviz.engine.layout import Planes
from tsviz.engine.memory import (
    ahead,
    per_cell,
    per_cell_twice,
    per_column,
    per_row,
    per_row_twice,
    shift_in,
    store,
    store_last_row,
)
from tsviz.engine.rules import DESCRIPTOR_WARPS, cheapest, weight_of

FAR = 1 << 40


class Band(NamedTuple):
    """Bounds on j - i: those that some lane allows, and those that all allow."""

    low: int
    high: int
    inner_low: int
    inner_high: int
    barriers: Any  # by j - i and lane: 0 inside the lane's band, infinity outside
    weights: Any  # laid out alike
    n: int
    m: int
    free_start: bool  # a path may start in any column; only for a tile of one pair, in a band without limits


class CostTable(NamedTuple):
    x: Planes
    y: Planes
    features: int
    words: int
    band: Band


class CellFeatures(NamedTuple):
    x: Any
    y: Any
    x_words: Any
    y_words: Any
    weight: Any
    features: int
    words: int


def band_limits(n: int, m: int, window: float) -> tuple[int, int]:
    """The least and greatest j - i that a path may visit."""
    radius = math.ceil(window * max(n, m) - 1e-9)
    return -radius - max(0, n - m), radius + max(0, m - n)


_band_limits = inline(band_limits)


@inline
def _half_offsets(tile: Any, n: int, m: int) -> int:
    return (n + m) // 2 + 3 * size_of(tile)[0]


@inline
def band_room(tile: Any, n: int, m: int) -> int:
    return (2 + 4 * _half_offsets(tile, n, m)) * size_of(tile)[1] + 16


@inline
def _place_of(tile: Any, n: int, m: int, offset: int) -> int:
    # j - i falls by two from one row of a tile to the next, so odd and even offsets lie apart.
    rows, width = size_of(tile)
    rank = m + 2 * rows - offset
    return ((rank & 1) * _half_offsets(tile, n, m) + (rank >> 1)) * width


@inline
def make_band(
    tile: Any, rule: Any, window: float, lead: int, n: int, lengths: Any, room: Any, free_start: bool
) -> Band:
    """The band of a query against a block. `lead` points in front of each series do not count."""
    rows, width = size_of(tile)
    low = FAR
    high = -FAR
    inner_low = -FAR
    inner_high = FAR
    m = 0
    for lane in range(width):
        least, most = _band_limits(n - lead, lengths[lane] - lead, window)
        room[lane], room[width + lane] = least, most
        low = min(low, least)
        inner_low = max(inner_low, least)
        high = max(high, most)
        inner_high = min(inner_high, most)
        m = max(m, lengths[lane])
    weights = ahead(room, 2 * width)
    barriers = ahead(weights, 2 * _half_offsets(tile, n, m) * width)
    start = max(-n, low - 2 * rows) - 2 * rows
    stop = min(m, high) + 2 * rows
    if weight_of(rule, 0, 1) >= 0:
        for offset in range(start, stop):
            place = _place_of(tile, n, m, offset)
            for lane in range(width):
                if lane and max(n, lengths[lane]) == max(n, lengths[lane - 1]):
                    weights[place + lane] = weights[place + lane - 1]
                else:
                    weights[place + lane] = weight_of(rule, abs(offset), max(n, lengths[lane]))
    if window >= 1:
        return Band(low, high, -FAR, FAR, barriers, weights, n, m, free_start)
    for offset in range(start, stop):
        place = _place_of(tile, n, m, offset)
        for lane in range(width):
            barriers[place + lane] = 0.0 if (room[lane] <= offset) & (offset <= room[width + lane]) else math.inf
    return Band(low, high, inner_low, inner_high, barriers, weights, n, m, free_start)


@inline
def cell_at(tile: Any, swept: Any, table: CostTable, i: int, j: int) -> CellFeatures:
    """The features of a tile whose first cell is (i, j), in a table arranged for the tile `swept`."""
    x, y, band = table.x, table.y, table.band
    column = -j * size_of(swept)[1]
    return CellFeatures(
        per_row(tile, ahead(x.values, i), x.stride),
        per_cell(tile, ahead(y.values, column), y.stride),
        per_row(tile, ahead(x.words, i), x.stride),
        per_cell(tile, ahead(y.words, column), y.stride),
        per_cell(tile, ahead(band.weights, _place_of(swept, band.n, band.m, j - i)), 0),
        table.features,
        table.words,
    )


@inline
def first_top(tile: Any, n: int) -> int:
    """Strips end at the last row, so the first one may start above the table."""
    return -(-n % size_of(tile)[0])


@intrinsic
def _double_tile(_: Any, tile: Lanes, rule: Any) -> Any:
    """Zeros for two steps of this tile, if their costs may be found together; otherwise None.

    That halves the loads, but rounds differently, and so is not for float64.
    """
    if tile.dtype != types.float32 or tile.width == 1 or rule.instance_class not in DESCRIPTOR_WARPS:
        return types.none(tile, rule), lambda context, *_: context.get_dummy_value()
    double = Lanes(tile.dtype, 2 * tile.rows, tile.width)
    return double(tile, rule), lambda *_: ir.Constant(double.vector, None)


@inline
def _two_costs(double: Any, rule: Any, table: CostTable, i: int, j: int) -> Any:
    """What the cells of the tiles at (i, j) and (i, j + 1) cost."""
    x = table.x
    y = table.y
    column = -j * size_of(double)[1]
    cell = CellFeatures(
        per_row_twice(double, ahead(x.values, i), x.stride),
        per_cell_twice(double, ahead(y.values, column), y.stride),
        per_row_twice(double, ahead(x.words, i), x.stride),
        per_cell_twice(double, ahead(y.words, column), y.stride),
        None,
        table.features,
        table.words,
    )
    return halves(rule.step(double, double, double, cell))


@inline
def _step(
    tile: Any, double: Any, rule: Any, table: CostTable, top: int, t: int, row: Any, state: Any, is_second: bool
) -> Any:
    """The next `state`: the tile above step t, the tile at step t, and costs that were found a step ahead."""
    diagonal, left, costs = state
    up = shift_in(left, ahead(row, t * size_of(tile)[1]))
    if double is None:
        return up, rule.step(diagonal, up, left, cell_at(tile, tile, table, top, t)), costs
    now, later = (costs, costs) if is_second else _two_costs(double, rule, table, top, t)
    return up, now + cheapest(diagonal, up, left), later


@inline
def _keep(tile: Any, t: int, current: Any, row: Any, record: Any) -> None:
    rows, width = size_of(tile)
    store_last_row(ahead(row, (t - rows + 1) * width), current)
    if record is not None:
        store(ahead(record, t * rows * width), current)


@inline
def sweep_strip(
    tile: Any, rule: Any, table: CostTable, top: int, row: Any, span: Any, cutoff: float, record: Any
) -> int:
    """Turn `row` from the table row above the strip into the strip's last. Returns the last column done.

    `span` is (first column, last column, last column above that is within `cutoff`). Past the
    latter, the strip ends as soon as all its cells exceed `cutoff`. `record`, unless None, gets every tile.
    """
    rows, width = size_of(tile)
    band = table.band
    first, last, alive = span
    current = fill(tile, math.inf)
    if top <= 0:
        start = -top
        diagonal = where(abs(row_numbers(tile) + top) <= 0.0, 0.0, current)
    else:
        start = max(first, top + band.low)
        diagonal = shift_in(current, ahead(row, (start - 1) * width))
    # With a free start, all above the table costs nothing: the rows of this strip that overhang it, and `row`.
    opens = width == 1 and band.free_start and top < 0
    if opens:
        current = where(row_numbers(tile) + top <= -1.0, 0.0, current)
    stop = min(last, top + rows - 1 + band.high) + rows
    plain_from = top + band.inner_low + 2 * (rows - 1)
    plain_to = min(top + band.inner_high, alive + rows - 1)
    t = start
    double = _double_tile(tile, rule)
    costs = tile
    while t < stop:
        # Far from the band's edges nothing needs checking. Two steps at a time spare a large tile its register moves.
        while rows >= 8 and width > 1 and plain_from <= t < min(plain_to, stop - 2):
            for _ in range(2):
                state = (diagonal, current, costs)
                is_second = (t - start) & 1 == 1
                diagonal, current, costs = _step(tile, double, rule, table, top, t, row, state, is_second)
                _keep(tile, t, current, row, record)
                t += 1
        state = (diagonal, current, costs)
        is_second = (t - start) & 1 == 1
        diagonal, current, costs = _step(tile, double, rule, table, top, t, row, state, is_second)
        if opens:
            current = where(row_numbers(tile) + top <= -1.0, 0.0, current)
        if t < plain_from or t > plain_to:
            if t < plain_from or t > top + band.inner_high:
                barriers = ahead(band.barriers, _place_of(tile, band.n, band.m, t - top))
                current = max(current, per_cell(tile, barriers, 0)[0])
            if t >= alive + rows and not any_lane(min(current, diagonal) <= cutoff):
                stop = t + 1
        _keep(tile, t, current, row, record)
        t += 1
    return stop - rows


@inline
def clear_row(tile: Any, room: Any, band: Band) -> Any:
    """The row above the table, in `room` for `plane_size(tile, band.m, width)` numbers."""
    rows, width = size_of(tile)
    for k in range((band.m + 2 * rows) * width):
        room[k] = 0.0 if band.free_start and k >= rows * width else math.inf
    return ahead(room, rows * width)


@inline
def _is_alive(tile: Any, row: Any, column: int, cutoff: float) -> bool:
    return any_lane(per_column(tile, ahead(row, column * size_of(tile)[1]), 0)[0] <= cutoff)


@inline
def sweep(tile: Any, rule: Any, table: CostTable, row: Any, cutoff: float) -> bool:
    """Leave the table's last row in `row`; only its cells within `cutoff` are exact. False if none is."""
    rows = size_of(tile)[0]
    n = table.band.n
    m = table.band.m
    first = 0
    alive = 0 if cutoff < math.inf else FAR
    top = first_top(tile, n)
    while top < n:
        done = sweep_strip(tile, rule, table, top, row, (first, m - 1, alive), cutoff, None)
        if cutoff < math.inf:
            first = max(first, top + table.band.low)
            alive = done
            while alive >= first and not _is_alive(tile, row, alive, cutoff):
                alive -= 1
            if alive < first:
                return False
            while not _is_alive(tile, row, first, cutoff):
                first += 1
        top += rows
    return True
