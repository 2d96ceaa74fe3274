"""Where a query recurs in long recordings, at any speed.

One pass gives the *profile*: for each point of the recording, the cost of the best stretch that ends there. The lowest
is the best match. Its start is found by tracing back, and then its points are struck from the profile.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import Any, Protocol

import numpy as np

from tsviz.conversion import ManySeries, OneSeries, as_series
from tsviz.errors import InputError, require_whole, within_memory
from tsviz.measures import Alignment, Measure, MeasureLike, as_measure, label
from tsviz.measures.elastic import Elastic
from tsviz.progress import Progress, stages
from tsviz.results import Result, Row
from tsviz.series import MAX_RECORDING, Collection
from tsviz.wording import brief, counted

_USUAL_REACH = 3  # times the query's length; a longer stretch is found too, after a second look
_POINTS_AT_ONCE = 1 << 20
_REFINEMENTS = 3
_SAME_COST = 1 + 1e-12


@dataclass(frozen=True, eq=False)
class Match:
    recording: int
    start: int
    end: int  # the first point after it
    alignment: Alignment  # of the query with the stretch

    @property
    def distance(self) -> float:
        return self.alignment.distance


@dataclass(frozen=True, eq=False)
class Matches(Result):
    """The best first. Match k is `recording[..., starts[k]:ends[k]]`."""

    measure: Measure
    matches: list[Match]
    profiles: list[np.ndarray]  # for each recording and each of its points, the distance of the best stretch to there

    @property
    def starts(self) -> np.ndarray:
        return np.array([each.start for each in self.matches])

    @property
    def ends(self) -> np.ndarray:
        return np.array([each.end for each in self.matches])

    @property
    def distances(self) -> np.ndarray:
        return np.array([each.distance for each in self.matches])

    def rows(self) -> list[Row]:
        return [
            {"rank": rank, "recording": each.recording, "start": each.start, "end": each.end, "distance": each.distance}
            for rank, each in enumerate(self.matches, 1)
        ]

    def sentence(self) -> str:
        if not self.matches:
            return "The query takes up the whole recording, so it cannot recur."
        best = self.matches[0]
        return (
            f"Under {label(self.measure)}, the best of {counted(len(self.matches), 'match', 'matches')} "
            f"is points {best.start:,} to {best.end - 1:,}, at a distance of {brief(best.distance)}."
        )


class _Finder:
    """The matches in one recording. Its points are counted as the measure's features are, without any that it trims."""

    def __init__(self, measure: Elastic, query: np.ndarray, recording: np.ndarray, progress: Progress = None) -> None:
        self._measure = measure
        self._reach = _USUAL_REACH * query.shape[1]
        together = measure.joins_channels
        sides = [(query, recording)] if together else zip(query[:, None], recording[:, None], strict=True)
        self._sides = [(measure.free_features(x), measure.free_features(y)) for x, y in sides]
        self.profile = self._costs(0, recording.shape[1] - 2 * measure.trimmed, progress)

    def _costs(self, start: int, stop: int, progress: Progress = None) -> np.ndarray:
        by_side = (
            self._measure.costs_by_end(*side, start, stop, report) for side, report in stages(self._sides, progress)
        )
        return reduce(np.add, by_side)

    def _paths(self, earliest: int, stop: int, cost: float) -> list[Alignment] | None:
        """One for each side. None if only a stretch that starts before `earliest` costs so little."""
        reach = self._reach
        while self._costs(start := max(earliest, stop - reach), stop)[-1] > cost * _SAME_COST:
            if start == earliest:
                return None
            reach *= 2
        return [self._measure.stretch_to(*side, start, stop) for side in self._sides]

    def matches(self, number: int, barred: tuple[int, int] = (0, 0)) -> Iterator[Match]:
        """Each is the best stretch that lies wholly in what the earlier ones, and the `barred` stretch, have left."""
        costs = self.profile.copy()
        borders = [0, barred[1]]
        trimmed = self._measure.trimmed
        costs[max(0, barred[0] - 2 * trimmed) : barred[1]] = np.inf
        while costs[last := int(costs.argmin())] < np.inf:
            earliest = max(border for border in borders if border <= last)
            if (paths := self._paths(earliest, last + 1, costs[last])) is None:
                # Its stretch ran into an earlier match, so the costs after that one are found again.
                stale = costs[earliest : last + max(self._reach, 3 * (last - earliest))]
                np.maximum(stale, self._costs(earliest, earliest + len(stale)), out=stale)
                continue
            first = min(int(each.path[0, 1]) for each in paths)
            end = last + 1 + 2 * trimmed
            costs[max(0, first - 2 * trimmed) : end] = np.inf
            borders.append(end)
            within = [replace(each, path=each.path + np.array([trimmed, trimmed - first])) for each in paths]
            yield Match(number, first, end, Alignment.of_channels(within))


