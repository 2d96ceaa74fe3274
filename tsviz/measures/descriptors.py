"""What is said about each point of a series, computed for a whole collection at once."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tsviz.engine.symbols import pattern_codes
from tsviz.series import Collection, consecutive_indices, offsets_of

HOG_BINS = 8
_SEGMENT = 5
_WINDOWS_AT_ONCE = 8192


def over_windows(
    series: Collection, before: int, length: int, describe: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Describe the `length` values from `before` points ahead of each point, the ends repeated.

    `describe` turns a long 1-D array into (features, windows). It gets all series end to end, and
    the windows that straddle two are dropped. The channels' features are stacked.
    """
    repeats = np.ones(series.offsets[-1], np.intp)
    repeats[series.offsets[:-1]] += before
    repeats[series.offsets[1:] - 1] += length - 1 - before
    kept = consecutive_indices(offsets_of(series.lengths + length - 1)[:-1], series.lengths)
    padded = np.repeat(series.values, repeats, axis=1)

    def of(windows: np.ndarray) -> np.ndarray:
        covered = padded[:, windows[0] : windows[-1] + length]
        return np.concatenate([describe(channel).take(windows - windows[0], axis=1) for channel in covered])

    # Part by part, so that a descriptor's many passes stay in the processor's cache.
    first_part = of(kept[:_WINDOWS_AT_ONCE])
    if len(kept) <= _WINDOWS_AT_ONCE:
        return first_part
    described = np.empty((len(first_part), len(kept)), first_part.dtype)
    described[:, :_WINDOWS_AT_ONCE] = first_part
    for start in range(_WINDOWS_AT_ONCE, len(kept), _WINDOWS_AT_ONCE):
        described[:, start : start + _WINDOWS_AT_ONCE] = of(kept[start : start + _WINDOWS_AT_ONCE])
    return described


def local_patterns(series: Collection, epsilon: float, length: int) -> np.ndarray:
    """MPDTW's symbols a to g as -3 to 3: (channels * length / 2, points)."""

    def encode(padded: np.ndarray) -> np.ndarray:
        codes = np.empty((length // 2, len(padded) - length + 1), np.int8)
        pattern_codes(padded, epsilon, codes)
        return codes

    return over_windows(series, length // 2, length, encode)


def keogh_derivative(values: np.ndarray) -> np.ndarray:
    """Along the first axis, which loses its two ends."""
    return ((values[1:-1] - values[:-2]) + (values[2:] - values[:-2]) / 2) / 2


def _raw(padded: np.ndarray, length: int) -> np.ndarray:
    return sliding_window_view(padded, length).T


def _segments(padded: np.ndarray, length: int) -> list[np.ndarray]:
    return np.split(_raw(padded, length), range(_SEGMENT, length, _SEGMENT))


def _paa(padded: np.ndarray, length: int) -> np.ndarray:
    return np.array([sum(segment) / len(segment) for segment in _segments(padded, length)])


def _slope(padded: np.ndarray, length: int) -> np.ndarray:
    slopes = []
    for segment in _segments(padded, length):
        times = np.arange(len(segment)) - (len(segment) - 1) / 2
        slopes.append(sum((segment - segment[0]) * times[:, None]) / (sum(times**2) or 1))
    return np.array(slopes)


def _dwt(padded: np.ndarray, length: int) -> np.ndarray:
    trend = _raw(padded, length)
    details = []
    for _ in range(3):
        if len(trend) % 2:
            trend = np.concatenate((trend, trend[-1:]))
        details.append((trend[::2] - trend[1::2]) / np.sqrt(2))
        trend = (trend[::2] + trend[1::2]) / np.sqrt(2)
    return np.concatenate([trend, *reversed(details)])


def _derivative(padded: np.ndarray, length: int) -> np.ndarray:
    return _raw(keogh_derivative(padded), length - 2)


def _votes(rise: np.ndarray) -> np.ndarray:
    """What each gradient adds to each bin of angles."""
    gradient = rise / 0.2
    bin_width = np.pi / HOG_BINS
    place = (np.arctan(gradient) + np.pi / 2) / bin_width - 0.5
    below = np.floor(place)
    size = np.abs(gradient)
    points = np.arange(len(rise))
    inside = (below >= 0) & (below < HOG_BINS - 1)
    votes = np.zeros((HOG_BINS, len(rise)))
    for centre in below, below + 1:
        share = np.where(inside, np.cos((place - centre) * bin_width), 1.0)
        votes[np.clip(centre, 0, HOG_BINS - 1).astype(np.intp), points] = size * share
    return votes


def _hog1d(padded: np.ndarray, length: int) -> np.ndarray:
    count = len(padded) - length + 1
    halves = np.zeros((2, HOG_BINS, count))
    halves[0] = _votes(np.diff(padded[: count + 1]))  # position 1 has only one point behind it
    votes = _votes(padded[2:] - padded[:-2])
    for position in range(2, length - 1):
        halves[2 * position // length] += votes[:, position - 2 : position - 2 + count]
    return halves.reshape(-1, count)


SHAPE_DESCRIPTORS = {"hog1d": _hog1d, "raw": _raw, "paa": _paa, "slope": _slope, "dwt": _dwt, "derivative": _derivative}


def with_previous(series: Collection, first: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """One channel's values and the values before them, with `first` before each series."""
    values = series.values[0]
    previous = np.roll(values, 1)
    previous[series.offsets[:-1]] = first
    return values, previous


def with_lead(series: Collection, value: float) -> Collection:
    """Each series with `value` in front."""
    return Collection(np.insert(series.values, series.offsets[:-1], value, axis=1), offsets_of(series.lengths + 1))


def sliding(series: Collection, span: int, function: Callable[[np.ndarray], np.ndarray]) -> Collection:
    """Apply a function of `span` neighbouring points, along the first axis, within each series."""
    lengths = series.lengths - span + 1
    return Collection(
        function(series.values.T).T.take(consecutive_indices(series.offsets[:-1], lengths), axis=1), offsets_of(lengths)
    )


def complexity(series: Collection) -> np.ndarray:
    """sqrt(sum(diff(x)^2)) for each series of one channel."""
    values, previous = with_previous(series, series.values[0, series.offsets[:-1]])
    return np.sqrt(series.reduce(np.add, (values - previous) ** 2))


def complexity_factor(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The larger complexity over the smaller for each pair: 1 for two constant series, at most 1e12."""
    larger = np.maximum.outer(first, second)
    smaller = np.maximum(np.minimum.outer(first, second), larger * 1e-12)
    return np.divide(larger, smaller, out=np.ones_like(larger), where=larger > 0)
