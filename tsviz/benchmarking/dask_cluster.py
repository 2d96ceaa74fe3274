"""Running a benchmark's cells on a Dask cluster. The client stores the results, so workers need no shared disk."""

import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tsviz.benchmarking.ranking import Failure
from tsviz.benchmarking.store import Cell
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.progress import Progress

if TYPE_CHECKING:
    from tsviz.benchmarking.cell_runner import Task

SECONDS_WITHOUT_WORKERS = 20.0
_RESUME = "Finished cells are stored: run the same command to resume."


def _unchanged(value: Any) -> Any:
    return value


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "A cluster needs Dask. Install the cluster extra from the project's folder: pip install '.[cluster]'."
        ) from error
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', and workers with 'dask worker'."
        ) from error


def _outcome(future: Any, task: Task) -> Cell | Failure | None:
    """None while it runs. That includes a result that was lost with its worker, which Dask computes again."""
    if future.status == "cancelled":
        raise InputError(f"The cluster dropped the run. {_RESUME}")
    if future.status == "error":
        return task.failure(repr(future.exception()))
    if future.status == "finished":
        with suppress(TimeoutError):  # its worker went in this very moment
            return future.result(timeout=5)
    return None


def run_on_cluster(
    address: str, tasks: Iterable[tuple[Task, Dataset]], progress: Progress
) -> Generator[Cell | Failure]:
    with _connect(address) as client:
        shipped: dict[tuple[str, str], Any] = {}
        waiting: dict[Any, Task] = {}
        submitted = 0

        def collect() -> Generator[Cell | Failure]:
            for future, task in list(waiting.items()):
                if outcome := _outcome(future, task):
                    del waiting[future]
                    yield outcome
                    if progress:
                        progress(1 - len(waiting) / submitted)

        for task, data in tasks:
            # As a task and not scattered, so that the scheduler can send it again when a worker dies.
            if (key := (task.cell.dataset, task.cell.fingerprint)) not in shipped:
                yield from collect()
                shipped[key] = client.submit(_unchanged, data, pure=False)
            waiting[client.submit(task.run, shipped[key], pure=False)] = task
            submitted += 1
        staffed = time.monotonic()
        while waiting:
            yield from collect()
            if client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > SECONDS_WITHOUT_WORKERS:
                raise InputError(f"The cluster at {address} has no workers. Start some with 'dask worker'. {_RESUME}")
            time.sleep(0.05)
