"""How measures align one pair, and where they disagree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tsviz.data import Dataset
from tsviz.measures import PAPER_MEASURES, Alignment, Measure, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.studies.chosen_pair import Pair, PairOption, longest_run, matched_times, mean_warp
from tsviz.studies.registry import Measures, method_list, study
from tsviz.wording import brief

RESOLUTION = 256
_DISAGREEMENT = 0.03


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    pair: Pair
    measures: dict[str, Measure]
    alignments: dict[str, Alignment]

    def shown(self, name: str) -> Alignment:
        return self.alignments[name].of_channel(self.pair.channel)

    def with_measures(self, measures: list[Measure], resolution: int) -> Comparison:
        """The same pair under other measures. Those that did not change are not aligned again."""
        known = {measure.spec: self.alignments[name] for name, measure in self.measures.items()}
        named = labelled(method_list(measures))
        alignments = {name: known.get(each.spec) or self.pair.align(each, resolution) for name, each in named.items()}
        return Comparison(self.pair, named, alignments)

    @property
    def tolerance(self) -> int:
        return max(2, round(_DISAGREEMENT * len(self.pair.y)))

    @cached_property
    def _apart(self) -> np.ndarray | None:
        times = [
            matched_times(self.shown(name), len(self.pair.x))
            for name, measure in self.measures.items()
            if measure.elastic
        ]
        return np.ptp(times, axis=0) > self.tolerance if len(times) > 1 else None

    def disagreements(self) -> list[tuple[int, int]]:
        """The stretches of x, first and last point, on which the paths lie more than `tolerance` apart."""
        apart = self._apart
        points = np.flatnonzero([] if apart is None else apart)
        stretches = np.split(points, np.flatnonzero(np.diff(points) > self.tolerance / 2) + 1)
        return [(int(stretch[0]), int(stretch[-1])) for stretch in stretches if len(stretch)]

    def rows(self) -> list[Row]:
        return [
            {
                "measure": name,
                "distance": self.alignments[name].distance,
                "scale": "squared" if measure.squared else "plain",
                "mean warp": mean_warp(self.shown(name), len(self.pair.x), len(self.pair.y)),
                "longest run": longest_run(self.shown(name)),
            }
            for name, measure in self.measures.items()
        ]

    def details(self) -> dict[str, Any]:
        return {"pair": self.pair.indices, "paths": {name: each.path for name, each in self.alignments.items()}}

    def sentence(self) -> str:
        first, second = (self.pair.data.describe(index) for index in self.pair.indices)
        apart = self._apart
        subject = f"For {first} and {second} of {self.pair.data.name}"
        stretched = len(self.pair.x) != len(self.pair.y) and not all(
            measure.elastic for measure in self.measures.values()
        )
        remark = " Measures without a path stretch the shorter series linearly." if stretched else ""
        if apart is None:
            row = self.rows()[0]
            return (
                f"{subject}, {row['measure']} gives "
                f"{brief(row['distance'])}{' (a squared cost)' if row['scale'] == 'squared' else ''}.{remark}"
            )
        if not apart.any():
            return f"{subject}, the paths stay within {self.tolerance} points of each other.{remark}"
        return (
            f"{subject}, the paths are over {self.tolerance} points apart on {apart.mean():.0%} of x, "
            f"marked in yellow.{remark}"
        )


@study("align")
def compare(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    pair: PairOption = None,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> Comparison:
    """Align two series under each measure.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    pair : pair of int, optional
        Two series, from 0. By default the first, and the next of its class.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Comparison
        With `.alignments` by the measures' names. Drawn by `figures.alignments` and `figures.paths`.

    Examples
    --------
    >>> result = tsviz.studies.compare("GunPoint", ["dtw", "mpdtw"], pair=(0, 3))
    >>> round(result.alignments["DTW"].distance, 3)
    0.653
    """
    chosen = Pair.of(data, pair, channel)
    named = labelled(method_list(measures))
    return Comparison(
        chosen, named, {name: chosen.align(named[name], RESOLUTION) for name, _ in stages(list(named), progress)}
    )
