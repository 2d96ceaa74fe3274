"""Nearest neighbours, pruned, without ever holding the whole matrix."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.compute.tiling import Job, Part, run_parts
from tsviz.engine.batch import Wanted
from tsviz.engine.layout import WIDE
from tsviz.engine.lockstep import distances_to_ranges
from tsviz.errors import InputError, require_whole
from tsviz.progress import Progress
from tsviz.series import Collection

_SKETCH_POINTS = 16
_WORTH_PRUNING = 1500


@dataclass(frozen=True, eq=False)
class Neighbours:
    """(queries, k), nearest first; of equally near series, the earlier comes first."""

    indices: np.ndarray
    distances: np.ndarray
    seconds: float  # what the search took when it was computed, even if this came from the cache


def nearest(
    X: Any, Y: Any, measure: Any, k: int = 1, *, progress: Progress = None, threads: int | None = None
) -> Neighbours:
    """The k series of Y nearest to each series of X. With Y=None, the nearest others within X."""
    job = Job.of(X, Y, measure)
    require_whole("k", k, 1)

    def compute() -> list[np.ndarray]:
        began = time.perf_counter()
        return [*search(job, k, progress, threads), np.array(time.perf_counter() - began)]

    indices, distances, seconds = job.cached(("nearest", int(k)), len(job.queries) * k, compute)
    return Neighbours(indices, distances, float(seconds))


def search(
    job: Job, k: int, progress: Progress, threads: int | None, floors: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Indices and distances. `floors` are lower bounds on the whole matrix."""
    if k > (count := len(job.candidates) - job.within):
        raise InputError(f"k is {k}, but there are only {count} series to choose from. Lower k or add series.")
    indices, distances = _search(job, k + job.within, progress, threads, floors)
    if not job.within:
        return indices, distances
    others = np.argsort(indices == np.arange(len(indices))[:, None], axis=1, kind="stable")[:, :k]
    return np.take_along_axis(indices, others, 1), np.take_along_axis(distances, others, 1)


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
    width = len(WIDE[1])
    if len(members) <= width:
        return members
    points = sketches[members]
    first = points[((points - points.mean(axis=0)) ** 2).sum(axis=1).argmax()]
    second = points[((points - first) ** 2).sum(axis=1).argmax()]
    members = members[np.argsort((points * (second - first)).sum(axis=1))]
    middle = -(-len(members) // (2 * width)) * width
    return np.concatenate([_alike_together(sketches, half) for half in (members[:middle], members[middle:])])


def _search(
    job: Job, k: int, progress: Progress, threads: int | None, floors: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    count = len(job.queries)
    indices, distances = np.full((count, k), len(job.candidates)), np.full((count, k), np.inf)
    columns = np.argsort(job.candidates.lengths, kind="stable")
    prune = job.measure.prunes and (floors is not None or job.pair_work > _WORTH_PRUNING)
    guess = prune and floors is None
    if guess:
        query_sketches, sketches = sketch(job.queries), sketch(job.candidates)
        columns = _alike_together(sketches, columns) if job.candidates.length else columns

    def find(part: Part) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        wanted = Wanted()
        if prune:
            wanted = Wanted(
                nearest=k,
                cutoffs=distances[part.rows, -1],  # what other panels have found so far
                guesses=distances_to_ranges(query_sketches[part.rows], sketches[None, part.columns]) if guess else None,
                floors=None if floors is None else floors[np.ix_(part.rows, part.columns)],
            )
        order = np.argsort(part.columns)
        scores = part.panel.scorer()(job.queries.take(part.rows), wanted).take(order, axis=1)
        best = smallest(scores, k)
        return part.rows, part.columns[order][best], np.take_along_axis(scores, best, 1)

    orders = np.argsort(job.queries.lengths, kind="stable"), columns
    for rows, *found in run_parts(job, orders, find, progress, threads, one_by_one=floors is not None):
        both = np.hstack((indices[rows], found[0])), np.hstack((distances[rows], found[1]))
        best = np.lexsort(both)[:, :k]
        indices[rows], distances[rows] = (np.take_along_axis(each, best, 1) for each in both)
    return indices, distances
