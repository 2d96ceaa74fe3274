"""Running a benchmark's cells on a Dask cluster. The client stores the results, so workers need no shared disk."""

from collections.abc import Generator, Iterable
from typing import Any

from tsviz.benchmarking.ranking import Failure
from tsviz.errors import InputError
from tsviz.progress import Progress


def _unchanged(value: Any) -> Any:
    return value


def _run(task_type: Any, data: Any, *rest: Any) -> Any:
    return task_type(data, *rest).run()


def run_on_cluster(address: str, tasks: Iterable[Any], progress: Progress) -> Generator[Any]:
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise InputError(
            "A cluster needs Dask. Install the cluster extra from the project's folder: pip install '.[cluster]'."
        ) from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', and workers with 'dask worker'."
        ) from error
    with client:
        names: dict[object, tuple[str, str]] = {}
        shipped, waiting, done = {}, as_completed(loop=client.loop), 0

        def collect(futures: Iterable[Any]) -> Generator[Any]:
            nonlocal done
            for future in futures:
                if future.status == "cancelled":
                    raise InputError(
                        "The cluster dropped the run. Finished cells are stored: run the same command to resume."
                    )
                yield (
                    future.result()
                    if future.status == "finished"
                    else Failure(*names[future.key], repr(future.exception()))
                )
                done += 1
                if progress:
                    progress(done / len(names))

        for task in tasks:
            # As a task and not scattered, so that the scheduler can send it again when a worker dies.
            if (key := (task.data.name, task.data.fingerprint)) not in shipped:
                shipped[key] = client.submit(_unchanged, task.data, pure=False)
            future = client.submit(_run, type(task), shipped[key], task.name, task.method, task.resample, pure=False)
            names[future.key] = task.data.name, task.name
            waiting.add(future)
            yield from collect(waiting.next_batch(block=False))
        yield from collect(waiting)
