"""Where a query recurs in long recordings, at any speed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np

from tsviz.conversion import as_collection, as_series
from tsviz.errors import InputError, require_whole, within_memory
from tsviz.measures import Alignment, Measure, as_measure, label
from tsviz.measures.elastic import Elastic
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row
from tsviz.wording import brief, counted

_USUAL_REACH = 3  # times the query's length; a longer stretch is found too, after a second look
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
        best = self.matches[0]
        return (
            f"Under {label(self.measure)}, the best of {counted(len(self.matches), 'match', 'matches')} "
            f"is points {best.start:,} to {best.end - 1:,}, at a distance of {brief(best.distance)}."
        )


class _Finder:
    """The matches in one recording. Its points are counted as the measure's features are, without any that it trims."""

    def __init__(self, measure: Elastic, query: np.ndarray, recording: np.ndarray) -> None:
        self._measure, self._reach = measure, _USUAL_REACH * query.shape[1]
        together = measure.joins_channels
        sides = [(query, recording)] if together else zip(query[:, None], recording[:, None], strict=True)
        self._sides = [(measure.free_features(x), measure.free_features(y)) for x, y in sides]
        self.profile = self._costs(0, recording.shape[1] - 2 * measure.trimmed)

    def _costs(self, start: int, stop: int) -> np.ndarray:
        first, *others = (self._measure.costs_by_end(*side, start, stop) for side in self._sides)
        return sum(others, first)

    def _paths(self, earliest: int, stop: int, cost: float) -> list[Alignment] | None:
        """One for each side. None if only a stretch that starts before `earliest` costs so little."""
        reach = self._reach
        while True:
            paths = [self._measure.stretch_to(*side, max(earliest, stop - reach), stop) for side in self._sides]
            if sum(each.distance for each in paths) <= cost * _SAME_COST:
                return paths
            if stop - reach <= earliest:
                return None
            reach *= 4

    def matches(self, number: int) -> Iterator[Match]:
        """Each is the best stretch that lies wholly in what the earlier ones have left."""
        costs, borders, trimmed = self.profile.copy(), [0], self._measure.trimmed
        while costs[last := int(costs.argmin())] < np.inf:
            earliest = max(border for border in borders if border <= last)
            if (paths := self._paths(earliest, last + 1, costs[last])) is None:
                # Its stretch ran into an earlier match, so the costs after that one are found again.
                stale = costs[earliest : last + 1 + self._reach]
                np.maximum(stale, self._costs(earliest, earliest + len(stale)), out=stale)
                continue
            first = min(int(each.path[0, 1]) for each in paths)
            end = last + 1 + 2 * trimmed
            costs[max(0, first - 2 * trimmed) : end] = np.inf
            borders.append(end)
            within = [replace(each, path=each.path + np.array([trimmed, trimmed - first])) for each in paths]
            yield Match(number, first, end, Alignment.of_channels(within))


def _recordings(given: Any, channels: int, time_axis: int | None) -> list[np.ndarray]:
    """A list or a dataset holds several; an array is one."""
    if hasattr(given, "collection"):
        return list(given.collection)
    if isinstance(given, list | tuple) and given and np.ndim(given[0]) == (1 if channels == 1 else 2):
        return list(as_collection(given, "The recordings", time_axis))
    return [as_series(given, "The recording", time_axis)]


@within_memory
def search(
    query: Any,
    recording: Any,
    measure: Any = "dtw",
    k: int = 5,
    *,
    time_axis: int | None = None,
    progress: Progress = None,
) -> Matches:
    """The k stretches of a recording that are nearest to the query, at any speed and without overlaps.

    `recording` may also be a list of recordings, or a dataset. There are fewer matches if they use all of it up.
    """
    measure, query = as_measure(measure), as_series(query, "The query", time_axis)
    require_whole("k", k, 1)
    if not isinstance(measure, Elastic):
        raise InputError(
            f"{measure.name} has no path of its own to search by. Use a measure such as DTW, MPDTW or MSM."
        )
    if measure.window < 1:
        raise InputError(f"A match may have any speed, so a search takes no window. Leave out {measure.name}'s.")
    finders = []
    for each, _ in stages(_recordings(recording, len(query), time_axis), span(progress, 0, 0.9)):
        measure.require(len(query), len(each), min(query.shape[1], each.shape[1]))
        finders.append(_Finder(measure, query, each))
    ranked = merge(*(finder.matches(number) for number, finder in enumerate(finders)), key=attrgetter("distance"))
    profiles = [np.pad(finder.profile, (2 * measure.trimmed, 0), constant_values=np.inf) for finder in finders]
    return Matches(measure, list(islice(ranked, k)), profiles)
