"""Calling a function in a process of its own: this module, run as a program.

aeon's threads can abort a Streamlit server, and a process can be cancelled at any moment. multiprocessing would
not do, since it cannot start a child from a Dask worker, and imports the caller's script again.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import cloudpickle

from tsviz.progress import Progress

# By the process that started them, so that a forked child never talks to its parent's.
_idle: defaultdict[int, list[subprocess.Popen[bytes]]] = defaultdict(list)


class WorkerError(Exception):
    """The function failed, or its process ended."""


def _take_worker() -> subprocess.Popen[bytes]:
    with contextlib.suppress(IndexError):
        while True:
            if (worker := _idle[os.getpid()].pop()).poll() is None:
                return worker
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    importable = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | importable)


def call_in_worker(function: Callable[[], Any], expected_seconds: float, progress: Progress) -> Any:
    """What `function` returns. What it raises comes back as a WorkerError with the same message."""
    request, began = cloudpickle.dumps(function), time.monotonic()
    worker = _take_worker()

    def exchange() -> Any:
        assert worker.stdin and worker.stdout
        pickle.dump(request, worker.stdin)
        worker.stdin.flush()
        return pickle.load(worker.stdout)

    with ThreadPoolExecutor(1) as waiter:
        reply = waiter.submit(exchange)
        try:
            while not wait([reply], 0.2).done:
                if progress:
                    progress(1 - expected_seconds / (expected_seconds + time.monotonic() - began))
            succeeded, answer = reply.result()
        except BaseException as error:
            worker.kill()
            worker.wait()
            if reply.done() and error is reply.exception():
                raise WorkerError("its process ended early, perhaps out of memory") from error
            raise
    _idle[os.getpid()].append(worker)
    if not succeeded:
        raise WorkerError(answer)
    return answer


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the libraries print must not mix with the replies
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        try:
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):  # ResNet writes checkpoints
                reply = True, pickle.loads(request)()
        except Exception as error:
            reply = False, str(error) or type(error).__name__
        pickle.dump(reply, replies)
        replies.flush()
