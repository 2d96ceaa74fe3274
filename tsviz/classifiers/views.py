"""Views of similarity: a measure, and what is done to the series before it. `Vote` weighs a pool of them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsviz.compute.matrices import rough_matrix
from tsviz.measures import (
    DTW,
    MPDTW,
    MSM,
    Euclidean,
    Measure,
    Quantiles,
    ShapeDTW,
    Slopes,
    Spectrum,
    Words,
    label,
)
from tsviz.measures.summaries import Summary
from tsviz.progress import Progress
from tsviz.series import Collection, averaged

_GRAIN = 2.0**-20  # of the spread
_FARTHEST = 1e15
_LEAST_SPREAD = 1e-3  # of a feature, as a share of all features' mean spread
_MOST_FEATURES = 1024
_FINE, _COARSE, _COARSEST = 256, 96, 64  # points for the elastic views, whose time goes with the square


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
    def of(series: Collection) -> "Units":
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

    def shaped(self, series: Collection) -> Collection:
        def shape(block: np.ndarray) -> np.ndarray:
            block = averaged(block, max(1, round(block.shape[2] / self.shrink)))
            return np.diff(block, self.changes) if block.shape[2] > self.changes else 0 * block[..., :1]

        return series.mapped(shape) if self.changes or self.shrink > 1 else series


def typical_length(series: Collection) -> int:
    return int(np.median(series.lengths))


def pool(length: int) -> list[View]:
    """The views for series of about this length. They were chosen by cross-validation inside training splits."""
    fine, coarse, coarsest = (max(1, length / points) for points in (_FINE, _COARSE, _COARSEST))
    scales = min(6, max(1, int(math.log2(length / 4))))
    small = (scales + 1) // 2
    short_words, long_words = Words(1, small), Words(2**small, scales - small) if scales > 1 else Words(1, 1)
    slopes = [Slopes(parts, min(8, max(1, 1 + int(math.log2(3 * length / 8 / parts))))) for parts in (1, 4)]
    summaries = [
        *(View(words, changes) for words in (short_words, long_words) for changes in (0, 1)),
        View(Words(1, 1)),
        View(Words(1, scales, parts=4)),
        View(Spectrum(min(_MOST_FEATURES, max(1, length // 2)))),
        *(View(each, standardised=True) for each in (*slopes, Quantiles(4), Spectrum(32), Euclidean())),
        View(Euclidean(), changes=1, standardised=True),
        View(Quantiles(4), changes=2, standardised=True),
    ]
    elastic = [
        View(DTW(), shrink=fine),
        View(MPDTW(0.045, 0.22, 22, window=0.25), shrink=fine),
        View(MPDTW(0.045, 0.22, 44, window=0.05), shrink=fine),
        View(MPDTW(0.08, 0.22, 22, window=0.25), shrink=coarse),
        View(ShapeDTW("slope", 10, window=0.1), shrink=fine),
        View(ShapeDTW("hog1d", 16, window=0.15), shrink=coarse),
        View(MSM(0.1, window=0.15), shrink=fine),
        View(MSM(0.3, window=0.15), changes=1, shrink=fine),
        View(MSM(0.3, window=0.3), changes=1, shrink=coarse),
        View(MSM(0.3, window=0.2), changes=2, shrink=coarsest),
    ]
    return list(dict.fromkeys([*summaries, *elastic]))


class Gauge:
    """A view that is set up on some training series, and tells how far other series are from each of them."""

    def __init__(self, view: View, known: Collection) -> None:
        self.view, shaped = view, view.shaped(known)
        self._gains = 1 / _channel_spreads(shaped) if view.changes else 1.0
        self._known = Collection(shaped.values * self._gains, shaped.offsets)

    def _shaped(self, series: Collection) -> Collection:
        shaped = self.view.shaped(series)
        return Collection(shaped.values * self._gains, shaped.offsets)

    def _features(self, shaped: Collection) -> np.ndarray:
        if isinstance(self.view.measure, Summary):
            return self.view.measure.features(shaped)
        length = min(_MOST_FEATURES, typical_length(self._known))
        return shaped.mapped(lambda block: averaged(block, length)).block().reshape(len(shaped), -1)

    @cached_property
    def _standards(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The features' centres and spreads, and the known series' features in those terms."""
        features = self._features(self._known)
        centres, spreads = features.mean(axis=0), np.ones(features.shape[1])
        features = features - centres
        if self.view.standardised and (found := features.std(axis=0)).max() > _GRAIN**2:
            spreads = found + _LEAST_SPREAD * found.mean()
        return centres, spreads, features / spreads

    def distances(self, series: Collection | None, progress: Progress = None) -> np.ndarray:
        """(series, known), never squared. None stands for the known series themselves."""
        measure, shaped = self.view.measure, None if series is None else self._shaped(series)
        if measure.elastic:
            X, Y = (self._known, None) if shaped is None else (shaped, self._known)
            found = rough_matrix(X, Y, measure, progress)
            return np.sqrt(found) if measure.squared else found
        centres, spreads, known = self._standards
        given = known if shaped is None else (self._features(shaped) - centres) / spreads
        norms, known_norms = (np.einsum("ij,ij->i", each, each) for each in (given, known))
        return np.sqrt(np.maximum(norms[:, None] + known_norms - 2 * (given @ known.T), 0))

    def costs_along(self, x: Collection, other: int) -> np.ndarray:
        """Each point's share in the distance from one series to a known one."""
        measure, shaped, y = self.view.measure, self._shaped(x), self._known[other]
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
