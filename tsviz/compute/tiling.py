"""Cutting a matrix into parts that fit in bounded memory and finish soon enough to cancel."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from tsviz.compute import cache
from tsviz.compute.threads import run_tasks, thread_count
from tsviz.conversion import as_collection
from tsviz.engine.layout import TILES, Tiles
from tsviz.errors import InputError
from tsviz.measures import Measure, as_measure
from tsviz.measures.base import Scorer
from tsviz.progress import Progress
from tsviz.series import MAX_POINTS, Collection

CELLS_A_SECOND = 1e10  # on one ordinary core, for estimates only
PART_WORK = 1e9
_PART_ENTRIES = 1 << 17
_GROUP_NUMBERS = 1 << 20
_GROUP_SERIES = 2048
_WORTH_A_THREAD = 5e6
_WORTH_CACHING = 5e7
_PAIR_OVERHEAD = 30
_LENGTH_RATIO = 4  # within one class of lengths

Span = tuple[int, int]


@dataclass(frozen=True)
class MatrixJob:
    """Queries against candidates under one measure. With `within`, both are one collection."""

    measure: Measure
    queries: Collection
    candidates: Collection
    within: bool

    @staticmethod
    def of(queries: Any, candidates: Any, measure: Any, time_axis: int | None = None) -> MatrixJob:
        first = as_collection(queries, "X", time_axis)
        second = first if candidates is None else as_collection(candidates, "Y", time_axis)
        job = MatrixJob(as_measure(measure), first, second, candidates is None)
        job.measure.require(first.channels, second.channels, min(first.lengths.min(), second.lengths.min()))
        if (longest := max(first.lengths.max(), second.lengths.max())) > MAX_POINTS:
            raise InputError(f"A series has {longest:,} points; the limit is {MAX_POINTS:,}. Resample or cut it.")
        return job

    @property
    def pair_work(self) -> float:
        return self.work_at(*(each.offsets[-1] / len(each) for each in (self.queries, self.candidates)))

    def work_at(self, n: float, m: float) -> float:
        """Of one pair of these lengths."""
        return self.measure.work(n, m) * self.queries.channels + _PAIR_OVERHEAD

    @property
    def work(self) -> float:
        return self.pair_work * len(self.queries) * len(self.candidates)

    @property
    def is_worth_threads(self) -> bool:
        return self.work >= 2 * _WORTH_A_THREAD

    def cached(self, what: object, entries: int, compute: Callable[[], cache.Arrays]) -> cache.Arrays:
        """Use the cache where that beats computing. A user's own measure may change unseen, so it is never cached."""
        if not self.measure.is_built_in() or self.work < max(_WORTH_CACHING, 3000 * entries):
            return compute()
        return cache.remember(
            (what, self.measure.spec, self.queries.digest(), self.within or self.candidates.digest()), compute
        )


class _CandidateGroup:
    """Some candidates, described by the first part that needs them and freed with the last."""

    def __init__(self, describe: Callable[[], Scorer]) -> None:
        self._describe = describe
        self._lock = threading.Lock()
        self._scorer: Scorer | None = None

    def scorer(self) -> Scorer:
        with self._lock:
            self._scorer = self._scorer or self._describe()
            return self._scorer


@dataclass(frozen=True)
class Part:
    rows: np.ndarray
    columns: np.ndarray
    from_column: int  # where the diagonal of the ordered matrix crosses the first row
    candidates: _CandidateGroup


def _cuts(start: int, stop: int, most: float, multiple: int = 1) -> list[Span]:
    pieces = math.ceil((stop - start) / max(1, int(most)))
    size = math.ceil((stop - start) / pieces / multiple) * multiple
    return [(first, min(stop, first + size)) for first in range(start, stop, size)]


