"""One pair of series."""

from dataclasses import replace
from typing import Any

import numpy as np

from tsviz.compute.subsequences import search
from tsviz.conversion import OneSeries, is_dated
from tsviz.errors import InputError, within_memory
from tsviz.measures import Alignment, Measure, MeasureLike, as_measure
from tsviz.times import Times


@within_memory
def distance(x: OneSeries, y: OneSeries, measure: MeasureLike, *, time_axis: int | None = None) -> float:
    """The distance between two series, in memory linear in their length.

    Parameters
    ----------
    x : array-like
        One series: 1-D, or (channels, time).
    y : array-like
        The other series.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.

    Returns
    -------
    float

    Examples
    --------
    >>> tsviz.distance([0, 1, 2], [0, 0, 1, 4], "dtw")
    4.0
    """
    return as_measure(measure)(x, y, time_axis=time_axis)


@within_memory
def align(
    x: OneSeries, y: OneSeries, measure: MeasureLike, *, free_ends: bool = False, time_axis: int | None = None
) -> Alignment:
    """How a measure matches the points of x and y.

    Parameters
    ----------
    x : array-like
        One series: 1-D, or (channels, time).
    y : array-like
        The other series.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    free_ends : bool
        Align only the stretch that both have in common. It must be a quarter of the shorter or more.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.

    Returns
    -------
    Alignment
        With `.distance`, `.path`, `.costs`, `.kinds`, `.lag` and `.warped()`. The lag is in time if both series are
        pandas objects with dates or durations as their index.

    Examples
    --------
    >>> alignment = tsviz.align([0, 1, 2], [0, 0, 1, 2], "dtw")
    >>> alignment.path.tolist()
    [[0, 0], [0, 1], [1, 2], [2, 3]]
    """
    measure = as_measure(measure)
    first, second = measure.checked_pair(x, y, time_axis)
    found = _of_overlap(first, second, measure) if free_ends else measure.align(first, second, time_axis=-1)
    clocks = [_clock_of(x), _clock_of(y)]
    if clocks[0] and clocks[1] and clocks[0].kind == clocks[1].kind:
        return replace(found, times=(clocks[0].typed(clocks[0].values), clocks[1].typed(clocks[1].values)))
    return found


def _clock_of(series: Any) -> Times | None:
    return Times.of_index(series.index, 1, local=False) if is_dated(series) else None


def _of_overlap(x: np.ndarray, y: np.ndarray, measure: Measure) -> Alignment:
    """The overlap starts where one series' head is found in the other, and ends where one's tail is."""
    size = max(measure.least_length, min(x.shape[1], y.shape[1]) // 4)
    free = measure.replace(window=1) if measure.elastic else measure
    heads, tails = (
        [search(own[:, part], other, free, 1, time_axis=-1).matches[0] for own, other in ((x, y), (y, x))]
        for part in (slice(size), slice(-size, None))
    )
    starts = (0, heads[0].start) if heads[0].distance <= heads[1].distance else (heads[1].start, 0)
    ends = (x.shape[1], tails[0].end) if tails[0].distance <= tails[1].distance else (tails[1].end, y.shape[1])
    if starts[0] >= ends[0] or starts[1] >= ends[1]:
        raise InputError("The two series seem to have no stretch in common. Align them without free ends.")
    found = measure.align(x[:, starts[0] : ends[0]], y[:, starts[1] : ends[1]], time_axis=-1)
    parts = [replace(each, path=each.path + starts) for each in found.channels or [found]]
    return replace(Alignment.of_channels(parts), series=(x, y))
