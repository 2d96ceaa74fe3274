"""Choosing a measure's settings by leave-one-out on the training split."""

import dataclasses
import itertools
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsviz.compute import cache, nearest_under_each
from tsviz.data import Dataset
from tsviz.errors import InputError, require_whole, unknown
from tsviz.measures import Measure, as_measure, label
from tsviz.measures.registry import describe_settings
from tsviz.progress import Progress, span, stages
from tsviz.results import Result, Row
from tsviz.studies.classify import Classification, Classifier, by_neighbours, compile_for, pair_seconds

Grid = Mapping[str, Sequence[Any]] | str | None
_MOST_SETTINGS = 5000


def leave_one_out(data: Dataset, measures: Sequence[Measure], progress: Progress) -> tuple[np.ndarray, float]:
    """Each measure's 1-NN accuracy within the training split, and the time taken. No test series is read."""
    labels, train = data.require_classes("Tuning", test=False)[data.train], data.collection.take(data.train)

    def compute() -> list[np.ndarray]:
        for measure in measures:
            compile_for(measure)
        began = time.perf_counter()
        return [nearest_under_each(train, measures, progress=progress), np.array(time.perf_counter() - began)]

    key = "leave one out", train.digest(), [measure.spec for measure in measures]
    neighbours, seconds = (
        cache.remember(key, compute) if all(measure.is_built_in() for measure in measures) else compute()
    )
    return (labels[neighbours] == labels).mean(axis=1), float(seconds)


def grid_of(measure: Measure, grid: Grid) -> dict[str, Sequence[Any]]:
    if grid is None:
        return {name: parameter.grid for name, parameter in measure.parameters().items() if parameter.grid}
    if isinstance(grid, str):
        if grid not in measure.named_grids:
            raise unknown(f"{measure.name} grid", grid, measure.named_grids)
        return dict(measure.named_grids[grid])
    if (
        not all(np.ndim(values) == 1 and len(values) for values in grid.values())
        or math.prod(map(len, grid.values())) > _MOST_SETTINGS
    ):
        raise InputError(
            f"A grid lists values for each parameter, as in {{'alpha': [0.02, 0.22]}}, "
            f"and makes at most {_MOST_SETTINGS:,} settings."
        )
    return dict(grid)


def settings_of(measure: Measure, grid: Mapping[str, Sequence[Any]]) -> list[Measure]:
    return measure.variants([dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())])


def sweep_grid(measure: Measure, parameters: Sequence[str], steps: int) -> dict[str, list[Any]]:
    """The current value, the declared grid, and `steps` values across the slider; earlier values win ties."""
    require_whole("steps", steps, 2)
    declared = {name: measure.parameter(name) for name in parameters}
    return {
        name: list(dict.fromkeys([getattr(measure, name), *each.grid, *each.spread(steps)]))
        for name, each in declared.items()
    }


@dataclass(frozen=True, eq=False)
class Tuning(Result):
    datasets: list[str]
    parameters: list[str]
    settings: list[Measure]
    scores: np.ndarray  # (datasets, settings): leave-one-out accuracy on the training split
    seconds: float
    test_scores: np.ndarray | None = None  # for looking at; `best` never reads them

    @property
    def _winner(self) -> int:
        return int(self.scores.mean(axis=0).round(12).argmax())

    @property
    def best(self) -> Measure:
        """The setting with the highest mean leave-one-out accuracy; of equals, the first in the grid."""
        return self.settings[self._winner]

    @property
    def accuracy(self) -> float:
        return float(self.scores[:, self._winner].mean())

    def rows(self) -> list[Row]:
        return [
            {
                "dataset": dataset,
                **{name: getattr(setting, name) for name in self.parameters},
                "leave-one-out accuracy": float(self.scores[row, column]),
                **({} if self.test_scores is None else {"test accuracy": float(self.test_scores[row, column])}),
            }
            for row, dataset in enumerate(self.datasets)
            for column, setting in sorted(
                enumerate(self.settings), key=lambda each: [getattr(each[1], name) for name in self.parameters]
            )
        ]

    def sentence(self) -> str:
        ties = int((self.scores.mean(axis=0).round(12) >= round(self.accuracy, 12)).sum()) - 1
        where = (
            f"{self.datasets[0]}'s training split"
            if len(self.datasets) == 1
            else f"the mean of {len(self.datasets)} training splits"
        )
        setting = f"{self.best.name} with {describe_settings(self.best, self.parameters) or 'no parameters'}"
        return f"Best on {where}: {setting}, at {self.accuracy:.1%} by leave-one-out" + (
            f"; {ties} other setting{'s tie' if ties > 1 else ' ties'}." if ties else "."
        )


def tune(
    data: Dataset | Sequence[Dataset], measure: Any, grid: Grid = None, test: bool = False, *, progress: Progress = None
) -> Tuning:
    """Try each setting of `grid`: values by parameter, a named grid such as "paper", or None for the measure's own.

    `measure` is a class, or an instance that fixes the other parameters. Several datasets are judged by their mean.
    """
    datasets, measure = [data] if isinstance(data, Dataset) else list(data), as_measure(measure)
    if not datasets:
        raise InputError("No dataset is chosen. Choose at least one.")
    values = grid_of(measure, grid)
    settings = settings_of(measure, values)
    steps = stages(datasets, span(progress, 0, 0.4 if test else 1))
    scores, seconds = zip(*(leave_one_out(each, settings, report) for each, report in steps), strict=True)
    tuning = Tuning([each.name for each in datasets], list(values), settings, np.array(scores), sum(seconds))
    if not test:
        return tuning
    for each in datasets:
        each.require_classes("Test accuracy")
    cases = stages(list(itertools.product(datasets, settings)), span(progress, 0.4, 1))
    accuracies = [by_neighbours(each, setting, 1, report).accuracy for (each, setting), report in cases]
    return dataclasses.replace(tuning, test_scores=np.reshape(accuracies, tuning.scores.shape))


@dataclass(frozen=True)
class Tuned(Classifier):
    """1-NN under the setting that `tune` picks on each dataset's training split."""

    measure: Any
    grid: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "measure", as_measure(self.measure))
        if not isinstance(self.grid, str | None):
            raise InputError("Tuned takes a named grid or None. For a grid of your own, classify with tune(...).best.")
        grid_of(self.measure, self.grid)

    @property
    def name(self) -> str:
        return f"{label(self.measure)}, " + (f"{self.grid}'s rule" if self.grid else "tuned")

    @property
    def spec(self) -> str:
        return f"{self.grid or 'tuned'}-{self.measure.spec}"

    def core_seconds(self, data: Dataset) -> float:
        settings = settings_of(self.measure, grid_of(self.measure, self.grid))
        return len(data.train) * (
            sum(pair_seconds(data, each) for each in settings) * len(data.train) / 2
            + pair_seconds(data, self.measure) * len(data.test)
        )

    def classify(self, data: Dataset, progress: Progress) -> Classification:
        tuning = tune(data, self.measure, self.grid, progress=span(progress, 0, 0.8))
        result = by_neighbours(data, tuning.best, 1, span(progress, 0.8, 1))
        return dataclasses.replace(result, name=self.name, seconds=result.seconds + tuning.seconds, learned=tuning.best)