def _length_classes(lengths: np.ndarray) -> list[Span]:
    """Runs of these rising lengths that are cut to one size, so that one long series does not shrink all parts."""
    starts = [0]
    while starts[-1] < len(lengths):
        starts.append(int(np.searchsorted(lengths, _LENGTH_RATIO * lengths[starts[-1]], "right")))
    return list(pairwise(starts))


def _room(job: MatrixJob, lengths: np.ndarray) -> float:
    """For how many series of these lengths the features may be held at once."""
    return _GROUP_NUMBERS / (job.queries.channels * job.measure.planes() * lengths[-1])


def _candidate_groups(job: MatrixJob, lengths: np.ndarray, span: Span, tiles: Tiles, threads: int) -> list[Span]:
    lengths = lengths[slice(*span)]
    width = tiles.width
    room = _room(job, lengths)
    affordable = PART_WORK / job.work_at(job.queries.lengths.mean(), lengths.mean())
    size = min(_GROUP_SERIES, max(room, min(width, 8 * room)), max(affordable, min(width, 20 * affordable)))
    if len(job.queries) < 4 * threads:  # too few queries to share out, so the threads share the candidates
        size = min(size, max(width, math.ceil(len(lengths) / threads)))
    groups = _cuts(*span, size, width if size >= width else 1)
    left, right = groups[-1]
    if len(lengths) < 3 * width and 0 < (spare := (right - left) % width) <= tiles.too_few_for_wide < right - left:
        groups[-1:] = (left, right - spare), (right - spare, right)  # or a large share of all lanes would idle
    return groups


def _layout(
    job: MatrixJob, orders: tuple[np.ndarray, np.ndarray], tiles: Tiles, threads: int, upper_half: bool
) -> Iterator[tuple[Span, list[Span]]]:
    """Each group of columns, with the chunks of rows that are scored against it."""
    row_lengths = job.queries.lengths[orders[0]]
    column_lengths = job.candidates.lengths[orders[1]]
    turns = min(8, math.ceil(job.work / threads / _WORTH_A_THREAD / 4)) * (1 + upper_half)
    shares = 1 if threads == 1 else threads * turns
    for span in _length_classes(column_lengths):
        groups = _candidate_groups(job, column_lengths, span, tiles, threads)
        chunks = []
        size = groups[0][1] - groups[0][0]
        length = column_lengths[slice(*span)].mean()
        for top, bottom in _length_classes(row_lengths):
            lengths = row_lengths[top:bottom]
            affordable = min(_PART_ENTRIES, PART_WORK / job.work_at(lengths.mean(), length)) / size
            share = math.ceil(len(lengths) * len(groups) / shares)
            chunks += _cuts(top, bottom, min(_room(job, lengths), affordable, share))
        for group in groups:
            yield group, [chunk for chunk in chunks if not upper_half or chunk[0] < group[1]]


def run_parts[Result](
    job: MatrixJob,
    orders: tuple[np.ndarray, np.ndarray],
    function: Callable[[Part], Result],
    progress: Progress,
    threads: int | None,
    *,
    dtype: str,
    upper_half: bool = False,
    one_by_one: bool = False,
) -> Iterator[Result]:
    """Apply `function` to parts that cover the matrix. `orders` take its rows and columns by rising length."""
    rows, columns = orders
    threads = thread_count(threads) if job.is_worth_threads and job.measure.thread_safe else 1
    layout = list(_layout(job, orders, TILES[dtype], threads, upper_half))

    def describe(members: np.ndarray) -> Scorer:
        return job.measure.against(job.candidates.take(members), one_by_one)

    def parts() -> Iterator[Part]:
        for (left, right), chunks in layout:
            members = columns[left:right]
            group = _CandidateGroup(partial(describe, members))
            yield from (Part(rows[top:bottom], members, top - left, group) for top, bottom in chunks)

    count = sum(len(chunks) for _, chunks in layout)
    with closing(run_tasks(function, parts(), threads)) as results:
        for done, result in enumerate(results, 1):
            yield result
            if progress:
                progress(done / count)
