"""Running small tasks on a shared pool. Kernels release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import islice

from tsviz.errors import InputError, require_whole


def thread_count(threads: int | None = None) -> int:
    """As asked, or `TSVIZ_THREADS`, or every core that this process may use."""
    if threads is not None:
        require_whole("threads", threads, 1)
        return threads
    if text := os.environ.get("TSVIZ_THREADS"):
        if not text.isdecimal() or not int(text):
            raise InputError(f"TSVIZ_THREADS must be a whole number, 1 or more, not {text!r}.")
        return int(text)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(threads: int, _process: int) -> ThreadPoolExecutor:
    """One pool for all callers, so that many visitors share the cores. A forked child gets its own."""
    return ThreadPoolExecutor(threads, "tsviz")


def run_tasks[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> Generator[Result]:
    """Results as they finish. Few tasks are queued at once, so closing the iterator stops the work."""
    if threads == 1:
        yield from map(function, tasks)
        return
    pool = _pool(threads, os.getpid())
    waiting = iter(tasks)
    running: set[Future[Result]] = set()
    finished: deque[Future[Result]] = deque()
    try:
        while True:
            running.update(pool.submit(function, task) for task in islice(waiting, 2 * threads - len(running)))
            while finished:
                yield finished.popleft().result()
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            finished.extend(done)
    finally:
        for future in running:
            future.cancel()
