"""The odd ones: series that are far from their neighbours, or nearer to another class than to their own."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tsviz.compute import nearest
from tsviz.data import Dataset
from tsviz.data.splits import stratified_sample
from tsviz.errors import InputError
from tsviz.kinship import fewest_outsiders, most_relatives, related
from tsviz.measures import DTW, Alignment, Measure, as_measure, label
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row, rows_of
from tsviz.studies.chosen_pair import Pair, nearest_other
from tsviz.studies.registry import OneMeasure, Option, Seed, study
from tsviz.wording import brief

AGAINST = {"all": "All series", "class": "Its own class"}
DEFAULT_MEASURE = DTW(0.05)
_ORDINARY_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Outliers(Result):
    data: Dataset
    measure: Measure
    against: str
    neighbours: int
    references: np.ndarray  # the series that could be neighbours
    scores: np.ndarray  # one for each series; the higher, the odder
    nearest_other_class: np.ndarray | None  # a place in the classes for each series, against its own class

    @property
    def ranking(self) -> np.ndarray:
        """The series' places, the oddest first."""
        return np.argsort(-self.scores, kind="stable")

    def beside_ordinary(self, index: int, channel: int = 0) -> tuple[Pair, Alignment]:
        """A series with the nearest that is not odd itself; of its class, if it was held against that."""
        others = self.references[~related(self.data.overlaps[self.references], self.data.overlaps[index])]
        if self.against == "class" and (same := self.data.codes[others] == self.data.codes[index]).any():
            others = others[same]
        ordinary = others[self.scores[others] <= np.quantile(self.scores[others], _ORDINARY_SHARE, method="lower")]
        pair = Pair.of(self.data, (index, nearest_other(self.data, index, self.measure, ordinary)), channel)
        return pair, pair.align(self.measure)

    def rows(self) -> list[Row]:
        data, rival = self.data, self.nearest_other_class
        columns = {"series": data.numbers, "name": data.names, "class": data.labels, "score": self.scores}
        columns["nearest other class"] = None if rival is None else np.array(data.classes)[rival]
        ranked = {name: values[self.ranking] for name, values in columns.items() if values is not None}
        return rows_of({"rank": np.arange(1, len(data) + 1)} | ranked)

    def sentence(self) -> str:
        oddest = int(self.ranking[0])
        under = f"Under {label(self.measure)}"
        sample = (
            f" Neighbours come from a sample of {len(self.references):,}."
            if len(self.references) < len(self.data)
            else ""
        )
        if self.against == "class":
            return (
                f"{under}, {(self.scores > 0.5).sum():,} of {len(self.data):,} series are nearer to another class "
                f"than to their own (a score above 0.5), most of all {self.data.describe(oddest)}.{sample}"
            )
        return (
            f"{under}, the oddest is {self.data.describe(oddest)}: {brief(self.scores[oddest])} from its nearest "
            f"neighbours, where {brief(np.median(self.scores))} is usual.{sample}"
        )


def _gaps(data: Dataset, among: np.ndarray, measure: Measure, count: int, progress: Progress) -> np.ndarray:
    """Each series' mean distance to its nearest others `among` some; NaN if there is no other."""
    spans = data.overlaps
    found = nearest(
        data.collection,
        data.collection.take(among),
        measure,
        min(count + most_relatives(spans, spans[among]), len(among)),
        progress=progress,
    )
    distances = np.sqrt(found.distances) if measure.squared else found.distances
    counts = ~related(spans[among[found.indices]], spans[:, None])
    counts &= counts.cumsum(axis=1) <= count
    return np.divide(
        (distances * counts).sum(axis=1), counts.sum(axis=1), np.full(len(data), np.nan), where=counts.any(axis=1)
    )


def _against_classes(
    data: Dataset, references: np.ndarray, measure: Measure, count: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The gap to a series' own class as a share of that and the gap to the nearest other class, and that class."""
    if len(data.classes) < 2:
        data.require_classes("Holding series against their class", test=False)
        raise InputError(f"{data.name} has only one class, so no label can be wrong. Hold the series against all.")
    gaps = np.full((len(data), len(data.classes)), np.inf)
    rows = np.arange(len(data))
    for code, report in stages(np.unique(data.codes[references]).tolist(), progress):
        gaps[:, code] = _gaps(data, references[data.codes[references] == code], measure, count, report)
    own, gaps[rows, data.codes] = gaps[rows, data.codes], np.inf
    other = gaps.min(axis=1)
    can_tell = np.isfinite(own) & (own + other > 0)  # not for a class of one series, nor for a copy in two classes
    return np.divide(own, own + other, np.full(len(data), 0.5), where=can_tell), gaps.argmin(axis=1)


@study("outliers")
def outliers(
    data: Dataset,
    measure: OneMeasure = DEFAULT_MEASURE,
    against: Annotated[str, Option("Held against", "Its own class finds wrong labels", choices=AGAINST)] = "all",
    neighbours: Annotated[int, Option("Neighbours", "How many nearest series count", 1, 100)] = 5,
    sample: Annotated[int, Option("Series that can be neighbours", low=2)] = 5000,
    seed: Seed = 0,
    *,
    progress: Progress = None,
) -> Outliers:
    """Rank the series by their distance to their neighbours, or to their own class.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    against : {"all", "class"}
        Holding a series against its own class finds wrong labels.
    neighbours : int
        How many nearest series count.
    sample : int
        The most series that can be neighbours.
    seed : int
        The same seed gives the same result.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Outliers
        With `.scores`, and the oddest first in `.ranking`. Drawn by `figures.odd_ones`, `figures.oddness` and
        `figures.odd_in_time`.

    Examples
    --------
    >>> result = tsviz.outliers("GunPoint")
    >>> len(result.ranking)
    200
    """
    measure = as_measure(measure)
    if not fewest_outsiders(data.overlaps):
        raise InputError("Finding odd series needs at least 2 that do not overlap. Cut the recording, or add series.")
    references = stratified_sample(data.labels, len(data), sample, seed)
    if against == "class":
        scores, rivals = _against_classes(data, references, measure, neighbours, progress)
    else:
        scores = _gaps(data, references, measure, neighbours, progress)
        rivals = None
    return Outliers(data, measure, against, neighbours, references, scores, rivals)
