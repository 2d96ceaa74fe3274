"""Many queries against many series: matrices, and the pruned search for nearest neighbours."""

import math
from typing import Any, NamedTuple

import numpy as np

from tsviz.engine.cost_table import CostTable, band_room, clear_row, make_band, sweep
from tsviz.engine.jit import inline, kernel
from tsviz.engine.lanes import size_of, zeros
from tsviz.engine.layout import (
    TILES,
    Features,
    aligned,
    arrange,
    block_planes,
    plane_size,
    query_planes,
)
from tsviz.engine.memory import address, ahead, keep_alive


class Wanted(NamedTuple):
    """Which entries of a matrix are needed. The others may come back as infinity."""

    from_column: int | None = None  # query q needs the columns from this plus q onwards
    nearest: int = 0  # only each query's k smallest, with their ties
    cutoffs: np.ndarray | None = None  # (queries,): nothing above these
    guesses: np.ndarray | None = None  # (queries, series): low where a series is likely to be near
    floors: np.ndarray | None = None  # (queries, series): lower bounds
    barred: np.ndarray | None = None  # (queries, series): pairs that are not needed at all
    dtype: str = "float64"  # with "float32", about five digits of each entry are enough

    def unpruned(self) -> Wanted:
        """What a measure asks of its parts, whose nearest are not its own."""
        return Wanted(self.from_column, dtype=self.dtype)


class _Blocks(NamedTuple):
    values: np.ndarray
    words: np.ndarray
    starts: np.ndarray  # of each block, in elements of one plane
    lengths: np.ndarray  # (blocks, width); spare lanes repeat the last series
    features: int
    planes: int


