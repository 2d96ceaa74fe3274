"""Scoring measures by leave-one-out, within the training series alone."""

import time
from collections.abc import Sequence

import numpy as np

from tsviz.classifiers.models import Training
from tsviz.classifiers.neighbours import compile_for, majority
from tsviz.compute import cache, nearest_under_each
from tsviz.errors import InputError
from tsviz.kinship import fewest_outsiders, spans_of
from tsviz.measures import Measure
from tsviz.progress import Progress
from tsviz.series import digest_of


def groups_to_leave_out(training: Training) -> np.ndarray:
    groups = spans_of(training.groups, len(training.series))
    if not fewest_outsiders(groups):
        what = "series" if training.groups is None else "groups"
        raise InputError(f"Leave-one-out needs at least 2 {what} for training, and there is 1. Add more {what}.")
    return groups


def leave_one_out(
    training: Training, measures: Sequence[Measure], k: int, progress: Progress
) -> tuple[np.ndarray, float]:
    """Each measure's k-NN accuracy, and the time taken. A series is left out together with its whole group."""
    groups = groups_to_leave_out(training)
    k = min(k, fewest_outsiders(groups))

    def compute() -> list[np.ndarray]:
        for measure in measures:
            compile_for(measure)
        began = time.perf_counter()
        found = nearest_under_each(training.series, measures, k, groups, progress=progress)
        return [found, np.array(time.perf_counter() - began)]

    key = "leave one out", training.series.digest(), digest_of(groups), k, [measure.spec for measure in measures]
    cacheable = all(measure.is_built_in() for measure in measures)
    neighbours, seconds = cache.remember(key, compute) if cacheable else compute()
    hits = [majority(training.codes[each]) == training.codes for each in neighbours]
    return np.mean(hits, axis=1), float(seconds)


def best_of(accuracies: np.ndarray) -> int:
    """The place of the highest accuracy; of equals, the first."""
    return int(accuracies.round(12).argmax())