class _ShapeFinder:
    """The matches in one recording when each stretch is first given the query's level and spread.

    No sweep can do that for every stretch, so it is done for overlapping windows, and the best of those are refined.
    """

    def __init__(self, measure: Elastic, query: np.ndarray, recording: np.ndarray, k: int, progress: Progress) -> None:
        self._measure = measure
        self._query = query
        self._recording = recording
        self._k = k
        n, m = query.shape[1], recording.shape[1]
        self._starts = np.arange(0, max(1, m - n + 1), max(1, n // 4))
        # A faster copy fills only the middle of a window, so the middle alone is tried as well.
        self._margins = 0, n // 4
        self._lowest = np.array([self._lowest_by_window(*stage) for stage in stages(self._margins, progress)])
        self.profile = np.interp(np.arange(2 * measure.trimmed, m), self._starts + n - 1, self._lowest.min(axis=0))

    def _lowest_by_window(self, margin: int, progress: Progress) -> np.ndarray:
        channels, n = self._query.shape
        lowest = []
        batches = min(len(self._starts), 1 + 2 * n * len(self._starts) // _POINTS_AT_ONCE)
        for starts, report in stages(np.array_split(self._starts, batches), progress):
            points = (starts[:, None] + np.arange(2 * n) - n // 2).clip(0, self._recording.shape[1] - 1)
            around = self._recording[:, points]
            laid_out = self._like_query(around, around[..., n // 2 + margin : n // 2 + n - margin], margin)
            costs = _Finder(self._measure, self._query, laid_out.reshape(channels, -1), report).profile
            lowest.append(
                np.pad(costs, (2 * self._measure.trimmed, 0), "edge").reshape(len(starts), -1)[:, n:].min(axis=1)
            )
        return np.concatenate(lowest)

    def _like_query(self, values: np.ndarray, judged_by: np.ndarray, margin: int = 0) -> np.ndarray:
        """Moved and scaled so that `judged_by` is like the query without so many points at each end."""
        query = self._query[:, margin : self._query.shape[1] - margin]
        level, spread = (each(query, axis=1).reshape(-1, *[1] * (values.ndim - 1)) for each in (np.mean, np.std))
        own = (judged_by - judged_by[..., :1]).std(axis=-1, keepdims=True)
        return level + spread * (values - judged_by.mean(axis=-1, keepdims=True)) / np.where(own, own, np.inf)

    def _refined(self, number: int, start: int, margin: int) -> Match:
        n = self._query.shape[1]
        first = max(0, start - n)
        end = start + n
        around = self._recording[:, first : start + 2 * n]
        for _ in range(_REFINEMENTS):
            scaled = self._like_query(
                around, self._recording[:, min(start + margin, self._recording.shape[1] - 1) : end - margin], margin
            )
            found = next(_Finder(self._measure, self._query, scaled).matches(number))
            start = first + found.start
            end = first + found.end
            margin = 0
        stretch = self._recording[:, start:end]
        return Match(
            number, start, end, self._measure.align(self._query, self._like_query(stretch, stretch), time_axis=-1)
        )

    def matches(self, number: int, barred: tuple[int, int] = (0, 0)) -> Iterator[Match]:
        tried: list[Match] = []
        n = self._query.shape[1]
        is_seen = np.zeros(len(self._starts), bool)
        for window in np.argsort(self._lowest.min(axis=0), kind="stable"):
            if len(tried) < 3 * self._k + 10 and not is_seen[window]:
                both = [self._refined(number, int(self._starts[window]), margin) for margin in self._margins]
                tried.append(min(both, key=attrgetter("distance")))
                is_seen |= np.abs(self._starts - self._starts[window]) < n / 2
        taken = [barred]
        for match in sorted(tried, key=attrgetter("distance")):
            if all(match.end <= start or end <= match.start for start, end in taken):
                taken.append((match.start, match.end))
                yield match


class HoldsSeries(Protocol):
    """A dataset."""

    @property
    def collection(self) -> Collection: ...


def _recordings(given: Any, channels: int, time_axis: int | None) -> list[np.ndarray]:
    """A list or a dataset holds several; an array is one."""
    if hasattr(given, "collection"):
        return list(given.collection)
    if isinstance(given, list | tuple) and given and np.ndim(given[0]) == (1 if channels == 1 else 2):
        return [as_series(each, f"Recording {k}", time_axis, MAX_RECORDING) for k, each in enumerate(given)]
    return [as_series(given, "The recording", time_axis, MAX_RECORDING)]


@within_memory
def search(
    query: OneSeries,
    recording: ManySeries | HoldsSeries,
    measure: MeasureLike = "dtw",
    k: int = 5,
    *,
    normalise: bool = False,
    without: tuple[int, int, int] | None = None,
    time_axis: int | None = None,
    progress: Progress = None,
) -> Matches:
    """The k stretches of a recording that are nearest to the query, at any speed and without overlaps.

    Parameters
    ----------
    query : array-like
        One series: 1-D, or (channels, time).
    recording : array-like or Dataset
        One long series, or a list of them.
    measure : Measure, str or callable
        One that warps, without a window.
    k : int
        The number of matches. There are fewer if they use up the recording.
    normalise : bool
        Ignore each stretch's level and scale. The matches are then good, but not surely the best.
    without : tuple of int, optional
        A stretch that is barred, such as the query's own: the number of a recording, its start and its end.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    Matches
        With `.starts`, `.ends` and `.distances`, the best first.

    Examples
    --------
    >>> found = tsviz.search([1, 5, 1], [0, 0, 1, 5, 5, 1, 0, 0], k=1)
    >>> found.distances.tolist(), found.starts.tolist(), found.ends.tolist()
    ([0.0], [2], [6])
    """
    measure = as_measure(measure)
    query = as_series(query, "The query", time_axis)
    require_whole("k", k, 1)
    if not isinstance(measure, Elastic):
        raise InputError(
            f"{measure.name} has no path of its own to search by. Use a measure such as DTW, MPDTW or MSM."
        )
    if measure.window < 1:
        raise InputError(f"A match may have any speed, so a search takes no window. Set {measure.name}'s to 1.")
    found, profiles = [], []
    for (number, each), report in stages(list(enumerate(_recordings(recording, len(query), time_axis))), progress):
        measure.require(len(query), len(each), min(query.shape[1], each.shape[1]))
        finder = _ShapeFinder(measure, query, each, k, report) if normalise else _Finder(measure, query, each, report)
        found.append(finder.matches(number, without[1:] if without and without[0] == number else (0, 0)))
        profiles.append(np.pad(finder.profile, (2 * measure.trimmed, 0), constant_values=np.inf))
    return Matches(measure, list(islice(merge(*found, key=attrgetter("distance")), k)), profiles)
