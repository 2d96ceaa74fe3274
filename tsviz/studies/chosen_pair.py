"""What the studies of one pair of series share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from tsviz.compute import nearest
from tsviz.data import Dataset
from tsviz.errors import InputError, require_whole
from tsviz.kinship import related
from tsviz.measures import Alignment, Measure
from tsviz.progress import Progress
from tsviz.studies.registry import Option

PairOption = Annotated[
    Sequence[int] | None, Option("Pair", "Two series, from 0; by default the first, and the next of its class")
]


@dataclass(frozen=True, eq=False)
class Pair:
    """Two series of a dataset, and the channel that is drawn."""

    data: Dataset
    indices: tuple[int, int]
    channel: int

    @staticmethod
    def of(data: Dataset, indices: Sequence[int] | None, channel: int | str = 0) -> Pair:
        if indices is not None and len(indices) != 2:
            raise InputError(f"A pair is two series' indices, such as (0, 1), not {indices!r}.")
        first, second = default_pair(data) if indices is None else indices
        return Pair(data, (data.index(first), data.index(second)), data.channel_index(channel))

    @property
    def x(self) -> np.ndarray:
        return self.data.collection[self.indices[0]][self.channel]

    @property
    def y(self) -> np.ndarray:
        return self.data.collection[self.indices[1]][self.channel]

    def align(self, measure: Measure, resolution: int = 0) -> Alignment:
        x, y = (self.data.collection[index] for index in self.indices)
        return measure.align(x, y, resolution, time_axis=-1)


def default_pair(data: Dataset) -> tuple[int, int]:
    """The first series and the next of its class."""
    others = np.flatnonzero(data.codes == data.codes[0])
    return 0, int(others[1]) if len(others) > 1 else min(1, len(data) - 1)


def nearest_other(
    data: Dataset, index: int, measure: Measure, among: np.ndarray | None = None, progress: Progress = None
) -> int:
    others = np.arange(len(data)) if among is None else among
    others = others[~related(data.overlaps[others], data.overlaps[index])]
    if not len(others):
        return index
    found = nearest(data.collection.part(index, index + 1), data.collection.take(others), measure, progress=progress)
    return int(others[found.indices[0, 0]])


def matched_times(alignment: Alignment, length: int) -> np.ndarray:
    """For each point of x, the mean time in y that it is matched with."""
    rows, columns = alignment.path.T
    points, counts = np.unique(rows, return_counts=True)
    return np.interp(np.arange(length), points, np.bincount(rows, columns)[points] / counts)


def mean_warp(alignment: Alignment, n: int, m: int) -> float:
    """The path's mean distance from the straight line between its corners, in points of y."""
    rows, columns = alignment.path.T
    return float(np.abs(columns - rows * (m - 1) / max(1, n - 1)).mean())


def longest_run(alignment: Alignment) -> int:
    """The most points of one series that are matched with a single point of the other."""
    linked = alignment.path[~np.char.startswith(alignment.kinds, "skip")]
    return max(int(np.bincount(side, minlength=1).max()) for side in linked.T)


def measure_of_kind[Kind: Measure](measure: Any, kind: type[Kind]) -> Kind:
    if not isinstance(measure, kind):
        raise InputError(f"This study explains {kind.name}, not {measure.name}. Give a {kind.name}.")
    return measure


def default_point(length: int) -> int:
    return length // 2


def point_of(pair: Pair, point: int | None) -> int:
    if point is None:
        return default_point(len(pair.x))
    require_whole("point", point)
    if point >= len(pair.x):
        raise InputError(f"The series has no point {point}. Choose from 0 to {len(pair.x) - 1}.")
    return point


def matched_span(alignment: Alignment, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last point of y that each of these points of x is matched with; -1 where it has no match."""
    rows, columns = alignment.path[~np.char.startswith(alignment.kinds, "skip")].T
    first = np.searchsorted(rows, points)
    end = np.searchsorted(rows, points, "right")
    columns = np.append(columns, -1)
    unmatched = first == end
    return columns[np.where(unmatched, -1, first)], columns[np.where(unmatched, -1, end - 1)]


def middle_step(alignment: Alignment, point: int) -> int:
    """Of the steps that match this point of x, the middle one."""
    first, end = np.searchsorted(alignment.path[:, 0], [point, point + 1])
    return int(first + end - 1) // 2
