"""Benchmarks run in the background and are stored as they go, so that they outlive the tab and the server."""

import dataclasses
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash

from tsviz import studies
from tsviz.benchmarking.folders import default_folder
from tsviz.benchmarking.ranking import Benchmark
from tsviz.benchmarking.run_files import Request, Run, save_run, stored_outcome, stored_runs
from tsviz.data import Dataset
from tsviz.ui import shelves, sources, state
from tsviz.wording import counted

_SAVING_SHARE = 0.05  # of a run's time, at most


def _folder() -> Path:
    return default_folder() / "runs"


@dataclass
class Job:
    """A run while it is going."""

    name: str
    run: Run
    outcome: Benchmark = dataclasses.field(default_factory=lambda: Benchmark([], [], [], [], 1, []))
    share: float = 0.0
    stopping: bool = False
    _next_save: float = 0.0

    def _save(self) -> None:
        began = time.monotonic()
        save_run(_folder(), self.name, self.run, self.outcome)
        self._next_save = began + max(1, (time.monotonic() - began) / _SAVING_SHARE)

    def _report(self, share: float) -> None:
        if self.stopping:
            raise CancelledError
        self.share = share
        if time.monotonic() >= self._next_save:
            self._save()

    def work(self, own: dict[str, Dataset]) -> None:
        request = self.run.request

        def load(name: str) -> Dataset:
            return (own[name] if name in own else sources.named(name)).replay(request.steps)

        def watch(outcome: Benchmark) -> None:
            self.outcome = outcome

        try:
            try:
                studies.benchmark(
                    request.sources, **request.arguments, loader=load, progress=self._report, on_start=watch
                )
                self.run = dataclasses.replace(self.run, finished=True)
            finally:
                self._save()
        except CancelledError:
            pass
        except Exception as error:  # shown on the page of this run
            _errors[self.name] = error
        finally:
            del _jobs[self.name]

    def so_far(self) -> Benchmark:
        """A copy that stays as it is while the run goes on."""
        parts = {name: getattr(self.outcome, name).copy() for name in ("cells", "splits", "failures", "inputs")}
        return dataclasses.replace(self.outcome, **parts)


_jobs: dict[str, Job] = {}
_errors: dict[str, Exception] = {}
_lock = threading.Lock()


def name_of(request: Request) -> str:
    return xxhash.xxh3_64_hexdigest(repr(request).encode())


def _stored_name(name: str) -> str:
    """A run knows an upload by its data, and not by its name in one browser's address."""
    return sources.UPLOAD if name.startswith(sources.UPLOAD) else name


def _own_datasets() -> dict[str, Dataset]:
    outcomes = {_stored_name(own.name): own.outcome() for own in sources.own_data()}
    datasets = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Dataset)}
    for data in datasets.values():
        shelves.count(data)
    return datasets


def request_for(names: list[str], steps: list[Any], arguments: dict[str, Any]) -> Request:
    fingerprints = [sources.dataset(name).fingerprint for name in names if sources.is_own(name)]
    return Request([_stored_name(name) for name in names], steps, arguments, ",".join(fingerprints) or None)


def visible() -> dict[str, Run]:
    """The newest first. A run on someone's own data is only for a visitor who has that data."""
    runs = stored_runs(_folder()) | {name: job.run for name, job in list(_jobs.items())}
    fingerprints = {name: data.fingerprint for name, data in _own_datasets().items()}

    def has_data(request: Request) -> bool:
        own = [fingerprints.get(name, "missing") for name in request.sources if sources.is_own(name)]
        return request.upload in (None, ",".join(own))

    allowed = {name: run for name, run in runs.items() if has_data(run.request)}
    return dict(sorted(allowed.items(), key=lambda each: -each[1].started))


def running(name: str) -> Job | None:
    return _jobs.get(name)


def outcome(name: str) -> Benchmark:
    if job := running(name):
        return job.so_far()
    if name in _errors:
        raise _errors[name]
    return stored_outcome(_folder(), name)


def describe(name: str, run: Run) -> str:
    status = "running" if running(name) else "finished" if run.finished else "stopped"
    return f"{time.strftime('%d %b %H:%M', time.localtime(run.started))}, {status}: {run.title}"


def start(request: Request, methods: str) -> None:
    """A callback. The run is pinned in the address, so it stays in sight whatever the controls do next."""
    name = name_of(request)
    details = [f"{methods} on {counted(len(request.sources), 'dataset')}"]
    details += [step for step, _ in request.steps]
    if (resamples := request.arguments["resamples"]) > 1:
        details.append(counted(resamples, "resample"))
    resume(name, Run(request, ", ".join(details), time.time()))


def resume(name: str, run: Run) -> None:
    with _lock:
        if name not in _jobs:
            _errors.pop(name, None)
            _jobs[name] = job = Job(name, dataclasses.replace(run, finished=False))
            threading.Thread(target=job.work, args=(_own_datasets(),), daemon=True).start()
    state.put(run=name)
