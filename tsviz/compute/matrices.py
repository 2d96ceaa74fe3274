"""Distance matrices."""

from collections import deque
from typing import Any

import numpy as np

from tsviz.compute.tiling import Job, Part, run_parts
from tsviz.engine.batch import Wanted, scatter
from tsviz.errors import InputError, within_memory
from tsviz.progress import Progress

MAX_ENTRIES = 1_000_000_000


@within_memory
def pairwise(
    X: Any,
    Y: Any = None,
    measure: Any = None,
    *,
    time_axis: int | None = None,
    progress: Progress = None,
    threads: int | None = None,
) -> np.ndarray:
    """The distance from each series of X to each of Y, or of X itself when Y is None."""
    if measure is None:
        raise InputError(
            "pairwise needs a measure: pairwise(X, Y, measure), or pairwise(X, None, measure) for X against itself."
        )
    job = Job.of(X, Y, measure, time_axis)
    shape = len(job.queries), len(job.candidates)
    if shape[0] * shape[1] > MAX_ENTRIES:
        raise InputError(
            f"A {shape[0]:,} by {shape[1]:,} matrix is past the limit of {MAX_ENTRIES:,} entries. "
            "Use tsviz.nearest, or a sample."
        )
    return job.cached("matrix", shape[0] * shape[1], lambda: [fill_matrix(job, progress, threads)])[0]


def fill_matrix(job: Job, progress: Progress, threads: int | None) -> np.ndarray:
    out, mirrored = np.empty((len(job.queries), len(job.candidates))), job.within and job.measure.symmetric

    def fill(part: Part) -> None:
        distances = part.panel.scorer()(job.queries.take(part.rows), Wanted(part.from_column if mirrored else None))
        from_column = part.from_column if mirrored else -len(part.rows)
        scatter(np.ascontiguousarray(distances), part.rows, part.columns, from_column, mirrored, out)

    # Series of like length share a block, so that few lanes idle.
    rows, columns = (np.argsort(each.lengths, kind="stable") for each in (job.queries, job.candidates))
    deque(run_parts(job, (rows, columns), fill, progress, threads, upper_half=mirrored), maxlen=0)
    return out
