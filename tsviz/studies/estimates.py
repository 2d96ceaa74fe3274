"""Rough times, for weighing progress and for deciding whether to ask before starting."""

from collections.abc import Iterable
from typing import Any

from tsviz.classifiers import as_classifier
from tsviz.classifiers.grids import Grid, settings_to_try
from tsviz.classifiers.neighbours import pair_seconds
from tsviz.classifiers.tuned import as_tunable
from tsviz.clustering.spaces import default_views
from tsviz.compute.averages import BATCH_SIZE, BATCHES
from tsviz.compute.threads import thread_count
from tsviz.compute.tiling import CELLS_A_SECOND
from tsviz.compute.views import View, typical_length
from tsviz.data import Dataset
from tsviz.measures import Measure, Scale
from tsviz.studies.typical import MOST_AVERAGED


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


def seconds_to_average(data: Dataset, measure: Measure, groups: int) -> float:
    paths = groups * BATCHES * BATCH_SIZE + 5 * min(len(data), groups * MOST_AVERAGED)
    return 0.01 * groups + 4 * paths * pair_seconds(data, measure)


def seconds_to_cluster(data: Dataset, measure: Measure | None, sample: int) -> float:
    """For the distances and the algorithm."""
    members = min(len(data), sample)
    length = typical_length(data.collection)
    views = default_views(length) if measure is None else [View(measure)]
    work = sum(view.work(length) for view in views) * len(data.channels)
    return members * (len(data) - members / 2) * work / CELLS_A_SECOND / thread_count() + 1e-10 * members**3
