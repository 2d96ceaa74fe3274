"""Classifying the test split by its nearest training series."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from tsviz.compute import Neighbours, nearest
from tsviz.compute.tiling import CELLS_A_SECOND
from tsviz.data import Dataset
from tsviz.measures import Measure, label
from tsviz.progress import Progress
from tsviz.results import Result, Row


@dataclass(frozen=True, eq=False)
class Classification(Result):
    data: Dataset
    name: str
    predicted: np.ndarray  # places in `data.classes`, one for each test series
    seconds: float
    neighbours: Neighbours | None = None  # positions in the training split
    learned: Any = None  # what the method took from the training split, if anything

    @property
    def predictions(self) -> np.ndarray:
        return np.array(self.data.classes)[self.predicted]

    @property
    def correct(self) -> np.ndarray:
        return self.predicted == self.data.codes[self.data.test]

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def balanced_accuracy(self) -> float:
        truth = self.data.codes[self.data.test]
        sizes = np.bincount(truth)
        return float((np.bincount(truth, self.correct)[sizes > 0] / sizes[sizes > 0]).mean())

    def rows(self) -> list[Row]:
        truth = np.array(self.data.classes)[self.data.codes[self.data.test]]
        return [
            {"series": int(s), "class": str(a), "predicted": str(b)}
            for s, a, b in zip(self.data.test, truth, self.predictions, strict=True)
        ]

    def sentence(self) -> str:
        return f"{self.name} gets {self.correct.sum()} of {len(self.correct)} test series right ({self.accuracy:.1%})."


class Classifier:
    """A method that is more than one fixed measure."""

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def spec(self) -> str:
        raise NotImplementedError

    def classify(self, data: Dataset, progress: Progress) -> Classification:
        raise NotImplementedError

    def core_seconds(self, data: Dataset) -> float:
        """A rough estimate."""
        raise NotImplementedError


def pair_seconds(data: Dataset, measure: Measure) -> float:
    """Roughly what one pair of this dataset costs on one core."""
    length = data.collection.offsets[-1] / len(data)
    return float((measure.work(length, length) * len(data.channels) + 50) / CELLS_A_SECOND)


def majority(votes: np.ndarray) -> np.ndarray:
    """The most frequent entry of each row; of equally frequent ones, the first."""
    counts = np.column_stack([(votes == column[:, None]).sum(axis=1) for column in votes.T])
    return votes[np.arange(len(votes)), counts.argmax(axis=1)]


def compile_for(measure: Measure) -> None:
    """So that compiling never counts as a measure's time."""
    if measure.is_built_in():
        _run_once(measure.key())


@cache
def _run_once(key: str) -> None:
    series = np.arange(1024.0).reshape(16, 64)
    nearest(series, series, key)


def by_neighbours(data: Dataset, measure: Measure, k: int, progress: Progress) -> Classification:
    compile_for(measure)
    found = nearest(data.collection.take(data.test), data.collection.take(data.train), measure, k, progress=progress)
    return Classification(data, label(measure), majority(data.codes[data.train][found.indices]), found.seconds, found)
