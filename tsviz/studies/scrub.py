"""One pair aligned at many values of one parameter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tsviz.classifiers.models import training_scale
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.measures import Alignment, Measure, as_measure
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.chosen_pair import Pair, mean_warp
from tsviz.studies.registry import OneMeasure, study


@dataclass(frozen=True, eq=False)
class Scrub(Result):
    pair: Pair
    measure: Measure
    parameter: str
    alignments: dict[Any, Alignment]

    def rows(self) -> list[Row]:
        n, m = len(self.pair.x), len(self.pair.y)
        return [
            {
                self.parameter: value,
                "distance": each.distance,
                "mean warp": mean_warp(each.of_channel(self.pair.channel), n, m),
            }
            for value, each in self.alignments.items()
        ]

    def sentence(self) -> str:
        warps = [row["mean warp"] for row in self.rows()]
        return (
            f"Over {len(warps)} values of {self.parameter}, "
            f"{self.measure.name}'s mean warp ranges from {min(warps):.1f} to {max(warps):.1f} points."
        )


@study()
def scrub(
    data: Dataset,
    measure: OneMeasure = "scaled-mpdtw",
    parameter: str = "alpha",
    pair: Sequence[int] | None = None,
    channel: int | str = 0,
    values: Sequence[Any] | None = None,
    *,
    progress: Progress = None,
) -> Scrub:
    """Align one pair at many values of one parameter.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    parameter : str
        The one that varies.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    channel : int
        The channel that is shown, from 0.
    values : list, optional
        They must include the measure's own. By default, where the app's slider stops.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Scrub
        With an alignment for each value. Drawn by `figures.scrubber`.

    Examples
    --------
    >>> result = tsviz.studies.scrub("GunPoint", "mpdtw", "alpha", values=[0, 0.22, 0.5])
    >>> len(result.alignments)
    3
    """
    measure = as_measure(measure)
    chosen = Pair.of(data, pair, channel)
    if values is None:
        stops = measure.parameter(parameter).stops(training_scale(data), max(len(chosen.x), len(chosen.y)))
        values = sorted({getattr(measure, parameter), *stops})
    elif getattr(measure, parameter, None) not in values:
        raise InputError(f"values must hold the measure's own {parameter}, where the slider starts.")
    settings = measure.variants([{parameter: value} for value in values])
    return Scrub(
        chosen,
        measure,
        parameter,
        {getattr(each, parameter): chosen.align(each) for each, _ in stages(settings, progress)},
    )
