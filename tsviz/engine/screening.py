"""Rough costs first, and float64 for whatever their error leaves in doubt."""

from functools import cached_property
from typing import Any

import numpy as np

from tsviz.engine.layout import TILES, Features
from tsviz.engine.many_pairs import Candidates, Wanted, widened
from tsviz.engine.narrow_costs import MOST_SHARE, InFloat32, InShorts, Rough

_TOLERANCE = 1e-4  # a float32 entry is redone if its features' rounding could cost more than this share of it
MOST_ERROR = MOST_SHARE + 2 * _TOLERANCE  # of a float32 entry, as a share of it
_WORTH_SCREENING = 4  # candidates for each neighbour, which is computed twice
_BOTH_WAYS = 2.1  # the k-th may be rounded down while a rival is rounded up, and the errors compound a little


class Screen:
    """Candidates in each precision, arranged when first needed."""

    def __init__(self, rule: Any, window: float, lead: int, features: Features, one_by_one: bool) -> None:
        self._table = (rule, window, lead)
        self._features = features
        self._one_by_one = one_by_one
        self._floats = InFloat32(*self._table, features)
        self._shorts = InShorts(*self._table, features)

    @cached_property
    def _exact(self) -> Candidates:
        return Candidates(self._features, self._one_by_one)

    @cached_property
    def _exact_singly(self) -> Candidates:
        return Candidates(self._features, one_by_one=True)

    def score(self, queries: Features, wanted: Wanted) -> np.ndarray:
        few = max(_WORTH_SCREENING * wanted.nearest, TILES["float32"].too_few_for_wide)
        if wanted.nearest and len(self._features.offsets) - 1 > few and not self._one_by_one:
            if rough := self._shorts.rough(queries) or self._floats.rough(queries):
                return self._nearest(rough, queries, wanted)
        elif wanted.dtype == "float32" and (rough := self._floats.rough(queries)):
            return self._matrix(rough, queries, wanted)
        return self._exact.score(*self._table, queries, wanted)

    def _nearest(self, rough: Rough, queries: Features, wanted: Wanted) -> np.ndarray:
        costs = rough.score(wanted, _BOTH_WAYS * rough.slack)
        if not (kept := np.isfinite(costs)).any():
            return costs
        cutoffs = widened(costs.max(axis=1, where=kept, initial=0), rough.slack.T)
        cutoffs = cutoffs if wanted.cutoffs is None else np.minimum(cutoffs, wanted.cutoffs)
        return self._settled(queries, kept, Wanted(nearest=wanted.nearest, cutoffs=cutoffs))

    def _matrix(self, rough: Rough, queries: Features, wanted: Wanted) -> np.ndarray:
        costs = rough.score(wanted)
        slack = rough.slack.T
        trusted_from = (2 * slack[1] / _TOLERANCE) ** 2 + slack[2] / _TOLERANCE
        if (doubtful := costs < trusted_from[:, None]).any():
            exact = self._settled(queries, doubtful, Wanted(cutoffs=widened(trusted_from, slack)))
            np.copyto(costs, exact, where=doubtful)
        return costs

    def _settled(self, queries: Features, pairs: np.ndarray, wanted: Wanted) -> np.ndarray:
        """Exact costs of these pairs, and infinity elsewhere."""
        candidates = self._exact if 3 * np.count_nonzero(pairs) > pairs.size else self._exact_singly
        return candidates.score(*self._table, queries, wanted._replace(barred=~pairs))
