"""What a measure that sums series up sees in a pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.measures import Alignment, as_measure, label
from tsviz.measures.summaries import Summary
from tsviz.progress import Progress
from tsviz.results import Result, Row, rows_of
from tsviz.series import Collection
from tsviz.studies.chosen_pair import Pair
from tsviz.studies.registry import OneMeasure, study
from tsviz.wording import brief


@dataclass(frozen=True, eq=False)
class Summaries(Result):
    pair: Pair
    measure: Summary
    features: np.ndarray  # (2, features), of x and y
    alignment: Alignment

    @property
    def shares(self) -> np.ndarray:
        """Of the squared distance, for each feature."""
        squares = np.diff(self.features, axis=0)[0] ** 2
        return squares / (squares.sum() or 1)

    def rows(self) -> list[Row]:
        names = np.array(self.measure.feature_names())
        x, y = self.features
        return rows_of({"feature": names, "x": x, "y": y, "share of the squared distance": self.shares})

    def sentence(self) -> str:
        text = f"{label(self.measure)} sums each series up in {len(self.shares):,} numbers, "
        if not self.alignment.distance:
            return text + "and these are the same for both."
        most = self.measure.feature_names()[self.shares.argmax()]
        return (
            text
            + f"which lie {brief(self.alignment.distance)} apart; most of all in “{most}” ({self.shares.max():.0%})."
        )


@study()
def summary(
    data: Dataset,
    measure: OneMeasure = "words",
    pair: Sequence[int] | None = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Summaries:
    """The features that Words, Quantiles, Slopes or Spectrum compares, for one channel of a pair.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        One of those four.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Summaries
        Drawn by `figures.features`.

    Examples
    --------
    >>> result = tsviz.studies.summary("GunPoint", "quantiles")
    >>> len(result.table)
    13
    """
    measure = as_measure(measure)
    if not isinstance(measure, Summary):
        raise InputError(f"This study explains Words, Quantiles, Slopes and Spectrum, not {measure.name}. Give one.")
    chosen = Pair.of(data, pair, channel)
    features = measure.features(Collection.join([chosen.x[None], chosen.y[None]]))
    return Summaries(chosen, measure, features, measure.align(chosen.x, chosen.y))
