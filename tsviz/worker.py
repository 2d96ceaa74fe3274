"""Calling a function in a process of its own, where it can crash or be cancelled without harm to the caller.

aeon's threads can abort a Streamlit server, and SciPy's MATLAB reader can crash on damaged bytes.
"""

import atexit
import contextlib
import multiprocessing
import os
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from typing import Any

from tsviz.progress import Progress

_IDLE_SECONDS = 120  # a worker is kept so long for the next call, since importing aeon takes seconds
_PROGRESS_SECONDS = 0.2
# By the process that started them, so that a forked child never talks to its parent's.
_idle: defaultdict[int, list[Any]] = defaultdict(list)
atexit.register(_idle.clear)  # loky prints an error if its workers outlive its own module


class WorkerError(Exception):
    """The function failed, or its process ended."""


def _silence() -> None:
    """What libraries print must not mix with a command's JSON."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in 1, 2:
        os.dup2(nowhere, stream)


def _take_worker() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor  # slow to import

    with contextlib.suppress(IndexError):
        return _idle[os.getpid()].pop()
    # loky replaces a worker whose memory has grown, as it does on importing aeon. That loses nothing.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning, "joblib")
    multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may not start processes
    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_silence)


def _in_scratch_folder[Returned](function: Callable[[], Returned]) -> Returned:
    """Errors come back as text, since unpickling their classes could import aeon in the caller."""
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):  # ResNet writes checkpoints
            return function()
    except Exception as error:
        raise WorkerError(str(error) or type(error).__name__) from None


def call_in_worker[Returned](
    function: Callable[[], Returned], expected_seconds: float = 1, progress: Progress = None
) -> Returned:
    """What `function` returns. What it raises comes back as a WorkerError with the same message."""
    worker = _take_worker()
    began = time.monotonic()
    try:
        reply = worker.submit(_in_scratch_folder, function)
        while not wait([reply], _PROGRESS_SECONDS).done:
            if progress:
                progress(1 - expected_seconds / (expected_seconds + time.monotonic() - began))
        answer = reply.result()
    except WorkerError:
        _idle[os.getpid()].append(worker)
        raise
    except BrokenExecutor as error:
        raise WorkerError("its process ended early, perhaps out of memory") from error
    except BaseException:  # cancelled
        worker.shutdown(kill_workers=True)
        raise
    _idle[os.getpid()].append(worker)
    return answer
