"""Edit distances: a point may be left out, split or merged, at a price."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.engine import rules
from tsviz.measures.base import Alignment, Scorer
from tsviz.measures.descriptors import with_lead, with_previous
from tsviz.measures.elastic import Elastic
from tsviz.measures.parameters import param
from tsviz.series import Collection

_DECADES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)


@dataclass(frozen=True, repr=False)
class LCSS(Elastic):
    """The share of the shorter series that the longest common subsequence leaves out.

    Vlachos, Kollios and Gunopulos, 2002.

    Parameters
    ----------
    epsilon : float
        Largest difference that still matches; 0 or more.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.LCSS(epsilon=0.5)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    0.333
    """

    epsilon: float = param(
        1.0,
        at_least=0,
        slider=(0, 2),
        grid=(0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1),
        symbol="ε",
        finest=0.002,
        help="Largest difference that still matches",
        unit="difference",
    )

    prunes = False
    averages = False
    lead = 1
    moves = ("match", "skip x", "skip y")

    def rule(self) -> Any:
        return rules.CommonSubsequence(self.epsilon)

    def values(self, series: Collection) -> Collection:
        return with_lead(series, 0.0)

    def _distance(self, x: np.ndarray, y: np.ndarray) -> float:
        return float(_unmatched_share(super()._distance(x, y), x.shape[1], y.shape[1]))

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        score = super()._against(series, one_by_one)
        return lambda queries, wanted: _unmatched_share(
            score(queries, wanted.unpruned()), queries.lengths[:, None], series.length or series.lengths
        )

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        found = super()._align(x, y, resolution)
        n = x.shape[1]
        m = y.shape[1]
        kinds = np.where(found.costs == 1, "skip both", found.kinds)
        unmatched = np.isin(kinds, ("skip both", "skip x" if n <= m else "skip y"))
        distance = float(_unmatched_share(found.distance, n, m))
        return dataclasses.replace(found, distance=distance, costs=unmatched / min(n, m), kinds=kinds)


def _unmatched_share(halves: Any, n: Any, m: Any) -> Any:
    return (halves - np.abs(n - m) / 2) / np.minimum(n, m)


@dataclass(frozen=True, repr=False)
class ERP(Elastic):
    """Edit distance with real penalty: a skipped point costs its distance from a fixed level.

    Chen and Ng, 2004.

    Parameters
    ----------
    gap : float
        The level that skipped points are compared with.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.ERP()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.0
    """

    gap: float = param(
        0.0,
        slider=(-2, 2),
        grid=(0, 0.25, 0.5, 1, -0.5),
        help="The level that skipped points are compared with",
        unit="level",
    )

    lead = 1
    moves = ("match", "skip x", "skip y")

    def rule(self) -> Any:
        return rules.RealPenalty()

    def values(self, series: Collection) -> Collection:
        led = with_lead(series, self.gap)
        return Collection(np.concatenate((led.values, np.abs(led.values - self.gap))), led.offsets)

    def planes(self) -> float:
        return 2


@dataclass(frozen=True, repr=False)
class MSM(Elastic):
    """Move, split, merge: a metric that turns x into y by three edits.

    Stefan, Athitsos and Das, 2013.

    Parameters
    ----------
    c : float
        Price of a split or a merge; 0 or more.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.MSM(c=0.5)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    2.0
    """

    c: float = param(
        1.0,
        at_least=0,
        slider=(0, 5),
        grid=_DECADES,
        finest=1e-4,
        help="Price of a split or a merge",
        concave=True,
        unit="difference",
    )

    moves = ("match", "merge", "split")

    def rule(self) -> Any:
        return rules.MoveSplitMerge(self.c)

    def values(self, series: Collection) -> Collection:
        values, previous = with_previous(series, 0.0)
        return Collection(
            np.array([values, np.sign(values - previous), self.c + np.abs(values - previous)]), series.offsets
        )

    def planes(self) -> float:
        return 5


@dataclass(frozen=True, repr=False)
class TWE(Elastic):
    """Time warp edit: a metric that matches or deletes segments, and resists shifts in time.

    Marteau, 2009.

    Parameters
    ----------
    stiffness : float
        Price of each point of shift; 0 or more.
    penalty : float
        Price of a deletion; 0 or more.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.TWE()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    4.01
    """

    stiffness: float = param(
        0.001,
        at_least=0,
        slider=(0, 0.1),
        step=0.0005,
        finest=1e-6,
        grid=(0.0001, 0.001, 0.01, 0.1),
        symbol="ν",
        help="Price of each point of shift",
        unit="difference",
        concave=True,
    )
    penalty: float = param(
        1.0,
        at_least=0,
        slider=(0, 5),
        grid=(0, 0.03, 0.1, 1),
        symbol="λ",
        finest=1e-4,
        help="Price of a deletion",
        concave=True,
        unit="difference",
    )

    moves = ("match", "skip x", "skip y")

    def rule(self) -> Any:
        return rules.TimeWarpEdit(self.stiffness)

    def values(self, series: Collection) -> Collection:
        values, previous = with_previous(series, 0.0)
        deletion = np.abs(values - previous) + (self.stiffness + self.penalty)
        return Collection(np.array([values, previous, deletion]), series.offsets)

    def planes(self) -> float:
        return 4
