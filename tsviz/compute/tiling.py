"""Cutting a matrix into parts that fit in bounded memory and finish soon enough to cancel."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from tsviz.compute import cache
from tsviz.compute.threads import run_tasks, thread_count
from tsviz.conversion import as_collection
from tsviz.engine.layout import TOO_FEW_FOR_WIDE, WIDE
from tsviz.measures import Measure, as_measure
from tsviz.measures.base import Scorer
from tsviz.progress import Progress
from tsviz.series import Collection

CELLS_A_SECOND = 1e10  # on one ordinary core, for estimates only
PART_WORK = 1e9
_PART_ENTRIES = 1 << 17
_PANEL_NUMBERS = 1 << 20
_PANEL_SERIES = 2048
_WORTH_A_THREAD = 5e6
_WORTH_CACHING = 5e7
_PAIR_OVERHEAD = 30

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    """Queries against candidates under one measure. With `within`, both are one collection."""

    measure: Measure
    queries: Collection
    candidates: Collection
    within: bool

    @staticmethod
    def of(queries: Any, candidates: Any, measure: Any, time_axis: int | None = None) -> "Job":
        first = as_collection(queries, "X", time_axis)
        second = first if candidates is None else as_collection(candidates, "Y", time_axis)
        job = Job(as_measure(measure), first, second, candidates is None)
        job.measure.require(first.channels, second.channels, min(first.lengths.min(), second.lengths.min()))
        return job

    @property
    def pair_work(self) -> float:
        n, m = (each.offsets[-1] / len(each) for each in (self.queries, self.candidates))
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


class _Panel:
    """Some candidates, described by the first part that needs them and freed with the last."""

    def __init__(self, describe: Callable[[], Scorer]) -> None:
        self._describe, self._lock = describe, threading.Lock()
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
    panel: _Panel


def _cuts(count: int, most: float, multiple: int = 1) -> list[tuple[int, int]]:
    pieces = math.ceil(count / max(1, int(most)))
    size = math.ceil(count / pieces / multiple) * multiple
    return [(start, min(count, start + size)) for start in range(0, count, size)]


def run_parts(
    job: Job,
    orders: tuple[np.ndarray, np.ndarray],
    function: Callable[[Part], Result],
    progress: Progress,
    threads: int | None,
    *,
    upper_half: bool = False,
    one_by_one: bool = False,
) -> Iterator[Result]:
    """Apply `function` to parts that cover the matrix, whose rows and columns are taken in `orders`."""
    rows, columns = orders
    threads = thread_count(threads) if job.is_worth_threads and job.measure.thread_safe else 1
    width, pair_work = len(WIDE[1]), job.pair_work
    query_room, panel_room = (
        _PANEL_NUMBERS / (each.channels * job.measure.planes() * each.lengths.max())
        for each in (job.queries, job.candidates)
    )
    panel_size = min(
        _PANEL_SERIES,
        max(panel_room, min(width, 8 * panel_room)),
        max(PART_WORK / pair_work, min(width, 20 * PART_WORK / pair_work)),
    )
    if len(rows) < 4 * threads:  # too few queries to share out, so the threads share the candidates
        panel_size = min(panel_size, max(width, math.ceil(len(columns) / threads)))
    panels = _cuts(len(columns), panel_size, width if panel_size >= width else 1)
    left, right = panels[-1]
    if right < 3 * width and 0 < (spare := (right - left) % width) <= TOO_FEW_FOR_WIDE < right - left:
        panels[-1:] = (left, right - spare), (right - spare, right)  # or a large share of all lanes would idle
    panel_size = panels[0][1]
    shares = (
        1 if threads == 1 else threads * min(8, math.ceil(job.work / threads / _WORTH_A_THREAD / 4)) * (1 + upper_half)
    )
    chunk_size = min(
        query_room,
        _PART_ENTRIES / panel_size,
        PART_WORK / pair_work / panel_size,
        math.ceil(len(rows) * len(panels) / shares),
    )
    chunks = _cuts(len(rows), chunk_size)

    def parts() -> Iterator[Part]:
        for left, right in panels:
            members = columns[left:right]
            panel = _Panel(lambda members=members: job.measure.against(job.candidates.take(members), one_by_one))  # type: ignore[misc]
            yield from (
                Part(rows[top:bottom], members, top - left, panel)
                for top, bottom in chunks
                if not upper_half or top < right
            )

    count = sum(1 for _, right in panels for top, _ in chunks if not upper_half or top < right)
    with closing(run_tasks(function, parts(), threads)) as results:
        for done, result in enumerate(results, 1):
            yield result
            if progress:
                progress(done / count)
