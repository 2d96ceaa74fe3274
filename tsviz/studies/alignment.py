"""How measures align one pair, and where they disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.compute import nearest
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.measures import PAPER_MEASURES, Alignment, Measure, as_measure, labelled_measures
from tsviz.progress import Progress, stages
from tsviz.studies.result import Result, Row, brief

RESOLUTION = 256
_DISAGREEMENT = 0.03


@dataclass(frozen=True, eq=False)
class Pair:
    """Two series of a dataset, and the channel that is drawn."""

    data: Dataset
    indices: tuple[int, int]
    channel: int

    @staticmethod
    def of(data: Dataset, indices: Sequence[int] | None, channel: int | str = 0) -> "Pair":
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
        return measure.align(x, y, resolution)


def default_pair(data: Dataset) -> tuple[int, int]:
    """The first series and the next of its class."""
    others = np.flatnonzero(data.codes == data.codes[0])
    return 0, int(others[1]) if len(others) > 1 else min(1, len(data) - 1)


def nearest_other(
    data: Dataset, index: int, measure: Measure, among: np.ndarray | None = None, progress: Progress = None
) -> int:
    others = np.setdiff1d(np.arange(len(data)) if among is None else among, [index])
    if not len(others):
        return index
    found = nearest([data.collection[index]], data.collection.take(others), measure, progress=progress)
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


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    pair: Pair
    measures: dict[str, Measure]
    alignments: dict[str, Alignment]

    def shown(self, name: str) -> Alignment:
        return self.alignments[name].of_channel(self.pair.channel)

    @property
    def tolerance(self) -> int:
        return max(2, round(_DISAGREEMENT * len(self.pair.y)))

    def _apart(self) -> np.ndarray | None:
        times = [
            matched_times(self.shown(name), len(self.pair.x))
            for name, measure in self.measures.items()
            if measure.elastic
        ]
        return np.ptp(times, axis=0) > self.tolerance if len(times) > 1 else None

    def disagreements(self) -> list[tuple[int, int]]:
        """The stretches of x, first and last point, on which the paths lie more than `tolerance` apart."""
        apart = self._apart()
        points = np.flatnonzero([] if apart is None else apart)
        stretches = np.split(points, np.flatnonzero(np.diff(points) > self.tolerance / 2) + 1)
        return [(int(stretch[0]), int(stretch[-1])) for stretch in stretches if len(stretch)]

    def rows(self) -> list[Row]:
        return [
            {
                "measure": name,
                "distance": self.alignments[name].distance,
                "scale": "squared" if measure.squared else "plain",
                "mean warp": mean_warp(self.shown(name), len(self.pair.x), len(self.pair.y)),
                "longest run": longest_run(self.shown(name)),
            }
            for name, measure in self.measures.items()
        ]

    def sentence(self) -> str:
        first, second = (self.pair.data.describe(index) for index in self.pair.indices)
        apart, subject = self._apart(), f"For {first} and {second} of {self.pair.data.name}"
        stretched = len(self.pair.x) != len(self.pair.y) and not all(
            measure.elastic for measure in self.measures.values()
        )
        remark = " Measures without a path stretch the shorter series linearly." * stretched
        if apart is None:
            row = self.rows()[0]
            return (
                f"{subject}, {row['measure']} gives "
                f"{brief(row['distance'])}{' (a squared cost)' * (row['scale'] == 'squared')}.{remark}"
            )
        if not apart.any():
            return f"{subject}, the paths stay within {self.tolerance} points of each other.{remark}"
        return (
            f"{subject}, the paths are over {self.tolerance} points apart on {apart.mean():.0%} of x, "
            f"marked in yellow.{remark}"
        )


def compare(
    data: Dataset,
    measures: Any = PAPER_MEASURES,
    pair: Sequence[int] | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Comparison:
    """Align one pair under each measure."""
    chosen, named = Pair.of(data, pair, channel), labelled_measures(measures)
    return Comparison(
        chosen, named, {name: chosen.align(named[name], RESOLUTION) for name, _ in stages(list(named), progress)}
    )


@dataclass(frozen=True, eq=False)
class Scrub(Result):
    pair: Pair
    measure: Measure
    parameter: str
    alignments: dict[Any, Alignment]

    def rows(self) -> list[Row]:
        n, m = len(self.pair.x), len(self.pair.y)
        return [
            {
                self.parameter: value,
                "distance": each.distance,
                "mean warp": mean_warp(each.of_channel(self.pair.channel), n, m),
            }
            for value, each in self.alignments.items()
        ]

    def sentence(self) -> str:
        warps = [row["mean warp"] for row in self.rows()]
        return (
            f"Over {len(warps)} values of {self.parameter}, "
            f"{self.measure.name}'s mean warp ranges from {min(warps):.1f} to {max(warps):.1f} points."
        )


def scrub(
    data: Dataset,
    measure: Any = "mpdtw",
    parameter: str = "alpha",
    pair: Sequence[int] | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Scrub:
    """Align one pair at many values of one parameter."""
    chosen, measure = Pair.of(data, pair, channel), as_measure(measure)
    declared = measure.parameter(parameter)
    values = sorted({getattr(measure, parameter), *declared.grid, *declared.spread(36)})
    settings = measure.variants([{parameter: value} for value in values])
    return Scrub(
        chosen,
        measure,
        parameter,
        {getattr(each, parameter): chosen.align(each) for each, _ in stages(settings, progress)},
    )
