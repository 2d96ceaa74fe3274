"""Distances to the series that are clustered: under one measure, or under a mix that needs no settings."""

import numpy as np

from tsviz.compute.matrices import rough_matrix
from tsviz.compute.views import Gauge, Units, View, slopes_for, typical_distance, typical_length, word_scales
from tsviz.kinship import related
from tsviz.measures import MSM, Measure, ShapeDTW, Words
from tsviz.progress import Progress, stages
from tsviz.series import Collection

MIX = "the default mix"
_MOST_POINTS = 96  # for the elastic views
_LEVEL_WEIGHT = 0.5  # levels two deviations apart count as much as a typical difference in shape


def default_views(length: int) -> list[View]:
    """Chosen on half of 44 UCR datasets. All four ignore a series' level, which `Space` adds."""
    shrink = max(1, length / _MOST_POINTS)
    return [
        View(MSM(0.3, window=0.3), changes=1, shrink=shrink),
        View(ShapeDTW("slope", 10, window=0.2), shrink=shrink),
        # Last, since the threads of their linear algebra keep the cores busy for a while afterwards.
        View(slopes_for(length), standardised=True),
        View(Words(1, word_scales(length))),
    ]


def map_distances(series: Collection, measure: Measure, progress: Progress) -> np.ndarray:
    """Never squared, one for each pair, and none from a series to itself."""
    distances = rough_matrix(series, None, measure, progress)
    if not measure.symmetric:
        distances = (distances + distances.T) / 2
        np.fill_diagonal(distances, 0)
    return np.sqrt(distances) if measure.squared else distances


def _levels(series: Collection) -> np.ndarray:
    return (series.reduce(np.add) / series.lengths).T


class Space:
    """`distances` are those between the known series."""

    def __init__(self, known: Collection, measure: Measure | None, progress: Progress) -> None:
        self._known, self._measure = known, measure
        if measure is not None:
            self.distances = map_distances(known, measure, progress)
            return
        self._units = Units.of(known)
        plain = self._units.removed_from(known)
        self._gauges = [Gauge(view, plain) for view in default_views(typical_length(known))]
        by_view = [gauge.distances(None, report) for gauge, report in stages(self._gauges, progress)]
        self._widths = [typical_distance(each) for each in by_view]
        self._levels = _levels(plain)
        mixed = self._mixed(by_view, self._levels)
        self.distances = (mixed + mixed.T) / 2
        np.fill_diagonal(self.distances, 0)

    def _mixed(self, by_view: list[np.ndarray], levels: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist

        in_shape = sum(each / (width * len(by_view)) for each, width in zip(by_view, self._widths, strict=True))
        return np.sqrt(in_shape**2 + _LEVEL_WEIGHT**2 * cdist(levels, self._levels, "sqeuclidean") / levels.shape[1])

    def distances_from(self, series: Collection, progress: Progress) -> np.ndarray:
        """(series, known), on the scale of `distances`."""
        if self._measure is not None:
            found = rough_matrix(series, self._known, self._measure, progress)
            return np.sqrt(found) if self._measure.squared else found
        plain = self._units.removed_from(series)
        return self._mixed(
            [gauge.distances(plain, report) for gauge, report in stages(self._gauges, progress)], _levels(plain)
        )


def kept_apart(distances: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Pieces that overlap, by these spans, become as far apart as any, so that they are never neighbours."""
    overlap = related(rows[:, None], columns) & (rows[:, None, 0] != columns[:, 0])
    return np.where(overlap, distances.max(), distances) if overlap.any() else distances
