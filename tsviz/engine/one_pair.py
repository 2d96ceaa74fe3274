"""One pair of series: its distance in linear memory, and its path from checkpoints."""

import math
from typing import Any, NamedTuple

import numpy as np

from tsviz.engine.cost_table import (
    FAR,
    CostTable,
    band_room,
    cell_at,
    clear_row,
    first_top,
    make_band,
    sweep,
    sweep_strip,
)
from tsviz.engine.jit import inline, kernel
from tsviz.engine.lanes import fill, first_lane, size_of, tile_shape, zeros
from tsviz.engine.layout import SOLO, Features, aligned, arrange, block_planes, plane_size, query_planes
from tsviz.engine.memory import address, ahead, keep_alive
from tsviz.engine.rules import Warp
from tsviz.progress import Progress, stages

DIAGONAL = 0
UP = 1
LEFT = 2
_ONE_CELL = tile_shape(1, 1)
_CHECKPOINT_NUMBERS = 1 << 21
_NUMBERS_BETWEEN_REPORTS = 1 << 28  # about a tenth of a second


class Trace(NamedTuple):
    total: float
    steps: np.ndarray  # (k, 3): i, j and the move that entered the cell
    costs: np.ndarray
    cells: np.ndarray  # the cost of a match at the sampled rows and columns; NaN outside the band


def trace(
    rule: Any,
    window: float,
    lead: int,
    x: Features,
    y: Features,
    rows: np.ndarray,
    columns: np.ndarray,
    free_start: bool = False,
) -> Trace:
    most = x.values.shape[1] + y.values.shape[1]
    steps = np.empty((most, 3), np.intp)
    costs = np.empty(most)
    cells = np.full((len(rows), len(columns)), np.nan)
    total, count = _trace(
        rule, window, lead, x.values, x.words, y.values, y.words, steps, costs, rows, columns, cells, free_start
    )
    return Trace(total, steps[:count][::-1], costs[:count][::-1], cells)


@inline
def _table_in(
    arrays: Any,
    tile: Any,
    rule: Any,
    window: float,
    lead: int,
    x: np.ndarray,
    x_words: np.ndarray,
    m: int,
    free_start: bool,
) -> Any:
    """The table that these arrays hold, and its room for one row."""
    numbers, words = arrays
    features, n = x.shape
    planes = len(x_words)
    x_size = plane_size(tile, n, 1)
    y_size = plane_size(tile, m, 1)
    query = query_planes(tile, address(numbers), address(words), n)
    block = block_planes(tile, ahead(address(numbers), x_size * features), ahead(address(words), x_size * planes), m)
    row = ahead(address(numbers), (x_size + y_size) * features)
    band = make_band(tile, rule, window, lead, n, (m,), ahead(row, y_size), free_start)
    return CostTable(query, block, features, planes, band), row


@inline
def _table(
    tile: Any,
    rule: Any,
    window: float,
    lead: int,
    x: np.ndarray,
    x_words: np.ndarray,
    y: np.ndarray,
    y_words: np.ndarray,
    free_start: bool,
) -> Any:
    """The pair's table, its room for one row, and the arrays that hold both."""
    features, n = x.shape
    m = y.shape[1]
    both_sizes = plane_size(tile, n, 1) + plane_size(tile, m, 1)
    numbers = np.zeros(both_sizes * features + plane_size(tile, m, 1) + band_room(tile, n, m))
    arrays = numbers, np.zeros(both_sizes * len(x_words), np.int32)
    table, room = _table_in(arrays, tile, rule, window, lead, x, x_words, m, free_start)
    arrange(x, x_words, 0, n, table.x, 0, 1)
    arrange(y, y_words, 0, m, table.y, 0, -1)
    return table, room, arrays


@kernel
def pair_distance(
    rule: Any, window: float, lead: int, x: np.ndarray, x_words: np.ndarray, y: np.ndarray, y_words: np.ndarray
) -> float:
    tile = zeros(SOLO)
    table, room, arrays = _table(tile, rule, window, lead, x, x_words, y, y_words, False)
    row = clear_row(tile, room, table.band)
    sweep(tile, rule, table, row, math.inf)
    total = row[table.band.m - 1]
    keep_alive(arrays)
    return total


