"""How far one recording is behind another, over time."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from tsviz.compute import align
from tsviz.data import Dataset
from tsviz.measures import PAPER_MEASURES, Alignment, Measure, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.chosen_pair import Pair, PairOption
from tsviz.studies.registry import Measures, Option, method_list, study
from tsviz.wording import brief, listed

_FEW_POINTS = 3


@dataclass(frozen=True, eq=False)
class Lag(Result):
    pair: Pair
    measures: dict[str, Measure]
    free_ends: bool
    alignments: dict[str, Alignment]  # whose times, if there are any, are plain numbers

    @cached_property
    def unit(self) -> tuple[str, float]:
        """In which lags are given, and its size. It suits the measure that finds the smallest."""
        if (times := self.pair.data.times) is None:
            return "points", 1.0
        least = min(float(np.median(np.abs(np.nan_to_num(each.lag)))) for each in self.alignments.values())
        return times.unit_for(max(least, 3 * times.step(self.pair.data.collection)))

    def lags(self, name: str) -> np.ndarray:
        return self.alignments[name].lag / self.unit[1]

    def rows(self) -> list[Row]:
        """Each point counts by how much x changes there, since along a flat stretch any lag fits."""
        rows = []
        changes = np.abs(np.diff(self.pair.x, prepend=self.pair.x[0]))
        for name, each in self.alignments.items():
            known = np.isfinite(lags := self.lags(name))
            weights = changes[known] if changes[known].any() else None
            quartiles = [np.nan] * 3
            if known.any():
                quartiles = np.quantile(lags[known], (0.5, 0.25, 0.75), method="inverted_cdf", weights=weights).tolist()
            row = {
                "measure": name,
                **dict(zip(("median lag", "lower quartile", "upper quartile"), quartiles, strict=True)),
            }
            rows.append(
                row
                | {"unit": self.unit[0], "distance per step": each.distance_per_step, "share of x": float(known.mean())}
            )
        return rows

    def sentence(self) -> str:
        x, y = map(self.pair.data.describe, self.pair.indices)
        rows = self.rows()
        medians = listed([f"{brief(row['median lag'])} under {row['measure']}" for row in rows])
        found = f"Where {x} changes, the median lag of {y} behind it, in {self.unit[0]}, is {medians}."
        if self._are_far_apart([row["median lag"] for row in rows]):
            return f"{found} The measures disagree, so trust none yet: normalise the data, or lower the greatest lag."
        return found

    def _are_far_apart(self, medians: list[float]) -> bool:
        """By more than half of the largest, and by more than a few points."""
        data = self.pair.data
        point = (data.times.step(data.collection) if data.times else 1) / self.unit[1]
        return bool(np.ptp(medians) > max(np.abs(medians).max() / 2, _FEW_POINTS * point))


@study("lag")
def lag(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    pair: PairOption = None,
    free_ends: Annotated[bool, Option("Free ends", "For recordings that only partly overlap")] = False,
    channel: int | str = 0,
    greatest_lag: Annotated[
        str,
        Option("Greatest lag", "In points, or a duration such as 2h. It replaces the windows", address="reach"),
    ] = "",
    *,
    progress: Progress = None,
) -> Lag:
    """The signed lag of the second series behind the first, in the data's own time.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    free_ends : bool
        For recordings that only partly overlap.
    channel : int
        The channel that is shown, from 0.
    greatest_lag : str
        In points, or a duration such as "2h". It replaces the measures' windows.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Lag
        With `.lags(name)`, which is positive where the second is behind. Drawn by `figures.lags`.

    Examples
    --------
    >>> result = tsviz.studies.lag("GunPoint", ["dtw"], pair=(0, 3))
    >>> result.lags("DTW").shape
    (150,)
    """
    used = method_list(measures)
    if greatest_lag:
        used = [each.replace(window=data.window(greatest_lag)) if each.elastic else each for each in used]
    chosen = Pair.of(data, pair, channel)
    named = labelled(used)
    alignments = {}
    x, y = (data.collection[index] for index in chosen.indices)
    times = None
    if data.times:
        x_times, y_times = (data.times.of(data.collection, index) for index in chosen.indices)
        times = x_times, y_times
    for name, _ in stages(list(named), progress):
        alignments[name] = replace(align(x, y, named[name], free_ends=free_ends, time_axis=-1), times=times)
    return Lag(chosen, named, free_ends, alignments)
