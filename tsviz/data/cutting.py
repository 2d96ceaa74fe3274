"""Where to cut a recording into pieces."""

from dataclasses import dataclass, replace

import numpy as np

from tsviz.errors import InputError
from tsviz.series import Collection
from tsviz.times import DAY, Times, parse_duration, points_in, seconds_of

PEAKS = "peaks"
_COMPLETE = 0.9  # of a calendar piece's time must be covered
_MOST_JUDGED = 1 << 18  # points, for a period
_LEAST_CORRELATION = 0.05
_SPIKY = 9  # the kurtosis of the changes, which is 3 for Gaussian noise
_FIRST_MONDAY = 4 * DAY
_CALENDAR = {"1h": "hours", "1D": "days", "1W": "weeks", "1Y": "years"}


@dataclass(frozen=True, eq=False)
class Pieces:
    """Where a dataset's series were cut from."""

    recordings: Collection
    times: Times | None
    spans: np.ndarray  # (pieces, 2): first point and end, counted through all recordings

    def take(self, kept: np.ndarray) -> Pieces:
        return replace(self, spans=self.spans[kept])

    @property
    def sources(self) -> np.ndarray:
        return np.searchsorted(self.recordings.offsets, self.spans[:, 0], "right") - 1

    @property
    def overlap(self) -> bool:
        return bool((self.spans[1:, 0] < self.spans[:-1, 1]).any())


@dataclass(frozen=True, eq=False)
class Cuts:
    """Of one recording."""

    spans: np.ndarray
    left_out: np.ndarray  # the first points of incomplete pieces


def _likeness(values: np.ndarray) -> np.ndarray:
    """The autocorrelation, up to half the length."""
    from scipy.signal import correlate

    centred = values - values.mean()
    sums = correlate(centred, centred, method="fft")[len(values) - 1 :][: len(values) // 2]
    return sums / (sums[0] or 1)


def _clear_peaks(likeness: np.ndarray) -> list[tuple[float, int]]:
    """Each with its merit. A short period is seen more often than a long one, and its multiples are peaks too."""
    from scipy.signal import find_peaks

    by_chance = max(_LEAST_CORRELATION, 3 / np.sqrt(len(likeness)))
    lags, found = find_peaks(likeness, height=by_chance, prominence=by_chance)
    return list(zip((found["prominences"] / np.sqrt(lags)).tolist(), lags.tolist(), strict=True))


def period_of(values: np.ndarray) -> int | None:
    """In points: a lag at which the series' likeness to itself has a clear peak. None if it has none."""
    from scipy.ndimage import uniform_filter1d

    if len(values := values[:_MOST_JUDGED]) < 8:
        return None
    peaks = _clear_peaks(_likeness(values))
    activity = np.diff(values) ** 2
    # Sharp beats on a wandering baseline, as in an ECG, repeat in their activity more clearly than in their values.
    if (activity**2).mean() > _SPIKY * activity.mean() ** 2 and (width := int((_likeness(activity) <= 0).argmax())):
        peaks += _clear_peaks(_likeness(uniform_filter1d(activity, width)))
    return max(peaks)[1] if peaks else None


def proposed_cut(series: Collection, times: Times | None) -> tuple[int | str, str] | None:
    """What to cut by, and what the pieces are then called."""
    if not (period := period_of(series[0][0])):
        return None
    for unit, name in _CALENDAR.items() if times and times.kind == "date" else ():
        if times and abs(period * times.step(series) / (seconds_of(unit) or 1) - 1) < 0.05:
            return unit, name
    return period, f"pieces of {period:,} points"


def by_length(count: int, length: int, step: int) -> Cuts:
    if min(length, step) < 1:
        raise InputError("A piece and the step between pieces need at least one point each. Choose longer ones.")
    starts = np.arange(0, count - length + 1, step)
    covered = starts[-1] + max(length, step) if len(starts) else 0
    return Cuts(np.column_stack((starts, starts + length)), np.arange(covered, count)[:1])


def by_calendar(times: np.ndarray, spacing: float, text: str, gaps: np.ndarray) -> Cuts:
    """Weeks start on Monday. `gaps` are stretches of time that hold no measurements, even if they hold points."""
    count, unit = parse_duration(text) or (1, "")
    size = seconds_of(text) or 1
    if size < spacing:
        raise InputError(f"{text} is less than the time between two points. Choose longer pieces.")
    if unit == "y":
        years = times[[0, -1]].astype("datetime64[s]").astype("datetime64[Y]")
        step = np.timedelta64(max(1, round(count)), "Y")
        borders = (
            np.arange(years[0], years[1] + step + np.timedelta64(1, "Y"), step).astype("datetime64[s]").astype(float)
        )
    else:
        origin = _FIRST_MONDAY if unit == "w" else 0
        numbers = np.unique(np.floor((times - origin) / size + 1e-9))
        borders = origin + np.union1d(numbers, numbers + 1) * size
    edges = np.searchsorted(times, borders - 1e-9 * size)
    missing = (
        np.interp(borders, gaps.ravel(), np.cumsum(np.c_[0 * gaps[:, 0], np.diff(gaps)])) if len(gaps) else 0 * borders
    )
    first = times[edges[:-1].clip(max=len(times) - 1)]
    last = times[(edges[1:] - 1).clip(0)]
    covered = np.minimum(last - first + spacing, np.diff(borders) - np.diff(missing) + spacing)
    spans = np.column_stack((edges[:-1], edges[1:]))
    is_complete = covered >= _COMPLETE * np.diff(borders)
    has_points = spans[:, 1] > spans[:, 0]
    return Cuts(spans[has_points & is_complete], spans[has_points & ~is_complete, 0])


def at_peaks(values: np.ndarray) -> Cuts:
    """One period around each peak, with a third of it before."""
    from scipy.signal import find_peaks

    if not (period := period_of(values)):
        raise InputError("The recording does not repeat itself, so it has no peaks to cut at. Cut it by a length.")
    peaks, found = find_peaks(values, distance=max(1, period // 2), prominence=0, wlen=max(3, period))
    starts = peaks[found["prominences"] >= 0.4 * np.quantile(found["prominences"], 0.75)] - period // 3
    fits = (starts >= 0) & (starts + period <= len(values))
    return Cuts(np.column_stack((starts, starts + period))[fits], starts[~fits].clip(0))


def at_changes(labels: np.ndarray) -> Cuts:
    edges = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1], True])
    return Cuts(np.column_stack((edges[:-1], edges[1:])), edges[:0])


def names_a_column(by: int | str) -> bool:
    """Whether what to cut by is none of a length, a duration and the peaks."""
    return not (by == PEAKS or str(by).strip().isdecimal() or parse_duration(str(by)))


def cuts_of(
    series: Collection, times: Times | None, index: int, by: int | str, step: int | str | None, gaps: np.ndarray
) -> Cuts:
    if by == PEAKS:
        return at_peaks(series[index][0])
    if step is None and times and times.kind != "number" and parse_duration(str(by)):
        return by_calendar(times.of(series, index), times.step(series), str(by), gaps)
    length, hop = (points_in(each, times, series) for each in (by, by if step is None else step))
    return by_length(int(series.lengths[index]), length, hop)
