"""Compiling in the background what the app's pages need at their defaults, by running them on a few small series."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import numpy as np

from tsviz import studies
from tsviz.compute import cache, nearest, pairwise
from tsviz.compute.threads import thread_count
from tsviz.data import Dataset, load
from tsviz.engine.jit import on_compile
from tsviz.errors import InputError
from tsviz.measures import MSM, PAPER_MEASURES, Euclidean, Scaled
from tsviz.studies.estimates import seconds_for_pairs

Step = Callable[[], object]
_SERIES, _POINTS = 48, 64  # enough for a search to take the route of real data
_PAUSE_SECONDS = 2  # the first screen is drawn sooner with the interpreter to itself
_started = threading.Lock()
_first_screen_known = threading.Event()
_first_screen_compiling = threading.Event()


def _walks() -> Dataset:
    series = np.random.default_rng(0).normal(size=(_SERIES, _POINTS)).cumsum(axis=1)
    return load(series, labels=np.arange(_SERIES) % 2, normalise=True)


def _cheapest_first(data: Dataset) -> list[Scaled]:
    """The order in which the pages show them."""
    return sorted(PAPER_MEASURES, key=lambda each: seconds_for_pairs(data, [each], 1))


def first_screen(data: Dataset) -> Iterator[Step]:
    for measure in _cheapest_first(data):
        yield partial(studies.compare, data, [measure])


def other_pages(data: Dataset) -> Iterator[Step]:
    yield partial(studies.typical, data)
    yield partial(studies.patterns, data)
    for measure in _cheapest_first(data):
        yield partial(studies.embed, data, [measure])
        yield partial(studies.leaderboard, data, [measure])
        for few in data.collection.take(data.train[:1]), data.collection.take(data.train[:12]):
            yield partial(nearest, few, few, measure.measure)
            yield partial(pairwise, few, few, measure.measure)
        yield partial(studies.noise, data, [measure], levels=[20], repeats=1)
    yield partial(studies.tune, [data])
    yield partial(studies.cluster, data, k=2)
    yield partial(studies.outliers, data)
    yield partial(studies.ballot, data)
    yield partial(studies.recurrences, data)
    yield partial(studies.compare, data, [MSM()])  # Vote's explanations may align by it
    yield partial(pairwise, data.collection, None, Euclidean())


def _run(steps: Iterable[Step]) -> None:
    for step in steps:
        # The program waits for this thread before it ends, since LLVM must not be cut off in the middle.
        if not threading.main_thread().is_alive():
            return
        # A page that meets the same refusal will report it, and the pool takes no work once the program ends.
        with suppress(InputError, RuntimeError), cache.bypassed():
            step()


def _announce() -> None:
    _first_screen_compiling.set()
    _first_screen_known.set()


def compile_from_the_end() -> None:
    _run(reversed(list(other_pages(_walks()))))


@contextmanager
def _second_compiler() -> Iterator[None]:
    """numba compiles one kernel at a time, so another process starts from the other end. They meet on the disk."""
    command = [sys.executable, "-P", "-c", f"import {__name__} as warm_up; warm_up.compile_from_the_end()"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def _warm_up() -> None:
    with ExitStack() as helpers:
        token = on_compile.set(_announce)
        try:
            data = _walks()
            cheapest, *others = first_screen(data)
            _run([cheapest])
            if _first_screen_compiling.is_set() and thread_count() > 1:
                helpers.enter_context(_second_compiler())
            _run(others)
        finally:
            on_compile.reset(token)
            _first_screen_compiling.clear()
            _first_screen_known.set()
        time.sleep(_PAUSE_SECONDS)
        _run(other_pages(data))


def start() -> None:
    """Only the first call does anything."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm_up, name="tsviz warm-up", daemon=False).start()


def first_screen_is_compiling() -> bool:
    """Waits the moment that it takes to find out whether its kernels are on disk."""
    return _started.locked() and _first_screen_known.wait() and _first_screen_compiling.is_set()
