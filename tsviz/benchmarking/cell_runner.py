"""Running a benchmark's cells. Each is stored when it is done, so a run resumes where it stopped."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from tsviz.benchmarking.ranking import Benchmark, Failure
from tsviz.benchmarking.store import Cell, Splits, Store
from tsviz.classifiers import Classifier
from tsviz.classifiers.models import training_scale
from tsviz.classifiers.scoring import score
from tsviz.compute import cache
from tsviz.data import Dataset, as_dataset
from tsviz.errors import InputError, within_memory
from tsviz.measures import Measure
from tsviz.progress import Progress, stages
from tsviz.version import CODE_DIGEST, __version__


@dataclass(frozen=True)
class Task:
    """A cell that has no score yet, and what it takes to get one."""

    cell: Cell
    classifier: Classifier

    def failure(self, reason: object) -> Failure:
        return Failure(self.cell.dataset, self.cell.method, str(reason))

    def run(self, data: Dataset, progress: Progress = None) -> Cell | Failure:
        if self.cell.tsviz != __version__:
            return self.failure(f"a worker has tsviz {__version__}. Install {self.cell.tsviz} on every worker.")
        try:
            with cache.bypassed():  # a cached part would shorten the time that is reported
                result = within_memory(score)(data, self.classifier, progress)
        except InputError as error:
            return self.failure(error)
        chosen = isinstance(result.learned, Measure) and result.learned.spec != self.cell.spec
        learned = result.learned.spec if chosen else None
        return dataclasses.replace(self.cell, accuracy=result.accuracy, seconds=result.seconds, learned=learned)


def _tasks(
    data: Dataset, resample: int, classifiers: dict[str, Classifier], editions: dict[str, str]
) -> Iterator[Task]:
    fingerprint = data.fingerprint
    scale = training_scale(data)
    for name, classifier in classifiers.items():
        code = None
        with suppress(InputError):  # running the cell will report it
            if (own_code := classifier.code_digest(data)) is not None:
                code = f"{CODE_DIGEST} {own_code}".strip()
        literal = classifier.literal_spec(scale)
        yield Task(
            Cell(data.name, fingerprint, resample, name, classifier.spec, literal, editions[name], code), classifier
        )


@dataclass(frozen=True)
class BenchmarkPlan:
    sources: Sequence[Any]
    loader: Callable[[Any], Dataset]
    classifiers: dict[str, Classifier]
    seed: int
    split_seeds: Sequence[int]

    def unfinished(
        self, outcome: Benchmark, store: Store, progress: Progress
    ) -> Iterator[tuple[Task, Dataset, Progress]]:
        """Load each dataset in turn, add its stored cells to `outcome`, and give the rest."""
        editions = {name: classifier.edition for name, classifier in self.classifiers.items()}
        for source, report in stages(self.sources, progress):
            try:
                data = as_dataset(source if isinstance(source, Dataset) else self.loader(source))
                if data.name in outcome.inputs:
                    raise InputError("Another dataset of this run has the same name. Load each with a name of its own.")
                data.require_classes("Classifying")
                splits = [data, *map(data.reshuffled, self.split_seeds)]
            except InputError as error:
                outcome.failures.append(Failure(getattr(source, "name", f"{source!s:.200}"), None, str(error)))
                continue
            exact = [each.fingerprint for each in splits]
            rough = [each.rough_fingerprint for each in splits]
            row = Splits(
                data.name, exact, len(splits), ", ".join(data.preparation), self.seed, data.is_as_published, rough
            )
            store.put(row)
            outcome.inputs[data.name] = data.provenance()
            outcome.splits.append(row)
            tasks = [
                (task, split)
                for resample, split in enumerate(splits)
                for task in _tasks(split, resample, self.classifiers, editions)
            ]
            for (task, split), part in stages(tasks, report):
                if cell := store.finished(task.cell):
                    outcome.cells.append(cell)
                else:
                    yield task, split, part

    def run(self, outcome: Benchmark, store: Store, scheduler: str | None, progress: Progress) -> None:
        """Fill `outcome`, which holds what is done at every moment."""
        store.create()
        if scheduler:
            from tsviz.benchmarking.dask_cluster import run_on_cluster

            tasks = ((task, data) for task, data, _ in self.unfinished(outcome, store, None))
            finished = run_on_cluster(scheduler, tasks, progress)
        else:
            finished = (task.run(data, report) for task, data, report in self.unfinished(outcome, store, progress))
        with closing(finished):
            for each in finished:
                if isinstance(each, Cell):
                    store.put(each)
                    outcome.cells.append(each)
                else:
                    outcome.failures.append(each)
