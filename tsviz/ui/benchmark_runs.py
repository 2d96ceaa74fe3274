"""Benchmarks run in the background and are stored as they go, so that they outlive the tab and the server."""

import dataclasses
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path

import xxhash

from tsviz import studies
from tsviz.benchmarking.folders import default_folder
from tsviz.benchmarking.ranking import Benchmark
from tsviz.benchmarking.runs import Request, Run, save_run, stored_outcome, stored_runs
from tsviz.data import Dataset
from tsviz.ui import sources, state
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

    def work(self, upload: Dataset | None) -> None:
        request = self.run.request

        def load(name: str) -> Dataset:
            return (upload if upload and name == sources.UPLOAD else sources.named(name)).replay(request.steps)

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


def _own_upload() -> Dataset | None:
    outcome = (upload := sources.upload()) and upload.outcome()
    return outcome if isinstance(outcome, Dataset) else None


def visible() -> dict[str, Run]:
    """The newest first. A run on an upload is only for a visitor who has that data."""
    runs = stored_runs(_folder()) | {name: job.run for name, job in list(_jobs.items())}
    own = (upload := _own_upload()) and upload.fingerprint
    allowed = {name: run for name, run in runs.items() if run.request.upload in (None, own)}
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
    name, details = name_of(request), [f"{methods} on {counted(len(request.sources), 'dataset')}"]
    details += [step for step, _ in request.steps]
    if (resamples := request.arguments["resamples"]) > 1:
        details.append(counted(resamples, "resample"))
    resume(name, Run(request, ", ".join(details), time.time()))


def resume(name: str, run: Run) -> None:
    with _lock:
        if name not in _jobs:
            _errors.pop(name, None)
            _jobs[name] = job = Job(name, dataclasses.replace(run, finished=False))
            threading.Thread(target=job.work, args=(_own_upload(),), daemon=True).start()
    state.put(run=name)
