"""Many methods on many datasets. Each cell is stored when it is done, so a run resumes where it stopped."""

import dataclasses
import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash
from platformdirs import user_data_path

from tsviz.benchmarking import published as sources
from tsviz.benchmarking.ranking import Benchmark, Failure
from tsviz.benchmarking.store import Cell, Store
from tsviz.compute import cache
from tsviz.data import Dataset, load
from tsviz.errors import InputError, require_whole
from tsviz.measures import PAPER_MEASURES, Measure
from tsviz.progress import Progress, stages
from tsviz.studies.methods import Method, classify, labelled_methods
from tsviz.version import __version__


@dataclass(frozen=True)
class Task:
    data: Dataset
    name: str
    method: Method
    resample: int

    @property
    def spec(self) -> str:
        """A user's own measure is also named by its source, so that editing it does not reuse old cells."""
        measure = getattr(self.method, "measure", self.method)
        if not isinstance(measure, Measure) or measure.is_built_in():
            return self.method.spec
        with suppress(OSError, TypeError):
            return f"{self.method.spec}@{xxhash.xxh3_64_hexdigest(Path(inspect.getfile(type(measure))).read_bytes())}"
        return f"{self.method.spec}@{os.urandom(8).hex()}"

    def run(self, progress: Progress = None) -> Cell | Failure:
        try:
            with cache.bypassed():  # a cached part would shorten the time that is reported
                result = classify(self.data, self.method, progress=progress)
        except (InputError, MemoryError) as error:
            return Failure(self.data.name, self.name, str(error) or "out of memory")
        learned = result.learned.spec if isinstance(result.learned, Measure) else None
        return Cell(
            self.data.name,
            self.data.fingerprint,
            self.name,
            self.spec,
            self.resample,
            result.accuracy,
            result.seconds,
            learned,
        )


def default_folder() -> Path:
    return Path(os.environ.get("TSVIZ_RESULTS") or user_data_path("tsviz") / "results") / __version__


def benchmark(
    data: Sequence[Any],
    methods: Any = PAPER_MEASURES,
    resamples: int = 1,
    seed: int = 0,
    published: Sequence[Any] = (),
    mix: bool = False,
    *,
    results: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    loader: Callable[[Any], Dataset] = load,
    progress: Progress = None,
) -> Benchmark:
    """Score `methods` on `data`: datasets, or sources for `loader`. Resample 0 is the given split.

    `results` is the folder for the cells, and `scheduler` the address of a Dask cluster. `published`
    tables join the comparison; `mix` allows single splits beside means over resamples.
    """
    require_whole("resamples", resamples, 1)
    require_whole("seed", seed)
    data = [data] if isinstance(data, str | Dataset) else data
    named = labelled_methods(methods) if data else {}
    outcome = Benchmark([], [], [sources.published(each, resamples) for each in published], resamples, list(named), mix)
    if not data:
        return outcome
    store = Store(Path(results) if results else default_folder())
    store.create()

    def unfinished() -> Iterator[tuple[Task, Progress]]:
        for source, report in stages(data, None if scheduler else progress):
            try:
                dataset = source if isinstance(source, Dataset) else loader(source)
                if dataset.name in outcome.inputs:
                    raise InputError("Another dataset of this run has the same name. Rename one.")
                splits = [dataset.reshuffled(seed + resample) if resample else dataset for resample in range(resamples)]
            except InputError as error:
                outcome.failures.append(Failure(getattr(source, "name", str(source)), None, str(error)))
                continue
            outcome.inputs[dataset.name] = dataset.provenance()
            tasks = [
                Task(split, name, method, resample)
                for resample, split in enumerate(splits)
                for name, method in named.items()
            ]
            for task, part in stages(tasks, report):
                if cell := store.get(dataset.name, task.data.fingerprint, task.spec, task.resample):
                    outcome.cells.append(dataclasses.replace(cell, method=task.name))
                else:
                    yield task, part

    if scheduler:
        from tsviz.benchmarking.dask_cluster import run_on_cluster

        finished = run_on_cluster(scheduler, (task for task, _ in unfinished()), progress)
    else:
        finished = (task.run(report) for task, report in unfinished())
    with closing(finished):
        for each in finished:
            if isinstance(each, Cell):
                store.put(each)
                outcome.cells.append(each)
            else:
                outcome.failures.append(each)
    return outcome


def open_results(folder: str | os.PathLike[str], published: Sequence[Any] = (), mix: bool = False) -> Benchmark:
    """Everything in a results folder, without the data. A dataset that lacks some resamples counts as unfinished."""
    cells = Store(Path(folder)).cells()
    specs: dict[str, set[str]] = {}
    splits: dict[tuple[str, int], set[str]] = {}
    for cell in cells:
        specs.setdefault(cell.method, set()).add(cell.spec)
        splits.setdefault((cell.dataset, cell.resample), set()).add(cell.fingerprint)
    mixed = {dataset for (dataset, _), fingerprints in splits.items() if len(fingerprints) > 1}
    cells = [
        dataclasses.replace(
            cell,
            method=cell.spec if len(specs[cell.method]) > 1 else cell.method,
            dataset=f"{cell.dataset} [{cell.fingerprint[:6]}]" if cell.dataset in mixed else cell.dataset,
        )
        for cell in cells
    ]
    resamples = max(cell.resample for cell in cells) + 1
    tables = [sources.published(each, resamples) for each in published]
    return Benchmark(cells, [], tables, resamples, list(dict.fromkeys(cell.method for cell in cells)), mix)
