"""Twice the lanes in float32, with a bound on the error, and float64 for whatever that leaves in doubt.

Rounding and `min` are monotone, so a table's last cell is the least, over all paths, of the path's
rounded cost. A bound that holds for every path therefore holds for the distance. A path has at most
n + m steps. Each step rounds the total a few times, which gives a relative error, and subtracts
features that were themselves rounded, which gives an absolute one.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from tsviz.engine.batch import Candidates, Wanted, widened
from tsviz.engine.layout import TILES, Features

_UNIT = 2.0**-24  # float32's relative rounding error
_SMALLEST, _LARGEST = 1e-9, 1e9  # between these, sums of squares neither vanish nor overflow in float32
_UNDERFLOW = 1e-12  # more than a step can lose to numbers too small for float32
_MOST_SHARE = 0.02  # past this, the bound on the relative error rules out too little
_TOLERANCE = 1e-4  # a float32 entry is redone if its features' rounding could cost more than this share of it
_WORTH_SCREENING = 4  # candidates for each neighbour, which is computed twice


class Screen:
    """Candidates in each precision, arranged when first needed."""

    def __init__(self, rule: Any, window: float, lead: int, features: Features, one_by_one: bool) -> None:
        self._table, self._features, self._one_by_one = (rule, window, lead), features, one_by_one
        self._rounding = rule.rounding() if "rounding" in vars(type(rule)) else None
        self._count = len(features.offsets) - 1

    @cached_property
    def _exact(self) -> Candidates:
        return Candidates(self._features, self._one_by_one)

    @cached_property
    def _exact_singly(self) -> Candidates:
        return self._exact if self._one_by_one else Candidates(self._features, one_by_one=True)

    @cached_property
    def _centres(self) -> np.ndarray:
        """What to take off each feature, so that an offset such as 1e9 does not use up all the digits."""
        values = self._features.values
        centres = values.mean(axis=1, keepdims=True)
        centres[len(values[: self._rounding.compared]) :] = 0
        return centres

    @cached_property
    def _narrow(self) -> tuple[Candidates, float] | None:
        if self._rounding is None or max(self._table[0]) > _LARGEST or not (found := self._narrowed(self._features)):
            return None
        return (Candidates(found[0], self._one_by_one), found[1].max()) if found[1].max() > _SMALLEST else None

    def _narrowed(self, features: Features) -> tuple[Features, np.ndarray] | None:
        """The features in float32, and for each series the norm of the largest compared ones. None if too large."""
        values = np.empty(features.values.shape, np.float32)
        with np.errstate(over="ignore"):
            np.subtract(features.values, self._centres, out=values)
        largest = np.maximum.reduceat(np.abs(values), features.offsets[:-1], axis=1).astype(float)
        if largest.max() > _LARGEST:
            return None
        compared = largest[: self._rounding.compared]
        # Where each feature is a term of its own their errors add up, and elsewhere they form one vector.
        order = 2 if self._rounding.compared is None else 1
        return features._replace(values=values), np.linalg.norm(compared, order, axis=0)

    def _slack(self, queries: Features, sizes: np.ndarray) -> np.ndarray:
        """For each query, how far a float32 cost and the exact one can be apart, as `widened` takes it."""
        steps = np.diff(queries.offsets) + np.diff(self._features.offsets).max()
        squares, features, slack = self._rounding.squares, len(queries.values), np.zeros((len(steps), 3))
        # A sum of squares goes straight into the total, and any other step rounds it once.
        roundings = steps * (1 if squares is None else features + 1) + features + 10
        slack[:, 0] = 1.1 * _UNIT * roundings
        error = 1.1 * _UNIT * sizes
        if squares is None:
            slack[:, 2] = steps * (error + _UNDERFLOW)
        else:
            slack[:, 1] = np.sqrt(steps * squares) * error + np.sqrt(steps * features) * _UNDERFLOW
        return slack

    def score(self, queries: Features, wanted: Wanted) -> np.ndarray:
        few = max(_WORTH_SCREENING * wanted.nearest, TILES["float32"].too_few_for_wide)
        screens = wanted.nearest and self._count > few and not self._one_by_one
        if (screens or wanted.dtype == "float32") and self._narrow and (narrowed := self._narrowed(queries)):
            slack = self._slack(queries, narrowed[1] + self._narrow[1])
            if slack[:, 0].max() < _MOST_SHARE:
                rough = partial(self._narrow[0].score, *self._table, narrowed[0])
                return (self._nearest if screens else self._matrix)(rough, queries, wanted, slack)
        return self._exact.score(*self._table, queries, wanted)

    def _nearest(
        self, rough: Callable[..., np.ndarray], queries: Features, wanted: Wanted, slack: np.ndarray
    ) -> np.ndarray:
        # The k-th may be rounded down while a rival is rounded up, so the slack counts twice, with some to spare.
        costs = rough(wanted, 3 * slack)
        kept = np.isfinite(costs)
        cutoffs = widened(costs.max(axis=1, where=kept, initial=0), slack.T)
        cutoffs = cutoffs if wanted.cutoffs is None else np.minimum(cutoffs, wanted.cutoffs)
        return self._settled(queries, kept, Wanted(nearest=wanted.nearest, cutoffs=cutoffs)) if kept.any() else costs

    def _matrix(
        self, rough: Callable[..., np.ndarray], queries: Features, wanted: Wanted, slack: np.ndarray
    ) -> np.ndarray:
        costs = rough(wanted)
        trusted_from = (2 * slack[:, 1] / _TOLERANCE) ** 2 + slack[:, 2] / _TOLERANCE
        if (doubtful := costs < trusted_from[:, None]).any():
            exact = self._settled(queries, doubtful, Wanted(cutoffs=widened(trusted_from, slack.T)))
            np.copyto(costs, exact, where=doubtful)
        return costs

    def _settled(self, queries: Features, pairs: np.ndarray, wanted: Wanted) -> np.ndarray:
        """Exact costs of these pairs, and infinity elsewhere."""
        candidates = self._exact if 3 * np.count_nonzero(pairs) > pairs.size else self._exact_singly
        return candidates.score(*self._table, queries, wanted._replace(barred=~pairs))
