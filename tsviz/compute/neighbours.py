"""Nearest neighbours, pruned, without ever holding the whole matrix."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tsviz.compute.tiling import MatrixJob, Part, run_parts
from tsviz.conversion import ManySeries
from tsviz.engine.layout import TILES
from tsviz.engine.lockstep import distances_to_ranges
from tsviz.engine.many_pairs import Wanted
from tsviz.errors import InputError, require_whole, within_memory
from tsviz.kinship import fewest_outsiders, related, spans_of
from tsviz.measures import MeasureLike
from tsviz.progress import Progress
from tsviz.results import Result, Row, rows_of
from tsviz.series import Collection, digest_of
from tsviz.wording import counted

_SKETCH_POINTS = 16
_WORTH_PRUNING = 1500


@dataclass(frozen=True, eq=False)
class Neighbours(Result):
    """(queries, k), nearest first; of equally near series, the earlier comes first."""

    indices: np.ndarray
    distances: np.ndarray
    seconds: float  # what the search took when it was computed, even if this came from the cache

    def rows(self) -> list[Row]:
        queries, ranks = np.indices(self.indices.shape).reshape(2, -1)
        found = {"neighbour": self.indices.ravel(), "distance": self.distances.ravel()}
        return rows_of({"series": queries, "rank": ranks + 1} | found)

    def sentence(self) -> str:
        count, k = self.indices.shape
        return f"The {counted(k, 'nearest neighbour')} of each of {count:,} series."


@within_memory
def nearest(
    X: ManySeries,
    Y: ManySeries | None,
    measure: MeasureLike,
    k: int = 1,
    *,
    groups: ArrayLike | None = None,
    time_axis: int | None = None,
    progress: Progress = None,
    threads: int | None = None,
) -> Neighbours:
    """The k series of Y nearest to each series of X.

    Parameters
    ----------
    X : array-like
        (series, time), (series, channels, time), or a list of series of any lengths.
    Y : array-like or None
        The series to look among, or None for the others of X.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    k : int
        The number of neighbours.
    groups : array-like, optional
        With Y=None, a group for each series. Neighbours then come only from other groups.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.
    threads : int, optional
        By default `TSVIZ_THREADS`, or else all cores.

    Returns
    -------
    Neighbours
        With `.indices` and `.distances`: a row for each series of X, the nearest first.

    Examples
    --------
    >>> found = tsviz.nearest([[0, 1, 2]], [[5, 5, 5], [0, 1, 3], [0, 1, 4]], "dtw", k=2)
    >>> found.indices.tolist(), found.distances.tolist()
    ([[1, 2]], [[1.0, 4.0]])
    """
    job = MatrixJob.of(X, Y, measure, time_axis)
    require_whole("k", k, 1)
    if groups is not None and (not job.within or np.shape(groups) not in ((len(job.queries),), (len(job.queries), 2))):
        raise InputError("groups needs Y=None, and one group for each series of X.")
    codes = spans_of(groups, len(job.queries))

    def compute() -> list[np.ndarray]:
        began = time.perf_counter()
        return [*find_nearest(job, k, codes, progress, threads), np.array(time.perf_counter() - began)]

    key = "nearest", int(k), groups is None or digest_of(codes)
    indices, distances, seconds = job.cached(key, len(job.queries) * k, compute)
    return Neighbours(indices, distances, float(seconds))


def nearest_in_matrix(distances: np.ndarray, k: int, groups: np.ndarray) -> np.ndarray:
    """Each series' k nearest from other groups, given the matrix of a collection against itself."""
    return smallest(np.where(related(groups[:, None], groups), np.inf, distances), k)


def smallest(distances: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's k smallest entries, the earlier first among equals."""
    return distances.argmin(axis=1)[:, None] if k == 1 else np.argsort(distances, axis=1, kind="stable")[:, :k]


def sketch(series: Collection) -> np.ndarray:
    """A few values a series, whose Euclidean distance hints at which series are near."""
    places = series.offsets[:-1, None] + (
        series.lengths[:, None] * (np.arange(_SKETCH_POINTS) + 0.5) / _SKETCH_POINTS
    ).astype(np.intp)
    return np.hstack([channel[places] for channel in series.values[:4]])


def _alike_together(sketches: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Order series so that those in one block resemble each other, and so are all pruned at once."""
    width = TILES["float32"].width
    if len(members) <= width:
        return members
    points = sketches[members]
    first = points[((points - points.mean(axis=0)) ** 2).sum(axis=1).argmax()]
    second = points[((points - first) ** 2).sum(axis=1).argmax()]
    members = members[np.argsort((points * (second - first)).sum(axis=1))]
    middle = -(-len(members) // (2 * width)) * width
    return np.concatenate([_alike_together(sketches, half) for half in (members[:middle], members[middle:])])


def require_choices(k: int, choices: int) -> None:
    if k > choices:
        raise InputError(f"k is {k}, but there are only {choices} series to choose from. Lower k or add series.")


def find_nearest(
    job: MatrixJob,
    k: int,
    groups: np.ndarray,
    progress: Progress,
    threads: int | None,
    floors: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Indices and distances. `groups` count within one collection; `floors` are lower bounds on the whole matrix."""
    require_choices(k, fewest_outsiders(groups) if job.within else len(job.candidates))
    count = len(job.queries)
    indices = np.full((count, k), len(job.candidates))
    distances = np.full((count, k), np.inf)
    columns = np.argsort(job.candidates.lengths, kind="stable")
    prune = job.measure.prunes and (floors is not None or job.pair_work > _WORTH_PRUNING)
    guess = prune and floors is None
    if guess:
        query_sketches = sketch(job.queries)
        sketches = sketch(job.candidates)
        columns = _alike_together(sketches, columns) if job.candidates.length else columns

    def find(part: Part) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        wanted = Wanted()
        barred = related(groups[part.rows, None], groups[part.columns]) if job.within else None
        if prune:
            wanted = Wanted(
                nearest=k,
                cutoffs=distances[part.rows, -1],  # what other parts have found so far
                guesses=distances_to_ranges(query_sketches[part.rows], sketches[None, part.columns]) if guess else None,
                floors=None if floors is None else floors[np.ix_(part.rows, part.columns)],
                barred=barred,
            )
        scores = part.candidates.scorer()(job.queries.take(part.rows), wanted)
        order = np.argsort(part.columns)
        if barred is not None:
            scores[barred] = np.inf
        scores = scores.take(order, axis=1)
        best = smallest(scores, k)
        return part.rows, part.columns[order][best], np.take_along_axis(scores, best, 1)

    orders = np.argsort(job.queries.lengths, kind="stable"), columns
    dtype = "float32" if guess else "float64"
    for rows, *found in run_parts(job, orders, find, progress, threads, dtype=dtype, one_by_one=floors is not None):
        both = np.hstack((indices[rows], found[0])), np.hstack((distances[rows], found[1]))
        best = np.lexsort(both)[:, :k]
        indices[rows], distances[rows] = (np.take_along_axis(each, best, 1) for each in both)
    return indices, distances
