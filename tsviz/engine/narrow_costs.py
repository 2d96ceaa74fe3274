"""Costs in narrower numbers than float64, each with a bound on its error.

Rounding and `min` are monotone, so a table's last cell is the least, over all paths, of the path's
rounded cost. A bound that holds for every path therefore holds for the distance. A path has at most
n + m steps. Each step rounds the total a few times, which gives a relative error, and subtracts
features that were themselves rounded, which gives an absolute one.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from tsviz.engine.int16_descriptors import CANDIDATE_NORM, QUERY_NORM, pack_shorts
from tsviz.engine.layout import Features
from tsviz.engine.many_pairs import Candidates
from tsviz.engine.products import HAS_SHORT_PRODUCTS
from tsviz.engine.rules import RootedWarp, Warp, WholeRootedWarp

_ROUNDING = 1.1 * 2.0**-24  # float32's relative error, and a tenth for the errors of errors
_SMALLEST, _LARGEST = 1e-9, 1e9  # between these, sums of squares neither vanish nor overflow in float32
_UNDERFLOW = 1e-12  # more than a step can lose to numbers too small for float32
MOST_SHARE = 0.005  # of relative error; series so long that it could be more stay in float64
_LEAST_SPREAD = 300  # units between typical descriptors; with fewer, 16 bits rule out too little


class Rough(NamedTuple):
    score: Callable[..., np.ndarray]  # `Candidates.score`, from its `wanted` on
    slack: np.ndarray  # for each query, how far a rough cost and the exact one can be apart, as `widened` takes it


class _Narrow:
    """Candidates in a narrow type. `rough` gives None for what that type cannot hold."""

    def __init__(self, rule: Any, window: float, lead: int, features: Features) -> None:
        self.rule = rule
        self.band = (window, lead)
        self.features = features

    def most_steps(self, queries: Features) -> np.ndarray:
        return np.diff(queries.offsets) + np.diff(self.features.offsets).max()


class InFloat32(_Narrow):
    @cached_property
    def _centres(self) -> np.ndarray:
        """What to take off each feature, so that an offset such as 1e9 does not use up all the digits."""
        compared = self.features.values[: self.rule.rounding().compared]
        centres = np.zeros(len(self.features.values))
        low = compared.min(axis=1)
        high = compared.max(axis=1)
        # A round number keeps whole values whole, and so their ties too. Normalised series are not moved at all.
        grain = np.ldexp(1.0, np.frexp(high - low)[1])
        centres[: len(compared)] = np.trunc((low + high) / 2 / grain) * grain
        return centres[:, None]

    def _narrowed(self, features: Features) -> tuple[Features, np.ndarray] | None:
        """The features in float32, and for each series the norm of the largest compared ones."""
        values = np.empty(features.values.shape, np.float32)
        compared = self.rule.rounding().compared
        with np.errstate(over="ignore"):
            np.subtract(features.values, self._centres, out=values)
        largest = np.maximum.reduceat(np.abs(values), features.offsets[:-1], axis=1).astype(float)
        if largest.max() > _LARGEST:
            return None
        # Where each feature is a term of its own their errors add up, and elsewhere they form one vector.
        return features._replace(values=values), np.linalg.norm(largest[:compared], 1 if compared else 2, axis=0)

    @cached_property
    def _candidates(self) -> tuple[Candidates, float] | None:
        if "rounding" not in vars(type(self.rule)) or max(self.rule) > _LARGEST:
            return None
        found = self._narrowed(self.features)
        if not found or found[1].max() <= _SMALLEST:
            return None
        # A tall tile overhangs a band's edges by more than it gains.
        tall = type(self.rule) is Warp and len(self.features.values) == 1 and self.band[0] >= 1
        return Candidates(found[0], tall=tall), found[1].max()

    def rough(self, queries: Features) -> Rough | None:
        if not self._candidates or not (narrowed := self._narrowed(queries)):
            return None
        candidates, size = self._candidates
        steps = self.most_steps(queries)
        squares = self.rule.rounding().squares
        features = len(queries.values)
        error = _ROUNDING * (narrowed[1] + size)
        slack = np.zeros((len(steps), 3))
        if squares is None:
            slack[:, 0], slack[:, 2] = _ROUNDING * (steps + features + 10), steps * (error + _UNDERFLOW)
        else:  # each square goes straight into the total
            slack[:, 0] = _ROUNDING * (steps * (features + 1) + 10)
            slack[:, 1] = np.sqrt(steps * squares) * error + np.sqrt(steps * features) * _UNDERFLOW
        score = partial(candidates.score, self.rule, *self.band, narrowed[0])
        return Rough(score, slack) if slack[:, 0].max() < MOST_SHARE else None


class InShorts(_Narrow):
    """For distances between descriptors: twice as fast again, and right to about three digits."""

    @staticmethod
    def _norms(features: Features) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->j", features.values, features.values))

    @staticmethod
    def _packed(features: Features, unit: float, factor: int) -> Features:
        return Features(np.empty((0, 0), np.float32), pack_shorts(features.values, unit, factor), features.offsets)

    @cached_property
    def _candidates(self) -> tuple[Candidates, float] | None:
        if not HAS_SHORT_PRODUCTS or type(self.rule) is not RootedWarp or len(self.features.values) < 6:
            return None
        norms = self._norms(self.features)
        unit = norms.max() / CANDIDATE_NORM
        spread = np.median(np.abs(norms - np.median(norms)))  # small beside an offset, or a few spikes
        if not _SMALLEST < unit < _LARGEST or spread < _LEAST_SPREAD * unit:
            return None
        return Candidates(self._packed(self.features, unit, -2)), unit

    def rough(self, queries: Features) -> Rough | None:
        if not self._candidates or self._norms(queries).max() > QUERY_NORM * self._candidates[1]:
            return None
        candidates, unit = self._candidates
        steps = self.most_steps(queries)
        # Each feature of both points is off by half a unit at most.
        error = 1.001 * unit * np.sqrt(len(queries.values))
        slack = np.column_stack((_ROUNDING * (steps + 10), np.zeros(len(steps)), steps * error))
        score = partial(candidates.score, WholeRootedWarp(unit), *self.band, self._packed(queries, unit, 1))
        return Rough(score, slack) if slack[:, 0].max() < MOST_SHARE else None