class Candidates:
    """Series arranged in blocks of lanes, ready for any number of queries."""

    def __init__(self, features: Features, one_by_one: bool = False, tall: bool = False) -> None:
        lengths = np.diff(features.offsets)
        self.count = len(lengths)
        tiles = TILES[features.values.dtype.name]
        together = tiles.tall if tall else tiles.wide
        self.shape = tiles.solo if one_by_one or self.count <= tiles.too_few_for_wide else together
        rows, self.width = map(len, self.shape)
        self.members = np.minimum(np.arange(-(-self.count // self.width) * self.width), self.count - 1).reshape(
            -1, self.width
        )
        lengths = lengths[self.members]
        starts = np.concatenate(([0], np.cumsum((lengths.max(axis=1) + 2 * rows) * self.width)))
        values, words = (np.zeros(starts[-1] * len(part) + 16, part.dtype) for part in features[:2])
        self.blocks = _Blocks(values, words, starts, lengths, len(features.values), len(features.words))
        # The commonest counts of planes get a loop of their own, which keeps its tiles in registers.
        is_common = (
            values.dtype == np.float32 and self.width > 1 and len(features.values) == 1 and len(features.words) < 10
        )
        self.counts = tuple((0,) * len(part) for part in features[:2]) if is_common else None
        _arrange_blocks(self.shape, features, self.members, self.blocks)

    def score(
        self, rule: Any, window: float, lead: int, queries: Features, wanted: Wanted, slack: np.ndarray | None = None
    ) -> np.ndarray:
        """With `slack`, a row for each query, entries that `widened` cannot tell from the wanted are kept too."""
        count = len(queries.offsets) - 1
        slack = np.zeros((count, 3)) if slack is None else slack
        floors = np.empty((0, 0))
        order = np.empty((0, 0), np.intp)
        if (likely := wanted.guesses if wanted.floors is None else wanted.floors) is not None:
            least = np.minimum.reduceat(likely, self.members[:, 0], axis=1)
            order = np.ascontiguousarray(np.argsort(least, axis=1))
            floors = floors if wanted.floors is None else np.ascontiguousarray(least)
        cutoffs = np.full(count, np.inf) if wanted.cutoffs is None else np.array(wanted.cutoffs)
        from_column = -count if wanted.from_column is None else wanted.from_column
        barred = np.empty((0, 0), bool) if wanted.barred is None else np.ascontiguousarray(wanted.barred)
        out = np.empty((count, self.count))
        _score(
            self.shape,
            self.counts,
            rule,
            window,
            lead,
            queries,
            self.blocks,
            (from_column, wanted.nearest, cutoffs, order, floors, barred, slack),
            out,
        )
        return out


@inline
def _block(tile: Any, blocks: _Blocks, block: int, longest: int) -> Any:
    start = blocks.starts[block]
    values = ahead(aligned(blocks.values), start * blocks.features)
    words = ahead(aligned(blocks.words), start * blocks.planes)
    return block_planes(tile, values, words, longest)


@kernel
def _arrange_blocks(shape: Any, features: Features, members: np.ndarray, blocks: _Blocks) -> None:
    tile = zeros(shape)
    rows, width = size_of(tile)
    for block in range(len(members)):
        planes = _block(tile, blocks, block, (blocks.starts[block + 1] - blocks.starts[block]) // width - 2 * rows)
        for lane in range(width):
            first = features.offsets[members[block, lane]]
            arrange(features.values, features.words, first, blocks.lengths[block, lane], planes, lane, -width)


@inline
def _insert(best: Any, count: int, value: float) -> None:
    """Keep the `count` smallest values seen, in order."""
    for place in range(count):
        if value < best[place]:
            value, best[place] = best[place], value


@inline
def _longest(lengths: Any, count: int) -> int:
    longest = 0
    for k in range(count):
        longest = max(longest, lengths[k])
    return longest


@inline
def _same(first: Any, second: Any, count: int) -> bool:
    differences = 0
    for k in range(count):
        differences |= first[k] ^ second[k]
    return differences == 0


@inline
def _all_set(flags: Any, count: int) -> bool:
    total = 0
    for k in range(count):
        total += flags[k]
    return total == count


def widened(cost: Any, slack: Any) -> Any:
    """`cost` with the most that rounding can add. `slack` is a share, a term under the root, and a plain term."""
    return (1 + slack[0]) * (cost + slack[1] * (2 * np.sqrt(cost) + slack[1]) + slack[2])


_finitely_widened = inline(widened)


@inline
def _widened(cost: float, slack: Any) -> float:
    return _finitely_widened(cost, slack) if cost < math.inf else cost


@kernel
def _score(
    shape: Any,
    counts: Any,
    rule: Any,
    window: float,
    lead: int,
    queries: Features,
    blocks: _Blocks,
    wanted: Any,
    out: np.ndarray,
) -> None:
    tile = zeros(shape)
    width = size_of(tile)[1]
    features, planes = (blocks.features, blocks.planes) if counts is None else (len(counts[0]), len(counts[1]))
    from_column, nearest, cutoffs, order, floors, barred, slack = wanted
    offsets = queries.offsets
    block_count = len(blocks.lengths)
    longest_query = 0
    longest = _longest(address(blocks.lengths), block_count * width)
    for query in range(len(out)):
        longest_query = max(longest_query, offsets[query + 1] - offsets[query])
    size = plane_size(tile, longest_query, 1)
    dtype = queries.values.dtype
    x_values = np.zeros(size * blocks.features, dtype)
    x_words = np.zeros(size * blocks.planes, np.int32)
    row_room = np.zeros(plane_size(tile, longest, width) + 16, dtype)
    room = np.zeros(band_room(tile, longest_query, longest), dtype)
    best = np.zeros(nearest + 1)
    x = query_planes(tile, address(x_values), address(x_words), longest_query)
    banded = address(blocks.lengths)
    band = make_band(tile, rule, window, lead, offsets[1] - offsets[0], banded, aligned(room), False)
    for query in range(len(out)):
        n = offsets[query + 1] - offsets[query]
        leeway = ahead(address(slack), 3 * query)
        cutoff = _widened(cutoffs[query], leeway)
        arrange(queries.values, queries.words, offsets[query], n, x, 0, 1)
        for place in range(nearest):
            best[place] = cutoffs[query]
        for turn in range(block_count):
            block = order[query, turn] if len(order) else turn
            lengths = ahead(address(blocks.lengths), block * width)
            results = ahead(address(out), query * out.shape[1] + block * width)
            lanes = min(width, out.shape[1] - block * width)
            needed = (block + 1) * width > from_column + query and not (len(floors) and floors[query, block] > cutoff)
            bars = ahead(address(barred), query * out.shape[1] + block * width)
            needed = needed and not (len(barred) and _all_set(bars, lanes))
            row = aligned(row_room)
            if needed:
                if n != band.n or not _same(lengths, banded, width):
                    band = make_band(tile, rule, window, lead, n, lengths, aligned(room), False)
                    banded = lengths
                table = CostTable(x, _block(tile, blocks, block, band.m), features, planes, band)
                row = clear_row(tile, row, band)
                needed = sweep(tile, rule, table, row, cutoff)
            for lane in range(lanes):
                value = row[(lengths[lane] - 1) * width + lane] if needed else math.inf
                is_wanted = value <= cutoff and not (len(barred) and bars[lane])
                results[lane] = value if is_wanted else math.inf
                if nearest and is_wanted:
                    _insert(address(best), nearest, value)
                    cutoff = _widened(best[nearest - 1], leeway)
        results = ahead(address(out), query * out.shape[1])
        for column in range(out.shape[1] if nearest else 0):
            results[column] = results[column] if results[column] <= cutoff else math.inf
    keep_alive((x_values, x_words, row_room, room, best))


@kernel
def scatter(
    part: np.ndarray, rows: np.ndarray, columns: np.ndarray, from_column: int, mirror: bool, out: np.ndarray
) -> None:
    """Write the wanted entries of `part` to their places in `out`, and to their mirror images."""
    places = address(columns)
    for q in range(len(rows)):
        source = ahead(address(part), q * len(columns))
        target = ahead(address(out), rows[q] * out.shape[1])
        for c in range(max(0, from_column + q), len(columns)):
            target[places[c]] = source[c]
    for c in range(len(columns) if mirror else 0):
        for q in range(min(len(rows), c - from_column)):
            out[columns[c], rows[q]] = part[q, c]
