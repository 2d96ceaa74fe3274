"""Measures that combine rooted DTW with something else."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from tsviz.engine.many_pairs import Wanted
from tsviz.errors import InputError
from tsviz.measures.base import Alignment, Measure, Scorer, sum_in_order
from tsviz.measures.descriptors import complexity, complexity_factor, sliding
from tsviz.measures.lockstep import Euclidean
from tsviz.measures.parameters import param, window_param
from tsviz.measures.warping import DTW
from tsviz.series import Collection


@dataclass(frozen=True, repr=False)
class _OnDTW(Measure, abstract=True):
    _: KW_ONLY
    window: float = window_param()

    elastic = True

    def work(self, n: float, m: float) -> float:
        return DTW(self.window).work(n, m) * self.planes()

    def _rooted_dtw(self, series: Collection) -> Scorer:
        score = DTW(self.window).against(series)
        return lambda queries, wanted: np.sqrt(score(queries, wanted.unpruned()))

    def _align(self, x: np.ndarray, y: np.ndarray, resolution: int) -> Alignment:
        return DTW(self.window).align(x, y, resolution, time_axis=-1).scaled_to(self._distance(x, y))


def _cosine_transform(block: np.ndarray) -> np.ndarray:
    from scipy.fft import dct  # slow to import, and only DTD needs it

    # The mean is transformed apart, so that a large offset does not blur the other coefficients.
    spectrum = dct(block - block[..., :1], norm="ortho")
    spectrum[..., 0] += block[..., 0] * np.sqrt(block.shape[2])
    return spectrum


@dataclass(frozen=True, repr=False)
class DTD(_OnDTW):
    """A weighted mean of rooted DTW on the values, their differences and their cosine transform.

    Górecki and Łuczak, 2014.

    Parameters
    ----------
    value : float
        Weight of the values; 0 or more.
    derivative : float
        Weight of the first differences; 0 or more.
    cosine : float
        Weight of the cosine transform; 0 or more.
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.DTD(cosine=0.0)
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    1.5
    """

    value: float = param(1.0, at_least=0, slider=(0, 1), grid=(0.03, 0.2, 1), help="Weight of the values")
    derivative: float = param(1.0, at_least=0, slider=(0, 1), grid=(0, 1), help="Weight of the first differences")
    cosine: float = param(1.0, at_least=0, slider=(0, 1), grid=(0, 1), help="Weight of the cosine transform")

    joins_channels = True
    least_length = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.value + self.derivative + self.cosine:
            raise InputError("DTD's three weights are all 0. Raise one of them.")

    def planes(self) -> float:
        return 3

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        views: list[tuple[float, Callable[[Collection], Collection]]] = [
            (self.value, lambda each: each),
            (self.derivative, lambda each: sliding(each, 2, lambda values: np.diff(values, axis=0))),
            (self.cosine, lambda each: each.mapped(_cosine_transform)),
        ]
        total = self.value + self.derivative + self.cosine
        terms = [(weight / total, view, self._rooted_dtw(view(series))) for weight, view in views if weight]
        return lambda queries, wanted: sum_in_order(
            share * score(view(queries), wanted) for share, view, score in terms
        )


@dataclass(frozen=True, repr=False)
class CID(_OnDTW):
    """Rooted DTW times the ratio of the two series' complexities; Euclidean at window 0.

    Batista, Wang and Keogh, 2011.

    Parameters
    ----------
    window : float
        How far a point may look for its match, as a share of the length. 1 is no limit.

    Examples
    --------
    >>> measure = tsviz.CID()
    >>> round(measure([0, 1, 2, 1, 0, 0], [0, 0, 1, 3, 1, 0]), 3)
    4.183
    """

    window: float = window_param(0.0, tuned=True)

    def _against(self, series: Collection, one_by_one: bool) -> Scorer:
        warped = self._rooted_dtw(series)
        direct = Euclidean().against(series)
        complexities = complexity(series)

        def score(queries: Collection, wanted: Wanted) -> np.ndarray:
            on_diagonal = self.window == 0 and series.length and series.length == queries.length
            return (direct if on_diagonal else warped)(queries, wanted) * complexity_factor(
                complexity(queries), complexities
            )

        return score
