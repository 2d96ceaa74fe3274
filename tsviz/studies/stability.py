"""Which measure gives groups that last, and where measures disagree. It needs no classes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tsviz.clustering.algorithms import distinct_count, split
from tsviz.clustering.spaces import MIX, Space, kept_apart
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.errors import InputError, require_known
from tsviz.measures import PAPER_MEASURES, Measure, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row, tied_for_best
from tsviz.studies.cluster import Algorithm, agreement
from tsviz.studies.registry import Measures, Option, Seed, method_list, study
from tsviz.wording import listed

RESAMPLES = 8
KEPT_SHARE = 0.8
NOISE_DRAWS = 2
SNR = 20
DEFAULT_NAME = MIX.removeprefix("the ").capitalize()


@dataclass(frozen=True, eq=False)
class Steadiness:
    """One measure's groups, and their agreement with those that it finds on other versions of the data."""

    labels: np.ndarray
    resampled: float
    noisy: float


@dataclass(frozen=True, eq=False)
class Stability(Result):
    data: Dataset  # the sample
    measures: dict[str, Measure | None]
    k: int
    algorithm: str
    seed: int
    found: dict[str, Steadiness]

    def matched(self, first: str | None, second: str | None) -> dict[str, np.ndarray]:
        """Two measures' groups, with the second's numbered so that as many series as possible agree."""
        from scipy.optimize import linear_sum_assignment

        names = first or next(iter(self.found)), second or list(self.found)[-1]
        require_known("measure", names, self.found)
        if names[0] == names[1]:
            raise InputError("A measure cannot disagree with itself. Choose two.")
        one, other = (self.found[name].labels for name in names)
        shared = np.bincount(other * self.k + one, minlength=self.k**2).reshape(self.k, self.k)
        return {names[0]: one, names[1]: linear_sum_assignment(-shared)[1][other]}

    def rows(self) -> list[Row]:
        labelled = self.data.labels is not None
        return [
            {"measure": name, "under resampling": each.resampled, "under noise": each.noisy}
            | {"smallest group": int(np.bincount(each.labels).min())}
            | ({"with the classes": agreement(self.data.codes, each.labels)} if labelled else {})
            for name, each in self.found.items()
        ]

    def sentence(self) -> str:
        scores = {name: (each.resampled + each.noisy) / 2 for name, each in self.found.items()}
        best = tied_for_best(scores)
        return (
            f"The {self.k} groups of {len(self.data):,} series change least with {listed(best)}: "
            f"under resampling and noise they agree with the first by {scores[best[0]]:.2f}, where 1 is no change."
        )


def _steadiness(
    data: Dataset, measure: Measure | None, k: int, algorithm: str, seed: int, progress: Progress
) -> Steadiness:
    versions = [data, *(data.distorted("noise", SNR, seed + draw) for draw in range(NOISE_DRAWS))]
    distances, *noisy = (
        kept_apart(Space(each.collection, measure, report).distances, data.overlaps, data.overlaps)
        for each, report in stages(versions, progress)
    )
    labels = split(distances, k, algorithm, seed)
    resampled = []
    for draw in range(RESAMPLES):
        kept = stratified_sample(None, len(data), round(KEPT_SHARE * len(data)), seed + 1 + draw)
        among = distances[np.ix_(kept, kept)]
        resampled.append(agreement(labels[kept], split(among, min(k, distinct_count(among)), algorithm, seed)))
    under_noise = [agreement(labels, split(each, min(k, distinct_count(each)), algorithm, seed)) for each in noisy]
    return Steadiness(labels, float(np.mean(resampled)), float(np.mean(under_noise)))


@study("stability")
def stability(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    k: Annotated[int, Option("Groups (k)", "The number of groups", 2, flag="-k", address="compared-groups")] = 2,
    algorithm: Algorithm = "spectral",
    sample: Annotated[int, Option("Series clustered", low=3, high=2000)] = 400,
    seed: Seed = 0,
    *,
    progress: Progress = None,
) -> Stability:
    """Compare measures, and the default mix, by how little their groups change under resampling and noise.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    k : int
        The number of groups.
    algorithm : {"spectral", "hierarchy", "medoids"}
        Spectral clustering, Ward's hierarchy or k-medoids.
    sample : int
        The most series that are clustered.
    seed : int
        The same seed gives the same result.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Stability
        A row for each measure, with its adjusted Rand indices. Drawn by `figures.steadiness` and
        `figures.disagreement`.

    Examples
    --------
    >>> result = tsviz.studies.stability("GunPoint", ["dtw"], sample=40)
    >>> len(result.table)
    2
    """
    named: dict[str, Measure | None] = {DEFAULT_NAME: None, **labelled(method_list(measures))}
    data = data.subset(stratified_sample(None, len(data), sample, seed))
    found = {
        name: _steadiness(data, named[name], k, algorithm, seed, report)
        for name, report in stages(list(named), progress)
    }
    return Stability(data, named, k, algorithm, seed, found)
