"""Measures that compare point by point. The shorter series is stretched linearly to the longer."""

from dataclasses import dataclass

import numpy as np

from tsviz.engine.cost_table import band_limits
from tsviz.engine.lockstep import distances_to_ranges
from tsviz.engine.many_pairs import Wanted
from tsviz.measures.base import Alignment, Measure, Scorer
from tsviz.measures.parameters import window_param
from tsviz.series import Collection, resample


def point_to_point(n: int, m: int, costs: np.ndarray) -> Alignment:
    path = np.linspace((0, 0), (n - 1, m - 1), max(n, m)).round().astype(np.intp)
    return Alignment(float(costs.sum()), path, costs, np.full(len(path), "match"))


def _stretched(series: Collection, members: np.ndarray, length: int) -> np.ndarray:
    starts = series.offsets[members, None]
    lasts = series.lengths[members, None] - 1
    if (lasts == length - 1).all():
        return series.take(members).block()[:, 0]
    places = np.arange(length) * lasts / (length - 1)
    below = places.astype(np.intp)
    low = series.values[0][starts + below]
    return low + (series.values[0][starts + np.minimum(below + 1, lasts)] - low) * (places - below)


@dataclass(frozen=True, repr=False)
class LockStep(Measure, abstract=True):
    def matrix(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Distances between the rows of two arrays of one length."""
        raise NotImplementedError

    def point_costs(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        def score(queries: Collection, _wanted: Wanted) -> np.ndarray:
            if series.length and queries.length == series.length:
                return self.matrix(queries.block()[:, 0], series.block()[:, 0])
            out = np.empty((len(queries), len(series)))
            for longer, shorter, view in (queries, series, out), (series, queries, out.T):
                for rows, block in longer.by_length():
                    columns = np.flatnonzero(shorter.lengths <= block.shape[2])
                    if len(columns):
                        view[np.ix_(rows, columns)] = self.matrix(
                            block[:, 0], _stretched(shorter, columns, block.shape[2])
                        )
            return out

        return score

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        n, m = x.shape[1], y.shape[1]
        costs = self.point_costs(resample(x[0], max(n, m)), resample(y[0], max(n, m)))
        return point_to_point(n, m, costs).scaled_to(self._distance(x, y))


@dataclass(frozen=True, repr=False)
class Euclidean(LockStep):
    """The root of the summed squared differences, point by point.

    Examples
    --------
    >>> measure = tsviz.Euclidean()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    2.646
    """

    averages = True

    def matrix(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return distances_to_ranges(x, y[None])

    def point_costs(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (x - y) ** 2


@dataclass(frozen=True, repr=False)
class LBKeogh(LockStep):
    """How far each series leaves the other's envelope; the larger of the two.

    Keogh and Ratanamahatana, 2005.

    Parameters
    ----------
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.LBKeogh(window=0.2)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.0
    """

    window: float = window_param(0.05, tuned=True)

    name = "LB_Keogh"

    def envelope(self, values: np.ndarray) -> np.ndarray:
        """The lowest and highest value within the window of each point, along the last axis."""
        length = values.shape[-1]
        radius = min(length - 1, band_limits(length, length, self.window)[1])
        sides = np.pad(np.array([-values, values]), [(0, 0)] * values.ndim + [(radius, radius)], "edge")
        covered = 1
        while covered <= 2 * radius:  # each pass doubles the span that a maximum covers
            shift = min(covered, 2 * radius + 1 - covered)
            sides = np.maximum(sides[..., shift:], sides[..., :-shift])
            covered = covered + shift
        sides[0] *= -1
        return sides

    def matrix(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.maximum(distances_to_ranges(x, self.envelope(y)), distances_to_ranges(y, self.envelope(x)).T)

    def point_costs(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return max(((a - np.clip(a, *self.envelope(b))) ** 2 for a, b in ((x, y), (y, x))), key=np.sum)

    def planes(self) -> float:
        return 6

    def work(self, n: float, m: float) -> float:
        return 3 * max(n, m)
