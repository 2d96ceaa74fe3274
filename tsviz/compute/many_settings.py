"""Leave-one-out neighbours under many settings, sharing work between them.

Many distances are the least of some linear functions of a parameter, such as MPDTW's alpha, and so
concave in it. Between two settings whose matrices are roughly known, the straight line is then a lower
bound on every pair, and only the few pairs that it cannot rule out need computing.

Here a *line* is settings that differ only in that parameter, and its *anchors* are those whose matrices are computed.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from tsviz.compute.matrices import fill_matrix
from tsviz.compute.neighbours import find_nearest
from tsviz.compute.threads import run_tasks, thread_count
from tsviz.compute.tiling import PART_WORK, MatrixJob
from tsviz.conversion import as_collection
from tsviz.engine.screening import MOST_ERROR
from tsviz.kinship import spans_of
from tsviz.measures import Measure
from tsviz.progress import Progress, span, stages
from tsviz.series import Collection

_MOST_SERIES = 2000  # beyond this, whole matrices would not be a bounded working set
_LEAST_SETTINGS = 5  # with fewer on one line, its anchors cost more than they save
_MOST_SETTINGS = 32  # of one line, whose anchors' matrices are all held at once
_SETTINGS_BETWEEN_ANCHORS = 10

BySpec = dict[str, np.ndarray]


def nearest_under_each(
    X: Any,
    measures: Sequence[Measure],
    k: int = 1,
    groups: Any = None,
    *,
    progress: Progress = None,
    threads: int | None = None,
) -> np.ndarray:
    """(measures, series, k): each series' nearest others, exactly as `nearest` would give them."""
    series = as_collection(X)
    distinct = list({measure.spec: measure for measure in measures}.values())
    codes = spans_of(groups, len(series))

    def find(job: MatrixJob, progress: Progress, threads: int | None, floors: np.ndarray | None = None) -> np.ndarray:
        return find_nearest(job, k, codes, progress, threads, floors)[0]

    lines = _concave_lines(distinct, series)
    lined = {measure.spec for _, line in lines for measure in line}
    share = len(lined) / len(distinct)
    found: BySpec = {}
    for (name, line), report in stages(lines, span(progress, 0, share)):
        found |= _along(series, name, line, find, report, threads)
    rest = [measure for measure in distinct if measure.spec not in lined]
    found |= _under_each(series, rest, find, span(progress, share, 1), threads)
    return np.array([found[measure.spec] for measure in measures])


def _under_each(
    series: Collection,
    measures: list[Measure],
    function: Callable[[MatrixJob, Progress, int | None], np.ndarray],
    progress: Progress,
    threads: int | None,
) -> BySpec:
    """Small jobs run side by side on a thread each, since one alone would not keep the cores busy."""
    jobs = [MatrixJob.of(series, None, measure) for measure in measures]
    threads = thread_count(threads)
    works = [job.work for job in jobs if job.is_worth_threads]
    if len(works) < 2 * threads or max(works) > PART_WORK or not all(each.thread_safe for each in measures):
        return {job.measure.spec: function(job, report, threads) for job, report in stages(jobs, progress)}
    with closing(run_tasks(lambda job: (job.measure.spec, function(job, None, 1)), jobs, threads)) as results:
        return dict(next(results) for _ in stages(jobs, progress))


def _concave_lines(measures: list[Measure], series: Collection) -> list[tuple[str, list[Measure]]]:
    """Runs of measures that differ only in one concave parameter, in its order and under its name."""
    lines = defaultdict(list)
    for measure in measures if 1 < len(series) <= _MOST_SERIES else ():
        names = [name for name, parameter in measure.parameters().items() if parameter.concave]
        if names and measure.is_built_in() and (measure.joins_channels or series.channels == 1):
            name = max(names, key=lambda name: len({getattr(other, name, None) for other in measures}))
            lines[name, measure.replace(**{name: 0})].append(measure)
    runs = [
        (name, sorted(line, key=attrgetter(name))[start : start + _MOST_SETTINGS])
        for (name, _), line in lines.items()
        for start in range(0, len(line), _MOST_SETTINGS)
    ]
    return [(name, run) for name, run in runs if len(run) >= _LEAST_SETTINGS]


def _along(
    series: Collection,
    name: str,
    line: list[Measure],
    find: Callable[..., np.ndarray],
    progress: Progress,
    threads: int | None,
) -> BySpec:
    # Distances bend most near zero, so the second setting is an anchor too.
    places = np.linspace(1, len(line) - 1, 2 + (len(line) - 3) // _SETTINGS_BETWEEN_ANCHORS).round().astype(int)
    anchors = [line[place] for place in (0, *places)]
    value_of = attrgetter(name)
    known = _under_each(series, anchors, partial(fill_matrix, dtype="float32"), span(progress, 0, 0.6), threads)

    def between(job: MatrixJob, progress: Progress, threads: int | None) -> np.ndarray:
        value = value_of(job.measure)
        above = min(bisect(anchors, value, key=value_of), len(anchors) - 1)
        low, high = anchors[above - 1 : above + 1]
        share = (value - value_of(low)) / (value_of(high) - value_of(low))
        floors = (known[low.spec] * (1 - share) + known[high.spec] * share) * (1 - MOST_ERROR)
        return find(job, progress, threads, floors)

    return _under_each(series, line, between, span(progress, 0.6, 1), threads)
