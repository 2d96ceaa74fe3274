"""Alignment against a known truth: a series and a copy of it whose warp is known."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tsviz.data import Dataset
from tsviz.data.distortions import distorted, read_at, warp_map
from tsviz.data.splits import stratified_sample
from tsviz.measures import PAPER_MEASURES, Alignment, Measure, labelled
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row, tied_for_best
from tsviz.series import Collection
from tsviz.studies.registry import Measures, Option, Seed, method_list, study
from tsviz.wording import listed

STRENGTHS = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)
Rescale = Annotated[float, Option("Change of amplitude", high=10, slider=(0, 1, 0.05))]


@dataclass(frozen=True, eq=False)
class KnownTruth(Result):
    x: np.ndarray  # the original
    y: np.ndarray  # its warped copy
    sources: np.ndarray  # the time in x from which each point of y was taken
    measures: dict[str, Measure]
    alignments: dict[str, Alignment]
    data: Dataset
    series: int  # x's position in `data`
    channel: int
    strength: float
    rescale: float
    snr: float | None
    seed: int

    def error(self, name: str) -> float:
        """The mean distance, in points of x, between where y's points are matched and where they came from."""
        rows, columns = self.alignments[name].path.T
        points, counts = np.unique(columns, return_counts=True)
        return float((np.bincount(columns, np.abs(rows - self.sources[columns]))[points] / counts).mean())

    def rows(self) -> list[Row]:
        return [{"measure": name, "mean error": self.error(name)} for name in self.measures]

    def sentence(self) -> str:
        best = tied_for_best({name: -self.error(name) for name in self.measures})
        return (
            "Closest to the true path on this series: "
            f"{listed(best)}, off by {self.error(best[0]):.2f} points on average."
        )


@study()
def known_truth(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    series: int = 0,
    strength: Annotated[float, Option("Warp of time", high=10, slider=(0, 1, 0.05), address="warp")] = 0.4,
    rescale: Rescale = 0.3,
    snr: float | None = None,
    seed: Seed = 0,
    channel: int | str = 0,
    *,
    progress: Progress = None,
) -> KnownTruth:
    """Align a series with a warped copy of itself, for which the right alignment is known.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    series : int
        The series that is copied, from 0.
    strength : float
        How much the copy's time is warped.
    rescale : float
        How much the copy's amplitude changes.
    snr : float, optional
        Adds noise to the copy, at this signal-to-noise ratio in dB.
    seed : int
        The same seed gives the same result.
    channel : int
        The channel that is shown, from 0.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    KnownTruth
        With each measure's error against the true path. Drawn by `figures.truth`.

    Examples
    --------
    >>> result = tsviz.studies.known_truth("GunPoint", ["dtw"], strength=0.2)
    >>> list(result.alignments)
    ['DTW']
    """
    named = labelled(method_list(measures))
    shown = data.channel_index(channel)
    x = data.collection[data.index(series)]
    random = np.random.default_rng([seed, series])
    length = x.shape[1]
    sources = warp_map(length, strength, random)
    gain = np.gradient(warp_map(length, rescale, random)) if length > 1 else 1
    mean = x.mean(axis=1, keepdims=True)
    y = mean + (read_at(x, sources) - mean) * gain
    if snr is not None:
        y = distorted(Collection.single(y), "noise", snr, int(random.integers(1 << 31))).values
    alignments = {
        name: named[name].align(x, y, time_axis=-1).of_channel(shown) for name, _ in stages(list(named), progress)
    }
    return KnownTruth(x[shown], y[shown], sources, named, alignments, data, series, shown, strength, rescale, snr, seed)


@dataclass(frozen=True, eq=False)
class TruthErrors(Result):
    measures: dict[str, Measure]
    errors: np.ndarray  # (measures, strengths, series)
    data: Dataset
    members: np.ndarray  # the series' positions in `data`
    channel: int
    rescale: float
    snr: float | None
    seed: int

    def rows(self) -> list[Row]:
        return [
            {"measure": name, "strength": strength, "mean error": float(errors.mean())}
            for name, by_strength in zip(self.measures, self.errors, strict=True)
            for strength, errors in zip(STRENGTHS, by_strength, strict=True)
        ]

    def sentence(self) -> str:
        means = ", ".join(
            f"{name} {errors.mean():.2f}" for name, errors in zip(self.measures, self.errors, strict=True)
        )
        return (
            f"Mean error in points over {self.errors.shape[2]} series and all strengths: {means}. "
            "Bands are one standard error."
        )


@study()
def truth_errors(
    data: Dataset,
    measures: Measures = PAPER_MEASURES,
    rescale: Rescale = 0.3,
    snr: float | None = None,
    seed: Seed = 0,
    channel: int | str = 0,
    count: Annotated[int, Option("Series", low=1)] = 30,
    *,
    progress: Progress = None,
) -> TruthErrors:
    """The error of `known_truth` at each strength of warp, over a stratified sample of series.

    Parameters
    ----------
    data : Dataset, or anything that `load` reads
        The series.
    measures : list of Measure, str or callable
        By default DTW, and shapeDTW and MPDTW at the data's scale.
    rescale : float
        How much the copy's amplitude changes.
    snr : float, optional
        Adds noise to the copy, at this signal-to-noise ratio in dB.
    seed : int
        The same seed gives the same result.
    channel : int
        The channel that is shown, from 0.
    count : int
        The number of series.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    TruthErrors
        With `.errors`, as (measures, strengths, series). Drawn by `figures.truth_curves`.

    Examples
    --------
    >>> result = tsviz.studies.truth_errors("GunPoint", ["dtw"], count=3)
    >>> len(result.members)
    3
    """
    named = labelled(method_list(measures))
    members = stratified_sample(data.labels, len(data), count, seed)
    cases = [(strength, int(series)) for strength in STRENGTHS for series in members]
    found = (
        known_truth(data, measures, series, strength, rescale, snr, seed, channel)
        for (strength, series), _ in stages(cases, progress)
    )
    errors = np.array([[each.error(name) for name in named] for each in found])
    errors = errors.T.reshape(len(named), len(STRENGTHS), -1)
    return TruthErrors(named, errors, data, members, data.channel_index(channel), rescale, snr, seed)
