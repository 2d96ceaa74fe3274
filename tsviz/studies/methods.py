"""A method is a measure, used for nearest neighbours, or a classifier. Studies take either."""

from typing import Any

from tsviz.classifiers.baselines import BASELINES, Baseline
from tsviz.classifiers.vote import Vote
from tsviz.compute.threads import thread_count
from tsviz.data import Dataset
from tsviz.errors import InputError
from tsviz.measures import Measure, as_measure, labelled
from tsviz.progress import Progress
from tsviz.studies.classify import Classification, Classifier, by_neighbours, pair_seconds
from tsviz.studies.tune import Grid, Tuned, grid_of, settings_of

Method = Measure | Classifier


def as_method(method: Any) -> Method:
    """Also from text: a measure's, or "vote", "weasel", "tuned-dtw", "paper-mpdtw" and the like."""
    if isinstance(method, Classifier):
        return method
    if method is Vote:
        return Vote()
    if isinstance(method, str):
        name = method.strip().lower()
        if name == "vote":
            return Vote()
        if name in BASELINES:
            return Baseline(name)
        if "-" in name.partition(":")[0]:
            grid, _, measure = name.partition("-")
            return Tuned(measure, None if grid == "tuned" else grid)
    return as_measure(method)


def labelled_methods(methods: Any) -> dict[str, Method]:
    return labelled([as_method(each) for each in (methods if isinstance(methods, list | tuple) else [methods])])


def classify(data: Dataset, method: Any, k: int = 1, *, progress: Progress = None) -> Classification:
    """Classify the test split by its k nearest training series under a measure, or by a classifier."""
    if not isinstance(data, Dataset):
        raise InputError("classify takes a dataset. Make one with tsviz.load, which also accepts arrays.")
    method = as_method(method)
    data.require_classes("Classifying")
    return by_neighbours(data, method, k, progress) if isinstance(method, Measure) else method.classify(data, progress)


def seconds_for_pairs(data: Dataset, measures: Any, pairs: float) -> float:
    """A rough estimate, for deciding whether to ask before starting."""
    return sum(pair_seconds(data, measure) for measure in measures) * pairs / thread_count()


def seconds_to_classify(data: Dataset, methods: Any) -> float:
    measures = [each for each in methods if isinstance(each, Measure)]
    others = sum(each.core_seconds(data) for each in methods if isinstance(each, Classifier)) / thread_count()
    return others + seconds_for_pairs(data, measures, len(data.train) * len(data.test) / 2)  # pruning saves about half


def seconds_to_tune(datasets: list[Dataset], measure: Measure, grid: Grid, test: bool) -> float:
    settings = settings_of(measure, grid_of(measure, grid))
    return sum(
        seconds_for_pairs(data, settings, len(data.train) * (len(data.train) / 3 + test * len(data.test) / 2))
        for data in datasets
    )
