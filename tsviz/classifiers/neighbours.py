"""A measure as a classifier: the most frequent class among the k nearest training series."""

import dataclasses
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from tsviz.classifiers.base import Classifier, Decision, Model, Training
from tsviz.compute import Neighbours, nearest
from tsviz.compute.tiling import CELLS_A_SECOND
from tsviz.data import Dataset
from tsviz.errors import require_whole
from tsviz.measures import Measure, Scale, Scaled, identity, label
from tsviz.measures.registry import as_measure_or_scaled
from tsviz.progress import Progress
from tsviz.series import Collection

_TIE_BREAK = 1e-9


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


def name_with_k(name: str, k: int) -> str:
    return name if k == 1 else f"{name}, {k}-NN"


def spec_with_k(spec: str, k: int) -> str:
    return spec if k == 1 else f"{k}nn-{spec}"


@dataclass(frozen=True, eq=False)
class NeighboursModel(Model):
    measure: Measure
    k: int

    @property
    def learned(self) -> Measure:
        return self.measure

    def neighbours(self, series: Collection, progress: Progress = None) -> Neighbours:
        compile_for(self.measure)
        return nearest(series, self.training.series, self.measure, self.k, progress=progress)

    def decide(self, series: Collection, progress: Progress) -> Decision:
        found = self.neighbours(series, progress)
        return Decision(majority(self.training.codes[found.indices]), found.seconds, found)

    def probabilities(self, series: Collection, progress: Progress) -> np.ndarray:
        """Each class's share of the neighbours. Of equal shares, the nearest neighbour's is a hair larger."""
        votes, rows = self.training.codes[self.neighbours(series, progress).indices], np.arange(len(series))
        counts = np.zeros((len(series), len(self.classes)))
        np.add.at(counts, (rows[:, None], votes), 1)
        tied = (counts == counts.max(axis=1, keepdims=True)).sum(axis=1) > 1
        counts[rows, majority(votes)] += _TIE_BREAK * tied
        return counts / counts.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class NearestNeighbours(Classifier):
    """k-NN under one measure. Of equally frequent classes, that of the nearest neighbour wins."""

    measure: Any
    k: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "measure", as_measure_or_scaled(self.measure))
        require_whole("k", self.k, 1)

    @property
    def _unscaled(self) -> Measure:
        return self.measure.measure if isinstance(self.measure, Scaled) else self.measure

    def _measure_for(self, training: Collection) -> Measure:
        return self.measure.on(training) if isinstance(self.measure, Scaled) else self.measure

    @property
    def name(self) -> str:
        return name_with_k(label(self._unscaled), self.k)

    @property
    def spec(self) -> str:
        return spec_with_k(self.measure.spec, self.k)

    def literal_spec(self, scale: Scale) -> str:
        return spec_with_k(
            (self._unscaled.at(scale) if isinstance(self.measure, Scaled) else self.measure).spec, self.k
        )

    @property
    def edition(self) -> str:
        return identity.edition(self._unscaled)

    def code_digest(self, data: Dataset) -> str | None:
        return identity.code_digest(self._measure_for(data.collection.take(data.train)), data.collection)

    def with_neighbours(self, k: int) -> Classifier:
        return dataclasses.replace(self, k=k) if self.k == 1 else self

    def learn(self, training: Training, progress: Progress) -> Model:
        return NeighboursModel(training, 0.0, self._measure_for(training.series), self.k)

    def core_seconds(self, data: Dataset) -> float:
        return pair_seconds(data, self._unscaled) * len(data.train) * len(data.test) / 2  # pruning saves about half
