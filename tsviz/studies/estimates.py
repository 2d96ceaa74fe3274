"""Rough times, for weighing progress and for deciding whether to ask before starting."""

from collections.abc import Iterable
from typing import Any

from tsviz.classifiers import as_classifier
from tsviz.classifiers.grids import Grid, settings_to_try
from tsviz.classifiers.neighbours import pair_seconds
from tsviz.classifiers.tuned import as_tunable
from tsviz.compute.threads import thread_count
from tsviz.data import Dataset
from tsviz.measures import Measure, Scale


def seconds_for_pairs(data: Dataset, measures: Iterable[Any], pairs: float) -> float:
    return sum(pair_seconds(data, as_tunable(measure)) for measure in measures) * pairs / thread_count()


def seconds_to_classify(data: Dataset, methods: Iterable[Any]) -> float:
    return sum(as_classifier(each).core_seconds(data) for each in methods) / thread_count()


def seconds_to_tune(datasets: list[Dataset], measure: Measure, grid: Grid, test: bool) -> float:
    (settings,) = settings_to_try(measure, grid, [Scale()])
    return sum(
        seconds_for_pairs(data, settings, len(data.train) * (len(data.train) / 3 + test * len(data.test) / 2))
        for data in datasets
    )