def costs_by_end(rule: Any, x: Features, y: Features, progress: Progress = None) -> np.ndarray:
    """For each point of y, the least cost of x against a stretch of y that ends there, wherever it starts.

    A kernel cannot be interrupted, so each call sweeps only some strips.
    """
    height = len(SOLO[0])
    strips = math.ceil(x.values.shape[1] / height)
    at_once = max(1, _NUMBERS_BETWEEN_REPORTS // (height * (y.values.size + y.words.size)))
    arrays = _open_table(Warp(), x.values, x.words, y.values, y.words)
    costs = np.empty(y.values.shape[1])
    for done, _ in stages(range(0, strips, at_once), progress):
        _sweep_on(arrays, rule, x.values, x.words, done, min(at_once, strips - done), costs)
    return costs


@kernel
def _open_table(rule: Any, x: np.ndarray, x_words: np.ndarray, y: np.ndarray, y_words: np.ndarray) -> Any:
    """The arrays of a table with a free start. They suit every rule, so this is compiled for only one."""
    tile = zeros(SOLO)
    table, room, arrays = _table(tile, rule, 1.0, 0, x, x_words, y, y_words, True)
    clear_row(tile, room, table.band)
    return arrays


@kernel
def _sweep_on(
    arrays: Any, rule: Any, x: np.ndarray, x_words: np.ndarray, done: int, count: int, last_row: np.ndarray
) -> None:
    """Sweep `count` more strips of an open table, after the `done` that earlier calls swept."""
    tile = zeros(SOLO)
    height = size_of(tile)[0]
    table, room = _table_in(arrays, tile, rule, 1.0, 0, x, x_words, len(last_row), True)
    row = ahead(room, height)
    for strip in range(done, done + count):
        top = first_top(tile, table.band.n) + strip * height
        sweep_strip(tile, rule, table, top, row, (0, len(last_row) - 1, FAR), math.inf, None)
    for column in range(len(last_row)):
        last_row[column] = row[column]
    keep_alive(arrays)


@inline
def _offer(tile: Any, rule: Any, table: CostTable, i: int, j: int, move: int, value: float) -> float:
    """What cell (i, j) would hold if its only predecessor, by `move`, held `value`."""
    one = zeros(_ONE_CELL)
    diagonal = fill(one, value if move == DIAGONAL else math.inf)
    up = fill(one, value if move == UP else math.inf)
    left = fill(one, value if move == LEFT else math.inf)
    return first_lane(rule.step(diagonal, up, left, cell_at(one, tile, table, i, j)))


@inline
def _best_move(tile: Any, rule: Any, table: CostTable, i: int, j: int, top: int, above: Any, record: Any) -> int:
    best = DIAGONAL
    least = math.inf
    for move in range(3):
        row, column = i - (move != LEFT), j - (move != UP)
        if row < 0 and table.band.free_start:
            offered = _offer(tile, rule, table, i, j, move, 0.0)
        elif row >= 0 and column >= 0 and table.band.low <= column - row <= table.band.high:
            lane = row - top
            value = above[column] if lane < 0 else record[(column + lane) * size_of(tile)[0] + lane]
            offered = _offer(tile, rule, table, i, j, move, value)
        else:
            continue
        if offered < least:
            best, least = move, offered
    return best


@kernel
def _trace(
    rule: Any,
    window: float,
    lead: int,
    x: np.ndarray,
    x_words: np.ndarray,
    y: np.ndarray,
    y_words: np.ndarray,
    steps: np.ndarray,
    costs: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    cells: np.ndarray,
    free_start: bool,
) -> tuple[float, int]:
    """Walk back strip by strip, sweeping each again from a stack of the rows kept above it.

    Rows are kept every `stride` strips, and for each strip of the stride at hand, so memory grows
    as m * sqrt(n) at worst.
    """
    tile = zeros(SOLO)
    table, _, arrays = _table(tile, rule, window, lead, x, x_words, y, y_words, free_start)
    height = size_of(tile)[0]
    n = table.band.n
    m = table.band.m
    size = plane_size(tile, m, 1)
    strips = (n + height - 1) // height
    stride = min(strips, max(int(math.sqrt(strips)), _CHECKPOINT_NUMBERS // size))
    depth = strips // stride + stride + 3
    kept = np.zeros((depth + height) * size + 16)
    tops = np.zeros(depth, np.intp)
    record = aligned(kept)
    above = clear_row(tile, ahead(aligned(kept), height * size), table.band)
    i = n - 1
    j = m - 1
    count = 0
    total = 0.0
    level = 0
    tops[0] = first_top(tile, n)
    while i >= 0:
        top = tops[level]
        below = ahead(above, size)
        for k in range(-height, m + height):
            below[k] = above[k]
        end = top + height * (stride if i - top >= height * (stride + 1) else 1)
        while top < end:
            sweep_strip(tile, rule, table, top, below, (0, j, FAR), math.inf, record)
            top += height
        if end <= i:
            level = level + 1
            above = below
            tops[level] = end
            continue
        if count == 0:
            total = below[m - 1]
        while i >= max(0, tops[level]):
            move = _best_move(tile, rule, table, i, j, tops[level], above, record)
            steps[count, 0], steps[count, 1], steps[count, 2] = i, j, move
            costs[count] = _offer(tile, rule, table, i, j, move, 0.0)
            i = i - (move != LEFT)
            j = j - (move != UP)
            count = count + 1
        level = level - 1
        above = ahead(above, -size)
    for a in range(len(rows)):
        for b in range(len(columns)):
            if table.band.low <= columns[b] - rows[a] <= table.band.high:
                cells[a, b] = _offer(tile, rule, table, rows[a], columns[b], DIAGONAL, 0.0)
    keep_alive((arrays, kept))
    return total, count


class Traces(NamedTuple):
    totals: np.ndarray
    steps: np.ndarray  # (k, 3) for all the paths, each from its end to its start; j counts through all the series


def trace_each(rule: Any, window: float, lead: int, x: Features, others: Features) -> Traces:
    """The paths from one series to each of many, in one call."""
    count = len(others.offsets) - 1
    totals = np.empty(count)
    steps = np.empty((count * x.values.shape[1] + others.values.shape[1], 3), np.intp)
    used = _trace_each(rule, window, lead, x.values, x.words, others, totals, steps)
    return Traces(totals, steps[:used])


@kernel
def _trace_each(
    rule: Any,
    window: float,
    lead: int,
    x: np.ndarray,
    x_words: np.ndarray,
    others: Features,
    totals: np.ndarray,
    steps: np.ndarray,
) -> int:
    used = 0
    costs = np.empty(len(steps))
    none = np.empty(0, np.intp)
    no_cells = np.empty((0, 0))
    for series in range(len(totals)):
        start = others.offsets[series]
        end = others.offsets[series + 1]
        y = others.values[:, start:end].copy()
        y_words = others.words[:, start:end].copy()
        totals[series], count = _trace(
            rule, window, lead, x, x_words, y, y_words, steps[used:], costs, none, none, no_cells, False
        )
        for step in range(used, used + count):
            steps[step, 1] += start
        used += count
    return used
