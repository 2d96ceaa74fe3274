"""SIMshape and SIMscl of He, Shao and Xiong (2014), reconstructed: the paper's text has lost its equations."""

from dataclasses import dataclass

import numpy as np

from tsviz.engine.many_pairs import Wanted
from tsviz.measures.base import Alignment, Measure, Scorer
from tsviz.measures.descriptors import complexity, complexity_factor
from tsviz.measures.lockstep import LBKeogh, point_to_point
from tsviz.measures.parameters import window_param
from tsviz.series import Collection


def haar_scales(block: np.ndarray) -> list[np.ndarray]:
    """Haar approximations of (series, points) padded with zeros to 2^k, from scale k - 1 down to 1."""
    levels = (block.shape[1] - 1).bit_length()
    scales = [np.pad(block, ((0, 0), (0, 2**levels - block.shape[1])))]
    for _ in range(levels - 1):
        scales.append((scales[-1][:, ::2] + scales[-1][:, 1::2]) / 2)
    return scales[:0:-1]


def moves(scale: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each rise or fall begins, flat runs aside: the series, the point and the direction."""
    signs = np.sign(np.diff(scale))
    series, points = np.nonzero(signs)
    directions = signs[series, points]
    begins = (np.diff(series, prepend=-1) != 0) | (np.diff(directions, prepend=0) != 0)
    return series[begins], points[begins], directions[begins]


def scale_codes(series: Collection) -> np.ndarray:
    """(scales from the coarsest, series): first direction times the number of moves; NaN past the finest."""
    codes = np.full((int(series.lengths.max() - 1).bit_length() - 1, len(series)), np.nan, np.float32)
    for members, block in series.by_length():
        for level, scale in enumerate(haar_scales(block[:, 0])):
            moving, _, directions = moves(scale)
            rows, firsts, counts = np.unique(moving, return_index=True, return_counts=True)
            codes[level, members] = 0
            codes[level, members[rows]] = directions[firsts] * counts
    return codes


def similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The weighted share of scales with equal codes. Of k shared scales, the coarsest weighs k and the finest 1."""
    shared = np.minimum.outer(*(np.isfinite(codes).sum(axis=0).astype(np.int16) for codes in (first, second)))
    agreed = np.zeros_like(shared)
    for level, (a, b) in enumerate(zip(first, second, strict=False)):
        agreed += np.equal.outer(a, b) * (shared - level)
    return agreed / (shared * (shared + 1) // 2)


@dataclass(frozen=True, repr=False)
class SIMshape(Measure):
    """The share of Haar scales at which the series rise and fall differently (a reconstruction).

    Examples
    --------
    >>> measure = tsviz.SIMshape()
    >>> round(measure([0, 1, 2, 3, 2, 1, 0, 0], [3, 2, 1, 0, 1, 2, 3, 3]), 3)
    1.0
    """

    least_length = 3

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        codes = scale_codes(series)
        return lambda queries, _wanted: 1 - similarity(scale_codes(queries), codes)

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        n, m = x.shape[1], y.shape[1]
        return point_to_point(n, m, np.ones(max(n, m))).scaled_to(self._distance(x, y))


@dataclass(frozen=True, repr=False)
class SIMscl(Measure):
    """LB_Keogh, scaled by differences in shape and complexity (a reconstruction).

    Parameters
    ----------
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.SIMscl(window=0.2)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.581
    """

    window: float = window_param(0.05, tuned=True)

    least_length = 3

    def envelope(self, values: np.ndarray) -> np.ndarray:
        return LBKeogh(self.window).envelope(values)

    def planes(self) -> float:
        return 6

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        shape = SIMshape().against(series)
        local = LBKeogh(self.window).against(series)
        complexities = complexity(series)

        def score(queries: Collection, wanted: Wanted) -> np.ndarray:
            return (
                (1 + shape(queries, wanted))
                * complexity_factor(complexity(queries), complexities)
                * local(queries, wanted)
            )

        return score

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        return LBKeogh(self.window).align(x, y, time_axis=-1).scaled_to(self._distance(x, y))
