"""The three factors of SIMscl, scale by scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsviz.data import Dataset
from tsviz.measures import LBKeogh, SIMscl
from tsviz.measures.descriptors import complexity, complexity_factor
from tsviz.measures.multiscale import haar_scales, moves, scale_codes, similarity
from tsviz.progress import Progress
from tsviz.results import Result, Row
from tsviz.series import Collection
from tsviz.studies.chosen_pair import Pair, measure_of_kind
from tsviz.studies.registry import OneMeasure, study
from tsviz.wording import brief


@dataclass(frozen=True, eq=False)
class HaarScale:
    times: np.ndarray
    values: np.ndarray
    key_points: np.ndarray
    code: int


@dataclass(frozen=True, eq=False)
class Scales(Result):
    pair: Pair
    measure: SIMscl
    scales: list[tuple[HaarScale, HaarScale]]  # of x and y, from the coarsest
    similarity: float
    complexity_factor: float
    lb_keogh: float
    distance: float

    def rows(self) -> list[Row]:
        return [
            {"weight": len(self.scales) - level, "code of x": x.code, "code of y": y.code, "match": x.code == y.code}
            for level, (x, y) in enumerate(self.scales)
        ]

    def sentence(self) -> str:
        return (
            f"{sum(row['match'] for row in self.rows())} of {len(self.scales)} scales match, "
            f"so S = {self.similarity:.2f}; the complexity factor is "
            f"{self.complexity_factor:.3g} and LB_Keogh {self.lb_keogh:.3g}, "
            f"so SIMscl = (2 − S) × CF × LB_Keogh = {brief(self.distance)}."
        )


def _scales_of(values: np.ndarray) -> list[HaarScale]:
    found = []
    approximations = haar_scales(values[None])
    for approximation, code in zip(approximations, scale_codes(Collection.single(values))[:, 0], strict=True):
        count = approximation.shape[1]
        times = (np.arange(count) + 0.5) * 2 * approximations[-1].shape[1] / count - 0.5
        found.append(
            HaarScale(times, approximation[0], np.unique([0, *moves(approximation)[1][1:], count - 1]), int(code))
        )
    return found


@study()
def scales(
    data: Dataset,
    measure: OneMeasure = "simscl",
    pair: Sequence[int] | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Scales:
    """The three factors of SIMscl for one channel of a pair.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        A SIMscl.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Scales
        With `.similarity`, `.complexity_factor` and `.lb_keogh`. Drawn by `figures.haar` and `figures.envelope`.

    Examples
    --------
    >>> result = tsviz.studies.scales("GunPoint", pair=(0, 3))
    >>> round(result.distance, 3)
    1.677
    """
    chosen = Pair.of(data, pair, channel)
    simscl = measure_of_kind(measure, SIMscl)
    x, y = chosen.x, chosen.y
    distance = simscl(x, y)
    agreement = similarity(scale_codes(Collection.single(x)), scale_codes(Collection.single(y))).item()
    factor = complexity_factor(complexity(Collection.single(x)), complexity(Collection.single(y))).item()
    return Scales(
        chosen,
        simscl,
        list(zip(_scales_of(x), _scales_of(y), strict=False)),
        agreement,
        factor,
        LBKeogh(simscl.window)(x, y),
        distance,
    )
