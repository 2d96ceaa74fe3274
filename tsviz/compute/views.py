"""Views of similarity: a measure, and what is done to the series before it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsviz.compute.matrices import rough_matrix
from tsviz.measures import (
    Measure,
    Slopes,
    label,
)
from tsviz.measures.summaries import Summary
from tsviz.progress import Progress
from tsviz.series import Collection, averaged

_GRAIN = 2.0**-20  # of the spread
_FARTHEST = 1e15
_ROUNDING = 1e-13  # of a difference of squared norms, below which two series are the same
_LEAST_SPREAD = 1e-3  # of a feature, as a share of all features' mean spread
MOST_FEATURES = 1024


def _channel_spreads(series: Collection) -> np.ndarray:
    """Each channel's typical deviation within a series; or between them, if most are constant."""
    deviations = series.mapped(lambda block: (block - block[..., :1]).std(axis=2, keepdims=True)).values
    choices = np.median(deviations, axis=1), series.values.std(axis=1), np.ones(series.channels)
    return np.select([each > 0 for each in choices], choices)[:, None]


@dataclass(frozen=True, eq=False)
class Units:
    """Each channel's level and spread in training. Without them, no result would carry over to other units."""

    levels: np.ndarray
    spreads: np.ndarray

    @staticmethod
    def of(series: Collection) -> Units:
        return Units(np.median(series.values, axis=1, keepdims=True), _channel_spreads(series))

    def removed_from(self, series: Collection) -> Collection:
        """Rounded finely, so that what a change of units does to the last digits cannot break ties."""
        values = np.clip((series.values - self.levels) / self.spreads, -_FARTHEST, _FARTHEST)
        return Collection(np.round(values / _GRAIN) * _GRAIN, series.offsets)


@dataclass(frozen=True)
class View:
    measure: Measure
    changes: int = 0  # how often the difference from point to point is taken
    shrink: float = 1  # so many points are first averaged into one
    standardised: bool = False  # each feature counts by its spread in training; for measures that are not elastic

    @property
    def name(self) -> str:
        subject = ("", " of changes", " of second changes")[self.changes]
        return label(self.measure) + subject + (f", at 1:{self.shrink:.2g}" if self.shrink > 1 else "")

    def work(self, length: int) -> float:
        """Of one pair of one channel, counted in DTW cells."""
        return self.measure.work(length / self.shrink, length / self.shrink)

    def shaped(self, series: Collection) -> Collection:
        def shape(block: np.ndarray) -> np.ndarray:
            block = averaged(block, max(1, round(block.shape[2] / self.shrink)))
            return np.diff(block, self.changes) if block.shape[2] > self.changes else 0 * block[..., :1]

        return series.mapped(shape) if self.changes or self.shrink > 1 else series


def typical_length(series: Collection) -> int:
    return int(np.median(series.lengths))


def word_scales(length: int) -> int:
    """So many that the longest words span up to half a series."""
    return min(6, max(1, int(math.log2(length / 4))))


def slopes_for(length: int, parts: int = 1) -> Slopes:
    """With all the scales that fit a few times into a part."""
    return Slopes(parts, min(8, max(1, 1 + int(math.log2(3 * length / 8 / parts)))))


def typical_distance(distances: np.ndarray) -> float:
    """The median between two series that differ."""
    apart = distances[distances > 1e-6 * distances.max()]
    return float(np.median(apart)) if len(apart) else 1.0


class Gauge:
    """A view that is set up on some training series, and tells how far other series are from each of them."""

    def __init__(self, view: View, known: Collection) -> None:
        self.view = view
        shaped = view.shaped(known)
        self._gains = 1 / _channel_spreads(shaped) if view.changes else 1.0
        self._known = Collection(shaped.values * self._gains, shaped.offsets)

    def _shaped(self, series: Collection) -> Collection:
        shaped = self.view.shaped(series)
        return Collection(shaped.values * self._gains, shaped.offsets)

    def _features(self, shaped: Collection) -> np.ndarray:
        if isinstance(self.view.measure, Summary):
            return self.view.measure.features(shaped)
        length = min(MOST_FEATURES, typical_length(self._known))
        return shaped.mapped(lambda block: averaged(block, length)).block().reshape(len(shaped), -1)

    @cached_property
    def _standards(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The features' centres and spreads, and the known series' features in those terms."""
        features = self._features(self._known)
        centres = features.mean(axis=0)
        spreads = np.ones(features.shape[1])
        features = features - centres
        if self.view.standardised and (found := features.std(axis=0)).max() > _GRAIN**2:
            spreads = found + _LEAST_SPREAD * found.mean()
        return centres, spreads, features / spreads

    def distances(self, series: Collection | None, progress: Progress = None) -> np.ndarray:
        """(series, known), never squared. None stands for the known series themselves."""
        measure = self.view.measure
        shaped = None if series is None else self._shaped(series)
        if measure.elastic:
            X, Y = (self._known, None) if shaped is None else (shaped, self._known)
            found = rough_matrix(X, Y, measure, progress)
            return np.sqrt(found) if measure.squared else found
        centres, spreads, known = self._standards
        given = known if shaped is None else (self._features(shaped) - centres) / spreads
        norms, known_norms = (np.einsum("ij,ij->i", each, each) for each in (given, known))
        both = norms[:, None] + known_norms
        squares = both - 2 * (given @ known.T)
        return np.sqrt(squares, np.zeros_like(squares), where=squares > _ROUNDING * both)

    def costs_along(self, x: Collection, other: int) -> np.ndarray:
        """Each point's share in the distance from one series to a known one."""
        measure = self.view.measure
        shaped = self._shaped(x)
        y = self._known[other]
        if measure.elastic:
            alignment = measure.align(shaped[0], y, time_axis=-1)
            costs = np.bincount(alignment.path[:, 0], alignment.costs)
        else:
            centres, spreads, known = self._standards
            costs = ((self._features(shaped)[0] - centres) / spreads - known[other]) ** 2
            if isinstance(measure, Summary):
                costs = measure.point_costs(shaped[0], y, costs)
            else:
                costs = costs.reshape(len(y), -1).sum(axis=0)
        costs = averaged(costs, int(x.lengths[0]))
        return costs / (costs.sum() or 1)
