"""One series that stands for many: their average along a measure's paths, so that peaks stay sharp."""

import warnings

import numpy as np

from tsviz.compute.matrices import rough_matrix
from tsviz.compute.threads import run_tasks, thread_count
from tsviz.compute.tiling import MatrixJob
from tsviz.conversion import ManySeries
from tsviz.errors import within_memory
from tsviz.measures import Measure, MeasureLike
from tsviz.measures.elastic import Elastic
from tsviz.progress import Progress, span, stages
from tsviz.series import Collection

MOST_CANDIDATES, MOST_JUDGES = 64, 512  # for a medoid
# Small batches and long first steps carry the average out of the poor optima where passes over all series get stuck.
BATCHES = 100
BATCH_SIZE = 3
STEPS = (1.6, 0.15)
MOST_PASSES = 10
LEAST_GAIN = 5e-4
_WORTH_A_THREAD = 1e6


def _evenly(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def medoid(series: Collection, measure: Measure, most: int = MOST_CANDIDATES, judges: int = MOST_JUDGES) -> int:
    """The series nearest to the others; of many, the best of some against some."""
    candidates = _evenly(len(series), most)
    distances = rough_matrix(series.take(candidates), series.take(_evenly(len(series), judges)), measure)
    return int(candidates[distances.sum(axis=1).argmin()])


def _matched_mean(centre: np.ndarray, parts: list[Collection], measure: Elastic) -> tuple[float, np.ndarray]:
    """The centre's summed distance to the series, and for each of its points the mean of the values matched with it."""
    x = Collection.single(centre)
    length = centre.shape[1]

    def gather(place: int) -> tuple[int, float, np.ndarray]:
        distances, in_centre, in_part = measure.matches(x, parts[place])
        sums = [np.bincount(in_centre, channel[in_part], length) for channel in parts[place].values]
        return place, distances.sum(), np.array([np.bincount(in_centre, minlength=length), *sums])

    threads = min(len(parts), thread_count())
    _, costs, gathered = zip(*sorted(run_tasks(gather, range(len(parts)), threads)), strict=True)
    totals = np.sum(gathered, axis=0)
    return sum(costs), np.divide(totals[1:], totals[0], out=centre.copy(), where=totals[0] > 0)


def _elastic_average(series: Collection, measure: Elastic, progress: Progress) -> np.ndarray:
    work = MatrixJob(measure, series, series, True).pair_work * len(series)
    count = int(np.clip(work // _WORTH_A_THREAD, 1, min(len(series), 8)))
    parts = [series.take(members) for members in np.array_split(np.arange(len(series)), count)]
    centre = start = series[medoid(series, measure, 8, 16)]
    order = np.resize(np.random.default_rng(0).permutation(len(series)), (BATCHES, min(BATCH_SIZE, len(series))))
    for (batch, step), _ in stages(
        list(zip(order, np.geomspace(*STEPS, BATCHES), strict=True)), span(progress, 0, 0.5)
    ):
        centre = centre + step * (_matched_mean(centre, [series.take(batch)], measure)[1] - centre)
    best = start
    least = np.inf
    for _ in stages(range(MOST_PASSES), span(progress, 0.5, 1)):
        cost, following = _matched_mean(centre, parts, measure)
        best = centre if cost < least else best
        if cost >= least * (1 - LEAST_GAIN):
            break
        least, centre = cost, following
    return best


def typical_shape(series: Collection, measure: Measure, progress: Progress = None) -> np.ndarray:
    """(channels, points): the average if the measure has one, and otherwise the medoid."""
    if not measure.averages or len(series) == 1:
        return series[medoid(series, measure)]
    if not isinstance(measure, Elastic):
        return series.resampled(int(series.lengths.max())).block().mean(axis=0)
    if measure.joins_channels:
        return _elastic_average(series, measure, progress)
    apart = [
        _elastic_average(series.channel(k), measure, report) for k, report in stages(range(series.channels), progress)
    ]
    return Collection.join(apart).resampled(apart[0].shape[1]).block()[:, 0]


@within_memory
def average(
    series: ManySeries, measure: MeasureLike = "dtw", *, time_axis: int | None = None, progress: Progress = None
) -> np.ndarray:
    """One series that is near all of these under `measure`.

    Each of its points is the mean of the values that the measure matches with it, as in DBA (Petitjean, Ketterlin and
    Gançarski, 2011). A measure that has no such average gives the medoid, with a warning.

    Parameters
    ----------
    series : array-like
        (series, time), (series, channels, time), or a list of series of any lengths.
    measure : Measure, str or callable
        Such as `DTW(window=0.1)`, "dtw:window=0.1" or a function of two series.
    time_axis : int, optional
        0 if each series is (time, channels), and -1 if time is last.
    progress : callable, optional
        Called with the share done, from 0 to 1. If it raises, the work stops.

    Returns
    -------
    ndarray
        1-D, or (channels, time).

    Examples
    --------
    >>> tsviz.average([[0, 0, 2, 0], [0, 4, 0, 0]]).max().round(3).item()
    3.0
    """
    job = MatrixJob.of(series, None, measure, time_axis)
    if not job.measure.averages:
        warnings.warn(f"{job.measure.name} has no average, so this is the medoid.", stacklevel=3)
    shape = typical_shape(job.queries, job.measure, progress)
    return np.array(shape[0] if len(shape) == 1 else shape)
