"""Each recurrence, written once. Matrices, single distances and paths all run these `step`s.

`step` gives a cell's accumulated cost from its three predecessors. `cell.x[k]` and `cell.y[k]` are
feature k of the two points. No step may lower the cost, since pruning relies on that. A rule with
a `weight` finds its value for the cell in `cell.weight[0]`. One with a `rounding` may run in float32.
"""

import math
from typing import Any, NamedTuple

from numba import types
from numba.extending import overload, overload_method

from tsviz.engine.int16_descriptors import short_distance
from tsviz.engine.jit import INLINE, inline
from tsviz.engine.lanes import cheaper, fill, to_float, where
from tsviz.engine.symbols import symbol_distance


class Rounding(NamedTuple):
    """How an error in the features reaches a rule's cost."""

    compared: int | None = None  # so many leading features, or all, are only ever subtracted from each other
    squares: float | None = None  # the greatest weight of a squared difference; None if differences count as they are


@inline
def cheapest(diagonal: Any, up: Any, left: Any) -> Any:
    # The next step waits for `left`, so that one stays in the floating-point units.
    return min(cheaper(diagonal, up), left)


@inline
def _add_squares(total: Any, cell: Any) -> Any:
    # A difference, not a dot product, which would lose digits on data with a large offset.
    gap = cell.x[0] - cell.y[0]
    total = gap * gap + total
    for k in range(1, cell.features):
        gap = cell.x[k] - cell.y[k]
        total = gap * gap + total
    return total


@inline
def _add_weighted_squares(total: Any, weight: Any, cell: Any) -> Any:
    gap = cell.x[0] - cell.y[0]
    total = gap * weight * gap + total
    for k in range(1, cell.features):
        gap = cell.x[k] - cell.y[k]
        total = gap * weight * gap + total
    return total


class Warp(NamedTuple):
    """DTW on squared differences."""

    unused: float = 0.0  # numba cannot tell empty named tuples apart

    def rounding(self) -> Rounding:
        return Rounding(squares=1.0)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        return _add_squares(cheapest(diagonal, up, left), cell)


class RootedWarp(NamedTuple):
    """DTW on the Euclidean distance between descriptors."""

    unused: float = 0.0

    def rounding(self) -> Rounding:
        return Rounding()

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        return math.sqrt(_add_squares(fill(up, 0.0), cell)) + cheapest(diagonal, up, left)


class WholeRootedWarp(NamedTuple):
    """`RootedWarp` on descriptors that were rounded to whole units."""

    unit: float

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        length = math.sqrt(to_float(up, short_distance(cell.x_words, cell.y_words, cell.words)))
        return length * self.unit + cheapest(diagonal, up, left)


class PatternWarp(NamedTuple):
    """DTW on a mix of values and symbols."""

    alpha: float
    value_weight: float

    def rounding(self) -> Rounding:
        return Rounding(squares=self.value_weight)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        shape = to_float(up, symbol_distance(cell.x_words, cell.y_words, cell.words))
        return _add_weighted_squares(shape * self.alpha + cheapest(diagonal, up, left), self.value_weight, cell)


class WeightedWarp(NamedTuple):
    g: float

    def weight(self, offset: int, longest: int) -> float:
        return 1.0 / (1.0 + math.exp(-self.g * (offset - longest / 2)))

    def rounding(self) -> Rounding:
        return Rounding(squares=1.0)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        return _add_weighted_squares(cheapest(diagonal, up, left), cell.weight[0], cell)


class AmercedWarp(NamedTuple):
    penalty: float

    def rounding(self) -> Rounding:
        return Rounding(squares=1.0)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        return _add_squares(min(diagonal, cheaper(up, left) + self.penalty), cell)


class MoveSplitMerge(NamedTuple):
    """Features: the value, the sign of its last change, and c plus that change's size."""

    c: float

    def rounding(self) -> Rounding:
        return Rounding(compared=1)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        gap = cell.x[0] - cell.y[0]
        merge = cheaper(max(gap * cell.x[1] + self.c, self.c), cell.x[2])
        split = cheaper(max(self.c - gap * cell.y[1], self.c), cell.y[2])
        return cheaper(cheaper(diagonal + abs(gap), up + merge), left + split)


class TimeWarpEdit(NamedTuple):
    """Features: the value, the value before, and the cost of deleting the point."""

    stiffness: float

    def weight(self, offset: int, longest: int) -> float:
        return 2.0 * self.stiffness * offset

    def rounding(self) -> Rounding:
        return Rounding(compared=2)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        match = abs(cell.x[0] - cell.y[0]) + abs(cell.x[1] - cell.y[1]) + cell.weight[0]
        return cheaper(cheaper(diagonal + match, up + cell.x[2]), left + cell.y[2])


class RealPenalty(NamedTuple):
    """Features: the value, and the cost of matching it with a gap."""

    unused: float = 0.0

    def rounding(self) -> Rounding:
        return Rounding(compared=1)

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        return cheaper(cheaper(diagonal + abs(cell.x[0] - cell.y[0]), up + cell.x[1]), left + cell.y[1])


class CommonSubsequence(NamedTuple):
    """Counts half for each point that is left without a match."""

    epsilon: float

    def step(self, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
        matched = abs(cell.x[0] - cell.y[0]) <= self.epsilon
        return min(where(matched, diagonal, diagonal + 1.0), min(up, left) + 0.5)


# Their steps add a cost to the cheapest predecessor, and most of their time goes into loading descriptors for it.
DESCRIPTOR_WARPS = RootedWarp, WholeRootedWarp


@overload_method(types.BaseNamedTuple, "step", jit_options=INLINE, strict=False)
def _step(self: Any, diagonal: Any, up: Any, left: Any, cell: Any) -> Any:
    return getattr(self.instance_class, "step", None)


def weight_of(self: Any, offset: int, longest: int) -> float:
    """A rule's weight for cells `offset` from the diagonal. Negative where the rule has none."""
    return self.weight(offset, longest) if hasattr(self, "weight") else -1.0


@overload(weight_of, jit_options=INLINE, strict=False)
def _weight_of(self: Any, offset: int, longest: int) -> Any:
    return getattr(self.instance_class, "weight", lambda self, offset, longest: -1.0)
