"""Distance matrices."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from tsviz.compute.tiling import MatrixJob, Part, run_parts
from tsviz.conversion import ManySeries
from tsviz.engine.layout import TILES
from tsviz.engine.many_pairs import Wanted, scatter
from tsviz.errors import InputError, within_memory
from tsviz.measures import MeasureLike
from tsviz.progress import Progress

MAX_ENTRIES = 1_000_000_000


@within_memory
def pairwise(
    X: ManySeries,
    Y: ManySeries | None = None,
    measure: MeasureLike | None = None,
    *,
    dtype: DTypeLike = "float64",
    time_axis: int | None = None,
    progress: Progress = None,
    threads: int | None = None,
) -> np.ndarray:
    """The distance from each series of X to each of Y.

    Parameters
    ----------
    X : array-like
        (series, time), (series, channels, time), or a list of series of any lengths.
    Y : array-like or None
        More series, or None for those of X.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    dtype : {"float64", "float32"}
        float32 is about twice as fast, and right to about five digits.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.
    threads : int, optional
        By default `TSVIZ_THREADS`, or else all cores.

    Returns
    -------
    ndarray
        A row for each series of X, and a column for each of Y.

    Examples
    --------
    >>> tsviz.pairwise([[0, 1, 2], [0, 2, 4]], None, "dtw").tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    if measure is None:
        raise InputError(
            "pairwise needs a measure: pairwise(X, Y, measure), or pairwise(X, None, measure) for X against itself."
        )
    job = MatrixJob.of(X, Y, measure, time_axis)
    dtype = _precision(dtype)
    shape = len(job.queries), len(job.candidates)
    if shape[0] * shape[1] > MAX_ENTRIES:
        raise InputError(
            f"A {shape[0]:,} by {shape[1]:,} matrix is past the limit of {MAX_ENTRIES:,} entries. "
            "Use tsviz.nearest, or a sample."
        )
    fill = partial(fill_matrix, job, progress, threads, dtype, kept_as=dtype)
    return job.cached(("matrix", dtype), shape[0] * shape[1], lambda: [fill()])[0]


@within_memory
def rough_matrix(X: Any, Y: Any, measure: Any, progress: Progress = None) -> np.ndarray:
    """As `pairwise`, to about five digits but with the range of float64. That is enough to draw or to weigh by."""
    job = MatrixJob.of(X, Y, measure)
    entries = len(job.queries) * len(job.candidates)
    return job.cached("rough", entries, lambda: [fill_matrix(job, progress, None, "float32")])[0]


def _precision(dtype: Any) -> str:
    with suppress(TypeError):
        if (name := np.dtype(dtype).name) in TILES:
            return name
    raise InputError(f'dtype must be "float64" or "float32", not {dtype!r}.')


def _require_float32(distances: np.ndarray) -> None:
    """The others would silently become 0 or infinity."""
    limits = np.finfo(np.float32)
    outside = distances[(distances > limits.max) | (distances < limits.tiny)]
    if ((outside > 0) & (outside < np.inf)).any():
        raise InputError("Some distances are too large or small for float32. Use float64, or normalise the series.")


def fill_matrix(
    job: MatrixJob, progress: Progress, threads: int | None, dtype: str = "float64", kept_as: str = "float64"
) -> np.ndarray:
    out = np.empty((len(job.queries), len(job.candidates)), kept_as)
    mirrored = job.within and job.measure.symmetric

    def fill(part: Part) -> None:
        wanted = Wanted(part.from_column if mirrored else None, dtype=dtype)
        distances = part.candidates.scorer()(job.queries.take(part.rows), wanted)
        if kept_as == "float32":
            _require_float32(distances)
        from_column = part.from_column if mirrored else -len(part.rows)
        scatter(np.ascontiguousarray(distances), part.rows, part.columns, from_column, mirrored, out)

    # Series of like length share a block, so that few lanes idle.
    rows, columns = (np.argsort(each.lengths, kind="stable") for each in (job.queries, job.candidates))
    for _ in run_parts(job, (rows, columns), fill, progress, threads, dtype=dtype, upper_half=mirrored):
        pass  # each part writes its own entries
    return out
